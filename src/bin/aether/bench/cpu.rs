//! `aether bench cpu`: the library's skinning against plain loops on one thread, and its speed-up on two.

use std::hint::black_box;
use std::time::Instant;

use aether_avatar::AvatarLodTier::FullMesh;
use aether_avatar::{AvatarId, AvatarState, Model, SkinVertex, SkinnedVertex, SkinningMethod, Snapshot, VertexLayout};
use anyhow::{Result, ensure};
use glam::{Mat4, Vec3A, Vec4};

use super::workload::{MORPHS, VERTICES, Workload, world_with};
use super::{Figure, figure, layouts, medians};

/// The number of distinct meshes in a crowd, which is too large for the caches. *Hot* figures skin one mesh again and
/// again.
const CROWD: usize = 100;
const HOT_ROUNDS: usize = 151;
const CROWD_ROUNDS: usize = 21;
/// How far the baseline and the library may differ, relative to a number or to 1, whichever is larger.
const TOLERANCE: f32 = 1e-3;

/// Skins with the obvious loop: it blends four matrices for each vertex, and normalises directions as the library does.
fn skin_with_baseline(vertices: &[SkinVertex], palette: &[Mat4], out: &mut [SkinnedVertex]) {
    for (vertex, out) in vertices.iter().zip(out) {
        let weighted =
            |influence: usize| palette[usize::from(vertex.bone_indices[influence])] * vertex.bone_weights[influence];
        let matrix = weighted(0) + weighted(1) + weighted(2) + weighted(3);
        let tangent = matrix.transform_vector3a(Vec3A::from_slice(&vertex.tangent)).normalize();
        *out = SkinnedVertex {
            position: matrix.transform_point3a(vertex.position.into()).into(),
            normal: matrix.transform_vector3a(vertex.normal.into()).normalize().into(),
            tangent: tangent.extend(vertex.tangent[3]).into(),
        };
    }
}

/// One mesh for [`skin_with_baseline`], with its palette and its output.
pub struct Baseline {
    model: Model,
    palette: Vec<Mat4>,
    out: Vec<SkinnedVertex>,
}

impl Baseline {
    /// Prepares the workload's mesh. Fails if the baseline and the library give different vertices.
    pub fn new(workload: &Workload) -> Result<Self> {
        let (snapshot, id) = posed(&workload.model()?, SkinningMethod::Linear, 0.0)?;
        let state = snapshot.avatar(id)?;
        let to_matrix = |rows: &[f32; 12]| {
            let [x, y, z] = [0, 4, 8].map(|start| Vec4::from_slice(&rows[start..]));
            Mat4::from_cols(x, y, z, Vec4::W).transpose()
        };
        let expected = state.vertices(FullMesh);
        let palette = state.palette().matrices().iter().map(to_matrix).collect();
        let mut baseline = Self { model: state.model().clone(), palette, out: expected.clone() };
        // Timing the baseline fills its output.
        baseline.seconds_per_vertex();
        let [found, expected] = [&baseline.out, &expected].map(|vertices| bytemuck::cast_slice::<_, f32>(vertices));
        ensure!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= TOLERANCE * a.abs().max(1.0)),
            "the baseline and the library give different vertices"
        );
        Ok(baseline)
    }

    /// Times the baseline with warm caches.
    pub fn seconds_per_vertex(&mut self) -> f64 {
        time_hot(|| skin_with_baseline(self.model.vertices(), black_box(&self.palette), black_box(&mut self.out)))
    }
}

/// Runs `skin` once to warm the caches, and returns the seconds of a second run, divided by [`VERTICES`].
fn time_hot(mut skin: impl FnMut()) -> f64 {
    skin();
    let start = Instant::now();
    skin();
    start.elapsed().as_secs_f64() / VERTICES as f64
}

/// Returns a snapshot of one avatar that has every morph at `morph_weight`, and the avatar's ID.
fn posed(model: &Model, method: SkinningMethod, morph_weight: f32) -> Result<(Snapshot, AvatarId)> {
    let (mut world, ids) = world_with(|config| config.skinning.method = method, [model])?;
    for morph in 0..model.morphs().len() {
        world.avatar_mut(ids[0])?.set_morph(morph, morph_weight)?;
    }
    world.update(0.0)?;
    Ok((world.snapshot(), ids[0]))
}

fn skin_with_library(state: &AvatarState, out: &mut [SkinnedVertex]) {
    state
        .skin(FullMesh, &VertexLayout::default(), bytemuck::cast_slice_mut(black_box(out)))
        .expect("the buffer fits the workload");
}

/// Skins each avatar of a crowd into its output, on `threads` new threads, and returns the seconds for each vertex.
fn time_crowd(
    crowd: &[&AvatarState],
    outputs: &mut [Vec<SkinnedVertex>],
    threads: usize,
    skin: &(dyn Fn(&AvatarState, &mut [SkinnedVertex]) + Sync),
) -> f64 {
    let start = Instant::now();
    std::thread::scope(|scope| {
        for (states, outputs) in crowd.chunks(CROWD / threads).zip(outputs.chunks_mut(CROWD / threads)) {
            scope.spawn(move || {
                for (state, out) in states.iter().zip(outputs) {
                    skin(state, out);
                }
            });
        }
    });
    start.elapsed().as_secs_f64() / (CROWD * VERTICES) as f64
}

