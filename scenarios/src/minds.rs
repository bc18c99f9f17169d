//! Simple AI: walk toward the best target, and press inputs by habit.

use std::collections::BTreeSet;

use fracas_world::{CharacterRef, Control, Error, Id, Moment, Name, World};
use oorandom::Rand32;

use crate::armies::Post;
use crate::check::{Problems, keys};
use crate::file::{Habit, MindDef, ScenarioDef};

/// The characters that one mind drives. A share of them decide on each tick.
#[derive(Clone, Debug)]
pub(crate) struct Squad {
    pub mind: MindDef,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub id: Id,
    /// Its post in an army, if it is in one.
    pub post: Option<Post>,
    /// A stopped one keeps its place, as that decides when each of the others has its turn.
    pub is_stopped: bool,
    /// The number of the client that plays it. Its mind decides there, from what that knows.
    pub client: Option<u16>,
}

impl Member {
    pub fn new(id: Id, post: Option<Post>) -> Self {
        Self { id, post, is_stopped: false, client: None }
    }
}

impl Squad {
    /// The places of those whose turn it is on a world's next tick.
    fn due(&self, world: &World) -> impl Iterator<Item = usize> + Clone + use<> {
        let period = (self.mind.reaction.seconds() * f64::from(world.settings().tick_rate)).round().max(1.0) as u64;
        ((world.ticks() % period) as usize..self.members.len()).step_by(period as usize)
    }

    /// Each whose turn it is on a client, with that client's number.
    pub fn due_on_clients(&self, world: &World) -> impl Iterator<Item = (usize, usize)> + use<'_> {
        self.due(world).filter_map(|place| Some((place, self.members[place].client?.into())))
    }

    /// Has those decide whose turn it is on the next tick. Returns the places of the dead who have finished falling.
    pub fn take_turns(&self, world: &mut World) -> Result<Vec<usize>, Error> {
        self.decide_for(self.due(world), world)
    }

    pub fn decide_for(&self, due: impl Iterator<Item = usize> + Clone, world: &mut World) -> Result<Vec<usize>, Error> {
        let (ids, mut idle, mut fallen) =
            (Vec::from_iter(due.clone().map(|place| self.members[place].id)), Vec::new(), Vec::new());
        for (place, character) in due.zip(world.characters(&ids)) {
            match character {
                Ok(it) if it.play().is_some() || it.playing().is_some() => {}
                Ok(it) if it.health() == Some(0.0) => fallen.push(place),
                Ok(it)
                    if self.members[place].is_stopped
                        || it.control() == Control::Remote && self.members[place].client.is_some() => {}
                Ok(it) => idle.push((self.members[place], it.pose().position)),
                Err(_) => {}
            }
        }

        let choices = world.select_targets(&Vec::from_iter(idle.iter().map(|(member, _)| member.id)))?;
        let (chosen, mut decisions) = (Vec::from_iter(choices.iter().copied().flatten()), Vec::new());
        let mut targets = world.characters(&chosen);
        for (&(member, feet), choice) in idle.iter().zip(choices) {
            let target = choice.and_then(|_| targets.next()).transpose()?;
            decisions.push((member.id, self.mind.decide(world, member, feet, target)));
        }
        drop(targets);
        for (id, (way, habit)) in decisions {
            world.steer(id, way)?;
            habit.map_or(Ok(()), |habit| world.inject(id, &habit.input, Moment::Pressed))?;
        }
        Ok(fallen)
    }
}

impl MindDef {
    /// Which way to walk, and which habit to follow.
    fn decide(
        &self,
        world: &World,
        Member { id, post, .. }: Member,
        feet: [f64; 3],
        target: Option<CharacterRef>,
    ) -> ([f64; 3], Option<&Habit>) {
        let [x, y] = match target.map(|it| it.pose().position) {
            Some([x, y, _]) => [x, y],
            None => post.map_or([feet[0], feet[1]], |post| post.rally),
        };
        let way = [x - feet[0], y - feet[1], 0.0];
        let distance = (way[0] * way[0] + way[1] * way[1]).sqrt();

        // Keyed by the tick and the character, so that no choice depends on another.
        let mut rng =
            Rand32::new_inc(world.settings().seed ^ world.ticks().wrapping_mul(0x9E37_79B9_7F4A_7C15), id.0.into());
        let habit = target.and_then(|target| {
            self.habits.iter().find(|habit| {
                distance <= habit.within
                    && habit.target_has.iter().all(|tag| target.has_tag(tag))
                    && f64::from(rng.rand_float()) < habit.chance
            })
        });
        (if distance > self.range && habit.is_none() { way } else { [0.0; 3] }, habit)
    }
}

/// A mind's place among the scenario's.
pub(crate) fn find(def: &ScenarioDef, name: &Name) -> Result<usize, Error> {
    let names = || def.minds.iter().map(|(name, _)| &**name);
    names().position(|known| name == known).ok_or_else(|| Error::unknown("mind", name, names()))
}

/// A mind needs a kind that can choose targets.
pub(crate) fn check_use(
    def: &ScenarioDef,
    kind: &Name,
    mind: &Name,
    path: fracas_kernel::Path,
    problems: &mut Problems,
) {
    problems.note(path.clone(), find(def, mind));
    if def.content.characters.named(kind).is_ok_and(|kind| kind.targeting.is_none()) {
        problems.add(
            path,
            "mind_without_targeting",
            format!("a {kind:?} cannot choose targets; give that kind `targeting`"),
        );
    }
}

pub(crate) fn check(def: &ScenarioDef, problems: &mut Problems) {
    const DISTANCE: &str = "a distance must be 0 or more";
    let mut seen = BTreeSet::new();
    for (name, mind) in def.minds.iter().map(|(name, mind)| (&**name, mind)) {
        if !seen.insert(name) {
            problems.add(keys!["minds", name], "repeated_name", "this name is used twice; rename or remove one");
        }
        problems.require(mind.reaction.is_usable(), keys!["minds", name, "reaction"], "it must be from 0 to 86400");
        problems.require(mind.range >= 0.0, keys!["minds", name, "range"], DISTANCE);
        for (n, habit) in mind.habits.iter().enumerate() {
            let at = |key: &str| keys!["minds", name, "habits", n, key];
            problems.require(habit.within >= 0.0, at("within"), DISTANCE);
            problems.require((0.0..=1.0).contains(&habit.chance), at("chance"), "it must be from 0 to 1");
        }
    }
    for (n, actor) in def.characters.iter().enumerate() {
        actor.mind.iter().for_each(|mind| check_use(def, &actor.kind, mind, keys!["characters", n, "mind"], problems));
    }
}

pub(crate) fn check_tags(def: &ScenarioDef, world: &World, problems: &mut Problems) {
    for (name, mind) in def.minds.iter() {
        for (n, habit) in mind.habits.iter().enumerate() {
            problems.note(keys!["minds", &**name, "habits", n, "input"], world.tags().require(&habit.input));
            for (place, tag) in habit.target_has.iter().enumerate() {
                problems.note(keys!["minds", &**name, "habits", n, "target_has", place], world.tags().require(tag));
            }
        }
    }
}
