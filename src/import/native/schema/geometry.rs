//! The manifest's meshes: ranges of the arrays that the chunks hold.

use std::ops::Range;

use super::stored::{Stored, choice, object};
use crate::mesh;

object! {
    Geometry stores mesh::Geometry {
        "meshes" => meshes: Vec<Mesh>,
        "submeshes" => submeshes: Vec<Submesh>,
        "morphs" => morphs: Vec<Morph>,
    }
    without { vertices, uvs, second_uvs, colors, indices, deltas }
}

object! {
    Mesh stores mesh::Mesh {
        "name" => name: String,
        "vertices" => vertices: Range<u32>,
        "submeshes" => submeshes: Range<u32>,
        "morphs" => morphs: Range<u32>,
        "audience" => audience: Audience,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        "audience_runs" => audience_runs: Vec<AudienceRun>,
    }
}

object! {
    AudienceRun stores mesh::AudienceRun {
        "vertices" => vertices: Range<u32>,
        "audience" => audience: Audience,
    }
}

choice! {
    Audience stores mesh::Audience {
        "auto" => Auto,
        "both" => Both,
        "third_person_only" => ThirdPersonOnly,
        "first_person_only" => FirstPersonOnly,
    }
}

object! {
    Submesh stores mesh::Submesh {
        "indices" => indices: Range<u32>,
        "material" => material: Option<u32>,
    }
    without { first_person, third_person }
}

object! {
    Morph stores mesh::Morph {
        "name" => name: String,
        "default_weight" => default_weight: f32,
        "deltas" => deltas: Range<u32>,
    }
}
