//! Counts what a validated model costs. Nothing is decoded, and no count comes from the file.

use std::collections::BTreeSet;

use super::ModelData;
use super::bulk::Bulk;
use crate::mesh::{Geometry, Image};
use crate::rating::{AvatarMeshStats, Metric};
use crate::shading::Uploads;
use crate::skeleton::Rig;
use crate::skinning::MorphPatches;

const MIB: u64 = 1 << 20;

/// An image whose size cannot be read is taken to be this many texels a byte, which is a well compressed one.
const UNKNOWN_TEXELS_PER_BYTE: u64 = 8;
/// Thumbnails, leftover images and second uploads of an image are ordinary, so this many of their texels are free.
const FREE_TEXELS: u64 = 24 << 20;
/// Morphs are stored, and applied, in blocks of vertices. Past the second number, this many bytes of blocks count as a delta.
const BYTES_PER_DELTA: u64 = 24;
const FREE_MORPH_BYTES: u64 = 4 * MIB;
/// A material's constants, and the copies that a bake and a host's loader make.
pub(super) const MATERIAL_BYTES: usize = 1536;
/// Reading a file may take this many times the size that it is rated at, and the second number in any case.
const READING_FACTOR: u64 = 3;
const FREE_READING_BYTES: u64 = 96 * MIB;
/// A joint costs a frame about this many times less than a node.
const JOINTS_PER_NODE: usize = 8;

impl ModelData {
    /// It must be in the library's space. `reading_bytes` are its file's, and all that was decoded from them.
    pub fn count(&self, rig: &Rig, reading_bytes: u64) -> AvatarMeshStats {
        let by_reading = if reading_bytes > FREE_READING_BYTES { reading_bytes / READING_FACTOR } else { 0 };
        let geometry = &self.geometry;
        let skin_joints = &self.joints[..self.joints.len() - self.rigid_joints as usize];
        let constraints = self.constraints.iter().map(|constraint| constraint.cost(&rig.hierarchy));
        let bulk = Bulk::of(self, geometry, rig);
        // A stored simplified mesh is drawn too. An honest one has about the same area.
        let stored_area = self.simplified.as_ref().map_or(0.0, |simplified| Bulk::of(self, simplified, rig).area / 2.0);
        let height = rig.humanoid.as_ref().map_or(bulk.extent, |humanoid| humanoid.eye_height()).max(f32::MIN_POSITIVE);
        // Only an overflow gives NaN.
        let rounded_up = |ratio: f32| if ratio.is_nan() { u64::MAX } else { ratio.ceil() as u64 };
        AvatarMeshStats::default()
            .with(Metric::Triangles, geometry.indices.len() as u64 / 3)
            .with(Metric::Bones, skin_joints.iter().map(|joint| joint.bone).collect::<BTreeSet<_>>().len() as u64)
            .with(Metric::MaterialSlots, geometry.submeshes.len() as u64)
            .with(Metric::TextureMib, (self.rated_texels().saturating_mul(4) / 3).div_ceil(MIB))
            .with(Metric::Vertices, geometry.vertices.len() as u64)
            .with(Metric::MorphDeltas, rated_deltas(geometry).max(self.simplified.as_ref().map_or(0, rated_deltas)))
            .with(Metric::CollisionChecks, self.springs.collision_checks())
            .with(Metric::Constraints, constraints.sum())
            .with(Metric::Nodes, self.bones.len().max(self.joints.len() / JOINTS_PER_NODE) as u64)
            .with(Metric::SizeMib, (self.size_without_images() + image_bytes(self)).max(by_reading).div_ceil(MIB))
            .with(Metric::SpringJoints, self.springs.joint_count())
            .with(Metric::Extent, rounded_up(100.0 * (bulk.extent / height)))
            .with(Metric::SurfaceArea, rounded_up(bulk.area.max(stored_area) / height / height))
    }

    /// The bytes of its meshes, clips and materials.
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

    /// Of the images of drawn materials, and past what is free, of all else that a loader might decode. Mips add a third.
    pub fn rated_texels(&self) -> u64 {
        let drawn = self.drawn_images();
        let (mut drawn_texels, mut all_texels) = (0_u64, 0_u64);
        for ((index, image), uploads) in (0..).zip(&self.images).zip(self.uploads().counts(self.images.len())) {
            if drawn.contains(&index) {
                drawn_texels = drawn_texels.saturating_add(texel_count(image));
            }
            all_texels = all_texels.saturating_add(texel_count(image).saturating_mul(uploads.max(1)));
        }
        drawn_texels.max(all_texels.saturating_sub(FREE_TEXELS))
    }

    /// Those of the materials that submeshes have.
    pub fn drawn_images(&self) -> BTreeSet<u32> {
        let materials = self.geometry.submeshes.iter().filter_map(|submesh| submesh.material);
        let bindings = materials.flat_map(|material| self.materials[material as usize].textures.values());
        bindings.filter_map(|binding| self.textures[binding.texture as usize].image).collect()
    }

    pub fn uploads(&self) -> Uploads {
        let drawn = self.geometry.submeshes.iter().filter_map(|submesh| submesh.material);
        Uploads::new(&self.materials, drawn, &self.textures)
    }
}

/// What [`Metric::MorphDeltas`] counts.
pub(crate) fn rated_deltas(geometry: &Geometry) -> u64 {
    (MorphPatches::byte_count(geometry).saturating_sub(FREE_MORPH_BYTES) / BYTES_PER_DELTA)
        .max(geometry.deltas.len() as u64)
}

fn image_bytes(data: &ModelData) -> u64 {
    let compressed = data.compressed_images.iter().map(|image| image.blocks.len());
    data.images.iter().map(|image| image.bytes.len()).chain(compressed).sum::<usize>() as u64
}

pub(super) fn texel_count(image: &Image) -> u64 {
    let guess = image.bytes.len() as u64 * UNKNOWN_TEXELS_PER_BYTE;
    image.size.map_or(guess, |[width, height]| u64::from(width) * u64::from(height))
}
