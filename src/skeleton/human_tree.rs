//! Forward kinematics for eight humanoids at once, whatever their rigs.
//!
//! Every humanoid has the same tree of 55 bones, so one loop over that tree poses a different avatar in each SIMD lane.
//! A rig comes in only as its bones' offsets in the T-pose. A frame is a bone's position with its rotation away from
//! the T-pose, so the file's own axes, and all bones that are not human, are left to the [`FrameMap`].

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::{Affine3A, Quat, Vec3};

use super::frames::{Attachment, FrameMap};
use super::{HumanBone, HumanPose, Humanoid, PerBone, Rig};
use crate::math::lanes::{LANES, Matrixx8, Quatx8, Vec3x8, each_lane};
use crate::math::simd::{Level, gather};
use crate::math::{Basis, Matrix, Transform};

/// The frames of the human bones come first, in their own order. This one follows, and holds what hangs from none.
pub(super) const ROOT_FRAME: usize = HumanBone::ALL.len();
/// Then come the bones that springs move. With more frames than this, a rig is posed bone by bone.
pub(super) const MAX_FRAMES: usize = 512;

/// The human bones' frames, and the root's.
pub(super) type HumanFrames = [Matrix; ROOT_FRAME + 1];

/// The bones that have several children, whose poses the loop comes back to.
const FORKS: [HumanBone; 5] =
    [HumanBone::Hips, HumanBone::UpperChest, HumanBone::Head, HumanBone::LeftHand, HumanBone::RightHand];
/// How far the tree may be from the rig's own hierarchy: in eye heights, and in each axis's length.
const POSITION_TOLERANCE: f32 = 3e-5;
const AXIS_TOLERANCE: f32 = 2e-4;

/// A rig as the humanoid's tree.
#[derive(Debug)]
pub(crate) struct HumanTree {
    /// From the nearest ancestor that the rig has, and then 1 if it has the bone. All zero if it lacks it.
    pub(super) offsets: PerBone<[f32; 4]>,
    pub frames: FrameMap,
    /// Each bone's frame and offset, decomposed.
    pub(super) bones: Vec<(u32, Transform)>,
    /// Each moved bone, with its parent's frame and its offset from that at rest.
    pub(super) moved: Vec<(u32, u32, Transform)>,
}

/// One avatar's inputs.
#[derive(Clone, Copy)]
pub(super) struct TreeLane<'a> {
    pub tree: &'a HumanTree,
    pub pose: &'a HumanPose,
    pub scale: f32,
}

impl HumanTree {
    /// `moved` are other bones that get frames, which the caller fills in. Parents come first.
    ///
    /// `None` if the tree cannot stand for the rig: uneven scale above a human or a moved bone, a human bone that does not hang
    /// from its parent or that hangs from a moved bone, hands with no arms.
    pub fn new(rig: &Rig, moved: &[u32], outward: &Basis) -> Option<Self> {
        let (humanoid, hierarchy) = (rig.humanoid.as_ref()?, &rig.hierarchy);
        let disturbs = |&bone: &u32| rig.carries_human_bone(bone) || hierarchy.parent(bone).is_none();
        if humanoid.has_free_hands() || ROOT_FRAME + moved.len() >= MAX_FRAMES || moved.iter().any(disturbs) {
            return None;
        }
        let t_pose = posed_by_hierarchy(rig, humanoid, &humanoid.t_pose());
        let mut own_frames = vec![None; hierarchy.len()];
        for (human, bone) in rig.map.entries() {
            let offset = Affine3A::from_mat3(t_pose[bone as usize].matrix3.into()).into();
            own_frames[bone as usize] = Some(Attachment { frame: human as u32, offset });
        }
        for (frame, &bone) in (ROOT_FRAME as u32 + 1..).zip(moved) {
            own_frames[bone as usize] = Some(Attachment { frame, offset: Matrix::IDENTITY });
        }
        let root = Attachment { frame: ROOT_FRAME as u32, offset: Matrix::IDENTITY };
        let mut bones = vec![root; hierarchy.len()];
        let mut at_rest = bones.clone();
        for bone in hierarchy.parents_first() {
            let parent = hierarchy.parent(bone).map_or(root, |parent| bones[parent as usize]);
            let offset = parent.offset * Matrix::from(hierarchy.bones[bone as usize].rest.affine());
            at_rest[bone as usize] = Attachment { offset, ..parent };
            bones[bone as usize] = own_frames[bone as usize].unwrap_or(at_rest[bone as usize]);
        }
        let offset = |bone| if rig.map.has(bone) { humanoid.offset(bone).extend(1.0).into() } else { [0.0; 4] };
        let decomposed = |Attachment { frame, offset }: Attachment| (frame, Transform::from_affine(&offset.affine()));
        let moved = moved.iter().map(|&bone| {
            let (parent, offset) = decomposed(at_rest[bone as usize]);
            let even = Transform { scale: [offset.scale[1]; 3], ..offset };
            has_same_axes(&even.affine(), &at_rest[bone as usize].offset.affine()).then_some((bone, parent, offset))
        });
        let tree = Self {
            offsets: PerBone::from_fn(offset),
            moved: moved.collect::<Option<_>>()?,
            bones: bones.iter().copied().map(decomposed).collect(),
            frames: FrameMap::new(rig, bones, outward),
        };
        tree.agrees_with_hierarchy(rig, humanoid).then_some(tree)
    }

