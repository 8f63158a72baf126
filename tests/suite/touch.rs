//! Volumes, rays, sockets, and what pushes and pulls springs.

use aether_avatar::*;
use glam::{Quat, Vec3, vec3};
use serde_json::json;

use crate::actions::play;
use crate::support::user::{BARREL_RADIUS, HEAD_RADIUS, barrel};
use crate::support::*;

const LINKS: usize = 6;
const LINK: f32 = 0.1;
const RADIUS: f32 = 0.01;
const TOP: Vec3 = vec3(0.4, 1.35, 0.3);

/// The figure, with a limp rope that hangs from `TOP`.
fn with_rope() -> Solo {
    let mut file = vrm1();
    let mut nodes = vec![file.node(Some(HIPS), json!({"translation": (TOP - Vec3::Y * 0.95).to_array()}))];
    for index in 0..LINKS {
        nodes.push(file.node(Some(nodes[index]), json!({"translation": [0.0, -LINK, 0.0]})));
    }
    let joint = |node: &usize| json!({"node": node, "hitRadius": RADIUS, "stiffness": 0.0, "gravityPower": 1.0, "dragForce": 0.5});
    file.json["extensions"]["VRMC_springBone"] = json!({
        "specVersion": "1.0",
        "colliders": [{"node": HEAD, "shape": {"capsule": {"offset": [0.0, 0.1, 0.0], "tail": [0.0, 0.2, 0.0], "radius": 0.07}}}],
        "springs": [{"joints": nodes.iter().map(joint).collect::<Vec<_>>()}],
    });
    let mut solo = Solo::new(&file.model());
    play(&mut solo, 2.0);
    solo
}

fn rope(solo: &mut Solo) -> Vec<Volume> {
    solo.after(0.0, |state| state.volumes(VolumeKind::Spring))
}

fn end(solo: &mut Solo) -> Vec3 {
    rope(solo)[LINKS - 1].end.into()
}

fn behave(solo: &mut Solo, change: impl FnOnce(&mut Behavior)) {
    let mut behavior = Behavior::default();
    change(&mut behavior);
    solo.avatar().set_behavior(behavior);
}

#[test]
fn springs_and_colliders_are_listed_in_the_world() {
    let mut solo = with_rope();
    solo.avatar().set_root([5.0, 0.0, 0.0], IDENTITY).unwrap();
    play(&mut solo, 1.0);
    let (links, colliders) = (rope(&mut solo), solo.after(0.0, |state| state.volumes(VolumeKind::Collider)));
    assert_eq!((links.len(), links[0].radius, links[0].bone), (LINKS, RADIUS, Some(FACE + 1)));
    assert_eq!(links[3].chain_root, links[0].bone);
    assert_near(links[1].end, TOP + vec3(5.0, -2.0 * LINK, 0.0), 1e-3);
    assert_eq!((colliders.len(), colliders[0].radius, colliders[0].bone), (1, 0.07, Some(HEAD)));
    assert_near(colliders[0].end, [5.0, 1.75, 0.0], 1e-5);
}

#[test]
fn grabbed_chain_follows_without_stretching_and_falls_when_let_go() {
    let mut solo = with_rope();
    let bone = rope(&mut solo)[LINKS - 1].bone.unwrap();
    let far = vec3(0.0, 0.6, 0.8);
    for (pull, expected) in [(vec3(0.3, 0.0, 0.1), vec3(0.3, 0.0, 0.1)), (3.0 * far, LINKS as f32 * LINK * far)] {
        solo.avatar().grab_spring(2, Some(SpringGrab::new(bone, (TOP + pull).into()))).unwrap();
        play(&mut solo, 2.0);
        assert_near(end(&mut solo), TOP + expected, 5e-3);
        let links = rope(&mut solo);
        links.iter().for_each(|link| assert_close(Vec3::from(link.start).distance(link.end.into()), LINK, 1e-4));
        // The rope sags when it has slack.
        assert_eq!(links[2].end[1] < TOP.y - 0.1, pull == expected);
    }
    solo.avatar().grab_spring(2, None).unwrap();
    play(&mut solo, 5.0);
    assert_near(end(&mut solo), TOP - Vec3::Y * LINKS as f32 * LINK, 0.01);

    behave(&mut solo, |behavior| behavior.springs = false);
    solo.avatar().grab_spring(2, Some(SpringGrab::new(bone, [0.0; 3]))).unwrap();
    play(&mut solo, 0.1);
    assert_eq!(solo.world.poll_warning(), Some(Warning::InputIgnored(solo.id, IgnoredInput::GrabWithoutSprings)));

    let invalid = ErrorKind::InvalidArgument;
    assert_refused(solo.avatar().grab_spring(0, Some(SpringGrab::new(HEAD, [0.0; 3]))), invalid, "no spring joint");
    assert_refused(solo.avatar().grab_spring(SpringGrab::SLOTS, None), invalid, "no grab 4");
}

