//! Computes the stats by which a validated model is rated. No image is decoded, and no count that the file declares is
//! trusted.
//!
//! Several metrics have a second term, which is above the plain count only for a file that hides its cost elsewhere.

use std::collections::BTreeSet;

use super::ModelData;
use super::size_bounds::SizeBounds;
use crate::mesh::{Geometry, Image};
use crate::rating::{AvatarMeshStats, Metric};
use crate::shading::Uploads;
use crate::skeleton::Rig;
use crate::skinning::MorphPatches;

const MIB: u64 = 1 << 20;

/// An image whose size cannot be read is assumed to have this many texels for each byte, as a well compressed one does.
const UNKNOWN_TEXELS_PER_BYTE: u64 = 8;
/// Thumbnails, unused images and second uploads of an image are ordinary, so they count only once all the images
/// together have more texels than this.
const FREE_TEXELS: u64 = 24 << 20;
/// Morphs are stored and applied in blocks of vertices, so scattered deltas cost more. Beyond [`FREE_MORPH_BYTES`],
/// this many bytes of blocks count as one delta.
const BYTES_PER_DELTA: u64 = 24;
const FREE_MORPH_BYTES: u64 = 4 * MIB;
/// The memory counted for a material: its constants, and the copies that a bake and a host's loader make.
pub(super) const MATERIAL_BYTES: usize = 1536;
/// If reading a file takes more than [`FREE_READING_BYTES`], its rated size is at least those bytes divided by this.
const READING_FACTOR: u64 = 3;
const FREE_READING_BYTES: u64 = 96 * MIB;
/// This many joints take about as much of a frame as one node.
const JOINTS_PER_NODE: usize = 8;

impl ModelData {
    /// Measures every metric. The data must be in the library's space. `reading_bytes` is the size of the file plus all
    /// that was decoded from it.
    pub fn measure_stats(&self, rig: &Rig, reading_bytes: u64) -> AvatarMeshStats {
        let size_by_reading = if reading_bytes > FREE_READING_BYTES { reading_bytes / READING_FACTOR } else { 0 };
        let geometry = &self.geometry;
        let skin_joints = &self.joints[..self.joints.len() - self.rigid_joints as usize];
        let constraint_costs = self.constraints.iter().map(|constraint| constraint.cost(&rig.hierarchy));
        let size_bounds = SizeBounds::measure(self, geometry, rig);
        // A stored simplified mesh is drawn too. It counts only if it has over twice the area, which an honest one does
        // not.
        let stored_area =
            self.simplified.as_ref().map_or(0.0, |simplified| SizeBounds::measure(self, simplified, rig).area / 2.0);
        let height =
            rig.humanoid.as_ref().map_or(size_bounds.extent, |humanoid| humanoid.eye_height()).max(f32::MIN_POSITIVE);
        // Only an overflow gives NaN.
        let rounded_up = |ratio: f32| if ratio.is_nan() { u64::MAX } else { ratio.ceil() as u64 };
        let skin_bones: BTreeSet<u32> = skin_joints.iter().map(|joint| joint.bone).collect();
        // A texel counts as one byte, as when it is block-compressed, and mips add a third.
        let texture_bytes = self.rated_texels().saturating_mul(4) / 3;
        let morph_deltas = rated_deltas(geometry).max(self.simplified.as_ref().map_or(0, rated_deltas));
        let size_bytes = (self.size_without_images() + image_bytes(self)).max(size_by_reading);
        AvatarMeshStats::default()
            .with(Metric::Triangles, geometry.indices.len() as u64 / 3)
            .with(Metric::Bones, skin_bones.len() as u64)
            .with(Metric::MaterialSlots, geometry.submeshes.len() as u64)
            .with(Metric::TextureMib, texture_bytes.div_ceil(MIB))
            .with(Metric::Vertices, geometry.vertices.len() as u64)
            .with(Metric::MorphDeltas, morph_deltas)
            .with(Metric::CollisionChecks, self.springs.collision_checks())
            .with(Metric::Constraints, constraint_costs.sum())
            .with(Metric::Nodes, self.bones.len().max(self.joints.len() / JOINTS_PER_NODE) as u64)
            .with(Metric::SizeMib, size_bytes.div_ceil(MIB))
            .with(Metric::SpringJoints, self.springs.joint_count())
            .with(Metric::Extent, rounded_up(100.0 * (size_bounds.extent / height)))
            .with(Metric::SurfaceArea, rounded_up(size_bounds.area.max(stored_area) / height / height))
    }

    /// The bytes of the full mesh, the clips and the materials.
    pub fn size_without_images(&self) -> u64 {
        let geometry = &self.geometry;
        let arrays = size_of_val(&geometry.vertices[..])
            + size_of_val(&geometry.uvs[..])
            + size_of_val(&geometry.second_uvs[..])
            + size_of_val(&geometry.colors[..])
            + size_of_val(&geometry.indices[..])
            + size_of_val(&geometry.deltas[..]);
        let clips: usize = self.clips.iter().map(|clip| size_of_val(&clip.numbers[..])).sum();
        (arrays + clips + self.materials.len() * MATERIAL_BYTES) as u64
    }

    /// The texels that the rating counts, without mips. That is those of the drawn images, or if it is more, those of
    /// every upload and unused image less [`FREE_TEXELS`].
    pub fn rated_texels(&self) -> u64 {
        let drawn = self.drawn_images();
        let mut drawn_texels = 0_u64;
        let mut all_texels = 0_u64;
        for ((index, image), upload_count) in
            (0..).zip(&self.images).zip(self.uploads().counts_by_image(self.images.len()))
        {
            if drawn.contains(&index) {
                drawn_texels = drawn_texels.saturating_add(texel_count(image));
            }
            all_texels = all_texels.saturating_add(texel_count(image).saturating_mul(upload_count.max(1)));
        }
        drawn_texels.max(all_texels.saturating_sub(FREE_TEXELS))
    }

    /// The indices of the images that the submeshes' materials use.
    pub fn drawn_images(&self) -> BTreeSet<u32> {
        let materials = self.geometry.submeshes.iter().filter_map(|submesh| submesh.material);
        let bindings = materials.flat_map(|material| self.materials[material as usize].textures.values());
        bindings.filter_map(|binding| self.textures[binding.texture as usize].image).collect()
    }

    /// The textures that a renderer must upload to draw the submeshes.
    pub fn uploads(&self) -> Uploads {
        let drawn = self.geometry.submeshes.iter().filter_map(|submesh| submesh.material);
        Uploads::new(&self.materials, drawn, &self.textures)
    }
}

/// The value of [`Metric::MorphDeltas`] for one mesh: its deltas, or more if they are scattered over many blocks.
pub(crate) fn rated_deltas(geometry: &Geometry) -> u64 {
    (MorphPatches::byte_count(geometry).saturating_sub(FREE_MORPH_BYTES) / BYTES_PER_DELTA)
        .max(geometry.deltas.len() as u64)
}

/// The bytes of the encoded images and of their GPU-compressed copies.
fn image_bytes(data: &ModelData) -> u64 {
    let compressed = data.compressed_images.iter().map(|image| image.blocks.len());
    data.images.iter().map(|image| image.bytes.len()).chain(compressed).sum::<usize>() as u64
}

/// An image's width times its height, or an estimate from its bytes if its header could not be read.
pub(super) fn texel_count(image: &Image) -> u64 {
    let estimate = image.bytes.len() as u64 * UNKNOWN_TEXELS_PER_BYTE;
    image.size.map_or(estimate, |[width, height]| u64::from(width) * u64::from(height))
}
