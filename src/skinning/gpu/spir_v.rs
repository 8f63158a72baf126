//! Translates the skinning shader to SPIR-V that Vulkan accepts. `tests/suite/shaders.rs` makes `skin.spv` with it.

use naga::back::spv;

/// The first words of two instructions, each with its length, and a decoration's number.
const TYPE_ARRAY: u32 = 4 << 16 | 28;
const DECORATE: u32 = 4 << 16 | 71;
const ARRAY_STRIDE: u32 = 6;
const HEADER_WORDS: usize = 5;

/// With no run-time checks. `version` is SPIR-V's.
pub fn translate(wgsl: &str, version: (u8, u8)) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
    let module = naga::front::wgsl::parse_str(wgsl)?;
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    let info = validator.validate(&module)?;
    let options = spv::Options {
        lang_version: version,
        flags: spv::WriterFlags::empty(),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        ..Default::default()
    };
    Ok(without_array_strides(&spv::write_vec(&module, &info, &options, None)?))
}

/// naga gives the workgroup's array a stride, which Vulkan forbids. It is the only array of a fixed length.
fn without_array_strides(words: &[u32]) -> Vec<u32> {
    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let instructions: Vec<_> = std::iter::from_fn(|| rest.split_off(..*rest.first()? as usize >> 16)).collect();
    let is_array = |id: u32| instructions.iter().any(|instruction| instruction.starts_with(&[TYPE_ARRAY, id]));
    let is_stride = |instruction: &[u32]| matches!(*instruction, [DECORATE, id, ARRAY_STRIDE, _] if is_array(id));
    let kept = instructions.iter().copied().filter(|instruction| !is_stride(instruction));
    header.iter().chain(kept.flatten()).copied().collect()
}
