//! Inverse kinematics: bone chains, joint limits, the body and its calibration.

mod arm;
mod body;
mod calibration;
mod constraint;
mod fabrik;
mod fade;
mod fingers;
mod fit;
mod gait;
mod learned;
mod leg;
mod limb;
mod mix;
mod posture;
mod proportions;
mod rule;
mod skeleton;
mod solver;
mod torso;
mod tracking;
mod trust;
mod two_bone;

pub use calibration::{Calibration, CalibrationMode};
pub use constraint::{ConstraintSet, JointConstraint};
pub use fabrik::{FabrikConfig, FabrikResult, FabrikSolver, IkStatus};
pub(crate) use fingers::Fingers;
pub(crate) use fit::Fit;
pub(crate) use learned::prepare_body_model;
pub use proportions::{CalibrationData, CalibrationStatus, calibrate_from_tpose};
pub(crate) use skeleton::solve_skeleton;
pub use skeleton::{IkResult, solve_six_point, solve_three_point};
pub use solver::{BodyConfig, Ground, SpineLock};
pub(crate) use solver::{BodyInput, BodySolver, Landings, Observation};
pub use tracking::{IkTarget, TrackerRole, TrackingFrame};
