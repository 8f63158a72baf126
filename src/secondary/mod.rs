//! Secondary motion: spring bones and node constraints. Lengths are metres in a bone's frame.

mod collision;
mod constraint;
mod plan;
mod spring;
mod swing;

pub(crate) use collision::Obstacle;
pub(crate) use constraint::{ConstraintKind, NodeConstraint, apply_constraints, sort_constraints};
pub(crate) use plan::SpringPlan;
pub(crate) use spring::{Collider, ColliderShape, Spring, SpringJoint, Springs};
pub(crate) use swing::{SpringState, Surroundings};
