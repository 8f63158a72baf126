//! Laying out an atlas: the rectangles of UV space that its members use, each at a size that follows how much it shows.
//!
//! A patch holds whatever its material shows in that rectangle, so UVs that tile get their texture repeated.

use std::collections::BTreeMap;

use crunch::{Item, Rect, Rotation};
use glam::{UVec2, Vec2};

use crate::error::{Result, error};
use crate::mesh::{Material, TextureBinding, TextureSlot, Wrap};
use crate::model::ModelData;
use crate::optimize::draft::{Draft, connected};
use crate::optimize::exposure::Exposure;

/// An atlas has about this many patches at most, and a member this many. Packing takes more than quadratic time.
const MAX_PATCHES: usize = 384;
const MAX_MEMBER_PATCHES: usize = 48;
/// Sizes and positions are multiples of this many texels, so that no compressed block holds two patches.
pub(super) const CELL: u32 = 4;
/// Around each patch, its texture goes on for this fraction of the atlas's width, and at least a cell. Mips blur into it.
const GUTTER_FRACTION: u32 = 512;
const MIN_SIDE: u32 = 16;
const MAX_SIDE: u32 = 4096;
/// What is left empty is cut off in steps of this, so that the first mips halve exactly.
const TRIMMING_STEP: u32 = 128;
/// Pixel art is enlarged toward this size, at most this many times, so that its texels stay square when they are filtered.
const PIXEL_ART_SIDE: u32 = 256;
const MAX_PIXEL_ART_ZOOM: u32 = 8;
/// The steps of the search for the largest patches that fit.
const SEARCH_STEPS: usize = 10;

/// A rectangle of one member's UV space.
#[derive(Clone)]
pub(super) struct Patch {
    pub material: usize,
    pub low: Vec2,
    high: Vec2,
    importance: f32,
    /// The texels for each unit of UV that lose nothing.
    full_density: Vec2,
    /// Each vertex, with the whole tiles that are taken from its UV.
    vertices: Vec<(usize, Vec2)>,
}

/// Where a patch lies in its atlas, in texels.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// With its gutter.
    pub corner: UVec2,
    pub size: UVec2,
    /// Where the patch's lowest UV is.
    pub origin: Vec2,
    /// Texels for each unit of UV.
    pub density: Vec2,
}

pub(super) struct Layout {
    pub size: UVec2,
    pub patches: Vec<(Patch, Placement)>,
}

/// The UV set that a material's patches are rectangles of.
pub(super) fn uv_set(material: &Material) -> u32 {
    material.moving_textures().next().map_or(0, |(_, binding)| binding.uv_set)
}

/// The texels that a texture has for each unit of a mesh's UV.
pub(super) fn density(binding: &TextureBinding, data: &ModelData) -> Vec2 {
    let texture = data.textures[binding.texture as usize];
    let size = texture.image.and_then(|image| data.images[image as usize].decodable_size().ok());
    let size = UVec2::from(size.unwrap_or([1; 2]));
    let zoom = if texture.nearest { (PIXEL_ART_SIDE / size.max_element()).clamp(1, MAX_PIXEL_ART_ZOOM) } else { 1 };
    let size = (size * zoom).as_vec2();
    let matrix = binding.uv_matrix().matrix2;
    Vec2::new((matrix.x_axis * size).length(), (matrix.y_axis * size).length())
}

pub(super) fn is_pixel_art(material: &Material, data: &ModelData) -> bool {
    let binding = material.textures.get(&TextureSlot::BaseColor);
    binding.is_some_and(|binding| data.textures[binding.texture as usize].nearest)
}

impl Patch {
    /// With a gutter, at its full density.
    fn area(&self, low: Vec2, high: Vec2) -> f32 {
        ((high - low) * self.full_density + (4 * CELL) as f32).element_product()
    }

    /// How many more texels the two would take as one.
    fn cost_of_joining(&self, other: &Self) -> f32 {
        let joined = self.area(self.low.min(other.low), self.high.max(other.high));
        joined - self.area(self.low, self.high) - self.area(other.low, other.high)
    }

