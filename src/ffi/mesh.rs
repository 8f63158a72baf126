//! A model's geometry.
//!
//! All of a model's meshes share one array of vertices and one of indices. A mesh is a range of the vertices, and a
//! submesh a range of the indices.

use libc::c_void;

use super::boundary::{AetherStatus, Outcome};
use super::handle::{AetherModel, index_or_none, item_at};
use super::pointer::{Growable, OutArray};
use crate::VertexDelta;
use crate::error::error;
use crate::mesh::span;

/// The vertex attributes that `aether_model_get_attribute` gives. A position is three floats, in the bind pose and in
/// world units.
pub const AETHER_ATTRIBUTE_POSITION: u32 = 0;
/// Three floats.
pub const AETHER_ATTRIBUTE_NORMAL: u32 = 1;
/// Four floats. The bitangent is cross(normal, tangent.xyz) * tangent.w.
pub const AETHER_ATTRIBUTE_TANGENT: u32 = 2;
/// Four `uint16_t` indices into the joints.
pub const AETHER_ATTRIBUTE_JOINTS: u32 = 3;
/// The joints' weights: four floats, largest first, that sum to 1.
pub const AETHER_ATTRIBUTE_WEIGHTS: u32 = 4;
/// Two floats.
pub const AETHER_ATTRIBUTE_UV: u32 = 5;
/// Two floats. The count is 0 if no mesh has a second set.
pub const AETHER_ATTRIBUTE_SECOND_UV: u32 = 6;
/// Four floats of linear RGBA. The count is 0 if no mesh has colours.
pub const AETHER_ATTRIBUTE_COLOR: u32 = 7;

/// The mesh of one glTF node, as ranges of the model's vertices, submeshes and morph targets.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMesh {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// The index of the mesh's first vertex among the model's.
    pub first_vertex: u32,
    /// The number of its vertices.
    pub vertex_count: u32,
    /// The index of its first submesh among the model's.
    pub first_submesh: u32,
    /// The number of its submeshes.
    pub submesh_count: u32,
    /// The index of its first morph target among the model's.
    pub first_morph: u32,
    /// The number of its morph targets.
    pub morph_count: u32,
}

/// The triangles of a mesh that share a material.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSubmesh {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// Where the submesh starts in the model's indices.
    pub first_index: u32,
    /// The number of its indices: three for each triangle.
    pub index_count: u32,
    /// An index into the materials, or `AETHER_NONE` for glTF's default material.
    pub material: u32,
    /// How many indices to draw from `first_index` in the avatar's own first-person view. Unless the file says
    /// otherwise, those are the triangles that the head does not move.
    pub first_person_count: u32,
    /// How many indices to draw in every other view: `index_count` or 0.
    pub third_person_count: u32,
}

/// A morph target, also called a blend shape.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMorph {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// The number of vertices that it moves.
    pub delta_count: u32,
    /// Its weight at rest.
    pub default_weight: f32,
}

/// What a morph target adds to one vertex at a weight of 1.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVertexDelta {
    /// The vertex's index.
    pub vertex: u32,
    /// Added to its position, in world units.
    pub position: [f32; 3],
    /// Added to its normal.
    pub normal: [f32; 3],
    /// Added to its tangent's xyz.
    pub tangent: [f32; 3],
}

// Pointers to the one are cast to pointers to the other, here and in `arrays.rs`.
const _: () = assert!(size_of::<AetherVertexDelta>() == size_of::<VertexDelta>());

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherMesh {}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherSubmesh {}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherMorph {}

/// Gives the meshes.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherMesh`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_meshes(
    model: AetherModel,
    out: *mut AetherMesh,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        out.fill(model.meshes().iter().map(|mesh| AetherMesh {
            struct_size: 0,
            first_vertex: mesh.vertices.start,
            vertex_count: mesh.vertices.len() as u32,
            first_submesh: mesh.submeshes.start,
            submesh_count: mesh.submeshes.len() as u32,
            first_morph: mesh.morphs.start,
            morph_count: mesh.morphs.len() as u32,
        }))
    })
}

/// Gives the submeshes of all meshes.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherSubmesh`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_submeshes(
    model: AetherModel,
    out: *mut AetherSubmesh,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        out.fill(model.submeshes().iter().map(|submesh| AetherSubmesh {
            struct_size: 0,
            first_index: submesh.indices.start,
            index_count: submesh.indices.len() as u32,
            material: index_or_none(submesh.material),
            first_person_count: submesh.first_person.len() as u32,
            third_person_count: submesh.third_person.len() as u32,
        }))
    })
}

