//! The skinning kernel, written once for every vector width.
//!
//! Everything here is inlined into the dispatching function, which alone has the processor's features enabled.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use glam::Vec4;

use super::CpuJob;
use super::blocks::SCATTERED_JOINTS;
use super::lanes::{BindRows, Lanes, load};
use super::output::{Output, Reads};
use crate::math::simd::prefetch;
use crate::skinning::{BLOCK, Row};

/// How many blocks ahead of the one being skinned the mesh is asked for.
const PREFETCH_BLOCKS: usize = 4;
/// The rows of weights and positions that are asked for with each block, which is what most blocks have at most.
const PREFETCH_ROWS: usize = 7;

type Entry = [f32; 12];

/// Skins whole blocks. The first one's first vertex is the output's vertex 0.
#[inline(always)]
pub(super) fn skin<S: Simd, const DUAL: bool>(
    simd: S,
    job: &CpuJob<'_>,
    blocks: Range<usize>,
    mut output: impl Output,
) {
    let mesh = job.blocks;
    let palette = job.deformation.palette.entries();
    let reads = output.reads();
    let has_morphs = job.deformation.morphs.moves(job.patches);
    let mut morphed = [[Row::default(); 3]; 3];
    for index in blocks.clone() {
        let block = mesh.blocks[index];
        let joints = &mesh.joints[block.first_joint as usize..][..block.joints as usize];
        let rows = &mesh.rows[block.first_row as usize..];
        let (positions, weights) = rows.split_first_chunk().expect("a block starts with its positions");
        let normals = &mesh.normals[index];
        let tangents = &mesh.tangents[index];
        if let Some(later) = mesh.blocks.get(index + PREFETCH_BLOCKS) {
            prefetch_rows(mesh.rows.as_ptr().wrapping_add(later.first_row as usize), PREFETCH_ROWS);
            if reads.normals {
                prefetch_rows(std::ptr::from_ref(normals).wrapping_add(PREFETCH_BLOCKS).cast(), 3);
            }
            if reads.tangents {
                prefetch_rows(std::ptr::from_ref(tangents).wrapping_add(PREFETCH_BLOCKS).cast(), 4);
            }
        }

        let mut rows = BindRows { positions, normals, tangents: &tangents.directions, signs: &tangents.signs };
        if has_morphs && job.patches.moves_block(index, job.deformation.morphs) {
            rows = morph(simd, job, index, reads, rows, &mut morphed);
        }

        let scattered =
            if joints.len() == SCATTERED_JOINTS { Some(mix_scattered::<DUAL>(palette, joints, weights)) } else { None };
        for part in 0..BLOCK / S::f32s::LEN {
            let first_lane = part * S::f32s::LEN;
            let sum = match &scattered {
                Some(rows) => load_entries(simd, rows, first_lane),
                None => mix_shared::<S, DUAL>(simd, palette, joints, weights, first_lane),
            };
            let (matrix, scale) = if DUAL { dual_quaternion_matrix(simd, &sum) } else { (sum, None) };
            let vertex = (index - blocks.start) * BLOCK + first_lane;
            output.write(vertex, &Lanes { simd, matrix, scale, rows, first_lane });
        }
    }
    output.finish();
}

#[inline(always)]
fn prefetch_rows(first: *const Row, count: usize) {
    for row in 0..count {
        prefetch(first.wrapping_add(row));
    }
}

/// Adds the active morphs to those attributes of a block that they move and the output reads.
#[inline(always)]
fn morph<'a, S: Simd>(
    simd: S,
    job: &CpuJob<'_>,
    block: usize,
    reads: Reads,
    rows: BindRows<'a>,
    morphed: &'a mut [[Row; 3]; 3],
) -> BindRows<'a> {
    let read = if reads.tangents { 3 } else { 1 + usize::from(reads.normals) };
    let BindRows { positions, normals, tangents, .. } = rows;
    match read.min(job.patches.patch_rows / 3) {
        1 => {
            add_patches(simd, job, block, [positions], morphed);
            BindRows { positions: &morphed[0], ..rows }
        }
        2 => {
            add_patches(simd, job, block, [positions, normals], morphed);
            BindRows { positions: &morphed[0], normals: &morphed[1], ..rows }
        }
        _ => {
            add_patches(simd, job, block, [positions, normals, tangents], morphed);
            BindRows { positions: &morphed[0], normals: &morphed[1], tangents: &morphed[2], ..rows }
        }
    }
}

/// The sums stay in the registers until the last patch has been added.
#[inline(always)]
fn add_patches<S: Simd, const ATTRIBUTES: usize>(
    simd: S,
    job: &CpuJob<'_>,
    block: usize,
    bound: [&[Row; 3]; ATTRIBUTES],
    out: &mut [[Row; 3]; 3],
) {
    let mut sums = [[f32x16::splat(simd, 0.0); 3]; ATTRIBUTES];
    for row in 0..3 * ATTRIBUTES {
        sums[row / 3][row % 3] = f32x16::load_array_ref(simd, &bound[row / 3][row % 3].0);
    }
    job.patches.for_each_active(
        block,
        job.deformation.morphs,
        #[inline(always)]
        |weight, deltas| {
            let deltas = &deltas[..3 * ATTRIBUTES];
            for row in 0..3 * ATTRIBUTES {
                let sum = &mut sums[row / 3][row % 3];
                *sum = f32x16::load_array_ref(simd, &deltas[row].0).mul_add(weight, *sum);
            }
        },
    );
    for row in 0..3 * ATTRIBUTES {
        sums[row / 3][row % 3].store_array(&mut out[row / 3][row % 3].0);
    }
}

