//! `aether bench gpu`: the device's time for a crowd, and the host's.

use aether_avatar::tool::skin_again;
use aether_avatar::{AvatarId, Backend, GpuDevice, HumanBone, Model, SkinningMethod, World, WorldConfig, wgpu};
use anyhow::{Context, Result, bail};

use super::crowd::room_on_gpu;
use super::workload::{VERTICES, Workload, world};
use super::{Figure, figure, medians, seconds};

const CROWD: usize = 1000;
/// A device that takes longer than this many seconds over one avatar gets a crowd of this many.
const SLOW_DEVICE: f64 = 2e-4;
const SMALL_CROWD: usize = 10;
const DISTINCT_MESHES: usize = 100;
const ROUNDS: usize = 9;
const HOST_ROUNDS: usize = 101;
/// The device's time is the difference between a submit with this many more passes and one with a single pass.
const EXTRA_PASSES: u32 = 20;

/// Each thread copies one vec4.
const COPY: &str = "
@group(0) @binding(0) var<storage, read> source: array<vec4<u32>>;
@group(0) @binding(1) var<storage, read_write> copy: array<vec4<u32>>;
@compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    copy[id.y * 65536u + id.x] = source[id.y * 65536u + id.x];
}";

fn threads() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8) as u32)
}

fn device(world: &World) -> Result<&GpuDevice> {
    world.gpu_device().context("the GPU has failed")
}

