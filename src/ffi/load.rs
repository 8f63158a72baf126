//! Making a model from a file's bytes or a host's arrays.

use libc::{c_char, c_void};

use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::handle::{AetherModel, optional_index};
use super::mesh::AetherVertexDelta;
use super::model::{AetherJoint, AetherRigBone, human_bone};
use super::pointer::{
    Growable, Out, read_or_default, read_sized, read_strided, slice, text, write_bytes, write_defaults, write_text,
};
use super::space::space;
use crate::error::ensure;
use crate::memory::ensure_available;
use crate::{
    BvhOptions, BvhRest, Joint, LoadLimits, LoadOptions, MeshArrays, Metric, Model, MorphArrays, RigBone,
    RootPositions, SkinVertex, UpAxis,
};

/// Makes no simplified mesh, which is most of a load's time. That tier then has the full mesh, unless the file has one.
pub const AETHER_LOAD_SKIP_SIMPLIFYING: u64 = 1;
/// Leaves a BVH's body where it is, although it is never on the floor, as for one that swims or stands on a stage.
pub const AETHER_LOAD_BVH_KEEP_HEIGHT: u64 = 2;
/// For the host's own content, such as a game's skeleton: worlds admit it whatever its rating. A saved model does not keep this.
pub const AETHER_LOAD_TRUSTED: u64 = 4;

/// A BVH's up axis.
pub const AETHER_BVH_UP_GUESS: u32 = 0;
pub const AETHER_BVH_UP_X: u32 = 1;
pub const AETHER_BVH_UP_Y: u32 = 2;
pub const AETHER_BVH_UP_Z: u32 = 3;
pub const AETHER_BVH_UP_NEGATIVE_X: u32 = 4;
pub const AETHER_BVH_UP_NEGATIVE_Y: u32 = 5;
pub const AETHER_BVH_UP_NEGATIVE_Z: u32 = 6;

/// What a BVH root's position channels do to its offset.
pub const AETHER_BVH_ROOT_GUESS: u32 = 0;
pub const AETHER_BVH_ROOT_REPLACE: u32 = 1;
pub const AETHER_BVH_ROOT_ADD: u32 = 2;

/// The pose in which a BVH's body stands.
pub const AETHER_BVH_REST_GUESS: u32 = 0;
pub const AETHER_BVH_REST_OFFSETS: u32 = 1;
pub const AETHER_BVH_REST_FRAME: u32 = 2;

/// A buffer or an image that a `.gltf` keeps outside itself.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherFile {
    /// As `aether_file_list_external` gives it.
    pub name: *const c_char,
    pub bytes: *const c_void,
    pub size: usize,
}

/// A correction to the humanoid map.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherHumanBoneOverride {
    /// An `AETHER_HUMAN_BONE_`.
    pub human_bone: u32,
    /// The index of the bone that plays it, or `AETHER_NONE` to leave it out.
    pub bone: u32,
}

/// How to load a model. Each `max_` is a load limit, which is checked before the memory that it guards is allocated.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherLoadOptions {
    pub struct_size: u32,
    /// The `AETHER_SPACE_` of the worlds that will use it.
    pub space: u32,
    /// 256 MiB.
    pub max_file_bytes: u64,
    /// Of all that is parsed, decompressed or built: 640 MiB.
    pub max_decoded_bytes: u64,
    /// 16,384.
    pub max_nodes: u64,
    /// Of the node tree: 256.
    pub max_depth: u64,
    /// 1,000,000.
    pub max_vertices: u64,
    /// 2,000,000.
    pub max_triangles: u64,
    /// 6,000,000.
    pub max_morph_deltas: u64,
    /// Texels along either side: 16,384.
    pub max_image_size: u64,
    /// The library never opens a file itself.
    pub files: *const AetherFile,
    pub file_count: usize,
    pub human_bones: *const AetherHumanBoneOverride,
    pub human_bone_count: usize,
    /// `AETHER_LOAD_` bits. None by default.
    pub flags: u64,
    /// An `AETHER_BVH_UP_`. This and the next three are guessed by default.
    pub bvh_up: u32,
    /// Metres, or 0 to guess.
    pub bvh_unit: f32,
    /// An `AETHER_BVH_ROOT_`.
    pub bvh_root: u32,
    /// An `AETHER_BVH_REST_`.
    pub bvh_rest: u32,
    /// If that is a frame, which, from 0.
    pub bvh_rest_frame: u32,
    /// Must be 0.
    pub reserved: u32,
}

/// A vertex in the bind pose. Weights are normalised, and a zero normal or tangent is generated.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSkinVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub tangent: [f32; 4],
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

const _: () = assert!(size_of::<AetherSkinVertex>() == size_of::<SkinVertex>());

/// A morph target of a host's mesh. An expression of the same name drives it, so one called "aa" follows visemes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMorphArrays {
    /// May be null.
    pub name: *const c_char,
    /// In any order, counting from the mesh's first vertex.
    pub deltas: *const AetherVertexDelta,
    pub delta_count: usize,
}

