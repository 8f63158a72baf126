//! Loading and saving models.
//!
//! A model is an avatar's validated data, which never changes. It comes from a file's bytes or from the host's own
//! arrays. The library never opens a file itself.

use libc::{c_char, c_void};

use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::handle::{AetherModel, optional_index};
use super::mesh::AetherVertexDelta;
use super::model::{AetherJoint, AetherRigBone, human_bone_from_constant};
use super::pointer::{
    Growable, Out, read_or_default, read_sized, read_strided, slice, text, write_bytes, write_defaults, write_text,
};
use super::space::{AETHER_SPACE_GLTF, space_from_constant};
use crate::error::ensure;
use crate::memory::ensure_available;
use crate::{
    BvhOptions, BvhRest, Joint, LoadLimits, LoadOptions, MeshArrays, Metric, Model, MorphArrays, RigBone,
    RootPositions, SkinVertex, UpAxis,
};

/// The flags of a load. This one makes no simplified mesh, which saves most of a load's time. The simplified tier then
/// uses the full mesh, unless the file has a simplified one.
pub const AETHER_LOAD_SKIP_SIMPLIFYING: u64 = 1;
/// Keeps a BVH's body at the height that the file gives, as for one that swims or stands on a stage. Otherwise a body
/// that is hardly ever on the floor is moved there.
pub const AETHER_LOAD_BVH_KEEP_HEIGHT: u64 = 2;
/// Makes worlds admit the model whatever its rating. It is for the host's own content, such as a game's skeleton. A
/// saved model does not keep this flag.
pub const AETHER_LOAD_TRUSTED: u64 = 4;

/// The axis of a BVH file that points up. By default it is guessed from the body and its motion.
pub const AETHER_BVH_UP_GUESS: u32 = 0;
pub const AETHER_BVH_UP_X: u32 = 1;
pub const AETHER_BVH_UP_Y: u32 = 2;
pub const AETHER_BVH_UP_Z: u32 = 3;
pub const AETHER_BVH_UP_NEGATIVE_X: u32 = 4;
pub const AETHER_BVH_UP_NEGATIVE_Y: u32 = 5;
pub const AETHER_BVH_UP_NEGATIVE_Z: u32 = 6;

/// What the position channels of a BVH's root mean. By default, whichever puts the feet on the floor.
pub const AETHER_BVH_ROOT_GUESS: u32 = 0;
/// The channels replace the root's `OFFSET`.
pub const AETHER_BVH_ROOT_REPLACE: u32 = 1;
/// The channels are added to the root's `OFFSET`.
pub const AETHER_BVH_ROOT_ADD: u32 = 2;

/// Which pose of a BVH file is the standing one, from which its rest pose is made. By default it is guessed.
pub const AETHER_BVH_REST_GUESS: u32 = 0;
/// The joints' offsets, with no rotation.
pub const AETHER_BVH_REST_OFFSETS: u32 = 1;
/// The frame that `bvh_rest_frame` names.
pub const AETHER_BVH_REST_FRAME: u32 = 2;

/// A buffer or an image that a `.gltf` keeps in a separate file.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherFile {
    /// The file's name, as `aether_file_list_external` gives it.
    pub name: *const c_char,
    /// The file's contents.
    pub bytes: *const c_void,
    /// The length of `bytes`.
    pub size: usize,
}

/// A correction to the humanoid map, which says which of a model's bones plays which human bone.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherHumanBoneOverride {
    /// An `AETHER_HUMAN_BONE_`.
    pub human_bone: u32,
    /// The index of the bone that plays it, or `AETHER_NONE` to leave it out.
    pub bone: u32,
}

/// How to load a model. Each `max_` field is an inclusive limit that protects the host from a stranger's file. It is
/// checked before the memory that it guards is allocated.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherLoadOptions {
    /// The size of this struct in bytes, as its `_default` call sets it.
    pub struct_size: u32,
    /// The `AETHER_SPACE_` of the worlds that will use the model. Default: glTF's.
    pub space: u32,
    /// The bytes of the file and of its external files together. Default: 256 MiB.
    pub max_file_bytes: u64,
    /// The bytes of all that the load parses, decompresses or builds. It also limits the memory for decoding any one
    /// image later. Default: 640 MiB.
    pub max_decoded_bytes: u64,
    /// Nodes, each of which becomes a bone. Default: 16,384.
    pub max_nodes: u64,
    /// Nodes on the longest path from a root. Default: 256.
    pub max_depth: u64,
    /// Vertices, counting a mesh once for each node that draws it. Default: 1,000,000.
    pub max_vertices: u64,
    /// Triangles, counted as the vertices are. Default: 2,000,000.
    pub max_triangles: u64,
    /// Vertices moved, summed over the morph targets. Default: 6,000,000.
    pub max_morph_deltas: u64,
    /// Texels along either side of an image. Default: 16,384.
    pub max_image_size: u64,
    /// The external files of a `.gltf`. Default: null.
    pub files: *const AetherFile,
    /// The length of `files`. Default: 0.
    pub file_count: usize,
    /// Corrections to the humanoid map that the file declares or the library guesses. Default: null.
    pub human_bones: *const AetherHumanBoneOverride,
    /// The length of `human_bones`. Default: 0.
    pub human_bone_count: usize,
    /// `AETHER_LOAD_` flags. Default: none.
    pub flags: u64,
    /// An `AETHER_BVH_UP_`. Default: guess.
    pub bvh_up: u32,
    /// A BVH file's unit of length in metres, from 0.000001 to 1,000, or 0 to guess it. Default: 0.
    pub bvh_unit: f32,
    /// An `AETHER_BVH_ROOT_`. Default: guess.
    pub bvh_root: u32,
    /// An `AETHER_BVH_REST_`. Default: guess.
    pub bvh_rest: u32,
    /// If `bvh_rest` asks for a frame, that frame's index from 0. Default: 0.
    pub bvh_rest_frame: u32,
    /// Must be 0. Default: 0.
    pub reserved: u32,
}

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

