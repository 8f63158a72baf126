//! The CPU skinning kernel, for linear blend and dual quaternion skinning, written once for every vector width.
//!
//! For each block it adds the active morphs, blends the palette entries into one matrix for each vertex, and passes
//! both to the output, which transforms and stores the attributes.
//!
//! Everything here is inlined into the dispatching function, which alone has the processor's features enabled.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use glam::Vec4;

use super::CpuJob;
use super::blocks::{SCATTERED_JOINTS, TYPICAL_BLOCK_ROWS};
use super::output::{Output, UsedAttributes};
use super::vertices::{BindRows, VertexLanes, load};
use crate::math::simd::prefetch_to_l1;
use crate::skinning::{BLOCK, MAX_INFLUENCES, PaletteEntry, Row};

/// How far ahead of the block being skinned the mesh is prefetched, so that it arrives from memory in time.
const PREFETCH_BLOCKS: usize = 4;

/// Skins whole blocks, with dual quaternions if `DUAL`. The first vertex of `blocks` is the output's vertex 0.
#[inline(always)]
pub(super) fn skin<S: Simd, const DUAL: bool>(
    simd: S,
    job: &CpuJob<'_>,
    blocks: Range<usize>,
    mut output: impl Output,
) {
    let mesh = job.blocks;
    let palette = job.deformation.palette.entries();
    let used = output.used_attributes();
    let has_morphs = job.deformation.morphs.moves(job.patches);
    let mut morphed = [[Row::default(); 3]; 3];
    for index in blocks.clone() {
        let block = mesh.blocks[index];
        let joints = &mesh.joints[block.first_joint as usize..][..block.joint_count as usize];
        let rows = &mesh.rows[block.first_row as usize..];
        let (positions, weights) = rows.split_first_chunk().expect("a block starts with its positions");
        let normals = &mesh.normals[index];
        let tangents = &mesh.tangents[index];
        if let Some(upcoming) = mesh.blocks.get(index + PREFETCH_BLOCKS) {
            prefetch_rows(mesh.rows.as_ptr().wrapping_add(upcoming.first_row as usize), TYPICAL_BLOCK_ROWS);
            if used.normals {
                prefetch_rows(std::ptr::from_ref(normals).wrapping_add(PREFETCH_BLOCKS).cast(), 3);
            }
            if used.tangents {
                prefetch_rows(std::ptr::from_ref(tangents).wrapping_add(PREFETCH_BLOCKS).cast(), 4);
            }
        }

        let mut rows = BindRows { positions, normals, tangents: &tangents.directions, signs: &tangents.signs };
        if has_morphs && job.patches.moves_block(index, job.deformation.morphs) {
            rows = morph_block(simd, job, index, used, rows, &mut morphed);
        }

        let scattered = if joints.len() == SCATTERED_JOINTS {
            Some(blend_scattered::<DUAL>(palette, joints, weights))
        } else {
            None
        };
        // A vector that is narrower than a block takes it in several parts.
        for part in 0..BLOCK / S::f32s::LEN {
            let first_lane = part * S::f32s::LEN;
            let sum = match &scattered {
                Some(rows) => load_entries(simd, rows, first_lane),
                None => blend_shared::<S, DUAL>(simd, palette, joints, weights, first_lane),
            };
            let (matrix, scale) = if DUAL { dual_quaternion_matrix(simd, &sum) } else { (sum, None) };
            let vertex = (index - blocks.start) * BLOCK + first_lane;
            output.write(vertex, &VertexLanes { simd, matrix, scale, rows, first_lane });
        }
    }
    output.finish();
}

#[inline(always)]
fn prefetch_rows(first: *const Row, count: usize) {
    for row in 0..count {
        prefetch_to_l1(first.wrapping_add(row));
    }
}

