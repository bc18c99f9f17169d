//! A spot offers its action only when that can play, and reports its stages in order.

use std::sync::Arc;

use fracas_world::kernel::Refusal;
use fracas_world::{Error, Id, PlayRefusal, SpotDef, SpotId, SpotScript, SpotStage, World};

use super::stage::*;

fn place(world: &mut World, script: Option<&str>) -> SpotId {
    let pose = at(20.0, 0.0, 90.0).pose;
    world.add_spot(SpotDef { action: "Act", instigator: "Attacker", anchor: Some(pose), script }).unwrap()
}

#[test]
fn the_instigator_and_a_placed_dummy_glide_to_the_spot() {
    let mut world = duel("");
    let spot = place(&mut world, None);
    world.set_targetable(B, false).unwrap();
    world.assign(spot, "Victim", Some(B)).unwrap();
    world.interact(spot, A).unwrap().unwrap();
    let expected = ["1 spot 1 Prepare", "1 play Act", "1 spot 1 Started", "40 over", "40 spot 1 Ended"];
    assert_eq!(log(&mut world, 40, &["spot", "play", "over"]), expected);
    assert_eq!([A, B].map(|id| (feet(&world, id), yaw(&world, id))), [([20.0, 0.0], 90), ([20.0, 110.0], 270)]);
}

#[test]
fn a_spot_with_no_anchor_plays_where_the_actions_own_mode_puts_it() {
    let mut world = duel("");
    let spot = world.add_spot(SpotDef { action: "Act", instigator: "Attacker", anchor: None, script: None }).unwrap();
    world.assign(spot, "Victim", Some(B)).unwrap();
    world.interact(spot, A).unwrap().unwrap();
    run(&mut world, 40);
    assert_eq!([A, B].map(|id| feet(&world, id)), [[0.0, 0.0], [110.0, 0.0]]);
}

#[test]
fn a_spot_says_why_it_offers_no_prompt() {
    let action = r#"roles: [(name: "Attacker", blocked_tags: ["Small"]), (name: "Victim", offset: (110, 0))]"#;
    let mut world = with(with(stage(action, "", ""), PAIR), &[("Imp", -80, 0, 0), ("Man", 20, 311, 0)]);
    let spot = place(&mut world, None);
    for (victim, who, outcome) in [
        (None, A, refused(Refusal::MissingRoles)),
        (Some(A), A, refused(Refusal::MissingRoles)),
        (Some(D), A, refused(Refusal::TooFar)),
        (Some(B), C, refused(Refusal::OwnerTags)),
        (Some(B), A, Ok(())),
    ] {
        world.assign(spot, "Victim", victim).unwrap();
        assert_eq!(world.evaluate(spot, who).unwrap(), outcome, "{victim:?} {who}");
    }
    world.play_cast("Act", &[Some(B), Some(C)], Some(at(0.0, 0.0, 180.0).pose)).unwrap().unwrap();
    assert_eq!(world.interact(spot, A).unwrap(), refused(Refusal::AlreadyPairing));
    world.despawn(B).unwrap();
    assert_eq!(world.evaluate(spot, A).unwrap(), refused(Refusal::MissingRoles));
    assert_eq!(log(&mut world, 1, &["spot"]), NOTHING);
    assert_eq!(world.evaluate(SpotId(0), A), Err(Error::UnknownSpot(SpotId(0))));
    assert!(world.assign(spot, "Attacker", Some(A)).is_err());
}

#[test]
fn an_optional_role_never_stops_a_spot() {
    let action = r#"roles: [(name: "Attacker"), (name: "Victim"), (name: "Witness", required: false)]"#;
    for (x, seated) in [(-100, Some(C)), (-900, None)] {
        let mut world = with(with(stage(action, "", ""), PAIR), &[("Man", x, 0, 0)]);
        let spot = place(&mut world, None);
        world.assign(spot, "Victim", Some(B)).unwrap();
        world.assign(spot, "Witness", Some(C)).unwrap();
        let play = world.interact(spot, A).unwrap().unwrap();
        assert_eq!(world.play(play).unwrap().role("Witness").unwrap().who, seated);
    }
}

#[test]
fn an_optional_role_stays_empty_rather_than_seat_someone_twice() {
    let action = r#"roles: [(name: "Attacker"), (name: "Victim"), (name: "Witness", required: false)]"#;
    for witness in [A, B] {
        let mut world = with(stage(action, "", ""), PAIR);
        let spot = place(&mut world, None);
        world.assign(spot, "Victim", Some(B)).unwrap();
        world.assign(spot, "Witness", Some(witness)).unwrap();
        let play = world.interact(spot, A).unwrap().unwrap();
        assert_eq!(Vec::from_iter(world.play(play).unwrap().roles().map(|it| it.who)), [Some(A), Some(B), None]);
    }
}

struct Script(Diary, fn(&mut World));

impl SpotScript for Script {
    fn run(&self, world: &mut World, _spot: SpotId, who: Id, stage: SpotStage) {
        self.0.write(format!("{stage:?} {who} {}", world.plays().count()));
        if stage == SpotStage::Prepare {
            self.1(world);
        }
    }
}

fn scripted(prepare: fn(&mut World)) -> (World, SpotId, Diary) {
    let diary = Diary::default();
    let world = coded("", "", |it| _ = it.spot_scripts.add("Script", Arc::new(Script(diary.clone(), prepare))));
    let mut world = with(world, PAIR);
    let spot = place(&mut world, Some("Script"));
    world.assign(spot, "Victim", Some(B)).unwrap();
    (world, spot, diary)
}

#[test]
fn a_script_learns_who_interacts_before_the_start_and_hears_of_an_early_end() {
    let (mut world, spot, diary) = scripted(|_| {});
    world.interact(spot, A).unwrap().unwrap();
    world.despawn(A).unwrap();
    assert_eq!(diary.take(), ["Prepare 1 0", "Started 1 1", "Ended 1 0"]);
}

#[test]
fn a_preparation_that_spoils_the_cast_is_still_ended() {
    let (mut world, spot, diary) = scripted(|world| world.despawn(B).unwrap());
    assert_eq!(world.interact(spot, A).unwrap(), Err(PlayRefusal::DirectorRefused));
    assert_eq!(diary.take(), ["Prepare 1 0", "Ended 1 0"]);
}
