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

/// A document and its one buffer.
#[derive(Clone)]
pub struct Glb {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Glb {
    pub fn new() -> Self {
        Self { json: json!({"asset": {"version": "2.0", "generator": "aether-avatar"}}), binary: Vec::new() }
    }

    /// Appends to one of the document's arrays, and returns the index.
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

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}))
    }

    pub fn accessor<T: Component, const N: usize>(&mut self, elements: &[[T; N]]) -> usize {
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            width => format!("VEC{width}"),
        };
        let bound = |pick: fn(f64, f64) -> f64| -> Vec<Option<f64>> {
            (0..N).map(|place| elements.iter().map(|element| element[place].into()).reduce(pick)).collect()
        };
        let view = self.view(bytemuck::cast_slice(elements));
        let accessor = json!({
            "bufferView": view, "componentType": T::TYPE, "count": elements.len(), "type": kind,
            "min": bound(f64::min), "max": bound(f64::max),
        });
        self.push("accessors", accessor)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"].is_null() && !self.binary.is_empty() {
            json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        }
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let size = |bytes: usize| (bytes as u32).to_le_bytes();
        let total = size(28 + text.len() + self.binary.len());
        [
            b"glTF",
            &size(2),
            &total,
            &size(text.len()),
            b"JSON",
            &text[..],
            &size(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }
}