fn wait(gpu: &GpuDevice) -> Result<()> {
    Ok(gpu.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
}

/// Seconds of the device for one pass, given a function that submits so many and waits.
fn pass(mut run: impl FnMut(u32) -> Result<()>) -> Result<f64> {
    let [pass] =
        medians(ROUNDS, || Ok([(seconds(|| run(1 + EXTRA_PASSES))? - seconds(|| run(1))?) / f64::from(EXTRA_PASSES)]))?;
    Ok(pass)
}

fn time(world: &mut World) -> Result<f64> {
    if let Some(aether_avatar::Warning::GpuUnavailable(cause)) = world.poll_warning() {
        bail!("the GPU cannot be used: {cause}");
    }
    pass(|passes| skin_again(world, passes).map_err(Into::into).and_then(|()| wait(device(world)?)))
}

/// Seconds of the host for a submit that copies every palette out of the snapshot.
fn resend(world: &mut World) -> Result<f64> {
    let [host] = medians(5 * ROUNDS, || {
        let host = seconds(|| Ok(skin_again(world, 1)?))?;
        wait(device(world)?).map(|()| [host])
    })?;
    Ok(host)
}

/// The seconds that the GPU back end adds to an update in which every avatar has moved, and the same until the device is
/// done. Its work is spread over the update, so the same crowd is also updated without it.
fn host_cost(model: &Model, count: usize, threads: u32) -> Result<[f64; 2]> {
    let crowd = |backend: Backend| {
        let configure = |config: &mut WorldConfig| {
            config.backend = backend;
            config.threads = threads;
        };
        world(configure, std::iter::repeat_n(model, count))
    };
    let (mut with_gpu, gpu_avatars) = crowd(Backend::Gpu)?;
    let (mut without, cpu_avatars) = crowd(Backend::Cpu)?;
    let mut frame = 0;
    medians(HOST_ROUNDS, || {
        frame += 1;
        shift(&mut without, &cpu_avatars, frame)?;
        let plain = seconds(|| Ok(without.update(0.0)?))?;
        shift(&mut with_gpu, &gpu_avatars, frame)?;
        let added = seconds(|| Ok(with_gpu.update(0.0)?))? - plain;
        Ok([added, added + seconds(|| wait(device(&with_gpu)?))?])
    })
}

/// Bytes a second that a copying shader reads and writes, between buffers of about this size.
fn copy_rate(gpu: &GpuDevice, bytes: usize) -> Result<f64> {
    let (device, limits) = (&gpu.device, gpu.device.limits());
    let mebibytes =
        ((bytes as u64).min(limits.max_storage_buffer_binding_size).min(limits.max_buffer_size) >> 20).clamp(1, 1024);
    let buffer = wgpu::BufferDescriptor {
        label: None,
        size: mebibytes << 20,
        usage: wgpu::BufferUsages::STORAGE,
        mapped_at_creation: false,
    };
    let buffers = [0, 1].map(|binding| (binding, device.create_buffer(&buffer)));
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(COPY.into()),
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
    let seconds = pass(|passes| {
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        (0..passes).for_each(|_| pass.dispatch_workgroups(256, mebibytes as u32, 1));
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        wait(gpu)
    })?;
    Ok(2.0 * buffer.size as f64 / seconds)
}

/// Gives the avatars another pose for each frame.
fn shift(world: &mut World, avatars: &[AvatarId], frame: usize) -> Result<()> {
    for &avatar in avatars {
        let avatar = world.avatar_mut(avatar)?;
        let mut pose: Vec<_> = avatar.model().bones().iter().map(|bone| bone.rest).collect();
        pose[0].translation[1] += 0.01 * frame as f32;
        avatar.set_base_pose(&pose)?;
    }
    Ok(())
}

/// The seconds of an update in which all these avatars have moved, until the device is done.
fn moving_frame(world: &mut World, avatars: &[AvatarId], frame: usize) -> Result<f64> {
    shift(world, avatars, frame)?;
    seconds(|| {
        world.update(0.0)?;
        wait(device(world)?)
    })
}

/// The first frame of an avatar with a new model, which joins one other, over a steady frame of the two.
fn first_frame(workload: &Workload, uploads_ahead: bool) -> Result<f64> {
    /// Between the upload and the avatar's arrival, and again until the frame that counts as steady.
    const SETTLING_FRAMES: usize = 5;
    let (mut world, mut avatars) = world(|config| config.backend = Backend::Gpu, [&workload.model()?])?;
    let settle = |world: &mut World, avatars: &[AvatarId]| {
        (1..=SETTLING_FRAMES).try_fold(0.0, |_, frame| moving_frame(world, avatars, frame))
    };
    let [ratio] = medians(2 * ROUNDS + 1, || {
        let model = workload.model()?;
        if uploads_ahead {
            world.link().upload(&model)?;
        }
        settle(&mut world, &avatars)?;
        let newcomer = world.add_avatar(&model)?;
        avatars.push(newcomer);
        let first = moving_frame(&mut world, &avatars, 0)?;
        let steady = settle(&mut world, &avatars)?;
        avatars.pop();
        world.remove_avatar(newcomer)?;
        Ok([first / steady])
    })?;
    Ok(ratio)
}

/// Packets need humanoids, so other models get no figure.
fn whole_frame(models: &[Model], count: usize) -> Result<Option<Figure>> {
    if models.iter().any(|model| model.human_bone(HumanBone::Hips).is_none()) {
        return Ok(None);
    }
    let seconds = room_on_gpu(models, count, |world| wait(device(world)?))?;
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
        world(configure, models.iter().cycle().take(count))
    };
    let model = [workload.model()?];
    let (mut alone, _) = crowd_of(&model, 1, |_| {})?;
    let count = if time(&mut alone)? > SLOW_DEVICE { SMALL_CROWD } else { CROWD };
    let variant = |change| time(&mut crowd_of(&model, count, change)?.0);

    let (mut crowd, avatars) = crowd_of(&model, count, |_| {})?;
    let linear = time(&mut crowd)?;
    let resent = resend(&mut crowd)?;
    for avatar in avatars {
        (0..model[0].expressions().len()).try_for_each(|shape| crowd.avatar_mut(avatar)?.set_expression(shape, 0.5))?;
    }
    crowd.update(0.0)?;
    let morphed = time(&mut crowd)?;
    drop(crowd);
    let joints = model[0].joints().len();
    let bytes = count * (40 * VERTICES + 48 * joints) + 64 * VERTICES;
    let copied = copy_rate(device(&alone)?, bytes / 2)?;
    let models = (0..DISTINCT_MESHES.min(count)).map(|_| workload.model()).collect::<Result<Vec<_>>>()?;
    let mut figures = vec![
        ("avatars", count.into(), "of 50,000 vertices each; 10 on a slow device"),
        ("joints", joints.into(), "in each"),
        figure("linear_ms", linear * 1e3, "of the device, with one mesh and 40 bytes out"),
        figure(
            "dual_quaternion_ms",
            1e3 * variant(|own| own.skinning.method = SkinningMethod::DualQuaternion)?,
            "the same with dual quaternions",
        ),
        figure("morphed_ms", morphed * 1e3, "linear, with the first model's 8 largest morphs active"),
        figure("planar_ms", 1e3 * variant(|own| own.gpu_format.planar = true)?, "linear, planar"),
        figure("packed_ms", 1e3 * variant(|own| own.gpu_format.packed = true)?, "linear, with 20 bytes out"),
        figure(
            "distinct_ms",
            1e3 * time(&mut crowd_of(&models, count, |_| {})?.0)?,
            "linear, with up to 100 distinct meshes",
        ),
        figure("share_of_copy", bytes as f64 / linear / copied, "of a copying shader's bytes a second"),
        figure("copy_gb_s", copied / 1e9, "read and written"),
    ];
    // These leave the device mostly idle, and it then lowers its clock. So they come last.
    let [alone_host, _] = host_cost(&model[0], count, 1)?;
    let [host, whole] = host_cost(&model[0], count, threads())?;
    figures.extend([
        ("threads", threads().into(), "in the world's pool, with the caller"),
        figure("host_ms", host * 1e3, "to gather, upload, encode and submit: what the GPU back end adds to an update"),
        figure("latency_ms", whole * 1e3, "from the start of that until the device is done"),
        figure("one_thread_host_ms", alone_host * 1e3, "the host's time with no pool, which is the default"),
        figure(
            "resend_host_ms",
            resent * 1e3,
            "the same if palettes are copied out of the snapshot, as a skinner does",
        ),
        figure(
            "first_frame",
            first_frame(workload, true)?,
            "times a steady frame, for a model that was uploaded ahead",
        ),
        figure("first_frame_unprepared", first_frame(workload, false)?, "the same for one that was not"),
    ]);
    figures.extend(whole_frame(real_models, count)?);
    figures.push(("adapter", alone.adapter().into(), ""));
    Ok(figures)
}
