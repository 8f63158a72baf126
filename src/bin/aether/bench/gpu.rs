//! `aether bench gpu`: the time that skinning a crowd takes on the device, and what it costs the host.

use aether_avatar::tool::skin_again;
use aether_avatar::{AvatarId, Backend, GpuDevice, HumanBone, Model, SkinningMethod, World, WorldConfig, wgpu};
use anyhow::{Context, Result, bail};

use super::crowd_world::{CrowdWorld, ROOM_ROUNDS, record_room};
use super::workload::{VERTICES, Workload, world_with};
use super::{Figure, exact_figure, figure, medians, seconds_taken};

/// The number of avatars that are skinned.
const CROWD: usize = 1000;
/// A device that takes over this many seconds to skin one avatar, such as a software one, gets the small crowd.
const SLOW_DEVICE_SECONDS: f64 = 2e-4;
const SMALL_CROWD: usize = 10;
const DISTINCT_MESHES: usize = 100;
const ROUNDS: usize = 9;
const HOST_ROUNDS: usize = 101;
/// The device's time is the difference between a submit with this many more passes and one with a single pass, which
/// cancels the cost of submitting and waiting.
const EXTRA_PASSES: u32 = 20;
/// The most threads that the world's pool is given.
const MAX_THREADS: usize = 8;
/// The bytes that skinning reads for each vertex of the shared mesh, writes for each vertex, and reads for each joint.
const INPUT_VERTEX_BYTES: usize = 64;
const OUTPUT_VERTEX_BYTES: usize = 40;
const JOINT_BYTES: usize = 48;

/// Each invocation copies 16 bytes, so a row of 256 workgroups copies one mebibyte.
const COPY_SHADER: &str = "
@group(0) @binding(0) var<storage, read> source: array<vec4<u32>>;
@group(0) @binding(1) var<storage, read_write> copy: array<vec4<u32>>;
@compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    copy[id.y * 65536u + id.x] = source[id.y * 65536u + id.x];
}";

fn pool_threads() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS) as u32)
}

fn device(world: &World) -> Result<&GpuDevice> {
    world.gpu_device().context("the GPU has failed")
}

/// Blocks until the device has finished all submitted work.
fn wait(gpu: &GpuDevice) -> Result<()> {
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(())
}

/// The device's seconds for one pass. `submit_and_wait` must run the number of passes that it is given.
fn seconds_per_pass(mut submit_and_wait: impl FnMut(u32) -> Result<()>) -> Result<f64> {
    let [seconds] = medians(ROUNDS, || {
        let many = seconds_taken(|| submit_and_wait(1 + EXTRA_PASSES))?;
        let one = seconds_taken(|| submit_and_wait(1))?;
        Ok([(many - one) / f64::from(EXTRA_PASSES)])
    })?;
    Ok(seconds)
}

/// The device's seconds for skinning all of a world's avatars. Fails if the world has fallen back to the CPU.
fn device_seconds(world: &mut World) -> Result<f64> {
    if let Some(aether_avatar::Warning::GpuUnavailable(cause)) = world.poll_warning() {
        bail!("the GPU cannot be used: {cause}");
    }
    seconds_per_pass(|passes| {
        skin_again(world, passes)?;
        wait(device(world)?)
    })
}

/// The host's seconds for a submit that copies every palette out of the snapshot.
fn resend_seconds(world: &mut World) -> Result<f64> {
    let [host] = medians(5 * ROUNDS, || {
        let host = seconds_taken(|| Ok(skin_again(world, 1)?))?;
        wait(device(world)?)?;
        Ok([host])
    })?;
    Ok(host)
}

/// Returns the seconds that the GPU back end adds to an update in which every avatar has moved, and those seconds plus
/// the wait for the device.
///
/// The back end's work is spread over the update, so it is found by subtracting the update of a crowd with no GPU.
fn host_cost(model: &Model, count: usize, threads: u32) -> Result<[f64; 2]> {
    let crowd = |backend: Backend| {
        let configure = |config: &mut WorldConfig| {
            config.backend = backend;
            config.threads = threads;
        };
        world_with(configure, std::iter::repeat_n(model, count))
    };
    let (mut with_gpu, gpu_avatars) = crowd(Backend::Gpu)?;
    let (mut without_gpu, cpu_avatars) = crowd(Backend::Cpu)?;
    let mut frame = 0;
    medians(HOST_ROUNDS, || {
        frame += 1;
        change_poses(&mut without_gpu, &cpu_avatars, frame)?;
        let plain = seconds_taken(|| Ok(without_gpu.update(0.0)?))?;
        change_poses(&mut with_gpu, &gpu_avatars, frame)?;
        let added = seconds_taken(|| Ok(with_gpu.update(0.0)?))? - plain;
        Ok([added, added + seconds_taken(|| wait(device(&with_gpu)?))?])
    })
}

