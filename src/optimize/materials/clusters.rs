//! Choosing which materials to merge, as a facility location problem solved by the reverse greedy method.
//!
//! A cluster is merged into one material that takes after one of its members, the leader. Every material starts as a
//! leader. Each round removes the leader whose members lose least by moving to other leaders, until the slots fit.

use std::collections::HashSet;

use super::animation::MaterialAnimation;
use super::cost::{CostModel, MergeCost};
use crate::error::Result;
use crate::mesh::{AlphaMode, Material};
use crate::optimize::optimizer::Optimizer;

/// Only this many of the most important materials can be leaders, which bounds the size of the table of costs.
const MAX_LEADERS: usize = 128;
/// Measuring the costs advances progress by this fraction of what is left of the stage.
const PROGRESS_FRACTION: f32 = 0.05;

/// Materials that are merged into one. Both `leader` and `members` are indices of the draft's materials.
pub(super) struct Cluster {
    /// The member that gives the merged material its shading model, and all else that a texture cannot vary.
    pub leader: usize,
    /// Two or more materials, including the leader.
    pub members: Vec<usize>,
    /// For each member, the cost of merging it into the leader.
    pub costs: Vec<MergeCost>,
}

impl Cluster {
    /// Whether the leader's expression binds, applied to the merged material, animate every member as before.
    pub fn keeps_animation(&self, animations: &[MaterialAnimation], materials: &[Material]) -> bool {
        let leader = self.leader;
        let mut others = self.members.iter().filter(|&&member| member != leader);
        others.all(|&member| animations[leader].can_lead(&materials[leader], &materials[member], &animations[member]))
    }
}

/// Returns the clusters whose merging leaves at most `max_slots` material slots, or as few as possible if that cannot
/// be reached. The list is empty if the slots already fit.
pub(super) fn choose(
    cost_model: &CostModel<'_>,
    max_slots: usize,
    optimizer: &mut Optimizer<'_>,
) -> Result<Vec<Cluster>> {
    let draft = cost_model.draft;
    // A slot is an output mesh and a material that is drawn in it.
    let slots: HashSet<(usize, usize)> =
        draft.triangles.iter().map(|triangle| (draft.output_mesh_of(triangle), draft.material_of(triangle))).collect();
    if slots.len() <= max_slots {
        return Ok(Vec::new());
    }
    let ranked = rank_materials(cost_model, &slots);
    let candidates = &ranked[..ranked.len().min(MAX_LEADERS)];
    let costs_of = |&member: &usize| Ok(candidates.iter().map(|&leader| cost_model.cost(member, leader)).collect());
    // From here on, members and leaders are ranks: indices into `ranked`. The table is `costs[member][leader]`.
    let costs: Vec<Vec<MergeCost>> = optimizer.parallel_map(&ranked, PROGRESS_FRACTION, costs_of)?;

    let mut ranks = vec![0; draft.data.materials.len()];
    for (rank, &material) in ranked.iter().enumerate() {
        ranks[material] = rank;
    }
    let slot_count = |leader_of: &[usize]| {
        let merged_slots: HashSet<_> =
            slots.iter().map(|&(mesh, material)| (mesh, leader_of[ranks[material]])).collect();
        merged_slots.len()
    };
    let mut leaders: Vec<usize> = (0..candidates.len()).collect();
    let mut leader_of = loop {
        let (leader_of, removal_losses) = assign_to_leaders(&costs, &leaders);
        let cheapest = leaders.iter().copied().min_by(|&a, &b| removal_losses[a].total_cmp(&removal_losses[b]));
        match cheapest {
            Some(cheapest) if slot_count(&leader_of) > max_slots && removal_losses[cheapest].is_finite() => {
                leaders.retain(|&leader| leader != cheapest);
            }
            _ => break leader_of,
        }
    };

    // Undo each merge that the budget does not need. A merge of materials in different meshes may have freed no slot.
    for member in 0..candidates.len() {
        let leader = std::mem::replace(&mut leader_of[member], member);
        if slot_count(&leader_of) > max_slots {
            leader_of[member] = leader;
        }
    }

    let cluster = |leader: usize| {
        let members = (0..ranked.len()).filter(|&member| leader_of[member] == leader);
        let (members, costs) = members.map(|member| (ranked[member], costs[member][leader])).unzip();
        Cluster { leader: ranked[leader], members, costs }
    };
    Ok(leaders.into_iter().map(cluster).filter(|cluster| cluster.members.len() > 1).collect())
}

/// Returns the materials that are drawn, the most important first.
fn rank_materials(cost_model: &CostModel<'_>, slots: &HashSet<(usize, usize)>) -> Vec<usize> {
    let CostModel { draft, visibility, .. } = cost_model;
    let mut ranked: Vec<usize> = slots.iter().map(|&(_, material)| material).collect();
    ranked.sort_unstable();
    ranked.dedup();
    ranked.sort_by(|&a, &b| visibility.materials[b].importance.total_cmp(&visibility.materials[a].importance));
    // A blended material cannot lead unblended ones, so make sure that an unblended one is among the candidates.
    let unblended = ranked.iter().position(|&index| draft.data.materials[index].alpha_mode != AlphaMode::Blend);
    ranked.swap(0, unblended.unwrap_or(0));
    ranked
}

/// Returns each member's cheapest leader, and for each leader, how much more its members would lose without it.
fn assign_to_leaders(costs: &[Vec<MergeCost>], leaders: &[usize]) -> (Vec<usize>, Vec<f32>) {
    let mut leader_of = Vec::with_capacity(costs.len());
    let mut removal_losses = vec![0.0; costs.len()];
    for (member, member_costs) in costs.iter().enumerate() {
        let loss = |leader: usize| member_costs[leader].loss;
        let cheapest_except = |excluded: Option<usize>| {
            let others = leaders.iter().copied().filter(|&leader| Some(leader) != excluded);
            others.min_by(|&a, &b| loss(a).total_cmp(&loss(b)))
        };
        let best = if leaders.contains(&member) { member } else { cheapest_except(None).unwrap_or_default() };
        removal_losses[best] += cheapest_except(Some(best)).map_or(f32::INFINITY, |second| loss(second) - loss(best));
        leader_of.push(best);
    }
    (leader_of, removal_losses)
}
