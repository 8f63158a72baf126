//! Baking a cluster of materials into one material with texture atlases.
//!
//! There is an atlas for each texture slot in which the members differ or have textures. All of a cluster's atlases
//! have the same layout, since they share one set of UVs.

use glam::{UVec2, Vec2, Vec4};

use super::animation::MaterialAnimation;
use super::clusters::Cluster;
use super::cost::MergeCost;
use super::merged::{ATLAS_SLOTS, MergedMaterial, TexelTransform, merged_vertex_color};
use super::patches::{self, ALIGNMENT, AtlasLayout, Patch, PatchPlacement};
use crate::blend::MaterialProperty;
use crate::error::Result;
use crate::memory::ensure_available;
use crate::mesh::{Image, Material, Shading, Texture, TextureSlot, Wrap, to_texel};
use crate::model::ModelData;
use crate::optimize::draft::ModelDraft;
use crate::optimize::optimizer::Optimizer;
use crate::optimize::textures::encode_png;
use crate::optimize::visibility::Visibility;
use crate::raster::Sampler;
use crate::shading::Uploads;

/// The base colour atlases may take this fraction of the model's texel budget. Clusters divide it by importance.
const BASE_COLOR_BUDGET_FRACTION: f32 = 0.85;
/// However unimportant a cluster is, it counts as having this fraction of the model's importance.
const MIN_IMPORTANCE_FRACTION: f32 = 0.03;
/// An atlas has at most this many times the texels of its members' textures. Without a limit, tiled textures and
/// enlarged pixel art could fill an atlas of any size.
const MAX_GROWTH: u64 = 2;
/// [`MAX_GROWTH`] does not apply up to this many texels.
const ALWAYS_ALLOWED_TEXELS: u64 = 1 << 20;
/// A member's texture is decoded at no more than this size.
const MAX_SOURCE_SIDE: u32 = 4096;
/// The sampling footprint, as a fraction of an atlas texel. It is below 1 because trilinear filtering blurs.
const FOOTPRINT_SCALE: f32 = 0.75;

/// The inputs for baking one cluster.
pub(super) struct AtlasJob<'a> {
    pub cluster: &'a Cluster,
    /// The leader's properties that expressions will still change on the merged material.
    pub animated_properties: &'a [MaterialProperty],
    /// One for each of the draft's materials.
    pub animations: &'a [MaterialAnimation],
    pub uploads: &'a Uploads,
    pub visibility: &'a Visibility,
    /// The budget for all of the model's textures.
    pub max_texels: u64,
    /// This job's fraction of what is left of the stage.
    pub progress_fraction: f32,
}

/// Adds the atlases to the draft, moves the members' UVs into them, and returns the merged material.
pub(super) fn bake(draft: &mut ModelDraft<'_>, job: &AtlasJob<'_>, optimizer: &mut Optimizer<'_>) -> Result<Material> {
    let members = &job.cluster.members;
    let data = &draft.data;
    let materials: Vec<&Material> = members.iter().map(|&member| &data.materials[member]).collect();
    let layout = AtlasLayout::new(draft, job.visibility, members, max_atlas_texels(job, &materials, data))?;
    let leader = &data.materials[job.cluster.leader];
    let mut merged = MergedMaterial::new(leader, &materials, job.animated_properties, draft.height);

    let mut images = Vec::new();
    let mut shade_shares_base_atlas = false;
    for slot in ATLAS_SLOTS {
        let transform = |(&member, cost): (&usize, &MergeCost)| {
            merged.texel_transform(&data.materials[member], !job.animations[member].is_static(), cost.gains, slot)
        };
        let transforms: Option<Vec<TexelTransform>> = members.iter().zip(&job.cluster.costs).map(transform).collect();
        let Some(transforms) = transforms else { continue };
        if transforms.iter().all(|transform| transform.source.is_none() && *transform == transforms[0]) {
            merged.set_constant(slot, transforms[0].apply(Vec4::ZERO));
        } else if slot == TextureSlot::Shade && materials.iter().all(|member| shade_uses_base_texture(member, leader)) {
            merged.material.mtoon.shade_color = leader.mtoon.shade_color;
            shade_shares_base_atlas = true;
        } else {
            let painter = AtlasPainter { data, job, layout: &layout, slot };
            images.push((slot, painter.paint(&transforms, optimizer)?));
        }
    }
    let mut material = Material { name: format!("{} (atlas)", leader.name), ..merged.material };
    let nearest = materials.iter().all(|member| patches::is_pixel_art(member, data));

    for (slot, image) in images {
        let data = &mut draft.data;
        material.textures.insert(slot, MergedMaterial::binding(slot, data.textures.len() as u32));
        let texture =
            Texture { image: Some(data.images.len() as u32), wrap: [Wrap::Clamp; 2], nearest, skips_mips: false };
        data.textures.push(texture);
        data.images.push(image);
    }
    if shade_shares_base_atlas && let Some(&base) = material.textures.get(&TextureSlot::BaseColor) {
        material.textures.insert(TextureSlot::Shade, base);
    }
    layout.move_uvs(draft);
    merge_vertex_colors(draft, members);
    Ok(material)
}

