//! Putting a draft's parts together as few meshes.

use std::collections::HashMap;

use super::draft::{Draft, Vertex};
use super::optimizer::Optimizer;
use crate::animation::Target;
use crate::blend::MorphBind;
use crate::mesh::{Audience, AudienceRun, Geometry, Mesh, Morph, Submesh, VertexDelta, span};
use crate::model::ModelData;

/// The name of a mesh that is made of several.
const MERGED_NAME: &str = "merged";

/// Returns the model, with a mesh for each of the draft's groups and a submesh for each material in that.
pub(super) fn assemble(draft: Draft<'_>, optimizer: &mut Optimizer<'_>) -> ModelData {
    let originals = &draft.data.geometry;
    let mut groups = vec![Group::default(); draft.groups.iter().max().map_or(0, |last| last + 1)];
    for (mesh, &group) in draft.groups.iter().enumerate() {
        groups[group].meshes.push(mesh);
    }
    for (index, vertex) in draft.vertices.iter().enumerate() {
        groups[draft.groups[draft.parts[vertex.part as usize].mesh]].vertices.push(index);
    }
    for triangle in &draft.triangles {
        groups[draft.groups[draft.part_of(triangle).mesh]].triangles.push(*triangle);
    }

    let mut assembly = Assembly {
        draft: &draft,
        drivers: drivers(&draft.data),
        geometry: Geometry::default(),
        new_vertices: vec![0; draft.vertices.len()],
        new_morphs: vec![0; originals.morphs.len()],
    };
    for group in groups {
        assembly.add_mesh(group);
    }
    let Assembly { mut geometry, new_morphs, .. } = assembly;
    if geometry.second_uvs.iter().all(|&uv| uv == [0.0; 2]) {
        geometry.second_uvs.clear();
    }
    if geometry.colors.iter().all(|&color| color == [1.0; 4]) {
        geometry.colors.clear();
    }
    optimizer.note_saving("meshes", originals.meshes.len(), geometry.meshes.len());
    optimizer.note_saving("morphs that always move together", originals.morphs.len(), geometry.morphs.len());

    let mut data = ModelData { geometry, ..draft.data };
    renumber_morphs(&mut data, &new_morphs);
    data
}

/// What goes into one mesh, as indices into the draft.
#[derive(Clone, Default)]
struct Group {
    meshes: Vec<usize>,
    vertices: Vec<usize>,
    triangles: Vec<[u32; 3]>,
}

/// All that sets a morph's weight. Morphs of different meshes that agree in this become one.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Drivers {
    name: String,
    default_weight: u32,
    /// Each an expression, and the bits of its weight.
    binds: Vec<(usize, u32)>,
    /// Its own index if it must stay apart: a clip animates it, or only that index names it.
    identity: Option<usize>,
}

fn drivers(data: &ModelData) -> Vec<Drivers> {
    let drivers = |(index, morph): (usize, &Morph)| Drivers {
        name: morph.name.clone(),
        default_weight: morph.default_weight.to_bits(),
        binds: Vec::new(),
        identity: morph.name.bytes().all(|letter| letter.is_ascii_digit()).then_some(index),
    };
    let mut all: Vec<Drivers> = data.geometry.morphs.iter().enumerate().map(drivers).collect();
    for (index, expression) in data.expressions.iter().enumerate() {
        for bind in &expression.morphs {
            all[bind.morph as usize].binds.push((index, bind.weight.to_bits()));
        }
    }
    for track in data.clips.iter().flat_map(|clip| &clip.tracks) {
        if let Target::Morphs(run) = &track.target {
            for morph in span(run) {
                all[morph].identity = Some(morph);
            }
        }
    }
    all
}

struct Assembly<'a> {
    draft: &'a Draft<'a>,
    drivers: Vec<Drivers>,
    geometry: Geometry,
    /// For each of the draft's, its index in `geometry`.
    new_vertices: Vec<u32>,
    new_morphs: Vec<u32>,
}

