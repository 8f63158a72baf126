//! Laying out an atlas.
//!
//! Each member's UV islands are grouped into rectangles, called patches, which a rectangle packer arranges. If they do
//! not fit at full resolution, a binary search shrinks them, and each gets texels in proportion to its importance.
//!
//! A patch holds whatever its material shows in that rectangle of UV space, so a tiled texture is baked repeatedly.

use std::collections::BTreeMap;

use crunch::{Item, Rect, Rotation};
use glam::{UVec2, Vec2};

use crate::error::{Result, error};
use crate::mesh::{Material, TextureBinding, TextureSlot, Wrap};
use crate::model::ModelData;
use crate::optimize::draft::ModelDraft;
use crate::optimize::indexing::connected_components;
use crate::optimize::visibility::Visibility;

/// About the most patches in one atlas. Packing takes more than quadratic time.
const MAX_PATCHES: usize = 384;
/// The most patches of one member.
const MAX_MEMBER_PATCHES: usize = 48;
/// Patches' sizes and positions are multiples of this many texels, so that no compressed block spans two patches.
pub(super) const ALIGNMENT: u32 = 4;
/// Around each patch is a gutter in which its texture continues, for mips to blur into. The gutter is the atlas's width
/// divided by this, and at least [`ALIGNMENT`].
const GUTTER_DIVISOR: u32 = 512;
/// The texels that gutters and alignment are assumed to add to a patch's width and to its height, while the atlas has
/// no size yet.
const ESTIMATED_PADDING: u32 = 4 * ALIGNMENT;
/// The range of an atlas's sides, in texels.
const MIN_SIDE: u32 = 16;
const MAX_SIDE: u32 = 4096;
/// An atlas's unused edge is trimmed to a multiple of this many texels, so that the first mips halve exactly.
const TRIMMING_STEP: u32 = 128;
/// Pixel art is enlarged toward this size, so that its texels stay square under linear filtering.
const PIXEL_ART_SIDE: u32 = 256;
/// Pixel art is enlarged at most this many times.
const MAX_PIXEL_ART_ZOOM: u32 = 8;
/// The steps of the binary search for the largest patches that fit.
const SEARCH_STEPS: usize = 10;

/// A rectangle of one member's UV space.
#[derive(Clone)]
pub(super) struct Patch {
    /// The member's index among the draft's materials.
    pub material: usize,
    pub min_uv: Vec2,
    max_uv: Vec2,
    /// The sum of the importances of the patch's triangles.
    importance: f32,
    /// The texels for each unit of UV at which the member's textures lose no detail.
    full_density: Vec2,
    /// The index of each vertex, and the whole number of tiles to subtract from its UV to bring it into the rectangle.
    vertices: Vec<(usize, Vec2)>,
}

/// Where a patch lies in its atlas, in texels.
#[derive(Clone, Copy)]
pub(super) struct PatchPlacement {
    /// The top left corner, including the gutter.
    pub corner: UVec2,
    /// The width and height, including the gutter.
    pub size: UVec2,
    /// The position that the patch's `min_uv` maps to.
    pub origin: Vec2,
    /// Texels for each unit of UV.
    pub density: Vec2,
}

pub(super) struct AtlasLayout {
    pub size: UVec2,
    pub patches: Vec<(Patch, PatchPlacement)>,
}

/// The UV set in which a material's patches lie: that of its first texture other than the matcap.
pub(super) fn uv_set(material: &Material) -> u32 {
    material.uv_transformed_textures().next().map_or(0, |(_, binding)| binding.uv_set)
}

/// The texels that a texture has for each unit of a mesh's UV.
pub(super) fn texel_density(binding: &TextureBinding, data: &ModelData) -> Vec2 {
    let texture = data.textures[binding.texture as usize];
    let size = texture.image.and_then(|image| data.images[image as usize].decodable_size().ok());
    let size = UVec2::from(size.unwrap_or([1; 2]));
    let zoom = if texture.nearest { (PIXEL_ART_SIDE / size.max_element()).clamp(1, MAX_PIXEL_ART_ZOOM) } else { 1 };
    let size = (size * zoom).as_vec2();
    let matrix = binding.uv_matrix().matrix2;
    Vec2::new((matrix.x_axis * size).length(), (matrix.y_axis * size).length())
}

/// Whether a material's base colour is sampled with nearest filtering.
pub(super) fn is_pixel_art(material: &Material, data: &ModelData) -> bool {
    let binding = material.textures.get(&TextureSlot::BaseColor);
    binding.is_some_and(|binding| data.textures[binding.texture as usize].nearest)
}

impl Patch {
    /// About how many texels a rectangle takes at this patch's full density, with its padding.
    fn texel_cost(&self, min_uv: Vec2, max_uv: Vec2) -> f32 {
        ((max_uv - min_uv) * self.full_density + ESTIMATED_PADDING as f32).element_product()
    }

