//! A model's counts, bones and expressions.

use libc::c_char;

use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::handle::{AetherModel, index_or_none};
use super::pointer::{Growable, Out, OutArray, text};
use super::space::{AetherMatrix, AetherTransform};
use super::table::release;
use crate::HumanBone;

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

/// The lists of a model whose entries have names.
pub const AETHER_NAME_BONE: u32 = 0;
pub const AETHER_NAME_MESH: u32 = 1;
pub const AETHER_NAME_MORPH: u32 = 2;
pub const AETHER_NAME_EXPRESSION: u32 = 3;
pub const AETHER_NAME_MATERIAL: u32 = 4;
pub const AETHER_NAME_CLIP: u32 = 5;

pub(super) fn human_bone(constant: u32) -> Outcome<HumanBone> {
    choose(HumanBone::ALL, constant, "AETHER_HUMAN_BONE")
}

/// A model's space, rating and counts.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherModelInfo {
    pub struct_size: u32,
    /// The `AETHER_SPACE_` that it was loaded in.
    pub space: u32,
    /// Its `AETHER_RATING_` under the default budgets.
    pub rating: u32,
    pub bone_count: u32,
    pub joint_count: u32,
    pub mesh_count: u32,
    pub submesh_count: u32,
    pub vertex_count: u32,
    pub index_count: u32,
    pub morph_count: u32,
    pub material_count: u32,
    pub texture_count: u32,
    pub image_count: u32,
    pub expression_count: u32,
    pub clip_count: u32,
    pub warning_count: u32,
}

/// A bone of a model. Every glTF node is one, and keeps its index.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherRigBone {
    /// It may come before or after this bone. `AETHER_NONE` for a root.
    pub parent: u32,
    /// Relative to the parent.
    pub rest: AetherTransform,
}

/// An entry of the skinning palette. A bone bound in two ways has two.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherJoint {
    /// The bone that moves it.
    pub bone: u32,
    /// Takes a vertex into the bone's frame.
    pub inverse_bind: AetherMatrix,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherModelInfo {}

/// Gives up a model. Avatars and snapshots that use it keep it alive until they go.
#[unsafe(no_mangle)]
pub extern "C" fn aether_model_destroy(model: AetherModel) -> AetherStatus {
    boundary(|| release(model.id, "model"))
}

/// Gives a model's space, rating and counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_info(
    model: AetherModel,
    out: *mut AetherModelInfo,
    size: usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the header's rules.
        unsafe { Out::sized(out, size) }?.write(AetherModelInfo {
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

/// Gives every bone at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_bones(
    model: AetherModel,
    out: *mut AetherRigBone,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    model.read(|model| {
        out.fill(
            model
                .bones()
                .iter()
                .map(|bone| AetherRigBone { parent: index_or_none(bone.parent), rest: bytemuck::cast(bone.rest) }),
        )
    })
}

/// Gives the joints, which vertices and the palette are indexed by.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_joints(
    model: AetherModel,
    out: *mut AetherJoint,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    model.read(|model| {
        out.fill(
            model
                .joints()
                .iter()
                .map(|joint| AetherJoint { bone: joint.bone, inverse_bind: AetherMatrix { rows: joint.inverse_bind } }),
        )
    })
}

/// Gives the index of the bone that plays an `AETHER_HUMAN_BONE_`, or `AETHER_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_find_human_bone(
    model: AetherModel,
    human_bone: u32,
    bone: *mut u32,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the header's rules.
        unsafe { Out::new(bone) }?.write(index_or_none(model.human_bone(self::human_bone(human_bone)?)));
        Ok(())
    })
}

/// Gives the index of an expression such as "happy" or "blink", in any letter case, or `AETHER_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_find_expression(
    model: AetherModel,
    name: *const c_char,
    expression: *mut u32,
) -> AetherStatus {
    // SAFETY: the header's rules.
    model.read(|model| unsafe {
        Out::new(expression)?.write(index_or_none(model.find_expression(text(name)?)));
        Ok(())
    })
}

/// Gives the indices of all the model's bones, meshes or other `AETHER_NAME_` parts that have this name, or if none has, this
/// name in another letter case. Several meshes often have a morph of the same name, and all of them should be set.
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
    use crate::NameKind::*;
    // SAFETY: the header's rules.
    model.read(|model| unsafe {
        let kind = choose(&[Bone, Mesh, Morph, Expression, Material, Clip], kind, "AETHER_NAME")?;
        let found = model.find(kind, text(name)?).into_iter().map(|index| index as u32);
        OutArray::new(out, capacity, stride, count).fill(found)
    })
}
