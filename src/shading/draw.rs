//! A model's draw calls: their permutations, and their order.

use super::SlotUploads;
use crate::mesh::{AlphaMode, Material, OutlineMode, Shading, TextureSlot};

/// The render queues are Unity's, as MToon's specification suggests. A blended material adds its offset, -9 to 9.
const OPAQUE_QUEUE: i32 = 2000;
const MASK_QUEUE: i32 = 2450;
const DEPTH_WRITING_BLEND_QUEUE: i32 = 2510;
const BLEND_QUEUE: i32 = 3000;

/// One draw call: a submesh's surface, or its outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draw {
    /// An index into the model's meshes. Skip the draw while that is not shown.
    pub mesh: u32,
    /// An index into the model's submeshes.
    pub submesh: u32,
    /// Which of the material constants it uses.
    pub material: u32,
    /// The flags below: the pipeline's state, and what the shading functions take.
    pub permutation: u32,
    /// Lower queues are drawn first, across all avatars. Those above 2,500 are blended.
    pub queue: i32,
    /// For each [`TextureSlot`], an index into the model's texture uploads.
    pub uploads: [Option<u32>; TextureSlot::COUNT],
}

impl Draw {
    /// The base colour alone. With neither this nor [`Self::MTOON`], it is glTF's PBR.
    pub const UNLIT: u32 = 1;
    /// VRM's toon shading.
    pub const MTOON: u32 = 2;
    /// Pixels below the alpha cutoff are discarded.
    pub const MASK: u32 = 4;
    /// Blend by source alpha and one minus source alpha.
    pub const BLEND: u32 = 8;
    /// Write depth. Every draw tests it, and passes where it is equal.
    pub const DEPTH_WRITE: u32 = 16;
    /// Cull back faces.
    pub const CULL_BACK: u32 = 32;
    /// Cull front faces.
    pub const CULL_FRONT: u32 = 64;
    /// It is an outline whose width is a length.
    pub const WORLD_OUTLINE: u32 = 128;
    /// It is an outline whose width is a fraction of the screen's height.
    pub const SCREEN_OUTLINE: u32 = 256;
    /// UVs scroll or rotate with time.
    pub const UV_ANIMATION: u32 = 512;
    /// Shifted left by a [`TextureSlot`], it says that the slot has a texture.
    pub const FIRST_TEXTURE: u32 = 1 << 16;

    /// Whether its permutation has any of these flags.
    pub fn has(&self, flags: u32) -> bool {
        self.permutation & flags != 0
    }

    /// The one or two draws of a submesh, in order. `index` is the material's among the constants.
    pub(crate) fn of_submesh(
        mesh: u32,
        submesh: u32,
        index: u32,
        material: &Material,
        uploads: SlotUploads,
    ) -> impl Iterator<Item = Self> + use<> {
        let (queue, alpha_flags) = alpha_state(material);
        let textures: u32 =
            (0..).zip(uploads).filter_map(|(slot, upload)| upload.map(|_| Self::FIRST_TEXTURE << slot)).sum();
        let shared = shading_flags(material) | alpha_flags | textures;
        let passes = passes(material).into_iter().flatten();
        passes.map(move |pass| Self { mesh, submesh, material: index, permutation: shared | pass, queue, uploads })
    }
}

fn shading_flags(material: &Material) -> u32 {
    let is_animated = material.mtoon.uv_scroll != [0.0; 2] || material.mtoon.uv_rotation_speed != 0.0;
    match material.shading {
        Shading::Pbr => 0,
        Shading::Unlit => Draw::UNLIT,
        Shading::Mtoon if is_animated => Draw::MTOON | Draw::UV_ANIMATION,
        Shading::Mtoon => Draw::MTOON,
    }
}

#[cfg(feature = "optimize")]
pub(crate) fn render_queue(material: &Material) -> i32 {
    alpha_state(material).0
}

/// The queue, and the flags.
fn alpha_state(material: &Material) -> (i32, u32) {
    let offset = material.mtoon.render_queue_offset.clamp(-9, 9);
    match material.alpha_mode {
        AlphaMode::Opaque => (OPAQUE_QUEUE, Draw::DEPTH_WRITE),
        AlphaMode::Mask => (MASK_QUEUE, Draw::MASK | Draw::DEPTH_WRITE),
        AlphaMode::Blend if material.mtoon.transparent_with_z_write => {
            (DEPTH_WRITING_BLEND_QUEUE + offset, Draw::BLEND | Draw::DEPTH_WRITE)
        }
        AlphaMode::Blend => (BLEND_QUEUE + offset, Draw::BLEND),
    }
}

/// The flags that differ between a material's draws.
fn passes(material: &Material) -> [Option<u32>; 2] {
    let surface = if material.double_sided { 0 } else { Draw::CULL_BACK };
    if material.shading == Shading::Mtoon {
        let outline = match material.mtoon.outline_mode {
            OutlineMode::None => None,
            OutlineMode::World => Some(Draw::WORLD_OUTLINE | Draw::CULL_FRONT),
            OutlineMode::Screen => Some(Draw::SCREEN_OUTLINE | Draw::CULL_FRONT),
        };
        [Some(surface), outline.filter(|_| material.mtoon.outline_width > 0.0)]
    } else if material.double_sided && material.alpha_mode == AlphaMode::Blend {
        // Triangles are not sorted, so the far side goes first. MToon's makers order theirs by queues.
        [Some(Draw::CULL_FRONT), Some(Draw::CULL_BACK)]
    } else {
        [Some(surface), None]
    }
}