#[test]
fn hosts_collider_wakes_a_sleeping_chain_and_pushes_it_until_it_is_taken_away() {
    let mut solo = with_rope();
    let (hanging, center) = (end(&mut solo), TOP + vec3(-0.02, -0.55, 0.0));
    let far = HostCollider { start: [0.0, 0.0, -0.8], end: [0.0, 0.0, -0.8], radius: 0.1 };
    let mut colliders = vec![far; 20];
    colliders.push(HostCollider { start: (center - Vec3::Z).into(), end: (center + Vec3::Z).into(), radius: 0.1 });
    solo.world.set_colliders(&colliders).unwrap();
    play(&mut solo, 2.0);
    assert!(end(&mut solo).x > hanging.x + 0.05);
    solo.world.set_colliders(&[]).unwrap();
    play(&mut solo, 4.0);
    assert_near(end(&mut solo), hanging, 5e-3);
    assert_refused(solo.world.set_colliders(&[far; 257]), ErrorKind::InvalidArgument, "takes 256");
}

#[test]
fn floor_and_own_hands_push_springs_only_when_asked() {
    for is_on in [false, true] {
        let mut solo = with_rope();
        behave(&mut solo, |behavior| behavior.springs_hit_floor = is_on);
        solo.avatar()
            .set_target(
                TargetKind::Hips,
                Some(BodyTarget::at([0.0, 0.1, 0.0]).with_rotation(Quat::from_rotation_z(0.05).into())),
            )
            .unwrap();
        play(&mut solo, 3.0);
        assert_eq!(end(&mut solo).y > RADIUS - 2e-3, is_on, "{}", end(&mut solo));

        let mut solo = with_rope();
        let hanging = end(&mut solo);
        behave(&mut solo, |behavior| behavior.springs_hit_own_hands = is_on);
        solo.avatar()
            .set_target(TargetKind::LeftHand, Some(BodyTarget::at((TOP + vec3(0.03, -0.25, 0.03)).into())))
            .unwrap();
        play(&mut solo, 3.0);
        assert_eq!(end(&mut solo).distance(hanging) > 0.01, is_on);
    }
}

