//! Blend shapes, and the expressions that drive them.

mod expression;
mod shapes;

pub use expression::Expression;
pub(crate) use expression::{ColorBind, ColorTarget, MorphBind, Override, Presets, UvBind};
pub(crate) use shapes::limit_active;
pub use shapes::{BlendShapeSet, BlendShapeTarget, BlendShapeWeights};