    /// Tries a pose that bends every joint. That finds each kind of odd rig, with no list of the kinds.
    fn agrees_with_hierarchy(&self, rig: &Rig, humanoid: &Humanoid) -> bool {
        let mut pose = humanoid.t_pose();
        for &bone in HumanBone::ALL {
            let (sin, cos) = (bone as usize as f32).sin_cos();
            pose.rotations[bone] = Quat::from_scaled_axis(Vec3::new(0.5 * sin, 0.4, 0.6 * cos));
        }
        pose.hips += Vec3::splat(0.1 * humanoid.eye_height());
        let mut frames = [[Matrix::IDENTITY; ROOT_FRAME + 1]; LANES];
        pose_trees(&[TreeLane { tree: self, pose: &pose, scale: 1.0 }; LANES], &mut frames);
        let expected = posed_by_hierarchy(rig, humanoid, &pose);
        rig.map.entries().all(|(_, bone)| {
            let Attachment { frame, offset } = self.frames.bones[bone as usize];
            let (found, expected) = ((frames[0][frame as usize] * offset).affine(), expected[bone as usize]);
            has_same_axes(&found, &expected)
                && found.translation.distance(expected.translation) <= POSITION_TOLERANCE * humanoid.eye_height()
        })
    }
}

fn has_same_axes(found: &Affine3A, expected: &Affine3A) -> bool {
    (0..3).all(|axis| {
        let expected = expected.matrix3.col(axis);
        found.matrix3.col(axis).distance(expected) <= AXIS_TOLERANCE * expected.length()
    })
}

fn posed_by_hierarchy(rig: &Rig, humanoid: &Humanoid, pose: &HumanPose) -> Vec<Affine3A> {
    let (mut locals, mut model) = (rig.hierarchy.rest_locals(), rig.hierarchy.rest.clone());
    humanoid.apply(pose, &rig.hierarchy, &mut locals);
    rig.hierarchy.to_model(&locals, &mut model);
    model
}

/// A human bone in model space.
#[derive(Clone, Copy)]
struct Posed<S: Simd> {
    position: Vec3x8<S>,
    /// Of the bone, or where the rig lacks it, of the nearest ancestor that the rig has.
    rotation: Quatx8<S>,
    /// What its children turn from. A bone that the rig lacks still hands its rotation down.
    inherited: Quatx8<S>,
}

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
    let mut posed = Posed { position: Vec3x8 { x, y, z }, rotation: identity, inherited: identity };
    let mut forks = [posed; FORKS.len()];
    for &bone in HumanBone::ALL {
        let parent = match FORK_ABOVE[bone as usize] {
            Some(fork) => forks[fork],
            None => posed,
        };
        let local = Quatx8::from_components(gather(simd, each_lane(|lane| poses[lane].rotations[bone].as_ref())));
        let [x, y, z, presence]: [f32x8<S>; 4] = gather(simd, each_lane(|lane| &offsets[lane][bone]));
        let mut offset = Vec3x8 { x, y, z };
        if let Some(side) = bone.lengthens_arm() {
            offset = offset * f32x8::load_array(simd, each_lane(|lane| 1.0 + poses[lane].stretch.arms[side as usize]));
        }
        let turned = parent.inherited * local;
        let is_present = presence.simd_gt(0.0);
        let rotation = if is_present.all_true() { turned } else { Quatx8::select(is_present, turned, parent.rotation) };
        posed = Posed {
            position: parent.position + parent.rotation.rotate(offset),
            rotation,
            // A finger would over-bend with the rotation of a bone that it lacks.
            inherited: if bone.is_finger() { rotation } else { turned },
        };
        if let Some(fork) = FORK_AT[bone as usize] {
            forks[fork] = posed;
        }
        let frames = Matrixx8 { axes: rotation.to_axes(scale), translation: posed.position * scale }.scatter(simd);
        for lane in 0..LANES {
            out[lane][bone as usize] = frames[lane];
        }
    }
}

/// For each bone, its index in [`FORKS`].
const FORK_AT: [Option<usize>; ROOT_FRAME] = {
    let (mut table, mut fork) = ([None; ROOT_FRAME], 0);
    while fork < FORKS.len() {
        table[FORKS[fork] as usize] = Some(fork);
        fork += 1;
    }
    table
};

/// For each bone whose parent is not the bone before it, that parent's index in [`FORKS`].
const FORK_ABOVE: [Option<usize>; ROOT_FRAME] = {
    let (mut table, mut bone) = ([None; ROOT_FRAME], 1);
    while bone < ROOT_FRAME {
        let parent = HumanBone::PARENTS[bone] as usize;
        if parent != bone - 1 {
            table[bone] = Some(FORK_AT[parent].expect("only a fork has a child that does not follow it"));
        }
        bone += 1;
    }
    table
};
