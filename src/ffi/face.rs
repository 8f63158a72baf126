//! Visemes and morph weights, as stages that can be called alone.

use super::boundary::{AetherStatus, boundary};
use super::pointer::{Out, read, slice_mut};
use crate::blend::limit_active;
use crate::mesh::Morph;
use crate::{LipSyncFrame, VisemeEvaluator, VisemeWeights};

/// The 15 Oculus visemes, as indices into `AetherVisemes.weights`.
pub const AETHER_VISEME_SIL: u32 = 0;
pub const AETHER_VISEME_PP: u32 = 1;
pub const AETHER_VISEME_FF: u32 = 2;
pub const AETHER_VISEME_TH: u32 = 3;
pub const AETHER_VISEME_DD: u32 = 4;
pub const AETHER_VISEME_KK: u32 = 5;
pub const AETHER_VISEME_CH: u32 = 6;
pub const AETHER_VISEME_SS: u32 = 7;
pub const AETHER_VISEME_NN: u32 = 8;
pub const AETHER_VISEME_RR: u32 = 9;
pub const AETHER_VISEME_AA: u32 = 10;
pub const AETHER_VISEME_E: u32 = 11;
pub const AETHER_VISEME_IH: u32 = 12;
pub const AETHER_VISEME_OH: u32 = 13;
pub const AETHER_VISEME_OU: u32 = 14;

/// A mouth's shape. All zeros is a closed mouth.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVisemes {
    /// From 0 to 1, by `AETHER_VISEME_` index. Others are clamped, and NaN counts as 0.
    pub weights: [f32; 15],
}

/// Moves `previous` toward `target` by `elapsed` seconds. 95% of a change takes `interpolation_time` seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_visemes_smooth(
    previous: *const AetherVisemes,
    target: *const AetherVisemes,
    elapsed: f32,
    interpolation_time: f32,
    out: *mut AetherVisemes,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (previous, target, out) = unsafe { (read(previous)?, read(target)?, Out::new(out)?) };
        let frame =
            LipSyncFrame { previous: VisemeWeights(previous.weights), target: VisemeWeights(target.weights), elapsed };
        out.write(AetherVisemes { weights: VisemeEvaluator::new(interpolation_time).evaluate(&frame).0 });
        Ok(())
    })
}

/// Zeroes all but the `max_active` largest weights, in place. The last one in fades as the first one out nears it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_morph_weights_limit(max_active: u32, weights: *mut f32, count: usize) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let weights = unsafe { slice_mut(weights, count) }?;
        weights.iter_mut().for_each(|weight| *weight = Morph::usable_weight(*weight));
        limit_active(weights, max_active as usize, &mut Vec::new());
        Ok(())
    })
}