impl Assembly<'_> {
    fn add_mesh(&mut self, Group { meshes, vertices, triangles }: Group) {
        let originals = &self.draft.data.geometry.meshes;
        let first_vertex = self.geometry.vertices.len() as u32;
        let first_submesh = self.geometry.submeshes.len() as u32;
        let first_morph = self.geometry.morphs.len() as u32;
        let mut audiences = self.add_vertices(&vertices);
        self.add_submeshes(triangles);
        self.add_morphs(&meshes, &vertices);

        let audience = match &audiences[..] {
            [] => originals[meshes[0]].audience,
            [only] => only.audience,
            _ => Audience::Auto,
        };
        audiences.retain(|run| run.audience != audience);
        self.geometry.meshes.push(Mesh {
            name: if let [only] = meshes[..] { originals[only].name.clone() } else { MERGED_NAME.to_owned() },
            vertices: first_vertex..self.geometry.vertices.len() as u32,
            submeshes: first_submesh..self.geometry.submeshes.len() as u32,
            morphs: first_morph..self.geometry.morphs.len() as u32,
            audience,
            audience_runs: audiences,
        });
    }

    /// Returns who sees them.
    fn add_vertices(&mut self, vertices: &[usize]) -> Vec<AudienceRun> {
        let mut runs = Vec::<AudienceRun>::new();
        for &index in vertices {
            let Vertex { skin, uvs, color, audience, .. } = self.draft.vertices[index];
            let (audience, new_index) = (Audience::ALL[audience as usize], self.geometry.vertices.len() as u32);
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

    /// Materials come in the order of their first parts, and within one, parts in the order in which they were drawn.
    fn add_submeshes(&mut self, mut triangles: Vec<[u32; 3]>) {
        let draft = self.draft;
        let part = |triangle: &[u32; 3]| draft.vertices[triangle[0] as usize].part;
        triangles.sort_by_key(|triangle| (draft.part_of(triangle).queue, part(triangle)));
        let mut ranks = HashMap::new();
        for triangle in &triangles {
            let next = ranks.len();
            ranks.entry(draft.part_of(triangle).material).or_insert(next);
        }
        triangles.sort_by_cached_key(|triangle| ranks[&draft.part_of(triangle).material]);
        for run in triangles.chunk_by(|a, b| draft.part_of(a).material == draft.part_of(b).material) {
            let first = self.geometry.indices.len() as u32;
            self.geometry.indices.extend(run.as_flattened().iter().map(|&vertex| self.new_vertices[vertex as usize]));
            let material = draft.part_of(&run[0]).material as u32;
            self.geometry.submeshes.push(Submesh::new(first..self.geometry.indices.len() as u32, Some(material)));
        }
    }

    fn add_morphs(&mut self, meshes: &[usize], vertices: &[usize]) {
        let (originals, first) = (&self.draft.data.geometry, self.geometry.morphs.len());
        // Each with its new index, and the last mesh that had such a morph.
        let mut known: HashMap<&Drivers, (u32, usize)> = HashMap::new();
        for &mesh in meshes {
            for morph in span(&originals.meshes[mesh].morphs) {
                let drivers = &self.drivers[morph];
                // Two morphs of one mesh may move the same vertex.
                let partner = known.get(drivers).filter(|&&(_, last_mesh)| last_mesh != mesh);
                let index = partner.map_or(self.geometry.morphs.len() as u32, |&(index, _)| index);
                if partner.is_none() {
                    self.geometry.morphs.push(originals.morphs[morph].clone());
                }
                known.insert(drivers, (index, mesh));
                self.new_morphs[morph] = index;
            }
        }
        let mut lists = vec![Vec::new(); self.geometry.morphs.len() - first];
        for &vertex in vertices {
            for entry in self.draft.deltas_of(&self.draft.vertices[vertex]) {
                let delta = VertexDelta { vertex: self.new_vertices[vertex], ..entry.delta };
                lists[self.new_morphs[entry.morph as usize] as usize - first].push(delta);
            }
        }
        for (morph, list) in self.geometry.morphs[first..].iter_mut().zip(lists) {
            let start = self.geometry.deltas.len() as u32;
            self.geometry.deltas.extend(list);
            morph.deltas = start..self.geometry.deltas.len() as u32;
        }
    }
}

fn renumber_morphs(data: &mut ModelData, new_morphs: &[u32]) {
    // Of morphs that became one, the first keeps its binds.
    let mut firsts = HashMap::new();
    for (old, &new) in (0..).zip(new_morphs) {
        firsts.entry(new).or_insert(old);
    }
    for expression in &mut data.expressions {
        expression.morphs.retain_mut(|MorphBind { morph, .. }| {
            let old = std::mem::replace(morph, new_morphs[*morph as usize]);
            firsts[morph] == old
        });
    }
    for clip in &mut data.clips {
        *clip = clip.retargeted(|target| match target {
            Target::Morphs(run) => {
                let start = new_morphs[run.start as usize];
                let stays_whole = new_morphs[span(run)].iter().copied().eq(start..start + run.len() as u32);
                stays_whole.then(|| Target::Morphs(start..start + run.len() as u32))
            }
            other => Some(other.clone()),
        });
    }
}
