//! One palette for all of a file's skins and rigid meshes.

use std::collections::HashMap;

use glam::{Affine3A, Mat4};

use super::accessor::FLOAT;
use super::{Document, item};
use crate::error::{Result, ensure, error};
use crate::math::{affine_rows, bounded};
use crate::skeleton::Joint;

/// Joints are keyed by node and inverse bind matrix, since two skins may bind one node differently.
#[derive(Default)]
pub(super) struct Palette {
    joints: Vec<Joint>,
    places: HashMap<(u32, [u32; 12]), u16>,
    /// For each drawn skin, the places of its joints.
    skins: HashMap<usize, Vec<u16>>,
    skin_joints: usize,
}

impl Palette {
    /// Reads the skins of the drawn nodes.
    pub fn new(document: &Document<'_>, drawn: &[usize]) -> Result<Self> {
        let mut palette = Self::default();
        for &node in drawn {
            let Some(index) =
                document.nodes[node].skin.map(|skin| skin.value()).filter(|skin| !palette.skins.contains_key(skin))
            else {
                continue;
            };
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
                ensure!(bounded(matrices.as_flattened()), InvalidData, "{accessor} holds a NaN or huge number");
            }
            let places = skin.joints.iter().zip(&matrices).map(|(bone, matrix)| {
                item(&document.nodes, bone.value(), "node", format_args!("a joint of skin {index}"))?;
                let inverse_bind = affine_rows(&Affine3A::from_mat4(Mat4::from_cols_array(matrix)));
                palette.place(Joint { bone: bone.value() as u32, inverse_bind })
            });
            let places = places.collect::<Result<_>>()?;
            palette.skins.insert(index, places);
        }
        palette.skin_joints = palette.joints.len();
        Ok(palette)
    }

    pub fn place(&mut self, joint: Joint) -> Result<u16> {
        // Adding zero makes -0 and +0 one key.
        let key = (joint.bone, joint.inverse_bind.map(|value| (value + 0.0).to_bits()));
        if let Some(&place) = self.places.get(&key) {
            return Ok(place);
        }
        let place = u16::try_from(self.joints.len())
            .map_err(|_| error!(LimitExceeded, "the skins have more than 65,536 joints"))?;
        self.places.insert(key, place);
        self.joints.push(joint);
        Ok(place)
    }

    /// The places of a drawn skin's joints.
    pub fn skin(&self, index: usize) -> &[u16] {
        self.skins.get(&index).map_or(&[], Vec::as_slice)
    }

    /// The joints, and how many of the last were added for rigid meshes.
    pub fn finish(self) -> (Vec<Joint>, u32) {
        let rigid = self.joints.len() - self.skin_joints;
        (self.joints, rigid as u32)
    }
}
