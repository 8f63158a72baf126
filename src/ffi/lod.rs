//! Levels of detail.

use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::pointer::{Growable, Out, read_or_default, write_defaults};
use crate::{AvatarLodConfig, AvatarLodTier, DetailDistances, ShaderPermutation, SkinningMethod, select_lod_tier};

/// The tiers, from most detail to least.
pub const AETHER_TIER_FULL_MESH: u32 = 0;
pub const AETHER_TIER_SIMPLIFIED: u32 = 1;
pub const AETHER_TIER_BILLBOARD: u32 = 2;
pub const AETHER_TIER_DOT: u32 = 3;

pub(super) fn tier(constant: u32) -> Outcome<AvatarLodTier> {
    choose(&AvatarLodTier::ALL, constant, "AETHER_TIER")
}

/// The parts of a shader permutation: the `AETHER_TIER_`, three switches, and above the shift, how many of a vertex's joints
/// have weight, which is 1, 2 or 4, or with no mesh, 0.
pub const AETHER_PERMUTATION_TIER_MASK: u32 = 3;
pub const AETHER_PERMUTATION_DUAL_QUATERNION: u32 = 4;
pub const AETHER_PERMUTATION_MORPHS: u32 = 8;
pub const AETHER_PERMUTATION_FADING: u32 = 16;
pub const AETHER_PERMUTATION_INFLUENCES_SHIFT: u32 = 5;

pub(super) fn permutation_bits(own: ShaderPermutation) -> u32 {
    let switches = [
        (own.method == SkinningMethod::DualQuaternion, AETHER_PERMUTATION_DUAL_QUATERNION),
        (own.has_morphs, AETHER_PERMUTATION_MORPHS),
        (own.is_fading, AETHER_PERMUTATION_FADING),
    ];
    own.tier as u32
        | own.influences << AETHER_PERMUTATION_INFLUENCES_SHIFT
        | switches.into_iter().map(|(on, bit)| u32::from(on) * bit).sum::<u32>()
}

/// Where tiers change. Its distances are metres in every space, for an avatar whose eyes are 1.6 m high.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherLodConfig {
    pub struct_size: u32,
    /// Below these an avatar becomes a full mesh, simplified and a billboard: 5, 30 and 100.
    pub thresholds: [f32; 3],
    /// How far past a threshold an avatar must go before it loses detail: 2.
    pub hysteresis: f32,
    /// Seconds that a fade between tiers takes: 0.3.
    pub transition_duration: f32,
    /// Where an avatar's fingers stop, and keep the shape that they have. With a negative one, the default, that is where the
    /// full mesh ends. So it is for an avatar whose tier is pinned, or has been lowered by the crowd's budget.
    pub finger_distance: f32,
    /// The same for gaze, blinks, speech and face tracking. With a negative one, only gaze stops.
    pub face_distance: f32,
    /// The same for spring bones.
    pub spring_distance: f32,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherLodConfig {
    fn defaults() -> Self {
        let AvatarLodConfig { thresholds, hysteresis, transition_duration } = AvatarLodConfig::default();
        let [finger_distance, face_distance, spring_distance] = [-1.0; 3];
        Self {
            struct_size: 0,
            thresholds,
            hysteresis,
            transition_duration,
            finger_distance,
            face_distance,
            spring_distance,
        }
    }
}

impl AetherLodConfig {
    pub(super) fn details(&self) -> DetailDistances {
        let chosen = |distance: f32| if distance < 0.0 { None } else { Some(distance) };
        DetailDistances {
            fingers: chosen(self.finger_distance),
            face: chosen(self.face_distance),
            springs: chosen(self.spring_distance),
        }
    }
}

pub(super) unsafe fn read_lod_config(config: *const AetherLodConfig) -> Outcome<AvatarLodConfig> {
    // SAFETY: the header's rules.
    let AetherLodConfig { thresholds, hysteresis, transition_duration, .. } = unsafe { read_or_default(config) }?;
    let config = AvatarLodConfig { thresholds, hysteresis, transition_duration };
    Ok(config.validate().map(|()| config)?)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_lod_config_default(out: *mut AetherLodConfig, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Picks the `AETHER_TIER_` for `distance` metres. NaN keeps the previous tier. A null `config` is the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_lod_select(
    distance: f32,
    previous_tier: u32,
    config: *const AetherLodConfig,
    tier: *mut u32,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (config, tier) = unsafe { (read_lod_config(config)?, Out::new(tier)?) };
        tier.write(select_lod_tier(distance, &self::tier(previous_tier)?, &config) as u32);
        Ok(())
    })
}

/// A tier that has a mesh.
pub(super) fn mesh_tier(constant: u32) -> Outcome<AvatarLodTier> {
    choose(&AvatarLodTier::ALL[..2], constant, "AETHER_TIER with a mesh")
}