    /// How many more texels two patches would take if they were one. It is negative if joining saves texels.
    fn cost_of_joining(&self, other: &Self) -> f32 {
        let joined = self.texel_cost(self.min_uv.min(other.min_uv), self.max_uv.max(other.max_uv));
        joined - self.texel_cost(self.min_uv, self.max_uv) - self.texel_cost(other.min_uv, other.max_uv)
    }

    fn join(&mut self, other: Self) {
        self.min_uv = self.min_uv.min(other.min_uv);
        self.max_uv = self.max_uv.max(other.max_uv);
        self.importance += other.importance;
        self.vertices.extend(other.vertices);
    }

    /// The texels for each unit of UV that give the patch `texels_per_importance` times its importance. It never
    /// exceeds its full density, or a size of `max_size` texels.
    fn density(&self, texels_per_importance: f32, max_size: Vec2) -> Vec2 {
        let extent = self.max_uv - self.min_uv;
        let full_texels = (extent * self.full_density).max(Vec2::ONE).element_product();
        let scale = (texels_per_importance * self.importance / full_texels).sqrt().min(1.0);
        // Painting divides by the density, so it must not be 0.
        let min_density = Vec2::splat(f32::EPSILON).min(extent.recip());
        (self.full_density * scale).min(max_size / extent).max(min_density)
    }
}

/// Returns a patch for each UV island of a material. `island_of` gives each vertex's connected component.
fn uv_islands(
    draft: &ModelDraft<'_>,
    visibility: &Visibility,
    material_index: usize,
    island_of: &[usize],
) -> Vec<Patch> {
    let data = &draft.data;
    let material = &data.materials[material_index];
    let set = uv_set(material);
    let bindings =
        || material.uv_transformed_textures().map(|(_, binding)| binding).filter(|binding| binding.uv_set == set);
    let full_density = bindings().map(|binding| texel_density(binding, data)).fold(Vec2::ZERO, Vec2::max);
    let repeats = bindings().all(|binding| {
        binding.uv_matrix().matrix2 == glam::Mat2::IDENTITY
            && data.textures[binding.texture as usize].wrap == [Wrap::Repeat; 2]
    });

    let empty = Patch {
        material: material_index,
        min_uv: Vec2::MAX,
        max_uv: Vec2::MIN,
        importance: 0.0,
        full_density,
        vertices: Vec::new(),
    };
    let mut islands = BTreeMap::new();
    for (vertex_index, vertex) in draft.vertices.iter().enumerate() {
        if draft.material_of_vertex(vertex) == material_index {
            let island: &mut Patch = islands.entry(island_of[vertex_index]).or_insert_with(|| empty.clone());
            island.min_uv = island.min_uv.min(vertex.uvs[set as usize].into());
            island.max_uv = island.max_uv.max(vertex.uvs[set as usize].into());
            island.vertices.push((vertex_index, Vec2::ZERO));
        }
    }
    for (triangle, importance) in draft.triangles.iter().zip(&visibility.importances) {
        if let Some(island) = islands.get_mut(&island_of[triangle[0] as usize]) {
            island.importance += importance;
        }
    }
    for island in islands.values_mut() {
        // With repeating textures, move the island to the first tile, so that islands in different tiles can share a
        // patch.
        let tile_offset = if repeats { island.min_uv.midpoint(island.max_uv).floor() } else { Vec2::ZERO };
        for (_, vertex_offset) in &mut island.vertices {
            *vertex_offset = tile_offset;
        }
        // Start on a whole texel, so that a patch at its full density is an exact copy.
        let snapped = ((island.min_uv - tile_offset) * full_density).floor() / full_density;
        island.min_uv = Vec2::select(full_density.cmpgt(Vec2::ONE), snapped, island.min_uv - tile_offset);
        island.max_uv -= tile_offset;
    }
    islands.into_values().collect()
}

/// Greedily joins islands where that takes no more texels, the largest first. Once there are `max_patches`, every
/// further island joins the patch to which it adds least.
fn join_islands(mut islands: Vec<Patch>, max_patches: usize) -> Vec<Patch> {
    islands.sort_by(|a, b| b.texel_cost(b.min_uv, b.max_uv).total_cmp(&a.texel_cost(a.min_uv, a.max_uv)));
    let mut patches = Vec::<Patch>::new();
    for island in islands {
        let is_full = patches.len() >= max_patches;
        let costs = patches.iter_mut().map(|patch| (patch.cost_of_joining(&island), patch));
        match costs.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((cost, patch)) if cost <= 0.0 || is_full => patch.join(island),
            _ => patches.push(island),
        }
    }
    patches
}

