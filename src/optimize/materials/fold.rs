//! Folding several materials into one, by moving their factors into its textures.
//!
//! The merged material takes its shading model, and all that no texture can vary, from one of them: the leader.

use glam::{Vec3, Vec4, vec4};

use crate::blend::MaterialProperty;
use crate::mesh::{AlphaMode, Material, Shading, TextureBinding, TextureSlot};

const CUTOFF: f32 = 0.5;
/// A merged shading shift texture spans from minus this to this.
const MAX_SHIFT: f32 = 2.0;
/// With this shift, MToon's shade begins about where a matte PBR surface grows dark.
const MATTE_SHIFT: f32 = -0.3;
/// The least fraction of the outline's width. An outline of no width would cover the back of a two-sided surface.
const LEAST_OUTLINE: f32 = 0.04;

/// The slots that an atlas can have.
pub(super) const SLOTS: [TextureSlot; 9] = {
    use TextureSlot::*;
    [BaseColor, MetallicRoughness, Normal, Occlusion, Emissive, Shade, ShadingShift, Rim, OutlineWidth]
};

/// The fractions of a member's base colour that stand for its lit and its shaded side, under another shading model.
#[derive(Clone, Copy)]
pub(super) struct Gains {
    pub lit: f32,
    pub shade: f32,
}

impl Default for Gains {
    fn default() -> Self {
        Self { lit: 1.0, shade: 1.0 }
    }
}

/// What a member puts in one of the merged material's textures: a texel of one of its own, scaled and offset.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Term {
    /// `None` for a constant.
    pub source: Option<TextureSlot>,
    scale: Vec4,
    offset: Vec4,
}

impl Term {
    fn constant(value: Vec4) -> Self {
        Self { source: None, scale: Vec4::ZERO, offset: value }
    }

    /// `absent` stands for the texel if the member has no such texture.
    fn new(member: &Material, slot: TextureSlot, scale: Vec4, offset: Vec4, absent: Vec4) -> Self {
        let term = Self { source: Some(slot), scale, offset };
        if member.textures.contains_key(&slot) && scale != Vec4::ZERO {
            term
        } else {
            Self::constant(term.apply(absent))
        }
    }

    /// A colour times a texture, or times white. Alpha is 1.
    fn tinted(member: &Material, slot: TextureSlot, color: Vec3) -> Self {
        Self::new(member, slot, color.extend(0.0), Vec4::W, Vec4::ONE)
    }

    /// Linear, from 0 to 1. A constant ignores the texel.
    pub fn apply(&self, texel: Vec4) -> Vec4 {
        (texel * self.scale + self.offset).clamp(Vec4::ZERO, Vec4::ONE)
    }
}

/// A merged material whose factors leave its textures as they are. It has only the leader's matcap yet.
pub(super) struct Fold<'a> {
    pub material: Material,
    leader: &'a Material,
    /// The leader's properties that expressions change. They stay factors.
    pinned: &'a [MaterialProperty],
    /// The avatar's, for comparing the two kinds of outline.
    height: f32,
}

impl<'a> Fold<'a> {
    /// A blended leader must have only blended members.
    pub fn new(leader: &'a Material, members: &[&Material], pinned: &'a [MaterialProperty], height: f32) -> Self {
        let mut material = Material { metallic: 1.0, roughness: 1.0, ..leader.clone() };
        material.textures.retain(|&slot, _| slot == TextureSlot::Matcap);
        material.mtoon.uv_scroll = [0.0; 2];
        material.mtoon.uv_rotation_speed = 0.0;
        material.mtoon.shading_shift = -MAX_SHIFT;
        if !pinned.contains(&MaterialProperty::BaseColor) {
            material.base_color = [1.0; 4];
            material.alpha_cutoff = CUTOFF;
        }
        if !pinned.contains(&MaterialProperty::ShadeColor) {
            material.mtoon.shade_color = [1.0; 3];
        }
        if !pinned.contains(&MaterialProperty::Emissive) {
            material.emissive = [members.iter().map(|member| glow(member).max_element()).fold(0.0, f32::max); 3];
        }
        if leader.alpha_mode == AlphaMode::Opaque && members.iter().any(|member| member.alpha_mode != AlphaMode::Opaque)
        {
            material.alpha_mode = AlphaMode::Mask;
        }
        if leader.outline_length(height) > 0.0 {
            let widest = members.iter().map(|member| member.outline_length(height)).fold(0.0, f32::max);
            material.mtoon.outline_width *= widest / leader.outline_length(height);
        }
        Self { material, leader, pinned, height }
    }

    /// The binding of one of its atlases.
    pub fn binding(slot: TextureSlot, texture: u32) -> TextureBinding {
        let strength = if slot == TextureSlot::ShadingShift { 2.0 * MAX_SHIFT } else { 1.0 };
        TextureBinding { strength, ..TextureBinding::new(texture) }
    }

