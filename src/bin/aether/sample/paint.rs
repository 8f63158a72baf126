//! The avatar's one texture: an atlas with a column for each paint, which is a vertical colour gradient.

use glam::Vec3;

/// A column of the texture. The variants are in the order of [`STOPS`].
#[derive(Clone, Copy)]
pub enum Paint {
    Skin,
    Hair,
    Sweater,
    Sleeve,
    Shorts,
    Leg,
    Boot,
    Scarf,
    ScarfTail,
    Ink,
    Iris,
    White,
    Mouth,
    Tongue,
    Blush,
    Brow,
}

const COLUMNS: u32 = 16;
const COLUMN_TEXELS: u32 = 16;
const HEIGHT: u32 = 256;

const SKIN: u32 = 0xf7cfae;
const TEAL: u32 = 0x2f9e9b;
const CREAM: u32 = 0xfbf1dc;
const GOLD: u32 = 0xf6b83c;
const NAVY: u32 = 0x33406b;

/// Each paint's gradient stops: a V from 0 at the top to 1, and an sRGB colour. Two stops at one V make a hard edge.
const STOPS: [&[(f32, u32)]; COLUMNS as usize] = [
    &[(0.0, SKIN)],
    &[(0.0, 0xc85a38), (0.35, 0xe27a48), (0.45, 0xf0965c), (0.55, 0xde7244), (1.0, 0xb84c34)],
    &[(0.19, 0x257f80), (0.19, TEAL), (0.5, TEAL), (0.5, CREAM), (0.59, CREAM), (0.59, TEAL)],
    &[(0.82, TEAL), (0.82, CREAM)],
    &[(0.0, NAVY)],
    &[(0.7, NAVY), (0.7, 0x5c6ca3)],
    &[(0.17, CREAM), (0.17, 0xd9553f), (0.84, 0xd9553f), (0.84, CREAM)],
    &[(0.0, GOLD)],
    &[(0.62, GOLD), (0.62, CREAM), (0.7, CREAM), (0.7, GOLD), (0.77, GOLD), (0.77, CREAM), (0.85, CREAM), (0.85, GOLD)],
    &[(0.0, 0x2e2030)],
    &[(0.3, 0x2e2030), (0.65, 0x1f7f86), (1.0, 0x6fe0cf)],
    &[(0.0, 0xffffff)],
    &[(0.0, 0x6e2630)],
    &[(0.0, 0xef7f86)],
    &[(0.0, 0xf7aa98)],
    &[(0.0, 0x9c4028)],
];

impl Paint {
    /// The UV in the middle of this paint's column, at `v`.
    pub fn uv(self, v: f32) -> [f32; 2] {
        [(self as u32 as f32 + 0.5) / COLUMNS as f32, v]
    }
}

/// The texture as a PNG file.
pub fn png() -> Vec<u8> {
    let rgb = |hex: u32| Vec3::from([16, 8, 0].map(|shift| f32::from((hex >> shift) as u8)));
    let image = image::RgbImage::from_fn(COLUMNS * COLUMN_TEXELS, HEIGHT, |x, y| {
        let stops = STOPS[(x / COLUMN_TEXELS) as usize];
        let v = y as f32 / HEIGHT as f32;
        let next = stops.partition_point(|&(stop_v, _)| stop_v <= v);
        let (above_v, above_color) = stops[next.saturating_sub(1)];
        let (below_v, below_color) = stops[next.min(stops.len() - 1)];
        let t = if below_v > above_v { (v - above_v) / (below_v - above_v) } else { 0.0 };
        image::Rgb(rgb(above_color).lerp(rgb(below_color), t).round().as_u8vec3().into())
    });
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).expect("writing to memory cannot fail");
    bytes.into_inner()
}
