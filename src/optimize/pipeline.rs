//! The optimiser's steps, in order.

use std::collections::BTreeSet;

use super::draft::ModelDraft;
use super::limits::Limits;
use super::optimizer::Optimizer;
use super::previews::TexturePreviews;
use super::visibility::Visibility;
use super::{
    OptimizeOptions, Optimized, assemble, bones, compress, materials, morphs, nodes, simplify, springs, textures,
};
use crate::error::{Result, WithCommas, ensure, error};
use crate::memory::ensure_available;
use crate::model::{LoadOptions, Model};
use crate::rating::{AvatarMeshStats, Metric};

/// The memory that a run needs at its peak, as a multiple of the model's size.
const WORKING_COPIES: u64 = 6;

// For progress reports: the fraction of a typical run that is done when each stage ends.
const PRUNING_END: f32 = 0.08;
const SIMPLIFYING_END: f32 = 0.15;
const ATLASING_END: f32 = 0.4;
const SHRINKING_END: f32 = 0.5;
const COMPRESSING_END: f32 = 0.98;

pub(super) fn run(
    model: &Model,
    options: &OptimizeOptions<'_>,
    progress: &mut dyn FnMut(f32) -> bool,
) -> Result<Optimized> {
    let limits = Limits::new(options);
    let mut optimizer = Optimizer::new(options.threads, progress)?;
    if model.meta().forbids_modification() {
        optimizer
            .warnings
            .push("its licence forbids modification, so this copy needs its author's permission".to_owned());
    }
    ensure_available(WORKING_COPIES * (model.stats().get(Metric::SizeMib) << 20), "optimising")?;

    optimizer.begin_stage(PRUNING_END)?;
    let mut draft = ModelDraft::new(model, options.toggles)?;
    materials::merge_equal(&mut draft, &mut optimizer);
    materials::drop_transparent_triangles(&mut draft, &mut optimizer)?;
    let previews = TexturePreviews::decode(&draft, &mut optimizer)?;
    draft.weld(&mut optimizer);
    ensure_toggles_fit(&draft, options, &limits)?;

    optimizer.begin_stage(SIMPLIFYING_END)?;
    simplify::fit(&mut draft, &previews, &limits, &mut optimizer)?;
    let visibility = Visibility::measure(&draft, &previews, &mut optimizer)?;

    optimizer.begin_stage(ATLASING_END)?;
    materials::fit(&mut draft, &previews, &visibility, &limits, &mut optimizer)?;
    drop(previews);
    materials::drop_unused(&mut draft);
    let material_importances = visibility.material_importances(&draft);

    springs::fit_constraints(&mut draft, limits.constraints, &mut optimizer);
    bones::merge(&mut draft, &limits, &mut optimizer)?;
    springs::fit_colliders(&mut draft, limits.collision_checks, &mut optimizer);

    let mut data = assemble::assemble(draft, &mut optimizer);
    morphs::fit(&mut data, limits.morph_deltas, &mut optimizer);
    nodes::drop_unused(&mut data, &model.prepared.rig.hierarchy, limits.nodes, &mut optimizer);

    optimizer.begin_stage(SHRINKING_END)?;
    let formats = compress::distinct_formats(options.texture_formats);
    textures::fit(&mut data, &material_importances, &limits, formats.len(), &mut optimizer)?;
    // Compressing is slow, so check the goal before it as well as after.
    let mut optimized = Model::from_derived_data(data, LoadOptions::in_space(model.space()))?;
    ensure_goal_met(optimized.stats(), options)?;

    optimizer.begin_stage(COMPRESSING_END)?;
    if !formats.is_empty() && !optimized.textures().is_empty() {
        let compressed = compress::compress(&optimized.prepared.data, &formats, &mut optimizer)?;
        optimized = optimized.modified_copy(model.space(), |data| data.compressed_images = compressed)?;
        ensure_goal_met(optimized.stats(), options)?;
    }
    optimizer.begin_stage(1.0)?;
    warn_about_springs(&optimized, options, &mut optimizer);
    // Ending the last stage reports a progress of 1.
    optimizer.begin_stage(1.0)?;
    Ok(Optimized {
        model: optimized,
        savings: optimizer.savings,
        losses: optimizer.losses,
        warnings: optimizer.warnings,
    })
}

/// Fails early if the toggles leave more meshes than there are material slots, since each mesh needs a slot.
fn ensure_toggles_fit(draft: &ModelDraft<'_>, options: &OptimizeOptions<'_>, limits: &Limits) -> Result<()> {
    let meshes: BTreeSet<usize> = draft.triangles.iter().map(|triangle| draft.output_mesh_of(triangle)).collect();
    ensure!(
        options.toggles.is_empty() || meshes.len() <= limits.material_slots,
        Blocked,
        "the avatar cannot reach {}: with these toggles it needs {} material slots, and the most is {}",
        options.goal,
        meshes.len(),
        limits.material_slots
    );
    Ok(())
}

/// Fails with `Blocked`, naming the first metric that is over the goal's budget.
fn ensure_goal_met(stats: &AvatarMeshStats, options: &OptimizeOptions<'_>) -> Result<()> {
    let cuts = options.budget.advice(stats, options.goal);
    let Some(cut) = cuts.first() else { return Ok(()) };
    Err(error!(
        Blocked,
        "the avatar cannot reach {}: it is left with {} {}, and the most is {}",
        options.goal,
        WithCommas(stats.get(cut.metric)),
        cut.metric.unit(),
        WithCommas(options.budget.limit(cut.metric, options.goal))
    ))
}

fn warn_about_springs(model: &Model, options: &OptimizeOptions<'_>, optimizer: &mut Optimizer<'_>) {
    let joints = model.stats().get(Metric::SpringJoints);
    let goal = options.goal;
    if options.budget.rate(Metric::SpringJoints, joints) < goal {
        optimizer.warnings.push(format!(
            "its {joints} spring joints hold still in a world whose minimum is {goal}, unless you ask to fit springs too"
        ));
    }
}
