//! `aether bench gpu`: the device's time for a crowd, and the host's.

use aether_avatar::tool::skin_again;
use aether_avatar::{Backend, Model, SkinningMethod, World};
use anyhow::{Result, bail};

use super::workload::{Workload, world};
use super::{Figure, figure, medians, seconds};

const CROWD: usize = 1000;

/// A device that takes longer than this many seconds over one avatar gets a crowd of this many.
const SLOW_DEVICE: f64 = 2e-4;
const SMALL_CROWD: usize = 10;

const DISTINCT_MESHES: usize = 100;
const ROUNDS: usize = 9;

/// The device's time is the difference between a submit with this many more passes and one with a single pass.
const EXTRA_PASSES: u32 = 20;

/// Seconds of the device, and of the host, for one frame.
fn time(world: &mut World) -> Result<[f64; 2]> {
    if let Some(aether_avatar::Warning::GpuUnavailable(cause)) = world.poll_warning() {
        bail!("the GPU cannot be used: {cause}");
    }
    medians(ROUNDS, || {
        let mut host = 0.0;
        let once = seconds(|| Ok(skin_again(world, 1).map(|time| host = time.as_secs_f64())?))?;
        let many = seconds(|| Ok(skin_again(world, 1 + EXTRA_PASSES).map(drop)?))?;
        Ok([(many - once) / f64::from(EXTRA_PASSES), host])
    })
}

pub fn run(workload: &Workload) -> Result<Vec<Figure>> {
    let crowd_of =
        |method, models: &[Model], count: usize| world(Backend::Gpu, method, models.iter().cycle().take(count));
    let model = [workload.model()?];
    let (mut alone, _) = crowd_of(SkinningMethod::Linear, &model, 1)?;
    let count = if time(&mut alone)?[0] > SLOW_DEVICE { SMALL_CROWD } else { CROWD };

    let (mut crowd, avatars) = crowd_of(SkinningMethod::Linear, &model, count)?;
    let [linear, host] = time(&mut crowd)?;
    for avatar in avatars {
        (0..model[0].expressions().len()).try_for_each(|shape| crowd.avatar_mut(avatar)?.set_expression(shape, 0.5))?;
    }
    crowd.update(0.0)?;
    let [morphed, _] = time(&mut crowd)?;
    drop(crowd);
    let [dual, _] = time(&mut crowd_of(SkinningMethod::DualQuaternion, &model, count)?.0)?;
    let models = (0..DISTINCT_MESHES.min(count)).map(|_| workload.model()).collect::<Result<Vec<_>>>()?;
    let [distinct, _] = time(&mut crowd_of(SkinningMethod::Linear, &models, count)?.0)?;

    Ok(vec![
        ("avatars", count.into(), "of 50,000 vertices each; 10 on a slow device"),
        figure("linear_ms", linear * 1e3, "of the device, with one mesh"),
        figure("dual_quaternion_ms", dual * 1e3, "the same with dual quaternions"),
        figure("morphed_ms", morphed * 1e3, "linear, with the first model's 8 largest morphs active"),
        figure("distinct_ms", distinct * 1e3, "linear, with up to 100 distinct meshes"),
        figure("host_ms", host * 1e3, "to gather, upload, encode and submit"),
        ("adapter", alone.adapter().into(), ""),
    ])
}
