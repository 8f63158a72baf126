//! Baking a model's billboard atlas: a grid of small pictures, with a row for each pose and a column for each
//! direction.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, Vec3Swizzles, Vec4};

use super::camera::{Camera, View};
use super::painter::Painter;
use super::scene::{LodFade, PosedMesh, Scene};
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

const CELLS_PER_SIDE: usize = BillboardAtlas::CELLS;
/// The width and height of a cell, in pixels.
const CELL_SIZE: usize = BillboardAtlas::SIZE / CELLS_PER_SIDE;
/// Each pixel is the mean of this many samples along each side.
const SUPERSAMPLING: usize = 3;
/// Textures are shrunk to about the size at which they are seen.
const TEXTURE_SIDE: u32 = 256;
/// A cell is this many times as large as the avatar in it, so that filtering does not reach the next cell.
const MARGIN: f32 = 1.12;
/// The angle by which the seated pose bends the hips and the knees, in radians.
const SEATED_LEG_BEND: f32 = 1.45;
/// The angle by which the seated pose bends the elbows, in radians.
const SEATED_ELBOW_BEND: f32 = 0.9;
/// The camera's distance, in heights of a cell's view. It is far enough for the view to be nearly orthographic.
const CAMERA_DISTANCE: f32 = 20.0;
/// A cell shows at most this many times the model's reach, so that a stray vertex cannot shrink the avatar to a dot.
const MAX_SIDE_IN_REACHES: f32 = 3.0;
/// A transparent pixel takes its colour from the pixels up to this far away.
const DILATION_RADIUS: usize = 2;
/// The weight of the whole cell in that colour. It is so small that it matters only if those pixels are all
/// transparent.
const WHOLE_CELL_WEIGHT: f32 = 1e-7;
/// Keeps the division by alpha defined in an empty cell.
const MIN_ALPHA: f32 = 1e-12;

impl Model {
    /// Renders the model's billboard atlas, unless it already has one, and returns it.
    ///
    /// This takes a few tenths of a second on the CPU, so call it on a worker thread. Avatars that use the model, or a
    /// clone of it, get the atlas at once.
    ///
    /// # Errors
    /// `LimitExceeded` if the triangles overlap so many times that drawing them would take too long.
    pub fn bake_atlas(&self) -> Result<&BillboardAtlas, Error> {
        if let Some(atlas) = self.atlas() {
            return Ok(atlas);
        }
        let model = if self.space() == Space::Gltf {
            self.at_tier(Default::default())
        } else {
            self.modified_copy(Space::Gltf, |_| {})?
        };
        let atlas = render_atlas(&model)?;
        Ok(self.prepared.data.atlas.get_or_init(|| atlas))
    }
}

/// The pose that a row shows: a phase of the walk, seated, or standing.
fn row_pose(row: usize, humanoid: &Humanoid) -> HumanPose {
    let walking = BillboardAtlas::WALKING_ROWS;
    if walking.contains(&row) {
        return builtin_pose("walk", (row - walking.start) as f32 / walking.len() as f32, humanoid);
    }
    let mut pose = builtin_pose("idle", 0.0, humanoid);
    if row != BillboardAtlas::SEATED_ROW {
        return pose;
    }
    for side in Side::BOTH {
        let [thigh, shin, foot, _] = side.leg();
        let [_, _, forearm, _] = side.arm();
        pose.rotations[thigh] = Quat::from_rotation_x(-SEATED_LEG_BEND);
        pose.rotations[shin] = Quat::from_rotation_x(SEATED_LEG_BEND);
        pose.rotations[foot] = Quat::IDENTITY;
        pose.rotations[forearm] = Quat::from_rotation_y(-side.sign() * SEATED_ELBOW_BEND);
    }
    pose
}

/// Skins the model in a row's pose, with its morphs at their default weights. A model that is no humanoid stays at
/// rest.
fn skin_row(model: &Model, row: usize) -> Vec<SkinnedVertex> {
    let mut pose = SkeletonPose::at_rest(model.prepared.rig.clone());
    if let Some(humanoid) = &model.prepared.rig.humanoid {
        pose.set_human(&row_pose(row, humanoid));
        apply_constraints(&model.prepared.data.constraints, &model.prepared.rig.hierarchy, &mut pose.locals);
        pose.refresh();
    }
    let default_weights: Vec<f32> = model.morphs().iter().map(|morph| morph.default_weight).collect();
    let mut morphs = MorphWeights::default();
    morphs.set(&default_weights);
    let palette = BoneMatrixPalette::from_pose(&pose);
    let deformation = Deformation { palette: &palette, morphs: &morphs };
    let mut vertices = vec![SkinnedVertex::default(); model.vertices().len()];
    model.prepared.skins[0].run(
        deformation,
        &VertexLayout::default(),
        0..vertices.len(),
        bytemuck::cast_slice_mut(&mut vertices),
    );
    vertices
}

