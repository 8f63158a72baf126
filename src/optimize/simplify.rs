//! Reducing triangles and vertices to their budgets, by quadric edge collapse over the whole avatar at once.
//!
//! The simplifier spreads its error evenly over the surface. To steer it, it is given distorted positions: the head and
//! hands are enlarged, and connected pieces that are hardly visible are shrunk. Only its triangles are used, so the
//! vertices that remain are the original ones, with their morphs.

use std::ops::Range;

use glam::{Vec2, Vec3A};
use meshopt::{SimplifyOptions, SimplifyVertex};

use super::draft::{DraftVertex, ModelDraft};
use super::emphasis::{FACE_EMPHASIS, joint_emphasis};
use super::indexing::connected_components;
use super::limits::Limits;
use super::optimizer::{Optimizer, quote_names};
use super::previews::TexturePreviews;
use super::tuck::HiddenVertices;
use super::visibility::{INVERSE_GOLDEN_RATIO, MIN_VISIBLE_FRACTION, Visibility};
use crate::error::Result;
use crate::lod::{Collapse, first_at_each_position};
use crate::skeleton::HumanBone;

// Where each attribute is among the floats that the simplifier gets for a vertex. Lengths are in avatar heights.
const NORMAL: Range<usize> = 0..3;
/// The first UV set, scaled to lengths along the surface.
const UV: Range<usize> = 3..5;
/// The weighted mean position of the vertex's bones. Vertices that are skinned differently differ in it.
const SKIN_PIVOT: Range<usize> = 5..8;
/// A weighted sum of the vertex's position deltas in essential morphs.
const ESSENTIAL_DELTAS: Range<usize> = 8..11;
/// A weighted sum of its position deltas in all other morphs.
const OTHER_DELTAS: Range<usize> = 11..14;
const COLOR: Range<usize> = 14..17;
/// The submesh's number, which keeps a collapse from joining the vertices of two submeshes.
const SUBMESH: usize = 17;
const ATTRIBUTE_COUNT: usize = 18;

/// The error that a change of 1 in each attribute counts as. The weights were tuned on rendered pictures, which hardly
/// change when a weight is off by a factor of 3.
const ATTRIBUTE_WEIGHTS: [(Range<usize>, f32); 7] = [
    (NORMAL, 0.3),
    (UV, 20.0),
    (SKIN_PIVOT, 1.5),
    (ESSENTIAL_DELTAS, 40.0),
    (OTHER_DELTAS, 5.0),
    (COLOR, 1.0),
    (SUBMESH..ATTRIBUTE_COUNT, 1.0),
];
/// Attributes are clamped to this magnitude, so that an extreme model cannot overflow the quadrics.
const MAX_ATTRIBUTE: f32 = 1e3;
/// A piece is scaled by its visible fraction raised to this power.
const VISIBILITY_POWER: f32 = 0.6;
/// A piece is part of the face, and not of the hair, if essential morphs move more than this fraction of its area.
const FACE_MORPHED_FRACTION: f32 = 0.1;
/// A face is seen only from the front, and often under hair, so this visible fraction counts as fully visible.
const FACE_VISIBLE_FRACTION: f32 = 0.2;
/// The least scale of pieces inside the mouth. Teeth and tongue are hidden at rest, but show in every smile.
const MOUTH_SCALE: f32 = 1.5;
/// Submeshes are numbered modulo this, which keeps their attribute small.
const SUBMESH_MODULUS: u32 = 64;
/// Vertices at one position form a seam if one of their attributes differs by more than this.
const SEAM_THRESHOLD: f32 = 1e-4;
/// When an attempt leaves too many vertices, the next aims at this fraction of the triangles that should just fit.
const VERTEX_MARGIN: f32 = 0.97;

/// What an attempt is allowed to damage. Each level is tried only if the one before it cannot reach the goal.
#[derive(Clone, Copy, PartialEq)]
enum Aggressiveness {
    /// Seams in UVs, skinning, morphs and colours are protected.
    KeepSeams,
    /// Only the borders between submeshes are protected, and small pieces may be removed whole.
    CrossSeams,
    /// Submeshes that touch are simplified separately, so cracks may open between them. A morph may lose every vertex.
    SplitSubmeshes,
}

