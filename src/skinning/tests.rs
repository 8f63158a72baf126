//! Tests every back end against a plain f64 reference.

use glam::{Affine3A, DAffine3, DMat3, DQuat, DVec3, DVec4, Quat, Vec3};

use super::cpu::{CpuJob, SkinBlocks};
use super::*;
use crate::math::simd::{Level, available_levels};
use crate::mesh::{Geometry, Morph, SkinVertex, SkinnedVertex, VertexDelta, strongest_influences};

const METHODS: [SkinningMethod; 2] = [SkinningMethod::Linear, SkinningMethod::DualQuaternion];

/// The largest error allowed: a fraction of the model's size for positions, and absolute for unit directions.
const TOLERANCE: f64 = 1e-5;

/// A test mesh with a pose and morph weights.
struct Case {
    geometry: Geometry,
    /// Each joint's uniform scale, rotation and translation.
    joints: Vec<(f32, Quat, Vec3)>,
    morph_weights: Vec<f32>,
}

/// A vector with components from -1 to 1.
fn random_vector(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0))
}

impl Case {
    /// A mesh of `count` vertices with 70 sparse morphs, whose patches have `delta_rows` rows. It has runs of vertices
    /// with one joint, with a few and with many, so that every kind of block occurs.
    fn random(count: usize, delta_rows: usize) -> Self {
        let random = &mut fastrand::Rng::with_seed(count as u64);
        let mut geometry = Geometry::default();
        for index in 0..count {
            let first = (index / 48 % 50) as u16;
            let joint_range = [first..first + 1, first..first + 5, 0..60][(index / 48 + count) % 3].clone();
            let mut influences: Vec<_> =
                (0..random.usize(1..=4)).map(|_| (random.u16(joint_range.clone()), random.f32() + 0.01)).collect();
            let (bone_indices, bone_weights) = strongest_influences(&mut influences);
            let tangent = random_vector(random).normalize().extend(if random.bool() { 1.0 } else { -1.0 }).into();
            geometry.vertices.push(SkinVertex {
                position: random_vector(random).into(),
                normal: random_vector(random).normalize().into(),
                tangent,
                bone_indices,
                bone_weights,
            });
        }
        for _ in 0..70 {
            let start = geometry.deltas.len() as u32;
            let first = random.usize(..count);
            for vertex in (first..count.min(first + 200)).step_by(random.usize(1..4)) {
                let [position, normal, tangent] =
                    [3, 6, 9].map(|rows| (random_vector(random) * if rows <= delta_rows { 0.03 } else { 0.0 }).into());
                geometry.deltas.push(VertexDelta { vertex: vertex as u32, position, normal, tangent });
            }
            geometry.morphs.push(Morph {
                name: String::new(),
                default_weight: 0.0,
                deltas: start..geometry.deltas.len() as u32,
            });
        }
        // The rotations are all near one half turn, so that their quaternions come out of matrices with mixed signs.
        let half_turn = Quat::from_axis_angle(Vec3::new(1.0, -1.0, 0.0).normalize(), std::f32::consts::PI);
        let joints = (0..60)
            .map(|_| {
                (
                    0.8 + 0.4 * random.f32(),
                    half_turn * Quat::from_scaled_axis(random_vector(random) * 0.6),
                    random_vector(random) * 0.3,
                )
            })
            .collect();
        Self {
            geometry,
            joints,
            morph_weights: (0..70).map(|_| if random.bool() { 0.0 } else { random.f32() * 1.5 - 0.5 }).collect(),
        }
    }

