//! Fitting triangles and vertices into their budgets, by edge collapse over the whole avatar at once.
//!
//! The simplifier spends its error evenly, so it is given a caricature: the head and hands are enlarged, and pieces that
//! hardly show are shrunk. The vertices that it keeps are the original ones, with their morphs.

use glam::{Vec2, Vec3A};
use meshopt::{SimplifyOptions, SimplifyVertex};

use super::draft::{Draft, Part, Vertex, connected};
use super::exposure::{Exposure, FACE_FOCUS, GOLDEN_TURN, LEAST_VISIBILITY, Previews, focus_of_joint};
use super::limits::Limits;
use super::optimizer::{Optimizer, quoted};
use super::tuck::Covered;
use crate::error::Result;
use crate::lod::{Collapse, first_at_each_position};
use crate::skeleton::HumanBone;

/// Each attribute's place among a vertex's. Lengths are in heights of the avatar.
const NORMAL: usize = 0;
const UV: usize = 3;
/// The mean position of its joints, which tells how it is skinned.
const PIVOT: usize = 5;
/// The sum of its moves in the morphs that speak or blink, and in the others.
const ESSENTIAL_MOVE: usize = 8;
const OTHER_MOVE: usize = 11;
const COLOR: usize = 14;
/// It keeps a collapse from joining the vertices of two parts.
const PART: usize = 17;
const ATTRIBUTES: usize = 18;

/// What a change of each counts for. They were tuned on pictures, which hardly differ within a factor of 3.
const WEIGHTS: [(usize, f32); 6] =
    [(NORMAL, 0.3), (UV, 20.0), (PIVOT, 1.5), (ESSENTIAL_MOVE, 40.0), (OTHER_MOVE, 5.0), (COLOR, 1.0)];
/// A piece is shrunk by the part of it that shows, to this power.
const VISIBILITY_POWER: f32 = 0.6;
/// A piece of which this much speaks or blinks is part of the face and not of the hair.
const FACE_FRACTION: f32 = 0.1;
/// It is seen only from the front, and often under hair, so this much counts as all of it showing.
const FACE_VISIBILITY: f32 = 0.2;
/// Teeth and tongue are hidden at rest, but show in every smile.
const MOUTH_SCALE: f32 = 1.5;
/// Parts are numbered in a circle of this many, which keeps their attribute small.
const PART_NUMBERS: u32 = 64;
/// UVs of one position that differ by more than this many heights are a seam.
const SEAM: f32 = 1e-4;
/// Each try that leaves too many vertices aims this much lower than their excess suggests.
const VERTEX_MARGIN: f32 = 0.97;

/// What a try may give up. Each is tried only if the one before cannot reach the goal.
#[derive(Clone, Copy, PartialEq)]
enum Leeway {
    KeepSeams,
    /// Small pieces may go, too.
    CrossSeams,
    /// Parts that touch are simplified apart, cracks may open between them, and a morph may lose every vertex.
    SplitParts,
}

pub(super) fn fit(
    draft: &mut Draft<'_>,
    previews: &Previews,
    limits: &Limits,
    optimizer: &mut Optimizer<'_>,
) -> Result<()> {
    let before = draft.triangles.len();
    if before <= limits.triangles && draft.vertices.len() <= limits.vertices {
        return Ok(());
    }
    let exposure = Exposure::measure(draft, previews, optimizer)?;
    let mut goal = limits.triangles.min(before);
    let mut triangles = Vec::new();
    for leeway in [Leeway::KeepSeams, Leeway::CrossSeams, Leeway::SplitParts] {
        let collapse = prepare(draft, &exposure, leeway);
        loop {
            optimizer.check_in()?;
            triangles = reduce(draft, &collapse, goal, leeway);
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
    let (moved_before, covered) = (furthest_moved(draft), Covered::find(draft, &exposure));
    // An avatar of no triangles fits any budget, and is no avatar.
    if !triangles.is_empty() {
        draft.triangles = triangles;
    }
    covered.tuck(draft, previews, optimizer)?;
    draft.drop_unused_vertices();
    optimizer.note_loss("triangles", before, draft.triangles.len());
    let morphs = draft.data.geometry.morphs.iter().zip(moved_before.into_iter().zip(furthest_moved(draft)));
    let emptied: Vec<&str> = morphs
        .filter(|(_, (before, after))| before.is_some() && after.is_none())
        .map(|(morph, _)| morph.name.as_str())
        .collect();
    if !emptied.is_empty() {
        optimizer.losses.push(format!("all that these morphs moved: {}", quoted(emptied.into_iter())));
    }
    Ok(())
}

/// For each morph, the vertex that it moves furthest. Locking that keeps the morph alive.
fn furthest_moved(draft: &Draft<'_>) -> Vec<Option<usize>> {
    let mut furthest: Vec<Option<(usize, f32)>> = vec![None; draft.data.geometry.morphs.len()];
    for (index, vertex) in draft.vertices.iter().enumerate() {
        for entry in draft.deltas_of(vertex) {
            let (best, length) = (&mut furthest[entry.morph as usize], Vec3A::from(entry.delta.position).length());
            if best.is_none_or(|(_, longest)| length > longest) {
                *best = Some((index, length));
            }
        }
    }
    furthest.into_iter().map(|best| best.map(|(vertex, _)| vertex)).collect()
}

fn reduce(draft: &Draft<'_>, collapse: &Collapse<ATTRIBUTES>, goal: usize, leeway: Leeway) -> Vec<[u32; 3]> {
    let mut options = SimplifyOptions::Permissive;
    options.set(SimplifyOptions::Prune, leeway != Leeway::KeepSeams);
    let indices = collapse.run(draft.triangles.as_flattened(), goal, f32::MAX, options);
    let is_whole = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| draft.vertices[vertex as usize].part);
        a == b && b == c
    };
    indices.as_chunks().0.iter().copied().filter(is_whole).collect()
}

