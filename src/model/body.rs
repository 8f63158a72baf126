//! The body's shape and finger rigs, which the IK solvers need beside a model's bones. They are measured once, at load.

use super::{Model, ModelData};
use crate::ik::{BodyShape, FingerRig, PoseAdjuster, TPoseMesh, guess_view};
use crate::mesh::{VertexDelta, span};
use crate::skeleton::{Rig, Side};

/// The names of the expressions and morphs that close the eyes, in VRM and in ARKit.
const BLINK_NAMES: [&str; 5] = ["blink", "blinkLeft", "blinkRight", "eyeBlinkLeft", "eyeBlinkRight"];

/// What was measured of a humanoid's mesh and hands.
#[derive(Debug)]
pub(crate) struct BodyRig {
    pub shape: BodyShape,
    /// The fingers of each hand, in the order of [`Side::BOTH`].
    pub hands: [FingerRig; 2],
}

impl BodyRig {
    /// Measures the body. If the file gave no viewpoint, this also sets the one in `rig` from the mesh. `None` if the
    /// rig is not a humanoid.
    ///
    /// `data` must be in the library's space, and `spring_bones` are the bones that springs move.
    pub(super) fn fit(data: &ModelData, rig: &mut Rig, spring_bones: &[u32]) -> Option<Box<Self>> {
        let humanoid = rig.humanoid.as_ref()?;
        let surface = TPoseMesh::new(&data.geometry, rig, humanoid, spring_bones);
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
    /// The IK solver that moves a finished pose onto targets. `None` if the model is not a humanoid.
    pub(crate) fn adjuster(&self) -> Option<PoseAdjuster<'_>> {
        let body = self.prepared.body.as_deref()?;
        Some(PoseAdjuster { humanoid: self.prepared.rig.humanoid.as_ref()?, shape: &body.shape, hands: &body.hands })
    }
}

/// The deltas of the morphs that close the eyes. Each morph counts once, however many expressions bind it.
fn blink_deltas(data: &ModelData) -> impl Iterator<Item = &VertexDelta> {
    let is_blink = |name: &str| BLINK_NAMES.iter().any(|blink| blink.eq_ignore_ascii_case(name));
    let mut is_blink_morph: Vec<bool> = data.geometry.morphs.iter().map(|morph| is_blink(&morph.name)).collect();
    let expressions = data.expressions.iter().filter(|expression| is_blink(&expression.name));
    for bind in expressions.flat_map(|expression| &expression.morphs) {
        is_blink_morph[bind.morph as usize] = true;
    }
    let morphs = data.geometry.morphs.iter().zip(is_blink_morph).filter(|&(_, is_blink)| is_blink);
    morphs.flat_map(|(morph, _)| &data.geometry.deltas[span(&morph.deltas)])
}