    /// A tube of radius 0.1 along X, whose far end is twisted about it.
    fn twisted_limb(degrees: f32) -> Self {
        let vertex = |index: u8| {
            let t = f32::from(index / 8) / 10.0;
            let around_axis = Quat::from_rotation_x(f32::from(index % 8) * std::f32::consts::FRAC_PI_4);
            let (bone_indices, bone_weights) = strongest_influences(&mut [(0, 1.0 - t), (1, t)]);
            let position = (around_axis * Vec3::new(t, 0.1, 0.0)).into();
            let normal = (around_axis * Vec3::Y).into();
            SkinVertex { position, normal, tangent: [1.0, 0.0, 0.0, 1.0], bone_indices, bone_weights }
        };
        let joints =
            vec![(1.0, Quat::IDENTITY, Vec3::ZERO), (1.0, Quat::from_rotation_x(degrees.to_radians()), Vec3::ZERO)];
        Self {
            geometry: Geometry { vertices: (0..88).map(vertex).collect(), ..Geometry::default() },
            joints,
            morph_weights: Vec::new(),
        }
    }

    /// Each vertex's position, normal and tangent by the textbook formulas, with each dual quaternion's sign matched to
    /// the heaviest joint's.
    fn reference(&self, method: SkinningMethod) -> Vec<[DVec3; 3]> {
        let to_f64 = |values: &[f32]| Vec3::from_slice(values).as_dvec3();
        let mut vertices: Vec<_> = self
            .geometry
            .vertices
            .iter()
            .map(|vertex| [to_f64(&vertex.position), to_f64(&vertex.normal), to_f64(&vertex.tangent)])
            .collect();
        for (morph, &weight) in self.geometry.morphs.iter().zip(&self.morph_weights) {
            for delta in &self.geometry.deltas[crate::mesh::span(&morph.deltas)] {
                for (value, change) in
                    vertices[delta.vertex as usize].iter_mut().zip([delta.position, delta.normal, delta.tangent])
                {
                    *value += to_f64(&change) * f64::from(weight);
                }
            }
        }
        let skin = |(vertex, [position, normal, tangent]): (&SkinVertex, [DVec3; 3])| {
            let mut linear = DMat3::ZERO;
            let mut offset = DVec3::ZERO;
            let mut real = DVec4::ZERO;
            let mut dual = DVec4::ZERO;
            let mut blended_scale = 0.0;
            let heaviest = self.joints[usize::from(vertex.bone_indices[0])].1;
            for (joint, weight) in vertex.bone_indices.into_iter().zip(vertex.bone_weights.map(f64::from)) {
                let (scale, rotation, translation) = self.joints[usize::from(joint)];
                let aligned_rotation = rotation.as_dquat().normalize() * f64::from(rotation.dot(heaviest).signum());
                linear += DMat3::from_quat(aligned_rotation) * f64::from(scale) * weight;
                offset += translation.as_dvec3() * weight;
                real += DVec4::from(aligned_rotation) * weight;
                dual +=
                    DVec4::from(DQuat::from_vec4(translation.as_dvec3().extend(0.0)) * aligned_rotation) * 0.5 * weight;
                blended_scale += f64::from(scale) * weight;
            }
            let (real, dual) = (DQuat::from_vec4(real.normalize()), DQuat::from_vec4(dual / real.length()));
            let matrix = match method {
                SkinningMethod::Linear => DAffine3::from_mat3_translation(linear, offset),
                SkinningMethod::DualQuaternion => DAffine3::from_scale_rotation_translation(
                    DVec3::splat(blended_scale),
                    real,
                    (dual * real.conjugate()).xyz() * 2.0,
                ),
            };
            [
                matrix.transform_point3(position),
                matrix.transform_vector3(normal).normalize(),
                matrix.transform_vector3(tangent).normalize(),
            ]
        };
        self.geometry.vertices.iter().zip(vertices).map(skin).collect()
    }

