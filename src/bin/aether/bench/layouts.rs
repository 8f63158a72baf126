//! Part of `aether bench cpu`: each vertex layout against a SIMD loop that writes the same bytes, and against memcpy.

use std::hint::black_box;

use aether_avatar::AvatarLodTier::FullMesh;
use aether_avatar::{AvatarState, SkinVertex, VertexAttribute, VertexLayout};
use anyhow::{Result, ensure};
use fearless_simd::{Level, dispatch, f32x4, f32x8, prelude::*};

use super::workload::{VERTICES, Workload, world_with};
use super::{Figure, figure, medians, seconds_taken};

/// The number of distinct meshes in a crowd, which is too large for the caches. *Hot* figures skin one mesh again and
/// again.
const CROWD: usize = 100;
const HOT_ROUNDS: usize = 101;
const CROWD_ROUNDS: usize = 9;
/// The stride of the widest layout.
const MAX_VERTEX_BYTES: usize = 48;
/// The bytes between two arrays of the planar layout, which take the SIMD loop's stores past the end of an array.
const GAP: usize = 64;
/// Adding this, 1.5 * 2^23, to a small float leaves its rounded integer value in the low byte.
const ROUNDING_BIAS: f32 = 12_582_912.0;

/// A vertex layout to time.
struct Layout {
    /// The keys of its four figures, from [`keys`].
    keys: [&'static str; 4],
    /// The meaning of its first figure.
    description: &'static str,
    /// The offset and stride in bytes of the position, the normal and the tangent, as far as it has them.
    attributes: &'static [(usize, usize)],
    /// Whether the normal and the tangent are four signed bytes each.
    packed: bool,
    /// The bytes that are written for each vertex.
    vertex_bytes: usize,
}

macro_rules! keys {
    ($name:literal) => {
        [
            concat!($name, "_hot"),
            concat!($name, "_crowd"),
            concat!($name, "_hot_memcpy"),
            concat!($name, "_crowd_memcpy"),
        ]
    };
}

const LAYOUTS: [Layout; 6] = [
    Layout {
        keys: keys!("interleaved"),
        description: "times the speed of a SIMD loop with the same output, on one mesh: 40 bytes a vertex",
        attributes: &[(0, 40), (12, 40), (24, 40)],
        packed: false,
        vertex_bytes: 40,
    },
    Layout {
        keys: keys!("planar"),
        description: "the same with an array for each attribute",
        attributes: &[(0, 12), (12 * VERTICES + GAP, 12), (24 * VERTICES + 2 * GAP, 16)],
        packed: false,
        vertex_bytes: 40,
    },
    Layout {
        keys: keys!("no_tangents"),
        description: "the same with positions and normals",
        attributes: &[(0, 24), (12, 24)],
        packed: false,
        vertex_bytes: 24,
    },
    Layout {
        keys: keys!("positions"),
        description: "the same with positions alone",
        attributes: &[(0, 12)],
        packed: false,
        vertex_bytes: 12,
    },
    Layout {
        keys: keys!("strided"),
        description: "the same with 40 bytes of each 48",
        attributes: &[(0, MAX_VERTEX_BYTES), (12, MAX_VERTEX_BYTES), (24, MAX_VERTEX_BYTES)],
        packed: false,
        vertex_bytes: 40,
    },
    Layout {
        keys: keys!("packed"),
        description: "the same with packed normals and tangents: 20 bytes a vertex",
        attributes: &[(0, 20), (12, 20), (16, 20)],
        packed: true,
        vertex_bytes: 20,
    },
];

/// A joint's matrix, as four columns.
type Columns = [[f32; 4]; 4];

impl Layout {
    fn for_library(&self) -> VertexLayout {
        let attribute =
            |index: usize| self.attributes.get(index).map(|&(offset, stride)| VertexAttribute { offset, stride });
        let mut layout = VertexLayout::default();
        layout.position = attribute(0);
        layout.normal = attribute(1);
        layout.tangent = attribute(2);
        layout.packed = self.packed;
        layout
    }

