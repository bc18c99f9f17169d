//! A mistake in a call is an error that names its cause, and changes nothing.

use fracas_kernel::scene::Scene;
use fracas_kernel::{Area, Cast, Cause, Frame, Gathered, Hooks, Kernel, PickerDef, Refusal, Request, RowDef, Tag};

use crate::support::*;

#[test]
fn a_bad_request_is_named_and_leaves_the_answers_alone() {
    let (mut kernel, set) = duel_among(&[[0.0; 3], [110.0, 0.0, 0.0]]);
    let ruled = kernel.add_set("Ruled", [RowDef { rules: names(&["Sight"]), ..row() }]).unwrap();
    let mut other = Kernel::default();
    let foreign = ["a", "b", "c"].map(|name| other.add_set(name, []).unwrap())[2];
    let good = Request::new(1, set);
    for (bad, message) in [
        (Request::new(3, set), "requests[1].asker: no character has the id 3"),
        (Request::new(1, foreign), "requests[1].set: this kernel has no such set"),
        (Request::new(1, ruled), "requests[1].set: there is no rule named \"Sight\""),
        (Request { gather_radius: f32::NAN, ..good }, "requests[1].gather_radius: NaN is out of range"),
        (Request { gather_half_angle: -1.0, ..good }, "requests[1].gather_half_angle: -1.0 is out of range"),
        (Request { fit_epsilon: f32::INFINITY, ..good }, "requests[1].fit_epsilon: inf is out of range"),
    ] {
        let mut answers = vec![Err(Refusal::Team)];
        let error = kernel.find([good, bad], Hooks::NONE, &mut answers).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
        assert_eq!(
            kernel.pair([good, bad], Default::default(), Hooks::NONE, &mut answers).unwrap_err().to_string(),
            error
        );
        assert_eq!(answers, [Err(Refusal::Team)]);
        assert_eq!(find_victim(&mut kernel, good), Ok(2));
    }
}

#[test]
fn an_endless_batch_is_refused_at_once() {
    let (mut kernel, set) = duel_among(&[[0.0; 3]]);
    let error = kernel.find(std::iter::repeat(Request::new(1, set)), Hooks::NONE, &mut Vec::new()).unwrap_err();
    assert_eq!(error.to_string(), "there are more than 100000000 requests");
}

#[test]
fn a_batch_of_unknown_length_is_read_whole() {
    let (mut kernel, set) = duel_among(&[[0.0; 3], [110.0, 0.0, 0.0]]);
    let mut answers = Vec::new();
    kernel.find((0..999).filter(|n| n % 3 == 0).map(|_| Request::new(1, set)), Hooks::NONE, &mut answers).unwrap();
    assert_eq!(victims(&answers), [Ok(2); 333]);
}

#[test]
fn a_bad_definition_is_not_registered() {
    let (mut kernel, set) = kernel_with(Frame::UNREAL, duel([110.0, 0.0]), [row()]);
    let error = kernel.add_set("More", [row(), RowDef { required_target_tags: names(&["State. Down"]), ..row() }]);
    assert!(error.unwrap_err().to_string().starts_with("[1].required_target_tags[0]: \"State. Down\" is not a tag"));
    assert!(kernel.set("More").is_err() && kernel.add_set("More", [row()]).is_ok());
    assert!(kernel.add_action("Move", duel([0.0; 2])).is_err() && kernel.add_action("Far", duel([2e6, 0.0])).is_err());

    let picker = kernel.add_picker(&PickerDef::CurrentTarget).unwrap();
    let picking = kernel.with_picker(set, picker).unwrap();
    assert_eq!(kernel.with_picker(set, picker), Ok(picking));
    assert!(kernel.join_sets(&[set, picking]).is_err());
}

#[test]
fn a_target_role_needs_a_picker_and_cannot_be_the_askers_own() {
    let (mut kernel, _) = duel_among(&[]);
    let mut add = |target: &str, picker| {
        let row = RowDef { target_role: Some(target.to_owned()), picker, ..RowDef::new("Move", "Victim") };
        kernel.add_set("More", [row]).map_err(|error| error.cause().clone())
    };
    assert_eq!(add("Attacker", None), Err(Cause::TargetRoleWithoutPicker));
    assert_eq!(add("Victim", Some(PickerDef::CurrentTarget)), Err(Cause::TargetRoleIsOwner("Victim".to_owned())));
    let more = add("Attacker", Some(PickerDef::CurrentTarget)).unwrap();
    let owner_role = |set| kernel.row(kernel.rows(set).unwrap()[0]).unwrap().owner_role();
    assert_eq!([kernel.set("Moves").unwrap(), more].map(owner_role), [0, 1]);
}

#[test]
fn a_failed_registration_leaves_no_action_set_or_tag_behind() {
    let (mut kernel, _) = duel_among(&[[0.0; 3], [110.0, 0.0, 0.0]]);
    let held: Vec<_> = (0..40).map(|n| kernel.tag(&format!("Held{n}")).unwrap()).collect();
    kernel.set_tags(2, &[held[0], held[39]]).unwrap();

    let mut scene = Scene::default();
    scene.actions.insert("New".into(), duel([90.0, 0.0]));
    let gated = RowDef { required_target_tags: names(&["New.Tag", "Held39"]), ..RowDef::new("New", "Attacker") };
    scene.sets.insert("A".into(), vec![gated, row()]);
    scene.sets.insert("B".into(), vec![RowDef::new("Missing", "Attacker")]);
    assert_eq!(kernel.add_definitions(&scene).unwrap_err().path().to_string(), "sets.B[0].action");

    assert!(kernel.action("New").is_err() && kernel.set("A").is_err());
    assert!(kernel.tag_name(Tag::from_bits(41)).is_err());
    assert_eq!(kernel.body(2).unwrap().tag_names(), ["Held0", "Held39"]);

    scene.sets.remove("B");
    kernel.add_definitions(&scene).unwrap();
    let (request, new) = (Request::new(1, kernel.set("A").unwrap()), kernel.tag("New.Tag").unwrap());
    assert_eq!(find(&mut kernel, &[request])[0].unwrap().fit, 0.0);
    kernel.set_tags(2, &[new, held[39]]).unwrap();
    let mut picks = Vec::new();
    kernel.ranked(&request, Hooks::NONE, &mut picks).unwrap();
    assert_eq!(picks.iter().map(|pick| pick.fit).collect::<Vec<_>>(), [0.0, 20.0]);
}

#[test]
fn bad_ids_casts_and_areas_are_errors() {
    let (mut kernel, set) = duel_among(&[[0.0; 3], [110.0, 0.0, 0.0], [0.0, 99.0, 0.0]]);
    let row = kernel.rows(set).unwrap()[0];
    for cast in [Cast::new([1, 1]), Cast::new([1, 9]), Cast::new([1, 2, 3]), Cast::new([None, Some(2)])] {
        assert!(kernel.slots(row, cast, None).is_err() && kernel.check(row, cast, None, false, Hooks::NONE).is_err());
    }
    assert!(kernel.remove(9).is_err() && kernel.set_busy(9, true).is_err() && kernel.set_radius(1, -1.0).is_err());
    assert!(kernel.frame().pose([0.0; 3], [0.0; 3]).is_err());
    let area = Area { pose: kernel.body(1).unwrap().pose(), radius: f32::NAN, half_angle: 180.0 };
    assert!(kernel.gather(&[area], &mut Gathered::default()).is_err());
}
