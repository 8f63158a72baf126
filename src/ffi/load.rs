//! Loading and saving models.
//!
//! A model is an avatar's validated data, which never changes. It is loaded from a file's bytes, since the library
//! never opens a file itself. `aether_model_create` makes one from the host's arrays instead.

use libc::{c_char, c_void};

use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::handle::{AetherModel, optional_index};
use super::model::human_bone_from_constant;
use super::pointer::{Growable, Out, read_or_default, slice, text, write_bytes, write_defaults, write_text};
use super::space::{AETHER_SPACE_GLTF, space_from_constant};
use crate::error::ensure;
use crate::memory::ensure_available;
use crate::{BvhOptions, BvhRest, LoadLimits, LoadOptions, Metric, Model, RootPositions, UpAxis};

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
pub(super) unsafe fn with_load_options<T>(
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
