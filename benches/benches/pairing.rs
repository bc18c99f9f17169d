//! Every workload at 10,000 characters on one thread: whole for each contender, and by stage for the kernel.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use criterion::{Bencher, Criterion, Throughput, criterion_group, criterion_main};
use fracas_benches::{Contender, Fracas, Workload, baselines};
use fracas_kernel::{Area, Gathered};
use fracas_scenarios::crowd::Crowd;

const CHARACTERS: usize = 10_000;

fn pairing(criterion: &mut Criterion) {
    for workload in Workload::HEADLINE {
        let frames = workload.frames(CHARACTERS);
        let mut group = criterion.benchmark_group(workload.name);
        group.throughput(Throughput::Elements(workload.characters(CHARACTERS) as u64));

        let fracas = &mut Fracas::new(workload, NonZeroUsize::MIN, None);
        let load = |fracas: &mut Fracas, crowd: &Crowd, _| fracas.battle.load(crowd).expect("the crowd is valid");
        let answer = Fracas::answer;
        group.bench_function("load", |bencher| time(bencher, fracas, &frames, |_, _, _| (), load));
        group.bench_function("index-and-search", |bencher| time(bencher, fracas, &frames, load, answer));
        // The first answer builds the index, and the second finds it built.
        group.bench_function("search", |bencher| time(bencher, fracas, &frames, Fracas::run, answer));
        group.bench_function("whole/fracas", |bencher| time(bencher, fracas, &frames, |_, _, _| (), Fracas::run));
        for mut baseline in baselines(workload, 1) {
            group.bench_function(format!("whole/{}", baseline.name()), |bencher| {
                time(bencher, &mut baseline, &frames, |_, _, _| (), |baseline, crowd, tick| baseline.run(crowd, tick));
            });
        }
        group.finish();
    }
}

/// The plain radius query, once around everyone in the melee crowd.
fn gathering(criterion: &mut Criterion) {
    let mut fracas = Fracas::new(Workload::FIND_MELEE, NonZeroUsize::MIN, None);
    fracas.run(&Workload::FIND_MELEE.frames(CHARACTERS)[0], 0);
    let kernel = &mut fracas.battle.kernel;
    let areas: Vec<_> =
        kernel.bodies().map(|body| Area { pose: body.pose(), radius: 400.0, half_angle: 180.0 }).collect();
    let mut gathered = Gathered::default();
    let mut group = criterion.benchmark_group("gather/melee");
    group.throughput(Throughput::Elements(CHARACTERS as u64));
    group.bench_function("search", |bencher| bencher.iter(|| kernel.gather(&areas, &mut gathered)));
    group.finish();
}

/// Times `stage` after an untimed `before`, on the next frame each time.
fn time<T>(
    bencher: &mut Bencher,
    subject: &mut T,
    frames: &[Crowd],
    before: impl Fn(&mut T, &Crowd, u64),
    stage: impl Fn(&mut T, &Crowd, u64),
) {
    let mut ticks = (0..).zip(frames.iter().cycle());
    bencher.iter_custom(|runs| {
        let run = |(tick, crowd)| {
            before(subject, crowd, tick);
            let start = Instant::now();
            stage(subject, crowd, tick);
            start.elapsed()
        };
        ticks.by_ref().take(runs as usize).map(run).sum()
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = pairing, gathering
}
criterion_main!(benches);
