//! Levels of detail.
//!
//! An avatar's tier is how much of it is posed and drawn. A world picks each tier from the distance to its nearest
//! camera, and fades from one tier to the next.

use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::pointer::{Growable, Out, read_or_default, write_defaults};
use crate::{AvatarLodConfig, AvatarLodTier, DetailDistances, ShaderPermutation, SkinningMethod, select_lod_tier};

/// The tiers, from most detail to least.
pub const AETHER_TIER_FULL_MESH: u32 = 0;
pub const AETHER_TIER_SIMPLIFIED: u32 = 1;
pub const AETHER_TIER_BILLBOARD: u32 = 2;
pub const AETHER_TIER_DOT: u32 = 3;

/// The parts of the shader permutation of an avatar's tier. This mask gives the `AETHER_TIER_`.
pub const AETHER_PERMUTATION_TIER_MASK: u32 = 3;
/// Set if the avatar is skinned with dual quaternions, and clear if linearly.
pub const AETHER_PERMUTATION_DUAL_QUATERNION: u32 = 4;
/// Set if any morph moves the mesh.
pub const AETHER_PERMUTATION_MORPHS: u32 = 8;
/// Set if the tier's weight is under 1.
pub const AETHER_PERMUTATION_FADING: u32 = 16;
/// A permutation shifted right by this is how many of a vertex's joints have weight: 1, 2 or 4, or 0 with no mesh.
pub const AETHER_PERMUTATION_INFLUENCES_SHIFT: u32 = 5;

/// The distances at which detail changes. They are in metres in every space, and for an avatar whose eyes are 1.6 m
/// high: a world scales them to each avatar's size.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherLodConfig {
    /// The size of this struct in bytes, as its `_default` call sets it.
    pub struct_size: u32,
    /// The distances within which an avatar becomes a full mesh, a simplified mesh and a billboard. Beyond the last it
    /// is a dot. They must rise from 0. Default: 5, 30 and 100.
    pub thresholds: [f32; 3],
    /// How far past a threshold an avatar must go before it loses detail, 0 or more. Default: 2.
    pub hysteresis: f32,
    /// The seconds that a fade between tiers takes, 0 or more. Default: 0.3.
    pub transition_duration: f32,
    /// The distance beyond which fingers stop moving and keep their shape. If it is negative, they stop where the full
    /// mesh ends. An avatar whose tier is pinned, or lowered by the world's budget, treats this and the next two as
    /// negative. Default: -1.
    pub finger_distance: f32,
    /// The distance beyond which gaze, blinks, speech and face tracking stop. If it is negative, only gaze and the
    /// gestures of speech stop, where the full mesh ends. Default: -1.
    pub face_distance: f32,
    /// The distance beyond which spring bones stop. If it is negative, they stop where the full mesh ends. Default: -1.
    pub spring_distance: f32,
}

/// The default of the finger, face and spring distances. Any negative distance means that the tier decides.
///
/// cbindgen:ignore
const FOLLOW_TIER: f32 = -1.0;

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherLodConfig {
    fn defaults() -> Self {
        let AvatarLodConfig { thresholds, hysteresis, transition_duration } = AvatarLodConfig::default();
        Self {
            struct_size: 0,
            thresholds,
            hysteresis,
            transition_duration,
            finger_distance: FOLLOW_TIER,
            face_distance: FOLLOW_TIER,
            spring_distance: FOLLOW_TIER,
        }
    }
}

impl AetherLodConfig {
    /// The finger, face and spring distances, with `None` for a negative one. NaN is kept, for the world to refuse.
    pub(super) fn detail_distances(&self) -> DetailDistances {
        let unless_negative = |distance: f32| if distance < 0.0 { None } else { Some(distance) };
        DetailDistances {
            fingers: unless_negative(self.finger_distance),
            face: unless_negative(self.face_distance),
            springs: unless_negative(self.spring_distance),
        }
    }
}

/// Converts and validates the tiers' part of a host's configuration. Null gives the defaults.
///
/// # Safety
/// `config` is null or is as long as its `struct_size`.
pub(super) unsafe fn read_lod_config(config: *const AetherLodConfig) -> Outcome<AvatarLodConfig> {
    // SAFETY: the caller promises that a non-null `config` is as long as its `struct_size`.
    let AetherLodConfig { thresholds, hysteresis, transition_duration, .. } = unsafe { read_or_default(config) }?;
    let config = AvatarLodConfig { thresholds, hysteresis, transition_duration };
    config.validate()?;
    Ok(config)
}

/// Converts an `AETHER_TIER_` constant.
pub(super) fn tier_from_constant(constant: u32) -> Outcome<AvatarLodTier> {
    from_constant(&AvatarLodTier::ALL, constant, "AETHER_TIER")
}

/// Converts an `AETHER_TIER_` constant that must be one of the two with a mesh.
pub(super) fn mesh_tier(constant: u32) -> Outcome<AvatarLodTier> {
    from_constant(&[AvatarLodTier::FullMesh, AvatarLodTier::Simplified], constant, "AETHER_TIER with a mesh")
}

/// Packs a permutation into the bits that the `AETHER_PERMUTATION_` constants describe.
pub(super) fn permutation_bits(permutation: ShaderPermutation) -> u32 {
    let flag = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
    permutation.tier as u32
        | flag(permutation.method == SkinningMethod::DualQuaternion, AETHER_PERMUTATION_DUAL_QUATERNION)
        | flag(permutation.has_morphs, AETHER_PERMUTATION_MORPHS)
        | flag(permutation.is_fading, AETHER_PERMUTATION_FADING)
        | (permutation.influences << AETHER_PERMUTATION_INFLUENCES_SHIFT)
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherLodConfig`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_lod_config_default(out: *mut AetherLodConfig, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Picks the tier for a distance, without a world. Detail is gained as soon as a threshold is crossed, and lost only
/// past the threshold plus the hysteresis.
///
/// - `distance`: in metres. NaN keeps the previous tier.
/// - `previous_tier`: the `AETHER_TIER_` that the avatar has now.
/// - `config`: null for the defaults.
/// - `tier`: gets the new `AETHER_TIER_`.
///
/// Fails: `INVALID_ARGUMENT` if the thresholds do not rise from 0, or the hysteresis or the fade's duration is
/// negative.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_lod_select(
    distance: f32,
    previous_tier: u32,
    config: *const AetherLodConfig,
    tier: *mut u32,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `config` is as long as its `struct_size`.
        let config = unsafe { read_lod_config(config) }?;
        // SAFETY: the caller promises that a non-null `tier` has room for a `u32`.
        let out = unsafe { Out::new(tier) }?;
        let previous_tier = self::tier_from_constant(previous_tier)?;
        out.write(select_lod_tier(distance, &previous_tier, &config) as u32);
        Ok(())
    })
}
