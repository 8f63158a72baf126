//! Points on an avatar to attach things to, and its rig-free pose.

use glam::{Quat, Vec3};

use super::state::AvatarState;
use crate::math::{Transform, heading_vector, yaw};
use crate::skeleton::{HumanBone, HumanoidPose, Side};

/// The gap from the top of the head to a name tag, in eye heights.
const NAME_TAG_GAP: f32 = 0.1;

/// An attachment point on an avatar. Its rotation is identity in a T-pose that faces forward with the palms down, on
/// any model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Socket {
    /// The middle of the left palm, which a hand's target moves.
    LeftPalm,
    /// The middle of the right palm.
    RightPalm,
    /// The top of the head, for a hat.
    Head,
    /// Straight above the head, upright, and facing as the body does.
    NameTag,
}

/// The top of the head, relative to the root.
struct Crown {
    pose: Transform,
    /// Where the top would be if the head were upright.
    upright_position: Vec3,
}

/// Sockets and the humanoid pose.
impl AvatarState {
    /// A socket in the world. Its scale is the factor by which the model is enlarged.
    ///
    /// The head and the name tag are always there, roughly if the avatar is not posed. A palm is `None` unless the
    /// avatar is posed and has that hand.
    pub fn socket(&self, socket: Socket) -> Option<Transform> {
        let local = match socket {
            Socket::LeftPalm => self.palm(Side::Left)?,
            Socket::RightPalm => self.palm(Side::Right)?,
            Socket::Head => self.crown().pose,
            Socket::NameTag => {
                let gap = NAME_TAG_GAP * self.model().prepared.measurements.height * self.placement.scale;
                Transform::rigid(self.crown().upright_position + Vec3::Y * gap, self.heading())
            }
        };
        let placed = Transform { scale: [self.placement.scale; 3], ..self.placement.root.compose(&local) };
        Some(self.model().space().to_host().transform(&placed))
    }

    /// The avatar's pose in a form that fits any humanoid. `None` if the avatar is not posed, or is not a humanoid.
    pub fn humanoid_pose(&self, is_relative_to_root: bool) -> Option<HumanoidPose> {
        let rig = &self.model().prepared.rig;
        let pose = &self.result.as_ref()?.pose;
        let human = pose.extract(rig.humanoid.as_ref()?, &rig.hierarchy);
        Some(HumanoidPose::of(&human, pose.scale, is_relative_to_root, &self.model().space().to_host()))
    }

    fn heading(&self) -> Quat {
        Quat::from_rotation_y(yaw(heading_vector(self.placement.stance.rotation())))
    }

    /// The pose, relative to the root, of a point at `offset` from a human bone's joint in the T-pose. `None` if the
    /// avatar is not posed or lacks the bone.
    fn on_bone(&self, bone: HumanBone, offset: Vec3) -> Option<Transform> {
        self.result.as_ref()?;
        let joint = self.joint(&mut self.bone_reader(), bone)?;
        Some(Transform::rigid(joint.transform_point(offset * self.placement.scale), joint.quat()))
    }

    fn palm(&self, side: Side) -> Option<Transform> {
        self.on_bone(side.arm()[3], self.model().prepared.body.as_ref()?.shape.arms[side as usize].palm)
    }

    /// Finds the top of the head from its bone, or without one, from the whole body's capsule.
    fn crown(&self) -> Crown {
        let posed = self.model().prepared.body.as_ref().and_then(|body| {
            let head = self.on_bone(HumanBone::Head, Vec3::ZERO)?;
            let upright_position = head.position() + Vec3::Y * body.shape.crown.y * self.placement.scale;
            Some(Crown { pose: self.on_bone(HumanBone::Head, body.shape.crown)?, upright_position })
        });
        posed.unwrap_or_else(|| {
            let body = self.whole_body();
            let top = body.end + Vec3::Y * body.radius;
            Crown { pose: Transform::rigid(top, self.heading()), upright_position: top }
        })
    }
}
