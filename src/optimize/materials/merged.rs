//! Making one material out of several, by baking the members' factors into the merged material's textures.
//!
//! The merged material takes its shading model, and everything else that a texture cannot vary, from one member: the
//! leader. Each baked factor is set so that texels from 0 to 1 cover every member: to white for a colour, and to the
//! members' greatest for emission and outline width. A [`TexelTransform`] says what each member puts in each atlas.

use glam::{Vec3, Vec4, vec4};

use crate::blend::MaterialProperty;
use crate::mesh::{AlphaMode, Material, Shading, TextureBinding, TextureSlot};

/// The merged material's alpha cutoff, unless the base colour is animated and the leader's stays. Each masked member's
/// alpha is offset so that its cutoff lands there.
const ALPHA_CUTOFF: f32 = 0.5;
/// The shading shift atlas encodes shifts from minus this to this, as texels from 0 to 1.
const MAX_SHIFT: f32 = 2.0;
/// The shading shift for members that are not MToon. The shade then begins about where a matte PBR surface darkens.
const MATTE_SHIFT: f32 = -0.3;
/// A member with no outline gets this fraction of the merged outline's width. An outline of zero width would lie on the
/// back of a double-sided surface and cover it.
const MIN_OUTLINE_FRACTION: f32 = 0.04;

/// The texture slots that can be baked into an atlas. A matcap is not mapped by the mesh's UVs, and UV animation does
/// not survive merging.
pub(super) const ATLAS_SLOTS: [TextureSlot; 9] = {
    use TextureSlot::*;
    [BaseColor, MetallicRoughness, Normal, Occlusion, Emissive, Shade, ShadingShift, Rim, OutlineWidth]
};

/// Factors on a member's base colour for its lit side and its shaded side. They make up for a change of shading model.
#[derive(Clone, Copy)]
pub(super) struct ColorGains {
    pub lit: f32,
    pub shade: f32,
}

impl Default for ColorGains {
    fn default() -> Self {
        Self { lit: 1.0, shade: 1.0 }
    }
}

/// What a member puts in one atlas: `texel * scale + offset`, where the texel is from one of the member's textures.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TexelTransform {
    /// The member's slot that the texel comes from, or `None` for a constant.
    pub source: Option<TextureSlot>,
    scale: Vec4,
    offset: Vec4,
}

impl TexelTransform {
    fn constant(value: Vec4) -> Self {
        Self { source: None, scale: Vec4::ZERO, offset: value }
    }

    /// Reads the member's `slot`. If that has no texture, the result is the constant that `default_texel` gives.
    fn new(member: &Material, slot: TextureSlot, scale: Vec4, offset: Vec4, default_texel: Vec4) -> Self {
        let transform = Self { source: Some(slot), scale, offset };
        if member.textures.contains_key(&slot) && scale != Vec4::ZERO {
            transform
        } else {
            Self::constant(transform.apply(default_texel))
        }
    }

    /// Multiplies the slot's texture, or white if it has none, by `color`. Alpha becomes 1.
    fn tinted(member: &Material, slot: TextureSlot, color: Vec3) -> Self {
        Self::new(member, slot, color.extend(0.0), Vec4::W, Vec4::ONE)
    }

    /// Transforms a linear texel, and clamps it from 0 to 1. A constant ignores the texel.
    pub fn apply(&self, texel: Vec4) -> Vec4 {
        (texel * self.scale + self.offset).clamp(Vec4::ZERO, Vec4::ONE)
    }
}

/// A merged material that is being built.
pub(super) struct MergedMaterial<'a> {
    /// Its only texture is the leader's matcap. The caller binds the atlases.
    pub material: Material,
    leader: &'a Material,
    /// The leader's properties that expressions change. They stay factors, and are not baked.
    animated_properties: &'a [MaterialProperty],
    /// The avatar's height, for comparing outlines in world units with outlines in screen units.
    height: f32,
}

