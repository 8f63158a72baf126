//! Choosing which materials share an atlas, as a facility location problem solved by reverse greedy.
//!
//! Each material starts as a leader. The leader whose members lose least by joining others then steps down, until the
//! slots fit. A member's loss is measured, by shading pixels that showed it both ways.

use std::collections::HashSet;

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::animation::Animation;
use super::backs::Room;
use super::fold::{Fold, Gains, SLOTS};
use crate::error::Result;
use crate::math::Space;
use crate::mesh::{AlphaMode, Material, Shading, TextureSlot};
use crate::optimize::draft::Draft;
use crate::optimize::exposure::{Exposure, Previews, Sample};
use crate::optimize::optimizer::Optimizer;
use crate::raster::shading::{self, Lighting, Pixel};
use crate::raster::to_srgb;
use crate::shading::{Draw, MaterialConstants, SlotUploads};

/// Only this many materials, the most important, can lead.
const MAX_LEADERS: usize = 128;

/// Losses are mean squared differences of sRGB, from 0 to 1, times importance. These are of things that no pixel measures:
/// being resampled, a back face that appears or goes, and a pixel of outline that does.
const RESAMPLING_LOSS: f32 = 2e-5;
const BACK_FACE_LOSS: f32 = 0.1;
const OUTLINE_LOSS: f32 = 0.1;
/// Losing an animation counts as this loss over the whole avatar, which is more than any change of shading.
const ANIMATION_LOSS: f32 = 2.0;
/// What shows through a pixel is taken to differ from it by this much.
const BACKGROUND_CONTRAST: f32 = 0.5;
/// An outline covers this fraction of a surface, for each of the avatar's heights in its width.
const OUTLINE_COVER: f32 = 30.0;

/// The gains that are tried.
const GAINS: [f32; 10] = [1.0, 0.8, 0.64, 0.5, 0.4, 0.3, 0.22, 0.15, 0.1, 0.05];

/// Materials that become one.
pub(super) struct Cluster {
    pub leader: usize,
    /// Two or more, the leader among them.
    pub members: Vec<usize>,
    /// For each member.
    pub prices: Vec<Price>,
}

impl Cluster {
    /// Whether the leader's binds, on the merged material, do all that the members' did.
    pub fn keeps_animation(&self, animations: &[Animation], materials: &[Material]) -> bool {
        let (leader, mut others) = (self.leader, self.members.iter().filter(|&&member| member != self.leader));
        others.all(|&member| animations[leader].survives(&materials[leader], &materials[member], &animations[member]))
    }
}

/// What a material gives up to join a leader.
#[derive(Clone, Copy, Default)]
pub(super) struct Price {
    /// Those at which it gives up least.
    pub gains: Gains,
    /// The root mean square of the change in its sRGB, from 0 to 1.
    pub difference: f32,
    loss: f32,
}

/// None if the slots fit already. If they never can, it merges all that it can.
pub(super) fn choose(judge: &Judge<'_>, max_slots: usize, optimizer: &mut Optimizer<'_>) -> Result<Vec<Cluster>> {
    let Judge { draft, exposure, .. } = judge;
    let parts = draft.triangles.iter().map(|triangle| draft.part_of(triangle));
    let slots: HashSet<(usize, usize)> = parts.map(|part| (draft.groups[part.mesh], part.material)).collect();
    if slots.len() <= max_slots {
        return Ok(Vec::new());
    }
    let mut drawn: Vec<usize> = slots.iter().map(|&(_, material)| material).collect();
    drawn.sort_unstable();
    drawn.dedup();
    drawn.sort_by(|&a, &b| exposure.materials[b].importance.total_cmp(&exposure.materials[a].importance));
    // Only an unblended material can lead the others.
    let unblended = drawn.iter().position(|&index| draft.data.materials[index].alpha_mode != AlphaMode::Blend);
    drawn.swap(0, unblended.unwrap_or(0));

    let candidates = &drawn[..drawn.len().min(MAX_LEADERS)];
    let prices: Vec<Vec<Price>> = optimizer
        .map(&drawn, 0.05, |&member| Ok(candidates.iter().map(|&leader| judge.price(member, leader)).collect()))?;

    // Here a material is its index in `drawn`.
    let mut ranks = vec![0; draft.data.materials.len()];
    for (rank, &material) in drawn.iter().enumerate() {
        ranks[material] = rank;
    }
    let mut leaders: Vec<usize> = (0..candidates.len()).collect();
    let slot_count = |choices: &[usize]| {
        slots.iter().map(|&(group, material)| (group, choices[ranks[material]])).collect::<HashSet<_>>().len()
    };
    let mut choices = loop {
        let (choices, regrets) = assign(&prices, &leaders);
        let weakest = leaders.iter().copied().min_by(|&a, &b| regrets[a].total_cmp(&regrets[b]));
        match weakest.filter(|&leader| slot_count(&choices) > max_slots && regrets[leader].is_finite()) {
            Some(weakest) => leaders.retain(|&leader| leader != weakest),
            None => break choices,
        }
    };

    // A merge across toggles may have freed no slot.
    for member in 0..candidates.len() {
        let leader = std::mem::replace(&mut choices[member], member);
        if slot_count(&choices) > max_slots {
            choices[member] = leader;
        }
    }

    let cluster = |leader: usize| {
        let members = (0..drawn.len()).filter(|&member| choices[member] == leader);
        let (members, prices) = members.map(|member| (drawn[member], prices[member][leader])).unzip();
        Cluster { leader: drawn[leader], members, prices }
    };
    Ok(leaders.into_iter().map(cluster).filter(|cluster| cluster.members.len() > 1).collect())
}

