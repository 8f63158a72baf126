//! Draws a snapshot as a host would, with each avatar at its current level of detail.

use aether_avatar::tool::{Painter, Picture, Style, View};
use aether_avatar::{AvatarId, AvatarLodTier, Snapshot};
use anyhow::Result;

/// Returns a picture with the meshes of `avatars` and all the snapshot's dots and billboards. Every avatar must use the
/// painter's model.
pub fn picture<'a>(
    painter: &'a Painter,
    snapshot: &Snapshot,
    avatars: &[AvatarId],
    view: &View,
    style: Style,
) -> Result<Picture<'a>> {
    let mut picture = Picture::new(painter, view, style);
    for &avatar in avatars {
        let state = snapshot.avatar(avatar)?;
        let meshes =
            [(AvatarLodTier::FullMesh, state.model()), (AvatarLodTier::Simplified, &state.model().simplified())];
        for (tier, model) in meshes {
            if state.weight(tier) > 0.0 {
                let fading = (&state.lod(), tier, state.weight(tier));
                picture.mesh(model, &state.vertices(tier), &state.root(), state.material_values(), Some(fading))?;
            }
        }
    }
    for dot in snapshot.dots() {
        picture.dot(dot.position, dot.radius, dot.color, dot.weight);
    }
    for quad in snapshot.billboards(view.eye()) {
        let lod = snapshot.avatar(quad.avatar)?.lod();
        picture.billboard([quad.center, quad.right, quad.up], quad.uvs, &lod, quad.weight);
    }
    Ok(picture)
}
