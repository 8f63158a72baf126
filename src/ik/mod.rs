//! Inverse kinematics: bone chains, joint limits, the body and its calibration.
//!
//! `solver` lists the body's steps in order, and docs/body.md explains them. Lengths are in the model's own size. Tuned
//! lengths are given in *legs*, the height of the hips at rest, so that they suit any avatar.

mod adjust;
mod arm;
mod body;
mod calibration;
mod clearance;
mod config;
mod constraint;
mod elbow;
mod fabrik;
mod fade;
mod fingers;
mod floor;
mod gait;
mod ground;
mod idle;
mod inertia;
mod learned;
mod leg;
mod limb;
mod mix;
mod obstacles;
mod overhang;
mod posture;
mod reach;
mod rule;
mod scene;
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
pub(crate) use adjust::steps::{Adjuster, AimState};
pub(crate) use calibration::fit::Fit;
pub use calibration::proportions::{CalibrationData, CalibrationStatus, calibrate_from_tpose};
pub use calibration::saved::{Calibration, CalibrationMode};
pub use config::{BodyConfig, SpineLock};
pub use constraint::{ConstraintSet, JointConstraint};
pub use fabrik::{FabrikConfig, FabrikResult, FabrikSolver, IkStatus};
pub(crate) use fingers::{FingerRig, Fingers};
pub use ground::Ground;
pub(crate) use learned::prepare_body_model;
pub(crate) use scene::BodyInput;
pub(crate) use seat::{ModelSeat, SeatEntry, Seated};
pub(crate) use shape::volumes::BodyShape;
pub(crate) use shape::{surface::Surface, view::guess_view};
pub(crate) use skeleton::solve_skeleton;
pub use skeleton::{IkResult, solve_six_point, solve_three_point};
pub(crate) use solver::{BodySolver, Landings, Observation};
pub use tracking::{IkTarget, TrackerRole, TrackingFrame};