/// The most texels that a cluster's largest atlas may have.
fn max_atlas_texels(job: &AtlasJob<'_>, members: &[&Material], data: &ModelData) -> u64 {
    let importance = |material: usize| job.visibility.materials[material].importance;
    let total_importance: f32 = (0..job.visibility.materials.len()).map(importance).sum();
    let cluster_importance: f32 = job.cluster.members.iter().copied().map(importance).sum();
    let importance_fraction = (cluster_importance / total_importance).max(MIN_IMPORTANCE_FRACTION);
    let by_budget = (job.max_texels as f32 * BASE_COLOR_BUDGET_FRACTION * importance_fraction) as u64;
    let source_texels: u64 = members.iter().map(|member| largest_texture_texels(member, data)).sum();
    by_budget.min((MAX_GROWTH * source_texels).max(ALWAYS_ALLOWED_TEXELS))
}

fn largest_texture_texels(member: &Material, data: &ModelData) -> u64 {
    let images = member.textures.values().filter_map(|binding| data.textures[binding.texture as usize].image);
    let sizes = images.filter_map(|image| data.images[image as usize].size);
    sizes.map(|[width, height]| u64::from(width) * u64::from(height)).max().unwrap_or(0)
}

/// Whether a member's shade is its base texture times the leader's shade colour, as on most toon avatars. If all
/// members' are, the shade slot can reuse the base colour atlas.
fn shade_uses_base_texture(member: &Material, leader: &Material) -> bool {
    let base = member.textures.get(&TextureSlot::BaseColor);
    member.shading == Shading::Mtoon
        && member.base_color[..3] == [1.0; 3]
        && member.mtoon.shade_color == leader.mtoon.shade_color
        && base.is_some()
        && member.textures.get(&TextureSlot::Shade) == base
}

/// Changes the members' vertex colours to those that the merged material needs.
fn merge_vertex_colors(draft: &mut ModelDraft<'_>, members: &[usize]) {
    let member_by_submesh: Vec<Option<&Material>> = draft
        .submeshes
        .iter()
        .map(|submesh| members.contains(&submesh.material).then(|| &draft.data.materials[submesh.material]))
        .collect();
    for vertex in &mut draft.vertices {
        if let Some(member) = member_by_submesh[vertex.submesh as usize] {
            vertex.color = merged_vertex_color(member, vertex.color.into()).into();
        }
    }
}

/// Paints the atlas of one texture slot.
struct AtlasPainter<'a> {
    data: &'a ModelData,
    job: &'a AtlasJob<'a>,
    layout: &'a AtlasLayout,
    slot: TextureSlot,
}

