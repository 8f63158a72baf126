//! Picks a tier of detail from a distance, with hysteresis.

use crate::error::{Result, ensure};

/// How much of an avatar is drawn. Later tiers, which compare greater, have less detail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AvatarLodTier {
    /// All geometry and blend shapes.
    #[default]
    FullMesh,
    /// A reduced mesh.
    Simplified,
    /// A picture that faces the camera.
    Billboard,
    /// A coloured dot.
    Dot,
}

impl AvatarLodTier {
    pub(crate) const ALL: [Self; 4] = [Self::FullMesh, Self::Simplified, Self::Billboard, Self::Dot];
}

/// The distances at which tiers change, and how long a change takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AvatarLodConfig {
    /// The metres below which an avatar becomes `FullMesh`, `Simplified` and `Billboard`, in rising order.
    pub thresholds: [f32; 3],
    /// Metres past a threshold that an avatar must go before it loses detail.
    pub hysteresis: f32,
    /// Seconds that a fade between tiers takes.
    pub transition_duration: f32,
}

impl Default for AvatarLodConfig {
    fn default() -> Self {
        Self { thresholds: [5.0, 30.0, 100.0], hysteresis: 2.0, transition_duration: 0.3 }
    }
}

impl AvatarLodConfig {
    pub(crate) fn validate(&self) -> Result<()> {
        let Self { thresholds: [near, middle, far], hysteresis, transition_duration } = *self;
        let are_rising = 0.0 <= near && near <= middle && middle <= far;
        ensure!(are_rising, InvalidArgument, "the LOD thresholds {:?} must rise from 0", self.thresholds);
        let is_usable = hysteresis >= 0.0 && transition_duration >= 0.0;
        ensure!(is_usable, InvalidArgument, "the LOD hysteresis and transition duration must be 0 or more");
        Ok(())
    }
}

/// Returns the tier for an avatar at `distance` metres.
///
/// An avatar gains detail as soon as it comes within a threshold, and loses detail only past the threshold plus the
/// hysteresis. Tiers can be skipped. A distance of NaN keeps the previous tier.
pub fn select_lod_tier(distance: f32, previous_tier: &AvatarLodTier, config: &AvatarLodConfig) -> AvatarLodTier {
    if distance.is_nan() {
        return *previous_tier;
    }
    let is_beyond = |&(index, &threshold): &(usize, &f32)| {
        let was_beyond = *previous_tier as usize > index;
        if was_beyond { distance >= threshold } else { distance > threshold + config.hysteresis.max(0.0) }
    };
    let thresholds_passed = config.thresholds.iter().enumerate().take_while(is_beyond).count();
    AvatarLodTier::ALL[thresholds_passed]
}