impl<'a> MergedMaterial<'a> {
    /// `members` includes the leader. If the leader is blended, all members must be.
    pub fn new(
        leader: &'a Material,
        members: &[&Material],
        animated_properties: &'a [MaterialProperty],
        height: f32,
    ) -> Self {
        let mut material = Material { metallic: 1.0, roughness: 1.0, ..leader.clone() };
        material.textures.retain(|&slot, _| slot == TextureSlot::Matcap);
        material.mtoon.uv_scroll = [0.0; 2];
        material.mtoon.uv_rotation_speed = 0.0;
        material.mtoon.shading_shift = -MAX_SHIFT;
        if !animated_properties.contains(&MaterialProperty::BaseColor) {
            material.base_color = [1.0; 4];
            material.alpha_cutoff = ALPHA_CUTOFF;
        }
        if !animated_properties.contains(&MaterialProperty::ShadeColor) {
            material.mtoon.shade_color = [1.0; 3];
        }
        if !animated_properties.contains(&MaterialProperty::Emissive) {
            // Texels are at most 1, so the factor must reach the brightest member.
            let brightest = members.iter().map(|member| emitted_color(member).max_element()).fold(0.0, f32::max);
            material.emissive = [brightest; 3];
        }
        let any_member_has_alpha = members.iter().any(|member| member.alpha_mode != AlphaMode::Opaque);
        if leader.alpha_mode == AlphaMode::Opaque && any_member_has_alpha {
            material.alpha_mode = AlphaMode::Mask;
        }
        if leader.outline_length(height) > 0.0 {
            let widest = members.iter().map(|member| member.outline_length(height)).fold(0.0, f32::max);
            material.mtoon.outline_width *= widest / leader.outline_length(height);
        }
        Self { material, leader, animated_properties, height }
    }

    /// The binding for the atlas of a slot.
    pub fn binding(slot: TextureSlot, texture: u32) -> TextureBinding {
        let strength = if slot == TextureSlot::ShadingShift { 2.0 * MAX_SHIFT } else { 1.0 };
        TextureBinding { strength, ..TextureBinding::new(texture) }
    }

    /// Returns what a member puts in the atlas of `slot`, or `None` if the merged material has no use for that atlas.
    /// `member_is_animated` says whether anything animates the member. Only an animated emission depends on it.
    pub fn texel_transform(
        &self,
        member: &Material,
        member_is_animated: bool,
        gains: ColorGains,
        slot: TextureSlot,
    ) -> Option<TexelTransform> {
        let strength = member.textures.get(&slot).map_or(1.0, |binding| binding.strength);
        let transform = match slot {
            _ if !self.material.shading.reads(slot) => return None,
            TextureSlot::BaseColor => self.base_color(member, gains.lit),
            TextureSlot::Emissive => self.emissive(member, member_is_animated),
            TextureSlot::MetallicRoughness => {
                let (roughness, metallic) = match member.shading {
                    Shading::Pbr => (member.roughness, member.metallic),
                    Shading::Mtoon => (1.0, 0.0),
                    // A black metal reflects least.
                    Shading::Unlit => (1.0, 1.0),
                };
                TexelTransform::new(member, slot, vec4(0.0, roughness, metallic, 0.0), Vec4::W, Vec4::ONE)
            }
            TextureSlot::Normal => {
                // Scale X and Y, which are encoded around 0.5, by the member's strength.
                let bias = 0.5 * (1.0 - strength);
                let flat = vec4(0.5, 0.5, 1.0, 1.0);
                TexelTransform::new(member, slot, vec4(strength, strength, 1.0, 0.0), vec4(bias, bias, 0.0, 1.0), flat)
            }
            TextureSlot::Occlusion => {
                TexelTransform::new(member, slot, Vec4::X * strength, vec4(1.0 - strength, 0.0, 0.0, 1.0), Vec4::ONE)
            }
            TextureSlot::Shade => self.shade(member, gains.shade),
            TextureSlot::ShadingShift => {
                let shift = if member.shading == Shading::Mtoon { member.mtoon.shading_shift } else { MATTE_SHIFT };
                let offset = vec4(0.5 + 0.5 * shift / MAX_SHIFT, 0.0, 0.0, 1.0);
                TexelTransform::new(member, slot, Vec4::X * 0.5 * strength / MAX_SHIFT, offset, Vec4::ZERO)
            }
            TextureSlot::Rim => self.rim(member)?,
            TextureSlot::OutlineWidth => {
                let widest = Some(self.material.outline_length(self.height)).filter(|&width| width > 0.0)?;
                let fraction = member.outline_length(self.height) / widest;
                let min_fraction = if fraction == 0.0 { MIN_OUTLINE_FRACTION } else { 0.0 };
                TexelTransform::new(member, slot, Vec4::Y * fraction, vec4(0.0, min_fraction, 0.0, 1.0), Vec4::ONE)
            }
            TextureSlot::Matcap | TextureSlot::UvAnimationMask => return None,
        };
        Some(transform)
    }

    /// Whether an unlit member joins a lit leader. Its colour then goes into the emission, which lights do not change.
    fn bakes_color_as_emission(&self, member: &Material) -> bool {
        member.shading == Shading::Unlit && self.material.shading != Shading::Unlit
    }

