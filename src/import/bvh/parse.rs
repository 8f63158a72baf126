//! The text of a BVH file.

use crate::error::{Grouped, Result, ensure, error};
use crate::model::{Allowance, LoadLimits, short_name};

/// One number of a frame. Its axis is 0 for X.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Channel {
    Position(usize),
    /// Degrees. A joint's rotations multiply in the order of its channels.
    Rotation(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct BvhJoint {
    /// Empty for an `End Site`.
    pub name: String,
    /// Always an earlier joint.
    pub parent: Option<u32>,
    pub offset: [f32; 3],
    pub channels: Vec<Channel>,
}

#[derive(Debug)]
pub(crate) struct Bvh {
    pub joints: Vec<BvhJoint>,
    pub frame_time: f32,
    /// Frame by frame, every joint's channels.
    pub values: Vec<f32>,
}

/// Words, with the line that the last one stood on.
struct Words<'a> {
    whole: &'a str,
    rest: &'a str,
}

impl<'a> Words<'a> {
    fn next(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_ascii_start();
        let end = self.rest.bytes().position(|byte| byte.is_ascii_whitespace() || b"{}".contains(&byte));
        let (word, rest) = self.rest.split_at(end.map_or(self.rest.len(), |end| end.max(1)));
        self.rest = rest;
        Some(word).filter(|word| !word.is_empty())
    }

    /// What is left of the line, up to any brace. Names may hold spaces.
    fn name(&mut self) -> String {
        let (name, rest) = self.rest.split_at(self.rest.find(['\n', '\r', '{']).unwrap_or(self.rest.len()));
        self.rest = rest;
        short_name(name.trim())
    }

    fn unexpected(&self, found: Option<&str>, wanted: &str) -> crate::error::Error {
        let read = &self.whole[..self.whole.len() - self.rest.len()];
        let count = |end: u8| read.bytes().filter(|&byte| byte == end).count();
        let line = 1 + count(b'\n').max(count(b'\r'));
        match found.map(short_name) {
            Some(found) => error!(InvalidData, "line {line} of the BVH has {found:?} where {wanted} should be"),
            None => error!(InvalidData, "the BVH is truncated: it ends at line {line}, where {wanted} should be"),
        }
    }

    fn read<T>(&mut self, wanted: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let word = self.next();
        word.and_then(read).ok_or_else(|| self.unexpected(word, wanted))
    }

    fn expect(&mut self, keyword: &str) -> Result<()> {
        self.read(keyword, |word| word.eq_ignore_ascii_case(keyword).then_some(()))
    }

    /// A keyword and its colon, with or without spaces around that.
    fn label(&mut self, keyword: &str) -> Result<()> {
        let rest = self.rest.trim_ascii_start().split_at_checked(keyword.len());
        let Some((_, rest)) = rest.filter(|parts| parts.0.eq_ignore_ascii_case(keyword)) else {
            return self.expect(keyword);
        };
        self.rest = rest.trim_start_matches([' ', '\t', ':']);
        Ok(())
    }

    fn number(&mut self) -> Result<f32> {
        self.read("a number of a usable size", |word| {
            word.parse().ok().filter(|&number| crate::math::bounded(&[number]))
        })
    }
}

fn channel(word: &str) -> Option<Channel> {
    let (axis, kind) = word.split_at_checked(1)?;
    let axis = ["x", "y", "z"].iter().position(|name| name.eq_ignore_ascii_case(axis))?;
    let kinds = [("position", Channel::Position(axis)), ("rotation", Channel::Rotation(axis))];
    kinds.into_iter().find(|entry| entry.0.eq_ignore_ascii_case(kind)).map(|entry| entry.1)
}

impl Bvh {
    pub fn parse(text: &str, allowance: &Allowance) -> Result<Self> {
        let mut words = Words { whole: text, rest: text };
        words.expect("HIERARCHY")?;
        let joints = joints(&mut words, &allowance.limits)?;
        words.label("Frames")?;
        let frames: usize = words.read("a count of frames", |word| word.parse().ok())?;
        words.expect("Frame")?;
        words.label("Time")?;
        let frame_time = words.number()?;
        ensure!(frame_time > 0.0 || frames < 2, InvalidData, "the BVH has a frame time of {frame_time} seconds");

        let count = frames.saturating_mul(joints.iter().map(|joint| joint.channels.len()).sum());
        let fits = count <= words.rest.len() / 2;
        ensure!(fits, InvalidData, "the BVH is truncated: it is too short for its {} frames", Grouped(frames as u64));
        // A channel alone in its joint becomes a time and a quaternion, in a vector that grows by doubling.
        allowance.spend(count, 48, "the BVH's frames")?;
        let mut values = (0..count).map(|_| words.number()).collect::<Result<Vec<_>>>()?;
        // Some writers count one frame too few.
        if !words.rest.trim_ascii().is_empty() {
            for _ in 0..count / frames.max(1) {
                values.push(words.number()?);
            }
        }
        match words.next() {
            None => Ok(Self { joints, frame_time, values }),
            word => Err(words.unexpected(word, "the end of the last frame")),
        }
    }

    pub fn frames(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.joints.iter().map(|joint| joint.channels.len()).sum::<usize>().max(1))
    }
}

/// Reads up to and including `MOTION`.
fn joints(words: &mut Words<'_>, limits: &LoadLimits) -> Result<Vec<BvhJoint>> {
    let (mut joints, mut open) = (Vec::<BvhJoint>::new(), None::<u32>);
    loop {
        let word = words.next();
        let is = |keyword: &str| word.is_some_and(|word| word.eq_ignore_ascii_case(keyword));
        match open {
            None if is("MOTION") && !joints.is_empty() => return Ok(joints),
            None if !is("ROOT") => return Err(words.unexpected(word, "ROOT or MOTION")),
            Some(joint) if is("}") => open = joints[joint as usize].parent,
            Some(_) if !is("JOINT") && !is("End") => return Err(words.unexpected(word, "JOINT, End Site or }")),
            parent => {
                LoadLimits::check("nodes", joints.len() as u64 + 1, limits.nodes)?;
                let (name, is_end) = (words.name(), is("End"));
                words.expect("{")?;
                words.expect("OFFSET")?;
                let offset = [words.number()?, words.number()?, words.number()?];
                let mut channels = Vec::new();
                if !is_end {
                    words.expect("CHANNELS")?;
                    for _ in 0..words
                        .read("a count of up to 6", |word| word.parse::<u8>().ok().filter(|&count| count <= 6))?
                    {
                        channels.push(words.read("a position or rotation channel", channel)?);
                    }
                }
                open = Some(joints.len() as u32);
                joints.push(BvhJoint { name: if is_end { String::new() } else { name }, parent, offset, channels });
            }
        }
    }
}