// SAFETY: `repr(C)`, with `struct_size` first and only numbers and raw pointers, for which any bytes are valid. Its
// 32-bit fields come in pairs, so it has no padding.
unsafe impl Growable for AetherLoadOptions {
    fn defaults() -> Self {
        let limits = LoadLimits::default();
        Self {
            struct_size: 0,
            space: AETHER_SPACE_GLTF,
            max_file_bytes: limits.file_bytes,
            max_decoded_bytes: limits.decoded_bytes,
            max_nodes: limits.nodes,
            max_depth: limits.depth,
            max_vertices: limits.vertices,
            max_triangles: limits.triangles,
            max_morph_deltas: limits.morph_deltas,
            max_image_size: limits.image_size,
            files: std::ptr::null(),
            file_count: 0,
            human_bones: std::ptr::null(),
            human_bone_count: 0,
            flags: 0,
            bvh_up: AETHER_BVH_UP_GUESS,
            bvh_unit: 0.0,
            bvh_root: AETHER_BVH_ROOT_GUESS,
            bvh_rest: AETHER_BVH_REST_GUESS,
            bvh_rest_frame: 0,
            reserved: 0,
        }
    }
}

// SAFETY: `repr(C)`, with `struct_size` first among four `u32`s, then raw pointers: no padding, and any bytes are
// valid.
unsafe impl Growable for AetherMeshArrays {}

// SAFETY: `repr(C)`, with `struct_size` first among four `u32`s, then raw pointers and a `usize`: no padding, and any
// bytes are valid.
unsafe impl Growable for AetherModelArrays {}

/// Fills `out`, of `size` bytes, with the defaults of `AetherLoadOptions`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_load_options_default(out: *mut AetherLoadOptions, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Lists the buffers and images that a `.gltf` or `.glb` keeps in separate files, to be passed in the load's options.
///
/// The names come from a stranger's file and may point anywhere, so check where each leads before you open it.
///
/// - `bytes`, `byte_count`: the file's contents.
/// - `options`: for its load limits. Null for the defaults.
/// - `out`, `capacity`, `size`: output text, in which each name ends with a NUL and an empty name comes last.
///
/// Fails: `INVALID_DATA` if the file is damaged; `UNSUPPORTED` if this library cannot read its format; `LIMIT_EXCEEDED`
/// if it exceeds a load limit.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_file_list_external(
    bytes: *const c_void,
    byte_count: usize,
    options: *const AetherLoadOptions,
    out: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    boundary(|| {
        let list_names = |options: &LoadOptions<'_>| {
            // SAFETY: the caller promises `byte_count` bytes at `bytes`.
            let bytes = unsafe { slice(bytes.cast(), byte_count) }?;
            Ok(Model::external_files(bytes, options)?)
        };
        // SAFETY: the caller promises that `options` is null, or is valid with all that it points to.
        let names = unsafe { with_load_options(options, list_names) }?;
        // An empty name would end the list early, and one with a NUL in it would read as two.
        let listable = names.iter().filter(|name| !name.is_empty() && !name.contains('\0'));
        let list: String = listable.flat_map(|name| [name, "\0"]).collect();
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        unsafe { write_text(&list, out, capacity, size) }
    })
}

