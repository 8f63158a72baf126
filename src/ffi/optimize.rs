//! Optimising a model to fit a rating.

use libc::{c_char, c_void};

use super::boundary::{AetherStatus, Outcome, char_array};
use super::handle::AetherModel;
use super::pointer::{Growable, Out, read_or_default, slice, text, write_defaults};
use super::rating::{AETHER_RATING_S, AetherBudget, rating_from_constant, read_budget};
use crate::error::ensure;
use crate::{OptimizeOptions, TextureFormat};

/// The optimiser's flags. This one stores each texture as BC7 too, for PCs.
pub const AETHER_OPTIMIZE_BC7: u32 = 1;
/// Stores each texture as ASTC too, for standalone headsets.
pub const AETHER_OPTIMIZE_ASTC: u32 = 2;
/// Thins spring chains to the goal's budget of spring joints. Otherwise a world whose minimum rating is the goal
/// switches off the springs of a model that has too many.
pub const AETHER_OPTIMIZE_FIT_SPRINGS: u32 = 4;

/// Hears the optimiser's progress, on the thread that called `aether_model_optimize`. `fraction` is how much is done,
/// from 0 to 1. Return 1 to go on, or 0 to cancel. It must not throw or unwind.
pub type AetherProgressCallback = Option<unsafe extern "C" fn(user: *mut c_void, fraction: f32) -> u32>;

/// How to optimise a model.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherOptimizeOptions {
    /// The size of this struct in bytes, as its `_default` call sets it.
    pub struct_size: u32,
    /// The `AETHER_RATING_` to earn. With over budget as the goal, nothing is given up. Default: S.
    pub goal: u32,
    /// `AETHER_OPTIMIZE_` flags. Default: BC7 and ASTC.
    pub flags: u32,
    /// How many threads do the work, from 1 to 64, counting the caller's. It does not change the result. Default: 1.
    pub threads: u32,
    /// The budget by which the model is rated, or null for the default one. Default: null.
    pub budget: *const AetherBudget,
    /// The names of meshes that the host shows and hides. They are not merged, so each costs at least one material
    /// slot. Default: null.
    pub toggles: *const *const c_char,
    /// The length of `toggles`. Default: 0.
    pub toggle_count: usize,
}

/// What the optimiser did to a model.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherOptimizeReport {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// 1 if nothing visible was given up.
    pub is_lossless: u32,
    /// 1 if the model's licence forbids modification. The library optimises it all the same, so get its author's
    /// permission.
    pub forbids_modification: u32,
    /// Lines for the avatar's owner, each starting with "warning: ", "gave up: " or "saved: ". They are cut to fit.
    pub text: [c_char; 4096],
}

// SAFETY: `repr(C)`, with `struct_size` first among four `u32`s, then raw pointers and a `usize`: no padding, and any
// bytes are valid.
unsafe impl Growable for AetherOptimizeOptions {
    fn defaults() -> Self {
        Self {
            struct_size: 0,
            goal: AETHER_RATING_S,
            flags: AETHER_OPTIMIZE_BC7 | AETHER_OPTIMIZE_ASTC,
            threads: 1,
            budget: std::ptr::null(),
            toggles: std::ptr::null(),
            toggle_count: 0,
        }
    }
}

// SAFETY: `repr(C)`, with `struct_size` first of three `u32`s, then 4,096 bytes: no padding, and any bytes are valid.
unsafe impl Growable for AetherOptimizeReport {}

/// Fills `out`, of `size` bytes, with the defaults of `AetherOptimizeOptions`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_optimize_options_default(out: *mut AetherOptimizeOptions, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Makes a copy of a model that earns a rating, giving up as little as it can. The copy's meshes, morphs, materials and
/// joints have new indices, and it has no billboard atlas yet. The same model and options give the same bytes.
///
/// - `options`: null for the defaults.
/// - `progress`, `user`: a callback that hears the progress and can cancel, or null; and the pointer to pass to it.
/// - `out`: the new model. End it with `aether_model_destroy`.
/// - `report`, `size`: an output `AetherOptimizeReport`.
///
/// Fails: `BLOCKED` if the goal cannot be met, and the message names the cost; `CANCELLED` if `progress` returns 0;
/// `INVALID_ARGUMENT` if a toggle names no mesh, or `threads` is out of range; `LIMIT_EXCEEDED` if memory or threads
/// run out; `UNSUPPORTED` if the library was built without the optimiser.
/// Threads: any. It takes seconds, so call it on a worker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_optimize(
    model: AetherModel,
    options: *const AetherOptimizeOptions,
    progress: AetherProgressCallback,
    user: *mut c_void,
    out: *mut AetherModel,
    report: *mut AetherOptimizeReport,
    size: usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises that a non-null `options` is as long as its `struct_size`.
        let host_options = unsafe { read_or_default(options) }?;
        // SAFETY: the caller promises that a non-null `out` has room for a handle.
        let out = unsafe { Out::new(out) }?;
        // SAFETY: the caller promises that a non-null `report` has room for `size` bytes.
        let report = unsafe { Out::sized(report, size) }?;
        // SAFETY: the caller promises `toggle_count` names, each ending with a NUL.
        let toggles = unsafe { read_toggles(&host_options) }?;
        // SAFETY: the caller promises that a non-null `budget` is as long as its `struct_size`.
        let budget = unsafe { read_budget(host_options.budget) }?;

        let flags = host_options.flags;
        let known_flags = AETHER_OPTIMIZE_BC7 | AETHER_OPTIMIZE_ASTC | AETHER_OPTIMIZE_FIT_SPRINGS;
        ensure!(flags & !known_flags == 0, InvalidArgument, "the optimiser's flags have an unknown bit");
        let options = OptimizeOptions {
            goal: rating_from_constant(host_options.goal)?,
            budget,
            toggles: &toggles,
            texture_formats: &texture_formats(flags),
            fits_springs: flags & AETHER_OPTIMIZE_FIT_SPRINGS != 0,
            threads: host_options.threads,
        };
        let should_continue = |fraction| match progress {
            // SAFETY: the caller promises that `progress` can be called with `user`, and does not unwind.
            Some(progress) => unsafe { progress(user, fraction) != 0 },
            None => true,
        };
        let optimized = model.optimize(&options, should_continue)?;

        report.write(AetherOptimizeReport {
            struct_size: 0,
            is_lossless: optimized.losses.is_empty().into(),
            forbids_modification: model.meta().forbids_modification().into(),
            text: char_array(&optimized.to_string()),
        });
        out.write(AetherModel::new(optimized.model));
        Ok(())
    })
}

/// # Safety
/// `options` has `toggle_count` toggles, each null or ending with a NUL.
unsafe fn read_toggles(options: &AetherOptimizeOptions) -> Outcome<Vec<&str>> {
    // SAFETY: the caller promises `toggle_count` pointers.
    let names = unsafe { slice(options.toggles, options.toggle_count) }?;
    // SAFETY: the caller promises that each name is null or ends with a NUL.
    names.iter().map(|&name| unsafe { text(name) }).collect()
}

/// The formats that `AETHER_OPTIMIZE_` flags ask for.
fn texture_formats(flags: u32) -> Vec<TextureFormat> {
    let mut formats = Vec::new();
    if flags & AETHER_OPTIMIZE_BC7 != 0 {
        formats.push(TextureFormat::Bc7);
    }
    if flags & AETHER_OPTIMIZE_ASTC != 0 {
        formats.push(TextureFormat::Astc4x4);
    }
    formats
}