/// Gives one attribute of every vertex of the model.
///
/// - `attribute`: an `AETHER_ATTRIBUTE_`, whose comment gives the type of an element.
/// - `out`, `capacity`, `stride`, `count`: an output array of an element for each vertex. A stride can interleave
///   several attributes in one buffer.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_attribute(
    model: AetherModel,
    attribute: u32,
    out: *mut c_void,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    /// Fills the output as an array of `T`, which differs from one attribute to the next.
    ///
    /// # Safety
    /// As for [`OutArray::new`].
    unsafe fn fill<T: Copy>(
        (out, capacity, stride, count): (*mut c_void, usize, usize, *mut usize),
        values: impl ExactSizeIterator<Item = T>,
    ) -> Outcome {
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        unsafe { OutArray::new(out.cast(), capacity, stride, count) }.fill(values)
    }
    model.read(|model| {
        let out = (out, capacity, stride, count);
        let vertices = model.vertices().iter();
        // SAFETY: the caller promises room for `capacity` elements of that attribute's type at a non-null `out`, and
        // for a non-null `count`.
        unsafe {
            match attribute {
                AETHER_ATTRIBUTE_POSITION => fill(out, vertices.map(|vertex| vertex.position)),
                AETHER_ATTRIBUTE_NORMAL => fill(out, vertices.map(|vertex| vertex.normal)),
                AETHER_ATTRIBUTE_TANGENT => fill(out, vertices.map(|vertex| vertex.tangent)),
                AETHER_ATTRIBUTE_JOINTS => fill(out, vertices.map(|vertex| vertex.bone_indices)),
                AETHER_ATTRIBUTE_WEIGHTS => fill(out, vertices.map(|vertex| vertex.bone_weights)),
                AETHER_ATTRIBUTE_UV => fill(out, model.uvs().iter().copied()),
                AETHER_ATTRIBUTE_SECOND_UV => fill(out, model.second_uvs().iter().copied()),
                AETHER_ATTRIBUTE_COLOR => fill(out, model.colors().iter().copied()),
                _ => Err(error!(InvalidArgument, "{attribute} is not a known AETHER_ATTRIBUTE").into()),
            }
        }
    })
}

/// Gives the indices of all submeshes: three for each triangle, wound as the model's space expects. They count from the
/// model's first vertex, not from the mesh's.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of indices.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_indices(
    model: AetherModel,
    out: *mut u32,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    model.read(|model| out.fill(model.indices().iter().copied()))
}

/// Gives the triangles that close the neck in the first-person view, so that the player does not look into a hollow
/// body. Draw them with a submesh, after its `first_person_count` indices. Most submeshes have none.
///
/// - `submesh`: an index into the submeshes.
/// - `out`, `capacity`, `stride`, `count`: an output array of indices, which count from the model's first vertex.
///
/// Fails: `INVALID_ARGUMENT` if there is no such submesh.
/// Threads: any. The first call for a model computes its caps, so make that one on a loading thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_first_person_cap(
    model: AetherModel,
    submesh: u32,
    out: *mut u32,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    model.read(|model| {
        // Only to refuse a wrong index, for which the Rust API gives an empty cap.
        item_at(model.submeshes(), submesh, "submesh")?;
        out.fill(model.first_person_cap(submesh as usize).iter().copied())
    })
}

/// Gives the morph targets of all meshes.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherMorph`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_morphs(
    model: AetherModel,
    out: *mut AetherMorph,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        out.fill(model.morphs().iter().map(|morph| AetherMorph {
            struct_size: 0,
            delta_count: morph.deltas.len() as u32,
            default_weight: morph.default_weight,
        }))
    })
}

/// Gives one morph target's deltas, in rising order of vertex. Their indices count from the model's first vertex.
///
/// - `morph`: an index into the morph targets.
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherVertexDelta`.
///
/// Fails: `INVALID_ARGUMENT` if there is no such morph target.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_morph_deltas(
    model: AetherModel,
    morph: u32,
    out: *mut AetherVertexDelta,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises room for `capacity` deltas at a non-null `out`, and for a non-null `count`.
    // `VertexDelta` has `AetherVertexDelta`'s layout.
    let out = unsafe { OutArray::new(out.cast::<VertexDelta>(), capacity, stride, count) };
    model.read(|model| {
        let morph = item_at(model.morphs(), morph, "morph")?;
        let deltas = &model.morph_deltas()[span(&morph.deltas)];
        out.fill(deltas.iter().copied())
    })
}
