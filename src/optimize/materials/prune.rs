//! The lossless steps: dropping what nothing draws, and merging what is equal.

use std::collections::{BTreeMap, HashMap};

use glam::{UVec2, Vec2};

use super::animation::Animation;
use crate::blend::MaterialProperty;
use crate::error::Result;
use crate::mesh::{AlphaMode, Image, Material, TextureSlot, read_rows};
use crate::optimize::draft::{Draft, retain_marked};
use crate::optimize::optimizer::Optimizer;

/// Merges equal images, textures and materials, and drops those that nothing draws.
pub(in crate::optimize) fn merge_equal(draft: &mut Draft<'_>, optimizer: &mut Optimizer<'_>) {
    let data = &mut draft.data;
    let before = [data.materials.len(), data.images.len()];
    let images = first_equals(data.images.iter().map(|image| &image.bytes));
    for image in data.textures.iter_mut().filter_map(|texture| texture.image.as_mut()) {
        *image = images[*image as usize] as u32;
    }
    let textures = first_equals(data.textures.iter().map(|texture| format!("{texture:?}")));
    for material in &mut data.materials {
        let shading = material.shading;
        material.textures.retain(|&slot, _| shading.reads(slot));
        for binding in material.textures.values_mut() {
            binding.texture = textures[binding.texture as usize] as u32;
        }
    }

    let animations = Animation::of_materials(data);
    // Floats cannot be hashed, and their text is exact.
    let looks = data.materials.iter().zip(&animations);
    let materials = first_equals(looks.map(|(material, animation)| {
        format!("{:?} {animation:?}", Material { name: String::new(), ..material.clone() })
    }));
    for part in &mut draft.parts {
        part.material = materials[part.material];
    }
    drop_unused(draft);
    optimizer.note_saving("materials that were unused or alike", before[0], draft.data.materials.len());
    optimizer.note_saving("images that were unused or alike", before[1], draft.data.images.len());
}

/// For each key, the index of the first that equals it.
fn first_equals<K: Eq + std::hash::Hash>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut known = HashMap::new();
    keys.enumerate().map(|(index, key)| *known.entry(key).or_insert(index)).collect()
}

/// Drops the materials that no triangle has, with their binds, and then textures and images. The thumbnail stays.
pub(in crate::optimize) fn drop_unused(draft: &mut Draft<'_>) {
    let drawn: Vec<usize> = draft.triangles.iter().map(|triangle| draft.part_of(triangle).material).collect();
    let data = &mut draft.data;
    let materials = retain_named(&mut data.materials, drawn.into_iter());
    for part in &mut draft.parts {
        // A part with no triangle is never drawn.
        part.material = materials.get(part.material).copied().flatten().unwrap_or_default() as usize;
    }
    let renumber = |material: &mut u32| materials[*material as usize].map(|new| *material = new).is_some();
    for expression in &mut data.expressions {
        expression.colors.retain_mut(|bind| renumber(&mut bind.material));
        expression.uvs.retain_mut(|bind| renumber(&mut bind.material));
    }

    let bindings = data.materials.iter().flat_map(|material| material.textures.values());
    let textures = retain_named(&mut data.textures, bindings.map(|binding| binding.texture as usize));
    for binding in data.materials.iter_mut().flat_map(|material| material.textures.values_mut()) {
        binding.texture = textures[binding.texture as usize].unwrap_or_default();
    }

    let shown = data.textures.iter().filter_map(|texture| texture.image).chain(data.meta.thumbnail);
    let images = retain_named(&mut data.images, shown.map(|image| image as usize));
    for image in data.textures.iter_mut().map(|texture| &mut texture.image).chain([&mut data.meta.thumbnail]) {
        *image = image.and_then(|image| images[image as usize]);
    }
}

/// Keeps the items whose indices are given. Returns each item's new index.
fn retain_named<T>(items: &mut Vec<T>, indices: impl Iterator<Item = usize>) -> Vec<Option<u32>> {
    let mut is_kept = vec![false; items.len()];
    for index in indices {
        is_kept[index] = true;
    }
    retain_marked(items, &is_kept)
}

