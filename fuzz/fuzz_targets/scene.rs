//! The reader: any bytes are refused with a printable error, or are a scene that reads back and answers rightly.
#![no_main]

use fracas_format::{Source, Syntax};
use fracas_reference::compare;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let staged = Source::from_bytes("scene", bytes).and_then(|source| source.stage().and_then(|_| source.scene()));
    match staged {
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        Ok(scene) => {
            for syntax in [Syntax::Json, Syntax::Ron] {
                let written = Source::from_bytes("scene", syntax.write(&scene).as_bytes());
                assert_eq!(written.and_then(|source| source.scene()).as_ref(), Ok(&scene));
            }
            compare::pairing(&scene);
        }
    }
});