fn used_vertex_count(triangles: &[[u32; 3]], total: usize) -> usize {
    let mut is_used = vec![false; total];
    triangles.as_flattened().iter().filter(|&&vertex| !std::mem::replace(&mut is_used[vertex as usize], true)).count()
}

fn prepare(draft: &Draft<'_>, exposure: &Exposure, leeway: Leeway) -> Collapse<ATTRIBUTES> {
    let (mut positions, normals) = draft.at_rest();
    if leeway == Leeway::SplitParts {
        /// In heights. It is enough that no two parts share a position.
        const NUDGE: f32 = 1e-5;
        for (position, vertex) in positions.iter_mut().zip(&draft.vertices) {
            *position += NUDGE * draft.height * (vertex.part % PART_NUMBERS) as f32;
        }
    }
    let firsts = first_at_each_position(positions.iter().map(|&position| position.into()));
    let attributes = attributes(draft, exposure, &normals);

    let mut flags = vec![SimplifyVertex::None; firsts.len()];
    for (vertex, &first) in firsts.iter().enumerate() {
        let differs = |attribute: usize| (attributes[vertex][attribute] - attributes[first][attribute]).abs() > SEAM;
        if differs(PART) || (leeway == Leeway::KeepSeams && (UV..PART).any(differs)) {
            flags[first] = SimplifyVertex::Protect;
        }
    }
    if leeway != Leeway::SplitParts {
        for vertex in furthest_moved(draft).into_iter().flatten() {
            flags[firsts[vertex]] |= SimplifyVertex::Lock;
        }
    }
    let mut weights = [0.0; ATTRIBUTES];
    for (first, weight) in WEIGHTS {
        weights[first..].fill(weight);
    }
    Collapse {
        positions: caricature(draft, exposure, &positions, &firsts),
        attributes,
        flags: firsts.iter().map(|&first| flags[first]).collect(),
        weights,
    }
}

/// Vertices that share a position still do. `firsts` gives the first of each such set.
fn caricature(draft: &Draft<'_>, exposure: &Exposure, positions: &[Vec3A], firsts: &[usize]) -> Vec<[f32; 3]> {
    let rest = &draft.rig.hierarchy.rest;
    let lens = |joint: usize| {
        let (human, focus) = focus_of_joint(draft, joint)?;
        Some((rest[draft.rig.map.get(human)? as usize].translation, focus))
    };
    let lenses: Vec<_> = (0..draft.data.joints.len()).map(lens).collect();
    let enlarged = |vertex: usize| {
        let growth = |(joint, weight): (usize, f32)| {
            lenses[joint].map(|(center, focus)| (positions[vertex] - center) * (focus - 1.0) * weight)
        };
        positions[vertex] + draft.vertices[vertex].skin.influences().filter_map(growth).sum::<Vec3A>()
    };

    let triangles = draft.triangles.iter().map(|triangle| triangle.map(|vertex| firsts[vertex as usize]));
    let pieces = connected(firsts.len(), triangles.clone());
    // For each piece: its area, the area that shows, and the area that speaks or blinks.
    let mut areas = vec![Vec3A::ZERO; firsts.len()];
    for ((triangle, area), visibility) in triangles.zip(&exposure.areas).zip(&exposure.visibilities) {
        let speaks = draft.speaks(&draft.vertices[triangle[0]]);
        areas[pieces[triangle[0]]] += Vec3A::new(1.0, *visibility, f32::from(speaks)) * area;
    }
    let mut is_in_mouth = vec![true; firsts.len()];
    for &first in firsts {
        is_in_mouth[pieces[first]] &= is_behind_face(draft, positions[first]);
    }
    let position = |&first: &usize| {
        let piece = pieces[first];
        let [_, visibility, speaking] = (areas[piece] / areas[piece].x.max(f32::MIN_POSITIVE)).into();
        let shrinking = |visibility: f32| visibility.clamp(LEAST_VISIBILITY, 1.0).powf(VISIBILITY_POWER);
        let is_face = speaking > FACE_FRACTION;
        let scale = if is_face { FACE_FOCUS * shrinking(visibility / FACE_VISIBILITY) } else { shrinking(visibility) };
        let least = if is_in_mouth[piece] { MOUTH_SCALE } else { 0.0 };
        enlarged(piece).lerp(enlarged(first), scale.max(least)).into()
    };
    firsts.iter().map(position).collect()
}

