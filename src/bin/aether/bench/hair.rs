//! Adds strands of hair to a model, so that a benchmark can give every avatar the same number of spring joints.
//!
//! The API cannot edit a model, so this saves it as an `.aavatar`, edits the manifest, and loads the result.
//! docs/aavatar.md describes the format.

use aether_avatar::{HumanBone, LoadOptions, Metric, Model};
use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::workload::IDENTITY_ROWS;

const JOINTS_PER_STRAND: usize = 4;
/// The offset in metres from each joint of a strand to the next.
const SEGMENT: [f32; 3] = [0.0, -0.06, 0.0];
/// The strands start on a circle of this radius in metres, the same distance above the head bone.
const SCALP_RADIUS: f32 = 0.12;

/// Offsets in an `.aavatar`: of the checksum, of the file's length (where the checksummed bytes start), and of the
/// length and the text of the manifest, which is the first chunk.
const CHECKSUM_AT: usize = 12;
const FILE_LENGTH_AT: usize = 16;
const MANIFEST_LENGTH_AT: usize = 40;
const MANIFEST_AT: usize = 48;
/// Each chunk is padded to a multiple of this many bytes.
const CHUNK_ALIGNMENT: usize = 16;

/// Returns a copy of `model` with strands added to its head until it has `count` spring joints. Each new joint is in
/// the palette, and collides with capsules on the head and the hips. A model that is no humanoid is returned as it is.
pub fn with_spring_joints(model: &Model, count: usize) -> Result<Model> {
    let (Some(head), Some(hips)) = (model.human_bone(HumanBone::Head), model.human_bone(HumanBone::Hips)) else {
        return Ok(model.clone());
    };
    let missing_joints = count.saturating_sub(model.stats().get(Metric::SpringJoints) as usize);
    let bytes = edit_manifest(&model.to_aavatar(), |manifest| add_strands(manifest, head, hips, missing_joints))?;
    let mut options = LoadOptions::default();
    options.space = model.space();
    options.skip_simplifying = true;
    Ok(Model::load(&bytes, &options)?)
}

fn add_strands(manifest: &mut Value, head: usize, hips: usize, joint_count: usize) -> Result<()> {
    let mut colliders = Vec::new();
    for bone in [head, hips] {
        let shape = json!({"capsule": {"tail": [0.0, 0.1, 0.0], "radius": 0.1, "inside": false}});
        let collider = json!({"bone": bone, "offset": [0.0, 0.0, 0.0], "shape": shape});
        colliders.push(append(manifest, "/springs/colliders", collider)?);
    }
    let group = append(manifest, "/springs/groups", json!(colliders))?;

    for first_joint in (0..joint_count).step_by(JOINTS_PER_STRAND) {
        // Taken as radians, the joint's number scatters the strands around the head.
        let (sin, cos) = (first_joint as f32).sin_cos();
        let mut translation = [SCALP_RADIUS * sin, SCALP_RADIUS, SCALP_RADIUS * cos];
        let mut parent = head;
        let mut joints = Vec::new();
        for _ in 0..JOINTS_PER_STRAND.min(joint_count - first_joint) {
            let rest = json!({"translation": translation, "rotation": [0.0, 0.0, 0.0, 1.0], "scale": [1.0, 1.0, 1.0]});
            let bone = append(manifest, "/bones", json!({"name": "", "parent": parent, "rest": rest}))?;
            append(manifest, "/joints", json!({"bone": bone, "inverse_bind": IDENTITY_ROWS}))?;
            joints.push(json!({
                "bone": bone, "tail": SEGMENT, "radius": 0.02, "stiffness": 1.0, "gravity": [0.0, -0.3, 0.0], "drag": 0.4,
            }));
            translation = SEGMENT;
            parent = bone;
        }
        append(manifest, "/springs/springs", json!({"joints": joints, "groups": [group], "center": null}))?;
    }
    Ok(())
}

/// Appends `item` to the array at a JSON pointer, and returns its index.
fn append(manifest: &mut Value, pointer: &str, item: Value) -> Result<usize> {
    let array = manifest.pointer_mut(pointer).and_then(Value::as_array_mut);
    let array = array.with_context(|| format!("the manifest has no array {pointer}"))?;
    array.push(item);
    Ok(array.len() - 1)
}

/// Returns a copy of a valid `.aavatar` whose manifest `edit` has changed, with its lengths and checksum corrected.
fn edit_manifest(file: &[u8], edit: impl FnOnce(&mut Value) -> Result<()>) -> Result<Vec<u8>> {
    let old_length = u64::from_le_bytes(file[MANIFEST_LENGTH_AT..MANIFEST_AT].try_into()?) as usize;
    let mut manifest = serde_json::from_slice(&file[MANIFEST_AT..][..old_length])?;
    edit(&mut manifest)?;
    let text = serde_json::to_vec(&manifest)?;

    let mut edited = file[..MANIFEST_LENGTH_AT].to_vec();
    edited.extend((text.len() as u64).to_le_bytes());
    edited.extend(text);
    edited.resize(edited.len().next_multiple_of(CHUNK_ALIGNMENT), 0);
    edited.extend(&file[MANIFEST_AT + old_length.next_multiple_of(CHUNK_ALIGNMENT)..]);

    let file_length = (edited.len() as u64).to_le_bytes();
    edited[FILE_LENGTH_AT..][..file_length.len()].copy_from_slice(&file_length);
    let checksum = crc32fast::hash(&edited[FILE_LENGTH_AT..]);
    edited[CHECKSUM_AT..FILE_LENGTH_AT].copy_from_slice(&checksum.to_le_bytes());
    Ok(edited)
}
