//! Forward kinematics for eight humanoids at once, whatever their rigs.
//!
//! Every humanoid has the same tree of 55 bones, so one loop over that tree poses a different avatar in each SIMD lane.
//! A rig enters that loop only as its bones' offsets in the T-pose. A frame is a bone's position with its rotation away
//! from the T-pose, so the file's bone axes, and all bones that are not human, are left to the [`FrameMap`].

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::{Affine3A, Quat, Vec3};

use super::frames::{Attachment, FrameMap};
use super::{HumanBone, HumanPose, Humanoid, PerBone, Rig};
use crate::math::lanes::{LANES, Matrixx8, Quatx8, Vec3x8, each_lane};
use crate::math::simd::{Level, gather};
use crate::math::{Basis, Matrix, Transform};

/// The index of the root's frame, which carries whatever hangs from no human bone. The human bones' frames come before
/// it, in the order of [`HumanBone::ALL`], and the spring bones' frames after it.
pub(super) const ROOT_FRAME: usize = HumanBone::ALL.len();
/// A rig that would need more frames than this is posed bone by bone.
pub(super) const MAX_FRAMES: usize = 512;

/// The human bones' frames, and the root's.
pub(super) type HumanFrames = [Matrix; ROOT_FRAME + 1];

/// The bones that have several children, whose poses the loop saves so that it can return to them.
const FORKS: [HumanBone; 5] =
    [HumanBone::Hips, HumanBone::UpperChest, HumanBone::Head, HumanBone::LeftHand, HumanBone::RightHand];
/// How far the tree may put a joint from where the rig's hierarchy does, in eye heights.
const POSITION_TOLERANCE: f32 = 3e-5;
/// How far the tree may be off in each axis of a bone, as a fraction of that axis's length.
const AXIS_TOLERANCE: f32 = 2e-4;

/// A rig, expressed as the humanoid's tree of 55 bones.
#[derive(Debug)]
pub(crate) struct HumanTree {
    /// For each bone that the rig has, xyz is the offset from its nearest such ancestor, and w is 1. For others, all
    /// are 0.
    pub(super) offsets: PerBone<[f32; 4]>,
    pub(super) frame_map: FrameMap,
    /// Each bone's frame and offset, as in `frame_map`, but with the offset decomposed.
    pub(super) attachments: Vec<(u32, Transform)>,
    /// In the order of their frames.
    pub(super) spring_frames: Vec<SpringFrame>,
}

/// The frame of a bone that springs move.
#[derive(Debug)]
pub(super) struct SpringFrame {
    pub bone: u32,
    /// The frame that the bone's parent is attached to.
    pub parent_frame: u32,
    /// The bone at rest, relative to that frame. Its scale is uniform.
    pub rest_offset: Transform,
}

/// The inputs of the avatar in one SIMD lane.
#[derive(Clone, Copy)]
pub(super) struct TreeLane<'a> {
    pub tree: &'a HumanTree,
    pub pose: &'a HumanPose,
    pub scale: f32,
}

impl HumanTree {
    /// `spring_bones`, with parents first, also get frames, which the caller computes.
    ///
    /// `None` if the tree cannot stand for the rig. That is so with hands that have no arms, with uneven scale above a
    /// human or a spring bone, and with a human bone that hangs from a spring bone or not from its human parent.
    pub fn new(rig: &Rig, spring_bones: &[u32], to_host: &Basis) -> Option<Self> {
        let humanoid = rig.humanoid.as_ref()?;
        let hierarchy = &rig.hierarchy;
        let is_root_or_above_human =
            |&bone: &u32| rig.is_human_bone_or_ancestor(bone) || hierarchy.parent(bone).is_none();
        if humanoid.has_free_hands()
            || ROOT_FRAME + spring_bones.len() >= MAX_FRAMES
            || spring_bones.iter().any(is_root_or_above_human)
        {
            return None;
        }

        let dedicated = dedicated_frames(rig, humanoid, spring_bones);
        let root = Attachment { frame: ROOT_FRAME as u32, offset: Matrix::IDENTITY };
        let mut attachments = vec![root; hierarchy.len()];
        // Each bone at rest, attached to its parent's frame, whether or not it has a frame for itself.
        let mut via_parent = attachments.clone();
        for bone in hierarchy.parents_first() {
            let parent = hierarchy.parent(bone).map_or(root, |parent| attachments[parent as usize]);
            let offset = parent.offset * Matrix::from(hierarchy.bones[bone as usize].rest.affine());
            via_parent[bone as usize] = Attachment { offset, ..parent };
            attachments[bone as usize] = dedicated[bone as usize].unwrap_or(via_parent[bone as usize]);
        }

        let offset = |bone| if rig.map.has(bone) { humanoid.offset(bone).extend(1.0).into() } else { [0.0; 4] };
        let spring_frames = spring_bones.iter().map(|&bone| SpringFrame::new(bone, via_parent[bone as usize]));
        let decomposed = |&Attachment { frame, offset }: &Attachment| (frame, Transform::from_affine(&offset.affine()));
        let tree = Self {
            offsets: PerBone::from_fn(offset),
            spring_frames: spring_frames.collect::<Option<_>>()?,
            attachments: attachments.iter().map(decomposed).collect(),
            frame_map: FrameMap::new(rig, attachments, to_host),
        };
        tree.agrees_with_hierarchy(rig, humanoid).then_some(tree)
    }

