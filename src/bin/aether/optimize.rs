//! `aether optimize`.

use std::path::PathBuf;

use aether_avatar::{
    AvatarRatingBucket, Metric, Model, OptimizeOptions, Optimized, PerformanceBudgetTable, TextureFormat,
};
use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, Value, json};

use crate::{files, rating, terminal};

const PROGRESS_STEPS: usize = 100;
const MAX_THREADS: usize = 64;

#[derive(clap::Args)]
pub struct Options {
    /// The avatar's file
    model: PathBuf,
    /// The rating to reach
    #[arg(long, value_name = "S|A|B|C", value_parser = rating::parse)]
    rating: AvatarRatingBucket,
    /// The .aavatar file to write
    #[arg(long, value_name = "FILE", value_parser = files::ending_in("aavatar"))]
    out: PathBuf,
    /// Its author allows this, although its licence forbids modification
    #[arg(long)]
    permitted: bool,
    /// A world's own limit in place of the rating's, such as triangles=20000. The names are those of inspect --json's counts
    #[arg(long, value_name = "METRIC=MOST", value_parser = rating::parse_limit)]
    limit: Vec<(Metric, u64)>,
    /// Keep this mesh apart, so that a host can switch it on and off. inspect --json names every mesh
    #[arg(long, value_name = "MESH")]
    toggle: Vec<String>,
    /// The GPU formats to store textures in
    #[arg(long, value_enum, default_value_t = Textures::Both)]
    textures: Textures,
    /// Also thin spring chains, so that they swing in a world whose minimum is this rating
    #[arg(long)]
    fit_springs: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Textures {
    Both,
    /// For PCs
    Bc7,
    /// For standalone headsets
    Astc,
    /// Only the images, which is fastest and smallest
    None,
}

impl Textures {
    fn formats(self) -> &'static [TextureFormat] {
        match self {
            Self::Both => &[TextureFormat::Bc7, TextureFormat::Astc4x4],
            Self::Bc7 => &[TextureFormat::Bc7],
            Self::Astc => &[TextureFormat::Astc4x4],
            Self::None => &[],
        }
    }
}

pub fn run(options: &Options) -> Result<()> {
    let model = files::model(&options.model)?;
    let optimized = optimize(&model, options).with_context(|| options.model.display().to_string())?;
    files::write_model(&optimized.model, &options.model, &options.out)?;
    terminal::print(if options.json {
        terminal::json(&report(&model, &optimized))
    } else {
        describe(&model, &optimized)
    })
}

fn optimize(model: &Model, given: &Options) -> Result<Optimized> {
    ensure!(
        given.permitted || !model.meta().forbids_modification(),
        "its licence forbids modification; if its author allows this, add --permitted"
    );
    let toggles: Vec<&str> = given.toggle.iter().map(String::as_str).collect();
    let mut options = OptimizeOptions::new(given.rating);
    let with_limit = |budget: PerformanceBudgetTable, &(metric, most)| budget.with(metric, [most; 4]);
    options.budget = given.limit.iter().fold(options.budget, with_limit);
    options.toggles = &toggles;
    options.texture_formats = given.textures.formats();
    options.fits_springs = given.fit_springs || given.limit.iter().any(|&(metric, _)| metric == Metric::SpringJoints);
    options.threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS) as u32;

    let bar = terminal::progress("optimising", PROGRESS_STEPS);
    let optimized = model.optimize(&options, |fraction| {
        bar.set_position((fraction * PROGRESS_STEPS as f32) as u64);
        true
    });
    bar.finish_and_clear();
    // As text, since the exit code of a blocked avatar is for --minimum.
    optimized.map_err(|cause| anyhow!("{cause}"))
}

fn report(original: &Model, optimized: &Optimized) -> Value {
    let counts = |model: &Model| {
        let mut counts: Map<String, Value> = rating::counts(model);
        counts.insert("rating".to_owned(), model.rating().to_string().into());
        counts
    };
    json!({
        "before": counts(original),
        "after": counts(&optimized.model),
        "savings": optimized.savings,
        "losses": optimized.losses,
        "warnings": optimized.warnings,
    })
}

fn describe(original: &Model, optimized: &Optimized) -> String {
    let mut lines = vec![format!(
        "{:>9} -> {:<9} rating, by the default budgets",
        original.rating().to_string(),
        optimized.model.rating().to_string()
    )];
    for &metric in Metric::ALL {
        let [before, after] = [original, &optimized.model].map(|model| model.stats().get(metric));
        if before != after {
            lines.push(format!("{before:>9} -> {after:<9} {}", metric.unit()));
        }
    }
    lines.extend(optimized.to_string().lines().map(terminal::plain));
    lines.join("\n")
}
