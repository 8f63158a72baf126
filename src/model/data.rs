//! A model as plain data, which every importer produces and [`ModelData::validate`] checks.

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

/// A frame visits every morph, expression and bind, and no rating limits them. Real avatars have hundreds.
const MAX_MORPHS: u64 = 1 << 14;
const MAX_EXPRESSIONS: u64 = 1 << 12;
const MAX_BINDS: u64 = 1 << 16;
/// Sorting more constraints than this, or listing more pairs of spring and collider, would make a load slow. The
/// default ratings allow far fewer.
const MAX_CONSTRAINTS: u64 = 1 << 12;
const MAX_COLLISION_CHECKS: u64 = 1 << 22;

/// A decoder that holds a whole image may use this much memory for each texel that the rating counted.
const DECODER_BYTES_PER_TEXEL: u64 = 15;
/// A decoder may use this much memory whatever the rating counted.
const FREE_DECODER_BYTES: u64 = 160 << 20;

/// All that a model stores. Importers produce it in the library's space, and [`Self::convert`] changes the space.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ModelData {
    pub meta: Meta,
    pub bones: Vec<RigBone>,
    pub joints: Vec<Joint>,
    /// How many joints at the end of `joints` only carry a rigid mesh. The rating does not count those as bones.
    pub rigid_joints: u32,
    /// `None` if the source declared no humanoid. Validation then guesses one, and leaves this `Some`.
    pub humanoid: Option<HumanoidMap>,
    pub rest_pose: RestPose,
    /// The viewpoint's offset in the head bone's frame. It is always in the library's space.
    pub viewpoint: Option<[f32; 3]>,
    pub look_at: LookAt,
    pub geometry: Geometry,
    /// The geometry of the simplified tier, with the same meshes, submeshes and morphs as `geometry`.
    pub simplified: Option<Geometry>,
    /// The billboard's pictures, once they are baked or loaded. They are always in the library's space.
    pub atlas: OnceLock<BillboardAtlas>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub images: Vec<Image>,
    /// Copies of images in GPU block formats, which the optimiser makes.
    pub compressed_images: Vec<CompressedImage>,
    pub expressions: Vec<Expression>,
    pub springs: Springs,
    pub constraints: Vec<NodeConstraint>,
    pub clips: Vec<Clip>,
    pub warnings: Warnings,
}

impl LoadLimits {
    /// Builds a hierarchy from `bones`. Fails if they form none, or if it has too many nodes or is too deep.
    pub(crate) fn hierarchy(&self, bones: Vec<RigBone>) -> Result<Hierarchy> {
        Self::check("nodes", bones.len() as u64, self.nodes)?;
        let hierarchy = Hierarchy::new(bones)?;
        Self::check("levels of node depth", hierarchy.depth as u64, self.depth)?;
        Ok(hierarchy)
    }
}

impl ModelData {
    /// Makes an expression for each distinct morph name, for a source that declares no expressions.
    pub fn make_expressions_from_morphs(&mut self) {
        self.expressions = Expression::from_morph_names(&self.geometry.morphs, MAX_EXPRESSIONS as usize);
    }