/// Applies the active morphs to one block, and returns the rows to skin. Attributes that the morphs move and the output
/// uses are written to `morphed`; the others stay in `rows`.
#[inline(always)]
fn morph_block<'a, S: Simd>(
    simd: S,
    job: &CpuJob<'_>,
    block: usize,
    used: UsedAttributes,
    rows: BindRows<'a>,
    morphed: &'a mut [[Row; 3]; 3],
) -> BindRows<'a> {
    let attribute_count = if used.tangents { 3 } else { 1 + usize::from(used.normals) };
    let BindRows { positions, normals, tangents, .. } = rows;
    match attribute_count.min(job.patches.rows_per_patch / 3) {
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

/// Writes `bind_pose` plus the block's weighted active patches to `out`, for the first `ATTRIBUTES` of position, normal
/// and tangent. The sums stay in the registers until the last patch has been added.
#[inline(always)]
fn add_patches<S: Simd, const ATTRIBUTES: usize>(
    simd: S,
    job: &CpuJob<'_>,
    block: usize,
    bind_pose: [&[Row; 3]; ATTRIBUTES],
    out: &mut [[Row; 3]; 3],
) {
    let mut sums = [[f32x16::splat(simd, 0.0); 3]; ATTRIBUTES];
    for row in 0..3 * ATTRIBUTES {
        sums[row / 3][row % 3] = f32x16::load_array_ref(simd, &bind_pose[row / 3][row % 3].0);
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

// The functions below use plain loops, since a closure that is not inlined would keep the sums out of the registers.

/// Loads one vector of the entries that [`blend_scattered`] returned.
#[inline(always)]
fn load_entries<S: Simd>(simd: S, rows: &[Row; 12], first_lane: usize) -> [S::f32s; 12] {
    let mut entries = [S::f32s::splat(simd, 0.0); 12];
    for i in 0..12 {
        entries[i] = load(simd, &rows[i], first_lane);
    }
    entries
}

/// Blends the palette entries of a shared block, for one vector of its vertices. `weights` has a row for each joint.
#[inline(always)]
fn blend_shared<S: Simd, const DUAL: bool>(
    simd: S,
    palette: &[PaletteEntry],
    joints: &[u16],
    weights: &[Row],
    first_lane: usize,
) -> [S::f32s; 12] {
    let first = &palette[usize::from(joints[0])];
    let mut sum = [S::f32s::splat(simd, 0.0); 12];
    for i in 0..12 {
        sum[i] = S::f32s::splat(simd, first[i]);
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

/// Adds `entry * weight` to `sum`.
///
/// A dual quaternion and its negation are the same transform, so the one whose real part agrees with the sum so far is
/// added. The shader follows the same rule. The scale, in element 8, is never negated.
#[inline(always)]
fn accumulate<S: Simd, const DUAL: bool>(sum: &mut [S::f32s; 12], entry: &PaletteEntry, weight: S::f32s) {
    if DUAL {
        let agreement = sum[0].mul_add(entry[0], sum[1].mul_add(entry[1], sum[2].mul_add(entry[2], sum[3] * entry[3])));
        let signed_weight = agreement.simd_lt(0.0).select(weight * -1.0, weight);
        for i in 0..8 {
            sum[i] = signed_weight.mul_add(entry[i], sum[i]);
        }
        sum[8] = weight.mul_add(entry[8], sum[8]);
    } else {
        for i in 0..12 {
            sum[i] = weight.mul_add(entry[i], sum[i]);
        }
    }
}

/// Blends the palette entries of a scattered block, one vertex at a time. Returns a row for each element of an entry.
#[inline(always)]
fn blend_scattered<const DUAL: bool>(palette: &[PaletteEntry], joints: &[u16], weights: &[Row]) -> [Row; 12] {
    let mut rows = [Row::default(); 12];
    for (lane, joints) in joints.chunks_exact(MAX_INFLUENCES).enumerate().take(BLOCK) {
        let mut sum = [Vec4::ZERO; 3];
        for (&joint, row) in joints.iter().zip(weights) {
            let entry: [Vec4; 3] = bytemuck::cast(palette[usize::from(joint)]);
            let weight = row.0[lane];
            let signed_weight = if DUAL && sum[0].dot(entry[0]) < 0.0 { -weight } else { weight };
            sum = [sum[0] + entry[0] * signed_weight, sum[1] + entry[1] * signed_weight, sum[2] + entry[2] * weight];
        }
        for (row, value) in rows.iter_mut().zip(bytemuck::cast::<_, PaletteEntry>(sum)) {
            row.0[lane] = value;
        }
    }
    rows
}

/// Converts a blended, unnormalised dual quaternion to a rigid 3 x 4 matrix and its uniform scale.
#[inline(always)]
fn dual_quaternion_matrix<S: Simd>(simd: S, sum: &[S::f32s; 12]) -> ([S::f32s; 12], Option<S::f32s>) {
    let [x, y, z, w, dx, dy, dz, dw, scale, ..] = *sum;
    // Every term below is a product of two components, so dividing by the squared norm normalises them.
    let two_over_norm_squared = S::f32s::splat(simd, 2.0) / x.mul_add(x, y.mul_add(y, z.mul_add(z, w * w)));
    let x2 = x * two_over_norm_squared;
    let y2 = y * two_over_norm_squared;
    let z2 = z * two_over_norm_squared;
    let w2 = w * two_over_norm_squared;
    let one = S::f32s::splat(simd, 1.0);
    let xx = x * x2;
    let yy = y * y2;
    let zz = z * z2;
    let wx = w * x2;
    let wy = w * y2;
    let wz = w * z2;
    #[rustfmt::skip]
    let matrix = [
        one - yy - zz, x.mul_sub(y2, wz), x.mul_add(z2, wy), w2.mul_sub(dx, x2 * dw) + y2.mul_sub(dz, z2 * dy),
        x.mul_add(y2, wz), one - xx - zz, y.mul_sub(z2, wx), w2.mul_sub(dy, y2 * dw) + z2.mul_sub(dx, x2 * dz),
        x.mul_sub(z2, wy), y.mul_add(z2, wx), one - xx - yy, w2.mul_sub(dz, z2 * dw) + x2.mul_sub(dy, y2 * dx),
    ];
    (matrix, Some(scale))
}
