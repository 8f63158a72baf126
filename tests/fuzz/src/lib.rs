//! Fuzzing, which `.ci/fuzz` runs. The tests sweep the same targets with the same mutations.

pub mod mutate;
pub mod targets;

/// Defines a libFuzzer target. Half of its mutations come from libFuzzer, and half keep the input's JSON well formed.
#[macro_export]
macro_rules! target {
    ($name:ident) => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| {
            $crate::targets::$name(input);
        });

        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            let mut random = fastrand::Rng::with_seed(seed.into());
            match random.bool().then(|| $crate::mutate::mutate(&data[..size], &mut random)) {
                Some(changed) if changed.len() <= most => {
                    data[..changed.len()].copy_from_slice(&changed);
                    changed.len()
                }
                _ => libfuzzer_sys::fuzzer_mutate(data, size, most),
            }
        });
    };
}
