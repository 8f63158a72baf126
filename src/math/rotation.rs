//! Rotations from directions, and their split into swing and twist.

use glam::{Mat3, Quat, Vec3, Vec4};

/// The normalised quaternion, or `None` if it is zero or not finite.
pub(crate) fn unit_quat(xyzw: [f32; 4]) -> Option<Quat> {
    Vec4::from(xyzw).try_normalize().map(Quat::from_vec4)
}

/// The shortest rotation between two directions of any length. Identity if either has none.
pub(crate) fn arc(from: Vec3, to: Vec3) -> Quat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else { return Quat::IDENTITY };
    // glam's own arc rounds angles under a milliradian to nothing, which is a millimetre at arm's length.
    let halfway = from + to;
    if halfway.length_squared() < 1e-10 {
        return Quat::from_axis_angle(from.any_orthonormal_vector(), std::f32::consts::PI);
    }
    let halfway = halfway.normalize();
    Quat::from_vec4(from.cross(halfway).extend(from.dot(halfway))).normalize()
}

/// The unit direction nearest to `hint` at right angles to the unit vector `axis`.
pub(crate) fn perpendicular(axis: Vec3, hint: Vec3) -> Vec3 {
    // The square of a tiny length is too coarse to normalise by.
    let hint = if hint.length_squared() < 1e-20 { hint / hint.abs().max_element() } else { hint };
    let across = hint.reject_from_normalized(axis);
    if across.length_squared() > 1e-8 * hint.length_squared() {
        across.try_normalize().unwrap_or_else(|| axis.any_orthonormal_vector())
    } else {
        axis.any_orthonormal_vector()
    }
}

/// The angle about the unit vector `axis` that takes `from`, which is at right angles to it, toward `to`.
pub(crate) fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    to.dot(axis.cross(from)).atan2(to.dot(from))
}

/// The rotation that takes +Y to `along`, and +Z as near to `toward` as that allows.
pub(crate) fn frame(along: Vec3, toward: Vec3) -> Quat {
    let y = along.normalize_or(Vec3::Y);
    let z = perpendicular(y, toward);
    Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize()
}

/// Splits `rotation` into `swing * twist`, with the twist as an angle in -π..=π about the unit vector `axis`.
pub(crate) fn swing_twist(rotation: Quat, axis: Vec3) -> (Quat, f32) {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let twist = 2.0 * rotation.xyz().dot(axis).atan2(rotation.w.abs());
    (rotation * Quat::from_axis_angle(axis, -twist), twist)
}

/// The level direction of a rotation's twist about the vertical. It is 2 long when upright, and 0 upside down.
pub(crate) fn ahead(rotation: Quat) -> Vec3 {
    let [_, y, _, w] = rotation.to_array();
    Vec3::new(4.0 * y * w, 0.0, 2.0 * (w * w - y * y))
}

/// The angle about Y that takes +Z toward `direction`.
pub(crate) fn yaw(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z)
}

/// The same angle, within half a turn of zero.
pub(crate) fn wrapped(angle: f32) -> f32 {
    angle - std::f32::consts::TAU * (angle / std::f32::consts::TAU).round()
}

/// A rotation as its axis times its angle, the shorter way round.
pub(crate) fn short_axis(rotation: Quat) -> Vec3 {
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
        assert!((arc(Vec3::X, near) * Vec3::X).abs_diff_eq(near, 1e-6));
        assert!((arc(Vec3::X, -Vec3::X) * Vec3::X).abs_diff_eq(-Vec3::X, 1e-6));
        assert_eq!(arc(Vec3::ZERO, Vec3::X), Quat::IDENTITY);
    }
}