impl AtlasPainter<'_> {
    /// Paints and encodes the atlas. `transforms` has an entry for each of the cluster's members.
    fn paint(&self, transforms: &[TexelTransform], optimizer: &mut Optimizer<'_>) -> Result<Image> {
        let members: Vec<(usize, TexelTransform)> =
            self.job.cluster.members.iter().copied().zip(transforms.iter().copied()).collect();
        let divisor = self.divisor(&members);
        let size = self.layout.size / divisor;
        // Four copies' worth: the painted patches, the atlas, and the PNG encoder's input and output.
        ensure_available(4 * size_of::<[u8; 4]>() as u64 * u64::from(size.element_product()), "an atlas")?;
        // The number of atlases is not known ahead, so each takes half of the job's fraction.
        let progress_fraction = self.job.progress_fraction / 2.0;
        let painted = optimizer.parallel_map(&members, progress_fraction, |&(member, transform)| {
            self.paint_member(member, transform, divisor)
        })?;

        // Small mips blend the gaps into the patches, so the gaps get the patches' mean colour.
        let background = mean_texel(painted.iter().flatten().flat_map(|(_, texels)| texels));
        let mut atlas = vec![background; size.element_product() as usize];
        for (placement, texels) in painted.into_iter().flatten() {
            let corner = placement.corner / divisor;
            let width = (placement.size.x / divisor) as usize;
            for (y, row) in (corner.y..).zip(texels.chunks_exact(width)) {
                atlas[(y * size.x + corner.x) as usize..][..width].copy_from_slice(row);
            }
        }
        encode_png(&format!("{:?} atlas", self.slot), size.into(), &atlas)
    }

    fn patches_of(&self, member: usize) -> impl Iterator<Item = &(Patch, PatchPlacement)> {
        self.layout.patches.iter().filter(move |(patch, _)| patch.material == member)
    }

    /// The factor by which this atlas's sides can be smaller than the layout's with no loss of detail: 1, 2 or 4. The
    /// base colour is always at full size.
    fn divisor(&self, members: &[(usize, TexelTransform)]) -> u32 {
        // The most source texels that any patch puts along one texel of the layout.
        let mut max_density_ratio = 0.0_f32;
        for &(member, transform) in members {
            let Some(binding) = transform.source.and_then(|slot| self.data.materials[member].textures.get(&slot))
            else {
                continue;
            };
            for (_, placement) in self.patches_of(member) {
                let density_ratio = patches::texel_density(binding, self.data) / placement.density;
                max_density_ratio = max_density_ratio.max(density_ratio.max_element());
            }
        }
        let is_lossless =
            |divisor: &u32| self.slot != TextureSlot::BaseColor && max_density_ratio * *divisor as f32 <= 1.0;
        [ALIGNMENT, ALIGNMENT / 2].into_iter().find(is_lossless).unwrap_or(1)
    }

    /// Resamples a member's texture into each of its patches, and returns each patch's texels in rows.
    fn paint_member(
        &self,
        member: usize,
        transform: TexelTransform,
        divisor: u32,
    ) -> Result<Vec<(PatchPlacement, Vec<[u8; 4]>)>> {
        let material = &self.data.materials[member];
        let upload = transform.source.and_then(|slot| self.job.uploads.of_material(member as u32)[slot as usize]);
        let decode =
            |upload: u32| Sampler::decode(self.job.uploads, upload as usize, &self.data.images, MAX_SOURCE_SIDE);
        let sampler = upload.map(decode).transpose()?.map(|(sampler, _)| sampler);
        let source = transform.source.and_then(|slot| material.textures.get(&slot)).zip(sampler.as_ref());
        let encode = |texel: Vec4| to_texel(transform.apply(texel), self.slot.is_color());

        let paint_patch = |(patch, placement): &(Patch, PatchPlacement)| {
            let size = placement.size / divisor;
            let (binding, sampler) = match source {
                Some((binding, sampler)) if binding.uv_set == patches::uv_set(material) => (binding, sampler),
                // The slot is a constant, or its texture is on the other UV set and has no rectangle in this layout.
                // Such a texture is reduced to its mean colour.
                _ => {
                    let mean = source.map_or(Vec4::ZERO, |(_, sampler)| sampler.mean());
                    return (*placement, vec![encode(mean); size.element_product() as usize]);
                }
            };
            let matrix = binding.uv_matrix();
            // The size of an atlas texel in the mesh's UVs, and the UV at the centre of the patch's first texel.
            let step = divisor as f32 / placement.density;
            let first_uv =
                patch.min_uv + (placement.corner.as_vec2() - placement.origin) / placement.density + 0.5 * step;
            let [right, down] = [Vec2::X, Vec2::Y].map(|axis| matrix.transform_vector2(FOOTPRINT_SCALE * step * axis));
            let texel = |index: u32| {
                let position = UVec2::new(index % size.x, index / size.x);
                let uv = matrix.transform_point2(first_uv + position.as_vec2() * step);
                encode(sampler.sample([uv, uv + right, uv + down]))
            };
            (*placement, (0..size.element_product()).map(texel).collect())
        };
        Ok(self.patches_of(member).map(paint_patch).collect())
    }
}

fn mean_texel<'a>(texels: impl Iterator<Item = &'a [u8; 4]>) -> [u8; 4] {
    let mut sums = [0_u64; 4];
    let mut count = 0;
    for texel in texels {
        sums = std::array::from_fn(|channel| sums[channel] + u64::from(texel[channel]));
        count += 1;
    }
    sums.map(|sum| (sum / count.max(1)) as u8)
}
