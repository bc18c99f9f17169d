//! Clips: timed tracks with notifies, windows and root motion.

mod def;
mod track;

pub(crate) use def::check;
pub use def::{ClipDef, Mark, MotionKey, StartPose, Swing, Window, WindowKind};
pub(crate) use track::{Owner, Strike, Track};

use crate::character::Character;
use crate::content::{Key, Linked};
use crate::error::Error;
use crate::graph::MoveDef;
use crate::time::Time;
use crate::{Event, Id, World};

impl Character {
    pub(crate) fn new_track(
        &self,
        content: &Linked,
        clip: Key<ClipDef>,
        owner: Owner,
        number: u32,
        span: [Time; 2],
        rate: f64,
    ) -> Track {
        let mut track = Track::new(clip, owner, number, span, rate);
        for (n, window) in (0..).zip(&content.clips[clip].windows) {
            let blade = window.swing().filter(|it| it.damage.is_none()).and_then(|swing| self.blade(content, swing));
            track
                .usual_configs
                .extend(blade.and_then(|it| it.def(content).damage.as_ref()).map(|name| (n, name.key())));
        }
        track
    }

    /// Its track, unless the one with this number has ended or been cut.
    pub(crate) fn track_numbered(&self, number: u32) -> Option<&Track> {
        self.track.as_ref().filter(|track| track.number == number)
    }

    pub(crate) fn track_numbered_mut(&mut self, number: u32) -> Option<&mut Track> {
        self.track.as_mut().filter(|track| track.number == number)
    }

    pub(crate) fn current_move(&self) -> Option<Key<MoveDef>> {
        if let Owner::Move(key) = self.track.as_ref()?.owner { Some(key) } else { None }
    }

    pub(crate) fn time_to_impact(&self) -> Option<Time> {
        self.track.as_ref().and_then(|track| track.time_to_impact())
    }
}

/// # Clips
impl World {
    /// Has the next tick take a character's clip to a time of the host's own animation, in place of the usual advance.
    ///
    /// A clip never runs backward. That of a paired role follows its action's clock, whatever is set here.
    pub fn set_clip_time(&mut self, id: Id, time: Time) -> Result<(), Error> {
        time.require_usable("a clip's time")?;
        let track = self.roster.change(id)?.track.as_mut().ok_or(Error::Lacks { id, what: "clip playing".into() })?;
        track.next = Some(time);
        Ok(())
    }

    /// Plays part of a clip in place of any other.
    pub(crate) fn start_clip(&mut self, id: Id, clip: Key<ClipDef>, owner: Owner, part: Option<[Time; 2]>, rate: f64) {
        // Cutting a role's clip runs hooks, which may start yet another.
        while self.end_clip(id, true) {}
        let (def, Ok(character)) = (&self.content.clips[clip], self.roster.change(id)) else { return };
        character.clips_played += 1;
        let span = part.unwrap_or([Time::ZERO, def.length]);
        let mut track = character.new_track(&self.content, clip, owner, character.clips_played, span, rate);
        track.hold_window_tags(&self.content, &mut character.tags);
        character.hold.iter_mut().for_each(|hold| hold.shown = track.time);
        track.look_ahead(def);
        character.track = Some(track);
    }

    /// Takes a character's clip away without telling its owner.
    pub(crate) fn take_clip(&mut self, id: Id) -> Option<Track> {
        let character = self.roster.change(id).ok()?;
        let mut track = character.track.take()?;
        track.drop_window_tags(&self.content, &mut character.tags);
        Some(track)
    }

    /// Ends a character's clip and tells its owner. Returns whether there was one.
    pub(crate) fn end_clip(&mut self, id: Id, is_cut: bool) -> bool {
        let Some(track) = self.take_clip(id) else { return false };
        self.roster.get_mut(id).into_iter().for_each(|character| character.was_cut = is_cut);
        match track.owner {
            Owner::Move(key) => {
                self.events.push(Event::MoveEnded { who: id, name: self.content.moves.name(key).clone(), is_cut });
                self.after_move(id, is_cut);
            }
            Owner::Ability(key) => self.stop_ability(id, key, is_cut),
            Owner::Role(play) if is_cut => self.interrupt_role(play, id),
            Owner::Role(_) => {}
        }
        true
    }

    pub(crate) fn clip_owner(&self, id: Id) -> Option<Owner> {
        self.roster.get(id).ok()?.track.as_ref().map(|track| track.owner)
    }

    /// Returns a character's graph to its root, if it is in a move.
    pub(crate) fn cut_move(&mut self, id: Id) {
        if let Some(Owner::Move(_)) = self.clip_owner(id) {
            self.end_clip(id, true);
        }
    }

    pub(crate) fn raise_notify(&mut self, id: Id, clip: Key<ClipDef>, notify: usize, owner: Owner) {
        let name = self.content.clips[clip].notifies[notify].name.clone();
        self.events.push(Event::Notify { who: id, clip: self.content.clips.name(clip).clone(), name: name.clone() });
        if let Owner::Role(play) = owner {
            self.notify_hooks(play, id, &name);
        }
    }
}
