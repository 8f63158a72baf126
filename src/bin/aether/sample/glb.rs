//! Writes a binary glTF file.

use serde_json::{Value, json};

/// A number that an accessor can hold.
pub trait Component: bytemuck::Pod + Into<f64> {
    /// glTF's `componentType`.
    const TYPE: u32;
}

macro_rules! components {
    ($($number:ty: $code:literal),+) => {
        $(impl Component for $number {
            const TYPE: u32 = $code;
        })+
    };
}

components!(i8: 5120, u8: 5121, i16: 5122, u16: 5123, u32: 5125, f32: 5126);

/// The bytes of a file's header and of its two chunks' headers.
const HEADER_BYTES: usize = 12 + 2 * 8;

/// A glTF document and its one buffer.
#[derive(Clone)]
pub struct Glb {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Glb {
    pub fn new() -> Self {
        Self { json: json!({"asset": {"version": "2.0", "generator": "aether-avatar"}}), binary: Vec::new() }
    }

    /// Appends `item` to the top-level array `section`, which is created if need be, and returns the item's index.
    pub fn push(&mut self, section: &str, item: Value) -> usize {
        match &mut self.json[section] {
            Value::Array(items) => {
                items.push(item);
                items.len() - 1
            }
            absent => {
                *absent = json!([item]);
                0
            }
        }
    }

    /// Appends `bytes` to the buffer as a new buffer view, and returns its index.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}))
    }

    /// Adds an accessor with its bounds and a new buffer view, and returns its index. An `N` of 16 is a matrix.
    pub fn accessor<T: Component, const N: usize>(&mut self, elements: &[[T; N]]) -> usize {
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            width => format!("VEC{width}"),
        };
        let bound = |pick: fn(f64, f64) -> f64| -> Vec<Option<f64>> {
            (0..N).map(|component| elements.iter().map(|element| element[component].into()).reduce(pick)).collect()
        };
        let view = self.view(bytemuck::cast_slice(elements));
        let accessor = json!({
            "bufferView": view, "componentType": T::TYPE, "count": elements.len(), "type": kind,
            "min": bound(f64::min), "max": bound(f64::max),
        });
        self.push("accessors", accessor)
    }

    /// Packs the file. It declares the buffer unless the document already declares its buffers.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"].is_null() && !self.binary.is_empty() {
            json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        }
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let version = word(2);
        let file_length = word(HEADER_BYTES + text.len() + self.binary.len());
        let header = [*b"glTF", version, file_length];
        let json_header = [word(text.len()), *b"JSON"];
        let binary_header = [word(self.binary.len()), *b"BIN\0"];
        [header.as_flattened(), json_header.as_flattened(), &text, binary_header.as_flattened(), &self.binary].concat()
    }
}