    fn run_simd_loop(&self, vertices: &[SkinVertex], palette: &[Columns], out: &mut [u8]) {
        let attributes = self.attributes;
        dispatch!(Level::new(), simd => match (attributes.len(), self.packed) {
            (1, _) => simd_loop::<_, 1, false>(simd, vertices, palette, attributes, out),
            (2, _) => simd_loop::<_, 2, false>(simd, vertices, palette, attributes, out),
            (_, false) => simd_loop::<_, 3, false>(simd, vertices, palette, attributes, out),
            (_, true) => simd_loop::<_, 3, true>(simd, vertices, palette, attributes, out),
        })
    }

    /// Whether two outputs' attributes differ by no more than rounding.
    fn agrees(&self, first: &[u8], second: &[u8]) -> bool {
        let sizes = if self.packed { [12, 4, 4] } else { [12, 12, 16] };
        self.attributes.iter().zip(sizes).all(|(&(offset, stride), size)| {
            let mut word_offsets =
                (0..VERTICES).flat_map(|vertex| (offset + vertex * stride..).step_by(4).take(size / 4));
            let is_packed = size == 4;
            word_offsets.all(|at| {
                let [first, second]: [[u8; 4]; 2] =
                    [first, second].map(|bytes| bytemuck::pod_read_unaligned(&bytes[at..at + 4]));
                if is_packed {
                    first.iter().zip(second).all(|(&first, second)| (first as i8).abs_diff(second as i8) <= 1)
                } else {
                    (f32::from_ne_bytes(first) - f32::from_ne_bytes(second)).abs() <= 1e-3
                }
            })
        })
    }
}

/// Skins as an engine's hand-written SIMD loop would: a vertex at a time, blending four matrices in four-lane vectors,
/// by fused multiply-adds where the processor has them. It computes only the first `ATTRIBUTES` attributes.
///
/// Three floats are stored as four. The fourth is overwritten by the next store, or falls in a gap of the layout.
#[inline(always)]
fn simd_loop<S: Simd, const ATTRIBUTES: usize, const PACKED: bool>(
    simd: S,
    vertices: &[SkinVertex],
    palette: &[Columns],
    attributes: &[(usize, usize)],
    out: &mut [u8],
) {
    let mut cursors = [0; ATTRIBUTES];
    let mut strides = [0; ATTRIBUTES];
    for attribute in 0..ATTRIBUTES {
        (cursors[attribute], strides[attribute]) = attributes[attribute];
    }
    for vertex in vertices {
        let mut matrix = [f32x4::splat(simd, 0.0); 4];
        for influence in 0..4 {
            let weight = vertex.bone_weights[influence];
            for (sum, column) in matrix.iter_mut().zip(&palette[usize::from(vertex.bone_indices[influence])]) {
                let column = f32x4::load_array_ref(simd, column);
                *sum = if influence == 0 { column * weight } else { column.mul_add(weight, *sum) };
            }
        }
        let mut values = [rotate(&matrix, &vertex.position) + matrix[3]; ATTRIBUTES];
        if ATTRIBUTES > 1 {
            // The normal and the tangent go in one eight-lane vector, so they share a square root and a division. The
            // two slides sum the squares within each half.
            let directions = rotate(&matrix, &vertex.normal).combine(rotate(&matrix, &vertex.tangent));
            let squares = directions * directions;
            let pairs = squares + squares.slide_within_blocks::<2>(squares);
            let lengths = (pairs + pairs.slide_within_blocks::<1>(pairs)).max(f32::MIN_POSITIVE).sqrt();
            // Put the tangent's sign in the fourth lane, which is 0 so far.
            let last_lane = f32x8::load_array(simd, [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]);
            let (normal, tangent) = last_lane.mul_add(vertex.tangent[3], directions / lengths).split();
            values[1..].copy_from_slice(&[normal, tangent][..ATTRIBUTES - 1]);
        }
        for attribute in 0..ATTRIBUTES {
            let at = cursors[attribute];
            cursors[attribute] += strides[attribute];
            if PACKED && attribute > 0 {
                // Convert each lane to a signed normalised byte.
                let bytes = values[attribute].mul_add(127.0, ROUNDING_BIAS).to_bytes();
                let low_bytes = bytes.swizzle_dyn([0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
                out[at..at + 4].copy_from_slice(&low_bytes.as_slice()[..4]);
            } else {
                out[at..at + 16].copy_from_slice(bytemuck::cast_slice(values[attribute].as_slice()));
            }
        }
    }
}

/// Transforms the first three floats of `vector` as a direction.
#[inline(always)]
fn rotate<S: Simd>(matrix: &[f32x4<S>; 4], vector: &[f32]) -> f32x4<S> {
    matrix[0].mul_add(vector[0], matrix[1].mul_add(vector[1], matrix[2] * vector[2]))
}

/// An avatar to skin, which shares no mesh, palette or output with any other.
struct SkinningJob<'a> {
    state: &'a AvatarState,
    /// The avatar's palette, in the form that the SIMD loop reads.
    palette: Vec<Columns>,
    out: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Contender {
    Library,
    SimdLoop,
    Memcpy,
}

impl<'a> SkinningJob<'a> {
    fn new(state: &'a AvatarState) -> Self {
        let columns =
            |rows: &[f32; 12]| std::array::from_fn(|column| [rows[column], rows[4 + column], rows[8 + column], 0.0]);
        let palette = state.palette().matrices().iter().map(columns).collect();
        Self { state, palette, out: vec![0; VERTICES * MAX_VERTEX_BYTES] }
    }

    fn write(&mut self, layout: &Layout, contender: Contender) -> Result<()> {
        let vertices = self.state.model().vertices();
        let out = black_box(&mut self.out[..]);
        match contender {
            Contender::Library => self.state.skin(FullMesh, &layout.for_library(), out)?,
            Contender::SimdLoop => layout.run_simd_loop(vertices, &self.palette, out),
            Contender::Memcpy => {
                let size = VERTICES * layout.vertex_bytes;
                out[..size].copy_from_slice(&bytemuck::cast_slice(vertices)[..size]);
            }
        }
        Ok(())
    }
}

/// Times the three contenders in each round. Returns the medians of the SIMD loop's time divided by the library's, of
/// the library's divided by memcpy's, and of the SIMD loop's seconds.
fn compare(rounds: usize, mut time: impl FnMut(Contender) -> Result<f64>) -> Result<[f64; 3]> {
    medians(rounds, || {
        let library = time(Contender::Library)?;
        let simd_loop = time(Contender::SimdLoop)?;
        Ok([simd_loop / library, library / time(Contender::Memcpy)?, simd_loop])
    })
}

pub fn run(workload: &Workload) -> Result<Vec<Figure>> {
    let models = (0..CROWD).map(|_| workload.model()).collect::<Result<Vec<_>>>()?;
    let (world, avatars) = world_with(|_| {}, &models)?;
    let snapshot = world.snapshot();
    let mut jobs =
        avatars.into_iter().map(|avatar| Ok(SkinningJob::new(snapshot.avatar(avatar)?))).collect::<Result<Vec<_>>>()?;
    let mut figures = Vec::new();
    for layout in &LAYOUTS {
        let [first, second, ..] = &mut jobs[..] else { unreachable!("the crowd has many") };
        for (job, contender) in [(&mut *first, Contender::Library), (&mut *second, Contender::SimdLoop)] {
            job.out.fill(0);
            job.write(layout, contender)?;
        }
        ensure!(layout.agrees(&first.out, &second.out), "the SIMD loop and the library give different vertices");

        let [hot, hot_memcpy, loop_seconds] = compare(HOT_ROUNDS, |contender| {
            // The first write warms the caches.
            first.write(layout, contender)?;
            seconds_taken(|| first.write(layout, contender))
        })?;
        let [crowd, crowd_memcpy, _] = compare(CROWD_ROUNDS, |contender| {
            seconds_taken(|| jobs.iter_mut().try_for_each(|job| job.write(layout, contender)))
        })?;
        if figures.is_empty() {
            let nanoseconds = loop_seconds * 1e9 / VERTICES as f64;
            figures.push(figure("simd_loop_ns", nanoseconds, "nanoseconds a vertex, interleaved, on one mesh"));
        }
        figures.extend([
            figure(layout.keys[0], hot, layout.description),
            figure(layout.keys[1], crowd, "on 100 distinct meshes and outputs"),
            figure(layout.keys[2], hot_memcpy, "times as long as a memcpy of the bytes written, on one mesh"),
            figure(layout.keys[3], crowd_memcpy, "on the 100"),
        ]);
    }
    Ok(figures)
}
