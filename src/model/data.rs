//! A model as plain data, which every source produces and one function validates.

use std::sync::OnceLock;

use super::stats::texel_count;
use super::{LoadLimits, LoadOptions, Meta, Warnings, short_name};
use crate::animation::Clip;
use crate::blend::{Expression, LookAt};
use crate::error::{Result, ensure};
use crate::lod::BillboardAtlas;
use crate::math::{Basis, affine_from_rows, affine_rows};
use crate::mesh::{Geometry, Image, Material, Texture};
use crate::secondary::{NodeConstraint, Springs, sort_constraints};
use crate::shading::CompressedImage;
use crate::skeleton::{Hierarchy, HumanoidMap, Joint, RestPose, Rig, RigBone};

/// Vertices name their joints in 16 bits.
const MAX_JOINTS: u64 = 1 << 16;

/// A frame visits each of these, and no budget counts them. Real avatars have hundreds.
const MAX_MORPHS: u64 = 1 << 14;
const MAX_EXPRESSIONS: u64 = 1 << 12;
const MAX_BINDS: u64 = 1 << 16;
/// Ordering these, and listing each spring's colliders, would take long. No default rating allows nearly as many.
const MAX_CONSTRAINTS: u64 = 1 << 12;
const MAX_COLLISION_CHECKS: u64 = 1 << 22;

/// A decoder that holds an image whole may take this much for each texel that the rating counts, and the second in any case.
const DECODER_BYTES_PER_TEXEL: u64 = 15;
const FREE_DECODER_BYTES: u64 = 160 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ModelData {
    pub meta: Meta,
    pub bones: Vec<RigBone>,
    pub joints: Vec<Joint>,
    /// How many of the last joints only carry a rigid mesh, and so are not a skin's bones.
    pub rigid_joints: u32,
    /// `None` until validation has guessed one.
    pub humanoid: Option<HumanoidMap>,
    pub rest_pose: RestPose,
    /// In the head's own frame, and always in the library's space.
    pub viewpoint: Option<[f32; 3]>,
    pub look_at: LookAt,
    pub geometry: Geometry,
    pub simplified: Option<Geometry>,
    /// In the library's space.
    pub atlas: OnceLock<BillboardAtlas>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub images: Vec<Image>,
    pub compressed_images: Vec<CompressedImage>,
    pub expressions: Vec<Expression>,
    pub springs: Springs,
    pub constraints: Vec<NodeConstraint>,
    pub clips: Vec<Clip>,
    pub warnings: Warnings,
}

impl LoadLimits {
    /// The bones as a hierarchy within these limits.
    pub(crate) fn hierarchy(&self, bones: Vec<RigBone>) -> Result<Hierarchy> {
        Self::check("nodes", bones.len() as u64, self.nodes)?;
        let hierarchy = Hierarchy::new(bones)?;
        Self::check("levels of node depth", hierarchy.depth as u64, self.depth)?;
        Ok(hierarchy)
    }
}

impl ModelData {
    /// Makes an expression of each morph's name, for a source that has no expressions of its own.
    pub fn express_morphs(&mut self) {
        self.expressions = Expression::from_morph_names(&self.geometry.morphs, MAX_EXPRESSIONS as usize);
    }

