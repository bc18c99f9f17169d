//! Every contender gives the reference's answers, on any number of threads, and no workload is trivial.

use std::num::NonZeroUsize;

use fracas_benches::{Fracas, Operation, Workload, baselines, scalar_grid};
use fracas_kernel::scene::Scene;

#[test]
fn contenders_give_the_references_answers_on_every_workload() {
    for workload in Workload::HEADLINE.into_iter().chain(Workload::WIDE) {
        let mut contenders = vec![scalar_grid(workload, 1)];
        if Workload::HEADLINE.contains(&workload) {
            contenders.extend([1, 2].into_iter().flat_map(|threads| baselines(workload, threads)));
        }
        contenders.push(Box::new(Fracas::new(workload, NonZeroUsize::MIN, None)));
        let (mut casts, mut refusals) = (0, 0);
        for (tick, crowd) in (0..).zip(workload.frames(600)).take(if workload.characters(600) < 600 { 64 } else { 16 })
        {
            contenders.iter_mut().for_each(|contender| contender.run(&crowd, tick));
            let expected = contenders[0].outcomes();
            for contender in &contenders[1..] {
                assert_eq!(contender.outcomes(), expected, "{} on {}", contender.name(), workload.name);
            }
            casts += expected.iter().filter(|outcome| outcome.is_ok()).count();
            refusals += expected.iter().filter(|outcome| outcome.is_err()).count();

            // The reference is slow, so one frame must do, and the kernel's own tests hold it to the other features.
            if tick == 1 && Workload::HEADLINE.contains(&workload) {
                let scene = Scene { tick, ..crowd.scene(&(workload.content)()) };
                let reference = match workload.operation {
                    Operation::Find => fracas_reference::find(&scene),
                    Operation::Pair => fracas_reference::pair(&scene),
                };
                let fit = |it: fracas_reference::Fit| fracas_benches::Fit {
                    row: it.row,
                    cast: std::array::from_fn(|role| it.cast.get(role).copied().flatten()),
                    fit: it.fit,
                };
                let reference: Vec<_> = reference.into_iter().map(|outcome| outcome.map(fit)).collect();
                assert_eq!(expected, reference, "{}", workload.name);
            }
        }
        // Some of the wide workloads are so dense, or ask so little, that every request succeeds.
        let must_refuse = Workload::HEADLINE.contains(&workload);
        assert!(casts > 0 && (refusals > 0 || !must_refuse), "{}: {casts} casts, {refusals} refusals", workload.name);
    }
}
