//! The one clip that a character is playing.

use serde::Serialize;
use smallvec::SmallVec;

use super::{ClipDef, Window, WindowKind};
use crate::abilities::AbilityDef;
use crate::content::Key;
use crate::graph::MoveDef;
use crate::tags::HeldTags;
use crate::time::Time;
use crate::{Id, PlayId};

/// What started a clip, and is told when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Owner {
    Move(Key<MoveDef>),
    Ability(Key<AbilityDef>),
    Role(PlayId),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Track {
    pub clip: Key<ClipDef>,
    pub owner: Owner,
    /// Tells it from the character's earlier and later tracks.
    pub number: u32,
    /// Where the last tick left it, and where that tick found it.
    pub time: Time,
    pub before: Time,
    pub end: Time,
    pub rate: f64,
    /// Where the next tick takes it, if its play or the host has said.
    pub next: Option<Time>,
    /// Whether it has yet to advance, so that a notify on its very start is still to come.
    pub is_fresh: bool,
    /// A share of its rate, and how much longer that lasts.
    pub slow: Option<(f64, Time)>,
    pub has_slowed: bool,
    /// One bit for each tag window whose tags are held.
    pub holding: u32,
    /// One bit for each trace window that has been parried.
    pub spent: u32,
    /// One bit for each trace window that closed during a hit stop.
    pub lingering: u32,
    /// It crosses nothing, and sweeps nothing, before this.
    pub quiet_until: Time,
    /// Where its next trace window opens, or never.
    next_trace: Time,
    pub struck: SmallVec<[Strike; 2]>,
}

/// Whom a trace window last touched, and when. Scenery has no id.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Strike {
    pub window: u8,
    pub target: Option<Id>,
    pub at: Time,
    /// Whether it counted, and was not passed over.
    pub has_landed: bool,
}

impl Track {
    pub fn new(clip: Key<ClipDef>, owner: Owner, number: u32, [from, end]: [Time; 2], rate: f64) -> Self {
        Self {
            clip,
            owner,
            number,
            time: from,
            before: from,
            end,
            rate,
            next: None,
            is_fresh: true,
            slow: None,
            has_slowed: false,
            holding: 0,
            spent: 0,
            lingering: 0,
            quiet_until: Time::ZERO,
            next_trace: Time::NEVER,
            struck: SmallVec::new(),
        }
    }

    pub fn present_rate(&self) -> f64 {
        self.rate * self.slow.map_or(1.0, |(share, _)| share)
    }

    /// Moves its time on by a tick.
    pub fn advance(&mut self, tick: Time) {
        let mut played = tick;
        if let Some((share, left)) = self.slow {
            let slowed = left.min(tick);
            played = tick - slowed + slowed.times(share);
            self.slow = (left > tick).then_some((share, left - tick));
        }
        self.before = self.time;
        self.time = self.next.take().unwrap_or(self.time + played.times(self.rate)).clamp(self.before, self.end);
    }

    /// Whether the last advance reached a moment.
    pub fn crossed(&self, moment: Time) -> bool {
        moment <= self.time && (self.before < moment || (self.is_fresh && self.before == moment))
    }

    /// Whether the last advance reached a window that was not yet open.
    pub fn entered(&self, window: &Window) -> bool {
        self.before < window.start && window.start <= self.time
    }

    /// Holds the tags of the windows that are open now, and no others.
    pub fn hold_window_tags(&mut self, def: &ClipDef, tags: &mut HeldTags) {
        self.hold(def, tags, self.time);
    }

    pub fn drop_window_tags(&mut self, def: &ClipDef, tags: &mut HeldTags) {
        self.hold(def, tags, Time::NEVER);
    }

    fn hold(&mut self, def: &ClipDef, tags: &mut HeldTags, time: Time) {
        for (n, window) in def.windows.iter().enumerate() {
            let WindowKind::Tags(names) = &window.kind else { continue };
            match (window.holds(time), self.holding >> n & 1 == 1) {
                (true, false) => tags.add_all(names),
                (false, true) => tags.remove_all(names),
                _ => continue,
            }
            self.holding ^= 1 << n;
        }
    }

    /// Notes what lies ahead, so that most ticks need not look at the clip.
    pub fn look_ahead(&mut self, def: &ClipDef) {
        let edges = def.windows.iter().flat_map(|window| [window.start, window.end]);
        let moments = edges.chain(def.notifies.iter().map(|mark| mark.at));
        let is_sweeping = def.windows.iter().any(|window| window.swing().is_some() && window.holds(self.time));
        self.next_trace = def.next_trace(self.time).filter(|&start| start < self.end).unwrap_or(Time::NEVER);
        self.quiet_until = match self.is_fresh || is_sweeping || self.lingering != 0 {
            true => Time::ZERO,
            false => moments.filter(|&moment| moment > self.time).fold(self.end, Time::min),
        };
    }

    /// World time until its next trace window opens.
    pub fn time_to_impact(&self) -> Option<Time> {
        (self.next_trace != Time::NEVER).then(|| (self.next_trace - self.time).times(1.0 / self.present_rate()))
    }
}