/// Simplifies the draft if it has more triangles or vertices than `limits` allows.
pub(super) fn fit(
    draft: &mut ModelDraft<'_>,
    previews: &TexturePreviews,
    limits: &Limits,
    optimizer: &mut Optimizer<'_>,
) -> Result<()> {
    let triangles_before = draft.triangles.len();
    if triangles_before <= limits.triangles && draft.vertices.len() <= limits.vertices {
        return Ok(());
    }
    let visibility = Visibility::measure(draft, previews, optimizer)?;
    let triangles = simplify_to_limits(draft, &visibility, limits, optimizer)?;
    let moved_before = furthest_moved_vertices(draft);
    let hidden_vertices = HiddenVertices::find(draft, &visibility);
    // Removing every triangle would fit any budget, but leave no avatar.
    if !triangles.is_empty() {
        draft.triangles = triangles;
    }
    hidden_vertices.tuck(draft, previews, optimizer)?;
    draft.drop_unused_vertices();
    optimizer.note_loss("triangles", triangles_before, draft.triangles.len());
    report_emptied_morphs(draft, &moved_before, optimizer);
    Ok(())
}

/// Returns the triangles of the first attempt that fits the limits, or of the last attempt if none does.
fn simplify_to_limits(
    draft: &ModelDraft<'_>,
    visibility: &Visibility,
    limits: &Limits,
    optimizer: &mut Optimizer<'_>,
) -> Result<Vec<[u32; 3]>> {
    let mut goal = limits.triangles.min(draft.triangles.len());
    let mut triangles = Vec::new();
    for level in [Aggressiveness::KeepSeams, Aggressiveness::CrossSeams, Aggressiveness::SplitSubmeshes] {
        let input = simplifier_input(draft, visibility, level);
        // The simplifier can aim only at a number of triangles, so lower that until the vertices fit too.
        loop {
            optimizer.report_progress()?;
            triangles = run_simplifier(draft, &input, goal, level);
            let vertices = used_vertex_count(&triangles, draft.vertices.len());
            if triangles.len() > goal || vertices <= limits.vertices {
                break;
            }
            goal = (triangles.len() as f32 * VERTEX_MARGIN * limits.vertices as f32 / vertices as f32) as usize;
        }
        if triangles.len() <= goal {
            break;
        }
    }
    Ok(triangles)
}

/// Reports the morphs that moved a vertex before simplification, and move none now.
fn report_emptied_morphs(draft: &ModelDraft<'_>, moved_before: &[Option<usize>], optimizer: &mut Optimizer<'_>) {
    let moved_after = furthest_moved_vertices(draft);
    let mut emptied = Vec::new();
    for (index, morph) in draft.data.geometry.morphs.iter().enumerate() {
        if moved_before[index].is_some() && moved_after[index].is_none() {
            emptied.push(morph.name.as_str());
        }
    }
    if !emptied.is_empty() {
        optimizer.losses.push(format!("all that these morphs moved: {}", quote_names(emptied.into_iter())));
    }
}

/// For each morph, the vertex that it moves furthest, or `None` if it has no deltas.
fn furthest_moved_vertices(draft: &ModelDraft<'_>) -> Vec<Option<usize>> {
    let mut furthest: Vec<Option<(usize, f32)>> = vec![None; draft.data.geometry.morphs.len()];
    for (index, vertex) in draft.vertices.iter().enumerate() {
        for entry in draft.deltas_of(vertex) {
            let length = Vec3A::from(entry.delta.position).length();
            let best = &mut furthest[entry.morph as usize];
            if best.is_none_or(|(_, longest)| length > longest) {
                *best = Some((index, length));
            }
        }
    }
    furthest.into_iter().map(|best| best.map(|(vertex, _)| vertex)).collect()
}

/// Simplifies toward `goal` triangles, and drops any triangle that ends up spanning two submeshes.
fn run_simplifier(
    draft: &ModelDraft<'_>,
    input: &Collapse<ATTRIBUTE_COUNT>,
    goal: usize,
    level: Aggressiveness,
) -> Vec<[u32; 3]> {
    let mut options = SimplifyOptions::Permissive;
    options.set(SimplifyOptions::Prune, level != Aggressiveness::KeepSeams);
    let indices = input.run(draft.triangles.as_flattened(), goal, f32::MAX, options);
    let is_in_one_submesh = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| draft.vertices[vertex as usize].submesh);
        a == b && b == c
    };
    indices.as_chunks().0.iter().copied().filter(is_in_one_submesh).collect()
}

fn used_vertex_count(triangles: &[[u32; 3]], vertex_count: usize) -> usize {
    let mut is_used = vec![false; vertex_count];
    for &vertex in triangles.as_flattened() {
        is_used[vertex as usize] = true;
    }
    is_used.iter().filter(|&&is_used| is_used).count()
}

