//! Rotations built from directions, angles about an axis, and the swing-twist decomposition. Angles are in radians.

use glam::{Mat3, Quat, Vec3, Vec4};

/// The normalised quaternion, or `None` if it is zero or not finite.
pub(crate) fn unit_quat(xyzw: [f32; 4]) -> Option<Quat> {
    Vec4::from(xyzw).try_normalize().map(Quat::from_vec4)
}

/// The shortest-arc rotation from one direction to another. The vectors may have any length; if either is zero or not
/// finite, the result is the identity.
pub(crate) fn shortest_arc(from: Vec3, to: Vec3) -> Quat {
    /// Below this squared length of their sum, two unit vectors are opposite, and any perpendicular axis will do.
    const OPPOSITE_LENGTH_SQUARED: f32 = 1e-10;
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else { return Quat::IDENTITY };
    // glam's `from_rotation_arc` rounds angles under a milliradian to nothing, which is a millimetre at arm's length.
    let halfway = from + to;
    if halfway.length_squared() < OPPOSITE_LENGTH_SQUARED {
        return Quat::from_axis_angle(from.any_orthonormal_vector(), std::f32::consts::PI);
    }
    let halfway = halfway.normalize();
    Quat::from_vec4(from.cross(halfway).extend(from.dot(halfway))).normalize()
}

/// The unit vector nearest to `hint` that is perpendicular to the unit vector `axis`. If `hint` is zero or parallel to
/// `axis`, the result is an arbitrary perpendicular.
pub(crate) fn perpendicular(axis: Vec3, hint: Vec3) -> Vec3 {
    /// A shorter hint is scaled up first, since the squares below would lose their precision to underflow.
    const MIN_LENGTH_SQUARED: f32 = 1e-20;
    /// The squared sine of the angle to the axis under which the hint's perpendicular part is mostly rounding error.
    const MIN_SINE_SQUARED: f32 = 1e-8;
    let hint = if hint.length_squared() < MIN_LENGTH_SQUARED { hint / hint.abs().max_element() } else { hint };
    let perpendicular_part = hint.reject_from_normalized(axis);
    if perpendicular_part.length_squared() > MIN_SINE_SQUARED * hint.length_squared() {
        perpendicular_part.try_normalize().unwrap_or_else(|| axis.any_orthonormal_vector())
    } else {
        axis.any_orthonormal_vector()
    }
}

/// The signed angle about the unit vector `axis` from `from` to `to`, in -π..=π. `from` must be perpendicular to the
/// axis; `to` need not be.
pub(crate) fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    to.dot(axis.cross(from)).atan2(to.dot(from))
}

/// The rotation that takes +Y to `y_direction`, and +Z as near to `z_hint` as that allows.
pub(crate) fn rotation_from_y_z(y_direction: Vec3, z_hint: Vec3) -> Quat {
    let y = y_direction.normalize_or(Vec3::Y);
    let z = perpendicular(y, z_hint);
    Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize()
}

/// Splits `rotation` into `swing * twist`, with the twist as an angle in -π..=π about the unit vector `axis`.
pub(crate) fn swing_twist(rotation: Quat, axis: Vec3) -> (Quat, f32) {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let twist = 2.0 * rotation.xyz().dot(axis).atan2(rotation.w.abs());
    (rotation * Quat::from_axis_angle(axis, -twist), twist)
}

/// The horizontal direction in which a rotation faces: +Z, rotated by only its twist about Y.
///
/// The vector is not normalised. Its length falls from 2 when the rotation is upright to 0 when it is upside down,
/// where there is no heading.
pub(crate) fn heading_vector(rotation: Quat) -> Vec3 {
    let [_, y, _, w] = rotation.to_array();
    Vec3::new(4.0 * y * w, 0.0, 2.0 * (w * w - y * y))
}

/// The angle about Y from +Z to `direction`.
pub(crate) fn yaw(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z)
}

/// Wraps an angle into -π..=π.
pub(crate) fn wrap_angle(angle: f32) -> f32 {
    angle - std::f32::consts::TAU * (angle / std::f32::consts::TAU).round()
}

/// The rotation vector (axis times angle) of a quaternion, with an angle of at most π.
pub(crate) fn rotation_vector(rotation: Quat) -> Vec3 {
    (if rotation.w < 0.0 { -rotation } else { rotation }).to_scaled_axis()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn swing_and_twist_are_recovered() {
        let (swing, twist) = swing_twist(Quat::from_rotation_x(0.7) * Quat::from_rotation_y(-2.5), Vec3::Y);
        assert!(swing.abs_diff_eq(Quat::from_rotation_x(0.7), 1e-6));
        assert!((twist + 2.5).abs() < 1e-6);
    }

    #[test]
    fn arc_handles_tiny_opposite_and_zero_directions() {
        let near = Vec3::new(1.0, 1e-4, 0.0);
        assert!((shortest_arc(Vec3::X, near) * Vec3::X).abs_diff_eq(near, 1e-6));
        assert!((shortest_arc(Vec3::X, -Vec3::X) * Vec3::X).abs_diff_eq(-Vec3::X, 1e-6));
        assert_eq!(shortest_arc(Vec3::ZERO, Vec3::X), Quat::IDENTITY);
    }
}
