//! The person who wears an avatar: their trackers, calibration and size, and the ground that they stand on.

use glam::{Affine3A, Vec3};

use super::detail::Stance;
use super::{Avatar, AvatarId};
use crate::error::{Error, ensure, error};
use crate::ik::{
    BodyConfig, BodyInput, BodySolver, Calibration, CalibrationMode, ConstraintSet, Fingers, Fit, Ground, IkTarget,
    JointConstraint, Landings, TrackerRole, TrackingFrame,
};
use crate::math::{ahead, bounded};
use crate::skeleton::{HumanBone, HumanPose, Humanoid, Side};

/// The cosine of the steepest ground, 75 degrees.
const STEEPEST: f32 = 0.26;
/// The factors by which a model may be resized.
pub(super) const SCALES: std::ops::RangeInclusive<f32> = 1e-3..=1e3;

/// A foot that has come down, tracked or not.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footstep {
    /// Whose it is.
    pub avatar: AvatarId,
    /// Which foot.
    pub side: Side,
    /// On the ground under the ankle, in the world.
    pub position: [f32; 3],
}

/// What a host needs to place its camera rig. Lengths are in the world's unit.
///
/// A tracked point, raised by `play_lift` and then multiplied by `play_scale`, is relative to the avatar's root.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// Between the avatar's eyes as last solved, relative to the root.
    pub position: [f32; 3],
    /// The height of that point when the avatar stands.
    pub eye_height: f32,
    /// 1 unless the avatar has been resized.
    pub play_scale: f32,
    /// 0 unless the calibration is by arm span or seated.
    pub play_lift: f32,
}

/// All is in the library's space.
#[derive(Debug, Default)]
#[repr(C)]
pub(super) struct Wearer {
    /// Whether trackers or fingers have ever been set, without which most of this need not be read.
    is_in_use: bool,
    /// As the host gave them, less the unusable.
    devices: TrackingFrame,
    /// A bit for each role whose last input was unusable, and for each of those not yet warned about.
    lost: u32,
    newly_lost: u32,
    calibration: Option<Calibration>,
    fit: Option<Fit>,
    eye_height: Option<f32>,
    config: BodyConfig,
    constraints: Vec<(HumanBone, JointConstraint)>,
    ground: Option<[Ground; 2]>,
    /// Takes a point of the world from the play space of the last solve to today's.
    walked: Option<Affine3A>,
    fingers: [Option<Fingers>; 2],
    solver: Box<Option<BodySolver>>,

    pub landings: Landings,
}

impl Wearer {
    /// Forgets all that was measured on another model or calibration.
    pub fn refit(&mut self, humanoid: Option<&Humanoid>) {
        self.fit =
            self.calibration.as_ref().zip(humanoid).map(|(calibration, humanoid)| Fit::new(calibration, humanoid));
        *self.solver = None;
    }

    /// The factor by which the model is enlarged.
    pub fn scale(&self, humanoid: Option<&Humanoid>) -> f32 {
        let chosen = self.eye_height.zip(humanoid).map(|(height, humanoid)| height / humanoid.eye_height());
        chosen.unwrap_or(self.fit.as_ref().map_or(1.0, |fit| fit.scale)).clamp(*SCALES.start(), *SCALES.end())
    }

    /// The user's metres in one of the model's, and the lift.
    fn play_space(&self) -> (f32, f32) {
        self.fit.as_ref().map_or((1.0, 0.0), |fit| (fit.scale.clamp(*SCALES.start(), *SCALES.end()), fit.lift))
    }

    /// The joints to solve for, in the model's own size.
    pub fn targets(&self) -> TrackingFrame {
        let mut joints = self.fit.as_ref().map_or(self.devices, |fit| fit.joints(&self.devices));
        for side in Side::BOTH {
            if let Some(Fingers::Tracked(Some(wrist), _)) = self.fingers[side as usize] {
                joints.set(TrackerRole::hand(side), Some(wrist));
            }
        }
        let (scale, lift) = self.play_space();
        joints.map(|joint| IkTarget { position: ((joint.point() + Vec3::Y * lift) / scale).into(), ..joint })
    }

    /// The heading of the tracked body within the play space.
    pub fn facing(&self) -> f32 {
        (*self.solver).as_ref().map_or(0.0, BodySolver::facing)
    }

    /// Whether [`Self::pose`] would change anything.
    pub fn is_active(&self) -> bool {
        self.is_in_use
            && (self.solver.is_some()
                || self.devices.get(TrackerRole::Head).is_some()
                || self.fingers.iter().any(Option::is_some))
    }

    pub fn is_in_use(&self) -> bool {
        self.is_in_use
    }

