//! Finds a model's bones, meshes, morphs, expressions, materials and clips by name.

use super::Model;

/// Which of a model's lists [`Model::find`] searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameKind {
    /// [`Model::bones`].
    Bone,
    /// [`Model::meshes`].
    Mesh,
    /// [`Model::morphs`]. Several meshes often have a morph of the same name, and all of them should be set.
    Morph,
    /// [`Model::expressions`].
    Expression,
    /// [`Model::materials`].
    Material,
    /// [`Model::clips`].
    Clip,
}

impl Model {
    /// Returns the indices of all the entries with exactly this name. If there are none, returns those whose names
    /// differ only in ASCII letter case, which may be none too.
    pub fn find(&self, kind: NameKind, name: &str) -> Vec<usize> {
        match kind {
            NameKind::Bone => indices_named(self.bones(), |bone| &bone.name, name),
            NameKind::Mesh => indices_named(self.meshes(), |mesh| &mesh.name, name),
            NameKind::Morph => indices_named(self.morphs(), |morph| &morph.name, name),
            NameKind::Expression => indices_named(self.expressions(), |expression| &expression.name, name),
            NameKind::Material => indices_named(self.materials(), |material| &material.name, name),
            NameKind::Clip => indices_named(self.clips(), |clip| &clip.name, name),
        }
    }
}

fn indices_named<T>(items: &[T], name_of: fn(&T) -> &str, name: &str) -> Vec<usize> {
    let ignoring_case = || (0..items.len()).filter(|&index| name_of(&items[index]).eq_ignore_ascii_case(name));
    let exact: Vec<usize> = ignoring_case().filter(|&index| name_of(&items[index]) == name).collect();
    if exact.is_empty() { ignoring_case().collect() } else { exact }
}