    /// Compares the tree with the rig's hierarchy, in an arbitrary pose that bends every joint and moves the hips.
    ///
    /// This catches every kind of unusual rig without having to list the kinds.
    fn agrees_with_hierarchy(&self, rig: &Rig, humanoid: &Humanoid) -> bool {
        let mut pose = humanoid.t_pose();
        for &bone in HumanBone::ALL {
            let (sin, cos) = (bone as usize as f32).sin_cos();
            pose.rotations[bone] = Quat::from_scaled_axis(Vec3::new(0.5 * sin, 0.4, 0.6 * cos));
        }
        pose.hips += Vec3::splat(0.1 * humanoid.eye_height());
        let mut frames = [[Matrix::IDENTITY; ROOT_FRAME + 1]; LANES];
        pose_trees(&[TreeLane { tree: self, pose: &pose, scale: 1.0 }; LANES], &mut frames);
        let by_hierarchy = posed_by_hierarchy(rig, humanoid, &pose);
        rig.map.entries().all(|(_, bone)| {
            let Attachment { frame, offset } = self.frame_map.bones[bone as usize];
            let found = (frames[0][frame as usize] * offset).affine();
            let expected = by_hierarchy[bone as usize];
            has_same_axes(&found, &expected)
                && found.translation.distance(expected.translation) <= POSITION_TOLERANCE * humanoid.eye_height()
        })
    }
}

impl SpringFrame {
    /// `at_rest` attaches the bone to its parent's frame. `None` if that has shear or uneven scale.
    fn new(bone: u32, at_rest: Attachment) -> Option<Self> {
        let matrix = at_rest.offset.affine();
        let rest_offset = Transform::from_affine(&matrix);
        let uniform = Transform { scale: [rest_offset.scale[1]; 3], ..rest_offset };
        has_same_axes(&uniform.affine(), &matrix).then_some(Self { bone, parent_frame: at_rest.frame, rest_offset })
    }
}

/// For each bone, its attachment if it has a frame to itself, as human bones and spring bones do.
fn dedicated_frames(rig: &Rig, humanoid: &Humanoid, spring_bones: &[u32]) -> Vec<Option<Attachment>> {
    let t_pose = posed_by_hierarchy(rig, humanoid, &humanoid.t_pose());
    let mut attachments = vec![None; rig.hierarchy.len()];
    for (human, bone) in rig.map.entries() {
        // A human frame has the model's axes in the T-pose, so the offset is the bone's axes there.
        let offset = Affine3A::from_mat3(t_pose[bone as usize].matrix3.into()).into();
        attachments[bone as usize] = Some(Attachment { frame: human as u32, offset });
    }
    for (frame, &bone) in (ROOT_FRAME as u32 + 1..).zip(spring_bones) {
        attachments[bone as usize] = Some(Attachment { frame, offset: Matrix::IDENTITY });
    }
    attachments
}

fn has_same_axes(found: &Affine3A, expected: &Affine3A) -> bool {
    (0..3).all(|axis| {
        let expected = expected.matrix3.col(axis);
        found.matrix3.col(axis).distance(expected) <= AXIS_TOLERANCE * expected.length()
    })
}

/// Every bone's model-space matrix in `pose`, computed bone by bone.
fn posed_by_hierarchy(rig: &Rig, humanoid: &Humanoid, pose: &HumanPose) -> Vec<Affine3A> {
    let mut locals = rig.hierarchy.rest_locals();
    let mut model = rig.hierarchy.rest.clone();
    humanoid.apply(pose, &rig.hierarchy, &mut locals);
    rig.hierarchy.to_model(&locals, &mut model);
    model
}

