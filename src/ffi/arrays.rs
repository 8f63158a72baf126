//! A model from the host's arrays.
//!
//! An engine that has already imported an avatar passes its skeleton and meshes in place of a file.

use libc::c_char;

use super::boundary::{AetherStatus, Outcome, boundary};
use super::handle::{AetherModel, optional_index};
use super::load::{AetherLoadOptions, with_load_options};
use super::mesh::AetherVertexDelta;
use super::model::{AetherJoint, AetherRigBone};
use super::pointer::{Growable, Out, read_sized, read_strided, slice, text, write_defaults};
use crate::{Joint, LoadOptions, MeshArrays, Model, MorphArrays, RigBone, SkinVertex};

/// A vertex of a host's mesh, in the bind pose.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSkinVertex {
    /// In world units.
    pub position: [f32; 3],
    /// The surface's normal, or zeros to have one generated.
    pub normal: [f32; 3],
    /// The tangent, and then the bitangent's sign. Zeros to have one generated.
    pub tangent: [f32; 4],
    /// Indices into the model's joints.
    pub joints: [u16; 4],
    /// The weight of each of `joints`, in any order. The library scales them to sum to 1.
    pub weights: [f32; 4],
}

// `read_mesh` borrows an array of the one as an array of the other.
const _: () = assert!(size_of::<AetherSkinVertex>() == size_of::<SkinVertex>());

/// A morph target of a host's mesh. An expression of the same name drives it, so one called "aa" follows visemes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMorphArrays {
    /// May be null. Morphs of different meshes may share a name.
    pub name: *const c_char,
    /// The vertices that it moves, in any order, counting from the mesh's first vertex.
    pub deltas: *const AetherVertexDelta,
    /// The length of `deltas`. With 0, the library only computes the morph's weight, and the host deforms its own mesh.
    pub delta_count: usize,
}

/// One of a host's meshes. It becomes one submesh, with the default material.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMeshArrays {
    /// The size of this struct in bytes, as its `_default` call sets it.
    pub struct_size: u32,
    /// The length of `vertices`. Default: 0.
    pub vertex_count: u32,
    /// The length of `indices`, a multiple of 3. Default: 0.
    pub index_count: u32,
    /// The length of `morphs`. Default: 0.
    pub morph_count: u32,
    /// The mesh's name, or null. Default: null.
    pub name: *const c_char,
    /// The vertices. Default: null.
    pub vertices: *const AetherSkinVertex,
    /// Two floats for each vertex, or null. Default: null.
    pub uvs: *const f32,
    /// Three for each triangle, counting from this mesh's first vertex. Default: null.
    pub indices: *const u32,
    /// The morph targets. Default: null.
    pub morphs: *const AetherMorphArrays,
}

/// A host's skeleton and meshes, for `aether_model_create`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherModelArrays {
    /// The size of this struct in bytes, as its `_default` call sets it.
    pub struct_size: u32,
    /// The length of `bones`. Default: 0.
    pub bone_count: u32,
    /// The length of `joints`. With 0, there is a joint for each bone, bound in the rest pose. Default: 0.
    pub joint_count: u32,
    /// The length of `meshes`. With 0, the model can be posed but not skinned. Default: 0.
    pub mesh_count: u32,
    /// The skeleton at rest. Default: null.
    pub bones: *const AetherRigBone,
    /// A name for each bone, from which the humanoid map is guessed. The array, or any name, may be null. Default:
    /// null.
    pub bone_names: *const *const c_char,
    /// The joints that the vertices are bound to. Default: null.
    pub joints: *const AetherJoint,
    /// The meshes. Default: null.
    pub meshes: *const AetherMeshArrays,
    /// The bytes from one of `meshes` to the next, usually `sizeof(AetherMeshArrays)`. Set it if there are meshes.
    /// Default: 0.
    pub mesh_stride: usize,
}

// SAFETY: `repr(C)`, with `struct_size` first among four `u32`s, then raw pointers: no padding, and any bytes are
// valid.
unsafe impl Growable for AetherMeshArrays {}

// SAFETY: `repr(C)`, with `struct_size` first among four `u32`s, then raw pointers and a `usize`: no padding, and any
// bytes are valid.
unsafe impl Growable for AetherModelArrays {}

/// Fills `out`, of `size` bytes, with the defaults of `AetherModelArrays`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_arrays_default(out: *mut AetherModelArrays, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherMeshArrays`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_mesh_arrays_default(out: *mut AetherMeshArrays, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Builds a model from the host's arrays, which it copies, and validates it as it would a file. The bones keep their
/// order.
///
/// - `arrays`: the skeleton and meshes, in the space that the options name.
/// - `options`: null for the defaults.
/// - `out`: the new model. End it with `aether_model_destroy`.
///
/// Fails: `INVALID_DATA` if an index is out of range, a number is NaN or huge, or the bones' parents form a cycle;
/// `LIMIT_EXCEEDED` if the arrays exceed a load limit, or memory runs out.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_create(
    arrays: *const AetherModelArrays,
    options: *const AetherLoadOptions,
    out: *mut AetherModel,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `arrays` is as long as its `struct_size`.
        let arrays = unsafe { read_sized(arrays) }?;
        // SAFETY: the caller promises that a non-null `out` has room for a handle.
        let out = unsafe { Out::new(out) }?;
        // SAFETY: the caller promises `bone_count` bones, and as many names unless `bone_names` is null.
        let bones = unsafe { read_bones(&arrays) }?;
        // SAFETY: the caller promises `joint_count` joints.
        let joints = unsafe { read_joints(&arrays) }?;

        // SAFETY: the caller promises `mesh_count` meshes, `mesh_stride` bytes apart.
        let host_meshes = unsafe { read_strided(arrays.meshes, arrays.mesh_count as usize, arrays.mesh_stride) }?;
        let host_meshes = host_meshes.collect::<Outcome<Vec<_>>>()?;
        // Each mesh borrows its list of morphs, so all those lists are made first.
        let mut morphs_by_mesh = Vec::new();
        for mesh in &host_meshes {
            // SAFETY: the caller promises `morph_count` morphs, each with its deltas and a name or null.
            morphs_by_mesh.push(unsafe { read_morphs(mesh) }?);
        }
        let mut meshes = Vec::new();
        for (mesh, morphs) in host_meshes.iter().zip(&morphs_by_mesh) {
            // SAFETY: the caller promises that the mesh's arrays are as long as its counts say.
            meshes.push(unsafe { read_mesh(mesh, morphs) }?);
        }

        let build = |options: &LoadOptions<'_>| Ok(Model::from_arrays(&bones, &joints, &meshes, options)?);
        // SAFETY: the caller promises that `options` is null, or is valid with all that it points to.
        let model = unsafe { with_load_options(options, build) }?;
        out.write(AetherModel::new(model));
        Ok(())
    })
}

