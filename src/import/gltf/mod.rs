//! glTF 2.0. The `gltf` crate gives the container and the schema; every index and byte is checked here.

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
pub(super) use self::material::emissive_strength;
pub(super) use self::scene::Scene;
use super::json::{Loose, section};
use crate::error::{Result, error};
use crate::model::{Allowance, LoadLimits};

/// A parsed file, in its own space.
pub(super) struct Document<'a> {
    /// For extensions and materials, which are read loosely.
    pub json: Value,
    pub allowance: &'a Allowance,
    pub nodes: Vec<schema::Node>,
    meshes: Vec<schema::Mesh>,
    skins: Vec<schema::Skin>,
    accessors: Vec<schema::Accessor>,
    buffers: Buffers<'a>,
    /// The elements of the accessors that were made for Draco's data, by accessor.
    decoded: HashMap<usize, Vec<u8>>,
    /// Whether `KHR_mesh_quantization` lets attributes be integers.
    quantized: bool,
}

impl<'a> Document<'a> {
    pub fn parse(
        text: &str,
        binary: Option<&'a [u8]>,
        files: &'a [(&'a str, &'a [u8])],
        allowance: &'a Allowance,
    ) -> Result<Self> {
        let json = container::parse(text, allowance)?;
        LoadLimits::check("nodes", json["nodes"].list().len() as u64, allowance.limits.nodes)?;
        let mut listed = ["extensionsUsed", "extensionsRequired"].into_iter().flat_map(|key| json[key].list());
        let mut document = Self {
            decoded: HashMap::new(),
            quantized: listed.any(|name| name == "KHR_mesh_quantization"),
            nodes: section(&json, "nodes")?,
            meshes: section(&json, "meshes")?,
            skins: section(&json, "skins")?,
            accessors: section(&json, "accessors")?,
            buffers: Buffers::new(&json, binary, files, allowance)?,
            allowance,
            json,
        };
        document.decode_draco()?;
        Ok(document)
    }
}

/// `items[index]`, or an error that says who asked for what.
fn item<'a, T>(items: &'a [T], index: usize, kind: &str, user: impl std::fmt::Display) -> Result<&'a T> {
    items
        .get(index)
        .ok_or_else(|| error!(InvalidData, "{user} is {kind} {index}, but the file has only {}", items.len()))
}
