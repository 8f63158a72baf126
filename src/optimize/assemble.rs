//! Turning a draft back into meshes, submeshes and morphs, as few of each as possible.

use std::collections::HashMap;

use super::draft::{DraftVertex, ModelDraft};
use super::optimizer::Optimizer;
use crate::animation::Target;
use crate::blend::MorphBind;
use crate::mesh::{Audience, AudienceRun, Geometry, Mesh, Morph, Submesh, VertexDelta, span};
use crate::model::ModelData;

/// The name of a mesh that is made of several.
const MERGED_NAME: &str = "merged";

/// Returns the model's data, with a submesh for each material of each output mesh.
pub(super) fn assemble(draft: ModelDraft<'_>, optimizer: &mut Optimizer<'_>) -> ModelData {
    let source = &draft.data.geometry;
    let mut builder = GeometryBuilder {
        draft: &draft,
        morph_keys: morph_keys(&draft.data),
        geometry: Geometry::default(),
        new_vertices: vec![0; draft.vertices.len()],
        new_morphs: vec![0; source.morphs.len()],
    };
    for contents in split_by_output_mesh(&draft) {
        builder.add_mesh(contents);
    }
    let GeometryBuilder { mut geometry, new_morphs, .. } = builder;
    if geometry.second_uvs.iter().all(|&uv| uv == [0.0; 2]) {
        geometry.second_uvs.clear();
    }
    if geometry.colors.iter().all(|&color| color == [1.0; 4]) {
        geometry.colors.clear();
    }
    optimizer.note_saving("meshes", source.meshes.len(), geometry.meshes.len());
    optimizer.note_saving("morphs that always move together", source.morphs.len(), geometry.morphs.len());

    let mut data = ModelData { geometry, ..draft.data };
    renumber_morphs(&mut data, &new_morphs);
    data
}

/// What goes into one output mesh: indices of source meshes and of the draft's vertices, and the draft's triangles.
#[derive(Clone, Default)]
struct MeshContents {
    meshes: Vec<usize>,
    vertices: Vec<usize>,
    triangles: Vec<[u32; 3]>,
}

fn split_by_output_mesh(draft: &ModelDraft<'_>) -> Vec<MeshContents> {
    let mesh_count = draft.output_meshes.iter().max().map_or(0, |last| last + 1);
    let mut contents = vec![MeshContents::default(); mesh_count];
    for (source_mesh, &output_mesh) in draft.output_meshes.iter().enumerate() {
        contents[output_mesh].meshes.push(source_mesh);
    }
    for (index, vertex) in draft.vertices.iter().enumerate() {
        let source_mesh = draft.submeshes[vertex.submesh as usize].mesh;
        contents[draft.output_meshes[source_mesh]].vertices.push(index);
    }
    for triangle in &draft.triangles {
        contents[draft.output_mesh_of(triangle)].triangles.push(*triangle);
    }
    contents
}

/// Everything that decides a morph's weight. Morphs of different meshes with equal keys always move together, so they
/// are merged.
#[derive(Clone, PartialEq, Eq, Hash)]
struct MorphKey {
    name: String,
    /// The float's bits, since floats cannot be hashed.
    default_weight: u32,
    /// The index of each expression that drives the morph, and the bits of the bind's weight.
    binds: Vec<(usize, u32)>,
    /// The morph's index if it must not be merged: a clip animates it, or its name is only a number.
    unique_index: Option<usize>,
}

fn morph_keys(data: &ModelData) -> Vec<MorphKey> {
    let key_of = |(index, morph): (usize, &Morph)| MorphKey {
        name: morph.name.clone(),
        default_weight: morph.default_weight.to_bits(),
        binds: Vec::new(),
        unique_index: morph.name.bytes().all(|letter| letter.is_ascii_digit()).then_some(index),
    };
    let mut keys: Vec<MorphKey> = data.geometry.morphs.iter().enumerate().map(key_of).collect();
    for (index, expression) in data.expressions.iter().enumerate() {
        for bind in &expression.morphs {
            keys[bind.morph as usize].binds.push((index, bind.weight.to_bits()));
        }
    }
    for track in data.clips.iter().flat_map(|clip| &clip.tracks) {
        if let Target::Morphs(run) = &track.target {
            for morph in span(run) {
                keys[morph].unique_index = Some(morph);
            }
        }
    }
    keys
}

/// Builds the output geometry, a mesh at a time.
struct GeometryBuilder<'a> {
    draft: &'a ModelDraft<'a>,
    morph_keys: Vec<MorphKey>,
    geometry: Geometry,
    /// For each of the draft's vertices, its index in `geometry`.
    new_vertices: Vec<u32>,
    /// For each source morph, its index in `geometry`.
    new_morphs: Vec<u32>,
}