/// Loads and rates a VRM 0.x, VRM 1.0, `.glb`, `.gltf`, `.aavatar`, VRMA or BVH file, which is recognised by its
/// content. It decodes no texture. What it guessed, repaired or left out is in the model's `AETHER_TEXT_WARNING` texts.
///
/// - `bytes`, `byte_count`: the file's contents.
/// - `options`: null for the defaults.
/// - `out`: the new model. End it with `aether_model_destroy`.
///
/// Fails: `INVALID_DATA` if the file is damaged, or a correction to the humanoid map names no bone; `UNSUPPORTED` if
/// the file needs an extension or a version that this library lacks; `LIMIT_EXCEEDED` if it exceeds a load limit, or
/// memory runs out; `INVALID_ARGUMENT` if a BVH's unit or rest frame is out of range.
/// Threads: any. It is slow and touches no world, so call it on a loading thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_load(
    bytes: *const c_void,
    byte_count: usize,
    options: *const AetherLoadOptions,
    out: *mut AetherModel,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises `byte_count` bytes at `bytes`.
        let bytes = unsafe { slice(bytes.cast(), byte_count) }?;
        // SAFETY: the caller promises that a non-null `out` has room for a handle.
        let out = unsafe { Out::new(out) }?;
        // SAFETY: the caller promises that `options` is null, or is valid with all that it points to.
        let model = unsafe { with_load_options(options, |options| Ok(Model::load(bytes, options)?)) }?;
        out.write(AetherModel::new(model));
        Ok(())
    })
}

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

/// Gives a model as the bytes of an `.aavatar` file, which loads into any space. To replace a file safely, write the
/// new one beside it and rename that.
///
/// - `out`, `capacity`, `size`: output bytes. Asking only for the size takes as long as saving.
///
/// Fails: `LIMIT_EXCEEDED` if memory runs out.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_save(
    model: AetherModel,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        // Saving holds the file and a copy of the model in glTF's space, and a simplified mesh may double each.
        let model_bytes = model.stats().get(Metric::SizeMib) << 20;
        ensure_available(4 * model_bytes, "saving the model")?;
        let file = model.to_aavatar();
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        unsafe { write_bytes(&file, out.cast(), capacity, size) }
    })
}

/// Converts a host's options and passes them to `call`. They cannot be returned, since they borrow lists made here.
///
/// # Safety
/// `options` is null or is as long as its `struct_size`, and its arrays and names are valid.
unsafe fn with_load_options<T>(
    options: *const AetherLoadOptions,
    call: impl FnOnce(&LoadOptions<'_>) -> Outcome<T>,
) -> Outcome<T> {
    // SAFETY: the caller promises that a non-null `options` is as long as its `struct_size`.
    let options = unsafe { read_or_default(options) }?;
    // SAFETY: the caller promises `file_count` files.
    let host_files = unsafe { slice(options.files, options.file_count) }?;
    // SAFETY: the caller promises `human_bone_count` corrections.
    let corrections = unsafe { slice(options.human_bones, options.human_bone_count) }?;

    let mut files = Vec::new();
    for file in host_files {
        // SAFETY: the caller promises that a file's `name` ends with a NUL, and that `bytes` has `size` bytes.
        files.push(unsafe { (text(file.name)?, slice(file.bytes.cast(), file.size)?) });
    }
    let mut human_bones = Vec::new();
    for correction in corrections {
        human_bones.push((human_bone_from_constant(correction.human_bone)?, optional_index(correction.bone)));
    }

    let known_flags = AETHER_LOAD_SKIP_SIMPLIFYING | AETHER_LOAD_BVH_KEEP_HEIGHT | AETHER_LOAD_TRUSTED;
    ensure!(options.flags & !known_flags == 0, InvalidArgument, "the load's flags have an unknown bit");
    ensure!(options.reserved == 0, InvalidArgument, "the load's reserved field must be 0");
    call(&LoadOptions {
        skip_simplifying: options.flags & AETHER_LOAD_SKIP_SIMPLIFYING != 0,
        is_trusted: options.flags & AETHER_LOAD_TRUSTED != 0,
        bvh: bvh_options(&options)?,
        space: space_from_constant(options.space)?,
        limits: load_limits(&options),
        files: &files,
        human_bones: &human_bones,
    })
}

fn load_limits(options: &AetherLoadOptions) -> LoadLimits {
    LoadLimits {
        file_bytes: options.max_file_bytes,
        decoded_bytes: options.max_decoded_bytes,
        nodes: options.max_nodes,
        depth: options.max_depth,
        vertices: options.max_vertices,
        triangles: options.max_triangles,
        morph_deltas: options.max_morph_deltas,
        image_size: options.max_image_size,
    }
}

fn bvh_options(options: &AetherLoadOptions) -> Outcome<BvhOptions> {
    // Each table is in the order of its constants, with `None` for a guess.
    let axes: Vec<_> = [None].into_iter().chain(UpAxis::ALL.map(Some)).collect();
    let roots = [None, Some(RootPositions::ReplaceOffset), Some(RootPositions::AddToOffset)];
    let rests = [None, Some(BvhRest::Offsets), Some(BvhRest::Frame(options.bvh_rest_frame))];
    Ok(BvhOptions {
        up: from_constant(&axes, options.bvh_up, "AETHER_BVH_UP")?,
        metres_per_unit: (options.bvh_unit != 0.0).then_some(options.bvh_unit),
        root_positions: from_constant(&roots, options.bvh_root, "AETHER_BVH_ROOT")?,
        rest: from_constant(&rests, options.bvh_rest, "AETHER_BVH_REST")?,
        keeps_height: options.flags & AETHER_LOAD_BVH_KEEP_HEIGHT != 0,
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