    fn join(&mut self, other: Self) {
        self.low = self.low.min(other.low);
        self.high = self.high.max(other.high);
        self.importance += other.importance;
        self.vertices.extend(other.vertices);
    }

    /// `richness` is the texels for each unit of importance. It gets no more than its full density, or than fits in `room`.
    fn density(&self, richness: f32, room: Vec2) -> Vec2 {
        let extent = self.high - self.low;
        let full_texels = (extent * self.full_density).max(Vec2::ONE).element_product();
        let scale = (richness * self.importance / full_texels).sqrt().min(1.0);
        (self.full_density * scale).min(room / extent).max(Vec2::splat(f32::EPSILON).min(extent.recip()))
    }
}

/// A patch for each of a member's UV islands.
fn islands(draft: &Draft<'_>, exposure: &Exposure, index: usize, roots: &[usize]) -> Vec<Patch> {
    let (data, material) = (&draft.data, &draft.data.materials[index]);
    let set = uv_set(material);
    let bindings = || material.moving_textures().map(|(_, binding)| binding).filter(|binding| binding.uv_set == set);
    let full_density = bindings().map(|binding| density(binding, data)).fold(Vec2::ZERO, Vec2::max);
    let repeats = bindings().all(|binding| {
        binding.uv_matrix().matrix2 == glam::Mat2::IDENTITY
            && data.textures[binding.texture as usize].wrap == [Wrap::Repeat; 2]
    });

    let empty =
        Patch { material: index, low: Vec2::MAX, high: Vec2::MIN, importance: 0.0, full_density, vertices: Vec::new() };
    let mut islands = BTreeMap::new();
    for (vertex_index, vertex) in draft.vertices.iter().enumerate() {
        if draft.parts[vertex.part as usize].material == index {
            let island: &mut Patch = islands.entry(roots[vertex_index]).or_insert_with(|| empty.clone());
            island.low = island.low.min(vertex.uvs[set as usize].into());
            island.high = island.high.max(vertex.uvs[set as usize].into());
            island.vertices.push((vertex_index, Vec2::ZERO));
        }
    }
    for (triangle, importance) in draft.triangles.iter().zip(&exposure.importances) {
        if let Some(island) = islands.get_mut(&roots[triangle[0] as usize]) {
            island.importance += importance;
        }
    }
    for island in islands.values_mut() {
        let tiles = if repeats { island.low.midpoint(island.high).floor() } else { Vec2::ZERO };
        for (_, shift) in &mut island.vertices {
            *shift = tiles;
        }
        // On whole texels, so that a patch at its full density is a copy.
        let snapped = ((island.low - tiles) * full_density).floor() / full_density;
        island.low = Vec2::select(full_density.cmpgt(Vec2::ONE), snapped, island.low - tiles);
        island.high -= tiles;
    }
    islands.into_values().collect()
}

/// Joins islands that overlap or lie close together, and then others until at most `most` are left.
fn join_islands(mut islands: Vec<Patch>, most: usize) -> Vec<Patch> {
    islands.sort_by(|a, b| b.area(b.low, b.high).total_cmp(&a.area(a.low, a.high)));
    let mut patches = Vec::<Patch>::new();
    for island in islands {
        let is_full = patches.len() >= most;
        let costs = patches.iter_mut().map(|patch| (patch.cost_of_joining(&island), patch));
        match costs.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((cost, patch)) if cost <= 0.0 || is_full => patch.join(island),
            _ => patches.push(island),
        }
    }
    patches
}

