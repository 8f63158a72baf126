//! Inverse kinematics: bone chains, joint limits, the body and its calibration.
//!
//! There are three solvers. `solver` poses a whole body from trackers, and lists its steps in order. `adjust` moves a
//! finished pose toward targets. `fabrik` solves a bare chain. docs/body.md explains them.
//!
//! # Axes and units
//!
//! +Y is up, an avatar faces +Z, and its left is +X. Angles are radians. Lengths are in the model's units, before the
//! avatar is scaled to its user. Tuned lengths are multiples of one of these measures, so that they suit any avatar:
//!
//! | unit | measure, in the T-pose |
//! |---|---|
//! | leg length | The height of the hips above the soles, `BodyProportions::leg_length` |
//! | torso length | The distance from the hips to the head joint, `BodyProportions::torso_length` |
//! | arm length | The distance from the shoulder to the wrist, `Humanoid::arm_length` |
//! | eye height | The height of the viewpoint above the soles, `Humanoid::eye_height` |
//!
//! # Tuned constants
//!
//! - A `Ramp(a, b)` is a smoothstep whose weight is 0 at the input `a` and 1 at the input `b`. Its comment names the
//!   input.
//! - A *time constant* is that of exponential smoothing, which covers 63% of a gap in that many seconds.
//! - A *spring rate* is that of a critically damped spring, per second. The spring covers 90% of a gap in `4 / rate`
//!   seconds.
//!
//! # Limbs
//!
//! A limb's *axis* is the line from its root (shoulder or hip) to its end (wrist or ankle). The *pole* is the direction
//! from the axis to the middle joint (elbow or knee). A *swivel* rotates the pole about the axis. *Flex* is the middle
//! joint's angle, which is 0 for a straight limb.

mod adjust;
mod arm;
mod body;
mod calibration;
mod clearance;
mod config;
mod constraint;
mod context;
mod elbow;
mod fabrik;
mod fade;
mod fingers;
mod floor;
mod gait;
mod ground;
mod idle;
mod inertia;
mod landing;
mod learned;
mod leg;
mod limb;
mod mix;
mod obstacles;
mod overhang;
mod posture;
mod reach;
mod rule;
mod seat;
mod shape;
mod skeleton;
mod solver;
mod spine;
mod torso;
mod tracking;
mod trust;
mod two_bone;

pub use adjust::goals::TargetKind;
pub(crate) use adjust::goals::{Goal, Goals};
pub(crate) use adjust::steps::{AimState, PoseAdjuster};
pub(crate) use calibration::fit::CalibrationFit;
pub use calibration::proportions::{CalibrationData, CalibrationStatus, calibrate_from_tpose};
pub use calibration::saved::{Calibration, CalibrationMode};
pub use config::{BodyConfig, SpineLock};
pub use constraint::{ConstraintSet, JointConstraint};
pub(crate) use context::BodyInput;
pub use fabrik::{FabrikConfig, FabrikResult, FabrikSolver, IkStatus};
pub(crate) use fingers::{FingerInput, FingerRig};
pub use ground::Ground;
pub(crate) use learned::prepare_body_model;
pub(crate) use seat::{ModelSeat, SeatEntry, SeatedPose};
pub(crate) use shape::volumes::BodyShape;
pub(crate) use shape::{surface::TPoseMesh, view::guess_view};
pub(crate) use skeleton::solve_skeleton;
pub use skeleton::{IkResult, solve_six_point, solve_three_point};
pub(crate) use solver::{BodySolver, Landings, Observation};
pub use tracking::{IkTarget, TrackerRole, TrackingFrame};
