//! A box filter that takes an image a row at a time, so that the full-size image is never in memory.
//!
//! Each output texel is the mean of the area that it covers, in linear light. Where alpha is coverage, colours are
//! weighted by it, so that the colour of transparent texels does not darken an edge.

use std::sync::LazyLock;

use glam::Vec4;

use crate::math::{linear_to_srgb, srgb_to_linear};

/// The weight of a transparent texel's colour, which matters only where all the texels are transparent.
const TRANSPARENT_WEIGHT: f32 = 1e-6;
/// Steps of the table that encodes sRGB. It is indexed by a square root, which gives the darks enough of them.
const ENCODING_STEPS: usize = 4096;

static SRGB_LEVELS: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| srgb_to_linear(level as f32 / 255.0)));
static LINEAR_LEVELS: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|level| level as f32 / 255.0));
static SRGB_ENCODING: LazyLock<[u8; ENCODING_STEPS]> = LazyLock::new(|| {
    std::array::from_fn(|step| to_byte(linear_to_srgb(((step as f32 + 0.5) / ENCODING_STEPS as f32).powi(2))))
});

/// A table of the linear value, from 0 to 1, of each byte of a colour channel.
pub(crate) fn to_linear(is_srgb: bool) -> &'static [f32; 256] {
    if is_srgb { &SRGB_LEVELS } else { &LINEAR_LEVELS }
}

fn to_byte(level: f32) -> u8 {
    (level * 255.0 + 0.5) as u8
}

/// Encodes linear RGBA from 0 to 1 as bytes. Alpha is never sRGB.
#[inline]
pub(crate) fn to_texel(linear: Vec4, is_srgb: bool) -> [u8; 4] {
    let mut texel = linear.to_array().map(to_byte);
    if is_srgb {
        let table = &*SRGB_ENCODING;
        let steps = linear.truncate().map(f32::sqrt) * ENCODING_STEPS as f32;
        texel[..3].copy_from_slice(&steps.to_array().map(|step| table[(step as usize).min(ENCODING_STEPS - 1)]));
    }
    texel
}

/// How an image's texels are averaged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Averaging {
    pub is_srgb: bool,
    /// Whether colours are weighted by alpha, which is right if alpha is coverage, and wrong if it is unused or data.
    pub weights_by_alpha: bool,
}

impl Averaging {
    /// For a picture with transparency.
    pub const COVERED_COLOR: Self = Self { is_srgb: true, weights_by_alpha: true };
}

/// The weighted sum of the source texels that an output texel covers.
#[derive(Clone, Copy, Default)]
struct TexelSum {
    /// The sum of the weighted RGB, and in W the sum of the weights.
    color: Vec4,
    alpha: f32,
}

impl TexelSum {
    fn add(&mut self, other: Self, fraction: f32) {
        self.color += other.color * fraction;
        self.alpha += other.alpha * fraction;
    }
}

/// Where a source texel falls along one axis. It is no larger than an output texel, so it reaches at most two.
#[derive(Clone, Copy)]
struct Overlap {
    /// The index of the first output texel that the source texel reaches.
    first: usize,
    /// The fraction of that output texel that the source texel covers, and the fraction of the next.
    fractions: [f32; 2],
    /// Whether the source texel reaches the far edge of the first output texel.
    completes_first: bool,
}

impl Overlap {
    /// The overlap of the source texel at `index`, when `from` texels shrink to `to`.
    fn of(index: u32, from: u32, to: u32) -> Self {
        // In these units a source texel is `to` long and an output texel `from`, so the edges are exact.
        let (from, to) = (u64::from(from), u64::from(to));
        let start = u64::from(index) * to;
        let to_far_edge = from - start % from;
        let inside = to_far_edge.min(to);
        Self {
            first: (start / from) as usize,
            fractions: [inside, to - inside].map(|length| length as f32 / from as f32),
            completes_first: to_far_edge <= to,
        }
    }
}

/// The filter's state for one image, of size `from`, that shrinks to size `to`.
pub(super) struct Shrinker {
    from: [u32; 2],
    to: [u32; 2],
    averaging: Averaging,
    /// The overlap of each source column.
    columns: Vec<Overlap>,
    rows_pushed: u32,
    /// The latest source row at the output's width, with a spare texel at the end.
    filtered_row: Vec<TexelSum>,
    /// The output row that is being filled.
    output_row: Vec<TexelSum>,
    texels: Vec<[u8; 4]>,
}

impl Shrinker {
    /// `to` is no larger than `from` on either side.
    pub fn new(from: [u32; 2], to: [u32; 2], averaging: Averaging) -> Self {
        let width = to[0] as usize;
        Self {
            from,
            to,
            averaging,
            columns: (0..from[0]).map(|column| Overlap::of(column, from[0], to[0])).collect(),
            rows_pushed: 0,
            filtered_row: vec![TexelSum::default(); width + 1],
            output_row: vec![TexelSum::default(); width],
            texels: Vec::with_capacity(width * to[1] as usize),
        }
    }

    /// Takes the next source row, from the top.
    pub fn push_row(&mut self, row: &[[u8; 4]]) {
        if self.from == self.to {
            self.texels.extend_from_slice(row);
            return;
        }
        self.filter_horizontally(row);
        let overlap = Overlap::of(self.rows_pushed, self.from[1], self.to[1]);
        self.rows_pushed += 1;
        self.accumulate(overlap.fractions[0]);
        if overlap.completes_first {
            self.finish_output_row();
            self.accumulate(overlap.fractions[1]);
        }
    }

    pub fn finish(self) -> Vec<[u8; 4]> {
        self.texels
    }

    fn filter_horizontally(&mut self, row: &[[u8; 4]]) {
        let levels = to_linear(self.averaging.is_srgb);
        self.filtered_row.fill(TexelSum::default());
        for (&[r, g, b, alpha], overlap) in row.iter().zip(&self.columns) {
            let alpha = f32::from(alpha) * (1.0 / 255.0);
            let weight = if self.averaging.weights_by_alpha { alpha + TRANSPARENT_WEIGHT } else { 1.0 };
            let color = Vec4::new(levels[usize::from(r)], levels[usize::from(g)], levels[usize::from(b)], 1.0);
            let texel = TexelSum { color: color * weight, alpha };
            self.filtered_row[overlap.first].add(texel, overlap.fractions[0]);
            if overlap.fractions[1] > 0.0 {
                self.filtered_row[overlap.first + 1].add(texel, overlap.fractions[1]);
            }
        }
    }

    /// Adds the filtered row to the output row, of whose height it covers `fraction`.
    fn accumulate(&mut self, fraction: f32) {
        for (sum, &texel) in self.output_row.iter_mut().zip(&self.filtered_row) {
            sum.add(texel, fraction);
        }
    }

    fn finish_output_row(&mut self) {
        for sum in &mut self.output_row {
            let TexelSum { color, alpha } = std::mem::take(sum);
            self.texels.push(to_texel((color / color.w).with_w(alpha), self.averaging.is_srgb));
        }
    }
}
