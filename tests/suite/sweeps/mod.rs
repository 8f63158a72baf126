//! Each fuzz target on its seeds, cut and changed in a fixed series of ways, and on the inputs that once broke it.

#[path = "../../fuzz/src/mutate.rs"]
mod mutate;
pub mod seeds;
#[path = "../../fuzz/src/targets.rs"]
mod targets;

use std::path::Path;

use crate::support::{person, vrm1};

const CHANGES: usize = 1_500;
const CUTS: usize = 200;

fn sweep(name: &str, target: fn(&[u8]) -> bool) {
    let (seeds, mut random) = (seeds::seeds(name), fastrand::Rng::with_seed(1));
    for (index, seed) in seeds.iter().enumerate() {
        assert!(target(seed), "seed {index} is refused");
        if let Some(folder) = std::env::var_os("AETHER_WRITE_SEEDS").map(|top| Path::new(&top).join(name)) {
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join(index.to_string()), seed).unwrap();
        }
    }
    for case in std::fs::read_dir("tests/fuzz/cases").into_iter().flatten().map(|entry| entry.unwrap().path()) {
        if case.extension().is_some_and(|extension| extension == name) {
            println!("{}", case.display());
            target(&std::fs::read(case).unwrap());
        }
    }
    for seed in &seeds {
        (0..seed.len()).step_by(seed.len().div_ceil(CUTS)).for_each(|length| _ = target(&seed[..length]));
    }
    let changed = (0..CHANGES).map(|round| {
        let mut input = seeds[round % seeds.len()].clone();
        match (random.usize(..input.len()), random.bool() || ["packets", "appearance"].contains(&name)) {
            (at, true) => input[at] = random.u8(..),
            (_, false) => input = mutate::mutate(&input, &mut random),
        }
        input
    });
    assert!(changed.filter(|input| target(input)).count() > CHANGES / 10, "too few changes get past the parser");
}

macro_rules! sweeps {
    ($($name:ident)+) => {$(
        #[test]
        fn $name() {
            sweep(stringify!($name), targets::$name);
        }
    )+};
}

sweeps!(gltf vrma bvh aavatar graph calibration packets appearance tracking);

/// Random changes seldom collapse a whole limb, so this collapses each run of the figure's bones.
#[test]
fn bones_of_no_length_give_finite_poses() {
    let bone_count = person().bones.len();
    for first in 0..bone_count {
        let mut file = vrm1();
        for last in first..bone_count {
            file.json["nodes"][last]["translation"] = [0.0; 3].into();
            println!("bones {first} to {last}");
            assert!(targets::file(&file.to_bytes()));
        }
    }
}