/// One of a host's meshes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMeshArrays {
    pub struct_size: u32,
    pub vertex_count: u32,
    pub index_count: u32,
    pub morph_count: u32,
    /// May be null.
    pub name: *const c_char,
    pub vertices: *const AetherSkinVertex,
    /// Two floats for each vertex, or null.
    pub uvs: *const f32,
    /// Three for each triangle, counting from this mesh's first vertex.
    pub indices: *const u32,
    pub morphs: *const AetherMorphArrays,
}

/// A host's skeleton and meshes. With no meshes the model can be posed but not skinned.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherModelArrays {
    pub struct_size: u32,
    pub bone_count: u32,
    /// With none, there is a joint for each bone, bound in the rest pose.
    pub joint_count: u32,
    pub mesh_count: u32,
    pub bones: *const AetherRigBone,
    /// One for each bone, by which the humanoid is found, or null.
    pub bone_names: *const *const c_char,
    pub joints: *const AetherJoint,
    pub meshes: *const AetherMeshArrays,
    pub mesh_stride: usize,
}

// SAFETY: two 32-bit numbers, the size first, then 64-bit numbers and pointer-sized fields, then six 32-bit numbers.
unsafe impl Growable for AetherLoadOptions {
    fn defaults() -> Self {
        let limits = LoadLimits::default();
        Self {
            struct_size: 0,
            space: 0,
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
            bvh_up: 0,
            bvh_unit: 0.0,
            bvh_root: 0,
            bvh_rest: 0,
            bvh_rest_frame: 0,
            reserved: 0,
        }
    }
}

// SAFETY: four 32-bit numbers, the size first, then pointers.
unsafe impl Growable for AetherMeshArrays {}

// SAFETY: four 32-bit numbers, the size first, then pointer-sized fields.
unsafe impl Growable for AetherModelArrays {}

/// Lends `call` the options behind a host's pointer, which may be null.
pub(super) unsafe fn with_options<T>(
    options: *const AetherLoadOptions,
    call: impl FnOnce(&LoadOptions<'_>) -> Outcome<T>,
) -> Outcome<T> {
    // SAFETY: the header's rules.
    let (given, files, humanoid) = unsafe {
        let given = read_or_default(options)?;
        let files = slice(given.files, given.file_count)?
            .iter()
            .map(|file| Ok((text(file.name)?, slice(file.bytes.cast(), file.size)?)));
        let humanoid = slice(given.human_bones, given.human_bone_count)?.iter();
        let humanoid = humanoid.map(|entry| Ok((human_bone(entry.human_bone)?, optional_index(entry.bone))));
        (given, files.collect::<Outcome<Vec<_>>>()?, humanoid.collect::<Outcome<Vec<_>>>()?)
    };
    let limits = LoadLimits {
        file_bytes: given.max_file_bytes,
        decoded_bytes: given.max_decoded_bytes,
        nodes: given.max_nodes,
        depth: given.max_depth,
        vertices: given.max_vertices,
        triangles: given.max_triangles,
        morph_deltas: given.max_morph_deltas,
        image_size: given.max_image_size,
    };
    ensure!(
        given.flags <= AETHER_LOAD_SKIP_SIMPLIFYING | AETHER_LOAD_BVH_KEEP_HEIGHT | AETHER_LOAD_TRUSTED,
        InvalidArgument,
        "the load's flags have an unknown bit"
    );
    ensure!(given.reserved == 0, InvalidArgument, "the load's reserved field must be 0");
    call(&LoadOptions {
        skip_simplifying: given.flags & AETHER_LOAD_SKIP_SIMPLIFYING != 0,
        is_trusted: given.flags & AETHER_LOAD_TRUSTED != 0,
        bvh: bvh_options(&given)?,
        space: space(given.space)?,
        limits,
        files: &files,
        human_bones: &humanoid,
    })
}

fn bvh_options(given: &AetherLoadOptions) -> Outcome<BvhOptions> {
    let axes: Vec<_> = [None].into_iter().chain(UpAxis::ALL.map(Some)).collect();
    let roots = [None, Some(RootPositions::ReplaceOffset), Some(RootPositions::AddToOffset)];
    let rests = [None, Some(BvhRest::Offsets), Some(BvhRest::Frame(given.bvh_rest_frame))];
    Ok(BvhOptions {
        up: choose(&axes, given.bvh_up, "AETHER_BVH_UP")?,
        metres_per_unit: (given.bvh_unit != 0.0).then_some(given.bvh_unit),
        root_positions: choose(&roots, given.bvh_root, "AETHER_BVH_ROOT")?,
        rest: choose(&rests, given.bvh_rest, "AETHER_BVH_REST")?,
        keeps_height: given.flags & AETHER_LOAD_BVH_KEEP_HEIGHT != 0,
    })
}

unsafe fn name<'a>(name: *const c_char) -> Outcome<&'a str> {
    // SAFETY: the header's rules.
    if name.is_null() { Ok("") } else { unsafe { text(name) } }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_load_options_default(out: *mut AetherLoadOptions, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Fills in an empty mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_mesh_arrays_default(out: *mut AetherMeshArrays, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Fills in an empty model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_arrays_default(out: *mut AetherModelArrays, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Gives the names of the buffers and images that a file keeps outside itself, each ended by a NUL, with an empty
/// name last. They are a stranger's words, and may point anywhere. A null `options` is the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_file_list_external(
    bytes: *const c_void,
    byte_count: usize,
    options: *const AetherLoadOptions,
    out: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let names =
            with_options(options, |options| Ok(Model::external_files(slice(bytes.cast(), byte_count)?, options)?))?;
        let whole = names.iter().filter(|name| !name.is_empty() && !name.contains('\0'));
        write_text(&whole.flat_map(|name| [name, "\0"]).collect::<String>(), out, capacity, size)
    })
}

/// Gives a model as an `.aavatar` file, which loads into any space. To replace a file safely, write beside it and rename.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_save(
    model: AetherModel,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        // The file, and a copy of the model in glTF's space. A simplified mesh may double each.
        ensure_available(4 * (model.stats().get(Metric::SizeMib) << 20), "saving the model")?;
        // SAFETY: the header's rules promise `capacity` bytes at `out`, unless that is null.
        unsafe { write_bytes(&model.to_aavatar(), out.cast(), capacity, size) }
    })
}

