//! What one client has been told, and so what its next update must hold.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;

use super::log::Reader;
use super::portrait::{Doing, Own, Place, Pools, Portrait, Standing};
use super::wire::{Update, Wire};
use super::{Address, Message};
use crate::abilities::Abilities;
use crate::character::Character;
use crate::content::Linked;
use crate::equipment::{Gear, Loose};
use crate::paired::Spot;
use crate::space::Stance;
use crate::walls::Wall;
use crate::{Id, ItemId, PlayId, World};

/// One who is known stays so this much farther out, so that one on the edge is not sent anew again and again.
pub(super) const STICKINESS: f64 = 1.1;
/// A pool that is this near to where its own regeneration has taken it is not sent.
const POOL_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Default)]
pub(super) struct Sight {
    /// Where its character last stood.
    centre: DVec3,
    tick: u64,
    player: Option<Id>,
    own: Option<Box<Own>>,
    own_gear: Option<Arc<Gear>>,
    own_play: Option<PlayId>,
    own_progress: usize,
    /// In order of id.
    others: Vec<Seen>,
    /// Each with its roles' phases.
    plays: BTreeMap<PlayId, u16>,
    loose: BTreeMap<ItemId, Loose>,
    walls: Arc<Vec<Wall>>,
    spots: Vec<Spot>,
    pub reader: Reader,
}

/// Kept from one update to the next, as they are too large for an allocator to find quickly.
#[derive(Default)]
pub(crate) struct Buffers {
    seen: Vec<Seen>,
    portraits: Vec<Portrait>,
    bytes: Vec<u8>,
}

/// Enough of what was last sent of a character to tell what has changed.
#[derive(Clone)]
struct Seen {
    id: Id,
    is_new: bool,
    place: Place,
    play: Option<PlayId>,
    doing: u64,
    standing: u64,
    pools: Pools,
    abilities: Arc<Abilities>,
    gear: Option<Arc<Gear>>,
}

impl Seen {
    /// Of one who is yet to be sent.
    fn new(it: &Character) -> Self {
        let (place, pools, abilities) = (Place::default(), it.pools.clone(), it.abilities.clone());
        Self { id: it.id, is_new: true, place, play: None, doing: 0, standing: 0, pools, abilities, gear: None }
    }

    /// Brings it up to date after some seconds, and gives what the client must be told.
    fn refresh(&mut self, it: &Character, content: &Linked, seconds: f64) -> Option<Portrait> {
        let is_new = std::mem::take(&mut self.is_new);
        let (place, doing, standing) = (Place::of(it), Doing::digest(it), Standing::digest(it));
        let regained = self
            .pools
            .iter()
            .zip(&content.characters[it.def].pools)
            .map(|(was, def)| (was + def.regen * seconds).min(def.max));
        let are_pools_new =
            is_new || regained.zip(&it.pools).any(|(guess, held)| (guess - held).abs() > POOL_TOLERANCE);
        let are_abilities_new = !Arc::ptr_eq(&self.abilities, &it.abilities) && {
            let seen = std::mem::replace(&mut self.abilities, it.abilities.clone());
            (&seen.granted_sets, &seen.grants) != (&it.abilities.granted_sets, &it.abilities.grants)
        };
        let touched = it.gear.as_ref().filter(|gear| self.gear.as_ref().is_none_or(|seen| !Arc::ptr_eq(seen, gear)));
        let gear = touched.filter(|gear| self.gear.replace(Arc::clone(gear)).is_none_or(|seen| !seen.looks_like(gear)));
        let portrait = Portrait {
            id: it.id,
            kind: is_new.then_some(it.def),
            place,
            doing: (is_new || doing != self.doing).then(|| Doing::of(it, content)),
            pools: are_pools_new.then(|| Pools::from(&it.pools[..])),
            standing: (is_new || standing != self.standing || are_abilities_new).then(|| Box::new(Standing::of(it))),
            gear: gear.map(|gear| Arc::new(gear.outward())),
        };
        // One that walks against something may get past it on the client.
        let has_moved =
            place != self.place || it.play != self.play || (it.track.is_none() && it.motion.steer != glam::DVec2::ZERO);
        (self.place, self.play, self.doing, self.standing) = (place, it.play, doing, standing);
        self.pools.copy_from_slice(&it.pools);
        let has_news =
            portrait.doing.is_some() || are_pools_new || portrait.standing.is_some() || portrait.gear.is_some();
        (has_moved || has_news).then_some(portrait)
    }
}

impl Sight {
    pub fn knows(&self, id: Id) -> bool {
        self.player == Some(id) || self.others.binary_search_by_key(&id, |seen| seen.id).is_ok()
    }

