//! One character's own share of a tick: its clip, its feet and its pools. What it does to others, it leaves as intents.

use fracas_kernel::Kernel;
use glam::{DVec2, DVec3};

use crate::character::Character;
use crate::clips::{ClipDef, Owner, WindowKind};
use crate::content::{Key, Linked};
use crate::index::{Figure, Prober};
use crate::separation::{Separator, Turns};
use crate::telegraphs::Sign;
use crate::time::Time;
use crate::traces::{Sweep, Sweeper, Touched};
use crate::walls::Level;
use crate::{CharacterDef, Control, Id};

/// In centimetres a second. One that is carried to a slot faster than this may get past a blade.
const FASTEST_CARRY: f64 = 3000.0;

/// What characters have left for the world to do, in no order.
#[derive(Default)]
pub(crate) struct Intents {
    pub steps: Vec<(Id, Step)>,
    pub retargeting: Vec<Id>,
    pub touches: Vec<Touched>,
    /// Those who stood still in someone's way.
    pub jostled: Vec<Id>,
    /// Each with the number of its track.
    pub ended_clips: Vec<(Id, u32)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Step {
    Expire,
    Notify(Key<ClipDef>, usize, Owner),
    /// With the number of its track.
    Announce(u32, Sign),
    OpenActionWindow,
    CheckLock,
}

impl Intents {
    pub fn append(&mut self, other: &mut Self) {
        self.steps.append(&mut other.steps);
        self.retargeting.append(&mut other.retargeting);
        self.touches.append(&mut other.touches);
        self.jostled.append(&mut other.jostled);
        self.ended_clips.append(&mut other.ended_clips);
    }

    pub fn clear(&mut self) {
        self.steps.clear();
        self.retargeting.clear();
        self.touches.clear();
        self.jostled.clear();
        self.ended_clips.clear();
    }
}

/// What every character's advance reads.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a> {
    pub content: &'a Linked,
    pub level: Level<'a>,
    /// Where everyone stood as the tick opened.
    pub kernel: &'a Kernel,
    pub turns: &'a [DVec2],
    pub now: Time,
    pub tick_length: Time,
    pub separation: Turns,
    pub has_viewers: bool,
    pub is_client: bool,
    pub is_replaying: bool,
}

/// The work on one run of characters, and the memory for it.
#[derive(Default)]
pub(crate) struct Task {
    /// The index of its first character's figure.
    pub first: usize,
    pub intents: Intents,
    pub sweeper: Sweeper,
    pub separator: Separator,
    pub prober: Prober,
    /// The square of the farthest that a blade must allow for any of them having gone.
    pub stride_squared: f64,
}

impl Task {
    pub fn advance(&mut self, shared: Shared, run: &mut [Character], figures: &mut [Figure]) {
        let longest_carry = FASTEST_CARRY * shared.tick_length.seconds();
        self.stride_squared = 0.0;
        self.sweeper.clear();
        self.separator.clear();
        for ((place, character), figure) in (self.first..).zip(run).zip(figures) {
            let def = &shared.content.characters[character.def];
            if !shared.is_replaying || character.control == Control::Player {
                character.advance(&shared, def, place, self);
            }
            *figure = character.figure(def);
            let counted = if figure.is_carried { longest_carry * longest_carry } else { f64::MAX };
            self.stride_squared =
                self.stride_squared.max(figure.before.distance_squared(figure.feet.truncate()).min(counted));
        }
    }

    pub fn probes(&self) -> usize {
        self.sweeper.len() + self.separator.len()
    }
}