    /// Under the head, if that is tracked.
    pub fn stance(&self, scale: f32) -> Option<Stance> {
        let head = self.is_in_use.then(|| self.devices.get(TrackerRole::Head))??;
        Some(Stance {
            place: head.point().with_y(0.0) * scale / self.play_space().0,
            ahead: ahead(head.quat().unwrap_or_default()),
        })
    }

    pub fn pose(&mut self, humanoid: &Humanoid, dt: f32, is_animated: bool, has_fingers: bool, pose: &mut HumanPose) {
        let scale = self.scale(Some(humanoid));
        let shrunk = |ground: Ground| Ground { point: ground.point.map(|length| length / scale), ..ground };
        let walked = self
            .walked
            .take_if(|_| dt > 0.0)
            .map(|change| Affine3A { translation: change.translation / scale, ..change });
        let input = BodyInput {
            humanoid,
            config: self.config,
            constraints: &self.constraints,
            ground: self.ground.map_or([Ground::LEVEL; 2], |ground| ground.map(shrunk)),
            is_animated,
            dt,
        };
        let tracking = &self.targets();
        BodySolver::observe(&mut self.solver, &input, &crate::ik::Observation { tracking, walked });
        BodySolver::infer(self.solver.iter_mut());
        let landings = (*self.solver).as_mut().map_or([None; 2], |solver| solver.solve(&input, pose));
        self.landings = landings.map(|place| Some(place? * scale));
        for side in Side::BOTH.into_iter().filter(|_| has_fingers) {
            self.fingers[side as usize].iter().for_each(|fingers| fingers.pose(side, humanoid, pose));
        }
    }

    fn set_fingers(&mut self, side: Side, fingers: Fingers) {
        self.is_in_use = true;
        let has_wrist = |fingers| matches!(fingers, Some(Fingers::Tracked(Some(_), _)));
        let changes_source = has_wrist(self.fingers[side as usize].replace(fingers)) != has_wrist(Some(fingers));
        let role = TrackerRole::hand(side);
        if let Some(solver) = (*self.solver).as_mut().filter(|_| changes_source && self.devices.get(role).is_some()) {
            solver.hand_over(role);
        }
    }

    pub fn take_lost_trackers(&mut self) -> impl Iterator<Item = TrackerRole> + use<> {
        let bits = std::mem::take(&mut self.newly_lost);
        TrackerRole::ALL.iter().copied().filter(move |&role| bits >> role as u32 & 1 == 1)
    }
}

impl Avatar {
    /// Replaces the trackers: joints' poses, or devices' once the avatar is calibrated. The head drives the body.
    ///
    /// A tracker that goes fades out within a second, but the head stays where it was. One whose numbers are unusable
    /// counts as absent, and raises one [`Warning`](crate::Warning).
    pub fn set_tracking(&mut self, frame: &TrackingFrame) {
        let (inward, wearer) = (self.model.space().inward(), &mut self.wearer);
        wearer.devices = frame.map(|target| target.converted(&inward)).usable();
        let is_lost = |role: TrackerRole| frame.get(role).is_some() && wearer.devices.get(role).is_none();
        let lost = TrackerRole::ALL.iter().fold(0, |bits, &role| bits | u32::from(is_lost(role)) << role as u32);
        wearer.newly_lost |= lost & !wearer.lost;
        (wearer.lost, wearer.is_in_use) = (lost, true);
    }

    /// Lets go of trackers and fingers at once. The avatar returns to its animation, or to rest.
    pub fn clear_tracking(&mut self) {
        self.set_tracking(&TrackingFrame::default());
        (*self.wearer.solver, self.wearer.fingers, self.detail.stance) = (None, [None; 2], Stance::default());
    }

    /// As [`Self::set_root`], but the avatar walks there: its feet stay on the ground and step. For stick locomotion.
    ///
    /// # Errors
    /// A number is not finite, or the rotation is zero.
    pub fn move_root(&mut self, position: [f32; 3], rotation: [f32; 4]) -> Result<(), Error> {
        let (before, stood) = (self.root, self.detail.stood);
        self.set_root(position, rotation)?;
        self.detail.stood = stood;
        let change = self.root.change_since(&before);
        self.source.note_walk(Vec3::from(self.root.translation) - Vec3::from(before.translation));
        self.wearer.walked = self.wearer.solver.is_some().then(|| change * self.wearer.walked.unwrap_or_default());
        Ok(())
    }

    /// Sets the ground under the left and the right foot, relative to the root. At first it is level, at height 0.
    ///
    /// # Errors
    /// A number is not finite, or a slope is steeper than 75 degrees.
    pub fn set_ground(&mut self, ground: [Ground; 2]) -> Result<(), Error> {
        let inward = self.model.space().inward();
        let ground = ground.map(|Ground { point, normal }| Ground {
            point: inward.point(point),
            normal: Vec3::from(inward.direction(normal)).normalize_or_zero().into(),
        });
        let is_usable = ground.iter().all(|ground| bounded(&ground.point) && ground.normal[1] >= STEEPEST);
        ensure!(is_usable, InvalidArgument, "the ground is NaN or huge, or its normal does not point up");
        self.wearer.ground = Some(ground);
        Ok(())
    }

