//! Threads are the host's, and change no answer.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fracas_c::*;
use fracas_format::Syntax;
use fracas_scenarios::crowd::{Askers, Content, Crowd};

use crate::crowds::{add_content, jobs, play_frame};
use crate::support::*;

#[test]
fn a_job_system_is_used_only_for_large_batches_and_changes_no_answer() {
    unsafe extern "C" fn shirk(_: *mut c_void, _: u32, _: FracasTask, _: *mut c_void) {}
    let runs = AtomicU32::new(0);
    let counted = FracasJobs { context: runs.as_ptr().cast(), ..jobs(3) };
    for (count, is_shared) in [(8000, false), (50_000, true)] {
        let crowd = Crowd::melee(count, 150.0, Askers::Everyone, 2);
        let play = |jobs| unsafe {
            let Owned(c) = &Owned::new(FracasKernelDef { jobs, ..usual() });
            play_frame(*c, &add_content(*c, &Content::melee(), Syntax::Json), &crowd)
        };
        let alone = play(FracasJobs::default());
        assert!(play(counted) == alone && play(FracasJobs { run: Some(shirk), ..counted }) == alone);
        assert_eq!(runs.load(Relaxed) > 0, is_shared);
    }
}

#[test]
fn every_back_end_that_the_cpu_has_can_be_chosen() {
    let all = [FracasBackend::Portable, FracasBackend::Avx2, FracasBackend::Avx512];
    let available = &all[..fracas_kernel::Backend::available().count()];
    for (asked, expected) in available.iter().zip(available).chain([(&FracasBackend::Best, available.last().unwrap())])
    {
        let Owned(c) = &Owned::new(FracasKernelDef { backend: Given::new(*asked), ..usual() });
        assert_eq!(got(|backend| unsafe { fracas_get_backend(*c, backend) }), *expected);
    }
}

#[test]
fn a_callback_that_calls_into_its_kernel_is_refused() {
    unsafe extern "C" fn meddle(c: *mut c_void, _: u32, body: u32) -> Given<bool> {
        let statuses = [
            fracas_remove(c.cast(), body),
            fracas_get_ids(c.cast(), null_mut(), 0, null_mut()),
            fracas_destroy(c.cast()),
        ];
        Given::new(statuses == [FracasStatus::InUse; 3])
    }
    let Owned(c) = &Owned::new(usual());
    unsafe {
        ok(add_text(
            *c,
            r#"(actions: {"G": (roles: [(name: "A"), (name: "B")])}, sets: {"S": [(action: "G", owner_role: "A", rules: ["R"])]})"#,
        ));
        let rule = FracasRule {
            context: c.cast(),
            allows_candidate: Some(meddle),
            allows_cast: None,
            thread_safe: Given::new(false),
        };
        ok(fracas_set_rule(*c, c"R".as_ptr(), &rule));
        [1, 2].into_iter().for_each(|id| insert(*c, id, at(0.0, 0.0)));
        assert_eq!(find(*c, &[fracas_default_request(1, set_named(*c, c"S"))])[0].cast.ids[1], 2);
    }
}

#[test]
fn each_thread_has_its_own_message() {
    assert_eq!(fracas_check_version(0), FracasStatus::WrongVersion);
    std::thread::spawn(|| {
        assert_eq!(message(), "");
        assert_eq!(unsafe { fracas_remove(null_mut(), 0) }, FracasStatus::BadArgument);
    })
    .join()
    .unwrap();
    assert_eq!(message(), "the header has ABI version 0, and the library has 1");
}