#[test]
fn ray_meets_the_nearest_part_of_the_nearest_avatar() {
    let model = barrel().model();
    let mut solo = Solo::new(&model);
    let behind = solo.world.add_avatar(&model).unwrap();
    solo.world.avatar_mut(behind).unwrap().set_root([0.0, 0.0, -2.0], Quat::from_rotation_y(1.0).into()).unwrap();
    solo.world.update(0.0).unwrap();
    let snapshot = solo.world.snapshot();
    let cast = |x: f32, y: f32, change: &dyn Fn(&mut Ray)| {
        let mut ray = Ray::new([x, y, 3.0], [0.0, 0.0, -5.0]);
        change(&mut ray);
        snapshot.cast_ray(&ray).unwrap()
    };
    let (head, trunk) = (cast(0.0, 1.68, &|_| {}).unwrap(), cast(0.0, 1.1, &|_| {}).unwrap());
    assert_eq!((head.avatar, head.bone, trunk.bone), (solo.id, Some(HEAD), Some(1)));
    assert_near(head.position, [0.0, 1.68, HEAD_RADIUS], 1e-3);
    assert_close(trunk.distance, 3.0 - BARREL_RADIUS, 1e-3);
    assert_eq!(cast(0.0, 1.1, &|ray| ray.ignored = Some(solo.id)).unwrap().avatar, behind);
    assert_eq!(cast(0.0, 1.1, &|ray| ray.max_distance = 2.8), None);
    assert_eq!(cast(0.2, 1.1, &|_| {}), None);
    assert!(cast(0.2, 1.1, &|ray| ray.radius = 0.05).is_some());
    assert_refused(snapshot.cast_ray(&Ray::new([0.0; 3], [0.0; 3])), ErrorKind::InvalidArgument, "no direction");

    let mut solo = with_rope();
    let mut ray = Ray::new((TOP + vec3(0.0, -0.25, 1.0)).into(), [0.0, 0.0, -1.0]);
    ray.volume_kind = VolumeKind::Spring;
    assert_eq!(solo.world.snapshot().cast_ray(&ray).unwrap().unwrap().bone, rope(&mut solo)[2].bone);
}

#[test]
fn no_ray_passes_between_two_joints_and_the_name_tag_stays_at_any_tier() {
    use HumanBone::*;
    let real = ["vrm0/cool_loops.vrm", "vrm0/godette.vrm", "glb/kaykit_mage.glb"];
    let real = data("avatars").into_iter().flat_map(|folder| real.map(|name| load_path(&folder.join(name))));
    for model in [pip()].into_iter().chain(real) {
        let mut solo = Solo::new(&model);
        for ends in [[Hips, Head], [LeftUpperLeg, LeftFoot], [RightUpperArm, RightHand]] {
            let [from, to] = ends.map(|bone| solo.position(bone));
            for point in (0..=50).map(|step| from.lerp(to, step as f32 / 50.0)) {
                let ray = Ray::new((point + Vec3::Z * 3.0).into(), [0.0, 0.0, -1.0]);
                assert!(solo.world.snapshot().cast_ray(&ray).unwrap().is_some(), "{model:?} {ends:?} {point}");
            }
        }
        let near = solo.after(0.0, |state| state.socket(Socket::NameTag).unwrap());
        solo.avatar().pin_tier(Some(AvatarLodTier::Dot));
        assert_close(
            solo.after(1.0, |state| state.socket(Socket::NameTag).unwrap()).translation[1],
            near.translation[1],
            0.02,
        );
    }
}

#[test]
fn distant_avatar_can_be_hit_and_has_a_name_tag_in_any_space() {
    for (space, up, ahead) in [(Space::Gltf, Vec3::Y, Vec3::Z), (Space::Unreal, Vec3::Z * 100.0, Vec3::X * 100.0)] {
        let mut solo = Solo::new(&Model::load(&barrel().to_bytes(), &LoadOptions::in_space(space)).unwrap());
        let [head, tag] =
            solo.after(0.0, |state| [Socket::Head, Socket::NameTag].map(|socket| state.socket(socket).unwrap()));
        assert_near(head.translation, up * 1.8, 1e-3 * up.length());
        assert_near(tag.translation, up * 1.97, 0.02 * up.length());

        solo.avatar().pin_tier(Some(AvatarLodTier::Dot));
        play(&mut solo, 1.0);
        let (far_tag, palm) =
            solo.after(0.0, |state| (state.socket(Socket::NameTag).unwrap(), state.socket(Socket::LeftPalm)));
        assert_near(far_tag.translation, tag.translation, 0.1 * up.length());
        let hit =
            solo.world.snapshot().cast_ray(&Ray::new((up + 3.0 * ahead).into(), (-ahead).into())).unwrap().unwrap();
        assert_eq!((hit.bone, palm), (None, None));
        assert_close(hit.distance / up.length(), 3.0 - BARREL_RADIUS, 0.01);
    }
}
