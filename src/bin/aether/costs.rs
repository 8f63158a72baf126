//! Ranks a model's meshes and images by what they cost, for `aether inspect`. The fields' names are keys of its JSON.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::{Display, Formatter, Result};
use std::ops::Range;

use aether_avatar::{Mesh, Model};
use serde::Serialize;

#[derive(Serialize)]
pub struct MeshCost<'a> {
    name: &'a str,
    triangles: usize,
    material_slots: usize,
    morph_deltas: usize,
}

#[derive(Serialize)]
pub struct ImageCost<'a> {
    index: u32,
    name: &'a str,
    /// The width and the height are 0 for an image whose format is unknown.
    width: u32,
    height: u32,
    /// The memory as the rating counts it: a byte for each texel, and a third more for mips.
    mib: f64,
    /// Whether any submesh's material uses the image.
    is_drawn: bool,
}

impl Display for MeshCost<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let Self { name, triangles, material_slots, morph_deltas } = self;
        write!(out, "{name:?}: triangles: {triangles}, material slots: {material_slots}, morph deltas: {morph_deltas}")
    }
}

impl Display for ImageCost<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let Self { index, name, width, height, mib, is_drawn } = self;
        write!(out, "{index} {name:?}: {width} x {height}, {mib:.1} MiB{}", if *is_drawn { "" } else { ", not drawn" })
    }
}

fn slice<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

/// Each mesh's cost, with the most triangles first.
pub fn meshes<'a>(model: &'a Model) -> Vec<MeshCost<'a>> {
    let cost = |mesh: &'a Mesh| MeshCost {
        name: &mesh.name,
        triangles: slice(model.submeshes(), &mesh.submeshes).iter().map(|submesh| submesh.indices.len() / 3).sum(),
        material_slots: mesh.submeshes.len(),
        morph_deltas: slice(model.morphs(), &mesh.morphs).iter().map(|morph| morph.deltas.len()).sum(),
    };
    let mut costs: Vec<_> = model.meshes().iter().map(cost).collect();
    costs.sort_by_key(|cost| Reverse(cost.triangles));
    costs
}

/// Each image's cost, largest first.
pub fn images(model: &Model) -> Vec<ImageCost<'_>> {
    let materials = model.submeshes().iter().filter_map(|submesh| submesh.material);
    let bindings = materials.flat_map(|material| model.materials()[material as usize].textures.values());
    let drawn_images: BTreeSet<u32> =
        bindings.filter_map(|binding| model.textures()[binding.texture as usize].image).collect();
    let mut costs = Vec::new();
    for (index, image) in (0..).zip(model.images()) {
        let [width, height] = image.size.unwrap_or_default();
        let mib = f64::from(width) * f64::from(height) * 4.0 / 3.0 / f64::from(1 << 20);
        costs.push(ImageCost { index, name: &image.name, width, height, mib, is_drawn: drawn_images.contains(&index) });
    }
    costs.sort_by(|a, b| b.mib.total_cmp(&a.mib));
    costs
}
