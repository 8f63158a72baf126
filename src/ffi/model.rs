//! A model's counts, bones and names.

use libc::c_char;

use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::handle::{AetherModel, index_or_none};
use super::pointer::{Growable, Out, OutArray, text};
use super::space::{AetherMatrix, AetherTransform};
use super::table::release;
use crate::{HumanBone, NameKind};

/// The bones of the VRM 1.0 humanoid. Left and right are the avatar's own.
pub const AETHER_HUMAN_BONE_HIPS: u32 = 0;
pub const AETHER_HUMAN_BONE_SPINE: u32 = 1;
pub const AETHER_HUMAN_BONE_CHEST: u32 = 2;
pub const AETHER_HUMAN_BONE_UPPER_CHEST: u32 = 3;
pub const AETHER_HUMAN_BONE_NECK: u32 = 4;
pub const AETHER_HUMAN_BONE_HEAD: u32 = 5;
pub const AETHER_HUMAN_BONE_LEFT_EYE: u32 = 6;
pub const AETHER_HUMAN_BONE_RIGHT_EYE: u32 = 7;
pub const AETHER_HUMAN_BONE_JAW: u32 = 8;
pub const AETHER_HUMAN_BONE_LEFT_UPPER_LEG: u32 = 9;
pub const AETHER_HUMAN_BONE_LEFT_LOWER_LEG: u32 = 10;
pub const AETHER_HUMAN_BONE_LEFT_FOOT: u32 = 11;
pub const AETHER_HUMAN_BONE_LEFT_TOES: u32 = 12;
pub const AETHER_HUMAN_BONE_RIGHT_UPPER_LEG: u32 = 13;
pub const AETHER_HUMAN_BONE_RIGHT_LOWER_LEG: u32 = 14;
pub const AETHER_HUMAN_BONE_RIGHT_FOOT: u32 = 15;
pub const AETHER_HUMAN_BONE_RIGHT_TOES: u32 = 16;
pub const AETHER_HUMAN_BONE_LEFT_SHOULDER: u32 = 17;
pub const AETHER_HUMAN_BONE_LEFT_UPPER_ARM: u32 = 18;
pub const AETHER_HUMAN_BONE_LEFT_LOWER_ARM: u32 = 19;
pub const AETHER_HUMAN_BONE_LEFT_HAND: u32 = 20;
pub const AETHER_HUMAN_BONE_RIGHT_SHOULDER: u32 = 21;
pub const AETHER_HUMAN_BONE_RIGHT_UPPER_ARM: u32 = 22;
pub const AETHER_HUMAN_BONE_RIGHT_LOWER_ARM: u32 = 23;
pub const AETHER_HUMAN_BONE_RIGHT_HAND: u32 = 24;
pub const AETHER_HUMAN_BONE_LEFT_THUMB_METACARPAL: u32 = 25;
pub const AETHER_HUMAN_BONE_LEFT_THUMB_PROXIMAL: u32 = 26;
pub const AETHER_HUMAN_BONE_LEFT_THUMB_DISTAL: u32 = 27;
pub const AETHER_HUMAN_BONE_LEFT_INDEX_PROXIMAL: u32 = 28;
pub const AETHER_HUMAN_BONE_LEFT_INDEX_INTERMEDIATE: u32 = 29;
pub const AETHER_HUMAN_BONE_LEFT_INDEX_DISTAL: u32 = 30;
pub const AETHER_HUMAN_BONE_LEFT_MIDDLE_PROXIMAL: u32 = 31;
pub const AETHER_HUMAN_BONE_LEFT_MIDDLE_INTERMEDIATE: u32 = 32;
pub const AETHER_HUMAN_BONE_LEFT_MIDDLE_DISTAL: u32 = 33;
pub const AETHER_HUMAN_BONE_LEFT_RING_PROXIMAL: u32 = 34;
pub const AETHER_HUMAN_BONE_LEFT_RING_INTERMEDIATE: u32 = 35;
pub const AETHER_HUMAN_BONE_LEFT_RING_DISTAL: u32 = 36;
pub const AETHER_HUMAN_BONE_LEFT_LITTLE_PROXIMAL: u32 = 37;
pub const AETHER_HUMAN_BONE_LEFT_LITTLE_INTERMEDIATE: u32 = 38;
pub const AETHER_HUMAN_BONE_LEFT_LITTLE_DISTAL: u32 = 39;
pub const AETHER_HUMAN_BONE_RIGHT_THUMB_METACARPAL: u32 = 40;
pub const AETHER_HUMAN_BONE_RIGHT_THUMB_PROXIMAL: u32 = 41;
pub const AETHER_HUMAN_BONE_RIGHT_THUMB_DISTAL: u32 = 42;
pub const AETHER_HUMAN_BONE_RIGHT_INDEX_PROXIMAL: u32 = 43;
pub const AETHER_HUMAN_BONE_RIGHT_INDEX_INTERMEDIATE: u32 = 44;
pub const AETHER_HUMAN_BONE_RIGHT_INDEX_DISTAL: u32 = 45;
pub const AETHER_HUMAN_BONE_RIGHT_MIDDLE_PROXIMAL: u32 = 46;
pub const AETHER_HUMAN_BONE_RIGHT_MIDDLE_INTERMEDIATE: u32 = 47;
pub const AETHER_HUMAN_BONE_RIGHT_MIDDLE_DISTAL: u32 = 48;
pub const AETHER_HUMAN_BONE_RIGHT_RING_PROXIMAL: u32 = 49;
pub const AETHER_HUMAN_BONE_RIGHT_RING_INTERMEDIATE: u32 = 50;
pub const AETHER_HUMAN_BONE_RIGHT_RING_DISTAL: u32 = 51;
pub const AETHER_HUMAN_BONE_RIGHT_LITTLE_PROXIMAL: u32 = 52;
pub const AETHER_HUMAN_BONE_RIGHT_LITTLE_INTERMEDIATE: u32 = 53;
pub const AETHER_HUMAN_BONE_RIGHT_LITTLE_DISTAL: u32 = 54;

