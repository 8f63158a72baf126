//! What changes a material while it is worn.

use crate::blend::{MaterialProperty, property_at_rest};
use crate::mesh::{Material, Shading};
use crate::model::ModelData;

/// Materials whose animations are equal change alike.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Animation {
    /// Each an expression, a property, its value at rest and its value at weight 1.
    binds: Vec<(usize, MaterialProperty, [f32; 4], [f32; 4])>,
    /// Whether its UVs move, by a bind or with time. It cannot then be part of an atlas.
    pub moves_uvs: bool,
}

impl Animation {
    pub fn of_materials(data: &ModelData) -> Vec<Self> {
        let at_rest = |material: &Material| {
            let scrolls = material.mtoon.uv_scroll != [0.0; 2] || material.mtoon.uv_rotation_speed != 0.0;
            Self { binds: Vec::new(), moves_uvs: scrolls && material.shading == Shading::Mtoon }
        };
        let mut animations: Vec<Self> = data.materials.iter().map(at_rest).collect();
        for (index, expression) in data.expressions.iter().enumerate() {
            let colors = expression.colors.iter().map(|bind| (bind.material, bind.target, bind.value));
            let uvs = expression.uvs.iter().map(|bind| {
                let value = [bind.scale[0], bind.scale[1], bind.offset[0], bind.offset[1]];
                (bind.material, MaterialProperty::UvTransform, value)
            });
            for (material, property, value) in colors.chain(uvs) {
                let rest = property_at_rest(&data.materials[material as usize], property);
                let animation = &mut animations[material as usize];
                animation.binds.push((index, property, rest, value));
                animation.moves_uvs |= property == MaterialProperty::UvTransform;
            }
        }
        animations
    }

    pub fn is_none(&self) -> bool {
        self.binds.is_empty() && !self.moves_uvs
    }

    /// The properties that expressions change, each perhaps several times.
    pub fn properties(&self) -> Vec<MaterialProperty> {
        self.binds.iter().map(|&(_, property, ..)| property).collect()
    }

    /// Whether `leader`, which has this animation, can share an atlas with `member` and leave both changing as they did.
    pub fn survives(&self, leader: &Material, member: &Material, members_animation: &Self) -> bool {
        if self.moves_uvs || members_animation.moves_uvs {
            return false;
        }
        if self == members_animation {
            let look = |material: &Material| (material.shading, material.alpha_mode, material.alpha_cutoff);
            return self.is_none() || look(leader) == look(member);
        }
        // A glow multiplies the atlas, which is black where a member has none.
        let only_glows = self.binds.iter().all(|&(_, property, ..)| property == MaterialProperty::Emissive);
        let is_dark = member.emissive == [0.0; 3] && member.shading != Shading::Unlit;
        only_glows && leader.shading != Shading::Unlit && members_animation.is_none() && is_dark
    }
}
