//! The measures of a humanoid by which motion is scaled to it.

use glam::{Vec3, vec3};

use super::HumanBone::*;
use super::{Humanoid, Side};
use crate::math::TINY;

/// The hips' height in torsos, for a body that has no legs.
const IMAGINED_LEG: f32 = 1.6;
/// From the ankle to the ball of a foot that has no toes, in legs.
const IMAGINED_FOOT: f32 = 0.12;

/// In the T-pose, model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Build {
    pub has_legs: bool,
    /// The hips' height above the soles.
    pub leg: f32,
    /// From the hips to the head.
    pub torso: f32,
    /// The height of the soles, which is 0 unless the rig floats or is sunk.
    pub sole: f32,
    /// From each ankle to where its foot bends.
    pub balls: [Vec3; 2],
}

impl Build {
    pub fn of(humanoid: &Humanoid) -> Self {
        let at = &humanoid.positions;
        let torso = at[Head].distance(at[Hips]).max(1000.0 * TINY);
        let feet = [LeftFoot, RightFoot, LeftToes, RightToes].into_iter().filter(|&bone| humanoid.present[bone]);
        let lowest = feet.map(|bone| at[bone].y).fold(at[Hips].y, f32::min);
        let drop = at[Hips].y - lowest;
        let has_legs = drop > 0.05 * torso;
        let sole = match has_legs {
            true if (-0.03 * drop..drop).contains(&lowest) => 0.0,
            true => lowest - 0.03 * drop,
            false => at[Hips].y - IMAGINED_LEG * torso,
        };
        let leg = at[Hips].y - sole;
        let balls = Side::BOTH.map(|side| {
            let [.., foot, toes] = side.leg();
            let own = Some(at[toes] - at[foot]).filter(|ball| humanoid.present[toes] && ball.z > 0.02 * leg);
            own.unwrap_or(vec3(0.0, 0.7 * (sole - at[foot].y), IMAGINED_FOOT * leg))
        });
        Self { has_legs, leg, torso, sole, balls }
    }
}

impl Humanoid {
    /// The height of its viewpoint above its soles, real or imagined.
    pub fn eye_height(&self) -> f32 {
        self.height_of_view(self.view)
    }

    /// The same for another offset from the head.
    pub fn height_of_view(&self, view: Vec3) -> f32 {
        (self.positions[Head].y + view.y - self.build.sole).max(self.build.leg)
    }

    /// From an upper arm's joint to its wrist, along the bones.
    pub fn arm_length(&self, side: Side) -> f32 {
        let [_, _, lower, hand] = side.arm();
        self.offset(lower).length() + self.offset(hand).length()
    }
}
