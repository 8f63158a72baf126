//! Merges all of a file's skins and rigid meshes into one skinning palette.

use std::collections::HashMap;

use glam::{Affine3A, Mat4};

use super::accessor::FLOAT;
use super::{Document, item};
use crate::error::{Result, ensure, error};
use crate::math::{affine_rows, are_bounded};
use crate::skeleton::Joint;

/// Collects the palette's distinct joints: first those of the skins, and then those that rigid meshes add.
#[derive(Default)]
pub(super) struct PaletteBuilder {
    joints: Vec<Joint>,
    /// Indices into `joints`, by node and the bits of the inverse bind matrix. Two skins may bind one node differently.
    index_by_key: HashMap<(u32, [u32; 12]), u16>,
    /// For each drawn skin, the index in `joints` of each of its joints.
    skins: HashMap<usize, Vec<u16>>,
    /// How many of `joints` belong to skins.
    skin_joint_count: usize,
}

impl PaletteBuilder {
    /// Starts a palette with the joints of the skins that `drawn_nodes` use.
    pub fn new(document: &Document<'_>, drawn_nodes: &[usize]) -> Result<Self> {
        let mut palette = Self::default();
        for &node in drawn_nodes {
            if let Some(skin) = document.nodes[node].skin
                && !palette.skins.contains_key(&skin.value())
            {
                palette.add_skin(document, skin.value(), node)?;
            }
        }
        palette.skin_joint_count = palette.joints.len();
        Ok(palette)
    }

    /// Adds the joints of the file's skin `index`. `node` is a node that uses the skin, to name in errors.
    fn add_skin(&mut self, document: &Document<'_>, index: usize, node: usize) -> Result<()> {
        let skin = item(&document.skins, index, "skin", format_args!("the skin of node {node}"))?;
        let mut matrices = vec![Mat4::IDENTITY.to_cols_array(); skin.joints.len()];
        if let Some(accessor) = skin.inverse_bind_matrices {
            let accessor =
                document.accessor(accessor, format_args!("inverse bind matrices of skin {index}"), &[16], FLOAT)?;
            ensure!(
                accessor.count >= matrices.len(),
                InvalidData,
                "{accessor} has {} matrices for {} joints",
                accessor.count,
                matrices.len()
            );
            matrices = accessor.read()?;
            ensure!(are_bounded(matrices.as_flattened()), InvalidData, "{accessor} holds a NaN or huge number");
        }
        let mut palette_indices = Vec::new();
        for (bone, matrix) in skin.joints.iter().zip(&matrices) {
            item(&document.nodes, bone.value(), "node", format_args!("a joint of skin {index}"))?;
            let inverse_bind = affine_rows(&Affine3A::from_mat4(Mat4::from_cols_array(matrix)));
            palette_indices.push(self.find_or_add(Joint { bone: bone.value() as u32, inverse_bind })?);
        }
        self.skins.insert(index, palette_indices);
        Ok(())
    }

    /// Returns the joint's palette index, and adds the joint if it is new. Fails if the index would not fit in 16 bits.
    pub fn find_or_add(&mut self, joint: Joint) -> Result<u16> {
        // Adding zero makes -0 and +0 one key.
        let key = (joint.bone, joint.inverse_bind.map(|value| (value + 0.0).to_bits()));
        if let Some(&index) = self.index_by_key.get(&key) {
            return Ok(index);
        }
        let index = u16::try_from(self.joints.len())
            .map_err(|_| error!(LimitExceeded, "the skins and rigid meshes need more than 65,536 joints"))?;
        self.index_by_key.insert(key, index);
        self.joints.push(joint);
        Ok(index)
    }

    /// The palette index of each joint of the file's skin `index`. Empty if no drawn node uses that skin.
    pub fn skin_indices(&self, index: usize) -> &[u16] {
        self.skins.get(&index).map_or(&[], Vec::as_slice)
    }

    /// Returns the joints, and how many at their end were added for rigid meshes.
    pub fn finish(self) -> (Vec<Joint>, u32) {
        let rigid_count = self.joints.len() - self.skin_joint_count;
        (self.joints, rigid_count as u32)
    }
}
