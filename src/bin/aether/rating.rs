//! Ratings and metrics, as the command line and JSON name them.

use aether_avatar::{AvatarRatingBucket, Metric, Model};
use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

/// Each metric's name. The names match the fields of the C header's `AetherStats`.
const METRIC_NAMES: [(&str, Metric); Metric::ALL.len()] = [
    ("triangles", Metric::Triangles),
    ("bones", Metric::Bones),
    ("material_slots", Metric::MaterialSlots),
    ("texture_mib", Metric::TextureMib),
    ("vertices", Metric::Vertices),
    ("morph_deltas", Metric::MorphDeltas),
    ("collision_checks", Metric::CollisionChecks),
    ("constraints", Metric::Constraints),
    ("nodes", Metric::Nodes),
    ("size_mib", Metric::SizeMib),
    ("spring_joints", Metric::SpringJoints),
    ("extent", Metric::Extent),
    ("surface_area", Metric::SurfaceArea),
];

/// Parses a rating's letter, in either case.
pub fn parse(text: &str) -> Result<AvatarRatingBucket> {
    Ok(match text.to_ascii_uppercase().as_str() {
        "S" => AvatarRatingBucket::S,
        "A" => AvatarRatingBucket::A,
        "B" => AvatarRatingBucket::B,
        "C" => AvatarRatingBucket::C,
        _ => bail!("the ratings are S, A, B and C"),
    })
}

/// Parses `METRIC=MOST` into a metric and its limit.
pub fn parse_limit(text: &str) -> Result<(Metric, u64)> {
    let (name, limit) = text.split_once('=').context("give a metric and a number, such as triangles=20000")?;
    let Some(&(_, metric)) = METRIC_NAMES.iter().find(|(known, _)| *known == name) else {
        bail!("the metrics are {}", METRIC_NAMES.map(|(name, _)| name).join(", "));
    };
    Ok((metric, limit.parse()?))
}

/// Each metric's count, by its name.
pub fn counts(model: &Model) -> Map<String, Value> {
    METRIC_NAMES.iter().map(|&(name, metric)| (name.to_owned(), model.stats().get(metric).into())).collect()
}