/// The device's memory bandwidth: the bytes per second that a shader reads and writes when it copies between two
/// buffers of about `bytes` each.
fn copy_rate(gpu: &GpuDevice, bytes: usize) -> Result<f64> {
    let device = &gpu.device;
    let limits = device.limits();
    let allowed_bytes = (bytes as u64).min(limits.max_storage_buffer_binding_size).min(limits.max_buffer_size);
    let mebibytes = (allowed_bytes >> 20).clamp(1, 1024);
    let descriptor = wgpu::BufferDescriptor {
        label: None,
        size: mebibytes << 20,
        usage: wgpu::BufferUsages::STORAGE,
        mapped_at_creation: false,
    };
    let buffers = [0, 1].map(|binding| (binding, device.create_buffer(&descriptor)));
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(COPY_SHADER.into()),
    });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let entries = buffers
        .each_ref()
        .map(|(binding, buffer)| wgpu::BindGroupEntry { binding: *binding, resource: buffer.as_entire_binding() });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    });
    let seconds = seconds_per_pass(|passes| {
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        for _ in 0..passes {
            pass.dispatch_workgroups(256, mebibytes as u32, 1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        wait(gpu)
    })?;
    Ok(2.0 * descriptor.size as f64 / seconds)
}

/// Gives the avatars a pose that depends on `frame`, so that the next update cannot skip them.
fn change_poses(world: &mut World, avatars: &[AvatarId], frame: usize) -> Result<()> {
    for &avatar in avatars {
        let avatar = world.avatar_mut(avatar)?;
        let mut pose: Vec<_> = avatar.model().bones().iter().map(|bone| bone.rest).collect();
        pose[0].translation[1] += 0.01 * frame as f32;
        avatar.set_base_pose(&pose)?;
    }
    Ok(())
}

/// Moves `avatars`, and returns the seconds from the start of the update until the device is done.
fn time_moving_frame(world: &mut World, avatars: &[AvatarId], frame: usize) -> Result<f64> {
    change_poses(world, avatars, frame)?;
    seconds_taken(|| {
        world.update(0.0)?;
        wait(device(world)?)
    })
}

/// The time of the frame in which an avatar with a new model joins one other, as a multiple of a steady frame of the
/// two. If `uploads_ahead`, the model is uploaded some frames before its avatar is added.
fn first_frame_cost(workload: &Workload, uploads_ahead: bool) -> Result<f64> {
    /// The frames between the upload and the avatar's arrival, and again until the frame that counts as steady.
    const SETTLING_FRAMES: usize = 5;
    let (mut world, mut avatars) = world_with(|config| config.backend = Backend::Gpu, [&workload.model()?])?;
    // Runs the settling frames, and returns the seconds of the last.
    let settle = |world: &mut World, avatars: &[AvatarId]| {
        (1..=SETTLING_FRAMES).try_fold(0.0, |_, frame| time_moving_frame(world, avatars, frame))
    };
    let [ratio] = medians(2 * ROUNDS + 1, || {
        let model = workload.model()?;
        if uploads_ahead {
            world.link().upload(&model)?;
        }
        settle(&mut world, &avatars)?;
        let newcomer = world.add_avatar(&model)?;
        avatars.push(newcomer);
        let first = time_moving_frame(&mut world, &avatars, 0)?;
        let steady = settle(&mut world, &avatars)?;
        avatars.pop();
        world.remove_avatar(newcomer)?;
        Ok([first / steady])
    })?;
    Ok(ratio)
}

/// Times a whole frame of `count` remote avatars on one thread: receiving packets, the update, and the wait for the
/// device. `None` unless every model is a humanoid, which packets need.
fn whole_frame_figure(models: &[Model], count: usize) -> Result<Option<Figure>> {
    if models.iter().any(|model| model.human_bone(HumanBone::Hips).is_none()) {
        return Ok(None);
    }
    let recordings = record_room(&models[0], count)?;
    let mut room = CrowdWorld::in_room(Backend::Gpu, models, count, &recordings)?;
    let [seconds] = medians(ROOM_ROUNDS, || Ok([room.time_cycle_with(|room| wait(device(&room.world)?))?]))?;
    let meaning =
        "of one thread, from packets until the vertices are done, for as many avatars that wear the models as they are";
    Ok(Some(figure("whole_frame_ms", seconds * 1e3, meaning)))
}

pub fn run(real_models: &[Model]) -> Result<Vec<Figure>> {
    let workload = &Workload::new(real_models)?;
    let crowd_of = |models: &[Model], count: usize, change: fn(&mut WorldConfig)| {
        let configure = |config: &mut WorldConfig| {
            config.backend = Backend::Gpu;
            change(config);
        };
        world_with(configure, models.iter().cycle().take(count))
    };
    let one_mesh = [workload.model()?];
    let [model] = &one_mesh;
    let (mut single_avatar, _) = crowd_of(&one_mesh, 1, |_| {})?;
    let count = if device_seconds(&mut single_avatar)? > SLOW_DEVICE_SECONDS { SMALL_CROWD } else { CROWD };
    let time_crowd = |models: &[Model], change| {
        let (mut world, _) = crowd_of(models, count, change)?;
        device_seconds(&mut world)
    };

    let (mut crowd, avatars) = crowd_of(&one_mesh, count, |_| {})?;
    let linear = device_seconds(&mut crowd)?;
    let resent = resend_seconds(&mut crowd)?;
    // Each of the workload's morphs is also an expression.
    for avatar in avatars {
        for expression in 0..model.expressions().len() {
            crowd.avatar_mut(avatar)?.set_expression(expression, 0.5)?;
        }
    }
    crowd.update(0.0)?;
    let morphed = device_seconds(&mut crowd)?;
    drop(crowd);

    let joints = model.joints().len();
    let bytes_moved = count * (OUTPUT_VERTEX_BYTES * VERTICES + JOINT_BYTES * joints) + INPUT_VERTEX_BYTES * VERTICES;
    // A copy both reads and writes each byte, so half as many bytes make the same traffic.
    let bandwidth = copy_rate(device(&single_avatar)?, bytes_moved / 2)?;
    let distinct_meshes = (0..DISTINCT_MESHES.min(count)).map(|_| workload.model()).collect::<Result<Vec<_>>>()?;
    let dual_quaternion = time_crowd(&one_mesh, |config| config.skinning.method = SkinningMethod::DualQuaternion)?;
    let planar = time_crowd(&one_mesh, |config| config.gpu_format.planar = true)?;
    let packed = time_crowd(&one_mesh, |config| config.gpu_format.packed = true)?;
    let distinct = time_crowd(&distinct_meshes, |_| {})?;
    let mut figures = vec![
        exact_figure("avatars", count, "of 50,000 vertices each; 10 on a slow device"),
        exact_figure("joints", joints, "in each"),
        figure("linear_ms", linear * 1e3, "of the device, with one mesh and 40 bytes out"),
        figure("dual_quaternion_ms", dual_quaternion * 1e3, "the same with dual quaternions"),
        figure("morphed_ms", morphed * 1e3, "linear, with the first model's 8 largest morphs active"),
        figure("planar_ms", planar * 1e3, "linear, planar"),
        figure("packed_ms", packed * 1e3, "linear, with 20 bytes out"),
        figure("distinct_ms", distinct * 1e3, "linear, with up to 100 distinct meshes"),
        figure("share_of_copy", bytes_moved as f64 / linear / bandwidth, "of a copying shader's bytes a second"),
        figure("copy_gb_s", bandwidth / 1e9, "read and written"),
    ];
    // The host's figures come last, because they leave the device mostly idle, and it then lowers its clock.
    let [one_thread_host, _] = host_cost(model, count, 1)?;
    let [host, latency] = host_cost(model, count, pool_threads())?;
    figures.extend([
        exact_figure("threads", pool_threads(), "in the world's pool, with the caller"),
        figure("host_ms", host * 1e3, "to gather, upload, encode and submit: what the GPU back end adds to an update"),
        figure("latency_ms", latency * 1e3, "from the start of that until the device is done"),
        figure("one_thread_host_ms", one_thread_host * 1e3, "the host's time with no pool, which is the default"),
        figure(
            "resend_host_ms",
            resent * 1e3,
            "the same if palettes are copied out of the snapshot, as a skinner does",
        ),
        figure(
            "first_frame",
            first_frame_cost(workload, true)?,
            "times a steady frame, for a model that was uploaded ahead",
        ),
        figure("first_frame_unprepared", first_frame_cost(workload, false)?, "the same for one that was not"),
    ]);
    if let Some(whole_frame) = whole_frame_figure(real_models, count)? {
        figures.push(whole_frame);
    }
    figures.push(exact_figure("adapter", single_avatar.adapter(), ""));
    Ok(figures)
}
