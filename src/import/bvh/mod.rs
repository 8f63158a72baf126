//! Imports BVH motion capture as a skeleton with one clip.
//!
//! BVH states no up axis, unit, rest pose or meaning of its position channels. Unless the load options give them, each
//! is guessed from the body and its motion in that one file.

mod conventions;
mod motion;
mod parse;
mod rest;

use self::motion::BvhMotion;
use self::parse::Bvh;
use crate::error::Result;
use crate::model::{LoadBudget, LoadOptions, ModelData, Warnings};
use crate::skeleton::{HumanBone, HumanoidGuess, HumanoidMap};

/// Whether the text starts with `HIERARCHY`, or is cut short inside that word.
pub(super) fn recognises(text: &str) -> bool {
    let start = text.trim_ascii_start();
    !start.is_empty() && start.bytes().zip(b"HIERARCHY").all(|(byte, wanted)| byte.eq_ignore_ascii_case(wanted))
}

/// Parses the file, and returns its skeleton and its clip in the library's space.
pub(super) fn read(text: &str, options: &LoadOptions<'_>, budget: &LoadBudget) -> Result<ModelData> {
    options.bvh.validate()?;
    let bvh = Bvh::parse(text, budget)?;
    let mut motion = BvhMotion::new(&bvh, &budget.limits)?;
    let mut data = ModelData::default();

    let map = find_humanoid(&motion, options, &mut data.warnings)?;
    conventions::resolve(&mut motion, &map, &options.bvh, &mut data.warnings);
    data.bones = rest::rest_bones(&motion, &map, options.bvh.rest, &mut data.warnings)?;
    data.clips = vec![motion.to_clip(&data.bones)];
    data.humanoid = Some(map);
    Ok(data)
}

/// Guesses the humanoid map and applies the host's corrections. The map is empty if the skeleton is not a person's.
fn find_humanoid(motion: &BvhMotion<'_>, options: &LoadOptions<'_>, warnings: &mut Warnings) -> Result<HumanoidMap> {
    let HumanoidGuess { mut map, doubts } = HumanoidGuess::new(&motion.first_frame_hierarchy()?, &[]);
    map.apply_overrides(options.human_bones);
    let is_in_range = map.entries().all(|(_, bone)| (bone as usize) < motion.bvh.joints.len());
    if !is_in_range || !map.has(HumanBone::Hips) || !map.has(HumanBone::Head) {
        warnings.add_no_humanoid();
        return Ok(HumanoidMap::default());
    }
    if options.names_hips() {
        return Ok(map);
    }
    if conventions::is_animal(motion, &map) {
        warnings.add_animal();
        return Ok(HumanoidMap::default());
    }
    warnings.add_doubts(doubts, options);
    Ok(map)
}