    /// `None` if the merged material does not read the slot. `is_animated` says whether expressions change the member.
    pub fn term(&self, member: &Material, is_animated: bool, gains: Gains, slot: TextureSlot) -> Option<Term> {
        let strength = member.textures.get(&slot).map_or(1.0, |binding| binding.strength);
        let term = match slot {
            _ if !self.material.shading.reads(slot) => return None,
            TextureSlot::BaseColor => self.base_color(member, gains.lit),
            TextureSlot::Emissive => self.emissive(member, is_animated),
            TextureSlot::MetallicRoughness => {
                let (roughness, metallic) = match member.shading {
                    Shading::Pbr => (member.roughness, member.metallic),
                    Shading::Mtoon => (1.0, 0.0),
                    // A black metal reflects least.
                    Shading::Unlit => (1.0, 1.0),
                };
                Term::new(member, slot, vec4(0.0, roughness, metallic, 0.0), Vec4::W, Vec4::ONE)
            }
            TextureSlot::Normal => {
                let middle = 0.5 * (1.0 - strength);
                let flat = vec4(0.5, 0.5, 1.0, 1.0);
                Term::new(member, slot, vec4(strength, strength, 1.0, 0.0), vec4(middle, middle, 0.0, 1.0), flat)
            }
            TextureSlot::Occlusion => {
                Term::new(member, slot, Vec4::X * strength, vec4(1.0 - strength, 0.0, 0.0, 1.0), Vec4::ONE)
            }
            TextureSlot::Shade => self.shade(member, gains.shade),
            TextureSlot::ShadingShift => {
                let shift = if member.shading == Shading::Mtoon { member.mtoon.shading_shift } else { MATTE_SHIFT };
                let offset = vec4(0.5 + 0.5 * shift / MAX_SHIFT, 0.0, 0.0, 1.0);
                Term::new(member, slot, Vec4::X * 0.5 * strength / MAX_SHIFT, offset, Vec4::ZERO)
            }
            TextureSlot::Rim => self.rim(member)?,
            TextureSlot::OutlineWidth => {
                let widest = Some(self.material.outline_length(self.height)).filter(|&width| width > 0.0)?;
                let fraction = member.outline_length(self.height) / widest;
                let least = if fraction == 0.0 { LEAST_OUTLINE } else { 0.0 };
                Term::new(member, slot, Vec4::Y * fraction, vec4(0.0, least, 0.0, 1.0), Vec4::ONE)
            }
            TextureSlot::Matcap | TextureSlot::UvAnimationMask => return None,
        };
        Some(term)
    }

    /// Whether a member's colour goes into the emission, since lights must not change it.
    fn glows_instead(&self, member: &Material) -> bool {
        member.shading == Shading::Unlit && self.material.shading != Shading::Unlit
    }

    fn base_color(&self, member: &Material, gain: f32) -> Term {
        let is_pinned = self.pinned.contains(&MaterialProperty::BaseColor);
        let factor = if is_pinned { Vec4::ONE } else { Vec4::from(member.base_color) };
        let color = if self.glows_instead(member) { Vec3::ZERO } else { gain * factor.truncate() };
        let (alpha_scale, alpha_offset) = match member.alpha_mode {
            AlphaMode::Opaque => (0.0, 1.0),
            AlphaMode::Mask => (factor.w, self.material.alpha_cutoff - member.alpha_cutoff),
            AlphaMode::Blend => (factor.w, 0.0),
        };
        Term::new(member, TextureSlot::BaseColor, color.extend(alpha_scale), Vec4::W * alpha_offset, Vec4::ONE)
    }

    fn emissive(&self, member: &Material, is_animated: bool) -> Term {
        let slot = if self.glows_instead(member) { TextureSlot::BaseColor } else { TextureSlot::Emissive };
        let color = if self.pinned.contains(&MaterialProperty::Emissive) {
            Vec3::splat(f32::from(is_animated))
        } else {
            glow(member) / self.material.emissive[0].max(f32::MIN_POSITIVE)
        };
        Term::tinted(member, slot, color)
    }

    fn shade(&self, member: &Material, gain: f32) -> Term {
        let is_pinned = self.pinned.contains(&MaterialProperty::ShadeColor);
        match member.shading {
            Shading::Mtoon if is_pinned => Term::tinted(member, TextureSlot::Shade, Vec3::ONE),
            Shading::Mtoon => Term::tinted(member, TextureSlot::Shade, member.mtoon.shade_color.into()),
            Shading::Pbr => Term::tinted(member, TextureSlot::BaseColor, gain * Vec3::from_slice(&member.base_color)),
            Shading::Unlit => Term::constant(Vec4::W),
        }
    }

    /// The leader's matcap and rim light shine only on members that had the same matcap and some light of that kind.
    fn rim(&self, member: &Material) -> Option<Term> {
        let matcap = |material: &Material| material.textures.get(&TextureSlot::Matcap).copied();
        let is_pinned = self.pinned.contains(&MaterialProperty::RimColor);
        let has_rim = |material: &Material| {
            let shines = is_pinned || matcap(material).is_some() || material.mtoon.rim_color != [0.0; 3];
            material.shading == Shading::Mtoon && shines
        };
        let is_lit = has_rim(member) && matcap(member) == matcap(self.leader);
        has_rim(self.leader).then(|| Term::tinted(member, TextureSlot::Rim, Vec3::splat(f32::from(is_lit))))
    }

    /// Gives a slot the `value` that all members have there, through its factor. For a pinned slot, that is 1.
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

/// What a material emits, or for an unlit one, all of its colour.
fn glow(material: &Material) -> Vec3 {
    if material.shading == Shading::Unlit { Vec3::from_slice(&material.base_color) } else { material.emissive.into() }
}