impl Character {
    #[inline(always)]
    fn advance(&mut self, shared: &Shared, def: &CharacterDef, place: usize, task: &mut Task) {
        let (&Shared { content, now, tick_length, .. }, intents) = (shared, &mut task.intents);
        if self.wake <= now {
            intents.steps.push((self.id, Step::Expire));
        }
        // A client only plays the others on from the server's last word.
        let decides = !shared.is_client || self.control == Control::Player;
        if decides && self.lock.is_some_and(|lock| !shared.kernel.body(lock.0).is_ok_and(|body| body.is_targetable())) {
            intents.steps.push((self.id, Step::CheckLock));
        }
        if decides && def.targeting.as_ref().is_some_and(|targeting| targeting.is_continuous) {
            intents.retargeting.push(self.id);
        }
        for (pool, def) in self.pools.iter_mut().zip(&def.pools) {
            *pool = (*pool + def.regen * tick_length.seconds()).min(def.max);
        }
        self.hold.take_if(|hold| hold.until <= now);
        self.track.iter_mut().for_each(|track| track.advance(tick_length));
        self.travel(content, shared.level, (tick_length, shared.turns[self.def.0 as usize]), |id| {
            shared.kernel.body(id.0).ok().map(|body| DVec3::from(body.position()).truncate())
        });
        if decides && def.is_pawn && self.takes_turn_to_separate(shared.separation) {
            task.separator.add(place);
        }
        if self.track.as_ref().is_some_and(|track| track.time >= track.quiet_until) {
            self.cross_clip(shared, place, task);
        }
    }

    /// Notes all that its clip has crossed in this tick.
    fn cross_clip(&mut self, shared: &Shared, place: usize, Task { intents, sweeper, .. }: &mut Task) {
        let (id, content, Some(track)) = (self.id, shared.content, &mut self.track) else { return };
        let clip = &content.clips[track.clip];
        track.hold_window_tags(content, &mut self.tags);
        if shared.has_viewers {
            let windows =
                clip.windows.iter().enumerate().filter(|(_, it)| it.telegraph().is_some() && track.opened(it));
            let flashes = clip.flashes.iter().enumerate().filter(|(_, it)| track.crossed(it.at));
            let signs = windows.map(|(n, _)| Sign::Window(n)).chain(flashes.map(|(n, _)| Sign::Flash(n)));
            intents.steps.extend(signs.map(|sign| (id, Step::Announce(track.number, sign))));
        }

        let first = intents.steps.len();
        let crossed = clip.notifies.iter().enumerate().filter(|(_, mark)| track.crossed(mark.at));
        intents.steps.extend(crossed.map(|(n, _)| (id, Step::Notify(track.clip, n, track.owner))));
        intents.steps[first..]
            .sort_by_key(|(_, step)| if let Step::Notify(_, n, _) = step { Some(clip.notifies[*n].at) } else { None });

        let (is_held, sweeps_here) =
            (self.hold.is_some(), !self.host_sweeps && self.control != Control::Remote && !shared.is_replaying);
        let mut sweeping = 0;
        for (n, window) in clip.windows.iter().enumerate() {
            let (bit, is_open) = (1 << n, window.start <= track.time && track.before < window.end);
            match window.kind {
                WindowKind::Action if self.waiting.is_some() && track.entered(window) => {
                    intents.steps.push((id, Step::OpenActionWindow))
                }
                // One that would close during a hit stop stays open at its last pose, until the shown pose catches up.
                WindowKind::Trace(_) if is_open || track.lingering & bit != 0 => {
                    track.lingering = if is_held { track.lingering | bit } else { track.lingering & !bit };
                    sweeping |= if (is_open || is_held) && sweeps_here { bit & !track.spent } else { 0 };
                }
                _ => {}
            }
        }
        track.is_fresh = false;
        track.look_ahead(clip);
        if track.time >= track.end {
            intents.ended_clips.push((id, track.number));
        }

        let Some(track) = self.track.as_ref().filter(|_| sweeping != 0) else { return };
        for (n, window) in (0..).zip(&clip.windows).filter(|(n, _)| sweeping >> n & 1 == 1) {
            if let Some(blade) = window.swing().and_then(|swing| self.blade(content, swing)) {
                let sweep = Sweep { attacker: id, blade, track: track.number, clip: track.clip, window: n };
                sweeper.add(content, sweep, place, track, [self.motion.before, self.stance]);
            }
        }
    }
}
