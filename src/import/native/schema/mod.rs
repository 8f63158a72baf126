//! The JSON manifest of `.aavatar` version 1. It has its own types, so that changing a runtime type cannot change the
//! format. `stored.rs` explains the `object!` and `choice!` declarations.
//!
//! Keys are written in the order in which they are declared. A new key must be optional and left out when it is empty,
//! as with `#[serde(default, skip_serializing_if = "Vec::is_empty")]`.

mod clip;
mod face;
mod geometry;
mod material;
mod meta;
mod secondary;
mod skeleton;
mod stored;

use self::stored::{Stored, object};
use crate::model::{ModelData, Warnings};

/// Serialises the manifest. The arrays, the images' bytes and the atlas are not part of it.
pub(super) fn write(data: &ModelData) -> Vec<u8> {
    serde_json::to_vec(&Manifest::store(data)).expect("the manifest has only strings as keys")
}

/// Parses a manifest. The result is not validated, and its arrays, images' bytes and atlas are empty.
pub(super) fn read(text: &[u8]) -> serde_json::Result<ModelData> {
    serde_json::from_slice(text).map(Manifest::restore)
}

object! {
    #[serde(default)]
    Manifest stores ModelData {
        "meta" => meta: meta::Meta,
        "bones" => bones: Vec<skeleton::Bone>,
        "joints" => joints: Vec<skeleton::Joint>,
        "rigid_joints" => rigid_joints: u32,
        "humanoid" => humanoid: Option<skeleton::Humanoid>,
        "rest_pose" => rest_pose: skeleton::RestPose,
        "viewpoint" => viewpoint: Option<[f32; 3]>,
        "look_at" => look_at: face::LookAt,
        "geometry" => geometry: geometry::Geometry,
        "simplified" => simplified: Option<geometry::Geometry>,
        "materials" => materials: Vec<material::Material>,
        "textures" => textures: Vec<material::Texture>,
        "images" => images: Vec<material::Image>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        "compressed_images" => compressed_images: Vec<material::CompressedImage>,
        "expressions" => expressions: Vec<face::Expression>,
        "springs" => springs: secondary::Springs,
        "constraints" => constraints: Vec<secondary::Constraint>,
        "clips" => clips: Vec<clip::Clip>,
        "warnings" => warnings: Vec<String>,
    }
    without { atlas }
}

/// A key that is absent from the manifest takes its value from an empty model.
impl Default for Manifest {
    fn default() -> Self {
        Self::store(&ModelData::default())
    }
}

impl Stored<Warnings> for Vec<String> {
    fn store(warnings: &Warnings) -> Self {
        warnings.list().to_vec()
    }

    fn restore(self) -> Warnings {
        Warnings::from_list(self)
    }
}
