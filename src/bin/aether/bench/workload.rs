//! The mesh and the pose that the skinning benchmarks time, built from any models.

use aether_avatar::{
    AvatarId, AvatarRatingBucket, Joint, LoadOptions, MeshArrays, Model, MorphArrays, RigBone, SkinVertex, Transform,
    VertexDelta, World, WorldConfig,
};
use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec3};

/// The number of vertices in a workload's mesh.
pub const VERTICES: usize = 50_000;

/// How many of the first model's morphs are kept.
pub const MORPHS: usize = 8;

/// The identity, as a joint's inverse bind matrix.
pub const IDENTITY_ROWS: [f32; 12] = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];

/// A mesh of [`VERTICES`] vertices: those of some models, end to end and repeated. The models share no joints.
pub struct Workload {
    /// A bone for each joint, with no parent.
    bones: Vec<RigBone>,
    vertices: Vec<SkinVertex>,
    /// The first model's morphs that move the most vertices, each as a name and its deltas.
    morphs: Vec<(String, Vec<VertexDelta>)>,
}

impl Workload {
    pub fn new(models: &[Model]) -> Result<Self> {
        let mut joint_count = 0;
        let mut vertices = Vec::new();
        for model in models {
            u16::try_from(joint_count + model.joints().len())
                .context("the models have too many joints between them")?;
            let renumbered = |vertex: &SkinVertex| SkinVertex {
                bone_indices: vertex.bone_indices.map(|joint| joint + joint_count as u16),
                ..*vertex
            };
            vertices.extend(model.vertices().iter().map(renumbered));
            joint_count += model.joints().len();
        }
        ensure!(!vertices.is_empty(), "the models have no vertices");
        let bone = |joint| RigBone { name: String::new(), parent: None, rest: arbitrary_transform(joint) };
        Ok(Self {
            bones: (0..joint_count).map(bone).collect(),
            vertices: vertices.into_iter().cycle().take(VERTICES).collect(),
            morphs: largest_morphs(&models[0]),
        })
    }

    /// Returns a copy with no morphs and four random joints for each vertex. That is the worst case for the library's
    /// kernel, which relies on neighbouring vertices sharing joints.
    pub fn with_random_joints(&self) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let scatter = |vertex: &SkinVertex| SkinVertex {
            bone_indices: [(); 4].map(|()| random.usize(..self.bones.len()) as u16),
            bone_weights: [0.4, 0.3, 0.2, 0.1],
            ..*vertex
        };
        Self { bones: self.bones.clone(), vertices: self.vertices.iter().map(scatter).collect(), morphs: Vec::new() }
    }

    /// Returns a copy with [`MORPHS`] morphs that each move the first `count` vertices.
    pub fn with_morphs_over(&self, count: usize) -> Self {
        let deltas: Vec<_> = (0..count as u32)
            .map(|vertex| VertexDelta { vertex, position: [0.01; 3], normal: [0.01; 3], ..VertexDelta::default() })
            .collect();
        Self {
            bones: self.bones.clone(),
            vertices: self.vertices.clone(),
            morphs: (0..MORPHS).map(|index| (format!("m{index}"), deltas.clone())).collect(),
        }
    }

    /// Builds a new model, which shares no memory with any other. Its rest pose differs from its bind pose, so that no
    /// matrix of the palette is trivial.
    pub fn model(&self) -> Result<Model> {
        let joints: Vec<_> =
            (0..self.bones.len() as u32).map(|bone| Joint { bone, inverse_bind: IDENTITY_ROWS }).collect();
        let morphs: Vec<_> = self.morphs.iter().map(|(name, deltas)| MorphArrays::new(name, deltas)).collect();
        let mut mesh = MeshArrays::new(&self.vertices, &[]);
        mesh.morphs = &morphs;
        Ok(Model::from_arrays(&self.bones, &joints, &[mesh], &LoadOptions::default())?)
    }
}

/// The [`MORPHS`] morphs of `model` that have the most deltas, less the deltas of vertices past [`VERTICES`].
fn largest_morphs(model: &Model) -> Vec<(String, Vec<VertexDelta>)> {
    let mut ranges: Vec<_> =
        model.morphs().iter().map(|morph| morph.deltas.start as usize..morph.deltas.end as usize).collect();
    ranges.sort_by_key(|range| std::cmp::Reverse(range.len()));
    let mut morphs = Vec::new();
    for (index, range) in ranges.into_iter().take(MORPHS).enumerate() {
        let deltas = model.morph_deltas()[range].iter().copied().filter(|delta| (delta.vertex as usize) < VERTICES);
        morphs.push((format!("m{index}"), deltas.collect()));
    }
    morphs
}

/// A small translation and rotation that differ from joint to joint, and are the same in every run.
fn arbitrary_transform(joint: usize) -> Transform {
    let wobble = Vec3::from([1.0, 2.3, 3.7].map(|rate| (joint as f32 * rate + 1.0).sin()));
    Transform {
        translation: (wobble * 0.1).into(),
        rotation: Quat::from_scaled_axis(wobble * 0.6).into(),
        scale: [1.0; 3],
    }
}

/// Makes a world with an avatar for each model, whatever its rating, and updates it once.
pub fn world_with<'a>(
    configure: impl FnOnce(&mut WorldConfig),
    models: impl IntoIterator<Item = &'a Model>,
) -> Result<(World, Vec<AvatarId>)> {
    let mut config = WorldConfig::default();
    config.minimum_rating = AvatarRatingBucket::OverBudget;
    config.skinning.max_bones = u32::MAX;
    configure(&mut config);
    let mut world = World::new(config)?;
    let avatars = models.into_iter().map(|model| world.add_avatar(model)).collect::<Result<_, _>>()?;
    world.update(0.0)?;
    Ok((world, avatars))
}
