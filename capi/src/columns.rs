//! Reads the host's columns as the kernel's source of bodies.
//!
//! Each column is copied apart into a block that stays in the first-level cache, so its type is looked at once for the
//! block and not once for each body.

use std::marker::PhantomData;
use std::ops::Range;

use fracas_kernel::{BODIES_PER_BLOCK, Body, BodySource, Tag};

use crate::bodies::{NO_IMPACT, impact};
use crate::handles::{FRACAS_NONE, unless_none};
use crate::load::{FracasBodies, FracasColumn};

/// Columns whose positions are kept as `P`, with or without arrays of tags. Both choices change the vector code.
#[derive(Clone, Copy)]
pub(crate) struct Columns<'a, P, const HAS_TAGS: bool>(&'a FracasBodies, PhantomData<P>);

// SAFETY: the host's memory is only read, and the host leaves it alone during the call.
unsafe impl<P, const HAS_TAGS: bool> Sync for Columns<'_, P, HAS_TAGS> {}

impl<'a, P, const HAS_TAGS: bool> Columns<'a, P, HAS_TAGS> {
    /// Every column has been checked, positions are of `P`, and no index beyond the count will be asked for.
    pub unsafe fn new(bodies: &'a FracasBodies) -> Self {
        Self(bodies, PhantomData)
    }
}

type Each<T> = [T; BODIES_PER_BLOCK];

/// A column that is not given keeps the default that it starts with.
pub(crate) struct Block<P> {
    positions: Each<[P; 3]>,
    facings: Each<[f32; 3]>,
    ids: Each<u32>,
    teams: Each<u32>,
    flags: Each<u32>,
    busy: Each<u32>,
    targetable: Each<u32>,
    targets: Each<u32>,
    radii: Each<f32>,
    impacts: Each<f32>,
}

impl<'a, P: Copy + From<f32> + Into<f64>, const HAS_TAGS: bool> BodySource<'a> for Columns<'a, P, HAS_TAGS> {
    type Block = Block<P>;

    #[inline(always)]
    fn block(self) -> Block<P> {
        let usual = Body::new(0, [0.0; 3], [0.0; 3]);
        Block {
            positions: [[0.0.into(); 3]; _],
            facings: [[0.0; 3]; _],
            ids: [0; _],
            teams: [FRACAS_NONE; _],
            flags: [0; _],
            busy: [usual.busy.into(); _],
            targetable: [usual.targetable.into(); _],
            targets: [FRACAS_NONE; _],
            radii: [usual.radius; _],
            impacts: [NO_IMPACT; _],
        }
    }

    // Kept out of the kernel's vector code, where strided reads would become gathers, which are slower.
    #[inline(never)]
    fn fetch(self, indices: Range<usize>, block: &mut Block<P>) {
        let (bodies, first, count) = (self.0, indices.start, indices.len());
        // SAFETY: as promised to `new`.
        unsafe {
            bodies.positions.copy(first, &mut block.positions[..count], |position: [P; 3]| position);
            bodies.facings.copy_directions(first, &mut block.facings[..count]);
            bodies.ids.copy_integers(first, &mut block.ids[..count], false);
            bodies.teams.copy_integers(first, &mut block.teams[..count], true);
            bodies.flags.copy_integers(first, &mut block.flags[..count], false);
            bodies.busy.copy_integers(first, &mut block.busy[..count], false);
            bodies.targetable.copy_integers(first, &mut block.targetable[..count], false);
            bodies.targets.copy_integers(first, &mut block.targets[..count], true);
            bodies.radii_cm.copy_numbers(first, &mut block.radii[..count]);
            bodies.seconds_to_impact.copy_numbers(first, &mut block.impacts[..count]);
        }
        if bodies.ids.size == 0 {
            block.ids.iter_mut().zip(first as u32..).for_each(|(id, index)| *id = index);
        }
    }

    #[inline(always)]
    fn body(self, block: &Block<P>, first: usize, n: usize) -> Body<'a> {
        let mut body = Body::new(block.ids[n], block.positions[n], block.facings[n]);
        // An unusable position has it left out, so the id that marks an empty role is never cast.
        body.position[0] = if body.id == FRACAS_NONE { f64::NAN } else { body.position[0] };
        Body {
            team: unless_none(block.teams[n]),
            flags: block.flags[n],
            // SAFETY: as promised to `new`.
            tags: if HAS_TAGS { unsafe { self.0.tags.tags(first + n) } } else { &[] },
            busy: block.busy[n] != 0,
            targetable: block.targetable[n] != 0,
            radius: block.radii[n],
            seconds_to_impact: impact(block.impacts[n]),
            target: unless_none(block.targets[n]),
            ..body
        }
    }
}

/// These take a column that has been checked for their kind of value, and indices below its count.
impl FracasColumn {
    pub(crate) fn holds_doubles(&self) -> bool {
        self.size > size_of::<[f32; 4]>()
    }

    #[inline(always)]
    unsafe fn value<T>(self, n: usize) -> T {
        self.data.byte_add(n * self.stride).cast::<T>().read_unaligned()
    }

    #[inline(always)]
    unsafe fn copy<T, U>(self, first: usize, out: &mut [U], convert: impl Fn(T) -> U) {
        out.iter_mut().zip(first..).for_each(|(value, n)| *value = convert(self.value(n)));
    }

    /// Also asks for the next block's, which in an array of structs brings the other columns along.
    unsafe fn copy_directions(self, first: usize, out: &mut [[f32; 3]]) {
        for (facing, n) in out.iter_mut().zip(first..) {
            *facing =
                if self.holds_doubles() { self.value::<[f64; 3]>(n).map(|along| along as f32) } else { self.value(n) };
            #[cfg(target_arch = "x86_64")]
            {
                use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
                _mm_prefetch::<_MM_HINT_T1>(
                    self.data.wrapping_byte_add(self.stride.wrapping_mul(n + BODIES_PER_BLOCK)).cast(),
                );
            }
        }
    }

    unsafe fn copy_numbers(self, first: usize, out: &mut [f32]) {
        match self.size {
            0 => {}
            4 => self.copy(first, out, |number| number),
            _ => self.copy(first, out, |number: f64| number as f32),
        }
    }

    unsafe fn copy_integers(self, first: usize, out: &mut [u32], all_ones_is_none: bool) {
        let widen = |value: u32, all_ones: u32| if all_ones_is_none && value == all_ones { FRACAS_NONE } else { value };
        match self.size {
            0 => {}
            1 => self.copy(first, out, |value: u8| widen(value.into(), u8::MAX.into())),
            2 => self.copy(first, out, |value: u16| widen(value.into(), u16::MAX.into())),
            _ => self.copy(first, out, |value| value),
        }
    }

    #[inline(always)]
    pub(crate) unsafe fn tags<'a>(&self, n: usize) -> &'a [Tag] {
        let first = self.data.byte_add(n * self.stride).cast::<Tag>();
        let all = std::slice::from_raw_parts(first, self.size / size_of::<Tag>());
        &all[..all.iter().take_while(|tag| tag.to_bits() != 0).count()]
    }
}
