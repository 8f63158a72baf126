//! Worlds on the library's own device. Tests in this process share it, so `vulkan.rs` has those in which a
//! driver loses it.

use aether_avatar::AvatarLodTier::{FullMesh, Simplified};
use aether_avatar::*;

use crate::support::*;

fn walker(format: impl FnOnce(&mut GpuFormat)) -> Solo {
    let mut solo = Solo::with(&pip(), |config| {
        config.backend = Backend::Gpu;
        format(&mut config.gpu_format);
    });
    solo.avatar().set_graph(&AnimationGraph::locomotion());
    solo.avatar().set_parameter(2, 1.0).unwrap();
    solo
}

#[test]
fn every_format_reads_back_as_the_cpus_vertices() {
    for (planar, packed) in [(true, false), (false, true), (true, true)].into_iter().filter(|_| has_gpu()) {
        let mut solo =
            walker(|format| (format.planar, format.packed, format.previous_positions) = (planar, packed, true));
        solo.world.update(0.3).unwrap();
        let (gpu, cpu) = (solo.vertices(), solo.world.snapshot().avatar(solo.id).unwrap().vertices(FullMesh));
        for (gpu, cpu) in gpu.iter().zip(cpu) {
            assert_near(gpu.position, cpu.position, 1e-5);
            assert_near(gpu.normal, cpu.normal, if packed { 0.007 } else { 1e-5 });
            assert_eq!(gpu.tangent[3], cpu.tangent[3]);
        }
    }
}

#[test]
fn rust_host_copies_from_the_wgpu_buffer() {
    if !has_gpu() {
        return;
    }
    let mut solo = walker(|_| {});
    let cpu = solo.after(0.3, |state| state.vertices(FullMesh));
    assert_refused(solo.world.gpu_vertices(solo.id, Simplified), ErrorKind::Gpu, "not showing");
    let (gpu, slice) = (solo.world.gpu_device().unwrap(), solo.world.gpu_vertices(solo.id, FullMesh).unwrap());
    let bytes = download(&gpu.device, &gpu.queue, &slice);
    for (index, cpu) in cpu.iter().enumerate() {
        assert_near(bytemuck::pod_read_unaligned::<[f32; 3]>(&bytes[40 * index..][..12]), cpu.position, 1e-5);
    }
}

#[test]
fn polled_vertices_are_those_of_the_update_that_their_age_names() {
    if !has_gpu() {
        return;
    }
    let (mut solo, mut past, mut ages) = (walker(|_| {}), Vec::new(), Vec::new());
    for frame in 0..12 {
        past.push(solo.after(0.05, |state| state.vertices(FullMesh)));
        let mut out = vec![SkinnedVertex::default(); past[0].len()];
        let age = solo
            .world
            .poll_vertices(solo.id, FullMesh, &VertexLayout::default(), bytemuck::cast_slice_mut(&mut out))
            .unwrap();
        for age in age.into_iter().inspect(|&age| ages.push(age)) {
            out.iter()
                .zip(&past[frame - age as usize])
                .for_each(|(gpu, cpu)| assert_near(gpu.position, cpu.position, 1e-5));
        }
    }
    assert!(ages.len() >= 2 && !ages.contains(&0), "{ages:?}");
}

fn backend_of(world: &World, avatar: AvatarId) -> Backend {
    backend_of_tier(world, avatar, FullMesh)
}

fn backend_of_tier(world: &World, avatar: AvatarId, tier: AvatarLodTier) -> Backend {
    let expected = world.snapshot().avatar(avatar).unwrap().vertices(tier);
    let mut found = vec![SkinnedVertex::default(); expected.len()];
    let backend = world.read_vertices(avatar, tier, &VertexLayout::default(), bytemuck::cast_slice_mut(&mut found));
    found.iter().zip(expected).for_each(|(found, expected)| assert_near(found.position, expected.position, 1e-5));
    backend.unwrap()
}

/// The crowd is so large that palettes are streamed and their staging memory has to grow. Some of its avatars sleep,
/// fade or are updated late.
#[test]
fn large_crowd_matches_the_cpu_wherever_its_palettes_were_staged() {
    for (method, threads) in [(SkinningMethod::Linear, 3), (SkinningMethod::DualQuaternion, 1)] {
        if !has_gpu() {
            return;
        }
        let model = pip();
        let Solo { mut world, id } = Solo::with(&model, |config| {
            config.backend = Backend::Gpu;
            config.skinning.method = method;
            config.threads = threads;
        });
        let mut avatars = vec![id];
        for frame in 0..5 {
            avatars.extend((0..if frame == 1 { 400 } else { 0 }).map(|_| world.add_avatar(&model).unwrap()));
            for (index, &avatar) in avatars.iter().enumerate().filter(|(index, _)| index % 5 != 4) {
                let avatar = world.avatar_mut(avatar).unwrap();
                let head = [0.05 * frame as f32, 1.1 - 0.001 * index as f32, 0.0];
                avatar.set_tracking(&three_point(head, [0.3, 0.7, 0.2], [-0.2, 1.0, 0.3]));
                avatar.set_visemes(&Viseme::ALL[index % 15].into());
                avatar.pin_tier((frame == 4 && index % 2 == 1).then_some(Simplified));
            }
            if frame == 3 {
                world.solve(0.02).unwrap();
                world.finish();
                world.avatar_mut(id).unwrap().set_tracking(&three_point([0.0, 0.8, 0.0], [0.3; 3], [-0.3; 3]));
                world.update_late(id).unwrap();
            } else {
                world.update(0.02).unwrap();
            }
            for &avatar in avatars.iter().step_by(13) {
                assert_eq!(backend_of(&world, avatar), Backend::Gpu);
            }
        }
        assert_eq!(backend_of_tier(&world, avatars[1], Simplified), Backend::Gpu);
    }
}

