//! Fitting materials into a budget of slots.

mod animation;
mod atlas;
mod backs;
mod clusters;
mod fold;
mod patches;
mod prune;

pub(super) use prune::{drop_clear_triangles, drop_unused, merge_equal};

use self::animation::Animation;
use self::backs::Room;
use self::clusters::{Cluster, Judge};
use super::draft::Draft;
use super::exposure::{Exposure, Previews};
use super::limits::Limits;
use super::optimizer::{Optimizer, quoted};
use crate::error::Result;

/// A merged material whose colours differ by more than this many sRGB levels, as a root mean square, is reported.
const VISIBLE_DIFFERENCE: f32 = 4.0;

/// Merges materials into atlases until the slots fit.
pub(super) fn fit(
    draft: &mut Draft<'_>,
    previews: &Previews,
    exposure: &Exposure,
    limits: &Limits,
    optimizer: &mut Optimizer<'_>,
) -> Result<()> {
    let animations = Animation::of_materials(&draft.data);
    let mut room = Room::new(draft, limits.triangles, limits.vertices);
    let judge = Judge { draft, previews, exposure, animations: &animations, room: &room };
    let clusters = clusters::choose(&judge, limits.material_slots, optimizer)?;
    report(draft, &clusters, &animations, optimizer);

    let mut members_left: usize = clusters.iter().map(|cluster| cluster.members.len()).sum();
    let mut new_materials: Vec<usize> = (0..draft.data.materials.len()).collect();
    let mut needing_backs = Vec::new();
    for cluster in &clusters {
        let fraction = cluster.members.len() as f32 / members_left as f32;
        members_left -= cluster.members.len();
        let keeps_binds = cluster.keeps_animation(&animations, &draft.data.materials);
        let pinned = if keeps_binds { animations[cluster.leader].properties() } else { Vec::new() };
        let job = atlas::Job {
            cluster,
            pinned: &pinned,
            animations: &animations,
            uploads: &previews.uploads,
            exposure,
            max_texels: limits.texels,
            fraction,
        };
        let merged = atlas::bake(draft, &job, optimizer)?;

        let index = draft.data.materials.len();
        draft.data.materials.push(merged);
        for &member in &cluster.members {
            if draft.data.materials[member].double_sided && !draft.data.materials[index].double_sided {
                needing_backs.push(member);
            }
            new_materials[member] = index;
        }
        let binds = draft.data.expressions.iter_mut().flat_map(|expression| &mut expression.colors);
        for bind in binds.filter(|bind| keeps_binds && bind.material as usize == cluster.leader) {
            bind.material = index as u32;
        }
    }
    for member in needing_backs.into_iter().filter(|&member| exposure.materials[member].back_importance > 0.0) {
        room.add_back(draft, member);
    }
    for part in &mut draft.parts {
        part.material = new_materials[part.material];
    }
    Ok(())
}

fn report(draft: &Draft<'_>, clusters: &[Cluster], animations: &[Animation], optimizer: &mut Optimizer<'_>) {
    let materials = &draft.data.materials;
    let members: usize = clusters.iter().map(|cluster| cluster.members.len()).sum();
    if members > 0 {
        optimizer
            .losses
            .push(format!("separate materials: {members} are merged into {}, with atlases", clusters.len()));
    }

    let mut changed: Vec<(usize, f32)> = clusters
        .iter()
        .flat_map(|cluster| cluster.members.iter().copied().zip(cluster.prices.iter().map(|price| price.difference)))
        .filter(|&(_, difference)| 255.0 * difference > VISIBLE_DIFFERENCE)
        .collect();
    changed.sort_by(|a, b| b.1.total_cmp(&a.1));
    if !changed.is_empty() {
        let names = quoted(changed.iter().map(|&(member, _)| materials[member].name.as_str()));
        optimizer.losses.push(format!("some of the shading, transparency or outline of {names}"));
    }

    let stilled = clusters.iter().filter(|cluster| !cluster.keeps_animation(animations, materials));
    let stilled: Vec<usize> =
        stilled.flat_map(|cluster| &cluster.members).copied().filter(|&member| !animations[member].is_none()).collect();
    if !stilled.is_empty() {
        let names = quoted(stilled.iter().map(|&member| materials[member].name.as_str()));
        optimizer.losses.push(format!("what expressions and UV animation did to {names}"));
    }
}