    /// Checks everything, completes the humanoid map and the images' sizes, and returns the rig.
    pub fn validate(&mut self, options: &LoadOptions<'_>) -> Result<Rig> {
        self.shorten_texts();
        let (limits, geometry) = (&options.limits, &self.geometry);
        for (what, count, limit) in [
            ("vertices", geometry.vertices.len(), limits.vertices),
            ("triangles", geometry.indices.len() / 3, limits.triangles),
            ("morph deltas", geometry.deltas.len(), limits.morph_deltas),
            ("morph targets", geometry.morphs.len(), MAX_MORPHS),
            ("joints", self.joints.len(), MAX_JOINTS),
            ("node constraints", self.constraints.len(), MAX_CONSTRAINTS),
            ("expressions", self.expressions.len(), MAX_EXPRESSIONS),
            ("expression binds", self.expressions.iter().map(Expression::bind_count).sum(), MAX_BINDS),
            (
                "expression tracks in one clip",
                self.clips.iter().map(|clip| clip.expression_names().count()).max().unwrap_or(0),
                MAX_EXPRESSIONS,
            ),
        ] {
            LoadLimits::check(what, count as u64, limit)?;
        }
        let hierarchy = limits.hierarchy(std::mem::take(&mut self.bones))?;
        self.bones.clone_from(&hierarchy.bones);

        let drawn = geometry.meshes.iter().filter(|mesh| !mesh.submeshes.is_empty()).count();
        ensure!(
            self.rigid_joints as usize <= drawn.min(self.joints.len()),
            InvalidData,
            "there are more rigid joints than meshes"
        );
        geometry.validate(self.joints.len(), self.materials.len())?;
        self.materials.iter().try_for_each(|material| material.validate(self.textures.len()))?;
        self.expressions
            .iter()
            .try_for_each(|expression| expression.validate(geometry.morphs.len(), self.materials.len()))?;
        self.springs.validate(hierarchy.len())?;
        self.springs.skip_empty_groups();
        LoadLimits::check("spring collision checks", self.springs.collision_checks(), MAX_COLLISION_CHECKS)?;
        self.constraints.iter().try_for_each(|constraint| constraint.validate(hierarchy.len()))?;
        self.clips.iter_mut().try_for_each(|clip| clip.validate(hierarchy.len(), geometry.morphs.len()))?;
        self.validate_images(limits)?;
        self.compressed_images.retain(|compressed| compressed.agrees_with(&self.images));
        ensure!(self.look_at.is_usable(), InvalidData, "a range of the gaze is NaN or huge");
        self.viewpoint = self.viewpoint.filter(|offset| crate::math::bounded(offset));

        let mut map = self.humanoid.unwrap_or_else(|| self.guess_humanoid(&hierarchy, options));
        map.correct(options.human_bones);
        self.check_t_pose(&hierarchy, &map);
        self.humanoid = Some(map);
        let rig = Rig::new(hierarchy, &self.joints, map, self.rest_pose, self.viewpoint)?;
        self.warn_about_humanoid(&rig);
        self.warn_about_face(&rig);
        self.geometry.split_by_view(&rig.head_joints);
        if sort_constraints(&mut self.constraints, &rig.hierarchy) > 0 {
            self.warnings.add("node constraints that depend on a cycle are left out");
        }
        Ok(rig)
    }

    fn validate_images(&mut self, limits: &LoadLimits) -> Result<()> {
        let mut named = self.textures.iter().filter_map(|texture| texture.image).chain(self.meta.thumbnail);
        ensure!(
            named.all(|image| (image as usize) < self.images.len()),
            InvalidData,
            "a texture or the thumbnail names an absent image"
        );
        let mut is_data = vec![None; self.images.len()];
        for (slot, binding) in self.materials.iter().flat_map(|material| &material.textures) {
            if let Some(image) = self.textures.get(binding.texture as usize).and_then(|texture| texture.image) {
                *is_data[image as usize].get_or_insert(true) &= !slot.is_color();
            }
        }
        let drawn = self.drawn_images();
        for (index, image) in self.images.iter_mut().enumerate() {
            image.read_header();
            image.decoding.is_data = is_data[index].unwrap_or(false);
            let rated_texels = if drawn.contains(&(index as u32)) { texel_count(image) } else { 0 };
            let by_rating = rated_texels.saturating_mul(DECODER_BYTES_PER_TEXEL).max(FREE_DECODER_BYTES);
            image.decoding.memory_limit = Some(image.memory_limit().min(limits.decoded_bytes).min(by_rating));
            let side = image.size.map_or(0, |[width, height]| width.max(height));
            LoadLimits::check(&format!("texels along image {index}"), side.into(), limits.image_size)?;
            if !image.bytes.is_empty() && image.decodable_size().is_err() {
                let name = short_name(&image.name);
                self.warnings.add(format_args!(
                    "image {index} ({name:?}) is not a PNG or JPEG, and not WebP or KTX2 either; the host gets its bytes, but its texture is neutral"
                ));
            }
        }
        Ok(())
    }

    /// Rewrites all that a host can read in other axes and units.
    pub fn convert(&mut self, basis: &Basis) {
        if basis.is_identity() {
            return;
        }
        for bone in &mut self.bones {
            bone.rest = basis.transform(&bone.rest);
        }
        for joint in &mut self.joints {
            joint.inverse_bind = affine_rows(&basis.affine(&affine_from_rows(&joint.inverse_bind)));
        }
        [&mut self.geometry].into_iter().chain(&mut self.simplified).for_each(|geometry| geometry.convert(basis));
        self.materials.iter_mut().for_each(|material| material.convert(basis));
    }
}
