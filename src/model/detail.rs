//! What a model has for the tiers beyond the first.

use std::collections::HashMap;

use glam::{Vec3A, Vec4};

use super::{Allowance, Caches, LoadLimits, LoadOptions, Model, ModelData};
use crate::error::{Error, Result, ensure, error};
use crate::lod::{AvatarLodTier, BillboardAtlas};
use crate::math::{Space, affine_from_rows, bounded};
use crate::memory::ensure_available;
use crate::mesh::{Geometry, Morph, span};
use crate::rating::Metric;
use crate::skeleton::{HumanBone, Rig};
use crate::skinning::Skin;

/// The eye height, in metres, of the avatar for which the tiers' distances are given.
pub(crate) const USUAL_HEIGHT: f32 = 1.6;

/// How large a model is at rest, in metres, and its colour as far as its materials tell.
#[derive(Debug)]
pub(crate) struct Figure {
    /// Of its eyes, or for a model that has none, its extent.
    pub height: f32,
    /// The same, but no more than its mesh reaches: a bone high above the mesh does not make it look larger.
    pub drawn_height: f32,
    /// Of its eyes, as packets measure it.
    pub nominal_height: f32,
    /// Of its hips above its root, and above its soles. Both are 0 for a model that is no humanoid.
    pub hips_height: f32,
    pub leg: f32,
    /// The furthest that it goes from its root.
    pub reach: f32,
    pub color: [f32; 3],
}

impl Figure {
    /// Also checks that a stored mesh or atlas is no larger than the model that was rated. `data` is in `space`.
    pub(super) fn new(data: &ModelData, rig: &Rig, skins: &[Skin], space: Space) -> Result<Self> {
        let outward = space.outward();
        let palette = rig.rest_palette();
        let at_rest = |joint: usize| outward.affine(&palette[joint]);
        let bounds: Vec<[Vec3A; 2]> =
            skins.iter().map(|skin| skin.boxes.bounds(at_rest).map(|corner| corner / outward.units)).collect();
        let [low, high] = bounds[0];
        let (extent, reach) = ((high - low).max_element(), low.abs().max(high.abs()).length());
        let is_within =
            |own: &[Vec3A; 2]| own[0] == own[1] || (low - own[0]).max(own[1] - high).max_element() <= 0.25 * extent;
        ensure!(bounds[1..].iter().all(is_within), InvalidData, "the simplified mesh reaches well beyond the full one");
        if let Some(BillboardAtlas { framing, .. }) = data.atlas.get() {
            let is_usable = (0.0..=4.0 * reach).contains(&framing.side) && framing.middle.abs() <= 2.0 * reach;
            ensure!(
                is_usable && bounded(&framing.color),
                InvalidData,
                "the billboard is NaN, or much larger than the model"
            );
        }
        let tint = |material: u32| Vec4::from(data.materials[material as usize].base_color).with_w(1.0);
        let tints =
            data.geometry.submeshes.iter().map(|own| own.material.map_or(Vec4::ONE, tint) * own.indices.len() as f32);
        let total: Vec4 = tints.sum::<Vec4>() + 1e-3;
        let height = rig
            .humanoid
            .as_ref()
            .map_or(if extent > 0.0 { extent } else { USUAL_HEIGHT }, |humanoid| humanoid.eye_height());
        let nominal_height = rig.humanoid.as_ref().map_or(height, |humanoid| humanoid.nominal_height);
        let hips_height = rig.humanoid.as_ref().map_or(0.0, |humanoid| humanoid.positions[HumanBone::Hips].y);
        let leg = rig.humanoid.as_ref().map_or(0.0, |humanoid| humanoid.build.leg);
        let drawn_height = if reach > 0.0 { height.min(reach) } else { height };
        Ok(Self {
            height,
            drawn_height,
            nominal_height,
            hips_height,
            leg,
            reach,
            color: (total / total.w).truncate().into(),
        })
    }
}

