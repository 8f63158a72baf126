//! Reads the node tree, and the meshes, materials and textures that the default scene draws.

use glam::{Affine3A, Mat4};

use super::skin::PaletteBuilder;
use super::{Document, extensions, item, material, mesh, texture};
use crate::error::{Result, ensure, error};
use crate::import::json::LenientJson;
use crate::math::{Transform, are_bounded};
use crate::model::{ModelData, Warnings, short_name};
use crate::skeleton::{Hierarchy, RigBone};

/// A file's core glTF content, in the file's space, with the tables that extensions need to refer to it.
pub(in crate::import) struct Scene {
    pub data: ModelData,
    pub hierarchy: Hierarchy,
    /// For each node, the index of its mesh in the model. `None` if the node draws nothing.
    pub node_meshes: Vec<Option<usize>>,
}

impl Scene {
    pub fn read(document: &Document<'_>) -> Result<Self> {
        let hierarchy = document.hierarchy()?;
        let mut data = ModelData { bones: hierarchy.bones.clone(), ..ModelData::default() };
        data.meta.copyright = document.json["asset"]["copyright"].text().to_owned();
        extensions::warn_about_unsupported(&document.json, &mut data.warnings);
        texture::read(document, &mut data)?;
        let second_uv_sets = material::read(document, &mut data);

        let drawn_nodes = document.drawn_nodes(&hierarchy, &mut data.warnings)?;
        let mut palette = PaletteBuilder::new(document, &drawn_nodes)?;
        let node_meshes = mesh::read(document, &hierarchy, &drawn_nodes, &second_uv_sets, &mut palette, &mut data)?;
        (data.joints, data.rigid_joints) = palette.finish();
        Ok(Self { data, hierarchy, node_meshes })
    }

    /// The model's index of morph target `target` of a node's mesh. `None` if the node draws no mesh with that target.
    pub fn morph(&self, node: u32, target: &serde_json::Value) -> Option<u32> {
        let morphs = &self.data.geometry.meshes[self.node_meshes[node as usize]?].morphs;
        Some(morphs.start + target.index_below(morphs.len())?)
    }
}

impl Document<'_> {
    /// Returns the nodes as bones, in the file's order. Fails unless they form trees within the load limits.
    pub fn hierarchy(&self) -> Result<Hierarchy> {
        let mut bones = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let name = short_name(node.name.as_deref().unwrap_or(""));
            let rest = match &node.matrix {
                Some(matrix) => {
                    ensure!(
                        are_bounded(matrix),
                        InvalidData,
                        "node {index} ({name:?}) has a NaN, infinite or huge matrix"
                    );
                    Transform::from_affine(&Affine3A::from_mat4(Mat4::from_cols_array(matrix)))
                }
                None => Transform {
                    translation: node.translation.unwrap_or([0.0; 3]),
                    rotation: node.rotation.unwrap_or_default().0,
                    scale: node.scale.unwrap_or([1.0; 3]),
                },
            };
            bones.push(RigBone { name, parent: None, rest });
        }
        for (parent, node) in (0..).zip(&self.nodes) {
            for child in node.children.iter().flatten().map(|child| child.value()) {
                item(&self.nodes, child, "node", format_args!("a child of node {parent}"))?;
                let previous_parent = bones[child].parent.replace(parent);
                if let Some(other) = previous_parent
                    && other != parent
                {
                    return Err(error!(
                        InvalidData,
                        "node {child} is a child of both node {other} and node {parent}, so the nodes share a branch or form a cycle"
                    ));
                }
            }
        }
        self.budget.limits.hierarchy(bones)
    }

    /// The nodes of the default scene that are visible and have a mesh, in the file's order. In a file with no scenes,
    /// every node counts as part of the scene.
    fn drawn_nodes(&self, hierarchy: &Hierarchy, warnings: &mut Warnings) -> Result<Vec<usize>> {
        let scenes = self.json["scenes"].list();
        let count = self.nodes.len();
        let mut is_shown = vec![scenes.is_empty(); count];
        let scene = scenes.get(self.json["scene"].index_below(scenes.len()).unwrap_or(0) as usize);
        for root in scene.map_or(&[][..], |scene| scene["nodes"].list()) {
            let root = root
                .index_below(count)
                .ok_or_else(|| error!(InvalidData, "a root of the scene is not one of the {count} nodes"))?;
            if !is_shown[root as usize] {
                for node in hierarchy.subtree(root) {
                    is_shown[node as usize] = true;
                }
            }
        }
        let mut hidden_count = 0;
        for node in hierarchy.parents_first() {
            let visible = &self.json["nodes"][node as usize]["extensions"]["KHR_node_visibility"]["visible"];
            if is_shown[node as usize] && visible == false {
                let name = &hierarchy.bones[node as usize].name;
                hidden_count += 1;
                if hidden_count <= Warnings::MAX_OF_A_KIND {
                    warnings.add(format_args!(
                        "node {node} ({name:?}) is invisible, so the meshes at and below it are left out"
                    ));
                }
                for hidden in hierarchy.subtree(node) {
                    is_shown[hidden as usize] = false;
                }
            }
        }
        Ok((0..count).filter(|&node| is_shown[node] && self.nodes[node].mesh.is_some()).collect())
    }
}