impl GeometryBuilder<'_> {
    fn add_mesh(&mut self, MeshContents { meshes, vertices, triangles }: MeshContents) {
        let source = &self.draft.data.geometry.meshes;
        let first_vertex = self.geometry.vertices.len() as u32;
        let first_submesh = self.geometry.submeshes.len() as u32;
        let first_morph = self.geometry.morphs.len() as u32;
        let mut audience_runs = self.add_vertices(&vertices);
        self.add_submeshes(triangles);
        self.add_morphs(&meshes, &vertices);

        // A mesh lists only the runs of vertices whose audience differs from the mesh's.
        let audience = match &audience_runs[..] {
            [] => source[meshes[0]].audience,
            [only] => only.audience,
            _ => Audience::Auto,
        };
        audience_runs.retain(|run| run.audience != audience);
        self.geometry.meshes.push(Mesh {
            name: if let [only] = meshes[..] { source[only].name.clone() } else { MERGED_NAME.to_owned() },
            vertices: first_vertex..self.geometry.vertices.len() as u32,
            submeshes: first_submesh..self.geometry.submeshes.len() as u32,
            morphs: first_morph..self.geometry.morphs.len() as u32,
            audience,
            audience_runs,
        });
    }

    /// Appends the vertices, and returns the runs of them that have one audience.
    fn add_vertices(&mut self, vertices: &[usize]) -> Vec<AudienceRun> {
        let mut runs = Vec::<AudienceRun>::new();
        for &index in vertices {
            let DraftVertex { skin, uvs, color, audience, .. } = self.draft.vertices[index];
            let audience = Audience::ALL[audience as usize];
            let new_index = self.geometry.vertices.len() as u32;
            match runs.last_mut() {
                Some(run) if run.audience == audience => run.vertices.end += 1,
                _ => runs.push(AudienceRun { vertices: new_index..new_index + 1, audience }),
            }
            self.new_vertices[index] = new_index;
            self.geometry.vertices.push(skin);
            self.geometry.uvs.push(uvs[0]);
            self.geometry.second_uvs.push(uvs[1]);
            self.geometry.colors.push(color);
        }
        runs
    }

    /// Appends a submesh for each material, keeping the source's draw order as far as possible: materials are ordered
    /// by their first draw, and each material's triangles stay in draw order.
    fn add_submeshes(&mut self, mut triangles: Vec<[u32; 3]>) {
        let draft = self.draft;
        let submesh_index = |triangle: &[u32; 3]| draft.vertices[triangle[0] as usize].submesh;
        triangles.sort_by_key(|triangle| (draft.submesh_of(triangle).render_queue, submesh_index(triangle)));
        let mut material_order = HashMap::new();
        for triangle in &triangles {
            let next = material_order.len();
            material_order.entry(draft.material_of(triangle)).or_insert(next);
        }
        triangles.sort_by_cached_key(|triangle| material_order[&draft.material_of(triangle)]);
        for run in triangles.chunk_by(|a, b| draft.material_of(a) == draft.material_of(b)) {
            let first_index = self.geometry.indices.len() as u32;
            self.geometry.indices.extend(run.as_flattened().iter().map(|&vertex| self.new_vertices[vertex as usize]));
            let material = draft.material_of(&run[0]) as u32;
            self.geometry.submeshes.push(Submesh::new(first_index..self.geometry.indices.len() as u32, Some(material)));
        }
    }

    /// Appends the morphs of the source `meshes`, merging those with equal keys, and their deltas for `vertices`.
    fn add_morphs(&mut self, meshes: &[usize], vertices: &[usize]) {
        let source = &self.draft.data.geometry;
        let first_morph = self.geometry.morphs.len();
        // For each key: the index of its output morph, and the last source mesh that added to that morph.
        let mut merged_morphs: HashMap<&MorphKey, (u32, usize)> = HashMap::new();
        for &mesh in meshes {
            for morph in span(&source.meshes[mesh].morphs) {
                let key = &self.morph_keys[morph];
                // Two morphs of the same mesh are never merged, since both may move the same vertex.
                let index = match merged_morphs.get(key) {
                    Some(&(index, last_mesh)) if last_mesh != mesh => index,
                    _ => {
                        self.geometry.morphs.push(source.morphs[morph].clone());
                        self.geometry.morphs.len() as u32 - 1
                    }
                };
                merged_morphs.insert(key, (index, mesh));
                self.new_morphs[morph] = index;
            }
        }
        let mut deltas_by_morph = vec![Vec::new(); self.geometry.morphs.len() - first_morph];
        for &vertex in vertices {
            for entry in self.draft.deltas_of(&self.draft.vertices[vertex]) {
                let delta = VertexDelta { vertex: self.new_vertices[vertex], ..entry.delta };
                deltas_by_morph[self.new_morphs[entry.morph as usize] as usize - first_morph].push(delta);
            }
        }
        for (morph, deltas) in self.geometry.morphs[first_morph..].iter_mut().zip(deltas_by_morph) {
            let start = self.geometry.deltas.len() as u32;
            self.geometry.deltas.extend(deltas);
            morph.deltas = start..self.geometry.deltas.len() as u32;
        }
    }
}

/// Points expressions and clips at the output morphs. A track whose morphs are no longer consecutive is dropped.
fn renumber_morphs(data: &mut ModelData, new_morphs: &[u32]) {
    // Where several morphs became one, only the first keeps its binds, or the weight would be applied several times.
    let mut first_sources = HashMap::new();
    for (old, &new) in (0..).zip(new_morphs) {
        first_sources.entry(new).or_insert(old);
    }
    for expression in &mut data.expressions {
        expression.morphs.retain_mut(|MorphBind { morph, .. }| {
            let old = std::mem::replace(morph, new_morphs[*morph as usize]);
            first_sources[morph] == old
        });
    }
    for clip in &mut data.clips {
        *clip = clip.retargeted(|target| match target {
            Target::Morphs(run) => {
                let start = new_morphs[run.start as usize];
                let is_contiguous = new_morphs[span(run)].iter().copied().eq(start..start + run.len() as u32);
                is_contiguous.then(|| Target::Morphs(start..start + run.len() as u32))
            }
            other => Some(other.clone()),
        });
    }
}
