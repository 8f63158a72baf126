//! What the first-person view draws.

use glam::{Vec3, Vec4};
use serde_json::json;

use crate::support::*;

/// Reskins the square, so that the head has weight in its first triangle and none in its second.
fn necked(mut file: Glb) -> Glb {
    file.attribute("JOINTS_0", &[[2, HEAD as u8, 0, 0]; 4]);
    file.attribute(
        "WEIGHTS_0",
        &[[0.9_f32, 0.1, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]],
    );
    file
}

#[test]
fn ranges_leave_out_the_head_unless_the_file_says_otherwise() {
    assert_eq!(necked(figure()).model().indices(), [2, 1, 3, 0, 1, 2]);
    for (name, ranges) in [
        ("Auto", [0..3, 0..6]),
        ("Both", [0..6, 0..6]),
        ("ThirdPersonOnly", [0..0, 0..6]),
        ("FirstPersonOnly", [0..6, 0..0]),
    ] {
        let (mut old, mut new) = (necked(vrm0()), necked(vrm1()));
        old.json["extensions"]["VRM"]["firstPerson"]["meshAnnotations"] = json!([{"mesh": 0, "firstPersonFlag": name}]);
        new.json["extensions"]["VRMC_vrm"]["firstPerson"]["meshAnnotations"] =
            json!([{"node": FACE, "type": name[..1].to_lowercase() + &name[1..]}]);
        for model in [old.model(), load(&new.model().to_aavatar()).unwrap()] {
            assert_eq!([model.submeshes()[0].first_person.clone(), model.submeshes()[0].third_person.clone()], ranges);
        }
    }
}

#[test]
fn palette_shrinks_the_head_and_nothing_else() {
    Solo::new(&figure().model()).after(0.0, |state| {
        for (joint, (rows, whole)) in state.first_person_palette().zip(state.palette().matrices()).enumerate() {
            let corner = [0, 4, 8].map(|row| Vec4::from_slice(&rows[row..]).dot(Vec3::from(SQUARE[3]).extend(1.0)));
            assert_near(corner, if joint == HEAD { [0.0, 1.55, 0.0] } else { SQUARE[3] }, 1e-4);
            assert_eq!(rows == *whole, joint != HEAD);
        }
    });
}
