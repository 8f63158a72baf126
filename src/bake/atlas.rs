//! Drawing a model's billboard.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, Vec3Swizzles, Vec4};

use super::camera::{Camera, View};
use super::painter::Painter;
use super::scene::{Fade, Figure, Scene};
use super::software;
use crate::animation::builtin_pose;
use crate::error::{Error, Result};
use crate::lod::{BillboardAtlas, Framing};
use crate::math::{Space, srgb_to_linear};
use crate::mesh::SkinnedVertex;
use crate::model::Model;
use crate::raster::{Canvas, to_bytes};
use crate::secondary::apply_constraints;
use crate::skeleton::{HumanPose, Humanoid, Side, SkeletonPose};
use crate::skinning::{BoneMatrixPalette, Deformation, MorphWeights, VertexLayout};

const CELLS: usize = BillboardAtlas::CELLS;
const CELL: usize = BillboardAtlas::SIZE / CELLS;
const SAMPLES: usize = 3;
/// Textures are shrunk to about the size at which they are seen.
const TEXTURE_SIDE: u32 = 256;
/// A cell is this much larger than what it shows, so that filtering does not reach the next.
const MARGIN: f32 = 1.12;
/// The radians by which a seated body bends its hips and knees, and its elbows.
const SEATED_KNEE: f32 = 1.45;
const SEATED_ELBOW: f32 = 0.9;

impl Model {
    /// Draws its billboard, unless it has one. That takes a few tenths of a second and no GPU, so call it on a worker.
    /// Avatars that wear the model, or a clone of it, have the atlas at once.
    ///
    /// # Errors
    /// Its triangles overlap beyond reason.
    pub fn bake_atlas(&self) -> Result<&BillboardAtlas, Error> {
        if let Some(atlas) = self.atlas() {
            return Ok(atlas);
        }
        let model =
            if self.space() == Space::Gltf { self.at(Default::default()) } else { self.rebuilt(Space::Gltf, |_| {})? };
        let atlas = draw(&model)?;
        Ok(self.0.data.atlas.get_or_init(|| atlas))
    }
}

fn row_pose(row: usize, humanoid: &Humanoid) -> HumanPose {
    let walking = BillboardAtlas::WALKING_ROWS;
    if walking.contains(&row) {
        return builtin_pose("walk", (row - walking.start) as f32 / walking.len() as f32, humanoid);
    }
    let mut pose = builtin_pose("idle", 0.0, humanoid);
    for side in Side::BOTH.into_iter().filter(|_| row == BillboardAtlas::SEATED_ROW) {
        let ([thigh, shin, foot, _], [_, _, forearm, _]) = (side.leg(), side.arm());
        pose.rotations[thigh] = Quat::from_rotation_x(-SEATED_KNEE);
        pose.rotations[shin] = Quat::from_rotation_x(SEATED_KNEE);
        pose.rotations[foot] = Quat::IDENTITY;
        pose.rotations[forearm] = Quat::from_rotation_y(-side.sign() * SEATED_ELBOW);
    }
    pose
}

fn posed(model: &Model, row: usize) -> Vec<SkinnedVertex> {
    let (mut pose, mut morphs) = (SkeletonPose::at_rest(model.0.rig.clone()), MorphWeights::default());
    if let Some(humanoid) = &model.0.rig.humanoid {
        pose.set_human(&row_pose(row, humanoid));
        apply_constraints(&model.0.data.constraints, &model.0.rig.hierarchy, &mut pose.locals);
        pose.refresh();
    }
    morphs.set(&model.morphs().iter().map(|morph| morph.default_weight).collect::<Vec<_>>());
    let (deformation, mut vertices) = (
        Deformation { palette: &BoneMatrixPalette::from_pose(&pose), morphs: &morphs },
        vec![SkinnedVertex::default(); model.vertices().len()],
    );
    model.0.skins[0].run(
        deformation,
        &VertexLayout::default(),
        0..vertices.len(),
        bytemuck::cast_slice_mut(&mut vertices),
    );
    vertices
}

fn draw(model: &Model) -> Result<BillboardAtlas> {
    let (mut low, mut high, mut radius) = (f32::MAX, f32::MIN, 0.0_f32);
    for point in (0..CELLS).flat_map(|row| posed(model, row)).map(|vertex| Vec3::from(vertex.position)) {
        (low, high, radius) = (low.min(point.y), high.max(point.y), radius.max(point.xz().length()));
    }
    let reach = model.0.figure.reach;
    let (middle, side) =
        (low.midpoint(high).clamp(-reach, reach), (MARGIN * (high - low).max(2.0 * radius)).min(3.0 * reach));
    let (painter, mut pixels, mut total) =
        (Painter::with_texture_side(model, TEXTURE_SIDE)?, vec![[0; 4]; BillboardAtlas::SIZE.pow(2)], Vec4::ZERO);
    // One canvas, so that its limit on overdraw bounds the whole bake.
    let mut canvas = Canvas::new(CELL * SAMPLES, CELL * SAMPLES);
    let camera = |column: usize| {
        let yaw = TAU * column as f32 / CELLS as f32;
        let view =
            View { centre: [0.0, middle, 0.0], extent: side, distance: 20.0, yaw, pitch: 0.0, size: [CELL as u32; 2] };
        Camera::new(&view, SAMPLES)
    };
    let mut scene = Scene::new(camera(0));
    for row in 0..CELLS {
        let constants = model.drawing().constants.clone();
        scene.figures = vec![Figure { model: model.clone(), vertices: posed(model, row), constants, fade: Fade::NONE }];
        for column in 0..CELLS {
            scene.camera = camera(column);
            canvas.clear();
            software::draw(&painter, &scene, &mut canvas)?;
            let cell = canvas.resolve(SAMPLES);
            for (index, color) in spread(&cell).enumerate() {
                total += color.truncate().map(srgb_to_linear).extend(1.0) * color.w;
                pixels[(row * CELL + index / CELL) * BillboardAtlas::SIZE + column * CELL + index % CELL] =
                    to_bytes(color);
            }
        }
    }
    let color = if total.w > 0.0 { (total / total.w).truncate().into() } else { model.0.figure.color };
    Ok(BillboardAtlas { framing: Framing { middle, side, color }, pixels, has_seated_row: true })
}

/// Straight alpha, with each clear pixel coloured as those around it are, or failing that, as the whole cell is.
fn spread(cell: &[Vec4]) -> impl Iterator<Item = Vec4> {
    let whole: Vec4 = cell.iter().sum();
    cell.iter().enumerate().map(move |(index, &own)| {
        let around = |at: usize| at.saturating_sub(2)..(at + 3).min(CELL);
        let near =
            || around(index / CELL).flat_map(|y| &cell[y * CELL..][around(index % CELL)]).sum::<Vec4>() + 1e-7 * whole;
        let color = if own.w > 0.0 { own } else { near() };
        (color / color.w.max(1e-12)).with_w(own.w)
    })
}
