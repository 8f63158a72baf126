//! The body solver's settings.

/// Which end of the spine stays on its tracker when the avatar's torso cannot span both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpineLock {
    /// The hips give way, so the view never leaves the head.
    #[default]
    Head,
    /// The head gives way.
    Hips,
    /// The spine bends further, or stretches.
    Both,
}

/// How an avatar's body follows its trackers. Every switch is on by default.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyConfig {
    /// Which end of the spine stays on its tracker. It matters only while the hips are tracked.
    pub lock: SpineLock,
    /// Whether the learned model corrects the posture. Without it, rules alone decide.
    pub learned: bool,
    /// The blend weight of the trunk and head, from 0 (the animation) to 1 (the trackers). The default is 1.
    pub trunk_weight: f32,
    /// The blend weights of the left and the right arm, 1 by default. An arm with no tracker follows the animation
    /// anyway.
    pub arm_weights: [f32; 2],
    /// The blend weights of the left and the right leg, 1 by default. At 0 the animation's feet are set down under the
    /// tracked body.
    pub leg_weights: [f32; 2],
    /// Arms stay out of the trunk, the head and the thighs.
    pub avoid_body: bool,
    /// The mesh stays above the floor.
    pub avoid_floor: bool,
    /// Once calibrated, the avatar's palm goes to the user's palm. Without it, wrist goes to wrist.
    pub match_palms: bool,
    /// Once calibrated, the arms change their length so as to straighten when the user's do.
    pub fit_arms: bool,
    /// A hand's roll and position guide its elbow, and the elbow cannot flip.
    pub guide_elbows: bool,
    /// The forearm takes half of the wrist's twist even with the thumb down.
    pub relax_wrists: bool,
    /// Once calibrated, the arm of a controller that has been put down falls to the side.
    pub drop_idle_hands: bool,
    /// Finger curls go from a flat hand to a fist, whatever the hand's rest pose. Without it they bend from that pose.
    pub fit_fingers: bool,
    /// Once calibrated, the trunk leans to keep the eyes of a large head at the headset. Without it, the eyes leave the
    /// headset as the head nods.
    pub hold_view: bool,
    /// Untracked feet stay planted while the user stands and sways.
    pub steady_feet: bool,
    /// Calibrating takes out the roll of the palms and the droop of the arms. It is read only when calibrating.
    pub straighten_t_pose: bool,
    /// The angle in radians from the fingers to the forward axis of an OpenXR grip pose, from 0 to π/2. Use 0 for
    /// `grip_surface`. With `None`, the default, it is measured in the T-pose, or is 60 degrees if there was no T-pose.
    pub grip_angle: Option<f32>,
}

impl BodyConfig {
    /// Plain IK, with every switch off.
    pub const PLAIN: Self = Self::with_switches(false);

    const fn with_switches(is_on: bool) -> Self {
        Self {
            lock: SpineLock::Head,
            learned: is_on,
            trunk_weight: 1.0,
            arm_weights: [1.0; 2],
            leg_weights: [1.0; 2],
            avoid_body: is_on,
            avoid_floor: is_on,
            match_palms: is_on,
            fit_arms: is_on,
            guide_elbows: is_on,
            relax_wrists: is_on,
            drop_idle_hands: is_on,
            fit_fingers: is_on,
            hold_view: is_on,
            steady_feet: is_on,
            straighten_t_pose: is_on,
            grip_angle: None,
        }
    }

    /// Returns these settings with the trunk's and the legs' weights raised by the fraction `t` toward 1, since a seat
    /// poses them through the solver.
    pub(crate) fn seated(self, t: f32) -> Self {
        let raised = |weight: f32| weight + (1.0 - weight) * t;
        Self { trunk_weight: raised(self.trunk_weight), leg_weights: self.leg_weights.map(raised), ..self }
    }

    /// Whether any part follows the animation at all.
    pub(super) fn has_partial_weights(&self) -> bool {
        self.trunk_weight != 1.0 || self.arm_weights != [1.0; 2] || self.leg_weights != [1.0; 2]
    }
}

impl Default for BodyConfig {
    fn default() -> Self {
        Self::with_switches(true)
    }
}
