//! Gives the shared library its own name, so that a program does not record the path that it was linked from.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("VENDOR") == "apple" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libfracas_c.dylib");
    } else if target("FAMILY") == "unix" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libfracas_c.so");
    }
}
