//! Loading every body at once, straight from the host's arrays.

use std::ffi::c_void;

use fracas_kernel::{Kernel, MAX_BODIES, Tag};

use crate::arguments::{Out, check_count, value};
use crate::columns::Columns;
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
/// *integer* has 1, 2 or 4 bytes, so a bool or an enum will do. Only a value's size is known here, so one of
/// another type but the same size, such as an int for a number, is misread.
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
    /// Integers: the id that each one's current-target picker takes. All ones (-1), the default, is nobody, so make
    /// them wider than any id needs.
    pub targets: FracasColumn,
}

/// A column of values of `size` bytes that start at `data`, `stride` bytes apart.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_column(data: *const c_void, stride: usize, size: usize) -> FracasColumn {
    FracasColumn { data, stride, size }
}

/// Replaces every body. The host's memory is read during the call, and not after it.
///
/// A body with unusable numbers, a repeated id or the id `FRACAS_NONE` is left out, which changes no other answer and does not fail the call.
/// `left_out` gets how many there are, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_load(
    kernel: *mut FracasKernel,
    bodies: *const FracasBodies,
    left_out: *mut usize,
) -> FracasStatus {
    changing(kernel, |State { kernel, .. }| {
        let (bodies, left_out) = (value(bodies, "bodies")?, Out::optional(left_out, "left_out")?);
        bodies.check(kernel).within("bodies")?;
        let (bodies, count) = (&bodies, bodies.count);
        left_out.write(match (bodies.positions.holds_doubles(), bodies.tags.size > 0) {
            (false, false) => kernel.load_from(count, Columns::<f32, false>::new(bodies)),
            (false, true) => kernel.load_from(count, Columns::<f32, true>::new(bodies)),
            (true, false) => kernel.load_from(count, Columns::<f64, false>::new(bodies)),
            (true, true) => kernel.load_from(count, Columns::<f64, true>::new(bodies)),
        }?)
    })
}

/// The sizes that a kind of value can have, and the words for them.
struct Kind(fn(usize) -> bool, &'static str);

const VECTOR: Kind = Kind(|size| matches!(size, 12 | 16 | 24 | 32), "12 or 16 for floats, or 24 or 32 for doubles");
const NUMBER: Kind = Kind(|size| matches!(size, 0 | 4 | 8), "4 for a float or 8 for a double");
const INTEGER: Kind = Kind(|size| matches!(size, 0 | 1 | 2 | 4), "1, 2 or 4");
const TAGS: Kind = Kind(|size| size.is_multiple_of(size_of::<Tag>()), "a multiple of 4");

impl FracasBodies {
    unsafe fn check(&self, kernel: &Kernel) -> Outcome {
        check_count(self.count, MAX_BODIES, "count")?;
        if self.count == 0 {
            return Ok(());
        }
        for (column, name, kind) in [
            (self.positions, "positions", VECTOR),
            (self.facings, "facings", VECTOR),
            (self.ids, "ids", INTEGER),
            (self.teams, "teams", INTEGER),
            (self.flags, "flags", INTEGER),
            (self.tags, "tags", TAGS),
            (self.busy, "busy", INTEGER),
            (self.targetable, "targetable", INTEGER),
            (self.radii_cm, "radii_cm", NUMBER),
            (self.seconds_to_impact, "seconds_to_impact", NUMBER),
            (self.targets, "targets", INTEGER),
        ] {
            column.check(kind, self.count).within(name)?;
        }
        if self.tags.size != 0 {
            if !(self.tags.data.addr() | self.tags.stride).is_multiple_of(align_of::<Tag>()) {
                return Err(Failure::bad("tags", "the data and the stride must be multiples of 4"));
            }
            for n in 0..self.count {
                let known = self.tags.tags(n).iter().try_for_each(|&tag| kernel.tag_name(tag).map(drop));
                known.within(format_args!("tags[{n}]"))?;
            }
        }
        Ok(())
    }
}

impl FracasColumn {
    fn check(&self, Kind(has_size, sizes): Kind, count: usize) -> Outcome {
        let Self { data, stride, size } = *self;
        let span = stride.checked_mul(count).filter(|&span| span <= isize::MAX as usize);
        if !has_size(size) && size == 0 && data.is_null() {
            Err(Failure::new(FracasStatus::BadArgument, "this column is required"))
        } else if !has_size(size) || (size == 0 && !data.is_null()) {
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
}