/// Returns the height of the centre and the side of a square that frames every pose from every direction, in metres.
fn frame_poses(model: &Model) -> (f32, f32) {
    let mut bottom = f32::MAX;
    let mut top = f32::MIN;
    let mut radius = 0.0_f32;
    for vertex in (0..CELLS_PER_SIDE).flat_map(|row| skin_row(model, row)) {
        let position = Vec3::from(vertex.position);
        bottom = bottom.min(position.y);
        top = top.max(position.y);
        radius = radius.max(position.xz().length());
    }
    let reach = model.prepared.measurements.bounding_radius;
    let middle = bottom.midpoint(top).clamp(-reach, reach);
    let side = (MARGIN * (top - bottom).max(2.0 * radius)).min(MAX_SIDE_IN_REACHES * reach);
    (middle, side)
}

/// Renders every cell. The model must be in glTF's space.
fn render_atlas(model: &Model) -> Result<BillboardAtlas> {
    let (middle, side) = frame_poses(model);
    let painter = Painter::with_texture_side(model, TEXTURE_SIDE)?;
    let mut pixels = vec![[0; 4]; BillboardAtlas::SIZE.pow(2)];
    // The sum of all pixels in premultiplied linear colour, which gives the avatar's mean colour.
    let mut color_sum = Vec4::ZERO;
    // All cells share one canvas, so that its limit on overdraw bounds the whole bake.
    let mut canvas = Canvas::new(CELL_SIZE * SUPERSAMPLING, CELL_SIZE * SUPERSAMPLING);
    let camera = |column: usize| {
        let view = View {
            centre: [0.0, middle, 0.0],
            extent: side,
            distance: CAMERA_DISTANCE,
            yaw: TAU * column as f32 / CELLS_PER_SIDE as f32,
            pitch: 0.0,
            size: [CELL_SIZE as u32; 2],
        };
        Camera::new(&view, SUPERSAMPLING)
    };
    let mut scene = Scene::new(camera(0));
    for row in 0..CELLS_PER_SIDE {
        let constants = model.drawing().constants.clone();
        let vertices = skin_row(model, row);
        scene.meshes = vec![PosedMesh { model: model.clone(), vertices, constants, fade: LodFade::NONE }];
        for column in 0..CELLS_PER_SIDE {
            scene.camera = camera(column);
            canvas.clear();
            software::draw(&painter, &scene, &mut canvas)?;
            let cell = canvas.resolve(SUPERSAMPLING);
            for (index, color) in unpremultiply_and_dilate(&cell).enumerate() {
                color_sum += color.truncate().map(srgb_to_linear).extend(1.0) * color.w;
                let x = column * CELL_SIZE + index % CELL_SIZE;
                let y = row * CELL_SIZE + index / CELL_SIZE;
                pixels[y * BillboardAtlas::SIZE + x] = to_bytes(color);
            }
        }
    }
    let color =
        if color_sum.w > 0.0 { (color_sum / color_sum.w).truncate().into() } else { model.prepared.measurements.color };
    Ok(BillboardAtlas { framing: Framing { center_height: middle, side, color }, pixels, has_seated_row: true })
}

/// Converts a cell from premultiplied to straight alpha. Each transparent pixel gets the mean colour of its neighbours,
/// or failing that of the whole cell, so that filtering does not darken the avatar's edge.
fn unpremultiply_and_dilate(cell: &[Vec4]) -> impl Iterator<Item = Vec4> {
    let cell_sum: Vec4 = cell.iter().sum();
    let window = |center: usize| center.saturating_sub(DILATION_RADIUS)..(center + DILATION_RADIUS + 1).min(CELL_SIZE);
    cell.iter().enumerate().map(move |(index, &pixel)| {
        let color = if pixel.w > 0.0 {
            pixel
        } else {
            let neighbours = window(index / CELL_SIZE).flat_map(|y| &cell[y * CELL_SIZE..][window(index % CELL_SIZE)]);
            neighbours.sum::<Vec4>() + WHOLE_CELL_WEIGHT * cell_sum
        };
        (color / color.w.max(MIN_ALPHA)).with_w(pixel.w)
    })
}
