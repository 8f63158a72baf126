//! An avatar's results depend on neither its neighbours in a batch nor the threads.

use aether_avatar::*;
use glam::Vec3;

use crate::recorded::rigs;
use crate::support::*;

const DT: f32 = 1.0 / 90.0;

/// A model of each kind that is posed differently.
pub fn cast() -> Vec<Model> {
    let files = [rigs::dressed(), figure(), rigs::sheared(), rigs::constrained(), rigs::armless(), rigs::with_prop()];
    files.iter().map(Glb::model).chain([pip()]).collect()
}

pub fn open_world(threads: u32) -> World {
    let mut config = WorldConfig::default();
    config.threads = threads;
    config.minimum_rating = AvatarRatingBucket::OverBudget;
    World::new(config).unwrap()
}

/// Adds the performer with this number, who stands out of the others' reach.
pub fn add_performer(world: &mut World, cast: &[Model], number: usize) -> AvatarId {
    let id = world.add_avatar(&cast[number % cast.len()]).unwrap();
    let (avatar, mut behavior) = (world.avatar_mut(id).unwrap(), Behavior::default());
    behavior.seed = 1 + number as u64;
    avatar.set_behavior(behavior);
    avatar.set_root([5.0 * number as f32, 0.0, 0.0], IDENTITY).unwrap();
    if number % 3 != 2 {
        avatar.set_graph(&AnimationGraph::locomotion());
    }
    id
}

/// Sets a performer's inputs for one frame. All walk, a third are also tracked, and a third play a clip.
pub fn perform(avatar: &mut Avatar, cast: &[Model], number: usize, frame: usize) {
    let time = frame as f32 * DT;
    avatar.move_root([5.0 * number as f32, 0.0, time * time], IDENTITY).unwrap();
    avatar.set_visemes(&Viseme::ALL[(frame / 7 + number) % 15].into());
    match number % 3 {
        0 => avatar.set_tracking(&standing(Vec3::new(0.1 * (4.0 * time).sin(), -0.2, 0.0), 0.1 * number as f32 + time)),
        1 => avatar.set_gaze(Gaze::Target([0.0, 1.0, 3.0])).unwrap(),
        _ => avatar.set_clip(&cast[5], 0, time).unwrap(),
    }
}

/// Every bit that a host can read of a pose.
pub fn bits(state: &AvatarState) -> Vec<u32> {
    let bones: Vec<Transform> = state.bones().chain(state.local_bones()).chain([state.root()]).collect();
    let bounds = state.bounds();
    let parts = [
        state.palette().matrices().as_flattened(),
        bytemuck::cast_slice(&bones),
        state.morph_weights(),
        bounds.as_flattened(),
    ];
    parts.concat().into_iter().map(f32::to_bits).collect()
}

fn play(numbers: &[usize], threads: u32, is_split: bool) -> Vec<Vec<u32>> {
    let (cast, mut world) = (cast(), open_world(threads));
    let ids: Vec<_> = numbers.iter().map(|&number| add_performer(&mut world, &cast, number)).collect();
    for frame in 0..40 {
        for (&id, &number) in ids.iter().zip(numbers) {
            perform(world.avatar_mut(id).unwrap(), &cast, number, frame);
        }
        if is_split {
            world.solve(DT).unwrap();
            world.finish();
        } else {
            world.update(DT).unwrap();
        }
    }
    ids.iter().map(|&id| bits(world.snapshot().avatar(id).unwrap())).collect()
}

#[test]
fn results_are_the_same_bit_for_bit_alone_in_any_lane_and_on_any_threads() {
    let numbers: Vec<usize> = (0..21).collect();
    let together = play(&numbers, 1, false);
    for &number in &numbers {
        assert!(play(&[number], 1, false)[0] == together[number], "performer {number}");
    }
    let reversed: Vec<usize> = numbers.iter().rev().copied().collect();
    assert!(play(&reversed, 3, false).iter().rev().eq(&together));
    assert!(play(&numbers, 2, true) == together);
}

#[test]
fn bounds_hold_every_vertex_however_it_is_posed() {
    let (cast, mut world) = (cast(), open_world(1));
    let ids: Vec<_> = (0..14).map(|number| add_performer(&mut world, &cast, number)).collect();
    for frame in 0..30 {
        for (number, &id) in ids.iter().enumerate() {
            perform(world.avatar_mut(id).unwrap(), &cast, number, frame);
        }
        world.update(DT).unwrap();
    }
    for &id in &ids {
        let snapshot = world.snapshot();
        let state = snapshot.avatar(id).unwrap();
        let [low, high] = state.bounds().map(Vec3::from);
        for vertex in state.vertices(AvatarLodTier::FullMesh) {
            assert_near(Vec3::from(vertex.position).clamp(low, high), vertex.position, 1e-4);
        }
        assert!(low.distance(high) < 4.0);
    }
}
