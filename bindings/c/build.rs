//! Names the shared library, so that a program looks for it by name and not where it was built.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let flag = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "android" | "freebsd") => "-soname,libhitlock_c.so",
        Ok("macos" | "ios") => "-install_name,@rpath/libhitlock_c.dylib",
        _ => return,
    };
    println!("cargo::rustc-link-arg-cdylib=-Wl,{flag}");
}
