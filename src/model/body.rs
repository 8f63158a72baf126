//! What the body solver needs of a model, beyond its bones.

use super::{Model, ModelData};
use crate::ik::{Adjuster, BodyShape, FingerRig, Surface, guess_view};
use crate::mesh::{VertexDelta, span};
use crate::skeleton::{Rig, Side};

/// The expressions and morphs that close the eyes: VRM's, and ARKit's.
const BLINKS: [&str; 5] = ["blink", "blinkLeft", "blinkRight", "eyeBlinkLeft", "eyeBlinkRight"];

#[derive(Debug)]
pub(crate) struct BodyRig {
    pub shape: BodyShape,
    pub hands: [FingerRig; 2],
}

impl BodyRig {
    /// Also gives a humanoid that has no viewpoint one from its mesh. `None` if the rig is no humanoid.
    ///
    /// `data` is in the library's space, and `swinging` are the bones that springs move.
    pub(super) fn fit(data: &ModelData, rig: &mut Rig, swinging: &[u32]) -> Option<Box<Self>> {
        let humanoid = rig.humanoid.as_ref()?;
        let surface = Surface::new(&data.geometry, rig, humanoid, swinging);
        let shape = BodyShape::new(humanoid, &surface);
        let hands = Side::BOTH.map(|side| FingerRig::new(humanoid, side));
        if humanoid.is_view_guessed
            && let Some(view) = guess_view(humanoid, &surface, &shape, blink_deltas(data))
        {
            rig.humanoid.as_mut()?.view = view;
        }
        Some(Box::new(Self { shape, hands }))
    }
}

impl Model {
    /// `None` if it is no humanoid.
    pub(crate) fn adjuster(&self) -> Option<Adjuster<'_>> {
        let body = self.0.body.as_deref()?;
        Some(Adjuster { humanoid: self.0.rig.humanoid.as_ref()?, shape: &body.shape, hands: &body.hands })
    }
}

/// What closing the eyes does to the mesh. Each morph counts once, however many expressions bind it.
fn blink_deltas(data: &ModelData) -> impl Iterator<Item = &VertexDelta> {
    let is_blink = |name: &str| BLINKS.iter().any(|blink| blink.eq_ignore_ascii_case(name));
    let mut blinks: Vec<bool> = data.geometry.morphs.iter().map(|morph| is_blink(&morph.name)).collect();
    let expressions = data.expressions.iter().filter(|expression| is_blink(&expression.name));
    for bind in expressions.flat_map(|expression| &expression.morphs) {
        blinks[bind.morph as usize] = true;
    }
    let morphs = data.geometry.morphs.iter().zip(blinks).filter(|(_, blinks)| *blinks);
    morphs.flat_map(|(morph, _)| &data.geometry.deltas[span(&morph.deltas)])
}
