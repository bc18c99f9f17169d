//! How a call ends: a status, and for a failure a message.

use std::any::Any;
use std::cell::Cell;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fracas_kernel::{Cause, Path, Step};

/// How a call ended. Unless a status says otherwise, a call that fails has changed nothing.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum FracasStatus {
    /// It worked. A refused request is ordinary gameplay, and counts as this.
    Ok = 0,
    /// A pointer, number, enum value, stride, string or definition is unusable.
    BadArgument = 1,
    /// This kernel has no such body, name or handle.
    NotFound = 2,
    /// JSON or RON text is malformed or holds a bad definition. The message gives its line and column.
    BadText = 3,
    /// The results do not fit. Only their count was written; call again with that much room.
    ShortBuffer = 4,
    /// A body's numbers are unusable. If this call set them, the body is kept but takes no part until it is mended.
    LeftOut = 5,
    /// Another call is using this kernel, on another thread or further up the stack of a callback.
    InUse = 6,
    /// The header and the library differ in `FRACAS_ABI_VERSION`.
    WrongVersion = 7,
    /// There is no memory for a new kernel.
    OutOfMemory = 8,
    /// A fault in Fracas itself. From now on the kernel may give only this status; destroy it.
    Panicked = 9,
}

const MESSAGE_BYTES: usize = 2048;

thread_local! {
    // No destructor, since one would keep the library from unloading while its thread lives.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// Says what was wrong with the last call that failed on this thread, in UTF-8. It is never NULL, and lasts until the
/// thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

#[derive(Debug)]
pub(crate) struct Failure {
    status: FracasStatus,
    /// The argument at fault, such as `requests[2].teams`. May be empty.
    place: String,
    cause: String,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    #[cold]
    pub fn new(status: FracasStatus, cause: impl Display) -> Self {
        Self { status, place: String::new(), cause: cause.to_string() }
    }

    #[cold]
    pub fn bad(place: impl Display, cause: impl Display) -> Self {
        Self::new(FracasStatus::BadArgument, cause).within(place)
    }

    /// The same failure, seen from one level further out.
    #[cold]
    pub fn within(self, outer: impl Display) -> Self {
        let dot = if self.place.is_empty() || self.place.starts_with('[') { "" } else { "." };
        Self { place: format!("{outer}{dot}{}", self.place), ..self }
    }

    fn panicked(payload: Box<dyn Any + Send>) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Self::new(FracasStatus::Panicked, format_args!("Fracas has a fault: {}", text.unwrap_or("a panic")))
    }

    fn report(self) -> FracasStatus {
        let text = if self.place.is_empty() { self.cause } else { format!("{}: {}", self.place, self.cause) };
        let (mut message, len) = ([0; MESSAGE_BYTES], text.floor_char_boundary(MESSAGE_BYTES - 1));
        message[..len].copy_from_slice(&text.as_bytes()[..len]);
        MESSAGE.set(message);
        self.status
    }
}

impl From<fracas_kernel::Error> for Failure {
    #[cold]
    fn from(error: fracas_kernel::Error) -> Self {
        let status = match error.cause() {
            Cause::UnknownId { .. } | Cause::UnknownName { .. } | Cause::UnknownHandle(_) => FracasStatus::NotFound,
            Cause::LeftOut { .. } => FracasStatus::LeftOut,
            _ => FracasStatus::BadArgument,
        };
        Self { status, place: in_c_terms(error.path()), cause: error.cause().to_string() }
    }
}

/// The kernel names the keys of a scene file, and a few of those have other names in the structs.
fn in_c_terms(path: &Path) -> String {
    let mut steps = path.0.clone();
    steps.retain(|step| !["proximity_scan", "soonest_impact", "scored", "custom"].map(Step::from).contains(step));
    match &mut steps[..] {
        [.., Step::Key(key)] if matches!(&**key, "radius" | "gather_radius" | "fit_epsilon" | "max_slot_distance") => {
            *key += "_cm"
        }
        [.., Step::Key(key), Step::Index(axis)] if key == "offset" => {
            *key = ["forward_cm", "right_cm"][*axis].to_owned();
            steps.pop();
        }
        _ => {}
    }
    Path(steps).to_string()
}

impl From<fracas_format::Error> for Failure {
    fn from(error: fracas_format::Error) -> Self {
        Self::new(FracasStatus::BadText, error)
    }
}

/// Places the failure of a `Result`.
pub(crate) trait Within<T> {
    fn within(self, outer: impl Display) -> Outcome<T>;
}

impl<T, E: Into<Failure>> Within<T> for Result<T, E> {
    #[inline(always)]
    fn within(self, outer: impl Display) -> Outcome<T> {
        self.map_err(|error| error.into().within(outer))
    }
}

/// Runs the body of an exported function, and stops any panic short of the host.
pub(crate) fn guarded(body: impl FnOnce() -> Outcome) -> FracasStatus {
    // A kernel that a panic caught in mid-change has a poisoned lock, so nobody sees it again.
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| Err(Failure::panicked(payload)));
    outcome.map_or_else(Failure::report, |()| FracasStatus::Ok)
}
