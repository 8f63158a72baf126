//! Blend shapes, the expressions that drive them, and gaze.

mod arkit;
mod blink_names;
mod brow_names;
mod expression;
mod eyes;
mod gaze;
mod idle;
mod material_binds;
mod shapes;
mod trackers;

pub use arkit::ARKIT_SHAPES;
pub(crate) use arkit::{ArkitMap, shape};
pub use expression::Expression;
pub(crate) use expression::{ColorBind, MorphBind, Override, Presets, UvBind, add_weights};
pub(crate) use eyes::{EyeAngles, EyeRig};
pub(crate) use gaze::{CURVE_POINTS, LookAt, RangeMap, gaze_angles};
pub(crate) use idle::IdleMotion;
pub(crate) use material_binds::MaterialBinds;
#[cfg(feature = "optimize")]
pub(crate) use material_binds::property_at_rest;
pub use material_binds::{MaterialProperty, MaterialValue};
pub(crate) use shapes::limit_active;
pub use shapes::{BlendShapeSet, BlendShapeTarget, BlendShapeWeights};
pub use trackers::FaceTracker;
