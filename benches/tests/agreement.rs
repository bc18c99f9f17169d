//! Every baseline gives the same answers, on any number of threads, and no workload is trivial.

use fracas_benches::{Workload, baselines};

#[test]
fn baselines_agree_on_every_workload() {
    for workload in Workload::ALL {
        let mut contenders = baselines(workload, 1);
        contenders.extend(baselines(workload, 2));
        let (mut casts, mut refusals) = (0, 0);
        for (tick, crowd) in (0..).zip(workload.frames(600)) {
            contenders.iter_mut().for_each(|contender| contender.run(&crowd, tick));
            let expected = contenders[0].outcomes();
            assert_eq!(expected.len(), crowd.asks.len());
            for contender in &contenders[1..] {
                assert_eq!(contender.outcomes(), expected, "{} on {}", contender.name(), workload.name());
            }
            casts += expected.iter().filter(|outcome| outcome.is_ok()).count();
            refusals += expected.iter().filter(|outcome| outcome.is_err()).count();
        }
        assert!(casts > 0 && refusals > 0, "{}: {casts} casts and {refusals} refusals", workload.name());
    }
}
