//! Imports glTF 2.0. The `gltf` crate gives only the container and the schema, and every index and byte is checked
//! here.

mod accessor;
mod animation;
mod buffers;
mod compression;
mod container;
mod draco;
mod extensions;
mod frames;
mod material;
mod mesh;
mod morph;
mod primitive;
mod scene;
mod skin;
mod texture;

use std::collections::HashMap;

use gltf::json as schema;
use serde_json::Value;

pub(super) use self::animation::read as read_clips;
use self::buffers::Buffers;
pub(super) use self::buffers::external_files;
pub(super) use self::container::Container;
pub(super) use self::material::{MAX_RENDER_QUEUE_OFFSET, emissive_strength};
pub(super) use self::scene::Scene;
use super::json::{LenientJson, typed_array};
use crate::error::{Result, error};
use crate::model::{LoadBudget, LoadLimits};

/// A parsed glTF file, in the file's space. Its indices are not checked until they are used.
pub(super) struct Document<'a> {
    /// The whole JSON, from which extensions, materials and animations are read leniently.
    pub json: Value,
    pub budget: &'a LoadBudget,
    pub nodes: Vec<schema::Node>,
    meshes: Vec<schema::Mesh>,
    skins: Vec<schema::Skin>,
    accessors: Vec<schema::Accessor>,
    buffers: Buffers<'a>,
    /// The bytes of the accessors that were added for decoded Draco meshes, by accessor index.
    draco_accessor_bytes: HashMap<usize, Vec<u8>>,
    /// Whether `KHR_mesh_quantization` lets attributes be integers.
    is_quantized: bool,
}

impl<'a> Document<'a> {
    /// Parses the JSON, loads the buffers and decodes any Draco meshes.
    ///
    /// `binary` is a GLB's binary chunk, and `files` are the external files with their names.
    pub fn parse(
        text: &str,
        binary: Option<&'a [u8]>,
        files: &'a [(&'a str, &'a [u8])],
        budget: &'a LoadBudget,
    ) -> Result<Self> {
        let json = container::parse(text, budget)?;
        LoadLimits::check("nodes", json["nodes"].list().len() as u64, budget.limits.nodes)?;
        let mut extension_names = ["extensionsUsed", "extensionsRequired"].into_iter().flat_map(|key| json[key].list());
        let mut document = Self {
            draco_accessor_bytes: HashMap::new(),
            is_quantized: extension_names.any(|name| name == "KHR_mesh_quantization"),
            nodes: typed_array(&json, "nodes")?,
            meshes: typed_array(&json, "meshes")?,
            skins: typed_array(&json, "skins")?,
            accessors: typed_array(&json, "accessors")?,
            buffers: Buffers::new(&json, binary, files, budget)?,
            budget,
            json,
        };
        document.decode_draco()?;
        Ok(document)
    }
}

/// Returns `items[index]`, or an error such as "the skin of node 2 is skin 5, but the file has only 1". There, `usage`
/// is "the skin of node 2" and `kind` is "skin".
fn item<'a, T>(items: &'a [T], index: usize, kind: &str, usage: impl std::fmt::Display) -> Result<&'a T> {
    items
        .get(index)
        .ok_or_else(|| error!(InvalidData, "{usage} is {kind} {index}, but the file has only {}", items.len()))
}
