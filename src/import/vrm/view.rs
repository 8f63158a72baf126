//! Reads a VRM's viewpoint, its look-at ranges, and which meshes are drawn in first person and in third.

use std::collections::HashMap;

use serde_json::Value;

use crate::blend::{CURVE_POINTS, LookAt, RangeMap};
use crate::import::gltf::{Document, Scene};
use crate::import::json::LenientJson;
use crate::mesh::Audience;

/// The four look-at ranges, as both versions end their keys.
const RANGE_NAMES: [&str; 4] = ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"];

/// The JSON values of one look-at range.
struct RangeJson<'a> {
    /// The angle to the target, in degrees, at which the output is greatest.
    input: &'a Value,
    /// That greatest output: an expression's weight, or the eye bone's angle in degrees.
    output: &'a Value,
    /// The curve between them, which only VRM 0.x has.
    curve: &'a Value,
}

/// `ranges` are in the order of [`RANGE_NAMES`].
fn read_look_at(by_expression: bool, ranges: [RangeJson<'_>; 4]) -> LookAt {
    let [inner, outer, down, up] = ranges.map(|RangeJson { input, output, curve }| RangeMap {
        input: input.float_or(90.0).to_radians(),
        output: if by_expression { output.float_or(1.0) } else { output.float_or(10.0).to_radians() },
        curve: sample_curve(curve),
    });
    LookAt { by_expression, inner, outer, down, up }
}

/// One key of a Unity `AnimationCurve`, which is a cubic Hermite spline.
struct CurveKey {
    time: f32,
    value: f32,
    slope_in: f32,
    slope_out: f32,
}

/// Samples a curve, stored as four numbers for each key, at evenly spaced times from 0 to 1. `None` if it has fewer
/// than two keys, is the identity, or has huge values.
fn sample_curve(json: &Value) -> Option<[f32; CURVE_POINTS]> {
    /// A curve whose every sample is this close to its time is the identity, and need not be stored.
    const IDENTITY_TOLERANCE: f32 = 1e-3;
    let read_key = |numbers: &[Value; 4]| {
        let [time, value, slope_in, slope_out] = numbers.each_ref().map(|number| number.float_or(0.0));
        CurveKey { time, value, slope_in, slope_out }
    };
    let keys: Vec<CurveKey> = json.list().as_chunks::<4>().0.iter().map(read_key).collect();
    let [first, .., last] = keys.as_slice() else { return None };
    let time_of = |point: usize| point as f32 / (CURVE_POINTS - 1) as f32;
    let value_at = |time: f32| match keys.windows(2).find(|pair| pair[0].time <= time && time < pair[1].time) {
        Some([from, to]) => hermite(from, to, time),
        _ if time < first.time => first.value,
        _ => last.value,
    };
    let points: [f32; CURVE_POINTS] = std::array::from_fn(|point| value_at(time_of(point)));
    let is_identity =
        points.iter().enumerate().all(|(point, value)| (value - time_of(point)).abs() < IDENTITY_TOLERANCE);
    (!is_identity && crate::math::are_bounded(&points)).then_some(points)
}

/// The value at `time` of the cubic Hermite segment between two keys.
fn hermite(from: &CurveKey, to: &CurveKey, time: f32) -> f32 {
    let duration = to.time - from.time;
    let t = (time - from.time) / duration;
    let slope_terms = duration * t * (1.0 - t) * ((1.0 - t) * from.slope_out - t * to.slope_in);
    from.value + (to.value - from.value) * t * t * (3.0 - 2.0 * t) + slope_terms
}

/// Parses a first-person flag in any letter case, since the two versions differ in that. An unknown flag is `Auto`.
fn parse_audience(name: &str) -> Audience {
    let names = [
        ("both", Audience::Both),
        ("thirdPersonOnly", Audience::ThirdPersonOnly),
        ("firstPersonOnly", Audience::FirstPersonOnly),
    ];
    let found = names.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map_or(Audience::Auto, |(_, audience)| audience)
}

/// Reads VRM 0.x's `firstPerson`. The viewpoint is left in the file's space.
pub(super) fn read_v0(json: &Value, document: &Document<'_>, scene: &mut Scene) {
    scene.data.viewpoint = Some(super::springs::vector_v0(&json["firstPersonBoneOffset"], [0.0; 3]));
    let ranges = RANGE_NAMES.map(|name| {
        let range = &json[format!("lookAt{name}")];
        RangeJson { input: &range["xRange"], output: &range["yRange"], curve: &range["curve"] }
    });
    scene.data.look_at = read_look_at(json["lookAtTypeName"] == "BlendShape", ranges);

    // An annotation names a mesh of the file, so it applies to every node that draws that mesh.
    let mut audience_by_file_mesh = HashMap::new();
    for annotation in json["meshAnnotations"].list() {
        let audience = parse_audience(annotation["firstPersonFlag"].text());
        audience_by_file_mesh.insert(annotation["mesh"].any_index(), audience);
    }
    for (node, &model_mesh) in document.nodes.iter().zip(&scene.node_meshes) {
        let file_mesh = node.mesh.map(|mesh| mesh.value() as u32);
        if let Some(model_mesh) = model_mesh
            && let Some(&audience) = audience_by_file_mesh.get(&file_mesh)
        {
            scene.data.geometry.meshes[model_mesh].audience = audience;
        }
    }
}

/// Reads `lookAt` and `firstPerson` from the `VRMC_vrm` extension.
pub(super) fn read_v1(vrm: &Value, scene: &mut Scene) {
    let look_at = &vrm["lookAt"];
    scene.data.viewpoint = Some(look_at["offsetFromHeadBone"].floats_or([0.0; 3]));
    if look_at.is_object() {
        let ranges = RANGE_NAMES.map(|name| {
            let range = &look_at[format!("rangeMap{name}")];
            RangeJson { input: &range["inputMaxValue"], output: &range["outputScale"], curve: &Value::Null }
        });
        scene.data.look_at = read_look_at(look_at["type"] == "expression", ranges);
    }
    for annotation in vrm["firstPerson"]["meshAnnotations"].list() {
        if let Some(node) = annotation["node"].index_below(scene.node_meshes.len())
            && let Some(mesh) = scene.node_meshes[node as usize]
        {
            scene.data.geometry.meshes[mesh].audience = parse_audience(annotation["type"].text());
        }
    }
}
