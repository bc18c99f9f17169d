//! How long a marker lasts, and how far along it is.

use super::MarkerHandle;
use crate::character::Character;
use crate::clips::Track;
use crate::equipment::ItemId;
use crate::time::Time;

/// What takes a marker down, besides the loss of its subject, item or viewer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Life {
    /// The close of this window, on the track with this number.
    Window { track: u32, window: usize },
    /// After this long.
    Flash(Time),
    /// After this long, unless that is 0.
    Call(MarkerHandle, Time),
}

impl Life {
    fn length(self) -> Option<Time> {
        let (Self::Flash(length) | Self::Call(_, length)) = self else { return None };
        (length > Time::ZERO).then_some(length)
    }

    pub fn has_run_out(self, began: Time, now: Time) -> bool {
        self.length().is_some_and(|length| now - began >= length)
    }
}

impl Character {
    /// Whether a telegraph's window is open, and any item that it came from has stayed drawn.
    pub(super) fn is_announcing(&self, track: u32, window: usize, source: Option<ItemId>) -> bool {
        let lost = |track: &Track| if source.is_some() { track.spent } else { 0 };
        self.track_numbered(track).is_some_and(|it| (it.holding & !lost(it)) >> window & 1 == 1)
    }
}

/// A marker's progress, and the time until that is 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading {
    pub progress: f64,
    pub left: Time,
    /// When it was taken.
    pub at: Time,
}

impl Reading {
    /// The same countdown, later in world time.
    fn run_on(self, now: Time) -> Self {
        let passed = now - self.at;
        let share_left = if passed < self.left { (self.left - passed).over(self.left) } else { 0.0 };
        Self { progress: 1.0 - (1.0 - self.progress) * share_left, left: (self.left - passed).max(Time::ZERO), at: now }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    /// A track, and the stretch of its clip that progress follows.
    pub on_clip: Option<(u32, [Time; 2])>,
    /// Whether that ends with a blow.
    pub has_impact: bool,
    pub began: Time,
}

impl Timing {
    fn by_clip(self, subject: &Character) -> Option<(f64, Time)> {
        let (number, [start, end]) = self.on_clip?;
        let track = subject.track_numbered(number)?;
        let progress = if track.time < end { (track.time - start).over(end - start) } else { 1.0 };
        Some((progress, (end - track.time).max(Time::ZERO).times(1.0 / track.present_rate())))
    }

    pub fn time_to_impact(self, subject: &Character) -> Option<Time> {
        self.by_clip(subject).filter(|_| self.has_impact).map(|(_, left)| left)
    }

    /// The reading that follows `last`.
    pub fn read(self, life: Life, subject: &Character, last: Reading, now: Time) -> Reading {
        let age = now - self.began;
        let (progress, left) = match (self.by_clip(subject), life.length()) {
            (Some(timed), _) => timed,
            // A flash has outlived its clip.
            (None, Some(_)) if self.on_clip.is_some() => return last.run_on(now),
            (None, Some(length)) => (age.over(length).min(1.0), (length - age).max(Time::ZERO)),
            (None, None) => return last,
        };
        Reading { progress, left, at: now }
    }
}
