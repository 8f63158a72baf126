//! The VRM extensions, 0.x and 1.0, on top of a glTF scene. An entry that names something absent is skipped.

mod animation;
mod constraints;
mod expressions;
mod humanoid;
mod materials;
mod meta;
mod springs;
mod view;

use super::gltf::{Document, Scene, read_clips};

use crate::error::Result;
use crate::math::Space;
use crate::model::ModelData;
use crate::skeleton::RestPose;

/// The whole model, in the library's space. Plain glTF may have springs and constraints too.
pub(super) fn read(document: &Document<'_>) -> Result<ModelData> {
    let mut scene = Scene::read(document)?;
    // The lists of extensions used and required are often wrong, so the objects decide.
    let extensions = &document.json["extensions"];
    let (v1, v0, vrma) = (&extensions["VRMC_vrm"], &extensions["VRM"], &extensions["VRMC_vrm_animation"]);
    let is_clip = vrma.is_object() && !v0.is_object() && !v1.is_object();
    if is_clip {
        let map = humanoid::read_v1(&vrma["humanoid"], document.nodes.len(), &mut scene.data.warnings);
        scene.data.humanoid = map;
        read_clips(document, &mut scene, animation::meaning(vrma, map.unwrap_or_default(), document.nodes.len()))?;
    } else {
        read_clips(document, &mut scene, Some)?;
    }
    if v0.is_object() && !v1.is_object() {
        scene.data.humanoid = humanoid::read_v0(&v0["humanoid"], document.nodes.len(), &mut scene.data.warnings);
        scene.data.meta = meta::read_v0(&v0["meta"], &scene.data);
        materials::migrate(&v0["materialProperties"], &mut scene.data);
        scene.data.expressions = expressions::read_v0(&v0["blendShapeMaster"], document, &mut scene)?;
        scene.data.springs = springs::read_v0(&v0["secondaryAnimation"], &scene.hierarchy, document.allowance)?;
        view::read_v0(&v0["firstPerson"], document, &mut scene);
        // 0.x faces -Z, as OpenXR does.
        let half_turn = Space::OpenXr.inward();
        scene.data.convert(&half_turn);
        scene.data.springs.turn(&half_turn);
        scene.data.viewpoint = scene.data.viewpoint.map(|offset| half_turn.point(offset));
        scene.data.clips.iter_mut().for_each(|clip| clip.turn(&half_turn));
    } else {
        if v1.is_object() {
            scene.data.humanoid = humanoid::read_v1(&v1["humanoid"], document.nodes.len(), &mut scene.data.warnings);
            scene.data.meta = meta::read_v1(&v1["meta"], &scene.data);
            view::read_v1(v1, &mut scene);
            scene.data.expressions = expressions::read_v1(&v1["expressions"], document, &mut scene);
        } else {
            scene.data.express_morphs();
        }
        scene.data.springs = springs::read_v1(&extensions["VRMC_springBone"], &scene.hierarchy);
        scene.data.constraints = constraints::read(&document.json["nodes"]);
    }
    if scene.data.humanoid.is_some() {
        scene.data.rest_pose = RestPose::TPose;
    }
    Ok(scene.data)
}