fn simplifier_input(
    draft: &ModelDraft<'_>,
    visibility: &Visibility,
    level: Aggressiveness,
) -> Collapse<ATTRIBUTE_COUNT> {
    let (mut positions, normals) = draft.rest_positions_and_normals();
    if level == Aggressiveness::SplitSubmeshes {
        /// Each submesh is offset by a multiple of this many avatar heights, so that neighbours share no position.
        const NUDGE: f32 = 1e-5;
        for (position, vertex) in positions.iter_mut().zip(&draft.vertices) {
            *position += NUDGE * draft.height * (vertex.submesh % SUBMESH_MODULUS) as f32;
        }
    }
    let position_remap = first_at_each_position(positions.iter().map(|&position| position.into()));
    let attributes = vertex_attributes(draft, visibility, &normals);

    // Flags are gathered on the first vertex at each position, and then copied to the others.
    let mut flags = vec![SimplifyVertex::None; position_remap.len()];
    for (vertex, &first) in position_remap.iter().enumerate() {
        let differs = |index: usize| (attributes[vertex][index] - attributes[first][index]).abs() > SEAM_THRESHOLD;
        if differs(SUBMESH) || (level == Aggressiveness::KeepSeams && (UV.start..COLOR.end).any(differs)) {
            flags[first] = SimplifyVertex::Protect;
        }
    }
    if level != Aggressiveness::SplitSubmeshes {
        // Locking one vertex of each morph keeps the morph from becoming empty.
        for vertex in furthest_moved_vertices(draft).into_iter().flatten() {
            flags[position_remap[vertex]] |= SimplifyVertex::Lock;
        }
    }
    let mut weights = [0.0; ATTRIBUTE_COUNT];
    for (range, weight) in ATTRIBUTE_WEIGHTS {
        weights[range].fill(weight);
    }
    Collapse {
        positions: distorted_positions(draft, visibility, &positions, &position_remap),
        attributes,
        flags: position_remap.iter().map(|&first| flags[first]).collect(),
        weights,
    }
}

/// Enlarges the head and hands about their bones, and then scales each connected piece about its first vertex.
///
/// `position_remap` gives each vertex the first vertex at its position. Vertices that shared a position still do.
fn distorted_positions(
    draft: &ModelDraft<'_>,
    visibility: &Visibility,
    positions: &[Vec3A],
    position_remap: &[usize],
) -> Vec<[f32; 3]> {
    let center_and_scale = |joint: usize| {
        let (human, emphasis) = joint_emphasis(draft, joint)?;
        let bone = draft.rig.map.get(human)?;
        Some((draft.rig.hierarchy.rest[bone as usize].translation, emphasis))
    };
    let enlargements: Vec<_> = (0..draft.data.joints.len()).map(center_and_scale).collect();
    let enlarged = |vertex: usize| {
        let offset = |(joint, weight): (usize, f32)| {
            enlargements[joint].map(|(center, scale)| (positions[vertex] - center) * (scale - 1.0) * weight)
        };
        positions[vertex] + draft.vertices[vertex].skin.influences().filter_map(offset).sum::<Vec3A>()
    };

    // A piece is a connected component, and is identified by its lowest vertex.
    let triangles = draft.triangles.iter().map(|triangle| triangle.map(|vertex| position_remap[vertex as usize]));
    let piece_of = connected_components(position_remap.len(), triangles.clone());
    let mut pieces = vec![Piece::EMPTY; position_remap.len()];
    for ((triangle, area), visible_fraction) in triangles.zip(&visibility.areas).zip(&visibility.visible_fractions) {
        let piece = &mut pieces[piece_of[triangle[0]]];
        piece.area += area;
        piece.visible_area += visible_fraction * area;
        piece.morphed_area += f32::from(draft.has_essential_morph(&draft.vertices[triangle[0]])) * area;
    }
    for &first in position_remap {
        pieces[piece_of[first]].is_in_mouth &= is_in_mouth_region(draft, positions[first]);
    }
    let distorted = |&first: &usize| {
        let piece = piece_of[first];
        enlarged(piece).lerp(enlarged(first), pieces[piece].scale()).into()
    };
    position_remap.iter().map(distorted).collect()
}

/// What decides the scale of one connected piece of the surface.
#[derive(Clone, Copy)]
struct Piece {
    area: f32,
    visible_area: f32,
    /// The area that essential morphs move.
    morphed_area: f32,
    /// Whether every vertex is in the region of the mouth.
    is_in_mouth: bool,
}

impl Piece {
    const EMPTY: Self = Self { area: 0.0, visible_area: 0.0, morphed_area: 0.0, is_in_mouth: true };

