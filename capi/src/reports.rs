//! Explanations and captures, as text.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use fracas_format::Syntax;
use fracas_format::wording::Worded;
use fracas_kernel::{Draw, Explanation, Kernel};

use crate::arguments::{Buffer, array, choice, value};
use crate::kernel::{FracasKernel, State, changing};
use crate::requests::{FracasRequest, checked_all};
use crate::status::{FracasStatus, Outcome, Within};

/// How an explanation is written.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum FracasStyle {
    /// Lines for a log, as `fracas pair --explain` prints them.
    Plain = 0,
    /// One object for a tool, as `fracas pair --explain --json` has it.
    Json = 1,
}

/// How a capture is written.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
#[allow(missing_docs)]
pub enum FracasSyntax {
    Json = 0,
    Ron = 1,
}

/// Says why `fracas_find` answers a request as it does, row by row and body by body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_explain_find(
    kernel: *mut FracasKernel,
    request: *const FracasRequest,
    style: MaybeUninit<FracasStyle>,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    changing(kernel, |State { kernel, hooks, .. }| {
        let request = value(request, "request")?.checked(&kernel.frame()).within("request")?;
        let (style, out) = (choice(style, "style")?, Buffer::new(text, capacity, count, "text")?);
        let explanation = hooks.lend(|hooks| kernel.explain_find(&request, hooks))?;
        out.fill_text(&word(kernel, &explanation, style)?)
    })
}

/// Says why `fracas_pair` answers the request at `place` as it does, given the claims of those before it. Ask before
/// marking that call's casts busy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_explain_pair(
    kernel: *mut FracasKernel,
    requests: *const FracasRequest,
    request_count: usize,
    seed: u64,
    tick: u64,
    place: usize,
    style: MaybeUninit<FracasStyle>,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    changing(kernel, |State { kernel, hooks, .. }| {
        let requests = checked_all(array(requests, request_count, "requests")?, &kernel.frame())?;
        let (style, out) = (choice(style, "style")?, Buffer::new(text, capacity, count, "text")?);
        let explanation = hooks.lend(|hooks| kernel.explain_pair(&requests, place, Draw { seed, tick }, hooks))?;
        out.fill_text(&word(kernel, &explanation, style)?)
    })
}

/// Writes a scene file that gives these requests the same answers: the definitions that they use, the bodies near them
/// and what the callbacks said. `fracas pair FILE --explain ID` studies it without the game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_capture(
    kernel: *mut FracasKernel,
    requests: *const FracasRequest,
    request_count: usize,
    seed: u64,
    tick: u64,
    syntax: MaybeUninit<FracasSyntax>,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    changing(kernel, |State { kernel, hooks, .. }| {
        let requests = checked_all(array(requests, request_count, "requests")?, &kernel.frame())?;
        let syntax = match choice(syntax, "syntax")? {
            FracasSyntax::Json => Syntax::Json,
            FracasSyntax::Ron => Syntax::Ron,
        };
        let out = Buffer::new(text, capacity, count, "text")?;
        out.fill_text(&syntax.write(&hooks.lend(|hooks| kernel.capture(&requests, Draw { seed, tick }, hooks))?))
    })
}

fn word(kernel: &Kernel, explanation: &Explanation, style: FracasStyle) -> Outcome<String> {
    let worded = Worded::new(kernel, explanation)?;
    Ok(match style {
        FracasStyle::Plain => worded.to_string(),
        FracasStyle::Json => serde_json::to_string(&worded).expect("an explanation is plain data"),
    })
}
