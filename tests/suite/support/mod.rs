//! Fixtures and assertions that the tests share.

mod figure;
#[path = "../../../src/bin/aether/heap.rs"]
pub mod heap;
mod paint;
mod programs;
#[path = "../../../src/bin/aether/sample/mod.rs"]
pub mod sample;
pub mod skip;
pub mod user;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use aether_avatar::*;
use glam::{Affine3A, Quat, Vec3};

pub use self::figure::*;
pub use self::paint::*;
pub use self::programs::*;
pub use self::sample::glb::Glb;

/// The quaternion of no rotation.
pub const IDENTITY: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// The built-in avatar's file.
pub static PIP: LazyLock<Vec<u8>> = LazyLock::new(sample::vrm);

/// Loads a file with the default options.
pub fn load(bytes: &[u8]) -> Result<Model, Error> {
    Model::load(bytes, &LoadOptions::default())
}

/// Loads Pip, the built-in avatar.
pub fn pip() -> Model {
    load(&PIP).unwrap()
}

/// The JSON of a model's `.aavatar`, which shows what the API does not.
pub fn manifest(model: &Model) -> serde_json::Value {
    const MANIFEST_OFFSET: usize = 48;
    let file = model.to_aavatar();
    // Binary chunks follow the JSON, so read just one value.
    let mut values = serde_json::Deserializer::from_slice(&file[MANIFEST_OFFSET..]).into_iter();
    values.next().unwrap().unwrap()
}

/// A path within the folder of real avatars and clips that `AETHER_DATA` names. If that is unset, reports a skip and
/// returns `None`.
pub fn data(path: &str) -> Option<PathBuf> {
    let found = std::env::var_os("AETHER_DATA").map(|folder| Path::new(&folder).join(path));
    if found.is_none() {
        skip::report("AETHER_DATA does not name a folder of real avatars");
    }
    found
}

/// Whether a GPU can be opened. If not, the skip is reported.
pub fn has_gpu() -> bool {
    let mut config = WorldConfig::default();
    config.backend = Backend::Gpu;
    let Some(warning) = World::new(config).unwrap().poll_warning() else { return true };
    if cfg!(feature = "gpu") {
        skip::skip(warning);
    } else {
        skip::report(warning);
    }
    false
}

/// Asserts that two points are at most `tolerance` apart.
#[track_caller]
pub fn assert_near(found: impl Into<Vec3>, expected: impl Into<Vec3>, tolerance: f32) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.distance(expected) <= tolerance, "{found} is not within {tolerance} of {expected}");
}

/// Asserts that two numbers are at most `tolerance` apart.
#[track_caller]
pub fn assert_close(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

/// Asserts that a call failed with this kind of error, and a message that contains `words`.
#[track_caller]
pub fn assert_refused<T>(outcome: Result<T, Error>, kind: ErrorKind, words: &str) {
    let Err(error) = outcome else { panic!("accepted, but {words:?} was expected") };
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?} is not {kind:?} with {words:?}");
}

/// Asserts that one of the model's load warnings contains `words`.
#[track_caller]
pub fn assert_warned(model: &Model, words: &str) {
    let warnings = model.warnings();
    assert!(warnings.iter().any(|warning| warning.contains(words)), "{warnings:?} lack {words:?}");
}

/// A tracker at this position, with the identity rotation.
pub fn at(position: impl Into<[f32; 3]>) -> IkTarget {
    IkTarget { position: position.into(), rotation: Some(IDENTITY) }
}

/// A tracker with this position and rotation.
pub fn turned(position: impl Into<[f32; 3]>, rotation: Quat) -> IkTarget {
    IkTarget { position: position.into(), rotation: Some(rotation.into()) }
}

/// Trackers for [`person`]'s head and hanging hands, rotated by `yaw` radians about Y and then moved by `offset`.
pub fn standing(offset: Vec3, yaw: f32) -> TrackingFrame {
    let heading = Quat::from_rotation_y(yaw);
    let hand = |side: f32| {
        let position = offset + heading * Vec3::new(0.25 * side, 0.89, 0.05);
        let fingers_down = heading * Quat::from_rotation_z(-1.45 * side);
        turned(position, fingers_down)
    };
    let frame = TrackingFrame::default().with(TrackerRole::Head, turned(offset + Vec3::Y * 1.54, heading));
    frame.with(TrackerRole::LeftHand, hand(1.0)).with(TrackerRole::RightHand, hand(-1.0))
}

/// Two avatars of the [`figure`]: the first solves its body without the learned model, and the second with it.
pub fn both_solvers() -> [Solo; 2] {
    [false, true].map(|learned| {
        let mut solo = Solo::new(&figure().model());
        let mut config = BodyConfig::default();
        config.learned = learned;
        solo.avatar().set_body_config(config);
        solo
    })
}