    pub fn knows_play(&self, id: PlayId) -> bool {
        self.plays.contains_key(&id)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.others)
    }

    /// Tells of everyone in a sorted list but its own character, and of those who go with them. Returns their plays.
    fn look_at(&mut self, world: &World, near: &[Id], spare: &mut Vec<Seen>, update: &mut Update) -> BTreeSet<PlayId> {
        let (content, seconds) = (&*world.content, world.tick_length.seconds() * (world.state.tick - self.tick) as f64);
        let (player, mut plays, mut outside) = (self.player, Vec::from_iter(self.own_play), BTreeMap::new());
        std::mem::swap(&mut self.others, spare);
        let mut before = spare.drain(..).filter(|seen| Some(seen.id) != player).peekable();
        let mut look = |it: &Character, seen: Option<Seen>, others: &mut Vec<Seen>| {
            others.push(seen.unwrap_or_else(|| Seen::new(it)));
            update.others.extend(others.last_mut().and_then(|seen| seen.refresh(it, content, seconds)));
        };
        world.roster.read_each(near, |it| {
            while let Some(seen) = before.next_if(|seen| seen.id < it.id) {
                outside.insert(seen.id, seen);
            }
            if Some(it.id) != player {
                look(it, before.next_if(|seen| seen.id == it.id), &mut self.others);
                plays.extend(it.play);
            }
        });
        outside.extend(before.map(|seen| (seen.id, seen)));

        let (companions, plays) = self.companions(world, near, outside.keys().copied(), plays);
        world.roster.read_each(&companions, |it| look(it, outside.remove(&it.id), &mut self.others));
        self.others.sort_by_key(|seen| seen.id);
        update.gone.extend(outside.into_keys());
        plays
    }

    /// Those who are not near and must be known all the same: its lock, those who were known and are not yet far, and
    /// the rest of any play. With them come all the plays.
    fn companions(
        &self,
        world: &World,
        near: &[Id],
        were_known: impl Iterator<Item = Id>,
        plays: Vec<PlayId>,
    ) -> (Vec<Id>, BTreeSet<PlayId>) {
        let (net, character) = (&world.settings.net, |id| world.roster.get(id).ok());
        let is_close = |&id: &Id| {
            character(id).is_some_and(|it| it.stance.feet.distance(self.centre) <= net.near_radius * STICKINESS)
        };
        let lock = self.player.and_then(|id| character(id)?.lock);
        let mut ids = Vec::from_iter(were_known.filter(is_close).take(net.most_near as usize / 4).chain(lock));
        let plays = BTreeSet::from_iter(plays.into_iter().chain(ids.iter().filter_map(|&id| character(id)?.play)));
        ids.extend(plays.iter().filter_map(|id| world.state.plays.get(id)).flat_map(|play| play.members()));
        ids.retain(|&id| Some(id) != self.player && near.binary_search(&id).is_err());
        ids.sort_unstable();
        ids.dedup();
        (ids, plays)
    }

    fn look_at_own(&mut self, world: &World, player: Option<Id>, update: &mut Update) {
        let character = player.and_then(|id| world.roster.get(id).ok());
        let player = character.as_ref().map(|it| it.id);
        if let Some(before) = self.player.filter(|&before| Some(before) != player) {
            // It is told of anew, as one of the others, if it is near.
            update.gone.push(before);
            (self.own, self.own_gear) = (None, None);
        }
        (self.player, update.player, self.own_play) = (player, player, character.as_ref().and_then(|it| it.play));
        self.own_progress = world.progress_of(self.own_play);
        let Some(character) = character else { return };
        self.centre = character.stance.feet;
        let own = Box::new(Own::of(character, &world.content, &world.state.freed));
        update.own = (self.own.as_ref() != Some(&own)).then(|| self.own.insert(own).clone());
        if self.own_gear != character.gear {
            self.own_gear.clone_from(&character.gear);
            update.own_gear = character.gear.as_ref().map(|gear| Arc::new(gear.inward()));
        }
    }

    fn look_at_plays(&mut self, world: &World, near: &BTreeSet<PlayId>, update: &mut Update) {
        update.plays.extend(self.plays.extract_if(.., |id, _| !near.contains(id)).map(|(id, _)| (id, None)));
        for (&id, play) in near.iter().filter_map(|id| Some((id, world.state.plays.get(id)?))) {
            let told = self.plays.insert(id, play.phases());
            // One whose member has been sent anew must seat that again.
            if told != Some(play.phases()) || play.members().any(|id| update.gone.contains(&id)) {
                update.plays.push((id, Some(play.shared(id.0 > self.reader.plays_begun))));
            }
        }
    }

    fn look_at_level(&mut self, world: &World, update: &mut Update) {
        let (state, radius) = (&world.state, world.settings.net.near_radius);
        let is_near = |loose: &Loose, radius| loose.feet().distance(self.centre) <= radius;
        let has_gone =
            |id: &ItemId, _: &mut Loose| state.loose.get(id).is_none_or(|it| !is_near(it, radius * STICKINESS));
        update.loose.extend(self.loose.extract_if(.., has_gone).map(|(id, _)| (id, None)));
        for (&id, loose) in state.loose.iter().filter(|(_, loose)| is_near(loose, radius * STICKINESS)) {
            let has_room = self.loose.len() < world.settings.net.most_near as usize;
            if self.loose.get(&id).map_or(has_room && is_near(loose, radius), |told| told != loose) {
                self.loose.insert(id, loose.clone());
                update.loose.push((id, Some(loose.clone())));
            }
        }
        if !Arc::ptr_eq(&self.walls, &state.walls) {
            update.walls = Some(state.walls.clone()).filter(|walls| *walls != self.walls);
            self.walls = state.walls.clone();
        }
        if self.spots != state.spots {
            self.spots.clone_from(&state.spots);
            update.spots = Some(self.spots.iter().map(Spot::without_script).collect());
        }
    }
}

