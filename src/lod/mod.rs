//! Level of detail: which tier an avatar is in, and the fade between tiers.

mod tier;
mod transition;

pub use tier::{AvatarLodConfig, AvatarLodTier, select_lod_tier};
pub use transition::LodTransition;
