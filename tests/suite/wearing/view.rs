//! The viewpoint, and the cap that closes the neck in first person.

use std::f32::consts::PI;

use aether_avatar::HumanBone::*;
use aether_avatar::TrackerRole as Role;
use aether_avatar::*;
use glam::{Quat, Vec3, vec3};

use super::{lowest_vertex, without};
use crate::support::user::*;
use crate::support::*;

#[test]
fn large_head_nods_and_glances_with_its_eyes_at_the_headset() {
    for (config, is_held) in [(BodyConfig::default(), true), (without(|config| &mut config.hold_view), false)] {
        let mut solo = worn(&pip(), config);
        let rotation = Quat::from_rotation_y(0.5) * Quat::from_rotation_x(0.5);
        let eyes = USER_HEAD + rotation * USER_VIEW;
        solo.perform(1.0, |_| devices(Hand::HANGING).with(Role::Head, turned(eyes, rotation)));
        let gap = eyes.distance(solo.avatar().viewpoint().unwrap().position.into());
        // The body does not rise on its toes for a nod, which leaves a little.
        assert!(if is_held { gap < 0.025 } else { gap > 0.05 }, "{gap}");
        assert_close(lowest_vertex(&mut solo), 0.0, 0.01);
    }
}

#[test]
fn viewpoint_is_found_on_the_face_says_that_it_was_guessed_and_can_be_set() {
    assert!(!Solo::new(&pip()).avatar().viewpoint().unwrap().is_guessed);
    // The barrel's head is a drum from 1.56 to 1.80 m, and its lids are at 1.73.
    for (file, height) in [(barrel(), 1.68), (with_morphs(barrel(), &["Blink"]), 1.73)] {
        let view = Solo::new(&file.model()).avatar().viewpoint().unwrap();
        assert!(view.is_guessed);
        assert_near(view.position, [0.0, height, HEAD_RADIUS], 0.025);
    }

    let mut solo = worn(&barrel().model(), BodyConfig::default());
    let (chosen, eyes) = (vec3(0.0, 1.6, 0.05), USER_HEAD + USER_VIEW);
    solo.avatar().set_viewpoint(Some(chosen.into())).unwrap();
    solo.perform(0.2, |_| devices(Hand::HANGING));
    assert!(!solo.avatar().viewpoint().unwrap().is_guessed);
    assert_near(solo.avatar().viewpoint().unwrap().position, eyes, 1e-3);
    assert_near(solo.position(Head), eyes + (Vec3::Y * 1.55 - chosen) * eyes.y / chosen.y, 1e-3);
    assert_near(solo.avatar().viewpoint().unwrap().model_position, chosen, 1e-5);
    for far in [[0.0, 160.0, 5.0], [0.0, 0.07, 0.1], [f32::NAN; 3]] {
        assert_refused(solo.avatar().set_viewpoint(Some(far)), ErrorKind::InvalidArgument, "far from the head");
    }
    solo.world.set_model(solo.id, &barrel().model()).unwrap();
    assert!(solo.avatar().viewpoint().unwrap().is_guessed);
}

#[test]
fn cap_closes_the_neck_and_faces_up() {
    for space in [Space::Gltf, Space::Unity] {
        let mut options = LoadOptions::default();
        options.space = space;
        let model = Model::load(&barrel().to_bytes(), &options).unwrap();
        let corner = |index: u32| Vec3::from(model.vertices()[index as usize].position);
        let triangles = model.first_person_cap(0).as_chunks::<3>().0.iter().map(|triangle| triangle.map(corner));
        assert!(triangles.clone().flatten().all(|corner| corner.y == BARREL_TOP));
        let area: Vec3 = triangles.map(|[a, b, c]| 0.5 * (b - a).cross(c - a)).sum();
        assert_near(area, Vec3::Y * PI * BARREL_RADIUS.powi(2), 1e-3);
        assert!(model.first_person_cap(1).is_empty());
    }
}