    fn scale(&self) -> f32 {
        let area = self.area.max(f32::MIN_POSITIVE);
        let visible_fraction = self.visible_area / area;
        let scale_for = |fraction: f32| fraction.clamp(MIN_VISIBLE_FRACTION, 1.0).powf(VISIBILITY_POWER);
        let is_face = self.morphed_area / area > FACE_MORPHED_FRACTION;
        let scale = if is_face {
            FACE_EMPHASIS * scale_for(visible_fraction / FACE_VISIBLE_FRACTION)
        } else {
            scale_for(visible_fraction)
        };
        let min_scale = if self.is_in_mouth { MOUTH_SCALE } else { 0.0 };
        scale.max(min_scale)
    }
}

/// Whether a point is where a mouth would be: in a half sphere below the eyes.
fn is_in_mouth_region(draft: &ModelDraft<'_>, point: Vec3A) -> bool {
    /// The half sphere's radius, as a multiple of the distance from the head bone to the eyes.
    const RADIUS: f32 = 1.3;
    draft.rig.humanoid.as_ref().is_some_and(|humanoid| {
        let from_eyes = point - Vec3A::from(humanoid.positions[HumanBone::Head] + humanoid.view);
        from_eyes.y < 0.0 && from_eyes.length() < RADIUS * humanoid.view.length()
    })
}

/// For each vertex, the attributes that the simplifier tries to preserve.
fn vertex_attributes(
    draft: &ModelDraft<'_>,
    visibility: &Visibility,
    normals: &[Vec3A],
) -> Vec<[f32; ATTRIBUTE_COUNT]> {
    let uv_scales = uv_scales(draft, visibility);
    let palette = draft.rest_palette();
    let weighted_bone_position = |(joint, weight): (usize, f32)| {
        draft.rig.hierarchy.rest[draft.data.joints[joint].bone as usize].translation * weight
    };
    let of_vertex = |(vertex, normal): (&DraftVertex, &Vec3A)| {
        let mut essential_sum = Vec3A::ZERO;
        let mut other_sum = Vec3A::ZERO;
        for entry in draft.deltas_of(vertex) {
            // Each morph has a different weight, from 0.5 to 1.5, so that opposite morphs do not cancel.
            let weight = 0.5 + (entry.morph as f32 * INVERSE_GOLDEN_RATIO).fract();
            let sum = if draft.is_essential[entry.morph as usize] { &mut essential_sum } else { &mut other_sum };
            *sum += weight * Vec3A::from(entry.delta.position);
        }
        let to_heights = vertex.skin.skin_matrix(&palette).matrix3 / draft.height;
        let uv = Vec2::from(vertex.uvs[0]) * uv_scales[vertex.submesh as usize];
        let skin_pivot = vertex.skin.influences().map(weighted_bone_position).sum::<Vec3A>() / draft.height;

        let mut values = [0.0; ATTRIBUTE_COUNT];
        normal.write_to_slice(&mut values[NORMAL]);
        uv.write_to_slice(&mut values[UV]);
        skin_pivot.write_to_slice(&mut values[SKIN_PIVOT]);
        (to_heights * essential_sum).write_to_slice(&mut values[ESSENTIAL_DELTAS]);
        (to_heights * other_sum).write_to_slice(&mut values[OTHER_DELTAS]);
        values[COLOR].copy_from_slice(&vertex.color[..3]);
        values[SUBMESH] = (vertex.submesh % SUBMESH_MODULUS) as f32;
        values.map(|value| if value.is_finite() { value.clamp(-MAX_ATTRIBUTE, MAX_ATTRIBUTE) } else { 0.0 })
    };
    draft.vertices.iter().zip(normals).map(of_vertex).collect()
}

/// For each submesh, the length of surface that one unit of UV covers, in avatar heights. It is 0 for a submesh with no
/// texture, whose UVs do not matter.
fn uv_scales(draft: &ModelDraft<'_>, visibility: &Visibility) -> Vec<f32> {
    /// UVs that only pick colours from a palette texture cover almost no area, and would get an enormous scale.
    const MAX_SCALE: f32 = 4.0;
    let mut surface_areas = vec![0.0_f32; draft.submeshes.len()];
    let mut uv_areas = vec![0.0_f32; draft.submeshes.len()];
    for (triangle, &area) in draft.triangles.iter().zip(&visibility.areas) {
        let [a, b, c] = triangle.map(|vertex| Vec2::from(draft.vertices[vertex as usize].uvs[0]));
        let submesh = draft.vertices[triangle[0] as usize].submesh as usize;
        surface_areas[submesh] += area;
        uv_areas[submesh] += 0.5 * (b - a).perp_dot(c - a).abs();
    }
    let scale = |submesh: usize| {
        if draft.data.materials[draft.submeshes[submesh].material].textures.is_empty() {
            return 0.0;
        }
        ((surface_areas[submesh] / uv_areas[submesh]).sqrt() / draft.height).min(MAX_SCALE)
    };
    (0..draft.submeshes.len()).map(scale).collect()
}
