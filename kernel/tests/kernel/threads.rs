//! Threads change no answer, and are left alone when there is little to do or the hooks cannot take them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, ThreadId};

use fracas_kernel::{Area, Backend, Body, BodyRef, Executor, Frame, Gathered, Hooks, Request, RowDef, RowRule, Serial};
use fracas_scenarios::crowd::{Askers, Battle, Content, Crowd};

use crate::support::*;

/// A host's job system, which counts how often it is touched and never works on the calling thread.
struct Jobs {
    threads: usize,
    touches: Arc<AtomicUsize>,
}

impl Jobs {
    fn new(threads: usize) -> (Self, Arc<AtomicUsize>) {
        let touches = Arc::default();
        (Self { threads, touches: Arc::clone(&touches) }, touches)
    }
}

impl Executor for Jobs {
    fn threads(&self) -> usize {
        self.touches.fetch_add(1, Relaxed);
        self.threads
    }

    fn run(&self, threads: usize, work: &(dyn Fn() + Sync)) {
        self.touches.fetch_add(1, Relaxed);
        thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
    }
}

fn frame(battle: &mut Battle, crowd: &Crowd) -> impl PartialEq + use<> {
    battle.load(crowd).unwrap();
    let (kernel, requests) = (&mut battle.kernel, &crowd.requests(&battle.sets).collect::<Vec<_>>());
    let areas: Vec<_> =
        kernel.bodies().map(|body| Area { pose: body.pose(), radius: 99.0, half_angle: 99.0 }).collect();
    let mut gathered = Gathered::default();
    kernel.gather(&areas[..areas.len().min(9000)], &mut gathered).unwrap();
    (find(kernel, requests), pair(kernel, requests, 3), gathered)
}

#[test]
fn every_thread_count_and_back_end_gives_the_same_answers() {
    let mut on_a_line = Crowd::melee(50_001, 150.0, Askers::Random(13_000), 3);
    (0..).zip(&mut on_a_line.positions).for_each(|(n, position)| *position = [0.0, n as f32 * 50.0, 0.0]);
    let crowds = [
        (Content::melee(), Crowd::melee(70_003, 150.0, Askers::Random(35_000), 1)),
        (Content::mixed(), Crowd::mixed(33_000, Askers::Random(13_000), 2)),
        (Content::melee(), on_a_line),
    ];
    for (content, crowd) in &crowds {
        let mut battle = Battle::new(content).unwrap();
        battle.kernel.set_executor(Serial);
        let expected = frame(&mut battle, crowd);
        for (threads, backend) in
            [8, 2, 3].into_iter().zip(Backend::available().collect::<Vec<_>>().into_iter().cycle())
        {
            let (jobs, touches) = Jobs::new(threads);
            battle.kernel.set_executor(jobs);
            battle.kernel.set_backend(backend).unwrap();
            assert!(frame(&mut battle, crowd) == expected, "{threads} threads on {backend}");
            assert!(touches.load(Relaxed) > 0);
        }
        #[cfg(feature = "rayon")]
        for rayon in
            [fracas_kernel::Rayon::default(), fracas_kernel::Rayon::with_threads(4.try_into().unwrap()).unwrap()]
        {
            battle.kernel.set_executor(rayon);
            assert!(frame(&mut battle, crowd) == expected, "on rayon");
        }
    }
}

#[test]
fn threads_that_index_only_the_ground_near_the_askers_give_the_answers_of_a_whole_index() {
    let crowd = Crowd::melee(70_003, 150.0, Askers::Random(200), 4);
    let mut battle = Battle::new(&Content::melee()).unwrap();
    battle.kernel.set_executor(Jobs::new(3).0);
    battle.load(&crowd).unwrap();
    let requests: Vec<_> = crowd.requests(&battle.sets).collect();
    let first = pair(&mut battle.kernel, &requests, 3);
    assert!(first.iter().any(Result::is_ok));
    battle.kernel.neighbourhood(crowd.positions.len(), 400.0);
    assert_eq!(pair(&mut battle.kernel, &requests, 3), first);
}

#[test]
fn a_small_batch_never_touches_the_executor() {
    let (jobs, touches) = Jobs::new(8);
    let mut battle = Battle::new(&Content::melee()).unwrap();
    battle.kernel.set_executor(jobs);
    frame(&mut battle, &Crowd::melee(4000, 150.0, Askers::Everyone, 1));
    assert_eq!(touches.load(Relaxed), 0);
}

struct Watcher {
    caller: ThreadId,
    is_thread_safe: bool,
    calls_elsewhere: AtomicUsize,
}

impl RowRule for Watcher {
    fn allows_candidate(&self, _: BodyRef, _: BodyRef) -> bool {
        self.calls_elsewhere.fetch_add(usize::from(thread::current().id() != self.caller), Relaxed);
        true
    }

    fn is_thread_safe(&self) -> bool {
        self.is_thread_safe
    }
}

#[test]
fn hooks_stay_on_the_calling_thread_unless_declared_thread_safe() {
    let (mut kernel, set) =
        kernel_with(Frame::UNREAL, duel([110.0, 0.0]), [RowDef { rules: names(&["Watch"]), ..row() }]);
    kernel.set_executor(Jobs::new(2).0);
    kernel.load(20_000, |n| Body::new(n as u32, [n as f32 * 300.0, 0.0, 0.0], AHEAD)).unwrap();
    for is_thread_safe in [false, true] {
        let watcher = Watcher { caller: thread::current().id(), is_thread_safe, calls_elsewhere: AtomicUsize::new(0) };
        let hooks = Hooks { rules: &[("Watch", &watcher)], ..Hooks::NONE };
        kernel.find((0..20_000).map(|id| Request::new(id, set)), hooks, &mut Vec::new()).unwrap();
        assert_eq!(watcher.calls_elsewhere.load(Relaxed) > 0, is_thread_safe);
    }
}