/// Returns each material's cheapest leader, and for each leader, how much more its members would lose without it.
fn assign(prices: &[Vec<Price>], leaders: &[usize]) -> (Vec<usize>, Vec<f32>) {
    let mut regrets = vec![0.0; prices.len()];
    let choose = |(member, prices): (usize, &Vec<Price>)| {
        let cheapest = |except: Option<usize>| {
            let others = leaders.iter().copied().filter(|&leader| Some(leader) != except);
            others.min_by(|&a, &b| prices[a].loss.total_cmp(&prices[b].loss))
        };
        let best = if leaders.contains(&member) { member } else { cheapest(None).unwrap_or_default() };
        regrets[best] += cheapest(Some(best)).map_or(f32::INFINITY, |second| prices[second].loss - prices[best].loss);
        best
    };
    (prices.iter().enumerate().map(choose).collect(), regrets)
}

/// What prices a material's joining another.
pub(super) struct Judge<'a> {
    pub draft: &'a Draft<'a>,
    pub previews: &'a Previews,
    pub exposure: &'a Exposure,
    pub animations: &'a [Animation],
    pub room: &'a Room,
}

impl Judge<'_> {
    fn price(&self, member_index: usize, leader_index: usize) -> Price {
        let materials = &self.draft.data.materials;
        let (member, leader) = (&materials[member_index], &materials[leader_index]);
        if member_index == leader_index {
            return Price::default();
        }
        // Blended triangles are not sorted, so a solid surface among them would be drawn inside out.
        if leader.alpha_mode == AlphaMode::Blend && member.alpha_mode != AlphaMode::Blend {
            return Price { loss: f32::INFINITY, ..Price::default() };
        }
        let exposure = &self.exposure.materials[member_index];
        let gains = self.best_gains(member_index, leader_index);
        let mut squared = self.shading_loss(member_index, leader_index, gains) + self.outline_loss(member, leader);
        let gets_back = member.double_sided && self.room.holds_back_of(member_index);
        if member.double_sided != leader.double_sided && !gets_back {
            squared += BACK_FACE_LOSS * exposure.back_importance / exposure.importance.max(f32::MIN_POSITIVE);
        }
        let mut loss = (squared + RESAMPLING_LOSS) * exposure.importance;

        let (members, leaders) = (&self.animations[member_index], &self.animations[leader_index]);
        if !leaders.survives(leader, member, members) {
            let total: f32 = self.exposure.materials.iter().map(|material| material.importance).sum();
            let lost = [members, leaders].into_iter().filter(|animation| !animation.is_none()).count();
            loss += ANIMATION_LOSS * total * lost as f32;
        }
        Price { gains, difference: squared.sqrt(), loss: if loss.is_finite() { loss } else { f32::MAX } }
    }

    /// By coordinate descent.
    fn best_gains(&self, member: usize, leader: usize) -> Gains {
        let [from, to] = [member, leader].map(|index| self.draft.data.materials[index].shading);
        let mut gains = Gains::default();
        if from != to && from != Shading::Unlit {
            let best = |tries: [Gains; GAINS.len()]| {
                let losses = tries.map(|gains| (self.shading_loss(member, leader, gains), gains));
                losses.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Gains::default(), |(_, gains)| gains)
            };
            gains = best(GAINS.map(|gain| Gains { lit: gain, shade: gain }));
            gains = best(GAINS.map(|shade| Gains { shade, ..gains }));
            gains = best(GAINS.map(|lit| Gains { lit, ..gains }));
        }
        gains
    }

    fn outline_loss(&self, member: &Material, leader: &Material) -> f32 {
        let height = self.draft.height;
        let cover = (OUTLINE_COVER * member.outline_length(height) / height).min(1.0);
        let [members, leaders] =
            [member, leader].map(|material| to_srgb(Vec3::from(material.mtoon.outline_color).extend(1.0)));
        cover
            * if leader.outline_length(height) > 0.0 {
                (members - leaders).abs().max_element().powi(2)
            } else {
                OUTLINE_LOSS
            }
    }

    fn shading_loss(&self, member_index: usize, leader_index: usize, gains: Gains) -> f32 {
        let materials = &self.draft.data.materials;
        let (member, leader) = (&materials[member_index], &materials[leader_index]);
        let fold = Fold::new(leader, &[leader, member], &[], self.draft.height);
        let mut merged = fold.material.clone();
        merged.textures.extend(SLOTS.map(|slot| (slot, Fold::binding(slot, 0))));
        let (original, merged) = (Shader::new(member), Shader::new(&merged));

        let samples = &self.exposure.materials[member_index].samples;
        let loss = |(index, sample): (usize, &Sample)| {
            let texel = |slot| self.previews.texel(member_index, member, slot, sample.uvs);
            let matcap = |index: usize| {
                let uv = shading::matcap_uv(&original.constants, sample.normal, sample.to_eye, Vec3::Y);
                let disc = glam::Vec2::splat(0.5) + 0.5 * uv;
                self.previews.sampler(index, TextureSlot::Matcap).map(|matcap| matcap.sample([disc; 3]))
            };
            // From above, and from either side in turn.
            let side = sample.to_eye.cross(Vec3::Y) * if index % 2 == 0 { 1.0 } else { -1.0 };
            let to_light = (sample.to_eye + side + Vec3::Y).normalize_or(Vec3::Y);
            let before = original.shade(sample, sample.color, to_light, |slot| match slot {
                TextureSlot::Matcap => matcap(member_index),
                _ => texel(slot),
            });
            let color = if member.shading == Shading::Mtoon { Vec4::ONE } else { sample.color };
            let after = merged.shade(sample, color, to_light, |slot| match slot {
                TextureSlot::Matcap => matcap(leader_index),
                _ => fold
                    .term(member, false, gains, slot)
                    .map(|term| term.apply(term.source.and_then(texel).unwrap_or_default())),
            });
            let color_change = (before.xyz() - after.xyz()).abs().max_element() * before.w.min(after.w);
            (color_change + BACKGROUND_CONTRAST * (before.w - after.w).abs()).powi(2)
        };
        samples.iter().enumerate().map(loss).sum::<f32>() / samples.len().max(1) as f32
    }
}

/// A material, ready for the software shader.
struct Shader {
    constants: MaterialConstants,
    draw: Draw,
}

impl Shader {
    fn new(material: &Material) -> Self {
        let mut draws = Draw::of_submesh(0, 0, 0, material, SlotUploads::default());
        let draw = draws.next().expect("every material draws its surface");
        // With no binding for it, the matcap's UVs stay a disc around 0.
        let mut material = material.clone();
        material.textures.remove(&TextureSlot::Matcap);
        Self { constants: MaterialConstants::new(&material, &Space::Gltf.outward()), draw }
    }

    /// sRGB with straight alpha.
    fn shade(&self, sample: &Sample, color: Vec4, to_light: Vec3, texel: impl Fn(TextureSlot) -> Option<Vec4>) -> Vec4 {
        let pixel = Pixel { normal: sample.normal, to_eye: sample.to_eye, vertex_color: color };
        let color = shading::shade(&self.constants, &self.draw, &pixel, &Lighting::studio(to_light), texel);
        to_srgb(color.filter(|color| color.is_finite()).unwrap_or_default().clamp(Vec4::ZERO, Vec4::ONE))
    }
}
