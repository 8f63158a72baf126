//! Secondary motion: spring bones and node constraints. Lengths are metres in a bone's frame, unless stated.
//!
//! `spring` holds a model's springs as they were loaded, and `plan` lays them out for SIMD lanes. `simulation` keeps
//! one avatar's state and decides when to step, `step` integrates, and `swings` applies the result to the pose.

mod collision;
mod constraint;
mod grab;
mod hands;
mod limit;
mod plan;
mod simulation;
mod spring;
mod step;
mod swings;

pub(crate) use collision::{Obstacle, nearest_colliders};
pub(crate) use constraint::{ConstraintKind, NodeConstraint, apply_constraints, sort_constraints};
pub(crate) use grab::{Grab, MAX_GRABS, Pulls};
pub(crate) use hands::{Hands, NearHands, TouchPoints};
pub(crate) use limit::{LimitShape, SwingLimit};
pub(crate) use plan::SpringPlan;
pub(crate) use simulation::{SpringEnvironment, SpringState};
pub(crate) use spring::{Collider, ColliderShape, Spring, SpringJoint, Springs};
pub(crate) use swings::Swings;
