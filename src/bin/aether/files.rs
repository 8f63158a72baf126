//! Reading models, and writing files whole or not at all.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use aether_avatar::{LoadLimits, LoadOptions, Model};
use anyhow::{Context, Result, ensure};

use crate::loading::Overrides;
use crate::{sample, terminal};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, LoadLimits::default().file_bytes).with_context(|| path.display().to_string())
}

fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut bytes = Vec::with_capacity(if size <= limit { size as usize } else { 0 });
    // A pipe or a device has no size to go by.
    ensure!(
        size <= limit && file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit,
        "the file is past the load limit of {limit} bytes"
    );
    Ok(bytes)
}

/// Reads a file that a model names, provided that it lies within the model's folder once links are followed.
fn read_inside(folder: &Path, name: &str, limit: u64) -> Result<Vec<u8>> {
    const OUTSIDE: &str = "it is outside the model's folder";
    let name = name.replace('\\', "/");
    // Checked before the file system is asked, so that a network path is never contacted.
    ensure!(
        Path::new(&name).components().all(|part| !matches!(part, Component::Prefix(_) | Component::RootDir)),
        OUTSIDE
    );
    let path = folder.join(name).canonicalize()?;
    ensure!(path.starts_with(folder.canonicalize()?), OUTSIDE);
    ensure!(path.is_file(), "it is not a plain file");
    read_at_most(&path, limit)
}

/// Hands a file's bytes to `load`, with the files that it names.
pub fn load<T>(path: &Path, load: impl FnOnce(&[u8], &LoadOptions<'_>) -> Result<T>) -> Result<T> {
    let bytes = read(path)?;
    let mut options = LoadOptions::default();
    options.bvh = Overrides::get().bvh();
    let mut allowed = options.limits.file_bytes - bytes.len() as u64;
    let mut external = Vec::new();
    for name in Model::external_files(&bytes, &options).with_context(|| path.display().to_string())? {
        match read_inside(folder(path), &name, allowed) {
            Ok(bytes) => {
                allowed -= bytes.len() as u64;
                external.push((name, bytes));
            }
            Err(cause) => terminal::note(format_args!("warning: {}: not reading {name:?}: {cause}", path.display())),
        }
    }
    let files: Vec<(&str, &[u8])> = external.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect();
    options.files = &files;
    load(&bytes, &options).with_context(|| path.display().to_string())
}

/// A model, with the bones that the command line names. `adjust` has the last word on its options.
pub fn model_with(path: &Path, adjust: impl FnOnce(&mut LoadOptions<'_>)) -> Result<Model> {
    load(path, |bytes, options| {
        let mut options = *options;
        adjust(&mut options);
        let model = Model::load(bytes, &options)?;
        // Only a loaded model says which node has a name.
        let human_bones = Overrides::get().human_bones(&model);
        options.human_bones = &human_bones;
        Ok(if human_bones.is_empty() { model } else { Model::load(bytes, &options)? })
    })
}

/// A model, whose warnings are shown.
pub fn model(path: &Path) -> Result<Model> {
    model_with(path, |_| {}).inspect(|model| show_warnings(model, path))
}

/// Once for each file, however often it is read.
pub fn show_warnings(model: &Model, path: &Path) {
    static SHOWN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SHOWN.lock().unwrap().insert(path.to_owned()) {
        return;
    }
    for warning in model.warnings() {
        terminal::note(format_args!("warning: {}: {warning}", path.display()));
    }
}

/// A file that another names, within that one's folder.
pub fn model_beside(path: &Path, name: &str) -> Result<Model> {
    Ok(Model::load(&read_inside(folder(path), name, LoadLimits::default().file_bytes)?, &LoadOptions::default())?)
}

pub fn model_or_sample(path: Option<&Path>) -> Result<Model> {
    path.map_or_else(|| Ok(Model::load(&sample::vrm(), &LoadOptions::default())?), model)
}

/// Parses an output's path. Another extension is most likely a slip that would overwrite an input.
pub fn ending_in(wanted: &'static str) -> impl Fn(&str) -> Result<PathBuf> + Clone {
    move |path| {
        let fits = Path::new(path).extension().is_none_or(|own| own.eq_ignore_ascii_case(wanted));
        ensure!(fits, "give a name that ends in .{wanted}");
        Ok(path.into())
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes an `.aavatar`, with its billboard. `source` is the file that the model came from.
pub fn write_model(model: &Model, source: &Path, out: &Path) -> Result<()> {
    if let Some(Err(cause)) = (!model.indices().is_empty()).then(|| model.bake_atlas()) {
        terminal::note(format_args!("warning: {}: there will be no billboard, because {cause}", source.display()));
    }
    write(out, &model.to_aavatar())
}

/// Writes beside the target and renames, so that a failure leaves what was there.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> std::io::Result<()> {
        let existing = path.metadata().ok();
        // Renaming over a device or a pipe would replace it.
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return std::fs::write(path, bytes);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut temporary =
            tempfile::Builder::new().prefix(".aether").make_in(folder(&target), |name| File::create_new(name))?;
        temporary.write_all(bytes)?;
        existing.map_or(Ok(()), |existing| temporary.as_file().set_permissions(existing.permissions()))?;
        temporary.as_file().sync_all()?;
        temporary.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}
