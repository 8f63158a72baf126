//! Reads `VRMC_node_constraint`: roll, aim and rotation constraints.

use serde_json::Value;

use crate::import::json::LenientJson;
use crate::secondary::{ConstraintKind, NodeConstraint};

/// The unit vector for a name such as `X`, `PositiveY` or `NegativeZ`.
fn parse_axis(name: &str) -> Option<[f32; 3]> {
    let named_axis = ['X', 'Y', 'Z'].into_iter().position(|letter| name.ends_with(letter))?;
    let sign = if name.starts_with("Negative") { -1.0 } else { 1.0 };
    Some(std::array::from_fn(|axis| if axis == named_axis { sign } else { 0.0 }))
}

/// Returns the first valid constraint of each of the file's `nodes` that has one.
pub(super) fn read(nodes: &Value) -> Vec<NodeConstraint> {
    let nodes = nodes.list();
    let mut constraints = Vec::new();
    for (bone, node) in (0..).zip(nodes) {
        let mut kinds = node["extensions"]["VRMC_node_constraint"]["constraint"].members();
        if let Some(constraint) = kinds.find_map(|(kind, json)| read_constraint(bone, kind, json, nodes.len())) {
            constraints.push(constraint);
        }
    }
    constraints
}

/// `None` if the kind or the axis is unknown, or if the source is absent or is `bone` itself.
fn read_constraint(bone: u32, kind: &str, json: &Value, node_count: usize) -> Option<NodeConstraint> {
    let kind = match kind {
        "roll" => ConstraintKind::Roll { axis: parse_axis(json["rollAxis"].text())? },
        "aim" => ConstraintKind::Aim { axis: parse_axis(json["aimAxis"].text())? },
        "rotation" => ConstraintKind::Rotation,
        _ => return None,
    };
    let source = json["source"].index_below(node_count).filter(|&source| source != bone)?;
    Some(NodeConstraint { bone, source, kind, weight: json["weight"].float_or(1.0).clamp(0.0, 1.0) })
}
