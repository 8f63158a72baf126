//! Painting a cluster's atlases: one image for each slot in which its members differ or have textures.

use glam::{UVec2, Vec2, Vec4};

use super::animation::Animation;
use super::clusters::{Cluster, Price};
use super::fold::{Fold, SLOTS, Term};
use super::patches::{self, CELL, Layout, Patch, Placement};
use crate::blend::MaterialProperty;
use crate::error::Result;
use crate::memory::ensure_available;
use crate::mesh::{Image, Material, Shading, Texture, TextureSlot, Wrap, to_texel};
use crate::model::ModelData;
use crate::optimize::draft::Draft;
use crate::optimize::exposure::Exposure;
use crate::optimize::optimizer::Optimizer;
use crate::optimize::textures::png;
use crate::raster::Sampler;
use crate::shading::Uploads;

/// The base colour's atlases may take this fraction of the texels that all textures may have. Each has a share of that by
/// its importance.
const BASE_COLOR_SHARE: f32 = 0.85;
const LEAST_SHARE: f32 = 0.03;
/// Tiles and pixel art could fill any atlas. Past the second number of texels, it has at most this many times the members'.
const MAX_GROWTH: u64 = 2;
const FREE_TEXELS: u64 = 1 << 20;
/// A member's texture is decoded at no more than this size.
const MAX_SOURCE_SIDE: u32 = 4096;
/// Trilinear filtering blurs, so it is given a footprint this much smaller than an atlas's texel.
const SHARPNESS: f32 = 0.75;

pub(super) struct Job<'a> {
    pub cluster: &'a Cluster,
    /// The leader's properties that expressions will go on changing.
    pub pinned: &'a [MaterialProperty],
    pub animations: &'a [Animation],
    pub uploads: &'a Uploads,
    pub exposure: &'a Exposure,
    /// Of all the model's textures.
    pub max_texels: u64,
    /// Its part of what is left of the stage.
    pub fraction: f32,
}

/// Adds the atlases to the draft, moves the members' UVs into them, and returns the merged material.
pub(super) fn bake(draft: &mut Draft<'_>, job: &Job<'_>, optimizer: &mut Optimizer<'_>) -> Result<Material> {
    let members = &job.cluster.members;
    let data = &draft.data;
    let materials: Vec<&Material> = members.iter().map(|&member| &data.materials[member]).collect();
    let source_texels: u64 = materials.iter().map(|member| largest_texture(member, data)).sum();
    let importance = |material: usize| job.exposure.materials[material].importance;
    let total: f32 = (0..job.exposure.materials.len()).map(importance).sum();
    let share = (members.iter().copied().map(importance).sum::<f32>() / total).max(LEAST_SHARE);
    let by_budget = (job.max_texels as f32 * BASE_COLOR_SHARE * share) as u64;
    let max_texels = by_budget.min((MAX_GROWTH * source_texels).max(FREE_TEXELS));
    let layout = Layout::new(draft, job.exposure, members, max_texels)?;
    let leader = &data.materials[job.cluster.leader];
    let mut fold = Fold::new(leader, &materials, job.pinned, draft.height);

    let mut images = Vec::new();
    let mut shades_with_base = false;
    for slot in SLOTS {
        let term = |(&member, price): (&usize, &Price)| {
            fold.term(&data.materials[member], !job.animations[member].is_none(), price.gains, slot)
        };
        let Some(terms) = members.iter().zip(&job.cluster.prices).map(term).collect::<Option<Vec<Term>>>() else {
            continue;
        };
        if terms.iter().all(|term| term.source.is_none() && *term == terms[0]) {
            fold.set_constant(slot, terms[0].apply(Vec4::ZERO));
        } else if slot == TextureSlot::Shade && materials.iter().all(|member| shades_alike(member, leader)) {
            fold.material.mtoon.shade_color = leader.mtoon.shade_color;
            shades_with_base = true;
        } else {
            images.push((slot, Painter { data, job, layout: &layout, slot }.paint(&terms, optimizer)?));
        }
    }
    let mut merged = Material { name: format!("{} (atlas)", leader.name), ..fold.material };
    let nearest = materials.iter().all(|member| patches::is_pixel_art(member, data));

    for (slot, image) in images {
        let data = &mut draft.data;
        merged.textures.insert(slot, Fold::binding(slot, data.textures.len() as u32));
        let texture =
            Texture { image: Some(data.images.len() as u32), wrap: [Wrap::Clamp; 2], nearest, skips_mips: false };
        data.textures.push(texture);
        data.images.push(image);
    }
    if let Some(&base) = merged.textures.get(&TextureSlot::BaseColor).filter(|_| shades_with_base) {
        merged.textures.insert(TextureSlot::Shade, base);
    }
    layout.move_uvs(draft);
    whiten_toon_vertices(draft, members);
    Ok(merged)
}

/// In texels.
fn largest_texture(member: &Material, data: &ModelData) -> u64 {
    let images = member.textures.values().filter_map(|binding| data.textures[binding.texture as usize].image);
    let sizes = images.filter_map(|image| data.images[image as usize].size);
    sizes.map(|[width, height]| u64::from(width) * u64::from(height)).max().unwrap_or(0)
}

/// Whether a member's shade is its base texture times the leader's shade colour, as most toon avatars' is.
fn shades_alike(member: &Material, leader: &Material) -> bool {
    let base = member.textures.get(&TextureSlot::BaseColor);
    member.shading == Shading::Mtoon
        && member.base_color[..3] == [1.0; 3]
        && member.mtoon.shade_color == leader.mtoon.shade_color
        && base.is_some()
        && member.textures.get(&TextureSlot::Shade) == base
}

