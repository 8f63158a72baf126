//! Palettes, dispatches and the two back ends, from outside. The kernels' own tests are beside them.

use aether_avatar::*;

use crate::support::*;

#[test]
fn palette_carries_a_bind_pose_joint_to_its_solved_place() {
    let skeleton = person();
    let result = solve_three_point(&skeleton, &at([0.1, 1.3, 0.0]), &at([0.3, 1.0, 0.3]), &at([-0.3, 1.0, 0.3]));
    let skeleton_pose = result.pose;
    let palette = BoneMatrixPalette::from_pose(&skeleton_pose);
    assert_eq!(palette.matrices().len(), skeleton.bones.len());
    for ((rows, rest), solved) in palette.matrices().iter().zip(&skeleton.bones).zip(&result.bones) {
        let [x, y, z] = rest.position;
        let moved = [0, 4, 8].map(|row| rows[row] * x + rows[row + 1] * y + rows[row + 2] * z + rows[row + 3]);
        assert_near(moved, solved.position, 1e-5);
    }
}

#[test]
fn dispatch_splits_large_meshes_and_refuses_too_many_bones() {
    let config = GpuSkinningConfig {
        workgroup_size: 64,
        max_bones: 256,
        max_vertices: 65536,
        method: SkinningMethod::DualQuaternion,
    };
    let (palette, vertex_count) = (BoneMatrixPalette::from_pose(&person().rest_pose().unwrap()), 65536 + 65);
    let dispatch = SkinningDispatch::new(&config, vertex_count, &palette);
    assert_eq!(dispatch.batches, [0..65536, 65536..65601]);
    assert_eq!((dispatch.workgroup_count, dispatch.bone_count, dispatch.method), (1026, 19, config.method));

    let refused = SkinningDispatch::new(&GpuSkinningConfig { max_bones: 18, ..config }, vertex_count, &palette);
    assert!(refused.batches.is_empty());
    assert_refused(refused.status, ErrorKind::LimitExceeded, "the most that is allowed");
}

#[test]
fn crowd_on_the_gpu_matches_the_cpu_as_avatars_come_and_go() {
    if !has_gpu() {
        return;
    }
    for method in [SkinningMethod::Linear, SkinningMethod::DualQuaternion] {
        let models = [pip(), pip()];
        let Solo { mut world, id } =
            Solo::with(&models[0], |config| (config.backend, config.skinning.method) = (Backend::Gpu, method));
        let mut crowd = vec![id];
        for round in 0..6 {
            crowd.extend(models.iter().map(|model| world.add_avatar(model).unwrap()));
            world.remove_avatar(crowd.remove(round)).unwrap();
            for (index, &id) in crowd.iter().enumerate() {
                let head = [0.1 * round as f32, 1.1 - 0.05 * index as f32, 0.0];
                world.avatar_mut(id).unwrap().set_tracking(&three_point(head, [0.3, 0.7, 0.2], [-0.2, 1.0, 0.3]));
                world.avatar_mut(id).unwrap().set_visemes(&Viseme::ALL[10 + index % 5].into());
            }
            world.update(0.02).unwrap();
            for &id in &crowd {
                let cpu = world.snapshot().avatar(id).unwrap().vertices(AvatarLodTier::FullMesh);
                let mut gpu = vec![SkinnedVertex::default(); cpu.len()];
                let used = world.read_vertices(
                    id,
                    AvatarLodTier::FullMesh,
                    &VertexLayout::default(),
                    bytemuck::cast_slice_mut(&mut gpu),
                );
                assert_eq!(used.unwrap(), Backend::Gpu);
                gpu.iter().zip(cpu).for_each(|(gpu, cpu)| assert_near(gpu.position, cpu.position, 1e-5));
            }
        }
    }
}

#[test]
fn buffer_of_any_alignment_gets_the_same_bytes_and_no_others() {
    let mut solo = Solo::new(&pip());
    solo.avatar().set_graph(&AnimationGraph::locomotion());
    solo.after(0.1, |state| {
        // Shift each attribute by one byte, so that no store is aligned.
        let (size, mut shifted) = (40 * state.model().vertices().len(), VertexLayout::default());
        [&mut shifted.position, &mut shifted.normal, &mut shifted.tangent]
            .into_iter()
            .flatten()
            .for_each(|attribute| attribute.offset += 1);
        let mut expected = vec![7; size + 2];
        state.skin(AvatarLodTier::FullMesh, &shifted, &mut expected).unwrap();
        for offset in 1..=64 {
            let mut out = vec![7; size + 65];
            state.skin(AvatarLodTier::FullMesh, &VertexLayout::default(), &mut out[offset..]).unwrap();
            assert!(out[offset - 1..][..size + 2] == expected, "{offset}");
        }
    });
}
