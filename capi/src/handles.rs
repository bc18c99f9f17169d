//! Handles as C holds them.

use fracas_kernel::{ActionId, PickerId, RowId, SetId, Tag};

use crate::arguments::array;
use crate::status::Outcome;

/// No body, or no team. No body may have it as its id.
///
/// cbindgen:ignore
pub const FRACAS_NONE: u32 = 4294967295;

/// A tag such as `State.Staggered`. Like every handle, it lasts as long as its kernel and means nothing to another.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FracasTag {
    /// Zero is none.
    pub id: u32,
}

/// A registered action.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FracasAction {
    /// Zero is none.
    pub id: u32,
}

/// A list of rows that a request can try.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FracasSet {
    /// Zero is none.
    pub id: u32,
}

/// A registered row.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FracasRow {
    /// Zero is none.
    pub id: u32,
}

/// A registered picker.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FracasPicker {
    /// Zero is none.
    pub id: u32,
}

macro_rules! convert {
    ($($c:ident = $rust:ident),*) => {$(
        impl From<$rust> for $c {
            #[inline(always)]
            fn from(handle: $rust) -> Self {
                Self { id: handle.to_bits() }
            }
        }

        impl From<$c> for $rust {
            #[inline(always)]
            fn from(handle: $c) -> Self {
                Self::from_bits(handle.id)
            }
        }
    )*};
}

convert!(FracasTag = Tag, FracasAction = ActionId, FracasSet = SetId, FracasRow = RowId, FracasPicker = PickerId);

/// A `Tag` has the layout of its bits, and may hold any.
pub(crate) unsafe fn tags<'a>(first: *const FracasTag, count: usize) -> Outcome<&'a [Tag]> {
    array(first.cast(), count, "tags")
}

#[inline(always)]
pub(crate) fn unless_none(id: u32) -> Option<u32> {
    (id != FRACAS_NONE).then_some(id)
}
