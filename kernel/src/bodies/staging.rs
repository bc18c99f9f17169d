//! One block of bodies on its way in.
//!
//! It is first copied into plain arrays, by a loop into which the host's accessor is inlined, and then converted.
//! Neither loop branches, so the compiler vectorises them for the back end in use.

use super::load::Run;
use super::{BODIES_PER_BLOCK as BLOCK, BodySource, Tags, state};
use crate::error::is_amount;
use crate::frame::{Frame, Pose};
use crate::simd::Record;

/// In the host's axes and units.
#[repr(align(64))]
pub(super) struct Staging<const N: usize> {
    pub positions: [[f64; N]; 3],
    pub words: Words<N>,
}

/// The fields of four bytes. A loop that stores two widths to one object is vectorised only behind costly checks.
pub(super) struct Words<const N: usize> {
    facings: [[f32; N]; 3],
    teams: [i32; N],
    states: [i32; N],
    pub flags: [u32; N],
    pub tags: [i32; N],
    ids: [u32; N],
    radii: [f32; N],
    impacts: [f32; N],
    targets: [u32; N],
}

impl<const N: usize> Staging<N> {
    #[inline(always)]
    pub fn new() -> Self {
        let (positions, facings, radii, impacts) = ([[0.0; N]; 3], [[0.0; N]; 3], [0.0; N], [0.0; N]);
        let (teams, states, flags, tags, ids, targets) = ([0; N], [0; N], [0; N], [0; N], [0; N], [0; N]);
        Self { positions, words: Words { facings, teams, states, flags, tags, ids, radii, impacts, targets } }
    }
}

impl<const N: usize> Words<N> {
    /// A forced inlining would lose that the references overlap neither each other nor the host's memory. With one caller,
    /// the optimiser inlines it and keeps that.
    #[inline]
    #[allow(clippy::extra_unused_type_parameters, reason = "`S` gives each back end a copy of its own")]
    pub fn read<'a, S, B: BodySource<'a>>(
        &mut self,
        positions: &mut [[f64; N]; 3],
        block: &mut Run,
        registry: &Tags,
        source: B,
        fetched: &B::Block,
    ) {
        let (first_slot, more_words, more_tags) = (block.first_slot, block.more_words, &mut *block.more_tags);
        for n in 0..block.ids.len().min(N.min(BLOCK)) {
            let body = source.body(fetched, first_slot, n);
            let (radius_is_good, impact_is_good) =
                (is_amount(body.radius), is_amount(body.seconds_to_impact.unwrap_or(0.0)));
            self.ids[n] = body.id;
            self.radii[n] = if radius_is_good { body.radius } else { state::BAD_AMOUNT };
            self.impacts[n] =
                if impact_is_good { body.seconds_to_impact.unwrap_or(f32::INFINITY) } else { state::BAD_AMOUNT };
            self.targets[n] = body.target.unwrap_or(0);
            [positions[0][n], positions[1][n], positions[2][n]] = body.position;
            [self.facings[0][n], self.facings[1][n], self.facings[2][n]] = body.facing;
            self.teams[n] = body.team.map_or(state::NO_TEAM, u32::cast_signed);
            self.flags[n] = body.flags;

            let (mut tags, mut state) = (0, 0);
            for &tag in body.tags {
                match registry.contains(tag) {
                    true => registry.grant(tag, &mut tags, &mut more_tags[n * more_words..]),
                    false => state = state::BAD_TAG,
                }
            }
            state = state::with(state, state::BAD_NUMBER, !(radius_is_good & impact_is_good));
            state = state::with(state, state::HAS_TEAM, body.team.is_some());
            state = state::with(state, state::HIDDEN, !body.targetable);
            state = state::with(state, state::BUSY, body.busy);
            self.states[n] = state::with(state, state::HAS_TARGET, body.target.is_some());
            self.tags[n] = tags;
        }
    }

    /// Returns the bits in which any id differs from the one that was in its slot.
    #[inline(always)]
    pub fn write_columns(&self, ids: &mut [u32], radii: &mut [f32], impacts: &mut [f32], targets: &mut [u32]) -> u32 {
        let mut changed_bits = 0;
        for ((((n, id), radius), impact), target) in (0..N).zip(ids).zip(radii).zip(impacts).zip(targets) {
            changed_bits |= std::mem::replace(id, self.ids[n]) ^ self.ids[n];
            (*radius, *impact, *target) = (self.radii[n], self.impacts[n], self.targets[n]);
        }
        changed_bits
    }

    /// Writes the block's records, and returns how many of its bodies are left out.
    #[inline(always)]
    pub fn write(
        &self,
        positions: &[[f64; N]; 3],
        frame: Frame,
        first_slot: usize,
        places: &mut [Record],
        traits: &mut [Record],
    ) -> usize {
        let ([x, y, z], [facing_x, facing_y, facing_z]) = (frame.order(positions), frame.order(&self.facings));
        let convert = |n: usize| frame.convert([x[n], y[n], z[n]], [facing_x[n], facing_y[n], facing_z[n]]);
        let records = |n: usize, Pose { position: [x, y, z], facing }, state: i32| {
            let [facing_x, facing_y] = [facing[0].to_bits() as i32, facing[1].to_bits() as i32];
            let slot = ((first_slot + n) as i32) << state::SLOT_SHIFT;
            ([x, y, z, self.tags[n]], [facing_x, facing_y, self.teams[n], slot | state])
        };
        let mut flaws = 0;
        for ((n, place), traits) in (0..N).zip(&mut *places).zip(&mut *traits) {
            let converted = convert(n);
            flaws |= if converted.in_range & converted.has_direction { self.states[n] } else { state::FLAW };
            (*place, *traits) = records(n, converted.pose, self.states[n]);
        }
        if flaws & state::FLAW == 0 {
            return 0;
        }

        let mut left_out = 0;
        for ((n, place), traits) in (0..N).zip(places).zip(traits) {
            let (pose, state) = state::posed(self.states[n], convert(n));
            left_out += usize::from(state & state::FLAW != 0);
            (*place, *traits) = records(n, pose, state);
        }
        left_out
    }
}
