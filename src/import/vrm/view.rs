//! How a VRM looks around, and what it hides from its wearer.

use serde_json::Value;

use crate::blend::{CURVE_POINTS, LookAt, RangeMap};
use crate::import::gltf::{Document, Scene};
use crate::import::json::Loose;
use crate::mesh::Audience;

/// `ranges` are inner, outer, down and up, each with its input, its output and its curve.
fn look_at(by_expression: bool, ranges: [[&Value; 3]; 4]) -> LookAt {
    let [inner, outer, down, up] = ranges.map(|[input, output, keys]| RangeMap {
        input: input.float_or(90.0).to_radians(),
        output: if by_expression { output.float_or(1.0) } else { output.float_or(10.0).to_radians() },
        curve: curve(keys),
    });
    LookAt { by_expression, inner, outer, down, up }
}

/// Samples one of Unity's Hermite curves, whose keys are each a time, a value, a slope in and a slope out.
/// `None` if it is absent or a straight line.
fn curve(json: &Value) -> Option<[f32; CURVE_POINTS]> {
    const STRAIGHT: f32 = 1e-3;
    let numbers: Vec<f32> = json.list().iter().map(|number| number.float_or(0.0)).collect();
    let keys = numbers.as_chunks::<4>().0;
    let (first, last) = (keys.first()?, keys.last().filter(|_| keys.len() > 1)?);
    let time_of = |point: usize| point as f32 / (CURVE_POINTS - 1) as f32;
    let value_at = |time: f32| match keys.windows(2).find(|pair| pair[0][0] <= time && time < pair[1][0]) {
        Some(&[[start, from, _, slope_out], [end, to, slope_in, _]]) => {
            let (span, t) = (end - start, (time - start) / (end - start));
            let slopes = span * t * (1.0 - t) * ((1.0 - t) * slope_out - t * slope_in);
            from + (to - from) * t * t * (3.0 - 2.0 * t) + slopes
        }
        _ if time < first[0] => first[1],
        _ => last[1],
    };
    let points: [f32; CURVE_POINTS] = std::array::from_fn(|point| value_at(time_of(point)));
    let is_straight = points.iter().enumerate().all(|(point, value)| (value - time_of(point)).abs() < STRAIGHT);
    (!is_straight && crate::math::bounded(&points)).then_some(points)
}

const RANGES: [&str; 4] = ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"];

fn audience(name: &str) -> Audience {
    let names = [
        ("both", Audience::Both),
        ("thirdPersonOnly", Audience::ThirdPersonOnly),
        ("firstPersonOnly", Audience::FirstPersonOnly),
    ];
    names.into_iter().find(|entry| entry.0.eq_ignore_ascii_case(name)).map_or(Audience::Auto, |entry| entry.1)
}

/// Leaves the viewpoint in the file's own space.
pub(super) fn read_v0(json: &Value, document: &Document<'_>, scene: &mut Scene) {
    scene.data.viewpoint = Some(super::springs::vector_v0(&json["firstPersonBoneOffset"], [0.0; 3]));
    let ranges = RANGES
        .map(|name| &json[format!("lookAt{name}")])
        .map(|range| [&range["xRange"], &range["yRange"], &range["curve"]]);
    scene.data.look_at = look_at(json["lookAtTypeName"] == "BlendShape", ranges);
    let mut by_mesh = std::collections::HashMap::new();
    for annotation in json["meshAnnotations"].list() {
        by_mesh.insert(annotation["mesh"].index_below(usize::MAX), audience(annotation["firstPersonFlag"].text()));
    }
    for (node, mesh) in document.nodes.iter().zip(&scene.node_meshes) {
        if let Some((mesh, &audience)) = mesh.zip(by_mesh.get(&node.mesh.map(|mesh| mesh.value() as u32))) {
            scene.data.geometry.meshes[mesh].audience = audience;
        }
    }
}

pub(super) fn read_v1(vrm: &Value, scene: &mut Scene) {
    let json = &vrm["lookAt"];
    scene.data.viewpoint = Some(json["offsetFromHeadBone"].floats_or([0.0; 3]));
    if json.is_object() {
        let ranges = RANGES
            .map(|name| &json[format!("rangeMap{name}")])
            .map(|range| [&range["inputMaxValue"], &range["outputScale"], &Value::Null]);
        scene.data.look_at = look_at(json["type"] == "expression", ranges);
    }
    for annotation in vrm["firstPerson"]["meshAnnotations"].list() {
        if let Some(mesh) =
            annotation["node"].index_below(scene.node_meshes.len()).and_then(|node| scene.node_meshes[node as usize])
        {
            scene.data.geometry.meshes[mesh].audience = audience(annotation["type"].text());
        }
    }
}