#[test]
fn worlds_share_one_device_and_a_hosts_error_harms_none() {
    if !has_gpu() {
        return;
    }
    let [mut first, second] = [walker(|_| {}), walker(|_| {})];
    let gpu = second.world.gpu_device().unwrap();
    assert!(std::ptr::eq(gpu, first.world.gpu_device().unwrap()));
    let usage = wgpu::BufferUsages::STORAGE;
    drop(gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 1 << 60,
        usage,
        mapped_at_creation: false,
    }));
    first.world.update(0.1).unwrap();
    assert_eq!((backend_of(&first.world, first.id), first.world.poll_warning()), (Backend::Gpu, None));
}

#[test]
fn avatar_that_the_device_cannot_bind_falls_back_alone_and_is_named_once() {
    if !has_gpu() {
        return;
    }
    let Solo { mut world, id } = Solo::with(&pip(), |config| {
        config.backend = Backend::Gpu;
        config.minimum_rating = AvatarRatingBucket::OverBudget;
    });
    if world.gpu_device().unwrap().device.limits().max_storage_buffer_binding_size > 128 << 20 {
        return skip::report("this device can bind any mesh that loads");
    }
    let model = with_scattered_morphs(240);
    assert_refused(world.link().upload(&model), ErrorKind::LimitExceeded, "more than the device can bind");
    let large = world.add_avatar(&model).unwrap();
    (0..3).for_each(|_| world.update(0.1).unwrap());
    assert!(matches!(world.poll_warning(), Some(Warning::SkinnedOnCpu(avatar, _)) if avatar == large));
    assert_eq!(world.poll_warning(), None);
    assert_eq!([id, large].map(|avatar| backend_of(&world, avatar)), [Backend::Gpu, Backend::Cpu]);
    assert_refused(world.gpu_vertices(large, FullMesh), ErrorKind::Gpu, "more than the device can bind");

    world.set_model(large, &pip()).unwrap();
    world.update(0.1).unwrap();
    assert_eq!(backend_of(&world, large), Backend::Gpu);
}

#[test]
fn upload_needs_a_world_that_has_a_gpu() {
    assert_refused(Solo::new(&pip()).world.link().upload(&pip()), ErrorKind::Gpu, "no GPU");
    if has_gpu() {
        let solo = walker(|_| {});
        let link = solo.world.link();
        link.upload(&pip()).unwrap();
        drop(solo);
        assert_refused(link.upload(&pip()), ErrorKind::Gpu, "no GPU");
    }
}

/// Whether the test has a GPU and a process to itself. If it lacks only the process, it is run again in one.
fn has_device_to_itself() -> bool {
    const IS_ALONE: &str = "AETHER_TEST_IS_ALONE";
    if std::env::var_os(IS_ALONE).is_some() {
        return true;
    }
    if has_gpu() {
        let name = std::thread::current().name().unwrap().to_owned();
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        assert!(succeed(again.args(["--exact", &name]).env(IS_ALONE, "1")).0.contains("1 passed"));
    }
    false
}

#[test]
fn last_world_and_its_models_give_their_memory_back() {
    if !has_device_to_itself() {
        return;
    }
    let device = walker(|_| {}).world.gpu_device().unwrap().device.clone();
    // Metal gives no report.
    let allocated = || device.generate_allocator_report().map_or(0, |report| report.total_allocated_bytes);
    let before = allocated();
    let model = with_scattered_morphs(150);
    let mut solo = Solo::with(&model, |config| {
        config.backend = Backend::Gpu;
        config.minimum_rating = AvatarRatingBucket::OverBudget;
    });
    for _ in 0..50 {
        solo.world.add_avatar(&model).unwrap();
    }
    solo.world.update(0.1).unwrap();
    assert!(before == 0 || allocated() > before + (100 << 20));
    drop(solo);
    drop(model);
    assert!(allocated() < before + (1 << 20), "{before} became {}", allocated());
}

#[test]
fn world_carries_on_with_the_cpu_when_the_host_destroys_the_device() {
    if !has_device_to_itself() {
        return;
    }
    let mut solo = walker(|_| {});
    (0..5).for_each(|_| solo.world.update(0.1).unwrap());
    solo.world.gpu_device().unwrap().device.destroy();
    let mut out = vec![0; 40 * pip().vertices().len()];
    for _ in 0..2 {
        solo.world.poll_vertices(solo.id, FullMesh, &VertexLayout::default(), &mut out).unwrap();
        assert_eq!(backend_of(&solo.world, solo.id), Backend::Cpu);
        solo.world.update(0.1).unwrap();
    }
    assert!(matches!(solo.world.poll_warning(), Some(Warning::GpuUnavailable(_))));
    assert_eq!(solo.world.backend(), Backend::Cpu);

    let mut later = walker(|_| {});
    later.world.update(0.1).unwrap();
    assert_eq!(backend_of(&later.world, later.id), Backend::Gpu);
}
