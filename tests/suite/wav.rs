//! The same sound in each form of WAV that programs write.

use crate::support::*;
use crate::tool::Folder;

const RATE: u32 = 16_000;
const PCM: u16 = 1;
const FLOAT: u16 = 3;
const MU_LAW: u16 = 7;
const EXTENSIBLE: u16 = 0xfffe;

fn chunk(tag: &[u8], body: &[u8]) -> Vec<u8> {
    [tag, &(body.len() as u32).to_le_bytes(), body].concat()
}

/// A mono format chunk.
fn format(tag: u16, bytes: u16, bits: u16, extension: &[u8]) -> Vec<u8> {
    let rates = [RATE, RATE * u32::from(bytes)].map(u32::to_le_bytes).concat();
    let [first, last] = [[tag, 1], [bytes, bits]].map(|pair| pair.map(u16::to_le_bytes).concat());
    chunk(b"fmt ", &[&first, &rates, &last, extension].concat())
}

fn extensible(bytes: u16, valid_bits: u8) -> Vec<u8> {
    let pcm_guid = b"\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    format(EXTENSIBLE, bytes, 8 * bytes, &[&[22, 0, valid_bits, 0, 4, 0, 0, 0][..], pcm_guid].concat())
}

fn riff(format: &[u8], data: &[u8]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", format, &chunk(b"data", data)].concat())
}

/// Encodes a sample as G.711 μ-law.
fn mu_law(sample: i16) -> u8 {
    let biased = sample.unsigned_abs().min(32_635) + 132;
    let exponent = biased.ilog2() as u8 - 7;
    !(u8::from(sample < 0) << 7 | exponent << 4 | (biased >> (exponent + 3)) as u8 & 15)
}

#[test]
fn every_ordinary_wav_gives_the_same_visemes() {
    let folder = Folder::new();
    let visemes = |file: &[u8]| -> Vec<f32> {
        folder.write("in.wav", file);
        folder.run("lipsync in.wav --out out.tsv", 0);
        String::from_utf8(folder.read("out.tsv")).unwrap().split_whitespace().flat_map(str::parse).collect()
    };
    let sound: Vec<_> = sample::voice::speak("aaiioo", RATE).iter().map(|sample| (sample * 3e4) as i16).collect();
    let each = |write: fn(i16) -> Vec<u8>| sound.iter().copied().flat_map(write).collect::<Vec<_>>();
    let (plain, shorts) = (format(PCM, 2, 16, &[]), each(|sample| sample.to_le_bytes().into()));
    let [threes, fours] = [
        each(|sample| [&[0][..], &sample.to_le_bytes()].concat()),
        each(|sample| (i32::from(sample) << 16).to_le_bytes().into()),
    ];
    let sizes = [shorts.len() + 72, shorts.len(), sound.len()].map(|size| (size as u64).to_le_bytes()).concat();
    let sizes = chunk(b"ds64", &[&sizes[..], &[0; 4]].concat());
    let piped = |length: [u8; 4]| [b"RIFF", &length[..], b"WAVE", &plain, b"data", &length, &shorts].concat();
    let kinds = [
        (
            "64-bit float",
            riff(&format(FLOAT, 8, 64, &[]), &each(|sample| (f64::from(sample) / 32768.0).to_le_bytes().into())),
        ),
        ("20 bits in 24", riff(&extensible(3, 20), &threes)),
        ("24 bits in 32", riff(&extensible(4, 24), &fours)),
        ("18-byte format", riff(&format(PCM, 4, 32, &[0, 0]), &fours)),
        ("RF64", [b"RF64\xff\xff\xff\xffWAVE", &sizes[..], &plain, b"data\xff\xff\xff\xff", &shorts].concat()),
        ("piped", piped([0xff; 4])),
        ("cut short", riff(&plain, &[&shorts[..], &[0; 999]].concat())[..44 + shorts.len() + 1].into()),
        ("mu-law", riff(&format(MU_LAW, 1, 8, &[0, 0]), &each(|sample| vec![mu_law(sample)]))),
    ];
    let expected = visemes(&riff(&plain, &shorts));
    for (kind, file) in kinds {
        println!("{kind}");
        let found = visemes(&file);
        let error: f32 = found.iter().zip(&expected).map(|(found, expected)| (found - expected).abs()).sum();
        let tolerance = if kind == "mu-law" { 0.03 } else { 0.0 };
        assert!(found.len() == expected.len() && error <= tolerance * found.len() as f32, "{kind}: {error}");
    }
    folder.write("unfinished.wav", piped([0; 4]));
    assert!(folder.run("lipsync unfinished.wav --out out.tsv", 1).1.contains("says that it has no samples"));
    folder.write("text.wav", "This is no sound at all, although it is long enough to be one.");
    assert!(folder.run("lipsync text.wav --out out.tsv", 1).1.contains("text.wav: the file cannot be read as a WAV"));
}
