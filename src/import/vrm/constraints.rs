//! `VRMC_node_constraint`.

use serde_json::Value;

use crate::import::json::Loose;
use crate::secondary::{ConstraintKind, NodeConstraint};

/// `X`, `PositiveY`, `NegativeZ` and the like.
fn axis(name: &str) -> Option<[f32; 3]> {
    let along = ['X', 'Y', 'Z'].into_iter().position(|letter| name.ends_with(letter))?;
    let sign = if name.starts_with("Negative") { -1.0 } else { 1.0 };
    Some(std::array::from_fn(|axis| if axis == along { sign } else { 0.0 }))
}

pub(super) fn read(nodes: &Value) -> Vec<NodeConstraint> {
    let nodes = nodes.list();
    let constraint = |(bone, node): (u32, &Value)| {
        node["extensions"]["VRMC_node_constraint"]["constraint"].members().find_map(|(kind, json)| {
            let kind = match kind.as_str() {
                "roll" => ConstraintKind::Roll { axis: axis(json["rollAxis"].text())? },
                "aim" => ConstraintKind::Aim { axis: axis(json["aimAxis"].text())? },
                "rotation" => ConstraintKind::Rotation,
                _ => return None,
            };
            let source = json["source"].index_below(nodes.len()).filter(|&source| source != bone)?;
            Some(NodeConstraint { bone, source, kind, weight: json["weight"].float_or(1.0).clamp(0.0, 1.0) })
        })
    };
    (0..).zip(nodes).filter_map(constraint).collect()
}
