//! A small dispatch with a known result, which shows whether a driver runs the shader correctly.
//!
//! The test covers each of the shader's paths: one to four joints, both methods, morphs in two mask words, several
//! workgroups, and several avatars in a batch. The CPU kernel gives the expected result.

use glam::{Affine3A, Quat, Vec3};

use super::shaders::WORKGROUP_SIZE;
use super::{BINDING_LIMIT_RANGE, GpuAddress, GpuDispatch, GpuFormat, GpuJob, GpuMesh, Planner, VertexStamp};
use crate::error::{Error, ensure};
use crate::mesh::{Geometry, Morph, SkinVertex, SkinnedVertex, VertexDelta, strongest_influences};
use crate::skinning::layout::SNORM_ONE;
use crate::skinning::{
    BoneMatrixPalette, Deformation, GpuSkinningConfig, MorphWeights, Skin, SkinningMethod, VertexLayout,
};
use crate::workers::Workers;

const VERTICES: usize = 300;
const JOINTS: u16 = 7;
const MORPHS: usize = 40;
/// Each avatar's method, and whether it has active morphs.
const AVATARS: [(SkinningMethod, bool); 3] =
    [(SkinningMethod::Linear, false), (SkinningMethod::Linear, true), (SkinningMethod::DualQuaternion, true)];
/// The largest error allowed in a coordinate of about 1. It leaves room for a mobile GPU's square roots.
const TOLERANCE: f32 = 1e-4;

/// A dispatch for a host to make once at start-up, and a check of what it wrote.
///
/// Drivers, and the shader translators in front of them, have been known to miscompile the shader. If the check fails,
/// skin on the CPU.
#[derive(Debug)]
pub struct GpuSelfTest {
    format: GpuFormat,
    geometry: Geometry,
    skin: Skin,
    poses: Vec<(BoneMatrixPalette, MorphWeights)>,
}

/// A vector with components from -1 to 1.
fn random_vector(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| 2.0 * random.f32() - 1.0))
}

fn random_vertex(random: &mut fastrand::Rng) -> SkinVertex {
    // Joint 0 moves nothing, so that the uploaded palette's indices differ from the avatar's.
    let mut influences: Vec<_> = (0..random.u32(1..=4)).map(|_| (random.u16(1..JOINTS), 0.1 + random.f32())).collect();
    let (bone_indices, bone_weights) = strongest_influences(&mut influences);
    let sign = if random.bool() { 1.0 } else { -1.0 };
    SkinVertex {
        position: random_vector(random).into(),
        normal: random_vector(random).normalize_or(Vec3::Y).into(),
        tangent: random_vector(random).normalize_or(Vec3::X).extend(sign).into(),
        bone_indices,
        bone_weights,
    }
}

fn random_geometry(random: &mut fastrand::Rng) -> Geometry {
    let mut geometry = Geometry::default();
    geometry.vertices.extend((0..VERTICES).map(|_| random_vertex(random)));
    for morph in 0..MORPHS as u32 {
        let start = geometry.deltas.len() as u32;
        for vertex in (morph..VERTICES as u32).step_by(MORPHS) {
            let [position, normal, tangent] = [(); 3].map(|()| (0.1 * random_vector(random)).into());
            geometry.deltas.push(VertexDelta { vertex, position, normal, tangent });
        }
        let deltas = start..geometry.deltas.len() as u32;
        geometry.morphs.push(Morph { name: String::new(), default_weight: 0.0, deltas });
    }
    geometry
}

fn random_pose(
    random: &mut fastrand::Rng,
    method: SkinningMethod,
    has_morphs: bool,
) -> (BoneMatrixPalette, MorphWeights) {
    let mut morphs = MorphWeights::default();
    morphs.set(&[(); MORPHS].map(|()| if has_morphs && random.bool() { random.f32() } else { 0.0 }));
    // Near this half turn, quaternions come out of their matrices with either sign.
    let half_turn = Quat::from_axis_angle(Vec3::new(1.0, -1.0, 0.0).normalize(), std::f32::consts::PI);
    let joint = |_| {
        let rotation = half_turn * Quat::from_scaled_axis(0.5 * random_vector(random));
        let scale = Vec3::splat(0.8 + 0.4 * random.f32());
        Affine3A::from_scale_rotation_translation(scale, rotation, 0.3 * random_vector(random))
    };
    let mut palette = BoneMatrixPalette::default();
    palette.fill((0..JOINTS).map(joint), method);
    (palette, morphs)
}

impl GpuSelfTest {
    /// Creates the test for the format that the host will use. The test is deterministic.
    pub fn new(format: GpuFormat) -> Self {
        let random = &mut fastrand::Rng::with_seed(0);
        let geometry = random_geometry(random);
        let poses = AVATARS.iter().map(|&(method, has_morphs)| random_pose(random, method, has_morphs)).collect();
        Self { format, skin: Skin::new(&geometry, JOINTS.into(), &[]), geometry, poses }
    }

