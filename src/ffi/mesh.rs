//! A model's geometry.

use libc::c_void;

use super::boundary::{AetherStatus, Outcome};
use super::handle::{AetherModel, index_or_none, indexed};
use super::pointer::{Growable, OutArray};
use crate::VertexDelta;
use crate::error::error;
use crate::mesh::span;

/// Three floats, in the bind pose.
pub const AETHER_ATTRIBUTE_POSITION: u32 = 0;
/// Three floats.
pub const AETHER_ATTRIBUTE_NORMAL: u32 = 1;
/// Four floats. The bitangent is cross(normal, tangent.xyz) * tangent.w.
pub const AETHER_ATTRIBUTE_TANGENT: u32 = 2;
/// Four `uint16_t` indices into the joints.
pub const AETHER_ATTRIBUTE_JOINTS: u32 = 3;
/// Four floats, largest first, that sum to 1.
pub const AETHER_ATTRIBUTE_WEIGHTS: u32 = 4;
/// Two floats.
pub const AETHER_ATTRIBUTE_UV: u32 = 5;
/// Two floats. The count is 0 if no mesh has a second set.
pub const AETHER_ATTRIBUTE_SECOND_UV: u32 = 6;
/// Four floats of linear RGBA. The count is 0 if no mesh has colours.
pub const AETHER_ATTRIBUTE_COLOR: u32 = 7;

/// One glTF node's mesh, as its parts of the model's arrays.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMesh {
    pub struct_size: u32,
    pub first_vertex: u32,
    pub vertex_count: u32,
    pub first_submesh: u32,
    pub submesh_count: u32,
    pub first_morph: u32,
    pub morph_count: u32,
}

/// Triangles that share a material: one draw call.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSubmesh {
    pub struct_size: u32,
    pub first_index: u32,
    pub index_count: u32,
    /// `AETHER_NONE` asks for glTF's default material.
    pub material: u32,
    /// How many of the first indices the wearer sees: as the file says, or else all that the head does not move.
    pub first_person_count: u32,
    /// How many others see, which is all or none.
    pub third_person_count: u32,
}

/// A morph target.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMorph {
    pub struct_size: u32,
    /// The vertices that it moves.
    pub delta_count: u32,
    /// Its weight at rest.
    pub default_weight: f32,
}

/// What a morph target adds to one vertex at weight 1.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVertexDelta {
    pub vertex: u32,
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub tangent: [f32; 3],
}

const _: () = assert!(size_of::<AetherVertexDelta>() == size_of::<VertexDelta>());

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherMesh {}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherSubmesh {}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherMorph {}

/// Gives one `AETHER_ATTRIBUTE_` of every vertex. All meshes share one array of vertices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_attribute(
    model: AetherModel,
    attribute: u32,
    out: *mut c_void,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    unsafe fn fill<T: Copy>(
        (out, capacity, stride, count): (*mut c_void, usize, usize, *mut usize),
        values: impl ExactSizeIterator<Item = T>,
    ) -> Outcome {
        // SAFETY: the header's rules.
        unsafe { OutArray::new(out.cast(), capacity, stride, count) }.fill(values)
    }
    // SAFETY: the header's rules.
    model.read(|model| unsafe {
        let (out, vertices) = ((out, capacity, stride, count), model.vertices().iter());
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
    })
}

/// Gives three indices for each triangle, wound as the space expects. They count from the model's first vertex.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_indices(
    model: AetherModel,
    out: *mut u32,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    model.read(|model| unsafe { OutArray::new(out, capacity, stride, count) }.fill(model.indices().iter().copied()))
}

/// Gives indices to draw with a submesh in the wearer's own view, after its first `first_person_count`. They close the
/// neck, so that the wearer does not look into a hollow trunk. Most submeshes have none. The first call for a model works
/// them out, so make it on a loading thread. It is refused if the model has no such submesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_first_person_cap(
    model: AetherModel,
    submesh: u32,
    out: *mut u32,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let submeshes = model.submeshes().len();
        crate::error::ensure!(
            (submesh as usize) < submeshes,
            InvalidArgument,
            "there is no submesh {submesh}: the model has {submeshes}"
        );
        // SAFETY: the header's rules promise room for `capacity` indices at `stride`.
        let out = unsafe { OutArray::new(out, capacity, stride, count) };
        out.fill(model.first_person_cap(submesh as usize).iter().copied())
    })
}

/// Gives the meshes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_meshes(
    model: AetherModel,
    out: *mut AetherMesh,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the header's rules.
        unsafe { OutArray::sized(out, capacity, stride, count) }?.fill(model.meshes().iter().map(|mesh| AetherMesh {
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

/// Gives the submeshes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_submeshes(
    model: AetherModel,
    out: *mut AetherSubmesh,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the header's rules.
        unsafe { OutArray::sized(out, capacity, stride, count) }?.fill(model.submeshes().iter().map(|submesh| {
            AetherSubmesh {
                struct_size: 0,
                first_index: submesh.indices.start,
                index_count: submesh.indices.len() as u32,
                material: index_or_none(submesh.material),
                first_person_count: submesh.first_person.len() as u32,
                third_person_count: submesh.third_person.len() as u32,
            }
        }))
    })
}

/// Gives the morph targets of all meshes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_morphs(
    model: AetherModel,
    out: *mut AetherMorph,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let morphs = model.morphs().iter();
        // SAFETY: the header's rules.
        unsafe { OutArray::sized(out, capacity, stride, count) }?.fill(morphs.map(|morph| AetherMorph {
            struct_size: 0,
            delta_count: morph.deltas.len() as u32,
            default_weight: morph.default_weight,
        }))
    })
}

/// Gives one morph target's deltas, in rising order of vertex, counting from the model's first vertex.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_morph_deltas(
    model: AetherModel,
    morph: u32,
    out: *mut AetherVertexDelta,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out.cast::<VertexDelta>(), capacity, stride, count) };
    model.read(|model| {
        out.fill(model.morph_deltas()[span(&indexed(model.morphs(), morph, "morph")?.deltas)].iter().copied())
    })
}
