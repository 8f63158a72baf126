//! The lossless steps: dropping what nothing draws, and merging what is equal.

use std::collections::{BTreeMap, HashMap};

use glam::Vec2;

use super::alpha_coverage::AlphaCoverage;
use super::animation::MaterialAnimation;
use crate::blend::MaterialProperty;
use crate::error::Result;
use crate::mesh::{AlphaMode, Material, TextureSlot};
use crate::optimize::draft::ModelDraft;
use crate::optimize::indexing::retain_marked;
use crate::optimize::optimizer::Optimizer;

/// Merges equal images, textures and materials, and drops those that nothing draws.
pub(in crate::optimize) fn merge_equal(draft: &mut ModelDraft<'_>, optimizer: &mut Optimizer<'_>) {
    let data = &mut draft.data;
    let materials_before = data.materials.len();
    let images_before = data.images.len();
    let image_remap = first_equal_indices(data.images.iter().map(|image| &image.bytes));
    for image in data.textures.iter_mut().filter_map(|texture| texture.image.as_mut()) {
        *image = image_remap[*image as usize] as u32;
    }
    let texture_remap = first_equal_indices(data.textures.iter().map(|texture| format!("{texture:?}")));
    for material in &mut data.materials {
        let shading = material.shading;
        material.textures.retain(|&slot, _| shading.reads(slot));
        for binding in material.textures.values_mut() {
            binding.texture = texture_remap[binding.texture as usize] as u32;
        }
    }

    let animations = MaterialAnimation::of_materials(data);
    // Floats cannot be hashed, but their `Debug` text can, and is exact. A material's name does not count.
    let key = |(material, animation): (&Material, &MaterialAnimation)| {
        format!("{:?} {animation:?}", Material { name: String::new(), ..material.clone() })
    };
    let material_remap = first_equal_indices(data.materials.iter().zip(&animations).map(key));
    for submesh in &mut draft.submeshes {
        submesh.material = material_remap[submesh.material];
    }
    drop_unused(draft);
    optimizer.note_saving("materials that were unused or alike", materials_before, draft.data.materials.len());
    optimizer.note_saving("images that were unused or alike", images_before, draft.data.images.len());
}

/// For each key, the index of the first that equals it.
fn first_equal_indices<K: Eq + std::hash::Hash>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut indices_by_key = HashMap::new();
    keys.enumerate().map(|(index, key)| *indices_by_key.entry(key).or_insert(index)).collect()
}

/// Drops the materials that no triangle uses, with their expression binds, and then the textures and images that are
/// left unused. The thumbnail stays.
pub(in crate::optimize) fn drop_unused(draft: &mut ModelDraft<'_>) {
    let drawn: Vec<usize> = draft.triangles.iter().map(|triangle| draft.material_of(triangle)).collect();
    let data = &mut draft.data;
    let material_remap = retain_referenced(&mut data.materials, drawn.into_iter());
    for submesh in &mut draft.submeshes {
        // If a submesh's material is gone, it has no triangles, so any index will do.
        submesh.material = material_remap.get(submesh.material).copied().flatten().unwrap_or_default() as usize;
    }
    // Returns whether the bind's material is kept.
    let renumber = |material: &mut u32| {
        let Some(new_index) = material_remap[*material as usize] else { return false };
        *material = new_index;
        true
    };
    for expression in &mut data.expressions {
        expression.colors.retain_mut(|bind| renumber(&mut bind.material));
        expression.uvs.retain_mut(|bind| renumber(&mut bind.material));
    }

    let bindings = data.materials.iter().flat_map(|material| material.textures.values());
    let texture_remap = retain_referenced(&mut data.textures, bindings.map(|binding| binding.texture as usize));
    for binding in data.materials.iter_mut().flat_map(|material| material.textures.values_mut()) {
        binding.texture = texture_remap[binding.texture as usize].unwrap_or_default();
    }

    let used_images = data.textures.iter().filter_map(|texture| texture.image).chain(data.meta.thumbnail);
    let image_remap = retain_referenced(&mut data.images, used_images.map(|image| image as usize));
    for image in data.textures.iter_mut().map(|texture| &mut texture.image).chain([&mut data.meta.thumbnail]) {
        *image = image.and_then(|image| image_remap[image as usize]);
    }
}

/// Keeps the items whose indices are given. Returns each item's new index.
fn retain_referenced<T>(items: &mut Vec<T>, indices: impl Iterator<Item = usize>) -> Vec<Option<u32>> {
    let mut is_kept = vec![false; items.len()];
    for index in indices {
        is_kept[index] = true;
    }
    retain_marked(items, &is_kept)
}

/// Drops triangles whose base colour texture is fully transparent all over, as VRoid bodies are under their clothes.
pub(in crate::optimize) fn drop_transparent_triangles(
    draft: &mut ModelDraft<'_>,
    optimizer: &mut Optimizer<'_>,
) -> Result<()> {
    /// This step advances progress by this fraction of what is left of the stage.
    const PROGRESS_FRACTION: f32 = 0.4;

    let data = &draft.data;
    let animations = MaterialAnimation::of_materials(data);
    let can_drop: Vec<bool> = data
        .materials
        .iter()
        .zip(&animations)
        .map(|(material, animation)| hides_zero_alpha(material, animation))
        .collect();

    // Group the triangles by image, so that each image is decoded once.
    let mut triangles_by_image = BTreeMap::<u32, Vec<usize>>::new();
    for (index, triangle) in draft.triangles.iter().enumerate() {
        let material = draft.material_of(triangle);
        if can_drop[material]
            && let Some(binding) = data.materials[material].textures.get(&TextureSlot::BaseColor)
            && let Some(image) = data.textures[binding.texture as usize].image
        {
            triangles_by_image.entry(image).or_default().push(index);
        }
    }
    let find_transparent = |(image, triangles): &(u32, Vec<usize>)| {
        let Ok(coverage) = AlphaCoverage::new(&data.images[*image as usize]) else { return Ok(Vec::new()) };
        let is_transparent = |&index: &usize| {
            let triangle = &draft.triangles[index];
            let binding = data.materials[draft.material_of(triangle)].textures[&TextureSlot::BaseColor];
            let uv = |vertex: u32| Vec2::from(draft.vertices[vertex as usize].uvs[binding.uv_set as usize]);
            coverage.is_transparent(triangle.map(|vertex| binding.uv_matrix().transform_point2(uv(vertex))))
        };
        Ok(triangles.iter().copied().filter(is_transparent).collect())
    };
    let jobs = Vec::from_iter(triangles_by_image);
    let transparent = optimizer.parallel_map(&jobs, PROGRESS_FRACTION, find_transparent)?;

    let mut is_kept = vec![true; draft.triangles.len()];
    for triangle in transparent.into_iter().flatten() {
        is_kept[triangle] = false;
    }
    retain_marked(&mut draft.triangles, &is_kept);
    optimizer.note_saving("triangles that were wholly transparent", is_kept.len(), draft.triangles.len());
    Ok(())
}

/// Whether a surface leaves no trace, in colour or in depth, where its texture's alpha is 0, and no animation changes
/// that.
fn hides_zero_alpha(material: &Material, animation: &MaterialAnimation) -> bool {
    let is_hidden_at_rest = match material.alpha_mode {
        AlphaMode::Opaque => false,
        AlphaMode::Mask => material.alpha_cutoff > 0.0,
        AlphaMode::Blend => !material.mtoon.transparent_with_z_write,
    };
    is_hidden_at_rest && !animation.moves_uvs && !animation.properties().contains(&MaterialProperty::BaseColor)
}