/// Borrows a name, where null is an empty one.
///
/// # Safety
/// `name` is null or ends with a NUL.
unsafe fn name_or_empty<'a>(name: *const c_char) -> Outcome<&'a str> {
    // SAFETY: the caller promises that a non-null `name` ends with a NUL.
    if name.is_null() { Ok("") } else { unsafe { text(name) } }
}

/// Borrows an array, where null is an empty one whatever `count` is.
///
/// # Safety
/// `pointer` is null or points to `count` elements.
unsafe fn slice_or_empty<'a, T>(pointer: *const T, count: usize) -> Outcome<&'a [T]> {
    // SAFETY: the caller promises `count` elements at a non-null `pointer`.
    if pointer.is_null() { Ok(&[]) } else { unsafe { slice(pointer, count) } }
}

/// # Safety
/// `arrays` has `bone_count` bones, and as many names unless `bone_names` is null.
unsafe fn read_bones(arrays: &AetherModelArrays) -> Outcome<Vec<RigBone>> {
    let count = arrays.bone_count as usize;
    // SAFETY: the caller promises `count` names at a non-null `bone_names`.
    let names = unsafe { slice_or_empty(arrays.bone_names, count) }?;
    // SAFETY: the caller promises `count` bones.
    let host_bones = unsafe { slice(arrays.bones, count) }?;
    let mut bones = Vec::new();
    for (index, bone) in host_bones.iter().enumerate() {
        let name = names.get(index).copied().unwrap_or(std::ptr::null());
        // SAFETY: the caller promises that each name is null or ends with a NUL.
        let name = unsafe { name_or_empty(name) }?.to_owned();
        bones.push(RigBone { name, parent: optional_index(bone.parent), rest: bytemuck::cast(bone.rest) });
    }
    Ok(bones)
}

/// # Safety
/// `arrays` has `joint_count` joints.
unsafe fn read_joints(arrays: &AetherModelArrays) -> Outcome<Vec<Joint>> {
    // SAFETY: the caller promises `joint_count` joints.
    let joints = unsafe { slice(arrays.joints, arrays.joint_count as usize) }?;
    Ok(joints.iter().map(|joint| Joint { bone: joint.bone, inverse_bind: joint.inverse_bind.rows }).collect())
}

/// # Safety
/// `mesh` has `morph_count` morphs, each with `delta_count` deltas and a name or null.
unsafe fn read_morphs(mesh: &AetherMeshArrays) -> Outcome<Vec<MorphArrays<'_>>> {
    // SAFETY: the caller promises `morph_count` morphs.
    let host_morphs = unsafe { slice(mesh.morphs, mesh.morph_count as usize) }?;
    let mut morphs = Vec::new();
    for morph in host_morphs {
        // SAFETY: the caller promises that `name` is null or ends with a NUL.
        let name = unsafe { name_or_empty(morph.name) }?;
        // SAFETY: the caller promises `delta_count` deltas, and `AetherVertexDelta` has `VertexDelta`'s layout.
        let deltas = unsafe { slice(morph.deltas.cast(), morph.delta_count) }?;
        morphs.push(MorphArrays::new(name, deltas));
    }
    Ok(morphs)
}

/// # Safety
/// The arrays of `mesh` are as long as its counts say, and its name is null or ends with a NUL.
unsafe fn read_mesh<'a>(mesh: &'a AetherMeshArrays, morphs: &'a [MorphArrays<'a>]) -> Outcome<MeshArrays<'a>> {
    // SAFETY: the caller promises `vertex_count` vertices, and `AetherSkinVertex` has `SkinVertex`'s layout.
    let vertices = unsafe { slice(mesh.vertices.cast(), mesh.vertex_count as usize) }?;
    // SAFETY: the caller promises two floats for each vertex at a non-null `uvs`.
    let uvs = unsafe { slice_or_empty(mesh.uvs.cast(), vertices.len()) }?;
    // SAFETY: the caller promises that `name` is null or ends with a NUL.
    let name = unsafe { name_or_empty(mesh.name) }?;
    // SAFETY: the caller promises `index_count` indices.
    let indices = unsafe { slice(mesh.indices, mesh.index_count as usize) }?;
    Ok(MeshArrays { name, vertices, indices, uvs, morphs })
}
