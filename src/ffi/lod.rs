//! Levels of detail.

use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::pointer::{Growable, Out, read_or_default, write_defaults};
use crate::{AvatarLodConfig, AvatarLodTier, select_lod_tier};

/// The tiers, from most detail to least.
pub const AETHER_TIER_FULL_MESH: u32 = 0;
pub const AETHER_TIER_SIMPLIFIED: u32 = 1;
pub const AETHER_TIER_BILLBOARD: u32 = 2;
pub const AETHER_TIER_DOT: u32 = 3;

/// Where tiers change. Its distances are metres in every space.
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
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherLodConfig {
    fn defaults() -> Self {
        let AvatarLodConfig { thresholds, hysteresis, transition_duration } = AvatarLodConfig::default();
        Self { struct_size: 0, thresholds, hysteresis, transition_duration }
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
        tier.write(
            select_lod_tier(distance, &choose(&AvatarLodTier::ALL, previous_tier, "AETHER_TIER")?, &config) as u32
        );
        Ok(())
    })
}
