//! A model's parts by name.

use super::Model;

/// A list of a model's whose entries have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameKind {
    /// [`Model::bones`].
    Bone,
    /// [`Model::meshes`].
    Mesh,
    /// [`Model::morphs`]. Several meshes often have one of the same name, and all of them should be set.
    Morph,
    /// [`Model::expressions`].
    Expression,
    /// [`Model::materials`].
    Material,
    /// [`Model::clips`].
    Clip,
}

impl Model {
    /// The indices of all that have this name, or if none has, this name in another letter case.
    pub fn find(&self, kind: NameKind, name: &str) -> Vec<usize> {
        match kind {
            NameKind::Bone => matches(self.bones(), |bone| &bone.name, name),
            NameKind::Mesh => matches(self.meshes(), |mesh| &mesh.name, name),
            NameKind::Morph => matches(self.morphs(), |morph| &morph.name, name),
            NameKind::Expression => matches(self.expressions(), |expression| &expression.name, name),
            NameKind::Material => matches(self.materials(), |material| &material.name, name),
            NameKind::Clip => matches(self.clips(), |clip| &clip.name, name),
        }
    }
}

fn matches<T>(items: &[T], name_of: fn(&T) -> &str, name: &str) -> Vec<usize> {
    let alike = || (0..items.len()).filter(|&index| name_of(&items[index]).eq_ignore_ascii_case(name));
    let exact: Vec<usize> = alike().filter(|&index| name_of(&items[index]) == name).collect();
    if exact.is_empty() { alike().collect() } else { exact }
}
