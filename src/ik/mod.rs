//! Inverse kinematics: bone chains, joint limits, the body and its calibration.

mod body;
mod calibration;
mod constraint;
mod fabrik;
mod limb;
mod skeleton;
mod torso;
mod tracking;
mod two_bone;

pub(crate) use body::solve_body;
pub(crate) use calibration::measure_t_pose;
pub use calibration::{CalibrationData, CalibrationStatus, calibrate_from_tpose};
pub use constraint::{ConstraintSet, JointConstraint};
pub use fabrik::{FabrikConfig, FabrikResult, FabrikSolver, IkStatus};
pub(crate) use skeleton::solve_skeleton;
pub use skeleton::{IkResult, solve_six_point, solve_three_point};
pub use tracking::{IkTarget, TrackerRole, TrackingFrame};
