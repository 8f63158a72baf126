//! Level of detail: which tier an avatar is in, the fade between tiers, and what each draws.

mod atlas;
mod budget;
#[cfg(feature = "meshopt")]
mod collapse;
mod details;
#[cfg(feature = "meshopt")]
mod simplify;
mod stance;
mod tier;
mod transition;
mod walk;

pub use atlas::BillboardAtlas;
pub(crate) use atlas::{Framing, facing_cell};
pub use budget::CrowdBudget;
pub(crate) use budget::MeshRequest;
#[cfg(feature = "optimize")]
pub(crate) use collapse::{Collapse, first_at_each_position};
pub(crate) use details::ActiveDetails;
pub use details::DetailDistances;
#[cfg(feature = "meshopt")]
pub(crate) use simplify::simplify;
pub(crate) use stance::{BodyPosture, Stance};
pub use tier::{AvatarLodConfig, AvatarLodTier, select_lod_tier};
pub use transition::LodTransition;
pub(crate) use walk::BillboardWalk;
