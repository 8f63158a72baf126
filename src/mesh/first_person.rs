//! What the wearer sees of their own avatar.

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

impl Geometry {
    /// Gives each submesh its two ranges, moving the head's triangles to its end. Otherwise their order stays.
    pub fn split_by_view(&mut self, is_head_joint: &[bool]) {
        let on_head = |vertex: &super::SkinVertex| {
            (0..4).fold(false, |any, place| {
                any | (is_head_joint[usize::from(vertex.bone_indices[place])] & (vertex.bone_weights[place] > 0.0))
            })
        };
        let (on_head, mut hidden): (Vec<bool>, _) = (self.vertices.iter().map(on_head).collect(), Vec::new());
        for mesh in &self.meshes {
            let mixed = &on_head[span(&mesh.vertices)];
            let (any, all) = (mixed.contains(&true), !mixed.contains(&false));
            for submesh in &mut self.submeshes[span(&mesh.submeshes)] {
                let (whole, triangles) =
                    (submesh.indices.clone(), self.indices[span(&submesh.indices)].as_chunks_mut::<3>().0);
                let seen = match mesh.audience {
                    Audience::ThirdPersonOnly => 0,
                    Audience::Auto if all => 0,
                    Audience::Auto if any => {
                        let mut kept = 0;
                        for index in 0..triangles.len() {
                            let triangle = triangles[index];
                            if triangle.iter().any(|&corner| on_head[corner as usize]) {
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
                    _ => triangles.len(),
                };
                submesh.first_person = whole.start..whole.start + 3 * seen as u32;
                submesh.third_person =
                    whole.start..if mesh.audience == Audience::FirstPersonOnly { whole.start } else { whole.end };
            }
        }
    }
}
