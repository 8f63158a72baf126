//! A model's draw calls: their permutations, and their order.

use super::SlotUploads;
use crate::mesh::{AlphaMode, Material, OutlineMode, Shading, TextureSlot};

// The render queues are Unity's, as MToon's specification suggests.
const OPAQUE_QUEUE: i32 = 2000;
const MASK_QUEUE: i32 = 2450;
const DEPTH_WRITING_BLEND_QUEUE: i32 = 2510;
const BLEND_QUEUE: i32 = 3000;
/// A blended material moves its queue by up to this much either way.
const MAX_QUEUE_OFFSET: i32 = 9;

/// One draw call: a submesh's surface, or its outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draw {
    /// An index into the model's meshes. Skip the draw while that mesh is hidden.
    pub mesh: u32,
    /// An index into the model's submeshes.
    pub submesh: u32,
    /// An index into the model's material constants.
    pub material: u32,
    /// A set of this type's flags, such as [`Self::BLEND`]. They give the pipeline state, and are passed to the shading
    /// functions.
    pub permutation: u32,
    /// The render queue. Draw lower queues first, across all avatars. Queues above 2,500 are blended.
    pub queue: i32,
    /// For each [`TextureSlot`], an index into the model's texture uploads, or `None` if the slot has no texture.
    pub uploads: [Option<u32>; TextureSlot::COUNT],
}

impl Draw {
    /// Unlit shading: the base colour alone. With neither this flag nor [`Self::MTOON`], the shading is glTF's PBR.
    pub const UNLIT: u32 = 1;
    /// VRM's toon shading.
    pub const MTOON: u32 = 2;
    /// Pixels below the alpha cutoff are discarded.
    pub const MASK: u32 = 4;
    /// Blend by source alpha and one minus source alpha.
    pub const BLEND: u32 = 8;
    /// Write depth. Every draw tests depth, with a test that lets equal depths pass.
    pub const DEPTH_WRITE: u32 = 16;
    /// Cull back faces.
    pub const CULL_BACK: u32 = 32;
    /// Cull front faces.
    pub const CULL_FRONT: u32 = 64;
    /// The draw is an outline whose width is a length in the world.
    pub const WORLD_OUTLINE: u32 = 128;
    /// The draw is an outline whose width is a fraction of the screen's height.
    pub const SCREEN_OUTLINE: u32 = 256;
    /// UVs scroll or rotate with time.
    pub const UV_ANIMATION: u32 = 512;
    /// `FIRST_TEXTURE << slot` is set if that [`TextureSlot`] has a texture.
    pub const FIRST_TEXTURE: u32 = 1 << 16;

    /// Whether the draw's permutation has any of these flags.
    pub fn has(&self, flags: u32) -> bool {
        self.permutation & flags != 0
    }

    /// Returns the one or two draws of a submesh, in order.
    pub(crate) fn of_submesh(
        mesh: u32,
        submesh: u32,
        material_index: u32,
        material: &Material,
        uploads: SlotUploads,
    ) -> impl Iterator<Item = Self> + use<> {
        let (queue, alpha_flags) = alpha_state(material);
        let texture_flags: u32 =
            (0..).zip(uploads).filter_map(|(slot, upload)| upload.map(|_| Self::FIRST_TEXTURE << slot)).sum();
        let common_flags = shading_flags(material) | alpha_flags | texture_flags;
        let passes = pass_flags(material).into_iter().flatten();
        passes.map(move |pass| Self {
            mesh,
            submesh,
            material: material_index,
            permutation: common_flags | pass,
            queue,
            uploads,
        })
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

/// Returns the render queue and the draw flags that follow from a material's alpha mode.
fn alpha_state(material: &Material) -> (i32, u32) {
    let offset = material.mtoon.render_queue_offset.clamp(-MAX_QUEUE_OFFSET, MAX_QUEUE_OFFSET);
    match material.alpha_mode {
        AlphaMode::Opaque => (OPAQUE_QUEUE, Draw::DEPTH_WRITE),
        AlphaMode::Mask => (MASK_QUEUE, Draw::MASK | Draw::DEPTH_WRITE),
        AlphaMode::Blend if material.mtoon.transparent_with_z_write => {
            (DEPTH_WRITING_BLEND_QUEUE + offset, Draw::BLEND | Draw::DEPTH_WRITE)
        }
        AlphaMode::Blend => (BLEND_QUEUE + offset, Draw::BLEND),
    }
}

/// For each of a material's one or two draws, the flags that only that draw has: its culling, and its kind of outline.
fn pass_flags(material: &Material) -> [Option<u32>; 2] {
    let surface = if material.double_sided { 0 } else { Draw::CULL_BACK };
    if material.shading == Shading::Mtoon {
        let outline = match material.mtoon.outline_mode {
            OutlineMode::None => None,
            OutlineMode::World => Some(Draw::WORLD_OUTLINE | Draw::CULL_FRONT),
            OutlineMode::Screen => Some(Draw::SCREEN_OUTLINE | Draw::CULL_FRONT),
        };
        [Some(surface), outline.filter(|_| material.mtoon.outline_width > 0.0)]
    } else if material.double_sided && material.alpha_mode == AlphaMode::Blend {
        // Triangles are not sorted, so the back faces are drawn first. MToon materials do without this, since their
        // authors order them with render queues.
        [Some(Draw::CULL_FRONT), Some(Draw::CULL_BACK)]
    } else {
        [Some(surface), None]
    }
}