/// Whether a point is where a mouth would be: below the eyes, and near to them beside the size of the head.
fn is_behind_face(draft: &Draft<'_>, point: Vec3A) -> bool {
    /// In distances from the head's joint to the eyes.
    const REACH: f32 = 1.3;
    draft.rig.humanoid.as_ref().is_some_and(|humanoid| {
        let from_eyes = point - Vec3A::from(humanoid.positions[HumanBone::Head] + humanoid.view);
        from_eyes.y < 0.0 && from_eyes.length() < REACH * humanoid.view.length()
    })
}

fn attributes(draft: &Draft<'_>, exposure: &Exposure, normals: &[Vec3A]) -> Vec<[f32; ATTRIBUTES]> {
    let uv_scales = uv_scales(draft, exposure);
    let palette = draft.rest_palette();
    let pivot = |(joint, weight): (usize, f32)| {
        draft.rig.hierarchy.rest[draft.data.joints[joint].bone as usize].translation * weight
    };
    let of_vertex = |(vertex, normal): (&Vertex, &Vec3A)| {
        let (mut essential, mut other) = (Vec3A::ZERO, Vec3A::ZERO);
        for entry in draft.deltas_of(vertex) {
            // Opposite morphs must not cancel, so each has a weight of its own.
            let weight = 0.5 + (entry.morph as f32 * GOLDEN_TURN).fract();
            let sum = if draft.is_essential[entry.morph as usize] { &mut essential } else { &mut other };
            *sum += weight * Vec3A::from(entry.delta.position);
        }
        let to_heights = vertex.skin.skin_matrix(&palette).matrix3 / draft.height;
        let mut values = [0.0; ATTRIBUTES];
        normal.write_to_slice(&mut values[NORMAL..]);
        (Vec2::from(vertex.uvs[0]) * uv_scales[vertex.part as usize]).write_to_slice(&mut values[UV..]);
        (vertex.skin.influences().map(pivot).sum::<Vec3A>() / draft.height).write_to_slice(&mut values[PIVOT..]);
        (to_heights * essential).write_to_slice(&mut values[ESSENTIAL_MOVE..]);
        (to_heights * other).write_to_slice(&mut values[OTHER_MOVE..]);
        values[COLOR..PART].copy_from_slice(&vertex.color[..3]);
        values[PART] = (vertex.part % PART_NUMBERS) as f32;
        values.map(|value| if value.is_finite() { value.clamp(-1e3, 1e3) } else { 0.0 })
    };
    draft.vertices.iter().zip(normals).map(of_vertex).collect()
}

/// For each part, the heights along its surface that a unit of UV covers. It is 0 for a part with no texture.
fn uv_scales(draft: &Draft<'_>, exposure: &Exposure) -> Vec<f32> {
    /// A palette's UVs cover almost no area.
    const MAX_SCALE: f32 = 4.0;
    let mut areas = vec![Vec2::ZERO; draft.parts.len()];
    for (triangle, &area) in draft.triangles.iter().zip(&exposure.areas) {
        let [a, b, c] = triangle.map(|vertex| Vec2::from(draft.vertices[vertex as usize].uvs[0]));
        areas[draft.vertices[triangle[0] as usize].part as usize] +=
            Vec2::new(area, 0.5 * (b - a).perp_dot(c - a).abs());
    }
    let scale = |(part, areas): (&Part, Vec2)| {
        let is_textured = !draft.data.materials[part.material].textures.is_empty();
        if is_textured { ((areas.x / areas.y).sqrt() / draft.height).min(MAX_SCALE) } else { 0.0 }
    };
    draft.parts.iter().zip(areas).map(scale).collect()
}
