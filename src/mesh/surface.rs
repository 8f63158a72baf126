//! Normals and tangents for vertices whose own are missing or not of unit length.
//!
//! These are quick, and never split a vertex. Where a file's look depends on them, `corners.rs` then makes the exact ones.

use glam::{Vec2, Vec3};

use super::SkinVertex;
use crate::math::perpendicular;

/// The square of a tiny length is too coarse to normalise by, so such a vector is scaled up first.
fn unit(vector: Vec3) -> Option<Vec3> {
    if vector.length_squared() < 1e-20 { vector / vector.abs().max_element() } else { vector }.try_normalize()
}

/// Normalises each normal. One that is zero or NaN becomes the area-weighted normal of its triangles.
pub(crate) fn mend_normals(vertices: &mut [SkinVertex], triangles: &[[u32; 3]]) {
    let mut generated = Vec::new();
    for index in 0..vertices.len() {
        let normal = unit(vertices[index].normal.into()).unwrap_or_else(|| {
            if generated.is_empty() {
                generated = vec![Vec3::ZERO; vertices.len()];
                for corners in triangles {
                    let [a, b, c] = corners.map(|corner| Vec3::from(vertices[corner as usize].position));
                    corners.iter().for_each(|&corner| generated[corner as usize] += (b - a).cross(c - a));
                }
            }
            unit(generated[index]).unwrap_or(Vec3::Y)
        });
        vertices[index].normal = normal.into();
    }
}

/// Normalises each tangent. One that is zero or NaN follows the direction in which U grows, as glTF's do.
pub(crate) fn mend_tangents(vertices: &mut [SkinVertex], uvs: &[[f32; 2]], triangles: &[[u32; 3]]) {
    let mut gradients = Vec::new();
    for index in 0..vertices.len() {
        let SkinVertex { normal, tangent, .. } = vertices[index];
        let (direction, sign) = match unit(Vec3::from_slice(&tangent)) {
            Some(direction) => (direction, tangent[3]),
            None => {
                if gradients.is_empty() {
                    gradients = uv_gradients(vertices, uvs, triangles);
                }
                let (normal, [along_u, along_v]) = (Vec3::from(normal), gradients[index]);
                let direction = perpendicular(normal, along_u);
                // V grows down the image, and the bitangent points up it.
                (direction, -normal.cross(direction).dot(along_v))
            }
        };
        vertices[index].tangent = direction.extend(if sign < 0.0 { -1.0 } else { 1.0 }).into();
    }
}

/// The directions in which U and V grow at each vertex.
fn uv_gradients(vertices: &[SkinVertex], uvs: &[[f32; 2]], triangles: &[[u32; 3]]) -> Vec<[Vec3; 2]> {
    let mut gradients = vec![[Vec3::ZERO; 2]; vertices.len()];
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| Vec3::from(vertices[corner as usize].position));
        let [uv_a, uv_b, uv_c] = corners.map(|corner| Vec2::from(uvs[corner as usize]));
        let (first, second) = (uv_b - uv_a, uv_c - uv_a);
        let orientation = first.perp_dot(second).signum();
        let along_u = ((b - a) * second.y - (c - a) * first.y) * orientation;
        let along_v = ((c - a) * first.x - (b - a) * second.x) * orientation;
        for &corner in corners {
            gradients[corner as usize][0] += along_u;
            gradients[corner as usize][1] += along_v;
        }
    }
    gradients
}
