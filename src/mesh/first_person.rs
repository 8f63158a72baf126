//! First-person visibility: the triangles that an avatar's wearer sees, and those that everyone else sees.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Geometry, SkinVertex, span};

/// Who sees a mesh, as VRM's first-person annotations say.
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
    /// The audience of each vertex.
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

    /// Sets each submesh's `first_person` and `third_person` ranges.
    ///
    /// The triangles that the wearer does not see move to the end of their submesh, and the order is otherwise kept.
    pub fn split_by_view(&mut self, is_head_joint: &[bool]) {
        let vertices = self.vertices.iter().zip(self.audiences());
        let is_hidden: Vec<bool> =
            vertices.map(|(vertex, audience)| is_hidden_from_wearer(vertex, audience, is_head_joint)).collect();
        let mut scratch = Vec::new();
        for mesh in &self.meshes {
            let is_hidden_in_mesh = &is_hidden[span(&mesh.vertices)];
            let is_any_hidden = is_hidden_in_mesh.contains(&true);
            let is_all_hidden = !is_hidden_in_mesh.contains(&false);
            for submesh in &mut self.submeshes[span(&mesh.submeshes)] {
                let triangles = self.indices[span(&submesh.indices)].as_chunks_mut::<3>().0;
                let visible_count = if is_all_hidden {
                    0
                } else if is_any_hidden {
                    move_hidden_to_end(triangles, &is_hidden, &mut scratch)
                } else {
                    triangles.len()
                };
                let Range { start, end } = submesh.indices;
                submesh.first_person = start..start + 3 * visible_count as u32;
                submesh.third_person =
                    if mesh.audience == Audience::FirstPersonOnly { start..start } else { start..end };
            }
        }
    }
}

fn is_hidden_from_wearer(vertex: &SkinVertex, audience: Audience, is_head_joint: &[bool]) -> bool {
    // `|` and `&` keep the test free of branches.
    let moves_with_head = (0..4).fold(false, |any, slot| {
        any | (is_head_joint[usize::from(vertex.bone_indices[slot])] & (vertex.bone_weights[slot] > 0.0))
    });
    audience == Audience::ThirdPersonOnly || (audience == Audience::Auto && moves_with_head)
}

/// A stable partition that moves the triangles with a hidden vertex to the end. Returns the number of the others.
fn move_hidden_to_end(triangles: &mut [[u32; 3]], is_hidden: &[bool], scratch: &mut Vec<[u32; 3]>) -> usize {
    scratch.clear();
    let mut visible_count = 0;
    for index in 0..triangles.len() {
        let triangle = triangles[index];
        if triangle.iter().any(|&vertex| is_hidden[vertex as usize]) {
            scratch.push(triangle);
        } else {
            triangles[visible_count] = triangle;
            visible_count += 1;
        }
    }
    triangles[visible_count..].copy_from_slice(scratch);
    visible_count
}