    fn base_color(&self, member: &Material, gain: f32) -> TexelTransform {
        let is_animated_factor = self.animated_properties.contains(&MaterialProperty::BaseColor);
        let factor = if is_animated_factor { Vec4::ONE } else { Vec4::from(member.base_color) };
        let color = if self.bakes_color_as_emission(member) { Vec3::ZERO } else { gain * factor.truncate() };
        let (alpha_scale, alpha_offset) = match member.alpha_mode {
            AlphaMode::Opaque => (0.0, 1.0),
            AlphaMode::Mask => (factor.w, self.material.alpha_cutoff - member.alpha_cutoff),
            AlphaMode::Blend => (factor.w, 0.0),
        };
        TexelTransform::new(
            member,
            TextureSlot::BaseColor,
            color.extend(alpha_scale),
            Vec4::W * alpha_offset,
            Vec4::ONE,
        )
    }

    fn emissive(&self, member: &Material, member_is_animated: bool) -> TexelTransform {
        let slot = if self.bakes_color_as_emission(member) { TextureSlot::BaseColor } else { TextureSlot::Emissive };
        let color = if self.animated_properties.contains(&MaterialProperty::Emissive) {
            // The animated factor lights the whole atlas, so the members that it should not light are black.
            Vec3::splat(f32::from(member_is_animated))
        } else {
            emitted_color(member) / self.material.emissive[0].max(f32::MIN_POSITIVE)
        };
        TexelTransform::tinted(member, slot, color)
    }

    fn shade(&self, member: &Material, gain: f32) -> TexelTransform {
        let is_animated_factor = self.animated_properties.contains(&MaterialProperty::ShadeColor);
        match member.shading {
            Shading::Mtoon if is_animated_factor => TexelTransform::tinted(member, TextureSlot::Shade, Vec3::ONE),
            Shading::Mtoon => TexelTransform::tinted(member, TextureSlot::Shade, member.mtoon.shade_color.into()),
            Shading::Pbr => {
                TexelTransform::tinted(member, TextureSlot::BaseColor, gain * Vec3::from_slice(&member.base_color))
            }
            Shading::Unlit => TexelTransform::constant(Vec4::W),
        }
    }

    /// The rim texture masks the leader's matcap and rim light. It lets them through only on members that had such
    /// light themselves, with the same matcap. Returns `None` if the leader has neither.
    fn rim(&self, member: &Material) -> Option<TexelTransform> {
        let matcap = |material: &Material| material.textures.get(&TextureSlot::Matcap).copied();
        let is_animated_factor = self.animated_properties.contains(&MaterialProperty::RimColor);
        let has_rim = |material: &Material| {
            let has_rim_light =
                is_animated_factor || matcap(material).is_some() || material.mtoon.rim_color != [0.0; 3];
            material.shading == Shading::Mtoon && has_rim_light
        };
        let keeps_rim = has_rim(member) && matcap(member) == matcap(self.leader);
        has_rim(self.leader)
            .then(|| TexelTransform::tinted(member, TextureSlot::Rim, Vec3::splat(f32::from(keeps_rim))))
    }

    /// Folds a `value` that all members have in `slot` into the slot's factor, so that no atlas is needed. An animated
    /// factor does not change, since its members' value is 1.
    pub fn set_constant(&mut self, slot: TextureSlot, value: Vec4) {
        let material = &mut self.material;
        let tint = |color: &mut [f32; 3]| *color = (Vec3::from(*color) * value.truncate()).into();
        match slot {
            TextureSlot::BaseColor => material.base_color = (Vec4::from(material.base_color) * value).into(),
            TextureSlot::Emissive => tint(&mut material.emissive),
            TextureSlot::Shade => tint(&mut material.mtoon.shade_color),
            TextureSlot::MetallicRoughness => {
                material.roughness = value.y;
                material.metallic = value.z;
            }
            TextureSlot::ShadingShift => material.mtoon.shading_shift += 2.0 * MAX_SHIFT * value.x,
            TextureSlot::OutlineWidth => material.mtoon.outline_width *= value.y,
            // With no texture among the members, these are neutral.
            _ => {}
        }
    }
}

/// A member's vertex colour once it is merged. What the member ignored becomes 1, since the merged material may read
/// it: MToon ignores the whole colour, and an opaque material ignores its alpha.
pub(super) fn merged_vertex_color(member: &Material, color: Vec4) -> Vec4 {
    match (member.shading, member.alpha_mode) {
        (Shading::Mtoon, _) => Vec4::ONE,
        (_, AlphaMode::Opaque) => color.with_w(1.0),
        _ => color,
    }
}

/// The colour that a material shows without light: its emission, or its base colour if it is unlit.
fn emitted_color(material: &Material) -> Vec3 {
    if material.shading == Shading::Unlit { Vec3::from_slice(&material.base_color) } else { material.emissive.into() }
}
