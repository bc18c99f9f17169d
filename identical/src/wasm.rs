//! The entry point that `node.mjs` calls.
#![allow(unsafe_code, reason = "a module's imports and exports are not checked")]

use std::num::NonZeroUsize;

use fracas_kernel::Backend;

use crate::{Selection, check};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// The host only reads the text.
    safe fn print(text: *const u8, len: usize);
}

/// Returns an exit code.
#[unsafe(no_mangle)]
extern "C" fn run(is_short: bool) -> u32 {
    let checked = check(if is_short { Selection::Short } else { Selection::All }, Backend::best(), NonZeroUsize::MIN);
    let text = checked.as_ref().map_or_else(ToString::to_string, |count| format!("{count} hashes hold"));
    print(text.as_ptr(), text.len());
    checked.is_err().into()
}