/// The lists of a model that `aether_model_find` can search.
pub const AETHER_NAME_BONE: u32 = 0;
pub const AETHER_NAME_MESH: u32 = 1;
pub const AETHER_NAME_MORPH: u32 = 2;
pub const AETHER_NAME_EXPRESSION: u32 = 3;
pub const AETHER_NAME_MATERIAL: u32 = 4;
pub const AETHER_NAME_CLIP: u32 = 5;

/// Converts an `AETHER_HUMAN_BONE_` constant.
pub(super) fn human_bone_from_constant(constant: u32) -> Outcome<HumanBone> {
    from_constant(HumanBone::ALL, constant, "AETHER_HUMAN_BONE")
}

/// A model's space, its rating, and the lengths of its lists.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherModelInfo {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// The `AETHER_SPACE_` that the model was loaded in.
    pub space: u32,
    /// The model's `AETHER_RATING_` under the default budgets. A world rates it again under its own.
    pub rating: u32,
    /// Bones: one for each glTF node.
    pub bone_count: u32,
    /// Joints: the entries of the skinning palette.
    pub joint_count: u32,
    /// Meshes.
    pub mesh_count: u32,
    /// Submeshes, of all meshes.
    pub submesh_count: u32,
    /// Vertices, of all meshes.
    pub vertex_count: u32,
    /// Indices, of all submeshes: three for each triangle.
    pub index_count: u32,
    /// Morph targets, of all meshes.
    pub morph_count: u32,
    /// Materials, without the default one.
    pub material_count: u32,
    /// Textures: images with samplers.
    pub texture_count: u32,
    /// Encoded images.
    pub image_count: u32,
    /// Expressions.
    pub expression_count: u32,
    /// Animation clips.
    pub clip_count: u32,
    /// Warnings from the load, which `aether_model_get_text` gives.
    pub warning_count: u32,
}

/// A bone of a model, at rest. Every glTF node is a bone, and keeps its index.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherRigBone {
    /// The parent's index, which may be lower or higher than this bone's. `AETHER_NONE` for a root.
    pub parent: u32,
    /// The rest transform, relative to the parent.
    pub rest: AetherTransform,
}

/// An entry of the skinning palette. A bone that is bound with two different matrices has two joints.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherJoint {
    /// The index of the bone that moves this joint.
    pub bone: u32,
    /// Takes a vertex from the bind pose into the bone's frame.
    pub inverse_bind: AetherMatrix,
}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherModelInfo {}

