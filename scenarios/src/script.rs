//! Doing what a script says.

use fracas_world::{Blow, Error, Moment, Pose, World};

use crate::check::{Problems, keys};
use crate::file::{Act, Deed, ScenarioDef, pose};
use crate::stage::Names;

impl Deed {
    /// A refusal is no error here, as the timeline shows it.
    pub(crate) fn perform(&self, world: &mut World, names: &Names) -> Result<(), Error> {
        let id = names.character(&self.who)?;
        let (stands, play) = world.character(id).map(|it| (it.pose(), it.play()))?;
        match &self.does {
            Act::Press(key) => world.key_down(id, key),
            Act::Release(key) => world.key_up(id, key),
            Act::Tap(key) => world.key_down(id, key).and_then(|()| world.key_up(id, key)),
            Act::Inject(input) => world.inject(id, input, Moment::Pressed),
            Act::InjectRelease(input) => world.inject(id, input, Moment::Released),
            Act::Suspend(is_suspended) => world.suspend_input(id, *is_suspended),
            &Act::Steer([x, y]) => world.steer(id, [x, y, 0.0]),
            &Act::MoveTo(position) => world.set_pose(id, Pose { position, ..stands }),
            &Act::TurnTo(yaw) => world.set_pose(id, pose(stands.position, yaw)),
            Act::Interact(spot) => world.interact(names.spot(spot)?, id).map(drop),
            Act::Play(search) => world.try_play(id, &world.content().searches.named(search)?.clone()).map(drop),
            Act::CancelPlay => play.map_or(Ok(()), |play| world.cancel_play(play)),
            Act::Suffer(config) => world.strike(Blow::new(config, None, id)).map(drop),
            Act::ApplyEffect(effect) => world.apply_effect(id, effect),
            Act::AddTag(tag) => world.add_tag(id, tag),
            Act::RemoveTag(tag) => world.remove_tag(id, tag),
            Act::AddInput(input) => world.add_input(id, input),
            Act::RemoveInput(input) => world.remove_input(id, input),
            Act::Despawn => world.despawn(id),
        }
    }
}

/// The places of a script's lines, in the order that they are done.
pub(crate) fn order(def: &ScenarioDef) -> Vec<usize> {
    let mut places = Vec::from_iter(0..def.script.len());
    places.sort_by_key(|&place| def.script[place].at);
    places
}

pub(crate) fn check(def: &ScenarioDef, names: &Names, problems: &mut Problems) {
    for (n, deed) in def.script.iter().enumerate() {
        problems.require_within(Some(deed.at), def.length(), keys!["script", n, "at"]);
        problems.note(keys!["script", n, "who"], names.character(&deed.who));
    }
}

/// Does the whole script with no ticks between, to find its mistakes, and then puts the world back.
pub(crate) fn rehearse(def: &ScenarioDef, names: &Names, world: &mut World, problems: &mut Problems) {
    const IDLE: &str = "no tick is under way";
    let before = world.snapshot().expect(IDLE);
    for n in order(def).into_iter().filter(|&n| names.character(&def.script[n].who).is_ok()) {
        match def.script[n].perform(world, names) {
            Err(Error::UnknownCharacter(_)) => {
                problems.add(keys!["script", n, "who"], "despawned", "it has despawned by then; make this earlier")
            }
            done => _ = problems.note(keys!["script", n, "does"], done),
        }
    }
    world.restore(&before).expect(IDLE);
}
