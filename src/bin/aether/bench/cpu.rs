//! `aether bench cpu`: the library's skinning against a plain loop, on one thread.

use std::hint::black_box;

use aether_avatar::{AvatarState, Backend, SkinVertex, SkinnedVertex, SkinningMethod, VertexLayout};
use anyhow::{Result, ensure};
use glam::{Mat4, Vec3A, Vec4};

use super::workload::{VERTICES, Workload, world};
use super::{Figure, figure, medians, seconds};

const CROWD: usize = 100;
const HOT_ROUNDS: usize = 151;
const CROWD_ROUNDS: usize = 11;

/// What one would write first: four matrices mixed for each vertex, and directions normalised as the library's are.
fn baseline(vertices: &[SkinVertex], palette: &[Mat4], out: &mut [SkinnedVertex]) {
    for (vertex, out) in vertices.iter().zip(out) {
        let weighted = |place: usize| palette[usize::from(vertex.bone_indices[place])] * vertex.bone_weights[place];
        let matrix = weighted(0) + weighted(1) + weighted(2) + weighted(3);
        let tangent = matrix.transform_vector3a(Vec3A::from_slice(&vertex.tangent)).normalize();
        *out = SkinnedVertex {
            position: matrix.transform_point3a(vertex.position.into()).into(),
            normal: matrix.transform_vector3a(vertex.normal.into()).normalize().into(),
            tangent: tangent.extend(vertex.tangent[3]).into(),
        };
    }
}

fn ours(state: &AvatarState, out: &mut [SkinnedVertex]) -> Result<()> {
    Ok(state.skin(&VertexLayout::default(), bytemuck::cast_slice_mut(black_box(out)))?)
}

pub fn run(workload: &Workload) -> Result<Vec<Figure>> {
    let models = (0..CROWD).map(|_| workload.model()).collect::<Result<Vec<_>>>()?;
    let (linear_world, crowd) = world(Backend::Cpu, SkinningMethod::Linear, &models)?;
    let (dual_world, dual) = world(Backend::Cpu, SkinningMethod::DualQuaternion, &models[..1])?;
    let (linear_snapshot, dual_snapshot) = (linear_world.snapshot(), dual_world.snapshot());
    let crowd = crowd.into_iter().map(|avatar| linear_snapshot.avatar(avatar)).collect::<Result<Vec<_>, _>>()?;
    let dual = dual_snapshot.avatar(dual[0])?;
    let matrix = |rows: &[f32; 12]| {
        Mat4::from_cols(Vec4::from_slice(rows), Vec4::from_slice(&rows[4..]), Vec4::from_slice(&rows[8..]), Vec4::W)
            .transpose()
    };
    let palette: Vec<Mat4> = crowd[0].palette().matrices().iter().map(matrix).collect();
    let plain = |state: &AvatarState, out: &mut [SkinnedVertex]| {
        baseline(state.model().vertices(), black_box(&palette), black_box(out));
        Ok(())
    };

    let mut outputs = vec![crowd[0].vertices(); CROWD];
    plain(crowd[0], &mut outputs[0])?;
    let floats = |output: usize| bytemuck::cast_slice::<_, f32>(&outputs[output]);
    let agree = floats(0).iter().zip(floats(1)).all(|(a, b)| (a - b).abs() <= 1e-3 * a.abs().max(1.0));
    ensure!(agree, "the baseline and the library give different vertices");

    let mut hot = |skin: &dyn Fn(&mut [SkinnedVertex]) -> Result<()>| {
        // Once to warm the caches with this contender's data.
        skin(&mut outputs[0])?;
        seconds(|| skin(&mut outputs[0]))
    };
    let [plain_hot, linear_hot, dual_hot] = medians(HOT_ROUNDS, || {
        Ok([hot(&|out| plain(crowd[0], out))?, hot(&|out| ours(crowd[0], out))?, hot(&|out| ours(dual, out))?])
    })?;
    let mut all = |skin: &dyn Fn(&AvatarState, &mut [SkinnedVertex]) -> Result<()>| {
        seconds(|| crowd.iter().zip(&mut outputs).try_for_each(|(state, out)| skin(state, out)))
            .map(|time| time / CROWD as f64)
    };
    let [plain_crowd, linear_crowd] = medians(CROWD_ROUNDS, || Ok([all(&plain)?, all(&ours)?]))?;

    let nanoseconds = |time: f64| time * 1e9 / VERTICES as f64;
    Ok(vec![
        figure("linear_hot", plain_hot / linear_hot, "times the baseline's speed, on one mesh of 50,000 vertices"),
        figure("dual_quaternion_hot", plain_hot / dual_hot, "the same, against the same linear baseline"),
        figure("linear_crowd", plain_crowd / linear_crowd, "the same, on 100 distinct meshes and outputs"),
        figure("baseline_hot_ns", nanoseconds(plain_hot), "nanoseconds a vertex"),
        figure("linear_hot_ns", nanoseconds(linear_hot), "nanoseconds a vertex"),
        figure("dual_quaternion_hot_ns", nanoseconds(dual_hot), "nanoseconds a vertex"),
        figure("baseline_crowd_ns", nanoseconds(plain_crowd), "nanoseconds a vertex"),
        figure("linear_crowd_ns", nanoseconds(linear_crowd), "nanoseconds a vertex"),
    ])
}
