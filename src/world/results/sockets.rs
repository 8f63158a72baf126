//! Places on an avatar to attach things to, and its pose free of its rig.

use glam::{Quat, Vec3};

use super::state::AvatarState;
use crate::math::{Transform, ahead, yaw};
use crate::skeleton::{HumanBone, HumanoidPose, Side};

/// From the top of the head to a name tag, in eye heights.
const NAME_TAG_GAP: f32 = 0.1;

/// A place on an avatar. Its rotation is identity in a T-pose that faces forward with the palms down, on any model.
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

/// What a host attaches and forwards.
impl AvatarState {
    /// A socket in the world. Its scale is the factor by which the model is enlarged.
    ///
    /// The head and the name tag are always there, roughly if the avatar is not posed. A palm is `None` unless the avatar
    /// is posed and has that hand.
    pub fn socket(&self, socket: Socket) -> Option<Transform> {
        let local = match socket {
            Socket::LeftPalm => self.palm(Side::Left)?,
            Socket::RightPalm => self.palm(Side::Right)?,
            Socket::Head => self.crown().0,
            Socket::NameTag => {
                let gap = NAME_TAG_GAP * self.model().0.figure.height * self.placement.scale;
                Transform::rigid(self.crown().1 + Vec3::Y * gap, self.heading())
            }
        };
        let placed = Transform { scale: [self.placement.scale; 3], ..self.placement.root.compose(&local) };
        Some(self.model().space().outward().transform(&placed))
    }

    /// Its pose for any other humanoid. `None` if it is not posed, or is no humanoid.
    pub fn humanoid_pose(&self, is_relative_to_root: bool) -> Option<HumanoidPose> {
        let (rig, pose) = (&self.model().0.rig, &self.result.as_ref()?.pose);
        let human = pose.extract(rig.humanoid.as_ref()?, &rig.hierarchy);
        Some(HumanoidPose::of(&human, pose.scale, is_relative_to_root, &self.model().space().outward()))
    }

    fn heading(&self) -> Quat {
        Quat::from_rotation_y(yaw(ahead(self.placement.stance.rotation())))
    }

    /// A point that is given from a human bone's joint in the T-pose.
    fn on_bone(&self, bone: HumanBone, offset: Vec3) -> Option<Transform> {
        self.result.as_ref()?;
        let joint = self.joint(&mut self.bone_reader(), bone)?;
        Some(Transform::rigid(joint.transform_point(offset * self.placement.scale), joint.quat()))
    }

    fn palm(&self, side: Side) -> Option<Transform> {
        self.on_bone(side.arm()[3], self.model().0.body.as_ref()?.shape.arms[side as usize].palm)
    }

    /// The top of the head, and where that would be if the head were upright.
    fn crown(&self) -> (Transform, Vec3) {
        let posed = self.model().0.body.as_ref().and_then(|body| {
            let upright = self.on_bone(HumanBone::Head, Vec3::ZERO)?.position()
                + Vec3::Y * body.shape.crown.y * self.placement.scale;
            Some((self.on_bone(HumanBone::Head, body.shape.crown)?, upright))
        });
        posed.unwrap_or_else(|| {
            let body = self.whole_body();
            let top = body.end + Vec3::Y * body.radius;
            (Transform::rigid(top, self.heading()), top)
        })
    }
}
