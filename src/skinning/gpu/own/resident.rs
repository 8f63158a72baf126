//! Keeps the shared library in memory once it has a device. The device and its driver's threads last as long as the
//! process, so each unloading and loading would leak another set of them.
#![allow(unsafe_code)]

/// Does nothing if the library is part of the program itself.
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
    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const u16, module: *mut *mut libc::c_void) -> i32;
    }
    // SAFETY: with `FROM_ADDRESS` the address is only looked up, and the output is a live value.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, keep_library_loaded as *const u16, &mut std::ptr::null_mut()) };
}
