//! Which of a world's models and avatars are on the device.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use slotmap::{DefaultKey, SecondaryMap};

use super::AvatarState;
use crate::error::{Result, error};
use crate::model::Model;
use crate::skinning::gpu::{GpuMesh, GpuOutput, GpuSkinner};
use crate::skinning::{GpuSkinningConfig, VertexLayout};

/// A model's identity, for as long as a clone of it is held.
fn address(model: &Model) -> usize {
    Arc::as_ptr(&model.0).addr()
}

struct SharedMesh {
    mesh: GpuMesh,
    users: usize,
}

struct Instance {
    model: Model,
    output: GpuOutput,
    /// Whether the output holds the published state's vertices.
    is_skinned: bool,
}

pub(super) struct GpuCrowd {
    skinner: GpuSkinner,
    meshes: HashMap<usize, SharedMesh>,
    instances: SecondaryMap<DefaultKey, Instance>,
}

impl GpuCrowd {
    pub fn new(config: GpuSkinningConfig) -> Result<Self> {
        Ok(Self { skinner: GpuSkinner::new(config)?, meshes: HashMap::new(), instances: SecondaryMap::new() })
    }

    pub fn adapter(&self) -> &str {
        self.skinner.adapter()
    }

    pub fn add(&mut self, avatar: DefaultKey, model: &Model) -> Result<()> {
        let shared = match self.meshes.entry(address(model)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(SharedMesh { mesh: self.skinner.add_mesh(model.vertices(), &model.0.patches)?, users: 0 })
            }
        };
        let output = self.skinner.add_output(&shared.mesh)?;
        shared.users += 1;
        self.instances.insert(avatar, Instance { model: model.clone(), output, is_skinned: false });
        Ok(())
    }

    pub fn remove(&mut self, avatar: DefaultKey) {
        let Some(Instance { model, output, .. }) = self.instances.remove(avatar) else { return };
        self.skinner.remove_output(output);
        if let Entry::Occupied(mut shared) = self.meshes.entry(address(&model)) {
            shared.get_mut().users -= 1;
            if shared.get().users == 0 {
                self.skinner.remove_mesh(shared.remove().mesh);
            }
        }
    }

    /// Skins avatars that were added with these states' models, in one submit.
    pub fn skin<'a>(&mut self, states: impl Iterator<Item = (DefaultKey, &'a AvatarState)>, passes: u32) -> Result<()> {
        for (avatar, state) in states {
            let instance = &mut self.instances[avatar];
            instance.is_skinned = true;
            self.skinner.queue(
                &self.meshes[&address(&instance.model)].mesh,
                &instance.output,
                state.deformation(),
                &state.runs,
            );
        }
        self.skinner.submit(passes)
    }

    #[cfg(feature = "cli")]
    pub fn wait(&self) -> Result<()> {
        self.skinner.wait()
    }

    pub fn read(&self, avatar: DefaultKey, state: &AvatarState, layout: &VertexLayout, out: &mut [u8]) -> Result<()> {
        let instance = self.instances.get(avatar).filter(|instance| instance.is_skinned);
        let instance = instance.ok_or_else(|| error!(Gpu, "the avatar has changed since the GPU skinned it"))?;
        self.skinner.read(&instance.output, &state.runs, layout, out)
    }
}
