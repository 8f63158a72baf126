//! Drawing a snapshot as a host would: each avatar in its own tier.

use aether_avatar::tool::{Painter, Picture, View};
use aether_avatar::{AvatarId, AvatarLodTier, Snapshot};
use anyhow::{Context, Result};
use image::RgbImage;

/// All wear the painter's model. Of two tiers in a fade, the stronger is drawn.
pub fn draw(painter: &Painter, snapshot: &Snapshot, avatars: &[AvatarId], view: &View) -> Result<RgbImage> {
    Ok(picture(painter, snapshot, avatars, view)?.finish())
}

/// The same, with room to add to it.
pub fn picture(painter: &Painter, snapshot: &Snapshot, avatars: &[AvatarId], view: &View) -> Result<Picture> {
    let mut picture = Picture::new(view);
    for &avatar in avatars {
        let state = snapshot.avatar(avatar)?;
        for (tier, model) in
            [(AvatarLodTier::FullMesh, state.model()), (AvatarLodTier::Simplified, &state.model().simplified())]
        {
            if state.weight(tier) >= 0.5 {
                picture.mesh(painter, model, &state.vertices(tier), &state.root())?;
            }
        }
    }
    for dot in snapshot.dots().filter(|dot| dot.weight >= 0.5) {
        picture.dot(dot.position, dot.radius, dot.color)?;
    }
    for quad in snapshot.billboards(picture.eye()).filter(|quad| quad.weight >= 0.5) {
        let atlas = snapshot.avatar(quad.avatar)?.model().atlas().context("a billboard has no atlas")?;
        picture.billboard(atlas, [quad.center, quad.right, quad.up], quad.uvs)?;
    }
    Ok(picture)
}
