//! Checks what C hands in, and writes what it gets back.
//!
//! # Safety
//!
//! A pointer is null or points to as many values as its count says, for the length of the call. An enum or a bool
//! from C may hold any number, so it comes as `MaybeUninit`, whose bytes the host has in fact written.

use std::ffi::{CStr, c_char};
use std::mem::{MaybeUninit, transmute_copy};
use std::ptr::NonNull;

use bytemuck::CheckedBitPattern;
use fracas_kernel::MAX_REQUESTS;

use crate::status::{Failure, FracasStatus, Outcome, Within};

/// What a default function leaves in a struct's `seal`.
pub(crate) const SEAL: u8 = 0xA5;

#[inline(always)]
pub(crate) fn check_seal(seal: u8, default_function: &str) -> Outcome {
    if seal == SEAL { Ok(()) } else { Err(unsealed(default_function)) }
}

#[cold]
fn unsealed(default_function: &str) -> Failure {
    Failure::new(FracasStatus::BadArgument, format_args!("this struct must start from {default_function}()"))
}

pub(crate) fn pointer<T>(pointer: *const T, name: &str) -> Outcome<NonNull<T>> {
    match NonNull::new(pointer.cast_mut()) {
        None => Err(Failure::bad(name, "the pointer is null")),
        Some(pointer) if pointer.is_aligned() => Ok(pointer),
        Some(_) => Err(Failure::bad(name, format_args!("the pointer is not aligned to {} bytes", align_of::<T>()))),
    }
}

/// A copy, so that a result may be written over the original.
pub(crate) unsafe fn value<T: Copy>(value: *const T, name: &str) -> Outcome<T> {
    Ok(pointer(value, name)?.read())
}

pub(crate) unsafe fn optional<T: Copy>(optional: *const T, name: &str) -> Outcome<Option<T>> {
    (!optional.is_null()).then(|| value(optional, name)).transpose()
}

/// An empty one may be null.
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    array_up_to(MAX_REQUESTS, first, count, name)
}

pub(crate) unsafe fn array_up_to<'a, T>(most: usize, first: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    check_count(count, most.min(isize::MAX as usize / size_of::<T>()), name)?;
    Ok(if count == 0 { &[] } else { NonNull::slice_from_raw_parts(pointer(first, name)?, count).as_ref() })
}

pub(crate) fn check_count(count: usize, most: usize, name: &str) -> Outcome {
    if count <= most { Ok(()) } else { Err(Failure::bad(name, format_args!("there are {count}; the limit is {most}"))) }
}

/// Converts each item of an array.
pub(crate) fn each<T, U>(items: &[T], name: &str, mut convert: impl FnMut(&T) -> Outcome<U>) -> Outcome<Vec<U>> {
    items.iter().enumerate().map(|(n, item)| convert(item).within(format_args!("{name}[{n}]"))).collect()
}

pub(crate) unsafe fn string<'a>(string: *const c_char, name: &str) -> Outcome<&'a str> {
    let bytes = CStr::from_ptr(pointer(string, name)?.as_ptr());
    bytes.to_str().map_err(|error| Failure::bad(name, format_args!("byte {} is not UTF-8", error.valid_up_to())))
}

pub(crate) unsafe fn optional_string(optional: *const c_char, name: &str) -> Outcome<Option<String>> {
    (!optional.is_null()).then(|| string(optional, name).map(str::to_owned)).transpose()
}

/// The byte of a bool or an enum.
#[inline(always)]
unsafe fn number<T>(byte: MaybeUninit<T>) -> u8 {
    transmute_copy(&byte)
}

#[inline(always)]
pub(crate) unsafe fn flag(flag: MaybeUninit<bool>) -> bool {
    number(flag) != 0
}

#[inline(always)]
pub(crate) unsafe fn choice<T: CheckedBitPattern<Bits = u8>>(choice: MaybeUninit<T>, name: &str) -> Outcome<T> {
    let number = number(choice);
    if T::is_valid_bit_pattern(&number) { Ok(choice.assume_init()) } else { Err(bad_choice::<T>(number, name)) }
}

#[cold]
fn bad_choice<T>(number: u8, name: &str) -> Failure {
    let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    Failure::bad(name, format_args!("{number} is not a {kind}"))
}

/// Where one result goes. It is checked before the call does anything.
pub(crate) struct Out<T>(Option<NonNull<T>>);

impl<T> Out<T> {
    pub unsafe fn required(place: *mut T, name: &str) -> Outcome<Self> {
        pointer(place, name).map(|place| Self(Some(place)))
    }

    pub unsafe fn optional(place: *mut T, name: &str) -> Outcome<Self> {
        if place.is_null() { Ok(Self(None)) } else { Self::required(place, name) }
    }

    pub fn write(self, value: T) -> Outcome {
        // SAFETY: whoever made it vouched for the pointer, and it is aligned.
        self.0.inspect(|place| unsafe { place.write(value) });
        Ok(())
    }
}

/// Where a list of results goes, and its count.
pub(crate) struct Buffer<T> {
    first: NonNull<T>,
    capacity: usize,
    count: Out<usize>,
    name: &'static str,
}

impl<T> Buffer<T> {
    pub unsafe fn new(first: *mut T, capacity: usize, count: *mut usize, name: &'static str) -> Outcome<Self> {
        let first = if capacity == 0 { NonNull::dangling() } else { pointer(first, name)? };
        Ok(Self { first, capacity, count: Out::optional(count, "count")?, name })
    }

    pub fn check_room(&self, needed: usize) -> Outcome {
        if needed <= self.capacity {
            return Ok(());
        }
        let cause = format_args!("there is room for {}, and {needed} are needed", self.capacity);
        Err(Failure::new(FracasStatus::ShortBuffer, cause).within(self.name))
    }

    /// Writes the count, and then all the items or none.
    #[inline(always)]
    pub fn fill(self, count: usize, items: impl IntoIterator<Item = T>) -> Outcome {
        let room = self.check_room(count);
        self.count.write(count).and(room)?;
        for (n, item) in (0..count).zip(items) {
            // SAFETY: `n` is below the capacity, which whoever made it vouched for.
            unsafe { self.first.add(n).write(item) };
        }
        Ok(())
    }
}

impl Buffer<c_char> {
    pub fn fill_text(self, text: &str) -> Outcome {
        self.fill(text.len() + 1, text.bytes().chain([0]).map(|byte| byte as c_char))
    }
}
