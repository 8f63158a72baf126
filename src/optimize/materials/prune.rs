//! The lossless steps: dropping what nothing draws, and merging what is equal.

use std::collections::HashMap;

use glam::Vec2;

use super::animation::Animation;
use crate::blend::MaterialProperty;
use crate::mesh::{AlphaMode, Material, TextureSlot};
use crate::optimize::draft::{Draft, retain_marked};
use crate::optimize::exposure::Previews;
use crate::optimize::work::Work;
use crate::raster::Sampler;

/// Merges equal images, textures and materials, and drops those that nothing draws.
pub(in crate::optimize) fn merge_equal(draft: &mut Draft<'_>, work: &mut Work<'_>) {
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
    work.note_saving("materials that were unused or alike", before[0], draft.data.materials.len());
    work.note_saving("images that were unused or alike", before[1], draft.data.images.len());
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
pub(in crate::optimize) fn drop_clear_triangles(draft: &mut Draft<'_>, previews: &Previews, work: &mut Work<'_>) {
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

    let mut is_kept = Vec::with_capacity(draft.triangles.len());
    for run in draft.triangles.chunk_by(|a, b| draft.part_of(a).material == draft.part_of(b).material) {
        let index = draft.part_of(&run[0]).material;
        let binding = draft.data.materials[index].textures.get(&TextureSlot::BaseColor);
        let sampler = previews.sampler(index, TextureSlot::BaseColor).filter(|_| can_be_clear[index]);
        let Some((binding, coverage)) = binding.zip(sampler.map(Coverage::new)) else {
            is_kept.extend(run.iter().map(|_| true));
            continue;
        };
        let uv = |vertex: u32| {
            binding.uv_matrix().transform_point2(draft.vertices[vertex as usize].uvs[binding.uv_set as usize].into())
        };
        is_kept.extend(run.iter().map(|triangle| !coverage.is_clear(triangle.map(uv))));
    }
    retain_marked(&mut draft.triangles, &is_kept);
    work.note_saving("triangles that were wholly transparent", is_kept.len(), draft.triangles.len());
}

/// A summed-area table (Crow, 1984) of the texels that have any alpha.
struct Coverage {
    size: Vec2,
    /// With a row and a column of zeros first.
    sums: Vec<Vec<u32>>,
}

impl Coverage {
    fn new(sampler: &Sampler) -> Self {
        let [width, height] = sampler.chain.size.map(|side| side as usize);
        let mut sums = vec![vec![0; width + 1]; height + 1];
        for (y, row) in sampler.chain.texels.chunks_exact(width).take(height).enumerate() {
            let mut in_row = 0;
            for (x, texel) in row.iter().enumerate() {
                in_row += u32::from(texel[3] > 0);
                sums[y + 1][x + 1] = sums[y][x + 1] + in_row;
            }
        }
        Self { size: Vec2::new(width as f32, height as f32), sums }
    }

    /// Whether a box around the UVs, with a texel to spare for filtering, lies within the image and is clear.
    fn is_clear(&self, [a, b, c]: [Vec2; 3]) -> bool {
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        if !(low.cmpge(Vec2::ZERO).all() && high.cmple(Vec2::ONE).all()) {
            return false;
        }
        let low = (low * self.size - 1.0).max(Vec2::ZERO).as_usizevec2();
        let high = (high * self.size + 1.0).ceil().min(self.size).as_usizevec2();
        self.sums[high.y][high.x] + self.sums[low.y][low.x] == self.sums[high.y][low.x] + self.sums[low.y][high.x]
    }
}
