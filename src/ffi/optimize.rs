//! Making a model fit a budget.

use libc::{c_char, c_void};

use super::boundary::{AetherStatus, Outcome, boundary, characters};
use super::handle::AetherModel;
use super::pointer::{Growable, Out, read_or_default, slice, text, write_defaults};
use super::rating::{AETHER_RATING_S, AetherBudget, rating, read_budget};
use crate::error::ensure;
use crate::{OptimizeOptions, TextureFormat};

/// Stores textures as BC7, for PCs, beside their images.
pub const AETHER_OPTIMIZE_BC7: u32 = 1;
/// Stores them as ASTC, for standalone headsets.
pub const AETHER_OPTIMIZE_ASTC: u32 = 2;
/// Also thins spring chains to the goal's spring joints, so that they swing in a world whose minimum is the goal.
pub const AETHER_OPTIMIZE_FIT_SPRINGS: u32 = 4;

/// Called on the thread that optimises, with the fraction that is done. It returns 1 to go on, or 0 to cancel, and must
/// not unwind.
pub type AetherProgressCallback = Option<unsafe extern "C" fn(user: *mut c_void, fraction: f32) -> u32>;

/// How to optimise a model.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherOptimizeOptions {
    pub struct_size: u32,
    /// The `AETHER_RATING_` to earn. S by default. With over budget as the goal, nothing is given up.
    pub goal: u32,
    /// `AETHER_OPTIMIZE_` bits. Both texture formats by default.
    pub flags: u32,
    /// The threads that do the work, from 1, the default, to 64. The calling thread is one. The result is the same.
    pub threads: u32,
    /// Null for the default.
    pub budget: *const AetherBudget,
    /// The names of meshes that the host switches on and off. They stay apart, at a material slot or more each.
    pub toggles: *const *const c_char,
    pub toggle_count: usize,
}

/// What optimising did.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherOptimizeReport {
    pub struct_size: u32,
    /// 1 if nothing that shows was given up.
    pub is_lossless: u32,
    /// 1 if the model's licence forbids modification. The library optimises it all the same: get its author's permission.
    pub forbids_modification: u32,
    /// Lines for the avatar's owner, each starting with "warning: ", "gave up: " or "saved: ".
    pub text: [c_char; 4096],
}

// SAFETY: four 32-bit numbers, the size first, then pointer-sized fields.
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

// SAFETY: three 32-bit numbers, the size first, and then 4,096 characters.
unsafe impl Growable for AetherOptimizeReport {}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_optimize_options_default(out: *mut AetherOptimizeOptions, size: usize) -> AetherStatus {
    // SAFETY: the header's rules promise `size` bytes at `out`.
    unsafe { write_defaults(out, size) }
}

/// Makes a copy of a model that earns a rating, having given up as little as it can. Its meshes, morphs, materials and
/// joints have new indices, and it has no billboard yet. The same model and options give the same bytes.
///
/// It takes seconds, so call it on a worker; any threads may at once. Null `options` are the default, and `progress` may be
/// null. It fails with `AETHER_STATUS_BLOCKED` if the goal cannot be met, and the message names the metric; with
/// `AETHER_STATUS_CANCELLED`; and with `AETHER_STATUS_UNSUPPORTED` in a library that was built without the optimiser.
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
    boundary(|| {
        let model = model.get()?;
        // SAFETY: the header's rules promise a whole struct at `options`, a handle at `out` and `size` bytes at `report`.
        let (given, out, report) = unsafe { (read_or_default(options)?, Out::new(out)?, Out::sized(report, size)?) };
        // SAFETY: the header's rules promise `toggle_count` terminated names, and a budget or null.
        let (toggles, budget) = unsafe {
            let toggles = slice(given.toggles, given.toggle_count)?.iter().map(|&name| text(name));
            (toggles.collect::<Outcome<Vec<_>>>()?, read_budget(given.budget)?)
        };
        let known = AETHER_OPTIMIZE_BC7 | AETHER_OPTIMIZE_ASTC | AETHER_OPTIMIZE_FIT_SPRINGS;
        ensure!(given.flags & !known == 0, InvalidArgument, "the optimiser's flags have an unknown bit");
        let formats = [(AETHER_OPTIMIZE_BC7, TextureFormat::Bc7), (AETHER_OPTIMIZE_ASTC, TextureFormat::Astc4x4)];
        let formats: Vec<_> =
            formats.into_iter().filter(|(bit, _)| given.flags & bit != 0).map(|(_, format)| format).collect();
        let options = OptimizeOptions {
            goal: rating(given.goal)?,
            budget,
            toggles: &toggles,
            texture_formats: &formats,
            fits_springs: given.flags & AETHER_OPTIMIZE_FIT_SPRINGS != 0,
            threads: given.threads,
        };
        // SAFETY: the host has promised that its callback can be called with `user`, and does not unwind.
        let goes_on = |fraction| progress.is_none_or(|progress| unsafe { progress(user, fraction) } != 0);
        let optimized = model.optimize(&options, goes_on)?;
        report.write(AetherOptimizeReport {
            struct_size: 0,
            is_lossless: optimized.losses.is_empty().into(),
            forbids_modification: model.meta().forbids_modification().into(),
            text: characters(&optimized.to_string()),
        });
        out.write(AetherModel::new(optimized.model));
        Ok(())
    })
}
