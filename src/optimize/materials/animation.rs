//! How expressions and UV animation change each material at run time, which limits what it can be merged with.

use crate::blend::{MaterialProperty, property_at_rest};
use crate::mesh::{Material, Shading};
use crate::model::ModelData;

/// Everything that animates one material. Materials with equal animations always change together.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct MaterialAnimation {
    /// For each bind: the expression's index, the property, its value at rest and its value at weight 1.
    binds: Vec<(usize, MaterialProperty, [f32; 4], [f32; 4])>,
    /// Whether the UVs move, through a bind or with time. In an atlas they would run into other patches.
    pub moves_uvs: bool,
}

impl MaterialAnimation {
    /// Returns the animation of each of the model's materials.
    pub fn of_materials(data: &ModelData) -> Vec<Self> {
        let without_binds = |material: &Material| {
            let scrolls = material.mtoon.uv_scroll != [0.0; 2] || material.mtoon.uv_rotation_speed != 0.0;
            Self { binds: Vec::new(), moves_uvs: scrolls && material.shading == Shading::Mtoon }
        };
        let mut animations: Vec<Self> = data.materials.iter().map(without_binds).collect();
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

    pub fn is_static(&self) -> bool {
        self.binds.is_empty() && !self.moves_uvs
    }

    /// The properties that expressions change. A property appears once for each bind.
    pub fn properties(&self) -> Vec<MaterialProperty> {
        self.binds.iter().map(|&(_, property, ..)| property).collect()
    }

    /// Whether `leader`, whose animation this is, can be merged with `member` so that both still animate as before.
    pub fn can_lead(&self, leader: &Material, member: &Material, member_animation: &Self) -> bool {
        if self.moves_uvs || member_animation.moves_uvs {
            return false;
        }
        if self == member_animation {
            let look = |material: &Material| (material.shading, material.alpha_mode, material.alpha_cutoff);
            return self.is_static() || look(leader) == look(member);
        }
        // The leader's animated emission can stay a factor on the atlas, which is black where a member emits nothing.
        let animates_only_emission = self.binds.iter().all(|&(_, property, ..)| property == MaterialProperty::Emissive);
        let member_emits_nothing = member.emissive == [0.0; 3] && member.shading != Shading::Unlit;
        animates_only_emission
            && leader.shading != Shading::Unlit
            && member_animation.is_static()
            && member_emits_nothing
    }
}