/// How many times as long a model takes to skin with all its morphs active as with none.
fn all_morphs_cost(model: &Model) -> Result<f64> {
    let (neutral_snapshot, neutral_id) = posed(model, SkinningMethod::Linear, 0.0)?;
    let (morphed_snapshot, morphed_id) = posed(model, SkinningMethod::Linear, 0.5)?;
    let neutral = neutral_snapshot.avatar(neutral_id)?;
    let morphed = morphed_snapshot.avatar(morphed_id)?;
    let mut out = neutral.vertices(FullMesh);
    let [cost] = medians(HOT_ROUNDS, || {
        let morphed_time = time_hot(|| skin_with_library(morphed, &mut out));
        let neutral_time = time_hot(|| skin_with_library(neutral, &mut out));
        Ok([morphed_time / neutral_time])
    })?;
    Ok(cost)
}

pub fn run(models: &[Model]) -> Result<Vec<Figure>> {
    let workload = &Workload::new(models)?;
    let mut figures = layouts::run(workload)?;
    figures.extend(against_baseline(workload)?);
    let cost = all_morphs_cost(&models[0])?;
    figures.push(figure("all_morphs", cost, "times as long for the first model with every morph active as with none"));
    Ok(figures)
}

/// Compares the library with the baseline, on one mesh and on a crowd. Every time here is in seconds for each vertex.
fn against_baseline(workload: &Workload) -> Result<Vec<Figure>> {
    use SkinningMethod::{DualQuaternion, Linear};
    let random_joints = workload.with_random_joints();
    let mut out = vec![SkinnedVertex::default(); VERTICES];
    let mut baseline = Baseline::new(workload)?;
    let mut random_baseline = Baseline::new(&random_joints)?;
    let variants = [
        posed(&workload.model()?, Linear, 0.0)?,
        posed(&workload.model()?, DualQuaternion, 0.0)?,
        posed(&random_joints.model()?, Linear, 0.0)?,
        posed(&workload.with_morphs_over(VERTICES / 10).model()?, Linear, 0.5)?,
        posed(&workload.with_morphs_over(VERTICES / 2).model()?, Linear, 0.5)?,
    ];
    // The first is in seconds a vertex, the next three are speed-ups, and the last two are extra seconds a vertex.
    let [baseline_hot, linear_hot, dual_hot, random_hot, tenth_extra, half_extra] = medians(HOT_ROUNDS, || {
        let [linear, dual, random, tenth_morphed, half_morphed] = variants
            .each_ref()
            .map(|(snapshot, id)| snapshot.avatar(*id).map(|state| time_hot(|| skin_with_library(state, &mut out))));
        let linear = linear?;
        let plain = baseline.seconds_per_vertex();
        let plain_random = random_baseline.seconds_per_vertex();
        Ok([
            plain,
            plain / linear,
            plain / dual?,
            plain_random / random?,
            tenth_morphed? - linear,
            half_morphed? - linear,
        ])
    })?;

    let models = (0..CROWD).map(|_| workload.model()).collect::<Result<Vec<_>>>()?;
    let (world, avatars) = world_with(|_| {}, &models)?;
    let snapshot = world.snapshot();
    let mut outputs = vec![out; CROWD];
    let crowd = avatars.into_iter().map(|avatar| snapshot.avatar(avatar)).collect::<Result<Vec<_>, _>>()?;
    let [baseline_crowd, linear_crowd, two_thread_speedup] = medians(CROWD_ROUNDS, || {
        let plain = time_crowd(&crowd, &mut outputs, 1, &|state, out| {
            skin_with_baseline(state.model().vertices(), &baseline.palette, black_box(out));
        });
        let one_thread = time_crowd(&crowd, &mut outputs, 1, &skin_with_library);
        let two_threads = time_crowd(&crowd, &mut outputs, 2, &skin_with_library);
        Ok([plain, plain / one_thread, one_thread / two_threads])
    })?;

    // The extra times are for each vertex of the whole mesh. These are nanoseconds for each vertex that a morph moves.
    let morph_tenth_ns = tenth_extra * 10.0 * 1e9 / MORPHS as f64;
    let morph_half_ns = half_extra * 2.0 * 1e9 / MORPHS as f64;
    Ok(vec![
        figure(
            "linear_hot",
            linear_hot,
            "times the speed of the baseline, a plain glam loop, on one mesh of 50,000 vertices",
        ),
        figure("dual_quaternion_hot", dual_hot, "the same, against the same linear baseline"),
        figure("linear_crowd", linear_crowd, "the same, on 100 distinct meshes and outputs"),
        figure("random_joints_hot", random_hot, "the same, on one mesh with four joints at random for each vertex"),
        figure("two_threads", two_thread_speedup, "times one thread's speed, on the 100 meshes"),
        figure("baseline_hot_ns", baseline_hot * 1e9, "nanoseconds a vertex"),
        figure("baseline_crowd_ns", baseline_crowd * 1e9, "nanoseconds a vertex"),
        figure(
            "morph_tenth_ns",
            morph_tenth_ns,
            "for each morph and vertex that it moves, when 8 move a tenth of the mesh",
        ),
        figure("morph_half_ns", morph_half_ns, "the same when they move half"),
    ])
}
