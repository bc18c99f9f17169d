//! Doing what a script says.

use fracas_world::{Blow, Error, Id, ItemId, Moment, Name, Pose, Request, World};

use crate::check::{Problems, keys};
use crate::file::{Act, Deed, ScenarioDef, pose};
use crate::names::Names;
use crate::network::{NO_CLIENT, check_delay};

impl Deed {
    /// A refusal is no error here, as the timeline shows it. It gives the kind of item that it needs and lacks, if any.
    pub(crate) fn perform(&self, world: &mut World, names: &Names) -> Result<Option<&Name>, Error> {
        let id = names.doer(&self.who)?;
        let (stands, play) = world.character(id).map(|it| (it.pose(), it.play()))?;
        if !world.is_authority()
            && let Some(asked) = self.request(world, id, names)?
        {
            return asked.map_or_else(|kind| Ok(Some(kind)), |request| world.request(id, request).map(|()| None));
        }
        let mut with_item = |kind, prefers_drawn, act: fn(&mut World, Id, ItemId) -> Result<(), Error>| {
            item_of_kind(world, id, kind, prefers_drawn)?
                .map_or(Ok(Some(kind)), |item| act(world, id, item).map(|()| None))
        };
        let done = match &self.does {
            Act::Draw(kind) => return with_item(kind, false, |world, id, item| world.draw(id, item, None).map(drop)),
            Act::Equip(kind) => return with_item(kind, false, |world, id, item| world.equip(id, item, None).map(drop)),
            Act::Stow(kind) => return with_item(kind, true, |world, id, item| world.stow(id, item).map(drop)),
            Act::Drop(kind) => return with_item(kind, true, |world, id, item| world.drop_item(id, item).map(drop)),
            Act::Unequip(kind) => return with_item(kind, true, World::unequip),
            Act::Give(kind) => world.add_item(id, kind).map(drop),
            Act::SetStyles(styles) => world.set_styles(id, Some(styles)),
            Act::ClearStyles => world.set_styles(id, None),
            Act::ShowMarker(it) => world
                .show_marker(id, &Vec::from_iter(it.tags.iter().map(|tag| &**tag)), it.socket.as_deref(), it.seconds)
                .map(drop),
            Act::HideMarkers => world.hide_markers(id),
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
            // The minds and the links are the run's.
            Act::StopMind | Act::RoundTrip(_) => Ok(()),
            Act::Despawn => world.despawn(id),
        };
        done.map(|()| None)
    }

    /// What a client asks the server for in its place, or else the kind of item that it lacks.
    fn request(&self, world: &World, id: Id, names: &Names) -> Result<Option<Result<Request, &Name>>, Error> {
        let with_item = |kind, prefers_drawn, request: fn(ItemId) -> Request| {
            Ok(Some(item_of_kind(world, id, kind, prefers_drawn)?.map(request).ok_or(kind)))
        };
        match &self.does {
            Act::Draw(kind) => with_item(kind, false, |item| Request::Draw(item, None)),
            Act::Stow(kind) => with_item(kind, true, Request::Stow),
            Act::Drop(kind) => with_item(kind, true, Request::Drop),
            Act::Interact(spot) => Ok(Some(Ok(Request::Interact(names.spot(spot)?)))),
            _ => Ok(None),
        }
    }
}

impl Act {
    /// Whether a player does it on its own machine. The rest is done to it, by the server.
    pub(crate) fn is_done_by_player(&self) -> bool {
        use Act::*;
        match self {
            Press(_) | Release(_) | Tap(_) | Inject(_) | InjectRelease(_) | Suspend(_) | AddInput(_)
            | RemoveInput(_) | Steer(_) | Interact(_) | Draw(_) | Stow(_) | Drop(_) | SetStyles(_) | ClearStyles
            | RoundTrip(_) => true,
            MoveTo(_) | TurnTo(_) | Play(_) | CancelPlay | Suffer(_) | ApplyEffect(_) | AddTag(_) | RemoveTag(_)
            | Give(_) | Equip(_) | Unequip(_) | ShowMarker(_) | HideMarkers | StopMind | Despawn => false,
        }
    }
}

fn item_of_kind(world: &World, id: Id, kind: &Name, prefers_drawn: bool) -> Result<Option<ItemId>, Error> {
    world.content().items.named(kind)?;
    let it = world.character(id)?;
    let (drawn, owned) = (it.drawn_except_default(), it.items().into_iter().map(|(item, _)| item));
    let choices = drawn.iter().copied().chain(owned).filter(|item| item.name == kind);
    Ok(choices.min_by_key(|item| drawn.contains(item) != prefers_drawn).map(|item| item.id))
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
        problems.note(keys!["script", n, "who"], names.doer(&deed.who));
        if let Act::RoundTrip(time) = deed.does {
            let is_soldier = def.network.is_some() && names.character(&deed.who).is_err();
            problems.require(is_soldier || def.has_client(&deed.who), keys!["script", n, "who"], NO_CLIENT);
            check_delay(time, keys!["script", n, "does"], problems);
        }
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