    /// Checks every count, index and number, and returns the rig.
    ///
    /// It also completes the data: it reads the images' headers, guesses a missing humanoid map, orders the triangles
    /// for the first-person view, sorts the constraints and adds warnings.
    pub fn validate(&mut self, options: &LoadOptions<'_>) -> Result<Rig> {
        let limits = &options.limits;
        self.shorten_texts();
        self.check_counts(limits)?;
        let hierarchy = limits.hierarchy(std::mem::take(&mut self.bones))?;
        self.bones.clone_from(&hierarchy.bones);

        self.validate_meshes()?;
        self.validate_motion(hierarchy.len())?;
        self.validate_images(limits)?;
        self.compressed_images.retain(|compressed| compressed.is_valid_for(&self.images));
        ensure!(self.look_at.is_usable(), InvalidData, "a range of the gaze is NaN or huge");
        self.viewpoint = self.viewpoint.filter(|offset| crate::math::are_bounded(offset));

        let mut map = self.humanoid.unwrap_or_else(|| self.guess_humanoid(&hierarchy, options));
        map.apply_overrides(options.human_bones);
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

    fn check_counts(&self, limits: &LoadLimits) -> Result<()> {
        let geometry = &self.geometry;
        let counts = [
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
        ];
        for (what, count, limit) in counts {
            LoadLimits::check(what, count as u64, limit)?;
        }
        Ok(())
    }

    /// Checks the geometry, the materials, and the expressions that change them.
    fn validate_meshes(&self) -> Result<()> {
        let geometry = &self.geometry;
        let drawn_meshes = geometry.meshes.iter().filter(|mesh| !mesh.submeshes.is_empty()).count();
        ensure!(
            self.rigid_joints as usize <= drawn_meshes.min(self.joints.len()),
            InvalidData,
            "there are more rigid joints than meshes"
        );
        geometry.validate(self.joints.len(), self.materials.len())?;
        for material in &self.materials {
            material.validate(self.textures.len())?;
        }
        for expression in &self.expressions {
            expression.validate(geometry.morphs.len(), self.materials.len())?;
        }
        Ok(())
    }

    /// Checks the springs, the constraints and the clips.
    fn validate_motion(&mut self, bone_count: usize) -> Result<()> {
        self.springs.validate(bone_count)?;
        self.springs.skip_empty_groups();
        LoadLimits::check("spring collision checks", self.springs.collision_checks(), MAX_COLLISION_CHECKS)?;
        for constraint in &self.constraints {
            constraint.validate(bone_count)?;
        }
        for clip in &mut self.clips {
            clip.validate(bone_count, self.geometry.morphs.len())?;
        }
        Ok(())
    }

    /// Checks the references to images, reads each image's size from its header, and sets how it may be decoded.
    fn validate_images(&mut self, limits: &LoadLimits) -> Result<()> {
        // On the bare iterator, the compiler compares an absent thumbnail's index and ignores the result, which
        // Valgrind reports. Collecting first avoids that.
        let referenced_images: Vec<u32> =
            self.textures.iter().filter_map(|texture| texture.image).chain(self.meta.thumbnail).collect();
        ensure!(
            referenced_images.iter().all(|&image| (image as usize) < self.images.len()),
            InvalidData,
            "a texture or the thumbnail names an absent image"
        );
        // Whether materials read each image only as numbers, such as normals. `None` if no material reads it.
        let mut is_data = vec![None; self.images.len()];
        for (slot, binding) in self.materials.iter().flat_map(|material| &material.textures) {
            if let Some(image) = self.textures.get(binding.texture as usize).and_then(|texture| texture.image) {
                *is_data[image as usize].get_or_insert(true) &= !slot.is_color();
            }
        }
        let drawn_images = self.drawn_images();
        for (index, image) in self.images.iter_mut().enumerate() {
            image.read_header();
            image.decoding.is_data = is_data[index].unwrap_or(false);
            let rated_texels = if drawn_images.contains(&(index as u32)) { texel_count(image) } else { 0 };
            let limit_by_rating = rated_texels.saturating_mul(DECODER_BYTES_PER_TEXEL).max(FREE_DECODER_BYTES);
            image.decoding.memory_limit = Some(image.memory_limit().min(limits.decoded_bytes).min(limit_by_rating));
            let longest_side = image.size.map_or(0, |[width, height]| width.max(height));
            LoadLimits::check(&format!("texels along image {index}"), longest_side.into(), limits.image_size)?;
            if !image.bytes.is_empty() && image.decodable_size().is_err() {
                let name = short_name(&image.name);
                self.warnings.add(format_args!(
                    "image {index} ({name:?}) is not a PNG or JPEG, and not WebP or KTX2 either; the host gets its bytes, but its texture is neutral"
                ));
            }
        }
        Ok(())
    }

    /// Converts what a host can read (bones, joints, geometry and materials) to other axes and units. Everything else
    /// stays as it is.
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
        self.geometry.convert(basis);
        if let Some(simplified) = &mut self.simplified {
            simplified.convert(basis);
        }
        for material in &mut self.materials {
            material.convert(basis);
        }
    }
}