    fn prepare(&self, method: SkinningMethod) -> (BoneMatrixPalette, MorphWeights, MorphPatches) {
        let matrices = self.joints.iter().map(|&(scale, rotation, translation)| {
            Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rotation, translation)
        });
        let mut palette = BoneMatrixPalette::default();
        palette.fill(matrices, method);
        assert_eq!(palette.method(), method);
        let mut morphs = MorphWeights::default();
        morphs.set(&self.morph_weights);
        (palette, morphs, MorphPatches::new(&self.geometry))
    }

    fn on_cpu(&self, level: Level, method: SkinningMethod) -> Vec<SkinnedVertex> {
        let (palette, morphs, patches) = self.prepare(method);
        let count = self.geometry.vertices.len();
        let blocks = &SkinBlocks::new(&self.geometry.vertices, &[]);
        let deformation = Deformation { palette: &palette, morphs: &morphs };
        let job = CpuJob { blocks, patches: &patches, deformation, layout: &VertexLayout::default() };
        let mut out = vec![SkinnedVertex::default(); count];
        // Two calls that meet inside a block also test partial blocks.
        job.run(level, 0..count / 3, bytemuck::cast_slice_mut(&mut out));
        job.run(level, count / 3..count, bytemuck::cast_slice_mut(&mut out));
        out
    }

    fn assert_matches(&self, method: SkinningMethod, got: &[SkinnedVertex], label: impl std::fmt::Debug) {
        let expected = self.reference(method);
        assert_eq!(got.len(), expected.len());
        let size = expected.iter().map(|vertex| vertex[0].abs().max_element()).fold(1.0, f64::max);
        for (index, (got, expected)) in got.iter().zip(expected).enumerate() {
            for ((value, expected), scale) in
                [&got.position[..], &got.normal, &got.tangent].into_iter().zip(expected).zip([size, 1.0, 1.0])
            {
                let error = Vec3::from_slice(value).as_dvec3().distance(expected);
                assert!(error < TOLERANCE * scale, "{label:?} {method:?}: vertex {index} is off by {error}");
            }
            assert_eq!(got.tangent[3], self.geometry.vertices[index].tangent[3]);
        }
    }
}

/// Random meshes of several sizes, most of which end in a partial block and a partial workgroup.
fn cases() -> Vec<Case> {
    [(1, 9), (7, 3), (15, 6), (16, 9), (17, 9), (131, 6), (1001, 9), (4999, 3)]
        .map(|(count, rows)| Case::random(count, rows))
        .into()
}

/// Checks the narrowest radius of a limb that is twisted by 170°. Linear skinning leaves cos(85°) of the radius halfway
/// along, and dual quaternions leave all of it.
fn assert_girth(method: SkinningMethod, vertices: &[SkinnedVertex]) {
    let narrowest = vertices.iter().map(|vertex| vertex.position[1].hypot(vertex.position[2])).fold(f32::MAX, f32::min);
    let expected = if method == SkinningMethod::Linear { 0.1 * 85_f32.to_radians().cos() } else { 0.1 };
    assert!((narrowest - expected).abs() < 1e-6, "{method:?} left a radius of {narrowest}");
}

#[test]
fn every_simd_level_matches_the_reference() {
    println!("levels: {:?}", available_levels());
    for case in cases() {
        for (level, method) in available_levels().into_iter().flat_map(|level| METHODS.map(|method| (level, method))) {
            case.assert_matches(method, &case.on_cpu(level, method), level);
        }
    }
}

/// A layout for each kind of output, and some unusual ones. Each attribute is written as an offset and a stride.
fn layouts(count: usize) -> Vec<VertexLayout> {
    let layout = |attributes: [(usize, usize); 3], packed| {
        let attributes = attributes.map(|(offset, stride)| (stride > 0).then_some(VertexAttribute { offset, stride }));
        VertexLayout::from_attributes(attributes, packed)
    };
    const NONE: (usize, usize) = (0, 0);
    let floats = [
        [(4, 40), (16, 40), (28, 40)],
        [(3, 49), (15, 49), (27, 49)],
        [(0, 24), (12, 24), NONE],
        [(0, 32), (12, 32), NONE],
        [(0, 40), (12, 40), NONE],
        [(0, 12), NONE, NONE],
        [(8, 20), NONE, NONE],
        [(0, 12), (12 * count, 12), (24 * count, 16)],
        [(12 * count + 1, 12), (0, 12), NONE],
        [(36, 56), (20, 56), (0, 56)],
        [NONE, (0, 12), NONE],
        [NONE, NONE, (0, 16)],
        [NONE; 3],
    ];
    let packed = [
        [(0, 20), (12, 20), (16, 20)],
        [(0, 28), (12, 28), (16, 28)],
        [(0, 16), (12, 16), NONE],
        [(0, 12), (12 * count, 4), (16 * count, 4)],
        [(0, 12), (12 * count, 12), NONE],
    ];
    floats.map(|floats| layout(floats, false)).into_iter().chain(packed.map(|packed| layout(packed, true))).collect()
}

