//! Models from a host's own arrays.

use aether_avatar::*;

use crate::support::*;

struct Arrays {
    bones: Vec<RigBone>,
    joints: Vec<Joint>,
    vertices: [SkinVertex; 3],
    indices: Vec<u32>,
    delta: VertexDelta,
    options: LoadOptions<'static>,
}

fn build(change: impl FnOnce(&mut Arrays)) -> Result<Model, Error> {
    let vertex = |position| SkinVertex {
        position,
        bone_indices: [HEAD as u16; 4],
        bone_weights: [3.0, 0.0, 0.0, 0.0],
        ..Default::default()
    };
    let mut arrays = Arrays {
        bones: rig_bones(&person()),
        joints: Vec::new(),
        vertices: [0, 1, 2].map(|corner| vertex(SQUARE[corner])),
        indices: vec![0, 1, 2],
        delta: VertexDelta { position: OPENING, ..Default::default() },
        options: LoadOptions::default(),
    };
    change(&mut arrays);
    let morphs = [MorphArrays::new("aa", std::slice::from_ref(&arrays.delta))];
    let mut mesh = MeshArrays::new(&arrays.vertices, &arrays.indices);
    mesh.morphs = &morphs;
    Model::from_arrays(&arrays.bones, &arrays.joints, &[mesh], &arrays.options)
}

#[test]
fn host_mesh_is_tracked_talks_and_is_skinned() {
    let mut solo = Solo::new(&build(|_| {}).unwrap());
    solo.avatar().set_tracking(&TrackingFrame::default().with(TrackerRole::Head, at([1.0, 1.45, 0.0])));
    solo.avatar().set_visemes(&Viseme::Aa.into());
    solo.world.update(10.0).unwrap();
    assert_near(solo.vertices()[0].position, [1.0, 1.35, 0.1], 1e-4);
    assert_near(solo.vertices()[0].normal, [0.0, 0.0, 1.0], 1e-4);
}

#[test]
fn host_gets_its_own_numbers_back_in_its_own_space() {
    let model = build(|arrays| arrays.options.space = Space::Unity).unwrap();
    assert_eq!((model.indices(), model.vertices()[1].position), (&[0, 1, 2][..], SQUARE[1]));
    assert_near(Solo::new(&model).vertices()[1].position, SQUARE[1], 1e-6);
}

#[test]
fn host_arrays_are_validated_like_a_file() {
    let refused = |words, change: fn(&mut Arrays)| assert_refused(build(change), ErrorKind::InvalidData, words);
    refused("cycle", |arrays| arrays.bones[0].parent = Some(4));
    refused("parent 99", |arrays| arrays.bones[0].parent = Some(99));
    refused("NaN", |arrays| arrays.bones[3].rest.scale[0] = f32::NAN);
    refused("NaN", |arrays| arrays.vertices[2].position[1] = f32::NAN);
    refused("NaN", |arrays| arrays.delta.normal[1] = f32::INFINITY);
    refused("joint index", |arrays| arrays.joints = vec![Joint { bone: 0, inverse_bind: [0.0; 12] }]);
    refused("index outside", |arrays| arrays.indices[2] = 3);
    refused("not threes", |arrays| arrays.indices.push(0));
    refused("outside its mesh", |arrays| arrays.delta.vertex = 3);
    assert_refused(build(|arrays| arrays.options.limits.vertices = 2), ErrorKind::LimitExceeded, "3 vertices");
}
