//! The definitions of secondary motion: spring bones and node constraints. Lengths are metres in a bone's frame.

mod constraint;
mod spring;

pub(crate) use constraint::{ConstraintKind, NodeConstraint};
pub(crate) use spring::{Collider, ColliderShape, Spring, SpringJoint, Springs};
