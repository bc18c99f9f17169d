//! A kernel's memory all comes from its host's allocator and all goes back, and a reserve spares the frames any.

use std::ffi::c_void;
use std::ptr::null_mut;

use fracas_c::*;
use fracas_format::Syntax;
use fracas_scenarios::crowd::{Askers, Content, Crowd};

use crate::crowds::{add_content, jobs, play_frame};
use crate::support::*;

#[test]
fn all_memory_is_the_hosts_and_a_warm_frame_takes_none() {
    let ledger = Ledger::default();
    let kernel = Owned::new(FracasKernelDef { allocator: ledger.allocator(), jobs: jobs(2), ..usual() });
    let (c, crowd) = (kernel.0, Crowd::mixed(33_000, Askers::Everyone, 1));
    unsafe {
        let sets = add_content(c, &Content::mixed(), Syntax::Ron);
        play_frame(c, &sets, &crowd);
        let (memory, calls) = (got(|memory| fracas_get_memory(c, memory)), *ledger.calls.lock().unwrap());
        let held: usize = ledger.live.lock().unwrap().values().map(|(size, _)| size).sum();
        assert!(
            memory.bytes > 100 * 33_000 && (memory.bytes..memory.bytes + 8192).contains(&held),
            "{memory:?}, {held}"
        );
        assert_eq!(memory.allocator_calls as usize + 1, calls);
        play_frame(c, &sets, &crowd);
        assert_eq!(*ledger.calls.lock().unwrap(), calls);
    }
    drop(kernel);
    assert!(ledger.live.lock().unwrap().is_empty());
}

#[test]
fn the_advised_reserve_serves_a_crowd_that_grows_to_its_size() {
    for (most, askers, threads) in
        [(10, 10, 1), (1500, 10, 1), (10_000, 10_000, 1), (40_000, 400, 1), (40_000, 40_000, 4)]
    {
        for is_mixed in [false, true] {
            let (ledger, reserved_bytes) = (Ledger::default(), fracas_bytes_to_reserve(most, askers));
            let def = FracasKernelDef { allocator: ledger.allocator(), reserved_bytes, jobs: jobs(threads), ..usual() };
            let Owned(c) = &Owned::new(def);
            unsafe {
                let sets = add_content(*c, &if is_mixed { Content::mixed() } else { Content::melee() }, Syntax::Json);
                for tenths in [1, 2, 4, 5, 7, 9, 10] {
                    let (count, askers) = (most * tenths / 10, Askers::Random(askers * tenths / 10));
                    play_frame(
                        *c,
                        &sets,
                        &if is_mixed { Crowd::mixed(count, askers, 0) } else { Crowd::melee(count, 70.0, askers, 0) },
                    );
                }
                let memory = got(|memory| fracas_get_memory(*c, memory));
                println!("{most} and {askers} on {threads}: {memory:?} of {reserved_bytes}");
                assert_eq!((memory.allocator_calls, *ledger.calls.lock().unwrap()), (0, 1));
            }
        }
    }
}

#[test]
fn a_reserve_that_is_too_small_changes_no_answer() {
    let crowd = Crowd::melee(2000, 150.0, Askers::Everyone, 3);
    let play = |reserved_bytes| unsafe {
        let Owned(c) = &Owned::new(FracasKernelDef { reserved_bytes, ..usual() });
        play_frame(*c, &add_content(*c, &Content::melee(), Syntax::Json), &crowd)
    };
    assert!([1, 100, 100_000].map(play).iter().all(|answers| *answers == play(0)));
}

#[test]
fn an_allocator_with_nothing_to_give_fails_creation() {
    unsafe extern "C" fn refuse(_: *mut c_void, _: usize, _: usize) -> *mut c_void {
        null_mut()
    }
    let ledger = Ledger::default();
    let refusing = FracasAllocator { allocate: Some(refuse), ..ledger.allocator() };
    for def in
        [FracasKernelDef { allocator: refusing, ..usual() }, FracasKernelDef { reserved_bytes: usize::MAX, ..usual() }]
    {
        assert_eq!(unsafe { fracas_create(FRACAS_ABI_VERSION, &def, &mut null_mut()) }, FracasStatus::OutOfMemory);
    }
}
