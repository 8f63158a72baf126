//! A small generated file for tests to modify. It has [`person`]'s bones, and one mesh: a square on the face.

use aether_avatar::*;
use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::sample::glb::Component;
use super::{Glb, load, person};

// Indices of nodes. The bones come first, in the order of `person`.
pub const HIPS: usize = 0;
pub const HEAD: usize = 4;
pub const LEFT_UPPER_ARM: usize = 6;
pub const LEFT_HAND: usize = 8;
/// The node of the mesh, which follows the bones. So this is also the number of bones.
pub const FACE: usize = 19;

/// The corners of the mesh, in metres.
pub const SQUARE: [[f32; 3]; 4] = [[0.0, 1.5, 0.1], [0.2, 1.5, 0.1], [0.0, 1.7, 0.1], [0.2, 1.7, 0.1]];
/// What the morph `open` adds to the first corner.
pub const OPENING: [f32; 3] = [0.0, -0.05, 0.0];

/// The figure as plain glTF. The square is skinned to the head.
pub fn figure() -> Glb {
    facing(1.0)
}

/// The figure as VRM 1.0.
pub fn vrm1() -> Glb {
    let mut file = figure();
    let bones = person().bone_names.into_iter().enumerate().map(|(node, name)| (name, json!({"node": node})));
    file.json["extensions"]["VRMC_vrm"] =
        json!({"specVersion": "1.0", "humanoid": {"humanBones": bones.collect::<Value>()}});
    file
}

/// The figure as VRM 0.x, which faces -Z.
pub fn vrm0() -> Glb {
    let mut file = facing(-1.0);
    let bones = person().bone_names.into_iter().enumerate().map(|(node, name)| json!({"bone": name, "node": node}));
    file.json["extensions"]["VRM"] = json!({"humanoid": {"humanBones": bones.collect::<Value>()}});
    file
}

/// The figure, facing +Z if `sign` is 1 and -Z if it is -1.
fn facing(sign: f32) -> Glb {
    let mut file = Glb::new();
    let person = person();
    let in_file = |point: [f32; 3]| Vec3::from(point) * Vec3::new(sign, 1.0, sign);
    for (index, (bone, name)) in person.bones.iter().zip(&person.bone_names).enumerate() {
        let parent_position = bone.parent.map_or(Vec3::ZERO, |parent| in_file(person.bones[parent].position));
        let offset = in_file(bone.position) - parent_position;
        let children: Vec<_> = (0..FACE).filter(|&child| person.bones[child].parent == Some(index)).collect();
        file.push("nodes", json!({"name": name, "translation": offset.to_array(), "children": children}));
    }
    let inverse_bind = |bone: &Bone| Mat4::from_translation(-in_file(bone.position)).to_cols_array();
    let binds: Vec<_> = person.bones.iter().map(inverse_bind).collect();
    let skin = json!({"joints": (0..FACE).collect::<Vec<_>>(), "inverseBindMatrices": file.accessor(&binds)});
    let primitive = json!({
        "indices": file.accessor(&[[0_u16], [1], [2], [2], [1], [3]]),
        "targets": [{"POSITION": file.accessor(&[OPENING, [0.0; 3], [0.0; 3], [0.0; 3]])}],
    });
    file.push("skins", skin);
    file.push("meshes", json!({"name": "Face", "primitives": [primitive], "extras": {"targetNames": ["open"]}}));
    file.push("nodes", json!({"mesh": 0, "skin": 0}));
    file.push("scenes", json!({"nodes": [HIPS, FACE]}));
    file.attribute("POSITION", &SQUARE.map(|corner| in_file(corner).to_array()));
    file.attribute("NORMAL", &[[0.0, 0.0, sign]; 4]);
    file.attribute("JOINTS_0", &[[HEAD as u8, 0, 0, 0]; 4]);
    file.attribute("WEIGHTS_0", &[[1.0_f32, 0.0, 0.0, 0.0]; 4]);
    file
}

impl Glb {
    pub fn load(&self) -> Result<Model, Error> {
        load(&self.to_bytes())
    }

    /// Loads the file, which must be valid.
    #[track_caller]
    pub fn model(&self) -> Model {
        self.load().unwrap()
    }

    /// Applies `change`, and returns the file.
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// The JSON of the square's primitive.
    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Replaces an attribute of the square, and returns its accessor.
    pub fn attribute<T: Component, const N: usize>(&mut self, name: &str, elements: &[[T; N]]) -> &mut Value {
        let accessor = self.accessor(elements);
        self.primitive()["attributes"][name] = accessor.into();
        &mut self.json["accessors"][accessor]
    }

    /// Adds a node below `parent`, or as a root of the scene, and returns its index.
    pub fn node(&mut self, parent: Option<usize>, node: Value) -> usize {
        let index = self.push("nodes", node);
        let list = match parent {
            Some(parent) => &mut self.json["nodes"][parent]["children"],
            None => &mut self.json["scenes"][0]["nodes"],
        };
        append(list, index.into());
        index
    }

    /// Adds a channel to the first animation, which is created if need be. `path` and `interpolation` are glTF's words.
    pub fn animate<T: Component, const N: usize>(
        &mut self,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[[T; N]],
    ) {
        let input = self.accessor(times.as_chunks::<1>().0);
        let output = self.accessor(values);
        self.json["accessors"][output]["normalized"] = (T::TYPE != f32::TYPE).into();
        if self.json["animations"].is_null() {
            self.push("animations", json!({"name": "Wave"}));
        }
        let animation = &mut self.json["animations"][0];
        let sampler = append(
            &mut animation["samplers"],
            json!({"input": input, "output": output, "interpolation": interpolation}),
        );
        append(&mut animation["channels"], json!({"sampler": sampler, "target": {"node": node, "path": path}}));
    }

    /// The file as the text of a `.gltf` whose buffer is at `uri`.
    pub fn to_text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"uri": uri, "byteLength": self.binary.len()}]);
        serde_json::to_string_pretty(&json).unwrap()
    }
}

/// Appends to an array that may be absent, and returns the index.
pub fn append(list: &mut Value, item: Value) -> usize {
    let mut items = list.as_array().cloned().unwrap_or_default();
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}

/// Removes a key that must be present, and returns its value.
pub fn remove(object: &mut Value, key: &str) -> Value {
    object.as_object_mut().unwrap().remove(key).unwrap()
}

/// The text as other editors might save it: in UTF-16, or with a byte order mark, CRLF, tabs or blank lines.
pub fn untidy(text: &str) -> Vec<Vec<u8>> {
    let variants = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace("  ", "\t").replace(": ", ":\t"),
        format!("\n \n{}\n\n", text.replace('\n', " \n\n")),
    ];
    let with_byte_order_mark = &variants[0];
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| with_byte_order_mark.encode_utf16().flat_map(to_bytes).collect();
    let mut files: Vec<Vec<u8>> = vec![utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    files.extend(variants.map(String::into_bytes));
    files
}

/// The start of a square PNG, with no texels to decode.
pub fn png_header(side: u32) -> Vec<u8> {
    [&b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR"[..], &side.to_be_bytes(), &side.to_be_bytes(), &[8, 6, 0, 0, 0]].concat()
}
