//! The checked-in header and C# bindings are what the source generates. `FRACAS_REGENERATE=1` rewrites them.

use std::fs;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn check(file: &str, generated: &str) {
    let path = Path::new(ROOT).join(file);
    if std::env::var_os("FRACAS_REGENERATE").is_some() {
        fs::write(&path, generated).unwrap();
    }
    let is_current = fs::read_to_string(&path).unwrap().lines().eq(generated.lines());
    assert!(is_current, "{file} is out of date: run FRACAS_REGENERATE=1 cargo test -p fracas-capi --test generated");
}

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file(format!("{ROOT}/cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(format!("{ROOT}/src/lib.rs")).generate();
    let mut header = Vec::new();
    bindings.unwrap().write(&mut header);
    check("include/fracas.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_csharp_bindings_are_current() {
    let modules = fs::read_to_string(format!("{ROOT}/src/lib.rs")).unwrap();
    let public = modules.lines().filter_map(|line| line.strip_prefix("pub use ")?.strip_suffix("::*;"));
    let files = public.map(|module| format!("{ROOT}/src/{module}.rs"));
    let out = tempfile::NamedTempFile::new().unwrap();
    files
        .fold(csbindgen::Builder::new(), csbindgen::Builder::input_extern_file)
        .csharp_namespace("Fracas")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("fracas_c")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("FRACAS_"))
        .generate_csharp_file(out.path())
        .unwrap();
    check("csharp/Fracas/Native.g.cs", &fs::read_to_string(out.path()).unwrap());
}