impl ModelData {
    /// Checks the simplified mesh that a file or a host has brought, if any.
    pub(super) fn check_simplified(&self) -> Result<()> {
        let full = &self.geometry;
        if let Some(small) = &self.simplified {
            let shape = |own: &Geometry| {
                own.meshes.iter().map(|mesh| (mesh.submeshes.clone(), mesh.morphs.clone())).collect::<Vec<_>>()
            };
            let materials =
                small.submeshes.iter().map(|own| own.material).eq(full.submeshes.iter().map(|own| own.material));
            ensure!(
                shape(small) == shape(full) && materials,
                InvalidData,
                "the simplified mesh has other meshes, materials or morphs than the full one"
            );
            let sizes = |own: &Geometry| [own.vertices.len(), own.indices.len(), own.deltas.len()];
            let is_smaller = sizes(small).into_iter().zip(sizes(full)).all(|(small, full)| small <= full);
            ensure!(
                is_smaller,
                InvalidData,
                "the simplified mesh has more vertices, triangles or morph deltas than the full one"
            );
            small.validate(self.joints.len(), self.materials.len())?;
        }
        Ok(())
    }

    /// Makes a simplified mesh if there is none and the load has room for one.
    pub(super) fn prepare_simplified(&mut self, rig: &Rig, options: &LoadOptions<'_>, allowance: &Allowance) {
        if self.simplified.is_none() && !options.skip_simplifying && !self.geometry.indices.is_empty() {
            self.simplified = self.simplify(rig, allowance);
        }
        self.simplified.iter_mut().for_each(|small| small.split_by_view(&rig.head_joints));
    }

    #[cfg(not(feature = "meshopt"))]
    fn simplify(&self, _: &Rig, _: &Allowance) -> Option<Geometry> {
        None
    }

    #[cfg(feature = "meshopt")]
    fn simplify(&self, rig: &Rig, allowance: &Allowance) -> Option<Geometry> {
        /// Larger meshes are far past any rating, and would take seconds.
        const MAX_TRIANGLES: usize = 300_000;
        /// Of working memory and results, for each vertex and index.
        const BYTES: usize = 200;
        let full = &self.geometry;
        let bytes = ((full.vertices.len() + full.indices.len()) * BYTES + size_of_val(&full.deltas[..])) as u64;
        // The simplified mesh's morphs may need as much as the full one's.
        let still_needed = 2 * crate::skinning::MorphPatches::byte_count(full);
        let has_room = bytes <= allowance.remaining().saturating_sub(still_needed) / 2;
        (full.indices.len() <= 3 * MAX_TRIANGLES && has_room && allowance.spend_bytes(bytes, "simplifying").is_ok())
            .then(|| crate::lod::simplify(full, rig, self.essential_morphs()))
    }
}

impl Model {
    /// The same model with its simplified mesh in place of the full one, for reading and drawing. It has the same bones,
    /// joints, meshes, submeshes and morphs. With no such mesh, it is the model itself.
    pub fn simplified(&self) -> Self {
        self.at(AvatarLodTier::Simplified)
    }

    /// The index of a tier's skin.
    pub(crate) fn level(&self, tier: AvatarLodTier) -> usize {
        (tier as usize).min(self.0.skins.len() - 1)
    }

    pub(crate) fn at(&self, tier: AvatarLodTier) -> Self {
        Self(self.0.clone(), self.level(tier))
    }

    pub(crate) fn geometry_at(&self, level: usize) -> &Geometry {
        self.0.data.simplified.as_ref().filter(|_| level > 0).unwrap_or(&self.0.data.geometry)
    }

