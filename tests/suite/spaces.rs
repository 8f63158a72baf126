//! The same avatar, inputs and results in each host's space.

use aether_avatar::*;
use glam::{Quat, Vec3};

use crate::support::*;

type Conversion = fn(Vec3) -> Vec3;

const SPACES: [(Space, Conversion); 3] = [
    (Space::Unity, |p| Vec3::new(-p.x, p.y, p.z)),
    (Space::Unreal, |p| Vec3::new(p.z, -p.x, p.y) * 100.0),
    (Space::OpenXr, |p| Vec3::new(-p.x, p.y, -p.z)),
];

/// A crouch with a turned head, built from converted points alone.
fn posed(space: Space, convert: Conversion, method: SkinningMethod) -> Solo {
    let model = Model::load(&PIP, &LoadOptions::in_space(space)).unwrap();
    let mut solo = Solo::with(&model, |config| config.skinning.method = method);
    let [head, left, right] =
        [[0.1, 0.9, 0.0], [0.3, 0.6, 0.2], [-0.2, 1.0, 0.25]].map(|p| convert(p.into()).to_array());
    let [forward, gaze] = [Vec3::Z, Vec3::new(0.6, -0.3, 1.0)].map(|direction| convert(direction).normalize());
    let head_target = IkTarget { position: head, rotation: Some(Quat::from_rotation_arc(forward, gaze).into()) };
    solo.avatar().set_tracking(&three_point(head, left, right).with(TrackerRole::Head, head_target));
    solo.express("happy", 0.7);
    solo
}

#[test]
fn vertices_and_bones_are_the_converted_ones() {
    let bitangent = |v: &SkinnedVertex| Vec3::from(v.normal).cross(Vec3::from_slice(&v.tangent)) * v.tangent[3];
    for method in [SkinningMethod::Linear, SkinningMethod::DualQuaternion] {
        let mut gltf = posed(Space::Gltf, |p| p, method);
        for (space, convert) in SPACES {
            let (mut host, metre) = (posed(space, convert, method), convert(Vec3::X).length());
            for (host, gltf) in host.vertices().iter().zip(gltf.vertices()) {
                assert_near(host.position, convert(gltf.position.into()), 2e-5 * metre);
                assert_near(host.normal, convert(gltf.normal.into()) / metre, 1e-3);
                assert_near(bitangent(host), convert(bitangent(&gltf)) / metre, 1e-3);
            }
            assert_near(
                host.position(HumanBone::LeftLowerArm),
                convert(gltf.position(HumanBone::LeftLowerArm)),
                2e-5 * metre,
            );
        }
    }
}

#[test]
fn winding_and_uv_origin_are_the_hosts() {
    let gltf = pip();
    // A triangle's (b - a) x (c - a) points outward in glTF, Unity and OpenXR, and inward in Unreal.
    for (space, outward, flipped) in
        [(Space::Unity, 1.0, true), (Space::Unreal, -1.0, false), (Space::OpenXr, 1.0, false)]
    {
        let model = Model::load(&PIP, &LoadOptions::in_space(space)).unwrap();
        let agreement = model.indices().as_chunks::<3>().0.iter().map(|corners| {
            let [a, b, c] = corners.map(|corner| Vec3::from(model.vertices()[corner as usize].position));
            (b - a).cross(c - a).normalize_or_zero().dot(model.vertices()[corners[0] as usize].normal.into())
        });
        assert!(agreement.sum::<f32>() * outward > 0.8 * (model.indices().len() / 3) as f32, "{space:?}");
        assert!(model.uvs().iter().zip(gltf.uvs()).all(|(uv, &[u, v])| *uv == [u, if flipped { 1.0 - v } else { v }]));
    }
}

#[test]
fn left_tracker_raises_the_left_hand_and_the_face_follows_the_headset() {
    // Each host's left, up and forward, as its manual gives them, and its units per metre.
    for (space, left, up, forward, metre) in [
        (Space::Gltf, Vec3::X, Vec3::Y, Vec3::Z, 1.0),
        (Space::Unity, Vec3::NEG_X, Vec3::Y, Vec3::Z, 1.0),
        (Space::Unreal, Vec3::NEG_Y, Vec3::Z, Vec3::X, 100.0),
        (Space::OpenXr, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Z, 1.0),
    ] {
        let model = Model::load(&PIP, &LoadOptions::in_space(space)).unwrap();
        let mut solo = Solo::with(&model, |_| {});
        let [head, raised, lowered] =
            [up * 1.2, left * 0.3 + up * 1.3, up * 0.7 - left * 0.2].map(|p| (p * metre).to_array());
        let gaze = (forward + left * 0.7).normalize();
        let headset = IkTarget { position: head, rotation: Some(Quat::from_rotation_arc(forward, gaze).into()) };
        solo.avatar().set_tracking(&three_point(head, raised, lowered).with(TrackerRole::Head, headset));
        let vertices = solo.vertices();

        // Find the hand from its skinned vertices, so that the check does not rely on the bones' transforms.
        let hand = model.human_bone(HumanBone::LeftHand).unwrap() as u32;
        let is_hand = |bound: &SkinVertex| model.joints()[bound.bone_indices[0] as usize].bone == hand;
        let skin: Vec<_> = model.vertices().iter().zip(&vertices).filter(|(bound, _)| is_hand(bound)).collect();
        assert!(!skin.is_empty());
        for (bound, posed) in skin {
            assert!(Vec3::from(bound.position).dot(left) > 0.0, "{space:?}");
            assert_near(posed.position, raised, 0.15 * metre);
        }
        let eyes = (solo.position(HumanBone::LeftEye) + solo.position(HumanBone::RightEye)) / 2.0;
        let face = (eyes - solo.position(HumanBone::Head)).reject_from(up).normalize();
        assert_near(face.to_array(), gaze, 0.02);
    }
}