impl AtlasLayout {
    /// Lays out the smallest atlas that holds the members at full density, or else shrinks them into the largest atlas
    /// within `max_texels`. The atlas grows past that only if the patches do not fit even at their smallest.
    pub fn new(draft: &ModelDraft<'_>, visibility: &Visibility, members: &[usize], max_texels: u64) -> Result<Self> {
        let triangles = draft.triangles.iter().map(|triangle| triangle.map(|index| index as usize));
        let island_of = connected_components(draft.vertices.len(), triangles);
        let max_patches = (MAX_PATCHES / members.len()).clamp(1, MAX_MEMBER_PATCHES);
        let of_member = |&member: &usize| {
            let islands = uv_islands(draft, visibility, member, &island_of);
            let patches = join_islands(islands, max_patches);
            // A second pass, since a patch that has grown may now overlap another.
            join_islands(patches, max_patches)
        };
        let patches: Vec<Patch> = members.iter().flat_map(of_member).collect();

        let mut size = UVec2::splat(MIN_SIDE);
        let placements = loop {
            if let Some(placements) = pack(&patches, size, f32::INFINITY) {
                break placements;
            }
            // Double the width and the height in turn.
            let larger = if size.x == size.y { size * UVec2::new(2, 1) } else { UVec2::splat(size.x) };
            let is_largest_allowed = larger.x > MAX_SIDE || u64::from(larger.element_product()) > max_texels;
            if is_largest_allowed && let Some(placements) = pack_shrunk(&patches, size) {
                break placements;
            }
            if larger.x > MAX_SIDE {
                return Err(error!(Blocked, "the avatar has too many material slots to fit in an atlas"));
            }
            size = larger;
        };
        let used_size =
            placements.iter().map(|placement| placement.corner + placement.size).fold(UVec2::ONE, UVec2::max);
        let size = used_size.map(|side| side.next_multiple_of(TRIMMING_STEP)).min(size);
        Ok(Self { size, patches: patches.into_iter().zip(placements).collect() })
    }

    /// Gives the members' vertices their UVs in the atlas.
    pub fn move_uvs(&self, draft: &mut ModelDraft<'_>) {
        for (patch, placement) in &self.patches {
            let set = uv_set(&draft.data.materials[patch.material]) as usize;
            for &(index, tile_offset) in &patch.vertices {
                let uvs = &mut draft.vertices[index].uvs;
                let texel = placement.origin + (Vec2::from(uvs[set]) - tile_offset - patch.min_uv) * placement.density;
                *uvs = [(texel / self.size.as_vec2()).into(), [0.0; 2]];
            }
        }
    }
}

/// Searches for the most texels for each unit of importance at which the patches fit. Returns `None` if they do not fit
/// even at their smallest.
fn pack_shrunk(patches: &[Patch], size: UVec2) -> Option<Vec<PatchPlacement>> {
    /// The search spans this factor each way from dividing the whole atlas by importance.
    const SEARCH_RANGE: f32 = 256.0;
    let total_importance: f32 = patches.iter().map(|patch| patch.importance).sum();
    let even_split = size.element_product() as f32 / total_importance.max(f32::EPSILON);
    let mut low = even_split / SEARCH_RANGE;
    let mut high = even_split * SEARCH_RANGE;
    let mut best = pack(patches, size, 0.0)?;
    for _ in 0..SEARCH_STEPS {
        let middle = low.sqrt() * high.sqrt();
        match pack(patches, size, middle) {
            Some(placements) => {
                best = placements;
                low = middle;
            }
            None => high = middle,
        }
    }
    Some(best)
}

/// Packs the patches into an atlas of `size`, or returns `None` if they do not fit. With an infinite
/// `texels_per_importance`, every patch is at its full density.
fn pack(patches: &[Patch], size: UVec2, texels_per_importance: f32) -> Option<Vec<PatchPlacement>> {
    let gutter = (size.x / GUTTER_DIVISOR).max(ALIGNMENT);
    let max_size = if texels_per_importance.is_finite() { (size - 2 * gutter - 1).as_vec2() } else { Vec2::MAX };
    let unpacked_placement = |patch: &Patch| {
        let density = patch.density(texels_per_importance, max_size);
        let texels = ((patch.max_uv - patch.min_uv) * density).ceil().clamp(Vec2::ONE, Vec2::splat(MAX_SIDE as f32));
        let size = (texels.as_uvec2() + 2 * gutter).map(|side| side.next_multiple_of(ALIGNMENT));
        PatchPlacement { corner: UVec2::ZERO, size, origin: Vec2::splat(gutter as f32), density }
    };
    let mut placements: Vec<PatchPlacement> = patches.iter().map(unpacked_placement).collect();
    let total_texels: u64 = placements.iter().map(|placement| u64::from(placement.size.element_product())).sum();
    if total_texels > u64::from(size.element_product()) {
        return None;
    }
    let item = |(index, placement): (usize, &PatchPlacement)| {
        Item::new(index, placement.size.x as usize, placement.size.y as usize, Rotation::None)
    };
    let items: Vec<_> = placements.iter().enumerate().map(item).collect();
    let packed = crunch::pack(Rect::of_size(size.x as usize, size.y as usize), items).ok()?;
    for item in packed {
        let placement = &mut placements[item.data];
        placement.corner = UVec2::new(item.rect.x as u32, item.rect.y as u32);
        placement.origin += placement.corner.as_vec2();
    }
    Some(placements)
}
