//! `Skinner` and the self-test as a Rust host uses them. tests/c/vulkan.cpp has the route on which the library
//! dispatches.

use aether_avatar::AvatarLodTier::FullMesh;
use aether_avatar::*;

use crate::support::*;

/// Pip, a model whose mesh is over 1 MiB, and Pip again, with their outputs end to end in one buffer.
fn room(format: GpuFormat) -> (World, Vec<GpuTarget>) {
    let Solo { mut world, id } = Solo::with(&pip(), |config| config.minimum_rating = AvatarRatingBucket::OverBudget);
    let avatars = [id, world.add_avatar(&with_scattered_morphs(4)).unwrap(), world.add_avatar(&pip()).unwrap()];
    for (avatar, height) in [(avatars[0], 0.8), (avatars[2], 1.0)] {
        let avatar = world.avatar_mut(avatar).unwrap();
        avatar.set_tracking(&three_point([0.0, height, 0.0], [0.3, 0.7, 0.2], [-0.2, 1.0, 0.3]));
        avatar.set_visemes(&Viseme::ALL[10].into());
    }
    world.update(0.2).unwrap();
    let mut offset = 0;
    let targets = avatars.map(|avatar| {
        let size = world.avatar(avatar).unwrap().model().gpu_layout(FullMesh, format).unwrap().size as u64;
        offset += size;
        GpuTarget::new(avatar, GpuAddress { buffer: 1, offset: offset - size }, size)
    });
    (world, targets.into())
}

fn small_skinner(format: GpuFormat) -> Skinner {
    let mut config = SkinnerConfig::default();
    config.format = format;
    config.max_binding_bytes = 2 << 20;
    Skinner::new(config).unwrap()
}

fn failed_targets(failures: &[GpuFailure]) -> Vec<(usize, ErrorKind)> {
    failures.iter().map(|failure| (failure.target, failure.error.kind())).collect()
}

#[test]
fn target_that_is_wrong_or_too_large_is_named_and_costs_no_other() {
    let (mut world, mut targets) = room(GpuFormat::default());
    let newcomer = world.add_avatar(&pip()).unwrap();
    targets.push(GpuTarget::new(newcomer, GpuAddress { buffer: 2, offset: 0 }, 1 << 20));
    targets[0].output_size -= 1;
    let (snapshot, mut skinner) = (world.snapshot(), small_skinner(GpuFormat::default()));
    let plan = skinner.plan(&snapshot, &targets).unwrap();
    let expected = [(0, ErrorKind::InvalidArgument), (1, ErrorKind::LimitExceeded), (3, ErrorKind::UnknownAvatar)];
    assert_eq!(failed_targets(plan.failures()), expected);
    assert!(plan.failures()[1].error.to_string().contains("more than the device can bind"));
    let [dispatch] = plan.dispatches() else { panic!("{plan:?}") };
    assert_eq!(dispatch.output.start.offset + dispatch.output.size, targets[2].output.offset + targets[2].output_size);
}

#[test]
fn plan_counts_only_once_it_is_committed() {
    let (world, targets) = room(GpuFormat::default());
    let (snapshot, mut skinner) = (world.snapshot(), small_skinner(GpuFormat::default()));
    let size = skinner.plan(&snapshot, &targets).unwrap().data_size();
    let mut data = vec![0; size];
    let too_short = skinner.plan(&snapshot, &targets).unwrap().commit(&mut data[1..]);
    assert_refused(too_short, ErrorKind::BufferTooSmall, "the plan's data");
    assert!(!skinner.plan(&snapshot, &targets).unwrap().commit(&mut data).unwrap().is_empty());

    let again = skinner.plan(&snapshot, &targets).unwrap();
    assert_eq!((again.data_size(), failed_targets(again.failures())), (0, vec![(1, ErrorKind::LimitExceeded)]));
    assert_refused(skinner.link().upload(&pip()), ErrorKind::InvalidArgument, "no Vulkan device");
}

#[cfg(feature = "gpu")]
mod on_a_wgpu_host {
    use wgpu::util::DeviceExt;

    use super::*;

    /// A host that dispatches for itself: it compiles the shader, uploads the buffers and runs the dispatches.
    struct Host {
        device: wgpu::Device,
        queue: wgpu::Queue,
        pipeline: wgpu::ComputePipeline,
    }

