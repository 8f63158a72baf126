//! Which ABI a library has.

/// The version of this header. It rises with each release that adds to it, and nothing is ever taken away.
pub const AETHER_ABI_VERSION: u32 = 2;

/// Returns the library's `AETHER_ABI_VERSION`. It serves any program whose header's is no greater.
#[unsafe(no_mangle)]
pub extern "C" fn aether_abi_version() -> u32 {
    AETHER_ABI_VERSION
}