/// Writes `vertices` to `out` in `layout`. Packed directions need a tolerance, so they are not written, but returned
/// with their byte offsets.
fn expected_bytes(layout: &VertexLayout, vertices: &[SkinnedVertex], out: &mut [u8]) -> Vec<(usize, [f32; 4])> {
    let mut packed = Vec::new();
    for (index, vertex) in vertices.iter().enumerate() {
        let values = [&vertex.position[..], &vertex.normal, &vertex.tangent];
        for (attribute_index, (attribute, values)) in layout.attributes().into_iter().zip(values).enumerate() {
            let Some(VertexAttribute { offset, stride }) = attribute else { continue };
            if layout.packed && attribute_index > 0 {
                packed.push((offset + index * stride, [values[0], values[1], values[2], vertex.tangent[3]]));
            } else {
                out[offset + index * stride..][..4 * values.len()].copy_from_slice(bytemuck::cast_slice(values));
            }
        }
    }
    packed
}

#[test]
fn every_layout_gets_the_default_ones_values_and_no_other_byte_changes() {
    const UNTOUCHED: u8 = 0xab;
    for case in [(7, 3), (131, 6), (1001, 9)].map(|(count, rows)| Case::random(count, rows)) {
        let count = case.geometry.vertices.len();
        let blocks = &SkinBlocks::new(&case.geometry.vertices, &[]);
        for (level, method) in available_levels().into_iter().flat_map(|level| METHODS.map(|method| (level, method))) {
            let (palette, morphs, patches) = &case.prepare(method);
            let vertices = case.on_cpu(level, method);
            for layout in &layouts(count) {
                layout.check(count, layout.size(count)).unwrap();
                let job = CpuJob { blocks, patches, deformation: Deformation { palette, morphs }, layout };
                let mut found = vec![UNTOUCHED; layout.size(count)];
                let mut expected = found.clone();
                // Skin the later range first, so that a store past the end of the earlier one would show.
                job.run(level, count / 3..count, &mut found);
                job.run(level, 0..count / 3, &mut found);

                // The same holds for a copy, which is how the GPU's vertices are read back.
                let mut copied = expected.clone();
                layout.copy_from(&VertexLayout::default(), bytemuck::cast_slice(&vertices), 0..count, &mut copied);
                let packed = expected_bytes(layout, &vertices, &mut expected);
                for mut bytes in [found, copied] {
                    for &(offset, direction) in &packed {
                        for (byte, value) in bytes[offset..offset + 4].iter_mut().zip(direction) {
                            let error = f32::from(std::mem::replace(byte, UNTOUCHED) as i8) - 127.0 * value;
                            assert!(error.abs() < 0.501, "{level:?} {layout:?}");
                        }
                    }
                    assert!(bytes == expected, "{level:?} {method:?} {layout:?}");
                }
            }
        }
    }
}

#[test]
fn twisted_limb_keeps_its_girth_only_with_dual_quaternions() {
    for (level, method) in available_levels().into_iter().flat_map(|level| METHODS.map(|method| (level, method))) {
        assert_girth(method, &Case::twisted_limb(170.0).on_cpu(level, method));
    }
}

#[test]
fn stretched_or_mirrored_joint_falls_back_to_linear() {
    for scale in [Vec3::new(1.0, 1.2, 1.0), Vec3::NEG_ONE, Vec3::ZERO] {
        let mut palette = BoneMatrixPalette::default();
        palette.fill([Affine3A::IDENTITY, Affine3A::from_scale(scale)].into_iter(), SkinningMethod::DualQuaternion);
        assert_eq!(palette.method(), SkinningMethod::Linear);
    }
}