/// One human bone of eight avatars, in model space, before scaling.
#[derive(Clone, Copy)]
struct BoneLanes<S: Simd> {
    position: Vec3x8<S>,
    /// The bone's rotation, or where the rig lacks the bone, that of the nearest ancestor that the rig has.
    rotation: Quatx8<S>,
    /// The rotation that the bone's children start from. A bone that the rig lacks still passes its rotation on.
    inherited: Quatx8<S>,
}

/// Writes each lane's human frames and root frame. `BoneReader` has a scalar twin, which must agree with this.
pub(super) fn pose_trees(lanes: &[TreeLane<'_>; LANES], out: &mut [HumanFrames; LANES]) {
    dispatch!(Level::new(), simd => pose_in_lanes(simd, lanes, out));
}

#[inline(always)]
fn pose_in_lanes<S: Simd>(simd: S, lanes: &[TreeLane<'_>; LANES], out: &mut [HumanFrames; LANES]) {
    let poses = each_lane(|lane| lanes[lane].pose);
    let offsets = each_lane(|lane| &lanes[lane].tree.offsets);
    let hips_and_scales = each_lane(|lane| poses[lane].hips.extend(lanes[lane].scale).to_array());
    let [x, y, z, scale] = gather(simd, each_lane(|lane| &hips_and_scales[lane]));
    for (frames, lane) in out.iter_mut().zip(lanes) {
        frames[ROOT_FRAME] = Affine3A::from_scale(Vec3::splat(lane.scale)).into();
    }

    let identity = Quatx8::identity(simd);
    // This holds the previous bone, which is the parent of most. It starts as a parent for the hips, at their position.
    let mut posed = BoneLanes { position: Vec3x8 { x, y, z }, rotation: identity, inherited: identity };
    let mut forks = [posed; FORKS.len()];
    for &bone in HumanBone::ALL {
        let parent = match PARENT_FORK_INDEX[bone as usize] {
            Some(fork) => forks[fork],
            None => posed,
        };
        let local = Quatx8::from_components(gather(simd, each_lane(|lane| poses[lane].rotations[bone].as_ref())));
        let [x, y, z, presence]: [f32x8<S>; 4] = gather(simd, each_lane(|lane| &offsets[lane][bone]));
        let mut offset = Vec3x8 { x, y, z };
        if let Some(side) = bone.stretched_arm_side() {
            offset = offset * f32x8::load_array(simd, each_lane(|lane| 1.0 + poses[lane].stretch.arms[side as usize]));
        }
        let rotated = parent.inherited * local;
        let is_present = presence.simd_gt(0.0);
        let rotation =
            if is_present.all_true() { rotated } else { Quatx8::select(is_present, rotated, parent.rotation) };
        posed = BoneLanes {
            position: parent.position + parent.rotation.rotate(offset),
            rotation,
            // A finger would bend too far if it took on the rotation of a joint that the rig lacks.
            inherited: if bone.is_finger() { rotation } else { rotated },
        };
        if let Some(fork) = FORK_INDEX[bone as usize] {
            forks[fork] = posed;
        }
        let frames = Matrixx8 { axes: rotation.to_axes(scale), translation: posed.position * scale }.scatter(simd);
        for lane in 0..LANES {
            out[lane][bone as usize] = frames[lane];
        }
    }
}

/// For each bone that is a fork, its index in [`FORKS`].
const FORK_INDEX: [Option<usize>; ROOT_FRAME] = {
    let mut table = [None; ROOT_FRAME];
    let mut fork = 0;
    while fork < FORKS.len() {
        table[FORKS[fork] as usize] = Some(fork);
        fork += 1;
    }
    table
};

/// For each bone whose parent is not the bone before it, that parent's index in [`FORKS`].
const PARENT_FORK_INDEX: [Option<usize>; ROOT_FRAME] = {
    let mut table = [None; ROOT_FRAME];
    let mut bone = 1;
    while bone < ROOT_FRAME {
        let parent = HumanBone::PARENTS[bone] as usize;
        if parent != bone - 1 {
            table[bone] = Some(FORK_INDEX[parent].expect("only a fork has a child that does not follow it"));
        }
        bone += 1;
    }
    table
};
