//! The C API, called as C would call it.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, reason = "every test is a C caller")]

mod agreement;
mod calls;
mod columns;
mod crowds;
mod hosts;
mod memory;
mod mistakes;
mod pool;
mod shapes;
mod support;
mod threads;