    impl Host {
        fn new(wgsl: &str) -> Self {
            let solo = Solo::with(&pip(), |config| config.backend = Backend::Gpu);
            let GpuDevice { device, queue, .. } = solo.world.gpu_device().unwrap();
            let source = wgpu::ShaderSource::Wgsl(wgsl.into());
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
                entry_point: Some("skin"),
                compilation_options: Default::default(),
                cache: None,
            });
            Self { device: device.clone(), queue: queue.clone(), pipeline }
        }

        /// Returns the output, which starts as zeros.
        fn run(&self, meshes: &[u8], data: &[u8], output_size: u64, dispatches: &[GpuDispatch]) -> Vec<u8> {
            let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
            let buffers = [meshes, data, &vec![0; output_size as usize]].map(|contents| {
                self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
            });
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            for GpuDispatch { groups, meshes, data, output, .. } in dispatches {
                let range = |binding: &GpuBinding| binding.start.offset..binding.start.offset + binding.size;
                let ranges = [range(meshes), data.clone(), range(output)];
                let entries = [0, 1, 2].map(|index| wgpu::BindGroupEntry {
                    binding: index as u32,
                    resource: buffers[index].slice(ranges[index].clone()).try_into().unwrap(),
                });
                let layout = &self.pipeline.get_bind_group_layout(0);
                let bindings = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
                pass.set_bind_group(0, &self.device.create_bind_group(&bindings), &[]);
                pass.dispatch_workgroups(groups[0], groups[1], groups[2]);
            }
            drop(pass);
            self.queue.submit([encoder.finish()]);
            download(&self.device, &self.queue, &buffers[2].slice(..))
        }

        fn self_test(&self, format: GpuFormat) -> Result<(), Error> {
            let test = GpuSelfTest::new(format);
            let dispatch = test.dispatch();
            test.check(&self.run(&test.meshes(), &test.data(), dispatch.output.size, &[dispatch]))
        }
    }

    fn wgsl() -> &'static str {
        str::from_utf8(SkinningShader::Wgsl.code()).unwrap()
    }

    fn format(planar: bool, packed: bool, previous_positions: bool) -> GpuFormat {
        let mut format = GpuFormat::default();
        (format.planar, format.packed, format.previous_positions) = (planar, packed, previous_positions);
        format
    }

    #[test]
    fn dispatches_give_the_bytes_that_the_cpu_would_in_their_place() {
        for format in [format(false, false, false), format(true, true, false)].into_iter().filter(|_| has_gpu()) {
            let (world, targets) = room(format);
            let (snapshot, mut skinner) = (world.snapshot(), small_skinner(format));
            let plan = skinner.plan(&snapshot, &targets).unwrap();
            let mut data = vec![0; plan.data_size()];
            let dispatches = plan.commit(&mut data).unwrap();
            let end = targets[2].output.offset + targets[2].output_size;
            let output = Host::new(wgsl()).run(&pip().gpu_mesh_bytes(FullMesh).unwrap(), &data, end, dispatches);

            let bytes_of = |target: &GpuTarget| &output[target.output.offset as usize..][..target.output_size as usize];
            assert!(bytes_of(&targets[1]).iter().all(|&byte| byte == 0));
            let count = pip().vertices().len();
            for target in [&targets[0], &targets[2]] {
                let (gpu, layout) = (bytes_of(target), format.vertex_layout(count as u32));
                let mut cpu = vec![0; gpu.len()];
                snapshot.avatar(target.avatar).unwrap().skin(FullMesh, &layout, &mut cpu).unwrap();
                for vertex in 0..count {
                    let [position, normal] = [layout.position, layout.normal]
                        .map(|attribute| attribute.map(|it| it.offset + vertex * it.stride).unwrap());
                    let floats = |bytes: &[u8], at: usize| bytemuck::pod_read_unaligned::<[f32; 3]>(&bytes[at..][..12]);
                    assert_near(floats(gpu, position), floats(&cpu, position), 1e-5);
                    match format.packed {
                        true => assert!((normal..normal + 4).all(|at| (gpu[at] as i8).abs_diff(cpu[at] as i8) <= 1)),
                        false => assert_near(floats(gpu, normal), floats(&cpu, normal), 1e-5),
                    }
                }
            }
        }
    }

    #[test]
    fn self_test_passes_the_shader_and_fails_each_miscompiled_one() {
        if !has_gpu() {
            return;
        }
        let host = Host::new(wgsl());
        for flags in 0..8 {
            host.self_test(format(flags & 1 != 0, flags & 2 != 0, flags & 4 != 0)).unwrap();
        }
        let faults = [
            ("select(weight, -weight,", "select(weight, weight,"),
            ("32u * group.x + bit", "bit"),
            ("if weights.z > 0.0", "if weights.w > 0.0"),
            ("if sizes.x > 6u", "if sizes.x > 9u"),
            ("batch.x + group.x * WORKGROUP_SIZE", "batch.x"),
            ("frame[batch.z + next + 1u]", "frame[batch.z]"),
            ("0x7f000000u, 0x81000000u", "0x7f000000u, 0x7f000000u"),
            ("if (avatar.w & RESET) != 0u", "if (avatar.w & SHIFT) != 0u"),
        ];
        for (right, wrong) in faults {
            assert!(wgsl().contains(right), "{right}");
            let outcome = Host::new(&wgsl().replace(right, wrong)).self_test(format(false, true, true));
            assert_eq!(outcome.map_err(|error| error.kind()), Err(ErrorKind::Gpu), "{wrong}");
        }
    }
}
