//! Reads the VRM extensions, 0.x and 1.0, on top of a glTF scene. An entry that refers to something absent is skipped.
//!
//! Throughout this module, `v0` means VRM 0.x and `v1` means VRM 1.0.

mod animation;
mod constraints;
mod expressions;
mod humanoid;
mod materials;
mod meta;
mod springs;
mod view;

use serde_json::Value;

use super::gltf::{Document, Scene, read_clips};
use crate::error::Result;
use crate::math::Space;
use crate::model::ModelData;
use crate::skeleton::RestPose;

/// Reads a VRM, VRMA or plain glTF file as a model in the library's space.
pub(super) fn read(document: &Document<'_>) -> Result<ModelData> {
    let mut scene = Scene::read(document)?;
    // `extensionsUsed` and `extensionsRequired` are often wrong, so the kind of file is told by which objects it has.
    let extensions = &document.json["extensions"];
    let v0 = &extensions["VRM"];
    let v1 = &extensions["VRMC_vrm"];
    let vrma = &extensions["VRMC_vrm_animation"];
    if vrma.is_object() && !v0.is_object() && !v1.is_object() {
        read_vrma(vrma, document, &mut scene)?;
    } else {
        // Every channel keeps its target.
        read_clips(document, &mut scene, Some)?;
    }
    if v0.is_object() && !v1.is_object() {
        read_v0(v0, document, &mut scene)?;
    } else {
        if v1.is_object() {
            read_v1(v1, document, &mut scene);
        } else {
            scene.data.make_expressions_from_morphs();
        }
        // Plain glTF may have these two extensions too.
        scene.data.springs = springs::read_v1(&extensions["VRMC_springBone"], &scene.hierarchy);
        scene.data.constraints = constraints::read(&document.json["nodes"]);
    }
    if scene.data.humanoid.is_some() {
        scene.data.rest_pose = RestPose::TPose;
    }
    Ok(scene.data)
}

/// Reads a VRMA file's humanoid and clips.
fn read_vrma(vrma: &Value, document: &Document<'_>, scene: &mut Scene) -> Result<()> {
    let node_count = document.nodes.len();
    let map = humanoid::read_v1(&vrma["humanoid"], node_count, &mut scene.data.warnings);
    scene.data.humanoid = map;
    read_clips(document, scene, animation::target_remapper(vrma, map.unwrap_or_default(), node_count))
}

/// Reads the `VRM` extension, and rotates the whole model to face +Z. The clips must have been read.
fn read_v0(vrm: &Value, document: &Document<'_>, scene: &mut Scene) -> Result<()> {
    scene.data.humanoid = humanoid::read_v0(&vrm["humanoid"], document.nodes.len(), &mut scene.data.warnings);
    scene.data.meta = meta::read_v0(&vrm["meta"], &scene.data);
    materials::migrate(&vrm["materialProperties"], &mut scene.data);
    scene.data.expressions = expressions::read_v0(&vrm["blendShapeMaster"], document, scene)?;
    scene.data.springs = springs::read_v0(&vrm["secondaryAnimation"], &scene.hierarchy, document.budget)?;
    view::read_v0(&vrm["firstPerson"], document, scene);

    // VRM 0.x faces -Z, as OpenXR does. `convert` does not touch the springs, the viewpoint or the clips.
    let half_turn = Space::OpenXr.to_internal();
    scene.data.convert(&half_turn);
    scene.data.springs.convert_axes(&half_turn);
    scene.data.viewpoint = scene.data.viewpoint.map(|offset| half_turn.point(offset));
    for clip in &mut scene.data.clips {
        clip.convert_axes(&half_turn);
    }
    Ok(())
}

/// Reads the `VRMC_vrm` extension.
fn read_v1(vrm: &Value, document: &Document<'_>, scene: &mut Scene) {
    scene.data.humanoid = humanoid::read_v1(&vrm["humanoid"], document.nodes.len(), &mut scene.data.warnings);
    scene.data.meta = meta::read_v1(&vrm["meta"], &scene.data);
    view::read_v1(vrm, scene);
    scene.data.expressions = expressions::read_v1(&vrm["expressions"], document, scene);
}
