//! Loading every body at once, straight from the host's arrays.

use std::ffi::c_void;

use fracas_kernel::{Body, Kernel, MAX_BODIES, Tag};

use crate::arguments::{Out, check_count, value};
use crate::bodies::{check_id, impact};
use crate::handles::FRACAS_NONE;
use crate::kernel::{FracasKernel, State, changing};
use crate::status::{Failure, FracasStatus, Outcome, Within};

/// One value for each body, in the host's own memory. `FRACAS_FIELD` and `FRACAS_ARRAY` fill one in.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct FracasColumn {
    /// The first body's value. It need not be aligned.
    pub data: *const c_void,
    /// The bytes from one body's value to the next, at least `size`.
    pub stride: usize,
    /// The bytes of one value, which tell its type. With 0 the column is not given.
    pub size: usize,
}

/// Where the host keeps its bodies. Start from zero; a column that is not given takes its default.
///
/// A *vector* is three floats or three doubles, and may be padded to four. A *number* is a float or a double. An
/// *integer* has 1, 2 or 4 bytes, so a bool or an enum will do.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct FracasBodies {
    /// Up to 4,000,000.
    pub count: usize,
    /// Vectors: each one's feet. Required.
    pub positions: FracasColumn,
    /// Vectors of any length: where each looks. Required.
    pub facings: FracasColumn,
    /// Integers, unique and the same on every peer, since they break ties. By default each body's index.
    pub ids: FracasColumn,
    /// Integers. All ones (-1), the default, is no team, which is everyone's enemy.
    pub teams: FracasColumn,
    /// Integers, whose bits stand for the tags given to `fracas_set_flag_tags`. Other bits are ignored.
    pub flags: FracasColumn,
    /// Arrays of `FracasTag`, aligned, each ending early at a zero. They load more slowly than flags.
    pub tags: FracasColumn,
    /// Integers: not zero for one that is in a paired action. By default nobody is.
    pub busy: FracasColumn,
    /// Integers: not zero for one that searches see. By default all are seen.
    pub targetable: FracasColumn,
    /// Numbers: the room that each takes on a slot. Default 35.
    pub radii_cm: FracasColumn,
    /// Numbers: the time until each one's blow lands. Negative, the default, or infinite where none is on its way.
    pub seconds_to_impact: FracasColumn,
    /// Integers: the id that each one's current-target picker takes. All ones (-1), the default, is nobody.
    pub targets: FracasColumn,
}

/// A column of values of `size` bytes that start at `data`, `stride` bytes apart.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_column(data: *const c_void, stride: usize, size: usize) -> FracasColumn {
    FracasColumn { data, stride, size }
}

/// Replaces every body. The host's memory is read during the call, and not after it.
///
/// A body with unusable numbers or a repeated id is left out, which changes no other answer and does not fail the call.
/// `left_out` gets how many there are, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_load(
    kernel: *mut FracasKernel,
    bodies: *const FracasBodies,
    left_out: *mut usize,
) -> FracasStatus {
    changing(kernel, |State { kernel, .. }| {
        let (bodies, left_out) = (value(bodies, "bodies")?, Out::optional(left_out, "left_out")?);
        let table = &Table::new(bodies, kernel).within("bodies")?;
        left_out.write(kernel.load(
            bodies.count,
            #[inline(always)]
            move |n| table.body(n),
        )?)
    })
}

/// Columns that have been checked.
struct Table(FracasBodies);

// SAFETY: it is only read, and the host leaves its memory alone during the call.
unsafe impl Sync for Table {}

