//! `aether pose`: writes a posed, skinned mesh as an OBJ file.

use std::fmt::Write;
use std::path::PathBuf;

use aether_avatar::{Backend, HumanBone, Model, SkinnedVertex};
use anyhow::{Context, Result};
use serde_json::{Map, json};

use crate::posing::PosingFlags;
use crate::solo_world::BackendChoice;
use crate::{files, parse, terminal};

#[derive(clap::Args)]
pub struct Options {
    /// The avatar's file
    model: PathBuf,
    #[command(flatten)]
    posing: PosingFlags,
    /// Where to skin
    #[arg(long, value_enum, default_value = "auto")]
    backend: BackendChoice,
    /// The .obj file to write
    #[arg(long, value_name = "FILE", value_parser = parse::output_path("obj"))]
    out: PathBuf,
    /// Print the back end that ran and the human bones' positions
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let model = files::load_model(&options.model)?;
    let has_voice = false;
    let mut world = options
        .posing
        .posed_world(&model, options.backend, has_voice)
        .with_context(|| options.model.display().to_string())?;
    world.disable_automatic_motion();
    world.update(0.0)?;
    let (vertices, backend) = world.vertices_and_backend()?;
    files::write(&options.out, obj_text(&model, &vertices)?.as_bytes())?;
    if options.json {
        let mut bones = Map::new();
        for &bone in HumanBone::ALL.iter() {
            if let Some(position) = world.bone_position(bone) {
                bones.insert(bone.name().to_owned(), json!(position.to_array()));
            }
        }
        let backend = if backend == Backend::Gpu { "gpu" } else { "cpu" };
        return terminal::print(json!({"backend": backend, "bones": bones}));
    }
    terminal::note(format_args!(
        "wrote {}: {} triangles, skinned on {}",
        options.out.display(),
        model.indices().len() / 3,
        world.processor_name()
    ));
    Ok(())
}

/// Returns an OBJ file of the skinned `vertices`, with a group for each mesh.
fn obj_text(model: &Model, vertices: &[SkinnedVertex]) -> Result<String, std::fmt::Error> {
    let mut text = String::new();
    for (SkinnedVertex { position: [x, y, z], normal: [nx, ny, nz], .. }, [u, v]) in vertices.iter().zip(model.uvs()) {
        // OBJ's V runs up from the bottom of an image, and glTF's runs down from the top.
        writeln!(text, "v {x} {y} {z}\nvt {u} {}\nvn {nx} {ny} {nz}", 1.0 - v)?;
    }
    for (index, mesh) in model.meshes().iter().enumerate() {
        // Keep only letters and digits, so that a line break in a name cannot start another OBJ statement.
        let name: String =
            mesh.name.chars().map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect();
        writeln!(text, "g {name}_{index}")?;
        for submesh in &model.submeshes()[mesh.submeshes.start as usize..mesh.submeshes.end as usize] {
            let indices = &model.indices()[submesh.indices.start as usize..submesh.indices.end as usize];
            for triangle in indices.as_chunks::<3>().0 {
                // OBJ counts vertices from 1.
                let [a, b, c] = triangle.map(|corner| corner + 1);
                writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
            }
        }
    }
    Ok(text)
}
