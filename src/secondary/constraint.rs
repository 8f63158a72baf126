//! Bones that copy or follow other bones.

use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::math::bounded;

/// The kinds of `VRMC_node_constraint`. Axes are in the constrained bone's frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ConstraintKind {
    Roll { axis: [f32; 3] },
    Aim { axis: [f32; 3] },
    Rotation,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct NodeConstraint {
    pub bone: u32,
    pub source: u32,
    pub kind: ConstraintKind,
    pub weight: f32,
}

impl NodeConstraint {
    pub fn validate(&self, bones: usize) -> Result<()> {
        let Self { bone, source, kind, weight } = *self;
        let axis = match kind {
            ConstraintKind::Roll { axis } | ConstraintKind::Aim { axis } => bounded(&axis),
            ConstraintKind::Rotation => true,
        };
        let usable = (bone.max(source) as usize) < bones && axis && (0.0..=1.0).contains(&weight);
        ensure!(usable, InvalidData, "the constraint on node {bone} has an absent node, or an unusable axis or weight");
        Ok(())
    }
}
