//! Blend shapes, the expressions that drive them, and gaze.

mod arkit;
mod blink_names;
mod brow_names;
mod expression;
mod eyes;
mod gaze;
mod idle;
mod shapes;
mod tint;
mod trackers;

pub use arkit::ARKIT_SHAPES;
pub(crate) use arkit::{ArkitMap, shape};
pub use expression::Expression;
pub(crate) use expression::{ColorBind, MorphBind, Override, Presets, UvBind, add_weights};
pub(crate) use eyes::{Eyes, Look};
pub(crate) use gaze::{CURVE_POINTS, LookAt, RangeMap, gaze_angles};
pub(crate) use idle::Idle;
pub(crate) use shapes::limit_active;
pub use shapes::{BlendShapeSet, BlendShapeTarget, BlendShapeWeights};
pub(crate) use tint::Tints;
#[cfg(feature = "optimize")]
pub(crate) use tint::property_at_rest;
pub use tint::{MaterialProperty, MaterialValue};
pub use trackers::FaceTracker;
