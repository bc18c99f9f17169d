//! What a character asks for.

use crate::defs::{Teams, defaults};
use crate::frame::Pose;
use crate::handle::SetId;

/// One character's wish to start a paired action. Lengths are in centimetres and angles in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    /// The id of the body that asks.
    pub asker: u32,
    /// The rows to try. See [`Kernel::join_sets`](crate::Kernel::join_sets) for several sets, and
    /// [`Kernel::solo_set`](crate::Kernel::solo_set) for a single action.
    pub set: SetId,
    /// How far it searches. Default 400; 0 reaches only its own spot.
    pub gather_radius: f32,
    /// How far to each side it searches. Default 180, all round.
    pub gather_half_angle: f32,
    /// Whom it searches for. Default enemies.
    pub teams: Teams,
    /// Rows that fit at most this much worse than the best enter the draw. Default 25; 0 means no draw.
    pub fit_epsilon: f32,
    /// A fixed place for the formation, in place of the action's anchor mode.
    pub anchor: Option<Pose>,
    /// Ignore the asker's own busy mark, to chain actions. An earlier claim in the same batch still refuses it.
    pub excuse_busy: bool,
}

impl Request {
    /// A request with default settings.
    #[inline]
    pub fn new(asker: u32, set: SetId) -> Self {
        Self {
            asker,
            set,
            gather_radius: defaults::gather_radius(),
            gather_half_angle: defaults::gather_half_angle(),
            teams: Teams::Enemies,
            fit_epsilon: defaults::fit_epsilon(),
            anchor: None,
            excuse_busy: false,
        }
    }

    /// The default settings, for a question that tries no set.
    pub(crate) fn without_rows(asker: u32) -> Self {
        Self::new(asker, SetId(u32::MAX))
    }

    /// Whether they differ in nothing but their asker. Two with anchors count as different.
    #[inline(always)]
    pub(crate) fn has_terms_of(&self, other: &Self) -> bool {
        let numbers = |it: &Self| {
            [it.set.0, it.gather_radius.to_bits(), it.gather_half_angle.to_bits(), it.fit_epsilon.to_bits()]
        };
        let ([a, b, c, d], [e, f, g, h]) = (numbers(self), numbers(other));
        ((a ^ e) | (b ^ f) | (c ^ g) | (d ^ h) == 0)
            & (self.teams == other.teams)
            & (self.excuse_busy == other.excuse_busy)
            & (self.anchor.is_none() & other.anchor.is_none())
    }

    /// Requests of one kind take the same path through the rules, so they can share a vector.
    #[inline(always)]
    pub(crate) fn kind(&self) -> u32 {
        self.set.0 << 1 | u32::from(self.anchor.is_some())
    }
}

/// An item of a batch: a [`Request`], a reference to one, or another language's form of one.
pub trait AsRequest: Copy {
    /// The request that it stands for.
    fn request(self) -> Request;

    /// Its asker, if all else about it is sure to be as in `previous`. Such an item is not converted or checked again.
    fn repeats(self, previous: Self) -> Option<u32>;
}

impl AsRequest for Request {
    #[inline(always)]
    fn request(self) -> Request {
        self
    }

    #[inline(always)]
    fn repeats(self, previous: Self) -> Option<u32> {
        <&Self>::repeats(&self, &previous)
    }
}

impl AsRequest for &Request {
    #[inline(always)]
    fn request(self) -> Request {
        *self
    }

    #[inline(always)]
    fn repeats(self, previous: Self) -> Option<u32> {
        self.has_terms_of(previous).then_some(self.asker)
    }
}

/// Keys the weighted draws of one [`Kernel::pair`](crate::Kernel::pair). Equal keys draw alike on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Draw {
    /// Usually fixed for a match.
    pub seed: u64,
    /// Usually the simulation's tick.
    pub tick: u64,
}

impl Draw {
    /// An asker's number in `[0, 1)`.
    #[inline(always)]
    pub(crate) fn roll(self, asker: u32) -> f64 {
        (mix(mix(mix(self.seed) ^ self.tick) ^ u64::from(asker)) >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// One step of SplitMix64.
#[inline(always)]
fn mix(z: u64) -> u64 {
    let z = z.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}