    /// Changes how the body follows its trackers.
    pub fn set_body_config(&mut self, config: BodyConfig) {
        self.wearer.config = config;
    }

    /// Limits joints of the trunk and limbs, by the model's bone indices, in place of the built-in limits on those joints.
    /// Angles are from the T-pose, and a limit wins over reach. The limits pass to any model that is worn later.
    ///
    /// # Errors
    /// A bone is not one of those joints, or a range is empty or NaN.
    pub fn set_joint_constraints(&mut self, set: &ConstraintSet) -> Result<(), Error> {
        let limits = set.constraints.iter().map(|&(bone, limits)| {
            let mut mapped =
                self.model.0.rig.map.entries().filter(|entry| entry.0.is_trunk_or_limb() && entry.0 != HumanBone::Hips);
            let human = mapped
                .find(|entry| entry.1 as usize == bone)
                .ok_or_else(|| error!(InvalidArgument, "bone {bone} is no joint of the humanoid's trunk or limbs"))?
                .0;
            ensure!(limits.is_usable(), InvalidArgument, "the limits of {} are NaN or leave no room", human.name());
            Ok((human, limits))
        });
        self.wearer.constraints = limits.collect::<Result<_, Error>>()?;
        Ok(())
    }

    /// Calibrates from the devices of a user who stands in a T-pose with the feet under the hips, and forgets any earlier
    /// calibration. From now on, trackers are those devices. Body trackers may be in any places of the frame.
    ///
    /// # Errors
    /// The head or a hand is missing, or the pose is no T. The old calibration stays.
    pub fn calibrate(&mut self, frame: &TrackingFrame, mode: CalibrationMode) -> Result<(), Error> {
        let inward = self.model.space().inward();
        self.set_calibration(Some(Calibration::new(&frame.map(|target| target.converted(&inward)), mode)?));
        Ok(())
    }

    /// The calibration in use, for saving.
    pub fn calibration(&self) -> Option<&Calibration> {
        self.wearer.calibration.as_ref()
    }

    /// Restores a calibration. With none, trackers are joints again.
    pub fn set_calibration(&mut self, calibration: Option<Calibration>) {
        self.wearer.calibration = calibration;
        self.wearer.refit(self.model.0.rig.humanoid.as_ref());
    }

    /// Resizes the avatar, and the play space with it, so that its eyes are this high when it stands. With `None` it has
    /// its user's size once calibrated, and else its own.
    ///
    /// # Errors
    /// The height is not a positive number.
    pub fn set_eye_height(&mut self, height: Option<f32>) -> Result<(), Error> {
        ensure!(
            height.is_none_or(|height| height > 0.0 && bounded(&[height])),
            InvalidArgument,
            "the eye height must be above 0"
        );
        self.wearer.eye_height = height.map(|height| height * self.model.space().inward().units);
        Ok(())
    }

    /// Where it sees from, and how its play space lies in the world. `None` if the model is no humanoid.
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        let (outward, (fitted, lift)) = (self.model.space().outward(), self.wearer.play_space());
        Some(Viewpoint {
            position: outward.point((self.eyes()?.0 * self.scale() / self.posed_scale).into()),
            eye_height: self.eye_height()? * outward.units,
            play_scale: self.scale() / fitted,
            play_lift: lift * outward.units,
        })
    }

    /// Curls a hand's fingers, from the thumb on: 0 is straight and 1 a fist. NaN counts as 0.
    pub fn set_finger_curls(&mut self, side: Side, curls: [f32; 5]) {
        self.wearer.set_fingers(side, Fingers::Curls(curls));
    }

    /// Poses a hand from the positions of OpenXR's 26 joints, in its order, in the play space. The wrist takes the place of
    /// that hand's tracker until curls are set or the hand is lost, which `None` and NaN both say. Its fingers then stay.
    pub fn set_hand_joints(&mut self, side: Side, positions: Option<&[[f32; 3]; 26]>) {
        let inward = self.model.space().inward();
        let seen = positions.filter(|joints| bounded(joints.as_flattened()) && joints[1] != joints[12]);
        let fingers = match (seen, self.wearer.fingers[side as usize]) {
            (Some(joints), _) => Fingers::tracked(side, &joints.map(|joint| inward.point(joint).into())),
            (None, Some(Fingers::Tracked(_, bones))) => Fingers::Tracked(None, bones),
            (None, _) => return,
        };
        self.wearer.set_fingers(side, fingers);
    }
}
