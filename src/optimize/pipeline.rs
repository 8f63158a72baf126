//! The optimiser's steps, in order.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::exposure::{Exposure, Previews};
use super::limits::Limits;
use super::optimizer::Optimizer;
use super::{OptimizeOptions, Optimized, assemble, bones, compress, materials, morphs, simplify, springs, textures};
use crate::error::{Grouped, Result, ensure, error};
use crate::memory::ensure_available;
use crate::model::{LoadOptions, Model};
use crate::rating::{AvatarMeshStats, Metric};

/// The copies of a model's data that the steps hold at once, with their working memory.
const WORKING_COPIES: u64 = 6;

/// The fractions of a typical run after which each stage ends.
const PRUNED: f32 = 0.08;
const SIMPLIFIED: f32 = 0.15;
const ATLASED: f32 = 0.4;
const SHRUNK: f32 = 0.5;
const COMPRESSED: f32 = 0.98;

pub(super) fn run(
    model: &Model,
    options: &OptimizeOptions<'_>,
    progress: &mut dyn FnMut(f32) -> bool,
) -> Result<Optimized> {
    let limits = Limits::new(options);
    let mut optimizer = Optimizer::new(options.threads, progress)?;
    if model.meta().forbids_modification() {
        optimizer.warnings.push("its licence forbids modification, so get its author's permission".to_owned());
    }
    ensure_available(WORKING_COPIES * (model.stats().get(Metric::SizeMib) << 20), "optimising")?;

    optimizer.begin_stage(PRUNED)?;
    let mut draft = Draft::new(model, options.toggles)?;
    materials::merge_equal(&mut draft, &mut optimizer);
    materials::drop_clear_triangles(&mut draft, &mut optimizer)?;
    let previews = Previews::decode(&draft, &mut optimizer)?;
    draft.weld(&mut optimizer);
    let meshes: BTreeSet<usize> =
        draft.triangles.iter().map(|triangle| draft.groups[draft.part_of(triangle).mesh]).collect();
    ensure!(
        options.toggles.is_empty() || meshes.len() <= limits.material_slots,
        Blocked,
        "the avatar cannot reach {}: with these toggles it needs {} material slots, and the most is {}",
        options.goal,
        meshes.len(),
        limits.material_slots
    );

    optimizer.begin_stage(SIMPLIFIED)?;
    simplify::fit(&mut draft, &previews, &limits, &mut optimizer)?;
    let exposure = Exposure::measure(&draft, &previews, &mut optimizer)?;

    optimizer.begin_stage(ATLASED)?;
    materials::fit(&mut draft, &previews, &exposure, &limits, &mut optimizer)?;
    drop(previews);
    materials::drop_unused(&mut draft);
    let importance = exposure.of_materials(&draft);

    springs::fit_constraints(&mut draft, limits.constraints, &mut optimizer);
    bones::merge(&mut draft, &limits, &mut optimizer)?;
    springs::fit_colliders(&mut draft, limits.collision_checks, &mut optimizer);

    let mut data = assemble::assemble(draft, &mut optimizer);
    morphs::fit(&mut data, limits.morph_deltas, &mut optimizer);
    bones::drop_nodes(&mut data, &model.0.rig.hierarchy, limits.nodes, &mut optimizer);

    optimizer.begin_stage(SHRUNK)?;
    let formats = compress::distinct(options.texture_formats);
    textures::fit(&mut data, &importance, &limits, formats.len(), &mut optimizer)?;
    // Compressing is slow, so a goal that is missed is reported first.
    let mut optimized = Model::derived(data, LoadOptions::in_space(model.space()))?;
    ensure_earned(optimized.stats(), options)?;

    optimizer.begin_stage(COMPRESSED)?;
    if !formats.is_empty() && !optimized.textures().is_empty() {
        let compressed = compress::compress(&optimized.0.data, &formats, &mut optimizer)?;
        optimized = optimized.rebuilt(model.space(), |data| data.compressed_images = compressed)?;
        ensure_earned(optimized.stats(), options)?;
    }
    optimizer.begin_stage(1.0)?;
    warn_about_springs(&optimized, options, &mut optimizer);
    optimizer.begin_stage(1.0)?;
    Ok(Optimized {
        model: optimized,
        savings: optimizer.savings,
        losses: optimizer.losses,
        warnings: optimizer.warnings,
    })
}

fn ensure_earned(stats: &AvatarMeshStats, options: &OptimizeOptions<'_>) -> Result<()> {
    let cuts = options.budget.advice(stats, options.goal);
    let Some(cut) = cuts.first() else { return Ok(()) };
    Err(error!(
        Blocked,
        "the avatar cannot reach {}: it is left with {} {}, and the most is {}",
        options.goal,
        Grouped(stats.get(cut.metric)),
        cut.metric.unit(),
        Grouped(options.budget.limit(cut.metric, options.goal))
    ))
}

fn warn_about_springs(model: &Model, options: &OptimizeOptions<'_>, optimizer: &mut Optimizer<'_>) {
    let (joints, goal) = (model.stats().get(Metric::SpringJoints), options.goal);
    if options.budget.rate(Metric::SpringJoints, joints) < goal {
        optimizer.warnings.push(format!(
            "its {joints} spring joints hold still in a world whose minimum is {goal}, unless you ask to fit springs too"
        ));
    }
}
