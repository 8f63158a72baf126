//! Reducing the number of material slots, by merging materials and baking their textures into atlases.
//!
//! - `prune` does the lossless part.
//! - `clusters` chooses which materials to merge, by the costs that `cost` measures.
//! - `merged` makes one material out of a cluster, `patches` lays out its atlas, and `atlas` paints it.

mod alpha_coverage;
mod animation;
mod atlas;
mod back_faces;
mod clusters;
mod cost;
mod merged;
mod patches;
mod prune;

pub(super) use prune::{drop_transparent_triangles, drop_unused, merge_equal};

use self::animation::MaterialAnimation;
use self::back_faces::BackFaceBudget;
use self::clusters::Cluster;
use self::cost::CostModel;
use super::draft::ModelDraft;
use super::limits::Limits;
use super::optimizer::{Optimizer, quote_names};
use super::previews::TexturePreviews;
use super::visibility::Visibility;
use crate::error::Result;

/// A material is named in the report if merging changes its pixels by more than this many 8-bit sRGB levels, as a root
/// mean square.
const VISIBLE_DIFFERENCE: f32 = 4.0;

/// Merges materials until the slots fit. The merged materials are appended, and their members are left unused.
pub(super) fn fit(
    draft: &mut ModelDraft<'_>,
    previews: &TexturePreviews,
    visibility: &Visibility,
    limits: &Limits,
    optimizer: &mut Optimizer<'_>,
) -> Result<()> {
    let animations = MaterialAnimation::of_materials(&draft.data);
    let mut back_face_budget = BackFaceBudget::new(draft, limits.triangles, limits.vertices);
    let cost_model =
        CostModel { draft, previews, visibility, animations: &animations, back_face_budget: &back_face_budget };
    let clusters = clusters::choose(&cost_model, limits.material_slots, optimizer)?;
    report(draft, &clusters, &animations, optimizer);

    let mut members_left: usize = clusters.iter().map(|cluster| cluster.members.len()).sum();
    let mut new_materials: Vec<usize> = (0..draft.data.materials.len()).collect();
    let mut needs_back_faces = Vec::new();
    for cluster in &clusters {
        let progress_fraction = cluster.members.len() as f32 / members_left as f32;
        members_left -= cluster.members.len();
        let keeps_animation = cluster.keeps_animation(&animations, &draft.data.materials);
        let animated_properties = if keeps_animation { animations[cluster.leader].properties() } else { Vec::new() };
        let job = atlas::AtlasJob {
            cluster,
            animated_properties: &animated_properties,
            animations: &animations,
            uploads: &previews.uploads,
            visibility,
            max_texels: limits.texels,
            progress_fraction,
        };
        let merged = atlas::bake(draft, &job, optimizer)?;

        let merged_index = draft.data.materials.len();
        draft.data.materials.push(merged);
        for &member in &cluster.members {
            if draft.data.materials[member].double_sided && !draft.data.materials[merged_index].double_sided {
                needs_back_faces.push(member);
            }
            new_materials[member] = merged_index;
        }
        if keeps_animation {
            let binds = draft.data.expressions.iter_mut().flat_map(|expression| &mut expression.colors);
            for bind in binds.filter(|bind| bind.material as usize == cluster.leader) {
                bind.material = merged_index as u32;
            }
        }
    }
    for member in needs_back_faces.into_iter().filter(|&member| visibility.materials[member].back_importance > 0.0) {
        back_face_budget.add_back_faces(draft, member);
    }
    for submesh in &mut draft.submeshes {
        submesh.material = new_materials[submesh.material];
    }
    Ok(())
}

/// Reports how many materials are merged, which look different, and which lose their animation.
fn report(
    draft: &ModelDraft<'_>,
    clusters: &[Cluster],
    animations: &[MaterialAnimation],
    optimizer: &mut Optimizer<'_>,
) {
    let materials = &draft.data.materials;
    let member_count: usize = clusters.iter().map(|cluster| cluster.members.len()).sum();
    if member_count > 0 {
        let loss = format!("separate materials: {member_count} are merged into {}, with atlases", clusters.len());
        optimizer.losses.push(loss);
    }

    let mut changed: Vec<(usize, f32)> = Vec::new();
    for cluster in clusters {
        for (&member, cost) in cluster.members.iter().zip(&cluster.costs) {
            if 255.0 * cost.rms_difference > VISIBLE_DIFFERENCE {
                changed.push((member, cost.rms_difference));
            }
        }
    }
    changed.sort_by(|a, b| b.1.total_cmp(&a.1));
    if !changed.is_empty() {
        let names = quote_names(changed.iter().map(|&(member, _)| materials[member].name.as_str()));
        optimizer.losses.push(format!("some of the shading, transparency or outline of {names}"));
    }

    let mut frozen: Vec<usize> = Vec::new();
    for cluster in clusters.iter().filter(|cluster| !cluster.keeps_animation(animations, materials)) {
        frozen.extend(cluster.members.iter().filter(|&&member| !animations[member].is_static()));
    }
    if !frozen.is_empty() {
        let names = quote_names(frozen.iter().map(|&member| materials[member].name.as_str()));
        optimizer.losses.push(format!("what expressions and UV animation did to {names}"));
    }
}
