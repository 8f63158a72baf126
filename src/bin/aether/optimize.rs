//! `aether optimize`: lightens a model until it has a rating, and reports what changed.

use std::path::PathBuf;

use aether_avatar::{AvatarRatingBucket, Metric, Model, OptimizeOptions, Optimized, TextureFormat};
use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, Value, json};

use crate::{files, parse, rating, terminal};

const PROGRESS_STEPS: usize = 100;
/// The most threads that [`Model::optimize`] accepts.
const MAX_THREADS: usize = 64;

#[derive(clap::Args)]
pub struct Options {
    /// The avatar's file
    model: PathBuf,
    /// The rating to reach
    #[arg(long, value_name = "S|A|B|C", value_parser = rating::parse)]
    rating: AvatarRatingBucket,
    /// The .aavatar file to write
    #[arg(long, value_name = "FILE", value_parser = parse::output_path("aavatar"))]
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
    #[arg(long, value_enum, default_value_t = TextureChoice::Both)]
    textures: TextureChoice,
    /// Also thin spring chains, so that they swing in a world whose minimum is this rating
    #[arg(long)]
    fit_springs: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TextureChoice {
    Both,
    /// For PCs
    Bc7,
    /// For standalone headsets
    Astc,
    /// Only the images, which is fastest and smallest
    None,
}

impl TextureChoice {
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
    files::ensure_folder_exists(&options.out)?;
    let model = files::load_model(&options.model)?;
    let replaces_input =
        matches!((options.model.canonicalize(), options.out.canonicalize()), (Ok(input), Ok(out)) if input == out);
    ensure!(!replaces_input, "{}: the lighter copy would replace its original", options.out.display());
    let optimized = optimize(&model, options).with_context(|| options.model.display().to_string())?;
    files::write_model(&optimized.model, &options.model, &options.out)?;
    terminal::print(if options.json {
        terminal::escaped_json(&json_report(&model, &optimized))
    } else {
        text_report(&model, &optimized)
    })
}

fn optimize(model: &Model, flags: &Options) -> Result<Optimized> {
    ensure!(
        flags.permitted || !model.meta().forbids_modification(),
        "its licence forbids modification; if its author allows this, add --permitted"
    );
    let toggles: Vec<&str> = flags.toggle.iter().map(String::as_str).collect();
    let mut options = OptimizeOptions::new(flags.rating);
    for &(metric, limit) in &flags.limit {
        // The limit replaces those of all four ratings.
        options.budget = options.budget.with(metric, [limit; 4]);
    }
    options.toggles = &toggles;
    options.texture_formats = flags.textures.formats();
    options.fits_springs = flags.fit_springs || flags.limit.iter().any(|&(metric, _)| metric == Metric::SpringJoints);
    options.threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS) as u32;

    let bar = terminal::progress("optimising", PROGRESS_STEPS);
    let optimized = model.optimize(&options, |fraction| {
        bar.set_position((fraction * PROGRESS_STEPS as f32) as u64);
        true
    });
    bar.finish_and_clear();
    // Keep only the error's text. Its kind may be `Blocked`, whose exit code is reserved for `--minimum`.
    optimized.map_err(|cause| anyhow!("{cause}"))
}

fn json_report(original: &Model, optimized: &Optimized) -> Value {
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

fn text_report(original: &Model, optimized: &Optimized) -> String {
    let mut lines = vec![format!(
        "{:>10} -> {:<9} rating, by the default budgets",
        original.rating().to_string(),
        optimized.model.rating().to_string()
    )];
    for &metric in Metric::ALL {
        let [before, after] = [original, &optimized.model].map(|model| model.stats().get(metric));
        if before != after {
            lines.push(format!("{before:>10} -> {after:<9} {}", metric.unit()));
        }
    }
    lines.extend(optimized.to_string().lines().map(terminal::escaped));
    lines.join("\n")
}