/// Drops triangles whose texture is clear all over, as VRoid's bodies are under their clothes.
pub(in crate::optimize) fn drop_clear_triangles(draft: &mut Draft<'_>, optimizer: &mut Optimizer<'_>) -> Result<()> {
    let animations = Animation::of_materials(&draft.data);
    let can_be_clear = |index: usize| {
        let (material, animation) = (&draft.data.materials[index], &animations[index]);
        let hides = match material.alpha_mode {
            AlphaMode::Opaque => false,
            AlphaMode::Mask => material.alpha_cutoff > 0.0,
            AlphaMode::Blend => !material.mtoon.transparent_with_z_write,
        };
        hides && !animation.moves_uvs && !animation.properties().contains(&MaterialProperty::BaseColor)
    };
    let can_be_clear: Vec<bool> = (0..animations.len()).map(can_be_clear).collect();

    let data = &draft.data;
    // Each triangle's index, and its corners.
    let mut by_image = BTreeMap::<u32, Vec<[u32; 4]>>::new();
    for (index, &[a, b, c]) in (0..).zip(&draft.triangles) {
        let material = draft.part_of(&[a, b, c]).material;
        let binding = data.materials[material].textures.get(&TextureSlot::BaseColor).filter(|_| can_be_clear[material]);
        if let Some(image) = binding.and_then(|binding| data.textures[binding.texture as usize].image) {
            by_image.entry(image).or_default().push([index, a, b, c]);
        }
    }
    let clear_triangles = |(image, triangles): &(u32, Vec<[u32; 4]>)| {
        let Ok(coverage) = Coverage::new(&data.images[*image as usize]) else { return Ok(Vec::new()) };
        let is_clear = |&&[_, a, b, c]: &&[u32; 4]| {
            let binding = data.materials[draft.part_of(&[a, b, c]).material].textures[&TextureSlot::BaseColor];
            let uv = |vertex: u32| Vec2::from(draft.vertices[vertex as usize].uvs[binding.uv_set as usize]);
            coverage.is_clear([a, b, c].map(|vertex| binding.uv_matrix().transform_point2(uv(vertex))))
        };
        Ok(triangles.iter().filter(is_clear).map(|&[index, ..]| index as usize).collect())
    };
    let mut is_kept = vec![true; draft.triangles.len()];
    for triangle in optimizer.map(&Vec::from_iter(by_image), 0.4, clear_triangles)?.into_iter().flatten() {
        is_kept[triangle] = false;
    }
    retain_marked(&mut draft.triangles, &is_kept);
    optimizer.note_saving("triangles that were wholly transparent", is_kept.len(), draft.triangles.len());
    Ok(())
}

/// A summed-area table (Crow, 1984) of the texels that have any alpha, over a grid of cells.
struct Coverage {
    cells: Vec2,
    /// With a row and a column of zeros first.
    sums: Vec<Vec<u32>>,
}

impl Coverage {
    const MAX_CELLS: u32 = 512;

    fn new(image: &Image) -> Result<Self> {
        let size = UVec2::from(image.decodable_size()?).as_usizevec2();
        let cells = size.min(UVec2::splat(Self::MAX_CELLS).as_usizevec2());
        let mut sums = vec![vec![0; cells.x + 1]; cells.y + 1];
        let mut rows = 0..;
        read_rows(image, &mut |row| {
            let y = rows.next().unwrap_or(0).min(size.y - 1);
            let marks = &mut sums[1 + y * cells.y / size.y];
            for (x, _) in row.iter().enumerate().filter(|(_, texel)| texel[3] > 0) {
                marks[1 + x * cells.x / size.x] = 1;
            }
        })?;
        for y in 1..=cells.y {
            for x in 1..=cells.x {
                sums[y][x] += sums[y - 1][x] + sums[y][x - 1] - sums[y - 1][x - 1];
            }
        }
        Ok(Self { cells: cells.as_vec2(), sums })
    }

    /// Whether a box around the UVs, with a cell to spare for filtering, lies within the image and is clear.
    fn is_clear(&self, [a, b, c]: [Vec2; 3]) -> bool {
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        if !(low.cmpge(Vec2::ZERO).all() && high.cmple(Vec2::ONE).all()) {
            return false;
        }
        let low = (low * self.cells - 1.0).max(Vec2::ZERO).as_usizevec2();
        let high = (high * self.cells + 1.0).ceil().min(self.cells).as_usizevec2();
        self.sums[high.y][high.x] + self.sums[low.y][low.x] == self.sums[high.y][low.x] + self.sums[low.y][high.x]
    }
}