/// Trackers for the head and both hands at these positions, with identity rotations.
pub fn three_point(head: [f32; 3], left: [f32; 3], right: [f32; 3]) -> TrackingFrame {
    let frame = TrackingFrame::default().with(TrackerRole::Head, at(head));
    frame.with(TrackerRole::LeftHand, at(left)).with(TrackerRole::RightHand, at(right))
}

/// A person in a T-pose, with the head joint at 1.55 m and the wrists 1.44 m apart.
pub fn person() -> Skeleton {
    let mut skeleton = Skeleton::default();
    let mut add = |name: String, position: [f32; 3], parent: Option<usize>| {
        skeleton.bones.push(Bone { position, rotation: IDENTITY, length: 0.1, parent });
        skeleton.bone_names.push(name);
        Some(skeleton.bones.len() - 1)
    };
    let hips = add("hips".into(), [0.0, 0.95, 0.0], None);
    let spine = add("spine".into(), [0.0, 1.05, 0.0], hips);
    let chest = add("chest".into(), [0.0, 1.25, 0.0], spine);
    let neck = add("neck".into(), [0.0, 1.45, 0.0], chest);
    add("head".into(), [0.0, 1.55, 0.0], neck);
    // The name, X and Y of each bone on the left side.
    let arm = [("Shoulder", 0.04, 1.4), ("UpperArm", 0.18, 1.4), ("LowerArm", 0.46, 1.4), ("Hand", 0.72, 1.4)];
    let leg = [("UpperLeg", 0.09, 0.9), ("LowerLeg", 0.09, 0.5), ("Foot", 0.09, 0.08)];
    for (side, sign) in [("left", 1.0), ("right", -1.0)] {
        for (limb, mut parent) in [(&arm[..], chest), (&leg[..], hips)] {
            for (name, x, y) in limb {
                parent = add(format!("{side}{name}"), [sign * x, *y, 0.0], parent);
            }
        }
    }
    skeleton
}

/// One avatar in a world of its own.
pub struct Solo {
    pub world: World,
    pub id: AvatarId,
}

impl Solo {
    pub fn new(model: &Model) -> Self {
        Self::with(model, |_| {})
    }

    /// Like [`Self::new`], after `configure` has changed the world's settings. The world is in the model's space.
    pub fn with(model: &Model, configure: impl FnOnce(&mut WorldConfig)) -> Self {
        let mut config = WorldConfig::default();
        config.space = model.space();
        configure(&mut config);
        let mut world = World::new(config).unwrap();
        let id = world.add_avatar(model).unwrap();
        // Blinks and saccades are left to the tests that ask for them.
        let mut behavior = Behavior::default();
        behavior.blinks = false;
        behavior.saccades = false;
        world.avatar_mut(id).unwrap().set_behavior(behavior);
        Self { world, id }
    }

    pub fn avatar(&mut self) -> &mut Avatar {
        self.world.avatar_mut(self.id).unwrap()
    }

    /// Updates by `dt` seconds, and returns what `read` takes from the avatar's new state.
    pub fn after<T>(&mut self, dt: f32, read: impl FnOnce(&AvatarState) -> T) -> T {
        self.world.update(dt).unwrap();
        read(self.world.snapshot().avatar(self.id).unwrap())
    }

    /// Updates without passing time, and reads the vertices from the world's back end.
    pub fn vertices(&mut self) -> Vec<SkinnedVertex> {
        self.world.update(0.0).unwrap();
        let mut vertices = vec![SkinnedVertex::default(); self.avatar().model().vertices().len()];
        let backend_used = self.world.read_vertices(
            self.id,
            AvatarLodTier::FullMesh,
            &VertexLayout::default(),
            bytemuck::cast_slice_mut(&mut vertices),
        );
        assert_eq!(backend_used.unwrap(), self.world.backend());
        vertices
    }

    /// Updates without passing time, and returns a bone's transform relative to the root.
    fn bone(&mut self, bone: HumanBone) -> Transform {
        self.after(0.0, |state| state.bones().nth(state.model().human_bone(bone).unwrap()).unwrap())
    }

    /// Updates without passing time, and returns a bone's position relative to the root.
    pub fn position(&mut self, bone: HumanBone) -> Vec3 {
        self.bone(bone).translation.into()
    }

    /// Updates without passing time, and returns a bone's rotation relative to the root.
    pub fn rotation(&mut self, bone: HumanBone) -> Quat {
        Quat::from_array(self.bone(bone).rotation)
    }

