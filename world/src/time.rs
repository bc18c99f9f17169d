//! Time, in whole units so that sums never drift.

use std::fmt;
use std::ops::{Add, AddAssign, Sub, SubAssign};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, require};

/// A moment or a duration. Files hold it as seconds.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// Every usual tick rate divides this, and so does a ten-thousandth of a second.
    const UNITS_PER_SECOND: i64 = 7_200_000;
    /// No time at all.
    pub const ZERO: Self = Self(0);
    /// The longest that a definition or a call may give: a day.
    pub const LONGEST: Self = Self(86_400 * Self::UNITS_PER_SECOND);
    /// Later than anything, yet safe to add to.
    pub(crate) const NEVER: Self = Self(i64::MAX / 4);

    /// The nearest time to a number of seconds. NaN gives one that every check refuses.
    pub fn from_seconds(seconds: f64) -> Self {
        let units = if seconds.is_nan() { -1.0 } else { (seconds * Self::UNITS_PER_SECOND as f64).round() };
        Self((units as i64).clamp(-Self::NEVER.0, Self::NEVER.0))
    }

    pub(crate) const fn from_millis(millis: i64) -> Self {
        Self(millis * (Self::UNITS_PER_SECOND / 1000))
    }

    /// In seconds.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / Self::UNITS_PER_SECOND as f64
    }

    pub(crate) fn per_tick(hertz: u32) -> Option<Self> {
        let hertz = i64::from(hertz);
        (hertz > 0 && Self::UNITS_PER_SECOND % hertz == 0).then(|| Self(Self::UNITS_PER_SECOND / hertz))
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        Self(((self.0 as f64 * factor + 0.5) as i64).min(Self::NEVER.0))
    }

    pub(crate) fn over(self, whole: Self) -> f64 {
        self.0 as f64 / whole.0 as f64
    }

    /// Whether it is from zero to [`LONGEST`](Self::LONGEST).
    pub fn is_usable(self) -> bool {
        (Self::ZERO..=Self::LONGEST).contains(&self)
    }

    pub(crate) fn require_usable(self, what: &'static str) -> Result<(), Error> {
        require(self.is_usable(), what, "from 0 to 86400 seconds")
    }
}

/// Short for [`Time::from_seconds`].
pub fn seconds(seconds: f64) -> Time {
    Time::from_seconds(seconds)
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Time {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Time {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} s", self.seconds())
    }
}

/// To the nearest millisecond.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} s", (self.seconds() * 1e3).round() / 1e3)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() { self.seconds().serialize(serializer) } else { self.0.serialize(serializer) }
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => f64::deserialize(deserializer).map(Self::from_seconds),
            false => i64::deserialize(deserializer).map(|units| Self(units.clamp(-Self::NEVER.0, Self::NEVER.0))),
        }
    }
}
