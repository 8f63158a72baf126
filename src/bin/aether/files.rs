//! Reads files and models within the load limits, and writes files atomically.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use aether_avatar::{LoadLimits, LoadOptions, Model};
use anyhow::{Context, Result, ensure};

use crate::overrides::LoadOverrides;
use crate::{sample, terminal};

/// Reads a whole file, which must be within the default load limit.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, LoadLimits::default().file_bytes).with_context(|| path.display().to_string())
}

fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let too_large = || format!("the file is past the load limit of {limit} bytes");
    ensure!(size <= limit, too_large());
    // A pipe or a device reports no size, so the read itself is limited too.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, too_large());
    Ok(bytes)
}

/// Reads a file that a model names, provided that it lies within the model's folder once links are followed.
fn read_inside(folder: &Path, name: &str, limit: u64) -> Result<Vec<u8>> {
    const OUTSIDE: &str = "it is outside the model's folder";
    let name = name.replace('\\', "/");
    // An absolute path is refused before the file system sees it, so that a network path is never contacted.
    let is_relative =
        Path::new(&name).components().all(|part| !matches!(part, Component::Prefix(_) | Component::RootDir));
    ensure!(is_relative, OUTSIDE);
    let path = folder.join(name).canonicalize()?;
    ensure!(path.starts_with(folder.canonicalize()?), OUTSIDE);
    ensure!(path.is_file(), "it is not a plain file");
    read_at_most(&path, limit)
}

/// Reads a file and the external files that it names, and calls `load` with its bytes and options that hold the rest.
/// An external file that cannot be read is left out, with a warning.
pub fn with_contents<T>(path: &Path, load: impl FnOnce(&[u8], &LoadOptions<'_>) -> Result<T>) -> Result<T> {
    let bytes = read(path)?;
    let mut options = LoadOptions::default();
    options.bvh = LoadOverrides::get().bvh();
    let mut bytes_left = options.limits.file_bytes - bytes.len() as u64;
    let mut external = Vec::new();
    for name in Model::external_files(&bytes, &options).with_context(|| path.display().to_string())? {
        match read_inside(folder_of(path), &name, bytes_left) {
            Ok(bytes) => {
                bytes_left -= bytes.len() as u64;
                external.push((name, bytes));
            }
            Err(cause) => terminal::note(format_args!("warning: {}: not reading {name:?}: {cause}", path.display())),
        }
    }
    let files: Vec<(&str, &[u8])> = external.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect();
    options.files = &files;
    load(&bytes, &options).with_context(|| path.display().to_string())
}

/// Loads a model with the command line's overrides, and does not print its warnings. `adjust` can change the options
/// after the BVH overrides have been applied.
pub fn load_model_quietly(path: &Path, adjust: impl FnOnce(&mut LoadOptions<'_>)) -> Result<Model> {
    with_contents(path, |bytes, options| {
        let mut options = *options;
        adjust(&mut options);
        let model = Model::load(bytes, &options)?;
        // `--bone` gives nodes by name and the options take indices, so a model that it applies to is loaded twice.
        let human_bones = LoadOverrides::get().human_bones(&model);
        options.human_bones = &human_bones;
        Ok(if human_bones.is_empty() { model } else { Model::load(bytes, &options)? })
    })
}

/// Loads a model with the command line's overrides, and prints its warnings.
pub fn load_model(path: &Path) -> Result<Model> {
    let model = load_model_quietly(path, |_| {})?;
    show_warnings(&model, path);
    Ok(model)
}

/// Prints a model's warnings, unless those of the same path have been printed already.
pub fn show_warnings(model: &Model, path: &Path) {
    static SHOWN_PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SHOWN_PATHS.lock().unwrap().insert(path.to_owned()) {
        return;
    }
    for warning in model.warnings() {
        terminal::note(format_args!("warning: {}: {warning}", path.display()));
    }
}

/// Loads the model `name`, which the file at `referrer` names and which must be within that file's folder.
pub fn load_model_beside(referrer: &Path, name: &str) -> Result<Model> {
    let bytes = read_inside(folder_of(referrer), name, LoadLimits::default().file_bytes)?;
    Ok(Model::load(&bytes, &LoadOptions::default())?)
}

/// Loads the model at `path`, or the built-in avatar if there is no path.
pub fn load_model_or_sample(path: Option<&Path>) -> Result<Model> {
    match path {
        Some(path) => load_model(path),
        None => Ok(Model::load(&sample::vrm(), &LoadOptions::default())?),
    }
}

/// The folder that holds `path`, which is `.` for a bare file name.
fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Bakes a model's billboard and writes the model as an `.aavatar`. `source` is the model's file, for warnings.
pub fn write_model(model: &Model, source: &Path, out: &Path) -> Result<()> {
    if !model.indices().is_empty()
        && let Err(cause) = model.bake_atlas()
    {
        terminal::note(format_args!("warning: {}: there will be no billboard, because {cause}", source.display()));
    }
    write(out, &model.to_aavatar())
}

/// Fails if the folder for an output is missing. A slow command calls this before its work.
pub fn ensure_folder_exists(out: &Path) -> Result<()> {
    ensure!(folder_of(out).is_dir(), "cannot write {}: there is no such folder", out.display());
    Ok(())
}

/// Writes a file whole. A failure leaves any earlier file as it was.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_and_rename(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a temporary file beside the target, with the target's permissions, and renames it over the target.
fn write_and_rename(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let existing = path.metadata().ok();
    // Renaming over a device or a pipe would replace it, so those are written directly.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return std::fs::write(path, bytes);
    }
    // Resolve a symbolic link, so that its target is replaced and the link stays.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut temporary =
        tempfile::Builder::new().prefix(".aether").make_in(folder_of(&target), |name| File::create_new(name))?;
    temporary.write_all(bytes)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file().sync_all()?;
    temporary.persist(&target).map_err(|failure| failure.error)?;
    Ok(())
}
