//! `aether pose`.

use std::fmt::Write;
use std::path::PathBuf;

use aether_avatar::{HumanBone, Model, SkinnedVertex};
use anyhow::{Context, Result};
use serde_json::{Map, json};

use crate::stage::{BackendChoice, Posing, backend_name};
use crate::{files, terminal};

#[derive(clap::Args)]
pub struct Options {
    /// The avatar's file
    model: PathBuf,
    #[command(flatten)]
    posing: Posing,
    /// Where to skin
    #[arg(long, value_enum, default_value = "auto")]
    backend: BackendChoice,
    /// The .obj file to write
    #[arg(long, value_name = "FILE", value_parser = files::ending_in("obj"))]
    out: PathBuf,
    /// Print the back end that ran and the human bones' positions
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let model = files::model(&options.model)?;
    let mut stage =
        options.posing.stage(&model, options.backend, false).with_context(|| options.model.display().to_string())?;
    stage.hold_still();
    stage.advance(0.0)?;
    let (vertices, backend) = stage.vertices()?;
    files::write(&options.out, obj(&model, &vertices)?.as_bytes())?;
    if options.json {
        let bones = HumanBone::ALL
            .iter()
            .filter_map(|&bone| Some((bone.name().to_owned(), json!(stage.position(bone)?.to_array()))));
        return terminal::print(json!({"backend": backend_name(backend), "bones": bones.collect::<Map<_, _>>()}));
    }
    terminal::note(format_args!(
        "wrote {}: {} triangles, skinned on {}",
        options.out.display(),
        model.indices().len() / 3,
        stage.processor()
    ));
    Ok(())
}

fn obj(model: &Model, vertices: &[SkinnedVertex]) -> Result<String, std::fmt::Error> {
    let mut text = String::new();
    for (SkinnedVertex { position: [x, y, z], normal: [nx, ny, nz], .. }, [u, v]) in vertices.iter().zip(model.uvs()) {
        writeln!(text, "v {x} {y} {z}\nvt {u} {}\nvn {nx} {ny} {nz}", 1.0 - v)?;
    }
    for (index, mesh) in model.meshes().iter().enumerate() {
        // Only letters and digits, so that a name cannot start a statement of its own.
        let name: String =
            mesh.name.chars().map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect();
        writeln!(text, "g {name}_{index}")?;
        for submesh in &model.submeshes()[mesh.submeshes.start as usize..mesh.submeshes.end as usize] {
            for triangle in
                model.indices()[submesh.indices.start as usize..submesh.indices.end as usize].as_chunks::<3>().0
            {
                let [a, b, c] = triangle.map(|corner| corner + 1);
                writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
            }
        }
    }
    Ok(text)
}
