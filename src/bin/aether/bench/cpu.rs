//! `aether bench cpu`: the library's skinning against plain loops, on one thread.

use std::hint::black_box;
use std::time::Instant;

use aether_avatar::AvatarLodTier::FullMesh;
use aether_avatar::{AvatarId, AvatarState, Model, SkinVertex, SkinnedVertex, SkinningMethod, Snapshot, VertexLayout};
use anyhow::{Result, ensure};
use glam::{Mat4, Vec3A, Vec4};

use super::workload::{MORPHS, VERTICES, Workload, world};
use super::{Figure, figure, layouts, medians};

const CROWD: usize = 100;
const HOT_ROUNDS: usize = 151;
const CROWD_ROUNDS: usize = 21;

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

/// The baseline on one mesh.
pub struct Baseline {
    model: Model,
    palette: Vec<Mat4>,
    out: Vec<SkinnedVertex>,
}

impl Baseline {
    /// Checks that it gives the library's vertices.
    pub fn new(workload: &Workload) -> Result<Self> {
        let (snapshot, id) = posed(workload, SkinningMethod::Linear, 0.0)?;
        let (state, row) = (snapshot.avatar(id)?, |rows: &[f32; 12], first: usize| Vec4::from_slice(&rows[first..]));
        let palette = state
            .palette()
            .matrices()
            .iter()
            .map(|rows| Mat4::from_cols(row(rows, 0), row(rows, 4), row(rows, 8), Vec4::W).transpose());
        let ours = state.vertices(FullMesh);
        let mut own = Self { model: state.model().clone(), palette: palette.collect(), out: ours.clone() };
        own.time();
        let [plain, ours] = [&own.out, &ours].map(|vertices| bytemuck::cast_slice::<_, f32>(vertices));
        ensure!(
            plain.iter().zip(ours).all(|(a, b)| (a - b).abs() <= 1e-3 * a.abs().max(1.0)),
            "the baseline and the library give different vertices"
        );
        Ok(own)
    }

    /// Seconds for a vertex.
    pub fn time(&mut self) -> f64 {
        hot(|| baseline(self.model.vertices(), black_box(&self.palette), black_box(&mut self.out)))
    }
}

/// Seconds for a vertex, after a run that warms the caches with this contender's data.
fn hot(mut skin: impl FnMut()) -> f64 {
    skin();
    let start = Instant::now();
    skin();
    start.elapsed().as_secs_f64() / VERTICES as f64
}

/// With every morph at this weight.
fn posed(workload: &Workload, method: SkinningMethod, weight: f32) -> Result<(Snapshot, AvatarId)> {
    posed_model(&workload.model()?, method, weight)
}

fn posed_model(model: &Model, method: SkinningMethod, weight: f32) -> Result<(Snapshot, AvatarId)> {
    let (mut world, ids) = world(|config| config.skinning.method = method, [model])?;
    (0..model.morphs().len()).try_for_each(|morph| world.avatar_mut(ids[0])?.set_morph(morph, weight))?;
    world.update(0.0)?;
    Ok((world.snapshot(), ids[0]))
}

fn ours(state: &AvatarState, out: &mut [SkinnedVertex]) {
    state
        .skin(FullMesh, &VertexLayout::default(), bytemuck::cast_slice_mut(black_box(out)))
        .expect("the buffer fits the workload");
}

/// How many times as long a model takes with all its morphs active as with none.
fn all_morphs_cost(model: &Model) -> Result<f64> {
    let (still, still_id) = posed_model(model, SkinningMethod::Linear, 0.0)?;
    let (morphed, morphed_id) = posed_model(model, SkinningMethod::Linear, 0.5)?;
    let (still, morphed) = (still.avatar(still_id)?, morphed.avatar(morphed_id)?);
    let mut out = still.vertices(FullMesh);
    let [cost] = medians(HOT_ROUNDS, || Ok([hot(|| ours(morphed, &mut out)) / hot(|| ours(still, &mut out))]))?;
    Ok(cost)
}

