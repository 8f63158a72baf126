//! What the wearer sees of their own avatar.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Geometry, span};

/// Who sees a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Audience {
    /// Everyone, but the wearer sees no triangle that the head moves.
    #[default]
    Auto,
    Both,
    ThirdPersonOnly,
    FirstPersonOnly,
}

impl Audience {
    #[cfg(feature = "optimize")]
    pub const ALL: [Self; 4] = [Self::Auto, Self::Both, Self::ThirdPersonOnly, Self::FirstPersonOnly];
}

/// Vertices of a merged mesh that keep the audience of the mesh that they came from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AudienceRun {
    pub vertices: Range<u32>,
    pub audience: Audience,
}

impl Geometry {
    /// For each vertex.
    pub fn audiences(&self) -> Vec<Audience> {
        let mut audiences = Vec::with_capacity(self.vertices.len());
        for mesh in &self.meshes {
            audiences.resize(mesh.vertices.end as usize, mesh.audience);
            for run in &mesh.audience_runs {
                audiences[span(&run.vertices)].fill(run.audience);
            }
        }
        audiences
    }

    /// Gives each submesh its two ranges, moving the head's triangles to its end. Otherwise their order stays.
    pub fn split_by_view(&mut self, is_head_joint: &[bool]) {
        let is_hidden = |(vertex, audience): (&super::SkinVertex, Audience)| {
            let on_head = (0..4).fold(false, |any, place| {
                any | (is_head_joint[usize::from(vertex.bone_indices[place])] & (vertex.bone_weights[place] > 0.0))
            });
            audience == Audience::ThirdPersonOnly || (audience == Audience::Auto && on_head)
        };
        let is_hidden: Vec<bool> = self.vertices.iter().zip(self.audiences()).map(is_hidden).collect();
        let mut hidden = Vec::new();
        for mesh in &self.meshes {
            let mixed = &is_hidden[span(&mesh.vertices)];
            let (any, all) = (mixed.contains(&true), !mixed.contains(&false));
            for submesh in &mut self.submeshes[span(&mesh.submeshes)] {
                let (whole, triangles) =
                    (submesh.indices.clone(), self.indices[span(&submesh.indices)].as_chunks_mut::<3>().0);
                let seen = match (all, any) {
                    (true, _) => 0,
                    (false, true) => {
                        let mut kept = 0;
                        for index in 0..triangles.len() {
                            let triangle = triangles[index];
                            if triangle.iter().any(|&corner| is_hidden[corner as usize]) {
                                hidden.push(triangle);
                            } else {
                                triangles[kept] = triangle;
                                kept += 1;
                            }
                        }
                        triangles[kept..].copy_from_slice(&hidden);
                        hidden.clear();
                        kept
                    }
                    (false, false) => triangles.len(),
                };
                submesh.first_person = whole.start..whole.start + 3 * seen as u32;
                submesh.third_person =
                    whole.start..if mesh.audience == Audience::FirstPersonOnly { whole.start } else { whole.end };
            }
        }
    }
}
