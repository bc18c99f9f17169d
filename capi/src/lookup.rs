//! From names to handles, and back.

use std::ffi::c_char;

use crate::arguments::{Buffer, Out, string};
use crate::handles::{FracasAction, FracasRow, FracasSet, FracasTag};
use crate::kernel::{FracasKernel, reading};
use crate::status::{Failure, FracasStatus};

/// What a row is.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FracasRowInfo {
    /// The set that it was registered in. The row of a solo set has none.
    pub set: FracasSet,
    /// Its place there, from 0, disabled rows included.
    pub number: u32,
    /// Its action.
    pub action: FracasAction,
    /// How many roles that has.
    pub role_count: u32,
    /// The place in a cast of the role that the asker takes.
    pub owner_role: u32,
    /// As it was registered.
    pub priority: i32,
    /// As it was registered.
    pub weight: f32,
}

/// The action that was registered under a name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_action(
    kernel: *const FracasKernel,
    name: *const c_char,
    action: *mut FracasAction,
) -> FracasStatus {
    reading(kernel, |kernel| Out::required(action, "action")?.write(kernel.action(string(name, "name")?)?.into()))
}

/// The set that was registered under a name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_set(
    kernel: *const FracasKernel,
    name: *const c_char,
    set: *mut FracasSet,
) -> FracasStatus {
    reading(kernel, |kernel| Out::required(set, "set")?.write(kernel.set(string(name, "name")?)?.into()))
}

/// A role's place in an action, which is also its place in a cast and among the slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_role(
    kernel: *const FracasKernel,
    action: FracasAction,
    name: *const c_char,
    role: *mut u32,
) -> FracasStatus {
    reading(kernel, |kernel| {
        Out::required(role, "role")?.write(kernel.action_of(action.into())?.def.role(string(name, "name")?)? as u32)
    })
}

/// A set's rows in order, disabled ones too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_rows(
    kernel: *const FracasKernel,
    set: FracasSet,
    rows: *mut FracasRow,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    reading(kernel, |kernel| {
        let all = kernel.rows(set.into())?;
        Buffer::new(rows, capacity, count, "rows")?.fill(all.len(), all.iter().map(|&row| row.into()))
    })
}

/// Describes a row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_row_info(
    kernel: *const FracasKernel,
    row: FracasRow,
    info: *mut FracasRowInfo,
) -> FracasStatus {
    reading(kernel, |kernel| {
        let row = kernel.row(row.into())?;
        Out::required(info, "info")?.write(FracasRowInfo {
            set: row.set_name().map(|name| kernel.set(name)).transpose()?.map(FracasSet::from).unwrap_or_default(),
            number: row.number() as u32,
            action: row.action_id().into(),
            role_count: row.action().roles.len() as u32,
            owner_role: row.owner_role() as u32,
            priority: row.def().priority,
            weight: row.def().weight,
        })
    })
}

/// An action's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_action_name(
    kernel: *const FracasKernel,
    action: FracasAction,
    name: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    reading(kernel, |kernel| {
        Buffer::new(name, capacity, count, "name")?.fill_text(kernel.action_of(action.into())?.name)
    })
}

/// The name of the role at a place in an action.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_role_name(
    kernel: *const FracasKernel,
    action: FracasAction,
    role: u32,
    name: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    reading(kernel, |kernel| {
        let roles = &kernel.action_of(action.into())?.def.roles;
        let missing = || Failure::bad("role", format_args!("{role} is not below the action's {} roles", roles.len()));
        Buffer::new(name, capacity, count, "name")?.fill_text(&roles.get(role as usize).ok_or_else(missing)?.name)
    })
}

/// The name of the set that a row was registered in. It is empty for the row of a solo set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_row_set_name(
    kernel: *const FracasKernel,
    row: FracasRow,
    name: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    reading(kernel, |kernel| {
        Buffer::new(name, capacity, count, "name")?.fill_text(kernel.row(row.into())?.set_name().unwrap_or_default())
    })
}

/// A tag's dotted name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_tag_name(
    kernel: *const FracasKernel,
    tag: FracasTag,
    name: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    reading(kernel, |kernel| Buffer::new(name, capacity, count, "name")?.fill_text(kernel.tag_name(tag.into())?))
}
