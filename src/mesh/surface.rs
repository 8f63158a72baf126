//! Repairs vertices' normals and tangents that are missing or not of unit length.
//!
//! The repairs are quick, and never split a vertex. Where a file's look depends on flat normals or MikkTSpace's
//! tangents, `corners.rs` then makes those.

use glam::{Vec2, Vec3};

use super::SkinVertex;
use crate::math::perpendicular;

/// A shorter vector is scaled up before it is normalised, since its squared length is too imprecise to divide by.
const MIN_LENGTH_SQUARED: f32 = 1e-20;

/// The unit vector, or `None` if `vector` is zero or not finite.
fn try_normalize(vector: Vec3) -> Option<Vec3> {
    let is_tiny = vector.length_squared() < MIN_LENGTH_SQUARED;
    let scaled = if is_tiny { vector / vector.abs().max_element() } else { vector };
    scaled.try_normalize()
}

/// Normalises each normal. A normal that is zero or NaN becomes the area-weighted normal of the vertex's triangles.
pub(crate) fn repair_normals(vertices: &mut [SkinVertex], triangles: &[[u32; 3]]) {
    // These are computed when the first vertex needs them.
    let mut normal_sums = Vec::new();
    for index in 0..vertices.len() {
        let normal = try_normalize(vertices[index].normal.into()).unwrap_or_else(|| {
            if normal_sums.is_empty() {
                normal_sums = area_weighted_normals(vertices, triangles);
            }
            try_normalize(normal_sums[index]).unwrap_or(Vec3::Y)
        });
        vertices[index].normal = normal.into();
    }
}

/// For each vertex, the sum of its triangles' normals, each as long as twice the triangle's area.
fn area_weighted_normals(vertices: &[SkinVertex], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; vertices.len()];
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| Vec3::from(vertices[corner as usize].position));
        for &corner in corners {
            sums[corner as usize] += (b - a).cross(c - a);
        }
    }
    sums
}

/// Normalises each tangent. A tangent that is zero or NaN follows the direction in which U grows, as glTF's do.
pub(crate) fn repair_tangents(vertices: &mut [SkinVertex], uvs: &[[f32; 2]], triangles: &[[u32; 3]]) {
    let mut gradients = Vec::new();
    for index in 0..vertices.len() {
        let SkinVertex { normal, tangent, .. } = vertices[index];
        let (direction, sign) = match try_normalize(Vec3::from_slice(&tangent)) {
            Some(direction) => (direction, tangent[3]),
            None => {
                if gradients.is_empty() {
                    gradients = uv_gradients(vertices, uvs, triangles);
                }
                let normal = Vec3::from(normal);
                let [along_u, along_v] = gradients[index];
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
        let (uv_ab, uv_ac) = (uv_b - uv_a, uv_c - uv_a);
        let orientation = uv_ab.perp_dot(uv_ac).signum();
        let along_u = ((b - a) * uv_ac.y - (c - a) * uv_ab.y) * orientation;
        let along_v = ((c - a) * uv_ab.x - (b - a) * uv_ac.x) * orientation;
        for &corner in corners {
            gradients[corner as usize][0] += along_u;
            gradients[corner as usize][1] += along_v;
        }
    }
    gradients
}
