//! BVH motion capture, as a skeleton with one clip.
//!
//! BVH states no up axis, unit, rest pose or meaning of its position channels. Each is judged from the body and how it
//! moves, in that file alone, unless the host says.

mod conventions;
mod motion;
mod parse;
mod rest;

use self::motion::Motion;
use self::parse::Bvh;
use crate::error::Result;
use crate::model::{Allowance, LoadOptions, ModelData};
use crate::skeleton::{Guess, HumanBone, HumanoidMap};

pub(super) fn recognises(text: &str) -> bool {
    let start = text.trim_ascii_start();
    !start.is_empty() && start.bytes().zip(b"HIERARCHY").all(|(own, wanted)| own.eq_ignore_ascii_case(wanted))
}

pub(super) fn read(text: &str, options: &LoadOptions<'_>, allowance: &Allowance) -> Result<ModelData> {
    options.bvh.validate()?;
    let bvh = Bvh::parse(text, allowance)?;
    let mut motion = Motion::new(&bvh, &allowance.limits)?;
    let mut data = ModelData::default();

    let Guess { mut map, doubts } = Guess::new(&motion.posed_hierarchy()?, &[]);
    map.correct(options.human_bones);
    let is_usable = map.entries().all(|(_, bone)| (bone as usize) < bvh.joints.len());
    if !is_usable || !map.has(HumanBone::Hips) || !map.has(HumanBone::Head) {
        data.warnings.add_no_humanoid();
        map = HumanoidMap::default();
    } else if !options.names_hips() && conventions::is_animal(&motion, &map) {
        data.warnings.add_animal();
        map = HumanoidMap::default();
    } else if !options.names_hips() {
        data.warnings.add_doubts(doubts, options);
    }

    conventions::settle(&mut motion, &map, &options.bvh, &mut data.warnings);
    data.bones = rest::bones(&motion, &map, options.bvh.rest, &mut data.warnings)?;
    data.clips = vec![motion.clip(&data.bones)];
    data.humanoid = Some(map);
    Ok(data)
}