/// MToon ignores vertex colours, and the merged material may not.
fn whiten_toon_vertices(draft: &mut Draft<'_>, members: &[usize]) {
    let is_toon = |material: usize| draft.data.materials[material].shading == Shading::Mtoon;
    let whitens: Vec<bool> =
        draft.parts.iter().map(|part| members.contains(&part.material) && is_toon(part.material)).collect();
    for vertex in draft.vertices.iter_mut().filter(|vertex| whitens[vertex.part as usize]) {
        vertex.color = [1.0; 4];
    }
}

/// Of one slot's atlas.
struct Painter<'a> {
    data: &'a ModelData,
    job: &'a Job<'a>,
    layout: &'a Layout,
    slot: TextureSlot,
}

impl Painter<'_> {
    /// `terms` are the members', in order.
    fn paint(&self, terms: &[Term], optimizer: &mut Optimizer<'_>) -> Result<Image> {
        let members: Vec<(usize, Term)> = self.job.cluster.members.iter().copied().zip(terms.iter().copied()).collect();
        let divisor = self.divisor(&members);
        let size = self.layout.size / divisor;
        // The atlas, its patches, and its bytes as they are encoded.
        ensure_available(4 * size_of::<[u8; 4]>() as u64 * u64::from(size.element_product()), "an atlas")?;
        let fraction = self.job.fraction / 2.0;
        let painted = optimizer.map(&members, fraction, |&(member, term)| self.paint_member(member, term, divisor))?;

        // Far mips blend what lies between patches into them, so that is their mean.
        let mut atlas =
            vec![mean(painted.iter().flatten().flat_map(|(_, texels)| texels)); size.element_product() as usize];
        for (placement, texels) in painted.into_iter().flatten() {
            let (corner, width) = (placement.corner / divisor, (placement.size.x / divisor) as usize);
            for (y, row) in (corner.y..).zip(texels.chunks_exact(width)) {
                atlas[(y * size.x + corner.x) as usize..][..width].copy_from_slice(row);
            }
        }
        png(&format!("{:?} atlas", self.slot), size.into(), &atlas)
    }

    fn patches_of(&self, member: usize) -> impl Iterator<Item = &(Patch, Placement)> {
        self.layout.patches.iter().filter(move |(patch, _)| patch.material == member)
    }

    /// How many times smaller than the layout this atlas can be, along each side, and lose nothing.
    fn divisor(&self, members: &[(usize, Term)]) -> u32 {
        let mut needed = 0.0_f32;
        for &(member, term) in members {
            let Some(binding) = term.source.and_then(|slot| self.data.materials[member].textures.get(&slot)) else {
                continue;
            };
            for (_, placement) in self.patches_of(member) {
                needed = needed.max((patches::density(binding, self.data) / placement.density).max_element());
            }
        }
        let is_enough = |divisor: &u32| self.slot != TextureSlot::BaseColor && needed * *divisor as f32 <= 1.0;
        [CELL, CELL / 2].into_iter().find(is_enough).unwrap_or(1)
    }

    fn paint_member(&self, member: usize, term: Term, divisor: u32) -> Result<Vec<(Placement, Vec<[u8; 4]>)>> {
        let material = &self.data.materials[member];
        let upload = term.source.and_then(|slot| self.job.uploads.of_material(member as u32)[slot as usize]);
        let decode =
            |upload: u32| Sampler::decode(self.job.uploads, upload as usize, &self.data.images, MAX_SOURCE_SIDE);
        let sampler = upload.map(decode).transpose()?.map(|(sampler, _)| sampler);
        let source = term.source.and_then(|slot| material.textures.get(&slot)).zip(sampler.as_ref());
        let encode = |texel: Vec4| to_texel(term.apply(texel), self.slot.is_color());

        let paint_patch = |(patch, placement): &(Patch, Placement)| {
            let size = placement.size / divisor;
            let (binding, sampler) = match source {
                Some((binding, sampler)) if binding.uv_set == patches::uv_set(material) => (binding, sampler),
                // A texture on the other UV set has no rectangle here, and leaves its mean.
                _ => {
                    let mean = source.map_or(Vec4::ZERO, |(_, sampler)| sampler.mean());
                    return (*placement, vec![encode(mean); size.element_product() as usize]);
                }
            };
            let (matrix, step) = (binding.uv_matrix(), divisor as f32 / placement.density);
            let first = patch.low + (placement.corner.as_vec2() - placement.origin) / placement.density + 0.5 * step;
            let [right, down] = [Vec2::X, Vec2::Y].map(|axis| matrix.transform_vector2(SHARPNESS * step * axis));
            let texel = |index: u32| {
                let uv = matrix.transform_point2(first + UVec2::new(index % size.x, index / size.x).as_vec2() * step);
                encode(sampler.sample([uv, uv + right, uv + down]))
            };
            (*placement, (0..size.element_product()).map(texel).collect())
        };
        Ok(self.patches_of(member).map(paint_patch).collect())
    }
}

fn mean<'a>(texels: impl Iterator<Item = &'a [u8; 4]>) -> [u8; 4] {
    let (mut sums, mut count) = ([0_u64; 4], 0);
    for texel in texels {
        sums = std::array::from_fn(|channel| sums[channel] + u64::from(texel[channel]));
        count += 1;
    }
    sums.map(|sum| (sum / count.max(1)) as u8)
}
