//! Tells the tests which C compiler to look for.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    for name in ["TARGET", "HOST"] {
        println!("cargo::rustc-env=AETHER_{name}={}", std::env::var(name).unwrap_or_default());
    }
}