/// Gives a model's space, rating and counts.
///
/// - `out`, `size`: an output `AetherModelInfo`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_info(
    model: AetherModel,
    out: *mut AetherModelInfo,
    size: usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        out.write(AetherModelInfo {
            struct_size: 0,
            space: model.space() as u32,
            rating: model.rating() as u32,
            bone_count: model.bones().len() as u32,
            joint_count: model.joints().len() as u32,
            mesh_count: model.meshes().len() as u32,
            submesh_count: model.submeshes().len() as u32,
            vertex_count: model.vertices().len() as u32,
            index_count: model.indices().len() as u32,
            morph_count: model.morphs().len() as u32,
            material_count: model.materials().len() as u32,
            texture_count: model.textures().len() as u32,
            image_count: model.images().len() as u32,
            expression_count: model.expressions().len() as u32,
            clip_count: model.clips().len() as u32,
            warning_count: model.warnings().len() as u32,
        });
        Ok(())
    })
}

/// Gives every bone, at rest.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherRigBone`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_bones(
    model: AetherModel,
    out: *mut AetherRigBone,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    model.read(|model| {
        let bones = model.bones().iter();
        out.fill(
            bones.map(|bone| AetherRigBone { parent: index_or_none(bone.parent), rest: bytemuck::cast(bone.rest) }),
        )
    })
}

/// Gives the joints. Vertices refer to them by index, and a snapshot's palette is in their order.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherJoint`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_joints(
    model: AetherModel,
    out: *mut AetherJoint,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    model.read(|model| {
        let joints = model.joints().iter();
        out.fill(
            joints
                .map(|joint| AetherJoint { bone: joint.bone, inverse_bind: AetherMatrix { rows: joint.inverse_bind } }),
        )
    })
}

/// Finds the bone that plays a human bone.
///
/// - `human_bone`: an `AETHER_HUMAN_BONE_`.
/// - `bone`: gets the bone's index, or `AETHER_NONE` if the model lacks that human bone.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_find_human_bone(
    model: AetherModel,
    human_bone: u32,
    bone: *mut u32,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises that a non-null `bone` has room for an index.
        let out = unsafe { Out::new(bone) }?;
        let human_bone = human_bone_from_constant(human_bone)?;
        out.write(index_or_none(model.human_bone(human_bone)));
        Ok(())
    })
}

/// Finds an expression by name. If none has exactly that name, ASCII letter case is ignored.
///
/// - `name`: such as "happy" or "blink".
/// - `expression`: gets the expression's index, or `AETHER_NONE` if there is none.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_find_expression(
    model: AetherModel,
    name: *const c_char,
    expression: *mut u32,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises that a non-null `expression` has room for an index.
        let out = unsafe { Out::new(expression) }?;
        // SAFETY: the caller promises that `name` is null or ends with a NUL.
        let name = unsafe { text(name) }?;
        out.write(index_or_none(model.find_expression(name)));
        Ok(())
    })
}

/// Finds all the bones, meshes or other parts that have a name. If none has exactly that name, ASCII letter case is
/// ignored. Several meshes often have a morph of the same name, and all of those should be set.
///
/// - `kind`: the `AETHER_NAME_` of the list to search.
/// - `name`: the name to find.
/// - `out`, `capacity`, `stride`, `count`: an output array of indices into that list, in rising order. It is empty if
///   nothing matches.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_find(
    model: AetherModel,
    kind: u32,
    name: *const c_char,
    out: *mut u32,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    use NameKind::{Bone, Clip, Expression, Material, Mesh, Morph};
    // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    model.read(|model| {
        let kind = from_constant(&[Bone, Mesh, Morph, Expression, Material, Clip], kind, "AETHER_NAME")?;
        // SAFETY: the caller promises that `name` is null or ends with a NUL.
        let name = unsafe { text(name) }?;
        out.fill(model.find(kind, name).into_iter().map(|index| index as u32))
    })
}

/// Ends a model's handle. Avatars and snapshots that use the model keep its data alive for as long as they need it.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn aether_model_destroy(model: AetherModel) -> AetherStatus {
    boundary(|| release(model.id, "model"))
}