/// Loads and rates a VRM 0.x, VRM 1.0, `.glb`, `.gltf`, `.aavatar`, VRMA or BVH file, recognised by its content. A null
/// `options` is the default. It touches no world, so it can run on a worker thread while frames go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_load(
    bytes: *const c_void,
    byte_count: usize,
    options: *const AetherLoadOptions,
    out: *mut AetherModel,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let (bytes, out) = (slice(bytes.cast(), byte_count)?, Out::new(out)?);
        let model = with_options(options, |options| Ok(Model::load(bytes, options)?))?;
        out.write(AetherModel::new(model));
        Ok(())
    })
}

/// Builds a model from a host's arrays, in the options' space, and validates it as it would a file. Its bones keep
/// their order. A null `options` is the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_create(
    arrays: *const AetherModelArrays,
    options: *const AetherLoadOptions,
    out: *mut AetherModel,
) -> AetherStatus {
    // SAFETY: the header's rules, and the C structs that are cast have the layouts of their Rust namesakes.
    boundary(|| unsafe {
        let (arrays, out) = (read_sized(arrays)?, Out::new(out)?);
        let names = slice(arrays.bone_names, if arrays.bone_names.is_null() { 0 } else { arrays.bone_count as usize })?;
        let bones = slice(arrays.bones, arrays.bone_count as usize)?.iter().enumerate().map(|(index, bone)| {
            let name = names.get(index).map_or(Ok(""), |&pointer| name(pointer))?.to_owned();
            Ok(RigBone { name, parent: optional_index(bone.parent), rest: bytemuck::cast(bone.rest) })
        });
        let bones = bones.collect::<Outcome<Vec<_>>>()?;
        let joints = slice(arrays.joints, arrays.joint_count as usize)?.iter();
        let joints: Vec<_> =
            joints.map(|joint| Joint { bone: joint.bone, inverse_bind: joint.inverse_bind.rows }).collect();

        let given = read_strided(arrays.meshes, arrays.mesh_count as usize, arrays.mesh_stride)?
            .collect::<Outcome<Vec<_>>>()?;
        let morphs = given.iter().map(|mesh| {
            let morphs = slice(mesh.morphs, mesh.morph_count as usize)?.iter();
            morphs
                .map(|morph| Ok(MorphArrays::new(name(morph.name)?, slice(morph.deltas.cast(), morph.delta_count)?)))
                .collect()
        });
        let morphs = morphs.collect::<Outcome<Vec<Vec<_>>>>()?;
        let meshes = given.iter().zip(&morphs).map(|(mesh, morphs)| {
            let vertices = slice(mesh.vertices.cast(), mesh.vertex_count as usize)?;
            let uvs = slice(mesh.uvs.cast(), if mesh.uvs.is_null() { 0 } else { vertices.len() })?;
            Ok(MeshArrays {
                name: name(mesh.name)?,
                vertices,
                indices: slice(mesh.indices, mesh.index_count as usize)?,
                uvs,
                morphs,
            })
        });
        let meshes = meshes.collect::<Outcome<Vec<_>>>()?;
        let model = with_options(options, |options| Ok(Model::from_arrays(&bones, &joints, &meshes, options)?))?;
        out.write(AetherModel::new(model));
        Ok(())
    })
}
