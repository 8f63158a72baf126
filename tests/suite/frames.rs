//! The normals and tangents that a file leaves out.

use aether_avatar::*;
use glam::Vec3;
use serde_json::json;

use crate::support::*;

fn corners(model: &Model) -> Vec<SkinVertex> {
    model.indices().iter().map(|&index| model.vertices()[index as usize]).collect()
}

fn normal_mapped(uvs: [[f32; 2]; 4]) -> Glb {
    let mut file = painted(figure(), &png_header(4), json!({"normalTexture": {"index": 0}}));
    file.attribute("TEXCOORD_0", &uvs);
    file
}

#[test]
fn missing_normals_are_flat_and_split_vertices_keep_their_morphs() {
    let mut file = figure();
    remove(&mut file.primitive()["attributes"], "NORMAL");
    assert_eq!(file.model().vertices().len(), 4);

    file.attribute("POSITION", &[[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.5, 0.5, -1.0]]);
    file.primitive()["targets"][0]["POSITION"] = file.accessor(&[[0.0_f32; 3], OPENING, [0.0; 3], [0.0; 3]]).into();
    let model = file.model();
    for (index, corner) in corners(&model).iter().enumerate() {
        assert_near(corner.normal, if index < 3 { Vec3::Z } else { Vec3::new(1.0, 1.0, 0.0).normalize() }, 1e-6);
    }
    let moved: Vec<_> =
        model.morph_deltas().iter().map(|delta| model.vertices()[delta.vertex as usize].position).collect();
    assert_eq!(moved, [[1.0, 0.0, 0.0]; 2]);
}

#[test]
fn tangents_follow_u_with_the_bitangent_up_the_image() {
    for corner in corners(&normal_mapped([[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]]).model()) {
        assert_eq!(corner.tangent, [1.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn vertex_on_a_mirror_seam_gets_a_tangent_for_each_side() {
    // The second triangle is the first, reflected in their shared edge.
    let model = normal_mapped([[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [0.0, 1.0]]).model();
    assert_eq!(model.vertices().len(), 6);
    for (index, corner) in corners(&model).iter().enumerate() {
        assert_near(Vec3::from_slice(&corner.tangent), if index < 3 { Vec3::X } else { Vec3::NEG_Y }, 1e-5);
        assert_eq!(corner.tangent[3], if index < 3 { 1.0 } else { -1.0 });
    }
}

#[test]
fn thousands_of_triangles_in_one_point_are_a_warning_and_no_hang() {
    let mut file = normal_mapped([[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]]);
    file.primitive()["indices"] = file.accessor(&[[0_u16], [1], [2]].repeat(100_000)).into();
    assert!(file.model().warnings().iter().any(|warning| warning.contains("exact tangents")));
}

#[test]
fn mesh_whose_flat_normals_would_pass_a_limit_loads_smooth_with_a_warning() {
    let mut file = figure();
    remove(&mut file.primitive()["attributes"], "NORMAL");
    file.attribute("POSITION", &[[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.5, 0.5, -1.0]]);
    let mut options = LoadOptions::default();
    options.limits.vertices = 5;
    let model = Model::load(&file.to_bytes(), &options).unwrap();
    assert!(model.vertices().len() == 4 && model.warnings()[0].contains("too large to get exact ones"));
}