#[cfg(feature = "gpu")]
mod on_the_gpu {
    use super::*;
    use crate::mesh::Mesh;
    use crate::skinning::gpu::wgpu_backend::{ReadBack, WgpuSkinner};
    use crate::skinning::gpu::{GpuJob, GpuMesh, VertexStamp};

    fn open(config: GpuSkinningConfig) -> Option<WgpuSkinner> {
        let opened = WgpuSkinner::new(config, GpuFormat::default()).inspect_err(|cause| crate::skip::skip(cause));
        opened.inspect(|skinner| println!("adapter: {}", skinner.memory.gpu.name)).ok()
    }

    /// Skins all the cases in one submit, and reads their vertices back.
    fn skin(gpu: &mut WgpuSkinner, cases: &[(&Case, SkinningMethod)]) -> crate::error::Result<Vec<Vec<SkinnedVertex>>> {
        let prepare = |(case, method): &(&Case, SkinningMethod)| {
            let whole = Mesh {
                name: String::new(),
                vertices: 0..case.geometry.vertices.len() as u32,
                submeshes: 0..0,
                morphs: 0..70,
                audience: Default::default(),
                audience_runs: Vec::new(),
            };
            let geometry = Geometry { meshes: vec![whole], ..case.geometry.clone() };
            (Skin::new(&geometry, case.joints.len(), &[]), geometry, case.prepare(*method))
        };
        let prepared: Vec<_> = cases.iter().map(prepare).collect();
        let mut jobs = Vec::new();
        let mut outputs = Vec::new();
        for (skin, geometry, (palette, morphs, _)) in &prepared {
            let mesh = GpuMesh { geometry, skin, joint_count: palette.matrices().len() };
            let (mesh_address, output) = gpu.memory.add_output(&mesh, &mut Default::default())?;
            jobs.push(GpuJob {
                mesh,
                deformation: Deformation { palette, morphs },
                shown: Some(&[true]),
                stamp: VertexStamp::default(),
                mesh_address,
                output: output.address(),
                is_forced: true,
                staged_palette: None,
            });
            outputs.push((output, &geometry.meshes[0].vertices));
        }
        let workers = crate::workers::Workers::with_pool(1)?;
        assert_eq!(gpu.submit(jobs.len(), &|index| Some(jobs[index]), 1, &workers)?, []);
        let device = &gpu.memory.gpu;
        let read = outputs.into_iter().map(|(output, run)| {
            let vertices =
                |bytes: &[u8]| bytemuck::pod_collect_to_vec(&bytes[..run.len() * size_of::<SkinnedVertex>()]);
            Ok(ReadBack::start(device, &output, None)?.finish(device, true, vertices)?.unwrap())
        });
        read.collect()
    }

    #[test]
    fn mixed_crowd_matches_the_reference_at_any_batch_size() {
        let mut cases = cases();
        // This mesh is too large for the first page of the mesh pool or of the output pool.
        cases.push(Case::random(110_001, 9));
        let jobs: Vec<_> = cases.iter().flat_map(|case| METHODS.map(|method| (case, method))).collect();
        for (workgroup_size, max_vertices) in [(128, 4096), (64, 65_536), (16, 20), (256, 1000)] {
            let Some(mut gpu) =
                open(GpuSkinningConfig { workgroup_size, max_vertices, ..GpuSkinningConfig::default() })
            else {
                return;
            };
            for ((case, method), vertices) in jobs.iter().zip(skin(&mut gpu, &jobs).unwrap()) {
                case.assert_matches(*method, &vertices, (workgroup_size, max_vertices));
            }
        }
    }

    #[test]
    fn twisted_limb_keeps_its_girth_only_with_dual_quaternions() {
        let Some(mut gpu) = open(GpuSkinningConfig::default()) else { return };
        for method in METHODS {
            assert_girth(method, &skin(&mut gpu, &[(&Case::twisted_limb(170.0), method)]).unwrap()[0]);
        }
    }
}
