//! Keeps the shared library loaded once it has opened a device. The device and its driver's threads last as long as the
//! process, so each unload and reload of the library would leak another set of them.
#![allow(unsafe_code)]

/// Adds a reference to this shared library that is never released. Does nothing if the library is linked into the
/// program itself.
#[cfg(unix)]
pub(super) fn keep_library_loaded() {
    // SAFETY: `Dl_info` is valid as zeros. `dladdr` fills it with a name that lives as long as this library, and
    // `RTLD_NOLOAD` keeps `dlopen` from running any code.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(keep_library_loaded as *const libc::c_void, &mut info) != 0 {
            // The handle is never closed.
            libc::dlopen(info.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        }
    }
}

#[cfg(windows)]
pub(super) fn keep_library_loaded() {
    const GET_MODULE_HANDLE_EX_FLAG_PIN: u32 = 1;
    const GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const u16, module: *mut *mut libc::c_void) -> i32;
    }
    let flags = GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS;
    // SAFETY: with these flags the address is only looked up, never read, and the output points to a live value.
    unsafe { GetModuleHandleExW(flags, keep_library_loaded as *const u16, &mut std::ptr::null_mut()) };
}