// Plain loops from here on, since a closure that is not inlined would keep the sums out of the registers.

#[inline(always)]
fn load_entries<S: Simd>(simd: S, rows: &[Row; 12], first_lane: usize) -> [S::f32s; 12] {
    let mut entries = [S::f32s::splat(simd, 0.0); 12];
    for k in 0..12 {
        entries[k] = load(simd, &rows[k], first_lane);
    }
    entries
}

/// Mixes the joints that a block's vertices share, each with its row of weights.
#[inline(always)]
fn mix_shared<S: Simd, const DUAL: bool>(
    simd: S,
    palette: &[Entry],
    joints: &[u16],
    weights: &[Row],
    first_lane: usize,
) -> [S::f32s; 12] {
    let first = &palette[usize::from(joints[0])];
    let mut sum = [S::f32s::splat(simd, 0.0); 12];
    for k in 0..12 {
        sum[k] = S::f32s::splat(simd, first[k]);
    }
    if joints.len() > 1 {
        let weights = &weights[..joints.len()];
        let weight = load(simd, &weights[0], first_lane);
        for element in &mut sum {
            *element *= weight;
        }
        for index in 1..joints.len() {
            let entry = &palette[usize::from(joints[index])];
            accumulate::<S, DUAL>(&mut sum, entry, load(simd, &weights[index], first_lane));
        }
    }
    sum
}

/// Adds one joint. A dual quaternion takes the sign that agrees with the sum so far, which is the shader's rule too.
#[inline(always)]
fn accumulate<S: Simd, const DUAL: bool>(sum: &mut [S::f32s; 12], entry: &Entry, weight: S::f32s) {
    if DUAL {
        let agreement = sum[0].mul_add(entry[0], sum[1].mul_add(entry[1], sum[2].mul_add(entry[2], sum[3] * entry[3])));
        let signed = agreement.simd_lt(0.0).select(weight * -1.0, weight);
        for k in 0..8 {
            sum[k] = signed.mul_add(entry[k], sum[k]);
        }
        sum[8] = weight.mul_add(entry[8], sum[8]);
    } else {
        for k in 0..12 {
            sum[k] = weight.mul_add(entry[k], sum[k]);
        }
    }
}

/// Mixes each vertex's own four joints, for a block whose vertices share few.
#[inline(always)]
fn mix_scattered<const DUAL: bool>(palette: &[Entry], joints: &[u16], weights: &[Row]) -> [Row; 12] {
    let mut rows = [Row::default(); 12];
    for (lane, joints) in joints.chunks_exact(4).enumerate().take(BLOCK) {
        let mut sum = [Vec4::ZERO; 3];
        for (&joint, row) in joints.iter().zip(weights) {
            let (entry, weight): ([Vec4; 3], f32) = (bytemuck::cast(palette[usize::from(joint)]), row.0[lane]);
            let signed = if DUAL && sum[0].dot(entry[0]) < 0.0 { -weight } else { weight };
            sum = [sum[0] + entry[0] * signed, sum[1] + entry[1] * signed, sum[2] + entry[2] * weight];
        }
        for (row, value) in rows.iter_mut().zip(bytemuck::cast::<_, Entry>(sum)) {
            row.0[lane] = value;
        }
    }
    rows
}

/// The rigid matrix and the scale of a sum of dual quaternions.
#[inline(always)]
fn dual_quaternion_matrix<S: Simd>(simd: S, sum: &[S::f32s; 12]) -> ([S::f32s; 12], Option<S::f32s>) {
    let [x, y, z, w, dx, dy, dz, dw, scale, ..] = *sum;
    // Every term below is a product of two components, so dividing by the squared norm normalises them.
    let twice = S::f32s::splat(simd, 2.0) / x.mul_add(x, y.mul_add(y, z.mul_add(z, w * w)));
    let (x2, y2, z2, w2) = (x * twice, y * twice, z * twice, w * twice);
    let one = S::f32s::splat(simd, 1.0);
    let (xx, yy, zz, wx, wy, wz) = (x * x2, y * y2, z * z2, w * x2, w * y2, w * z2);
    #[rustfmt::skip]
    let matrix = [
        one - yy - zz, x.mul_sub(y2, wz), x.mul_add(z2, wy), w2.mul_sub(dx, x2 * dw) + y2.mul_sub(dz, z2 * dy),
        x.mul_add(y2, wz), one - xx - zz, y.mul_sub(z2, wx), w2.mul_sub(dy, y2 * dw) + z2.mul_sub(dx, x2 * dz),
        x.mul_sub(z2, wy), y.mul_add(z2, wx), one - xx - yy, w2.mul_sub(dz, z2 * dw) + x2.mul_sub(dy, y2 * dx),
    ];
    (matrix, Some(scale))
}