    /// Runs frames at 90 Hz. `trackers` gives each frame's tracking from the seconds since this call began.
    pub fn perform(&mut self, seconds: f32, trackers: impl Fn(f32) -> TrackingFrame) {
        const FRAMES_PER_SECOND: f32 = 90.0;
        let frame_count = (seconds * FRAMES_PER_SECOND).round() as usize;
        for frame in 1..=frame_count {
            self.avatar().set_tracking(&trackers(frame as f32 / FRAMES_PER_SECOND));
            self.world.update(1.0 / FRAMES_PER_SECOND).unwrap();
        }
    }

    /// Updates, and gives the names and weights of the morphs that are not at zero.
    pub fn morphs(&mut self, dt: f32) -> Vec<(String, f32)> {
        self.after(dt, |state| {
            let named = state.model().morphs().iter().zip(state.morph_weights());
            let active = named.filter(|(_, weight)| **weight != 0.0);
            active.map(|(morph, &weight)| (morph.name.clone(), weight)).collect()
        })
    }

    /// Sets the weight of the expression with this name.
    pub fn express(&mut self, name: &str, weight: f32) {
        let index = self.avatar().model().find_expression(name).unwrap();
        self.avatar().set_expression(index, weight).unwrap();
    }
}

/// Converts a skeleton's bones from model space to rest transforms relative to their parents.
pub fn rig_bones(skeleton: &Skeleton) -> Vec<RigBone> {
    let matrix =
        |bone: &Bone| Affine3A::from_rotation_translation(Quat::from_array(bone.rotation), bone.position.into());
    let bones = skeleton.bones.iter().zip(&skeleton.bone_names).map(|(bone, name)| {
        let parent = bone.parent.map_or(Affine3A::IDENTITY, |parent| matrix(&skeleton.bones[parent]));
        let (_, rotation, translation) = (parent.inverse() * matrix(bone)).to_scale_rotation_translation();
        let rest = Transform { translation: translation.into(), rotation: rotation.into(), scale: [1.0; 3] };
        RigBone { name: name.clone(), parent: bone.parent.map(|parent| parent as u32), rest }
    });
    bones.collect()
}

/// Loads a file from disk, with the external buffers and images that it names.
pub fn load_path(path: &Path) -> Model {
    let bytes = std::fs::read(path).unwrap();
    let mut options = LoadOptions::default();
    let names = Model::external_files(&bytes, &options).unwrap();
    let contents: Vec<_> = names.iter().map(|name| std::fs::read(path.with_file_name(name)).unwrap()).collect();
    let files: Vec<_> = names.iter().zip(&contents).map(|(name, bytes)| (&name[..], &bytes[..])).collect();
    options.files = &files;
    Model::load(&bytes, &options).unwrap()
}

/// Replaces the file's morph with one copy of it for each name. On the figure, each moves the square's first corner.
pub fn with_morphs(mut file: Glb, names: &[&str]) -> Glb {
    let target = file.primitive()["targets"][0].clone();
    file.primitive()["targets"] = vec![target; names.len()].into();
    file.json["meshes"][0]["extras"]["targetNames"] = names.into();
    file
}

/// A mesh of 16,000 vertices with morphs that each move one vertex in 16, and so take 576,000 bytes each on a GPU.
pub fn with_scattered_morphs(count: usize) -> Model {
    let vertex = |index: u16| SkinVertex {
        position: [0.0, f32::from(index) * 1e-4, 0.0],
        normal: [0.0, 0.0, 1.0],
        tangent: [1.0, 0.0, 0.0, 1.0],
        bone_indices: [0; 4],
        bone_weights: [1.0, 0.0, 0.0, 0.0],
    };
    let vertices: Vec<_> = (0..16_000).map(vertex).collect();
    let delta = |vertex| VertexDelta { vertex, position: [0.01; 3], normal: [0.01; 3], tangent: [0.01; 3] };
    let deltas: Vec<_> = (0..16_000).step_by(16).map(delta).collect();
    let morphs = vec![MorphArrays::new("", &deltas); count];
    let mut mesh = MeshArrays::new(&vertices, &[]);
    mesh.morphs = &morphs;
    let bones = [RigBone { name: "root".into(), parent: None, rest: Transform::IDENTITY }];
    let joints = [Joint { bone: 0, inverse_bind: [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0] }];
    Model::from_arrays(&bones, &joints, &[mesh], &LoadOptions::default()).unwrap()
}

/// Copies part of a GPU buffer to the CPU, and waits for it.
#[cfg(feature = "gpu")]
pub fn download(device: &wgpu::Device, queue: &wgpu::Queue, slice: &wgpu::BufferSlice<'_>) -> Vec<u8> {
    let (sender, copied) = std::sync::mpsc::channel();
    wgpu::util::DownloadBuffer::read_buffer(device, queue, slice, move |bytes| {
        sender.send(bytes.unwrap().to_vec()).unwrap()
    });
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    copied.recv().unwrap()
}