/// The sizes that a kind of value can have, and the words for them.
struct Kind(fn(usize) -> bool, &'static str);

const VECTOR: Kind = Kind(|size| matches!(size, 12 | 16 | 24 | 32), "12 or 16 for floats, or 24 or 32 for doubles");
const NUMBER: Kind = Kind(|size| matches!(size, 0 | 4 | 8), "4 for a float or 8 for a double");
const INTEGER: Kind = Kind(|size| matches!(size, 0 | 1 | 2 | 4), "1, 2 or 4");
const TAGS: Kind = Kind(|size| size.is_multiple_of(size_of::<Tag>()), "a multiple of 4");

impl Table {
    unsafe fn new(bodies: FracasBodies, kernel: &Kernel) -> Outcome<Self> {
        check_count(bodies.count, MAX_BODIES, "count")?;
        if bodies.count == 0 {
            return Ok(Self(bodies));
        }
        for (column, name, kind) in [
            (bodies.positions, "positions", VECTOR),
            (bodies.facings, "facings", VECTOR),
            (bodies.ids, "ids", INTEGER),
            (bodies.teams, "teams", INTEGER),
            (bodies.flags, "flags", INTEGER),
            (bodies.tags, "tags", TAGS),
            (bodies.busy, "busy", INTEGER),
            (bodies.targetable, "targetable", INTEGER),
            (bodies.radii_cm, "radii_cm", NUMBER),
            (bodies.seconds_to_impact, "seconds_to_impact", NUMBER),
            (bodies.targets, "targets", INTEGER),
        ] {
            column.check(kind, bodies.count).within(name)?;
        }
        if bodies.ids.size != 0 {
            (0..bodies.count)
                .try_for_each(|n| check_id(bodies.ids.integer(n).unwrap_or(0)).within(format_args!("ids[{n}]")))?;
        }
        if bodies.tags.size != 0 {
            if !(bodies.tags.data.addr() | bodies.tags.stride).is_multiple_of(align_of::<Tag>()) {
                return Err(Failure::bad("tags", "the data and the stride must be multiples of 4"));
            }
            for n in 0..bodies.count {
                let known = bodies.tags.tags(n).iter().try_for_each(|&tag| kernel.tag_name(tag).map(drop));
                known.within(format_args!("tags[{n}]"))?;
            }
        }
        Ok(Self(bodies))
    }

    /// `n` is below the count.
    #[inline(always)]
    unsafe fn body<'a>(&self, n: usize) -> Body<'a> {
        let it = &self.0;
        let body = Body::new(it.ids.integer(n).unwrap_or(n as u32), it.positions.vector(n), it.facings.vector(n));
        Body {
            team: it.teams.integer_unless_none(n),
            flags: it.flags.integer(n).unwrap_or(0),
            tags: it.tags.tags(n),
            busy: it.busy.integer(n).map_or(body.busy, |busy| busy != 0),
            targetable: it.targetable.integer(n).map_or(body.targetable, |targetable| targetable != 0),
            radius: it.radii_cm.number(n).unwrap_or(body.radius),
            seconds_to_impact: it.seconds_to_impact.number(n).and_then(impact),
            target: it.targets.integer_unless_none(n),
            ..body
        }
    }
}

/// The readers take a column that has been checked for their kind, and the index of one of its values.
impl FracasColumn {
    fn check(&self, Kind(has_size, sizes): Kind, count: usize) -> Outcome {
        let Self { data, stride, size } = *self;
        let span = stride.checked_mul(count).filter(|&span| span <= isize::MAX as usize);
        if !has_size(size) || (size == 0 && !data.is_null()) {
            Err(Failure::bad("size", format_args!("it is {size}, and must be {sizes}")))
        } else if size != 0 && data.is_null() {
            Err(Failure::bad("data", "the pointer is null"))
        } else if stride < size {
            Err(Failure::bad("stride", format_args!("it is {stride} bytes, less than the {size} of one value")))
        } else if span.and_then(|span| data.addr().checked_add(span)).is_none() {
            Err(Failure::bad("stride", format_args!("{count} values {stride} bytes apart do not fit in memory")))
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    unsafe fn read<T>(&self, n: usize) -> T {
        self.data.byte_add(n * self.stride).cast::<T>().read_unaligned()
    }

    #[inline(always)]
    unsafe fn vector(&self, n: usize) -> [f64; 3] {
        if self.size <= size_of::<[f32; 4]>() { self.read::<[f32; 3]>(n).map(f64::from) } else { self.read(n) }
    }

    #[inline(always)]
    unsafe fn number(&self, n: usize) -> Option<f32> {
        match self.size {
            0 => None,
            4 => Some(self.read(n)),
            _ => Some(self.read::<f64>(n) as f32),
        }
    }

    #[inline(always)]
    unsafe fn integer(&self, n: usize) -> Option<u32> {
        match self.size {
            0 => None,
            1 => Some(self.read::<u8>(n).into()),
            2 => Some(self.read::<u16>(n).into()),
            _ => Some(self.read(n)),
        }
    }

    #[inline(always)]
    unsafe fn integer_unless_none(&self, n: usize) -> Option<u32> {
        self.integer(n).filter(|&value| value != FRACAS_NONE >> (32 - 8 * self.size))
    }

    #[inline(always)]
    unsafe fn tags<'a>(&self, n: usize) -> &'a [Tag] {
        if self.size == 0 {
            return &[];
        }
        let first = self.data.byte_add(n * self.stride).cast::<Tag>();
        let all = std::slice::from_raw_parts(first, self.size / size_of::<Tag>());
        &all[..all.iter().take_while(|tag| tag.to_bits() != 0).count()]
    }
}
