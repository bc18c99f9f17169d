//! The one clip that a character is playing.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{ClipDef, Window, WindowKind};
use crate::abilities::AbilityDef;
use crate::content::{Key, Linked};
use crate::damage::DamageDef;
use crate::graph::MoveDef;
use crate::tags::HeldTags;
use crate::time::Time;
use crate::{Id, PlayId};

/// What started a clip, and is told when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
    /// One bit for each window whose tags are held.
    pub holding: u32,
    /// One bit for each trace window that has been parried, and for each window whose weapon has gone.
    pub spent: u32,
    /// One bit for each trace window that closed during a hit stop.
    pub lingering: u32,
    /// It crosses nothing, and sweeps nothing, before this.
    pub quiet_until: Time,
    /// Where its next trace window opens, or else where its telegraph counts down to, or never.
    next_trace: Time,
    pub struck: SmallVec<Strike, 2>,
    /// The configs that its weapons gave, as it began, to the trace windows that name none. So a telegraph takes back
    /// the tags that it gave, whatever is held by then.
    pub usual_configs: SmallVec<(u8, Key<DamageDef>), 2>,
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
            usual_configs: SmallVec::new(),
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

    /// Whether the last advance reached a window's start, or the clip began inside it.
    pub fn opened(&self, window: &Window) -> bool {
        self.entered(window) || (self.is_fresh && window.holds(self.before))
    }

    pub fn usual_damage(&self, window: u8) -> Option<Key<DamageDef>> {
        self.usual_configs.iter().find(|it| it.0 == window).map(|it| it.1)
    }

    /// Holds the tags of the windows that are open now, and no others.
    pub fn hold_window_tags(&mut self, content: &Linked, tags: &mut HeldTags) {
        self.hold(content, tags, self.time);
    }

    pub fn drop_window_tags(&mut self, content: &Linked, tags: &mut HeldTags) {
        self.hold(content, tags, Time::NEVER);
    }

    fn hold(&mut self, content: &Linked, tags: &mut HeldTags, time: Time) {
        let clip = &content.clips[self.clip];
        for (n, window) in clip.windows.iter().enumerate() {
            let is_open = window.holds(time);
            let change = |tag| if is_open { tags.add(tag) } else { tags.remove(tag) };
            match &window.kind {
                _ if is_open == (self.holding >> n & 1 == 1) => continue,
                WindowKind::Tags(names) => names.iter().map(|name| name.tag()).for_each(change),
                WindowKind::Telegraph(def) => {
                    def.tags((content, clip, window.start), |n| self.usual_damage(n)).for_each(change)
                }
                _ => continue,
            }
            self.holding ^= 1 << n;
        }
    }

    /// Notes what lies ahead, so that most ticks need not look at the clip.
    pub fn look_ahead(&mut self, def: &ClipDef) {
        let edges = def.windows.iter().flat_map(|window| [window.start, window.end]);
        let marks = def.notifies.iter().map(|mark| mark.at).chain(def.flashes.iter().map(|flash| flash.at));
        let is_sweeping = def.windows.iter().any(|window| window.swing().is_some() && window.holds(self.time));
        let live = def.windows.iter().enumerate().filter(|(n, it)| it.swing().is_some() && self.spent >> n & 1 == 0);
        let next_trace = live.map(|(_, it)| it.start).filter(|start| (self.time..self.end).contains(start)).min();
        self.next_trace = next_trace.or_else(|| def.countdown(self.time)).unwrap_or(Time::NEVER);
        let moments = edges.chain(marks).chain([self.next_trace]);
        self.quiet_until = match self.is_fresh || is_sweeping || self.lingering != 0 {
            true => Time::ZERO,
            false => moments.filter(|&moment| moment > self.time).fold(self.end, Time::min),
        };
    }

    /// World time until its next blow.
    pub fn time_to_impact(&self) -> Option<Time> {
        (self.next_trace != Time::NEVER).then(|| (self.next_trace - self.time).times(1.0 / self.present_rate()))
    }
}
