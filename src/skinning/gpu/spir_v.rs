//! Translates the skinning shader to SPIR-V that Vulkan accepts. `tests/suite/shaders.rs` makes `skin.spv` with it.

use naga::back::spv;

// An instruction's first word has its length in words in the high half, and its opcode in the low half.
const OP_TYPE_ARRAY: u32 = 4 << 16 | 28;
const OP_DECORATE: u32 = 4 << 16 | 71;
const DECORATION_ARRAY_STRIDE: u32 = 6;
const HEADER_WORDS: usize = 5;

/// Translates `wgsl` to SPIR-V of the given major and minor version, with no run-time checks.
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

/// Removes the `ArrayStride` decoration from every array type of fixed length.
///
/// naga gives the workgroup's array a stride, which Vulkan forbids. The shader has no other array of fixed length.
fn without_array_strides(words: &[u32]) -> Vec<u32> {
    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let take_instruction = || {
        let word_count = *rest.first()? as usize >> 16;
        rest.split_off(..word_count)
    };
    let instructions: Vec<_> = std::iter::from_fn(take_instruction).collect();
    let is_array = |id: u32| instructions.iter().any(|instruction| instruction.starts_with(&[OP_TYPE_ARRAY, id]));
    let is_stride =
        |instruction: &[u32]| matches!(*instruction, [OP_DECORATE, id, DECORATION_ARRAY_STRIDE, _] if is_array(id));
    let kept = instructions.iter().copied().filter(|instruction| !is_stride(instruction));
    header.iter().chain(kept.flatten()).copied().collect()
}