    /// The dispatch to make. Each of its three bindings is a whole buffer, and the output may start with any contents.
    pub fn dispatch(&self) -> GpuDispatch {
        self.plan().dispatches.remove(0)
    }

    /// The contents of binding 0.
    pub fn meshes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.mesh().size()];
        self.mesh().write(&mut bytes);
        bytes
    }

    /// The contents of binding 1.
    pub fn data(&self) -> Vec<u8> {
        let mut planner = self.plan();
        let mut data = vec![0; planner.data_size()];
        let jobs = self.jobs(GpuAddress::default(), GpuAddress::default());
        planner.write_data(&jobs, data.as_mut_slice().into(), &Workers::default());
        data
    }

    /// Checks what the dispatch left in binding 2.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if `output` is too short, or
    /// [`ErrorKind::Gpu`](crate::ErrorKind::Gpu) if a vertex is wrong.
    pub fn check(&self, output: &[u8]) -> Result<(), Error> {
        let given = output.len();
        let needed = self.output_size();
        ensure!(given >= needed, InvalidArgument, "the self-test's output has {needed} bytes, but {given} were given");
        let layout = self.format.layout(VERTICES as u32);
        let current = self.format.vertex_layout(VERTICES as u32);
        // Previous positions start out equal to the current ones, so they are checked by reading them as positions.
        let previous = layout.previous_position.map(|position| VertexLayout { position: Some(position), ..current });
        for (avatar, output) in output[..needed].chunks(layout.size).enumerate() {
            let mut expected = vec![SkinnedVertex::default(); VERTICES];
            let out = bytemuck::cast_slice_mut(&mut expected);
            self.skin.run(self.deformation(avatar), &VertexLayout::default(), 0..VERTICES, out);
            self.check_vertices(avatar, output, &current, &expected)?;
            if let Some(previous) = &previous {
                self.check_vertices(avatar, output, previous, &expected)?;
            }
        }
        Ok(())
    }

    /// Compares one avatar's `output`, read in `layout`, with the CPU's vertices.
    fn check_vertices(
        &self,
        avatar: usize,
        output: &[u8],
        layout: &VertexLayout,
        expected: &[SkinnedVertex],
    ) -> Result<(), Error> {
        let direction_tolerance = if self.format.packed { 1.0 / SNORM_ONE } else { TOLERANCE };
        let mut found = vec![SkinnedVertex::default(); VERTICES];
        VertexLayout::default().copy_from(layout, output, 0..VERTICES, bytemuck::cast_slice_mut(&mut found));
        for (vertex, (found, expected)) in found.iter().zip(expected).enumerate() {
            let attributes = [
                ("position", &found.position[..], &expected.position[..], TOLERANCE),
                ("normal", &found.normal, &expected.normal, direction_tolerance),
                ("tangent", &found.tangent, &expected.tangent, direction_tolerance),
            ];
            for (name, found, expected, tolerance) in attributes {
                ensure!(
                    found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance),
                    Gpu,
                    "the GPU failed the self-test: the {name} of vertex {vertex} of avatar {avatar} is {found:?}, and \
                     should be {expected:?}"
                );
            }
        }
        Ok(())
    }

    pub(super) fn mesh(&self) -> GpuMesh<'_> {
        GpuMesh { geometry: &self.geometry, skin: &self.skin, joint_count: JOINTS.into() }
    }

    pub(super) fn avatar_count(&self) -> usize {
        self.poses.len()
    }

    pub(super) fn output_size(&self) -> usize {
        self.avatar_count() * self.format.output_size(VERTICES as u32)
    }

    fn deformation(&self, avatar: usize) -> Deformation<'_> {
        let (palette, morphs) = &self.poses[avatar];
        Deformation { palette, morphs }
    }

    /// A function that returns each avatar's job, with the outputs end to end from `output` on.
    pub(super) fn jobs<'a>(
        &'a self,
        mesh: GpuAddress,
        output: GpuAddress,
    ) -> impl Fn(usize) -> Option<GpuJob<'a>> + Sync {
        let stride = self.format.output_size(VERTICES as u32);
        move |avatar| {
            Some(GpuJob {
                mesh: self.mesh(),
                deformation: self.deformation(avatar),
                shown: None,
                stamp: VertexStamp::default(),
                mesh_address: mesh,
                output: GpuAddress { offset: output.offset + (avatar * stride) as u64, ..output },
                is_forced: true,
                staged_palette: None,
            })
        }
    }

    fn plan(&self) -> Planner {
        // This splits the vertices into two batches, one of two workgroups and one of a single workgroup.
        let config = GpuSkinningConfig { max_vertices: 2 * WORKGROUP_SIZE, ..GpuSkinningConfig::default() };
        let mut planner =
            Planner::new(config, self.format, *BINDING_LIMIT_RANGE.start()).expect("the settings are valid");
        let jobs = self.jobs(GpuAddress::default(), GpuAddress::default());
        planner.plan(self.avatar_count(), &jobs).expect("the outputs are apart");
        planner
    }
}
