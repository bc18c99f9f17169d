//! Holds the kernel to the reference. Property tests and fuzz targets share these checks, which panic on a difference.

use std::collections::HashSet;

use fracas_kernel::scene::{Scene, Staged};
use fracas_kernel::{Answer, Backend, Kernel, Pick};

use crate::{Fit, Outcome};

/// A kernel's pick in the reference's terms.
pub fn fit(kernel: &Kernel, pick: &Pick) -> Fit {
    let row = kernel.row(pick.row).expect("a pick names a registered row");
    let cast = (0..row.action().roles.len()).map(|role| pick.cast.get(role)).collect();
    Fit { set: row.set_name().map(str::to_owned), row: row.number(), cast, fit: pick.fit }
}

/// A kernel's answers in the reference's terms.
pub fn outcomes(kernel: &Kernel, answers: &[Answer]) -> Vec<Outcome> {
    answers.iter().map(|answer| answer.map(|pick| fit(kernel, &pick))).collect()
}

/// On every back end, `find` and `pair` give the reference's answers bit for bit, and nobody is in two casts.
pub fn pairing(scene: &Scene) {
    let (found, paired) = (crate::find(scene), crate::pair(scene));
    for backend in Backend::available() {
        let mut staged = stage(scene);
        staged.kernel.set_backend(backend).expect("the back end is available");
        // `pair` goes first, so that `find` also shows that its claims are gone.
        let answers = staged.pair().expect("a staged scene pairs");
        assert_same(&outcomes(&staged.kernel, &answers), &paired, &format!("pair on {backend}"));
        let mut cast = HashSet::new();
        for (_, id) in answers.iter().flatten().flat_map(|pick| pick.cast.members()) {
            assert!(cast.insert(id), "{id} is in two casts on {backend}");
        }
        let answers = staged.find().expect("a staged scene finds");
        assert_same(&outcomes(&staged.kernel, &answers), &found, &format!("find on {backend}"));
    }
}

/// Each request's ranked list is the reference's.
pub fn ranking(scene: &Scene) {
    stage(scene).run(|kernel, requests, hooks| {
        let mut picks = Vec::new();
        for (n, request) in requests.iter().enumerate() {
            kernel.ranked(request, hooks, &mut picks).expect("a staged request ranks");
            let fits: Vec<Fit> = picks.iter().map(|pick| fit(kernel, pick)).collect();
            assert_eq!(fits, crate::ranked(scene, n), "the ranking of request {n}");
        }
    });
}

fn stage(scene: &Scene) -> Staged {
    scene.stage().unwrap_or_else(|error| panic!("a valid scene is refused: {error}"))
}

/// A fit is never NaN or a negative zero, so equal fits are equal bits.
fn assert_same(kernel: &[Outcome], reference: &[Outcome], what: &str) {
    assert_eq!(kernel.len(), reference.len(), "{what}");
    for (n, (kernel, reference)) in kernel.iter().zip(reference).enumerate() {
        assert_eq!(kernel, reference, "{what}, request {n}");
    }
}