    /// A copy whose simplified mesh is that of `other`, which is the same avatar with fewer triangles: the same meshes and
    /// submeshes in the same order, bound alike to bones of the same names. Morphs go by name, and may be missing.
    ///
    /// # Errors
    /// `other` is in another space, does not match, or is larger.
    pub fn with_simplified(&self, other: &Self) -> Result<Self, Error> {
        ensure!(self.space() == other.space(), SpaceMismatch, "the two models were loaded in different spaces");
        let (full, mut small) = (&self.0.data.geometry, other.geometry().clone());
        let submeshes = |own: &Geometry| own.meshes.iter().map(|mesh| mesh.submeshes.len()).collect::<Vec<_>>();
        ensure!(
            submeshes(full) == submeshes(&small),
            InvalidData,
            "the simplified model has other meshes or submeshes than the full one"
        );
        let joints = self.match_joints(other);
        for vertex in &mut small.vertices {
            for joint in &mut vertex.bone_indices {
                let name = &other.bones()[other.joints()[usize::from(*joint)].bone as usize].name;
                *joint = joints[usize::from(*joint)]
                    .ok_or_else(|| error!(InvalidData, "the full model has no bone {name:?} that is bound alike"))?;
            }
        }
        small.submeshes.iter_mut().zip(&full.submeshes).for_each(|(own, full)| own.material = full.material);
        let (morphs, deltas) = (std::mem::take(&mut small.morphs), std::mem::take(&mut small.deltas));
        for (mesh, full_mesh) in small.meshes.iter_mut().zip(&full.meshes) {
            let mut named: HashMap<_, _> =
                morphs[span(&mesh.morphs)].iter().map(|own| (&own.name, span(&own.deltas))).collect();
            for morph in &full.morphs[span(&full_mesh.morphs)] {
                let first = small.deltas.len() as u32;
                small.deltas.extend(&deltas[named.remove(&morph.name).unwrap_or(0..0)]);
                small.morphs.push(Morph { deltas: first..small.deltas.len() as u32, ..morph.clone() });
            }
            (mesh.morphs, mesh.audience) = (full_mesh.morphs.clone(), full_mesh.audience);
        }
        self.rebuilt(self.space(), |data| data.simplified = Some(small))
    }

    /// For each of the other's joints, its own.
    fn match_joints(&self, other: &Self) -> Vec<Option<u16>> {
        let mut named = HashMap::<_, Vec<_>>::new();
        for (index, joint) in self.joints().iter().enumerate() {
            named.entry(&self.bones()[joint.bone as usize].name).or_default().push((index as u16, joint));
        }
        let find = |theirs: &crate::skeleton::Joint| {
            let bind = affine_from_rows(&theirs.inverse_bind);
            let alike = named.get(&other.bones()[theirs.bone as usize].name)?.iter().filter(|own| {
                affine_from_rows(&own.1.inverse_bind).abs_diff_eq(bind, 1e-3 * bind.translation.length().max(1.0))
            });
            alike.min_by_key(|own| own.1.bone != theirs.bone).map(|own| own.0)
        };
        other.joints().iter().map(find).collect()
    }

    /// A changed copy, validated again.
    pub(crate) fn rebuilt(&self, space: Space, change: impl FnOnce(&mut ModelData)) -> Result<Self> {
        ensure_available(self.stats().get(Metric::SizeMib) << 20, "a copy of the model")?;
        let mut data = self.0.data.clone();
        change(&mut data);
        data.convert(&self.space().inward());
        Self::derived(data, LoadOptions { space, skip_simplifying: true, ..LoadOptions::default() })
    }

    /// From data in the library's space that was made of a loaded model's, and so is held to no limits.
    pub(crate) fn derived(data: ModelData, options: LoadOptions<'_>) -> Result<Self> {
        let options = LoadOptions { limits: LoadLimits::NONE, ..options };
        Self::new(data, Caches::default(), &options, &Allowance::new(options.limits))
    }

    /// Its billboard's pictures, once [`Self::bake_atlas`] has made them or a file has brought them.
    pub fn atlas(&self) -> Option<&BillboardAtlas> {
        self.0.data.atlas.get()
    }
}
