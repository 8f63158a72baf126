//! `aether inspect`: reports a model's contents, licence and rating, as text or as JSON.

use std::path::PathBuf;

use aether_avatar::tool::Abilities;
use aether_avatar::{AvatarRatingBucket, HumanBone, Meta, Metric, Model, PerformanceBudgetTable};
use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use crate::{costs, files, rating, terminal};

/// A line of the text report: its label and its text. A row with no text is not printed.
type Row = (&'static str, String);

/// The number of costliest meshes, and of costliest images, that the text report lists.
const COSTLIEST_LISTED: usize = 5;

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
    // The warnings are part of the report.
    let model = files::load_model_quietly(&options.model, |_| {})?;
    terminal::print(if options.json { terminal::escaped_json(&json_report(&model)) } else { text_report(&model) })?;
    let minimum = options.minimum.unwrap_or(AvatarRatingBucket::OverBudget);
    PerformanceBudgetTable::default().admit(model.stats(), minimum).with_context(|| options.model.display().to_string())
}

/// What to cut to reach the next better rating. Empty for a model that has the best.
fn advice(model: &Model) -> Vec<String> {
    let Some(goal) = model.rating().better() else { return Vec::new() };
    PerformanceBudgetTable::default().advice(model.stats(), goal).iter().map(ToString::to_string).collect()
}

fn expression_names(model: &Model) -> Vec<&str> {
    model.expressions().iter().map(|expression| expression.name.as_str()).collect()
}

/// Maps each human bone that the model has to its node's name.
fn humanoid(model: &Model) -> Map<String, Value> {
    HumanBone::ALL
        .iter()
        .filter_map(|&bone| Some((bone.name().to_owned(), json!(model.bones()[model.human_bone(bone)?].name))))
        .collect()
}

fn json_report(model: &Model) -> Value {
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
        "meshes": costs::meshes(model),
        "images": costs::images(model),
        "humanoid": humanoid(model),
        "expressions": expression_names(model),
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

/// The licence's terms, on one line.
fn terms_text(meta: &Meta) -> String {
    let Some(terms) = meta.terms else { return "none stated".to_owned() };
    let permissions = [
        (terms.allows_redistribution, "redistribution"),
        (terms.allows_no_credit, "use without credit"),
        (terms.allows_violence, "violent use"),
        (terms.allows_sexual_use, "sexual use"),
        (terms.allows_political_use, "political or religious use"),
        (terms.allows_antisocial_use, "antisocial use"),
    ];
    let allowed: Vec<&str> =
        permissions.into_iter().filter_map(|(is_allowed, name)| is_allowed.then_some(name)).collect();
    // An enum is shown by its JSON name, with spaces for underscores.
    let words = |term: Value| term.as_str().unwrap_or("").replace('_', " ");
    format!(
        "wearers: {}; commercial use: {}; modification: {}; also allows: {}",
        words(json!(terms.wearers)),
        words(json!(terms.commercial_use)),
        words(json!(terms.modification)),
        if allowed.is_empty() { "nothing".to_owned() } else { allowed.join(", ") },
    )
}

fn ability_rows(model: &Model) -> [Row; 5] {
    let abilities = Abilities::of(model);
    let yes_or_no = |means: Option<&str>| means.map_or("no".to_owned(), |means| format!("yes, with {means}"));
    let measured = if abilities.viewpoint.is_some() { "to the eyes" } else { "along its longest side" };
    let viewpoint = abilities.viewpoint.map(|([x, y, z], is_guessed)| {
        format!("{x:.3}, {y:.3}, {z:.3} ({})", if is_guessed { "guessed" } else { "from the file" })
    });
    [
        ("talks", yes_or_no(abilities.talks)),
        ("blinks", yes_or_no(abilities.blinks)),
        ("looks", yes_or_no(abilities.looks)),
        ("height", format!("{:.2} m {measured}", abilities.height)),
        ("viewpoint", viewpoint.unwrap_or_default()),
    ]
}

/// Rows for the first few `items`. Only the first row has the label.
fn costliest_rows(label: &'static str, items: &[impl ToString]) -> Vec<Row> {
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    labels.zip(items.iter().take(COSTLIEST_LISTED).map(ToString::to_string)).collect()
}

fn licence_rows(meta: &Meta) -> [Row; 5] {
    let urls: Vec<&str> =
        std::iter::once(&meta.license_url).chain(&meta.other_license_urls).map(String::as_str).collect();
    [
        ("name", meta.name.clone()),
        ("authors", meta.authors.join(", ")),
        ("copyright", meta.copyright.clone()),
        ("licence", urls.join(" ").trim().to_owned()),
        ("terms", terms_text(meta)),
    ]
}

fn content_rows(model: &Model) -> [Row; 5] {
    let meshes = model.meshes().len();
    let morphs = model.morphs().len();
    let materials = model.materials().len();
    let images = model.images().len();
    let simplified = model.simplified();
    let human_bones = humanoid(model).len();
    let mut clips = Vec::new();
    for (index, clip) in model.clips().iter().enumerate() {
        clips.push(format!("{index} {:?} ({:.2} s)", clip.name, clip.duration));
    }
    [
        ("contents", format!("meshes: {meshes}, morph targets: {morphs}, materials: {materials}, images: {images}")),
        (
            "simplified",
            format!("{} triangles, {} vertices", simplified.indices().len() / 3, simplified.vertices().len()),
        ),
        ("humanoid", if human_bones == 0 { "no".to_owned() } else { format!("{human_bones} bones") }),
        ("expressions", expression_names(model).join(", ")),
        ("clips", clips.join(", ")),
    ]
}

/// The overall rating, each metric's rating and count, and the advice.
fn rating_rows(model: &Model) -> Vec<Row> {
    let budget = PerformanceBudgetTable::default();
    let mut rows = vec![("rating", model.rating().to_string())];
    for &metric in Metric::ALL {
        let count = model.stats().get(metric);
        let note = if metric == Metric::SpringJoints { " (never lowers the rating)" } else { "" };
        rows.push(("", format!("{:<11}{count:>9} {}{note}", budget.rate(metric, count).to_string(), metric.unit())));
    }
    rows.extend(advice(model).into_iter().map(|cut| ("advice", cut)));
    rows
}

fn text_report(model: &Model) -> String {
    let mut rows = Vec::from(licence_rows(model.meta()));
    rows.extend(content_rows(model));
    rows.extend(ability_rows(model));
    rows.extend(costliest_rows("heavy meshes", &costs::meshes(model)));
    rows.extend(costliest_rows("heavy images", &costs::images(model)));
    rows.extend(rating_rows(model));
    rows.extend(model.warnings().iter().map(|warning| ("warning", warning.clone())));
    rows.retain(|(_, text)| !text.is_empty());
    let lines: Vec<String> =
        rows.iter().map(|(label, text)| format!("{label:<13}{}", terminal::escaped(text))).collect();
    lines.join("\n")
}
