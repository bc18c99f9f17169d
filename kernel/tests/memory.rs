//! Once warm the kernel allocates nothing, and it holds under 200 bytes a character. This counts allocations, so it is
//! a binary of its own.

use allocation_counter::measure;
use fracas_kernel::{Answer, Area, Draw, Executor, Gathered, Hooks, Pick, Request};
use fracas_scenarios::crowd::{Askers, Battle, Content, Crowd};

/// Has the kernel divide its work as for several threads, but keeps it on the one whose allocations are counted.
struct InTurn(usize);

impl Executor for InTurn {
    fn threads(&self) -> usize {
        self.0
    }

    fn run(&self, _: usize, work: &(dyn Fn() + Sync)) {
        work();
    }
}

fn workloads(characters: usize, seed: u64) -> Vec<(Content, Crowd)> {
    let melee = |spacing| (Content::melee(), Crowd::melee(characters, spacing, Askers::Random(characters), seed));
    let mut with_outlier = melee(150.0);
    with_outlier.1.positions[0] = [2e7, -2e7, 0.0];
    let mixed = (Content::mixed(), Crowd::mixed(characters, Askers::Random(characters), seed));
    vec![melee(150.0), melee(70.0), melee(500.0), with_outlier, mixed]
}

fn battle(content: &Content, threads: usize) -> Battle {
    let mut battle = Battle::new(content).unwrap();
    battle.kernel.set_executor(InTurn(threads));
    battle
}

fn frame(battle: &mut Battle, crowd: &Crowd, answers: &mut Vec<Answer>) {
    battle.load(crowd).unwrap();
    battle.kernel.find(crowd.requests(&battle.sets), Hooks::NONE, answers).unwrap();
    battle.kernel.pair(crowd.requests(&battle.sets), Draw::default(), Hooks::NONE, answers).unwrap();
}

#[test]
fn memory_stays_under_200_bytes_a_character() {
    for (characters, threads) in [(10_000, 1), (50_000, 1), (50_000, 2)] {
        for (n, (content, crowd)) in workloads(characters, 0).iter().enumerate() {
            let mut answers = Vec::with_capacity(characters);
            let peak = measure(|| frame(&mut battle(content, threads), crowd, &mut answers)).bytes_max as usize;
            // Threads write their answers apart before these are put in order.
            let answers_apart = if threads > 1 { size_of::<Answer>() } else { 0 };
            let each = peak / characters - answers_apart;
            println!("workload {n}, {characters} characters, {threads} threads: {each} bytes");
            assert!(each < 200, "workload {n} at {characters} on {threads}: {each} bytes");
        }
    }
}

#[test]
fn a_warm_kernel_allocates_nothing() {
    for (characters, threads) in [(12, 1), (2000, 1), (33_000, 2)] {
        for ((content, first), (_, second)) in workloads(characters, 0).iter().zip(&workloads(characters, 1)) {
            let mut battle = battle(content, threads);
            let (mut answers, mut picks, mut gathered) = (Vec::new(), Vec::<Pick>::new(), Gathered::default());
            let mut frames = || {
                for crowd in [first, second] {
                    frame(&mut battle, crowd, &mut answers);
                    let (kernel, set) = (&mut battle.kernel, battle.sets[0]);
                    kernel.ranked(&Request::new(5, set), Hooks::NONE, &mut picks).unwrap();
                    for pick in &picks {
                        kernel.slots(pick.row, pick.cast, None).unwrap();
                        kernel.check(pick.row, pick.cast, None, false, Hooks::NONE).unwrap().unwrap();
                    }
                    kernel.set_busy(5, true).unwrap();
                    kernel.join_sets(&[set, set]).unwrap();
                    let area = Area { pose: kernel.body(5).unwrap().pose(), radius: 500.0, half_angle: 90.0 };
                    kernel.gather(&[area], &mut gathered).unwrap();
                }
            };
            frames();
            assert_eq!(measure(frames).count_total, 0, "{characters} characters on {threads} threads");
        }
    }
}
