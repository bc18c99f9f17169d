//! Whole crowds played through the API, and a job system to share them with.

use std::ffi::{CString, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fracas_c::*;
use fracas_format::Syntax;
use fracas_scenarios::crowd::{Content, Crowd};

use crate::support::*;

/// Registers the content, and returns its sets.
pub unsafe fn add_content(c: Kernel, content: &Content, syntax: Syntax) -> Vec<FracasSet> {
    ok(add_text(c, &syntax.write(&Crowd::default().scene(content))));
    let name = |name: &String| CString::new(&**name).unwrap();
    let tags: Vec<_> = content.tags.iter().map(|tag| got(|out| fracas_add_tag(c, name(tag).as_ptr(), out))).collect();
    ok(fracas_set_flag_tags(c, tags.as_ptr(), tags.len()));
    content.sets.keys().map(|set| set_named(c, &name(set))).collect()
}

pub unsafe fn play_frame(c: Kernel, sets: &[FracasSet], crowd: &Crowd) -> [Vec<FracasAnswer>; 2] {
    let bodies = FracasBodies {
        count: crowd.positions.len(),
        positions: column(&crowd.positions),
        facings: column(&crowd.facings),
        teams: column(&crowd.teams),
        flags: column(&crowd.tags),
        ..Default::default()
    };
    ok(fracas_load(c, &bodies, null_mut()));
    let requests: Vec<_> =
        crowd.asks.iter().map(|ask| fracas_default_request(ask.asker, sets[ask.set as usize])).collect();
    [find(c, &requests), pair(c, &requests, 0, 0)]
}

/// Runs every task on a new thread. Any context counts the runs.
pub fn jobs(threads: u32) -> FracasJobs {
    unsafe extern "C" fn run(runs: *mut c_void, count: u32, task: FracasTask, data: *mut c_void) {
        runs.cast::<AtomicU32>().as_ref().map(|runs| runs.fetch_add(1, Relaxed));
        let data = data.expose_provenance();
        std::thread::scope(|scope| {
            for _ in 0..count {
                scope.spawn(|| task.unwrap()(std::ptr::with_exposed_provenance_mut(data)));
            }
        });
    }
    FracasJobs { context: null_mut(), run: Some(run), threads }
}
