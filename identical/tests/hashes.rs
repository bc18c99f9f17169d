//! This machine gives the recorded bits.

use fracas_identical::{RECORDED, Selection, check, hashes};
use fracas_kernel::Backend;

#[test]
fn every_case_has_its_recorded_hash_and_no_other_is_recorded() {
    let own = hashes(Selection::All, Backend::best(), 2.try_into().unwrap()).unwrap();
    assert_eq!(own, Vec::from_iter(RECORDED.lines()));
}

#[test]
fn the_short_cases_hold_on_every_back_end() {
    for backend in Backend::available() {
        assert!(check(Selection::Short, backend, 1.try_into().unwrap()).unwrap() > 10, "{backend}");
    }
}
