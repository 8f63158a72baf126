//! The size of each growable struct in each release, oldest first.
//!
//! A release that lengthens a struct appends its size. No size is ever changed or removed.
//! `cargo test frozen` checks this table against the sizes that a C compiler gives for each released header.

use super::pointer::Released;
use super::{
    actions::*, arrays::*, behavior::*, body::*, calibration::*, clip::*, debug::*, distant::*, emote::*, gpu::*,
    graph::*, humanoid::*, ik::*, load::*, lod::*, material::*, mesh::*, meta::*, model::*, optimize::*, rating::*,
    shading::*, skinner::*, snapshot::*, touch::*, tracking::*, vertices::*, voice::*, world::*,
};

/// The size of a pointer or a `size_t`.
const POINTER: usize = size_of::<usize>();

/// Whether `sizes` is not empty, rises strictly, and has no size greater than `max_size`.
const fn has_only_grown(sizes: &[usize], max_size: usize) -> bool {
    match sizes {
        [] => false,
        [latest] => *latest <= max_size,
        [earlier @ .., latest] => *latest <= max_size && has_only_grown(earlier, *latest - 1),
    }
}

/// Implements [`Released`] for each struct, and stops the build if one has shrunk.
macro_rules! released_sizes {
    ($($name:ident: $sizes:expr,)+) => {$(
        impl Released for $name {
            const SIZES: &[usize] = &$sizes;
        }
        const _: () = assert!(
            has_only_grown($name::SIZES, size_of::<$name>()),
            concat!(stringify!($name), " is smaller than in an earlier release"),
        );
    )+};
}

released_sizes! {
    AetherAnimationEvent: [16],
    AetherAvatarState: [88],
    AetherBehavior: [32, 48],
    AetherBillboard: [72],
    AetherBodyConfig: [32, 84],
    AetherBudget: [180, 212],
    AetherCalibrationInfo: [56],
    AetherClip: [8],
    AetherCompressedTexture: [24],
    AetherDebugLine: [44],
    AetherDot: [48],
    AetherDrawCall: [68],
    AetherEmote: [20],
    AetherFabrikConfig: [16 + 3 * POINTER],
    AetherFootstep: [32],
    AetherGpuDispatch: [80],
    AetherGpuFailure: [268],
    AetherGpuLayout: [40],
    AetherGpuTarget: [56],
    AetherGrab: [28],
    AetherHumanoidPose: [900],
    AetherIkResult: [16],
    AetherLoadOptions: [80 + 4 * POINTER, 104 + 4 * POINTER],
    AetherLodConfig: [24, 36],
    AetherMaterial: [160],
    AetherMesh: [28],
    AetherMeshArrays: [16 + 5 * POINTER],
    AetherMeta: [60],
    AetherModelArrays: [16 + 5 * POINTER],
    AetherModelInfo: [64],
    AetherMorph: [12],
    AetherOptimizeOptions: [16 + 3 * POINTER],
    AetherOptimizeReport: [4108],
    AetherPassProfile: [32],
    AetherProportions: [12],
    AetherRay: [48],
    AetherRayHit: [32],
    AetherSeat: [52],
    AetherSkinnerConfig: [16 + POINTER, 24 + POINTER],
    AetherStats: [48, 56],
    AetherSubmesh: [24],
    AetherTarget: [52],
    AetherTexture: [28],
    AetherTextureBinding: [40],
    AetherTextureReport: [264],
    AetherTextureUpload: [48],
    AetherTrackingFrame: [316],
    AetherVertexLayout: [28, 32],
    AetherViewpoint: [28, 72],
    AetherVoiceActivity: [12],
    AetherVolume: [44],
    AetherVulkanDevice: [8 + 5 * POINTER],
    AetherWarning: [272],
    AetherWorldConfig: [56 + 2 * POINTER, 64 + 2 * POINTER],
    AetherWorldInfo: [136],
}
