//! The ABI's version.

/// The version of this header. It rises with each release that adds to the header, and no release removes anything.
pub const AETHER_ABI_VERSION: u32 = 2;

/// Returns the `AETHER_ABI_VERSION` that the library was built with. The library serves a program if this is at least
/// the version of the program's header.
///
/// Fails: never.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn aether_abi_version() -> u32 {
    AETHER_ABI_VERSION
}