pub fn run(models: &[Model]) -> Result<Vec<Figure>> {
    let workload = &Workload::new(models)?;
    let mut figures = layouts::run(workload)?;
    figures.extend(against_glam(workload)?);
    let cost = all_morphs_cost(&models[0])?;
    figures.push(figure("all_morphs", cost, "times as long for the first model with every morph active as with none"));
    Ok(figures)
}

fn against_glam(workload: &Workload) -> Result<Vec<Figure>> {
    use SkinningMethod::{DualQuaternion, Linear};
    let (scattered, mut out) = (workload.scattered(), vec![SkinnedVertex::default(); VERTICES]);
    let (mut plain, mut plain_scattered) = (Baseline::new(workload)?, Baseline::new(&scattered)?);
    let contenders = [
        posed(workload, Linear, 0.0)?,
        posed(workload, DualQuaternion, 0.0)?,
        posed(&scattered, Linear, 0.0)?,
        posed(&workload.morphing(VERTICES / 10), Linear, 0.5)?,
        posed(&workload.morphing(VERTICES / 2), Linear, 0.5)?,
    ];
    let [plain_hot, linear_hot, dual_hot, random, tenth, half] = medians(HOT_ROUNDS, || {
        let [linear, dual, random, tenth, half] =
            contenders.each_ref().map(|(snapshot, id)| snapshot.avatar(*id).map(|state| hot(|| ours(state, &mut out))));
        let (linear, plain) = (linear?, plain.time());
        Ok([plain, plain / linear, plain / dual?, plain_scattered.time() / random?, tenth? - linear, half? - linear])
    })?;

    let models = (0..CROWD).map(|_| workload.model()).collect::<Result<Vec<_>>>()?;
    let (world, crowd) = world(|_| {}, &models)?;
    let (snapshot, mut outputs) = (world.snapshot(), vec![out; CROWD]);
    let crowd = crowd.into_iter().map(|avatar| snapshot.avatar(avatar)).collect::<Result<Vec<_>, _>>()?;
    let mut all = |threads: usize, skin: &(dyn Fn(&AvatarState, &mut [SkinnedVertex]) + Sync)| {
        let (start, parts) = (Instant::now(), crowd.chunks(CROWD / threads).zip(outputs.chunks_mut(CROWD / threads)));
        std::thread::scope(|scope| {
            parts.for_each(|(states, outs)| {
                drop(scope.spawn(move || states.iter().zip(outs).for_each(|(state, out)| skin(state, out))))
            })
        });
        start.elapsed().as_secs_f64() / (CROWD * VERTICES) as f64
    };
    let [plain_crowd, linear_crowd, shared] = medians(CROWD_ROUNDS, || {
        let (plain, alone) =
            (all(1, &|state, out| baseline(state.model().vertices(), &plain.palette, black_box(out))), all(1, &ours));
        Ok([plain, plain / alone, alone / all(2, &ours)])
    })?;
    Ok(vec![
        figure(
            "linear_hot",
            linear_hot,
            "times the speed of the baseline, a plain glam loop, on one mesh of 50,000 vertices",
        ),
        figure("dual_quaternion_hot", dual_hot, "the same, against the same linear baseline"),
        figure("linear_crowd", linear_crowd, "the same, on 100 distinct meshes and outputs"),
        figure("random_joints_hot", random, "the same, on one mesh with four joints at random for each vertex"),
        figure("two_threads", shared, "times one thread's speed, on the 100 meshes"),
        figure("baseline_hot_ns", plain_hot * 1e9, "nanoseconds a vertex"),
        figure("baseline_crowd_ns", plain_crowd * 1e9, "nanoseconds a vertex"),
        figure(
            "morph_tenth_ns",
            tenth * 1e10 / MORPHS as f64,
            "for each morph and vertex that it moves, when 8 move a tenth of the mesh",
        ),
        figure("morph_half_ns", half * 2e9 / MORPHS as f64, "the same when they move half"),
    ])
}
