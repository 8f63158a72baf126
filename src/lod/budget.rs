//! The crowd's budget for meshes, which is given out greedily, to pinned avatars first and then to the nearest.

use super::AvatarLodTier;

/// Limits on the detail of all of a world's avatars together. Those that look smallest lose detail first. There is no
/// limit by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CrowdBudget {
    /// The most avatars at full detail.
    pub max_full_avatars: u32,
    /// The most vertices in all the full and simplified meshes.
    pub max_skinned_vertices: u32,
}

impl Default for CrowdBudget {
    fn default() -> Self {
        Self { max_full_avatars: u32::MAX, max_skinned_vertices: u32::MAX }
    }
}

/// One avatar's request for a mesh.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MeshRequest {
    /// The avatar's index in the world.
    pub avatar: usize,
    /// The tier that the avatar asks for, which [`CrowdBudget::allocate`] replaces with the tier that it gets.
    pub tier: AvatarLodTier,
    /// The tier that the avatar has now.
    pub current_tier: AvatarLodTier,
    /// Whether the host has pinned the tier, which is then granted whatever the budget.
    pub is_pinned: bool,
    /// The distance to the nearest camera, adjusted for the avatar's size.
    pub distance: f32,
    /// The vertex counts of the full mesh and of the simplified mesh.
    pub vertices: [u32; 2],
}

/// For each tier, the factor on the distance of an avatar that has that tier now. An avatar that has a mesh counts as
/// nearer, so that two neighbours do not keep swapping tiers.
const HYSTERESIS_FACTORS: [f32; 4] = [0.72, 0.85, 1.0, 1.0];
/// The fraction of the vertex budget that full meshes may take while other avatars still lack a simplified mesh.
const FULL_MESH_FRACTION: f32 = 0.6;

impl CrowdBudget {
    /// Sorts the claims by priority, and lowers the tiers of those that do not fit in the budget.
    pub(crate) fn allocate(&self, claims: &mut [MeshRequest]) {
        use AvatarLodTier::{Billboard, Dot, FullMesh, Simplified};
        claims.sort_unstable_by_key(|claim| {
            let distance = claim.distance * HYSTERESIS_FACTORS[claim.current_tier as usize];
            // Floats that are not negative sort as their bits do.
            (!claim.is_pinned, distance.to_bits(), claim.avatar)
        });
        // Pinned avatars can take these two below zero.
        let mut full_meshes_left = i64::from(self.max_full_avatars);
        let mut vertices_left = i64::from(self.max_skinned_vertices);
        // The vertices needed to give each later claim a simplified mesh.
        let mut later_demand: i64 = claims.iter().map(|claim| i64::from(claim.vertices[1])).sum();
        let max_reserve = (vertices_left as f32 * (1.0 - FULL_MESH_FRACTION)) as i64;
        for claim in claims {
            let [full_vertices, simplified_vertices] = claim.vertices.map(i64::from);
            later_demand -= simplified_vertices;
            let reserve = later_demand.min(max_reserve);
            let gets_full_mesh =
                claim.tier == FullMesh && full_meshes_left > 0 && vertices_left - full_vertices >= reserve;
            if !claim.is_pinned && !gets_full_mesh {
                claim.tier = if simplified_vertices <= vertices_left { Simplified } else { Billboard };
            }
            match claim.tier {
                FullMesh => {
                    full_meshes_left -= 1;
                    vertices_left -= full_vertices;
                }
                Simplified => vertices_left -= simplified_vertices,
                Billboard | Dot => {}
            }
        }
    }
}
