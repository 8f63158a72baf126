//! The timed fade from one tier to the next.

use super::{AvatarLodConfig, AvatarLodTier, select_lod_tier};
use crate::math::saturate;

/// An avatar's tier, and how far it has faded in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LodTransition {
    /// The tier that is showing, or fading in.
    pub tier: AvatarLodTier,
    /// The tier that is fading out. The same as `tier` once the fade is over.
    pub previous: AvatarLodTier,
    /// The weight of `tier`, from 0 to 1. `previous` has the rest.
    pub blend: f32,
}

impl LodTransition {
    /// Makes a transition that shows `tier` alone, with no fade under way.
    pub fn new(tier: AvatarLodTier) -> Self {
        Self { tier, previous: tier, blend: 1.0 }
    }

    /// Picks the tier for `distance` metres, and advances the fade by `dt` seconds.
    ///
    /// Returning to the previous tier reverses the fade from where it is. A change to a third tier waits for the fade
    /// to end, so that no weight jumps.
    pub fn update(&mut self, distance: f32, dt: f32, config: &AvatarLodConfig) {
        self.fade_toward(select_lod_tier(distance, &self.tier, config), dt, config);
    }

    /// As [`Self::update`], for a tier that the caller has picked.
    pub(crate) fn fade_toward(&mut self, wanted: AvatarLodTier, dt: f32, config: &AvatarLodConfig) {
        if wanted == self.tier && wanted == self.previous {
            return;
        }
        let is_settled = self.previous == self.tier;
        let is_reversing = wanted == self.previous;
        if wanted != self.tier && (is_settled || is_reversing) {
            *self = Self { tier: wanted, previous: self.tier, blend: 1.0 - self.blend };
        }
        let step = if config.transition_duration > 0.0 { saturate(dt / config.transition_duration) } else { 1.0 };
        self.blend += step;
        if self.blend >= 1.0 {
            *self = Self::new(self.tier);
        }
    }
}