impl Layout {
    /// The smallest atlas that holds the members at full density, or else the largest within `max_texels`.
    pub fn new(draft: &Draft<'_>, exposure: &Exposure, members: &[usize], max_texels: u64) -> Result<Self> {
        let roots = connected(
            draft.vertices.len(),
            draft.triangles.iter().map(|triangle| triangle.map(|index| index as usize)),
        );
        let most = (MAX_PATCHES / members.len()).clamp(1, MAX_MEMBER_PATCHES);
        let of_member = |&member: &usize| {
            // A patch that has grown may have come to overlap another.
            join_islands(join_islands(islands(draft, exposure, member, &roots), most), most)
        };
        let patches: Vec<Patch> = members.iter().flat_map(of_member).collect();

        let mut size = UVec2::splat(MIN_SIDE);
        let placements = loop {
            if let Some(placements) = pack(&patches, size, f32::INFINITY) {
                break placements;
            }
            let larger = if size.x == size.y { size * UVec2::new(2, 1) } else { UVec2::splat(size.x) };
            let is_last = larger.x > MAX_SIDE || u64::from(larger.element_product()) > max_texels;
            if is_last && let Some(placements) = pack_shrunk(&patches, size) {
                break placements;
            }
            if larger.x > MAX_SIDE {
                return Err(error!(Blocked, "the avatar has too many material slots to fit in an atlas"));
            }
            size = larger;
        };
        let used = placements.iter().map(|placement| placement.corner + placement.size).fold(UVec2::ONE, UVec2::max);
        let size = used.map(|side| side.next_multiple_of(TRIMMING_STEP)).min(size);
        Ok(Self { size, patches: patches.into_iter().zip(placements).collect() })
    }

    /// Gives the members' vertices their UVs in the atlas.
    pub fn move_uvs(&self, draft: &mut Draft<'_>) {
        for (patch, placement) in &self.patches {
            let set = uv_set(&draft.data.materials[patch.material]) as usize;
            for &(index, tiles) in &patch.vertices {
                let uvs = &mut draft.vertices[index].uvs;
                let texel = placement.origin + (Vec2::from(uvs[set]) - tiles - patch.low) * placement.density;
                *uvs = [(texel / self.size.as_vec2()).into(), [0.0; 2]];
            }
        }
    }
}

/// Searches for the most texels for each unit of importance at which the patches fit.
fn pack_shrunk(patches: &[Patch], size: UVec2) -> Option<Vec<Placement>> {
    /// The search spans this factor each way from an even share.
    const RANGE: f32 = 256.0;
    let total: f32 = patches.iter().map(|patch| patch.importance).sum();
    let even = size.element_product() as f32 / total.max(f32::EPSILON);
    let (mut low, mut high) = (even / RANGE, even * RANGE);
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

/// With an infinite `richness`, each patch has its full density or nothing fits.
fn pack(patches: &[Patch], size: UVec2, richness: f32) -> Option<Vec<Placement>> {
    let gutter = (size.x / GUTTER_FRACTION).max(CELL);
    let room = if richness.is_finite() { (size - 2 * gutter - 1).as_vec2() } else { Vec2::MAX };
    let place = |patch: &Patch| {
        let density = patch.density(richness, room);
        let texels = ((patch.high - patch.low) * density).ceil().clamp(Vec2::ONE, Vec2::splat(MAX_SIDE as f32));
        let size = (texels.as_uvec2() + 2 * gutter).map(|side| side.next_multiple_of(CELL));
        Placement { corner: UVec2::ZERO, size, origin: Vec2::splat(gutter as f32), density }
    };
    let mut placements: Vec<Placement> = patches.iter().map(place).collect();
    let area: u64 = placements.iter().map(|placement| u64::from(placement.size.element_product())).sum();
    if area > u64::from(size.element_product()) {
        return None;
    }
    let items = placements.iter().enumerate();
    let items = items.map(|(index, at)| Item::new(index, at.size.x as usize, at.size.y as usize, Rotation::None));
    for item in crunch::pack(Rect::of_size(size.x as usize, size.y as usize), items.collect::<Vec<_>>()).ok()? {
        let placement = &mut placements[item.data];
        placement.corner = UVec2::new(item.rect.x as u32, item.rect.y as u32);
        placement.origin += placement.corner.as_vec2();
    }
    Some(placements)
}
