//! The avatar's one texture: a column for each paint, which may change from top to bottom.

use glam::Vec3;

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

/// For each paint, its sRGB colour at heights from 0 to 1. Two stops at one height make an edge.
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
    /// The UV of this paint at a height from 0 to 1.
    pub fn uv(self, height: f32) -> [f32; 2] {
        [(self as u32 as f32 + 0.5) / COLUMNS as f32, height]
    }
}

/// The texture as a PNG file.
pub fn png() -> Vec<u8> {
    let rgb = |hex: u32| Vec3::from([16, 8, 0].map(|shift| f32::from((hex >> shift) as u8)));
    let image = image::RgbImage::from_fn(COLUMNS * COLUMN_TEXELS, HEIGHT, |x, y| {
        let (stops, height) = (STOPS[(x / COLUMN_TEXELS) as usize], y as f32 / HEIGHT as f32);
        let next = stops.partition_point(|stop| stop.0 <= height);
        let (above, below) = (stops[next.saturating_sub(1)], stops[next.min(stops.len() - 1)]);
        let share = if below.0 > above.0 { (height - above.0) / (below.0 - above.0) } else { 0.0 };
        image::Rgb(rgb(above.1).lerp(rgb(below.1), share).round().as_u8vec3().into())
    });
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).expect("writing to memory cannot fail");
    bytes.into_inner()
}