impl World {
    /// Each client has its turn on another tick, so that the work is spread. News of its own play does not wait.
    pub(super) fn send_updates(&mut self) {
        let Some(server) = &self.net.server else { return };
        let period = (self.settings.net.update_interval.over(self.tick_length).round() as u64).max(1);
        let is_due = |turn: u64, sight: &Sight| {
            let play = sight.player.and_then(|id| self.roster.get(id).ok()?.play);
            (self.state.tick + turn).is_multiple_of(period)
                || (play, self.progress_of(play)) != (sight.own_play, sight.own_progress)
        };
        let due = (0..)
            .zip(&server.connections)
            .filter(|(turn, (_, it))| it.sight.as_ref().is_some_and(|sight| is_due(*turn, sight)));
        for client in Vec::from_iter(due.map(|(_, (&client, _))| client)) {
            self.send_update(client);
        }
        if let Some(server) = &mut self.net.server {
            server
                .log
                .forget_what_is_read(server.connections.values().filter_map(|it| Some(&it.sight.as_ref()?.reader)));
        }
    }

    pub(super) fn send_update(&mut self, client: u64) {
        let (tick, now) = (self.state.tick, self.state.now);
        let Some(connection) = self.net.server.as_mut().and_then(|server| server.connections.get_mut(&client)) else {
            return;
        };
        let (Some(mut sight), player) = (connection.sight.take(), connection.character) else { return };
        let client_tick = connection.delay.map(|delay| (tick as i64 - delay).max(0) as u64);
        let mut update = Box::new(Update { tick, now, obeyed: connection.obeyed, client_tick, ..Update::default() });

        sight.look_at_own(self, player, &mut update);
        let near = self.nearest(sight.centre);
        let mut buffers = std::mem::take(&mut self.scratch.sending);
        update.others = std::mem::take(&mut buffers.portraits);
        let plays = sight.look_at(self, &near, &mut buffers.seen, &mut update);
        let mut reader = std::mem::take(&mut sight.reader);
        update.notices = reader.read(self, &sight, sight.centre, player);
        sight.reader = reader;
        sight.look_at_plays(self, &plays, &mut update);
        sight.look_at_level(self, &mut update);
        (sight.tick, sight.reader.plays_begun) = (tick, self.state.plays_begun);

        let wire = Wire::Update(update);
        self.net.outbox.push(Message { to: Address::Client(client), bytes: wire.encode_through(&mut buffers.bytes) });
        if let Wire::Update(mut update) = wire {
            update.others.clear();
            buffers.portraits = update.others;
        }
        self.scratch.sending = buffers;
        self.net
            .server
            .iter_mut()
            .filter_map(|server| server.connections.get_mut(&client))
            .for_each(|it| it.sight = Some(std::mem::take(&mut sight)));
    }

    /// In order of id.
    fn nearest(&mut self, feet: DVec3) -> Vec<Id> {
        let mut near = self.gather(Stance { feet, facing: glam::DVec2::X }, self.settings.net.near_radius);
        let most = self.settings.net.most_near as usize;
        if near.len() > most {
            let distance =
                |id: &Id| self.kernel.body(id.0).map_or(0.0, |it| DVec3::from(it.position()).distance_squared(feet));
            near.sort_by_cached_key(|id| distance(id).to_bits());
            near.truncate(most);
            near.sort_unstable();
        }
        near
    }
}
