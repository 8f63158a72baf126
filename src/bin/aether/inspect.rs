//! `aether inspect`.

use std::path::PathBuf;

use aether_avatar::tool::Abilities;
use aether_avatar::{AvatarRatingBucket, HumanBone, Meta, Metric, Model, PerformanceBudgetTable};
use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use crate::{files, heavy, rating, terminal};

#[derive(clap::Args)]
pub struct Options {
    /// The avatar's file
    model: PathBuf,
    /// Exit with 3 if the model is rated below this
    #[arg(long, value_name = "S|A|B|C", value_parser = rating::parse)]
    minimum: Option<AvatarRatingBucket>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let model = files::model_with(&options.model, |_| {})?;
    terminal::print(if options.json { terminal::json(&report(&model)) } else { describe(&model) })?;
    let minimum = options.minimum.unwrap_or(AvatarRatingBucket::OverBudget);
    PerformanceBudgetTable::default().admit(model.stats(), minimum).with_context(|| options.model.display().to_string())
}

fn advice(model: &Model) -> Vec<String> {
    let cuts = model.rating().better().map(|goal| PerformanceBudgetTable::default().advice(model.stats(), goal));
    cuts.iter().flatten().map(ToString::to_string).collect()
}

fn expressions(model: &Model) -> Vec<&str> {
    model.expressions().iter().map(|expression| expression.name.as_str()).collect()
}

fn humanoid(model: &Model) -> Map<String, Value> {
    HumanBone::ALL
        .iter()
        .filter_map(|&bone| Some((bone.name().to_owned(), json!(model.bones()[model.human_bone(bone)?].name))))
        .collect()
}

fn report(model: &Model) -> Value {
    let count = |metric| model.stats().get(metric);
    let abilities = Abilities::of(model);
    let mut report = json!({
        "simplified_triangles": model.simplified().indices().len() / 3,
        "simplified_vertices": model.simplified().vertices().len(),
        "materials": model.materials().len(),
        "morph_targets": model.morphs().len(),
        "talks": abilities.talks,
        "blinks": abilities.blinks,
        "looks": abilities.looks,
        "height": abilities.height,
        "viewpoint": abilities.viewpoint.map(|(position, is_guessed)| json!({"position": position, "is_guessed": is_guessed})),
        "meshes": heavy::meshes(model),
        "images": heavy::images(model),
        "humanoid": humanoid(model),
        "expressions": expressions(model),
        "clips": model.clips().iter().map(|clip| json!({"name": clip.name, "duration": clip.duration})).collect::<Value>(),
        "rating": model.rating().to_string(),
        "spring_rating": PerformanceBudgetTable::default().rate(Metric::SpringJoints, count(Metric::SpringJoints)).to_string(),
        "advice": advice(model),
        "meta": model.meta(),
        "warnings": model.warnings(),
    });
    for (name, count) in rating::counts(model) {
        report[name] = count;
    }
    report
}

fn terms(meta: &Meta) -> String {
    let Some(terms) = meta.terms else { return "none stated".to_owned() };
    let allowed = [
        (terms.allows_redistribution, "redistribution"),
        (terms.allows_no_credit, "use without credit"),
        (terms.allows_violence, "violent use"),
        (terms.allows_sexual_use, "sexual use"),
        (terms.allows_political_use, "political or religious use"),
        (terms.allows_antisocial_use, "antisocial use"),
    ];
    let allowed: Vec<&str> = allowed.into_iter().filter(|term| term.0).map(|term| term.1).collect();
    let words = |term: Value| term.as_str().unwrap_or("").replace('_', " ");
    format!(
        "wearers: {}; commercial use: {}; modification: {}; also allows: {}",
        words(json!(terms.wearers)),
        words(json!(terms.commercial_use)),
        words(json!(terms.modification)),
        if allowed.is_empty() { "nothing".to_owned() } else { allowed.join(", ") },
    )
}

fn ability_rows(model: &Model) -> [(&'static str, String); 5] {
    let abilities = Abilities::of(model);
    let means = |means: Option<&str>| means.map_or("no".to_owned(), |means| format!("yes, with {means}"));
    let measured = if abilities.viewpoint.is_some() { "to the eyes" } else { "along its longest side" };
    let viewpoint = abilities.viewpoint.map(|([x, y, z], is_guessed)| {
        format!("{x:.3}, {y:.3}, {z:.3} ({})", if is_guessed { "guessed" } else { "from the file" })
    });
    [
        ("talks", means(abilities.talks)),
        ("blinks", means(abilities.blinks)),
        ("looks", means(abilities.looks)),
        ("height", format!("{:.2} m {measured}", abilities.height)),
        ("viewpoint", viewpoint.unwrap_or_default()),
    ]
}

/// The first few, of which only the first is labelled.
fn heaviest_rows(label: &'static str, items: &[impl ToString]) -> Vec<(&'static str, String)> {
    const LISTED: usize = 5;
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    labels.zip(items.iter().take(LISTED).map(ToString::to_string)).collect()
}

fn describe(model: &Model) -> String {
    let (meta, budget, human_bones) = (model.meta(), PerformanceBudgetTable::default(), humanoid(model).len());
    let licenses: Vec<&str> =
        [&meta.license_url].into_iter().chain(&meta.other_license_urls).map(String::as_str).collect();
    let (meshes, morphs, materials, images) =
        (model.meshes().len(), model.morphs().len(), model.materials().len(), model.images().len());
    let clips = model
        .clips()
        .iter()
        .enumerate()
        .map(|(index, clip)| format!("{index} {:?} ({:.2} s)", clip.name, clip.duration));
    let mut rows = vec![
        ("name", meta.name.clone()),
        ("authors", meta.authors.join(", ")),
        ("copyright", meta.copyright.clone()),
        ("licence", licenses.join(" ").trim().to_owned()),
        ("terms", terms(meta)),
        ("contents", format!("meshes: {meshes}, morph targets: {morphs}, materials: {materials}, images: {images}")),
        (
            "simplified",
            format!(
                "{} triangles, {} vertices",
                model.simplified().indices().len() / 3,
                model.simplified().vertices().len()
            ),
        ),
        ("humanoid", if human_bones == 0 { "no".to_owned() } else { format!("{human_bones} bones") }),
        ("expressions", expressions(model).join(", ")),
        ("clips", clips.collect::<Vec<_>>().join(", ")),
    ];
    rows.extend(ability_rows(model));
    rows.extend(heaviest_rows("heavy meshes", &heavy::meshes(model)));
    rows.extend(heaviest_rows("heavy images", &heavy::images(model)));
    rows.push(("rating", model.rating().to_string()));
    for &metric in Metric::ALL {
        let count = model.stats().get(metric);
        let note = if metric == Metric::SpringJoints { " (never lowers the rating)" } else { "" };
        rows.push(("", format!("{:<11}{count:>9} {}{note}", budget.rate(metric, count).to_string(), metric.unit())));
    }
    rows.extend(advice(model).into_iter().map(|cut| ("advice", cut)));
    rows.extend(model.warnings().iter().map(|warning| ("warning", warning.clone())));
    let lines = rows
        .iter()
        .filter(|row| !row.1.is_empty())
        .map(|(label, text)| format!("{label:<13}{}", terminal::plain(text)));
    lines.collect::<Vec<_>>().join("\n")
}
