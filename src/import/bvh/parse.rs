//! Parses the text of a BVH file into joints and channel values. Keywords may be in any letter case.

use crate::error::{Result, WithCommas, ensure, error};
use crate::model::{LoadBudget, LoadLimits, short_name};

/// The memory charged for each channel value. At worst a joint has one channel, whose value becomes a time and a
/// quaternion in a vector that grows by doubling.
const BYTES_PER_VALUE: usize = 48;
/// A value takes at least a digit and a separator.
const MIN_TEXT_BYTES_PER_VALUE: usize = 2;
/// Three positions and three rotations.
const MAX_CHANNELS: u8 = 6;

/// What one number of a frame means. The field is the axis: 0 for X, 1 for Y and 2 for Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Channel {
    Position(usize),
    /// An angle in degrees. A joint's rotations multiply in the order of its channels.
    Rotation(usize),
}

#[derive(Clone, Debug)]
pub(super) struct BvhJoint {
    /// Empty for an `End Site`.
    pub name: String,
    /// The index of an earlier joint, or `None` for a root.
    pub parent: Option<u32>,
    /// The position in the parent's frame, in the file's units.
    pub offset: [f32; 3],
    pub channels: Vec<Channel>,
}

#[derive(Debug)]
pub(super) struct Bvh {
    pub joints: Vec<BvhJoint>,
    /// The seconds between frames.
    pub frame_time: f32,
    /// The channel values, ordered by frame, then by joint, then by channel.
    pub values: Vec<f32>,
}

/// Splits text into words at white space and braces.
struct Tokenizer<'a> {
    /// All of the text, from which an error's line number is counted.
    whole: &'a str,
    /// The text that is not yet read.
    rest: &'a str,
}

impl<'a> Tokenizer<'a> {
    /// The next word. A brace is a word by itself. `None` at the end of the text.
    fn next(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_ascii_start();
        let end = self.rest.bytes().position(|byte| byte.is_ascii_whitespace() || b"{}".contains(&byte));
        let (word, rest) = self.rest.split_at(end.map_or(self.rest.len(), |end| end.max(1)));
        self.rest = rest;
        if word.is_empty() { None } else { Some(word) }
    }

    /// Reads a joint's name, which may hold spaces: the rest of the line, up to any opening brace.
    fn name(&mut self) -> String {
        let (name, rest) = self.rest.split_at(self.rest.find(['\n', '\r', '{']).unwrap_or(self.rest.len()));
        self.rest = rest;
        short_name(name.trim())
    }

    /// The error for finding the word `found`, or the end of the text, in place of `expected`.
    fn unexpected(&self, found: Option<&str>, expected: &str) -> crate::error::Error {
        let consumed = &self.whole[..self.whole.len() - self.rest.len()];
        let count = |line_end: u8| consumed.bytes().filter(|&byte| byte == line_end).count();
        let line = 1 + count(b'\n').max(count(b'\r'));
        match found.map(short_name) {
            Some(found) => error!(InvalidData, "line {line} of the BVH has {found:?} where {expected} should be"),
            None => error!(InvalidData, "the BVH is truncated: it ends at line {line}, where {expected} should be"),
        }
    }

    /// Parses the next word. If `parse` refuses it, the error says that `expected` should be there.
    fn read<T>(&mut self, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let word = self.next();
        word.and_then(parse).ok_or_else(|| self.unexpected(word, expected))
    }

    fn expect(&mut self, keyword: &str) -> Result<()> {
        self.read(keyword, |word| word.eq_ignore_ascii_case(keyword).then_some(()))
    }

    /// Reads a keyword and its colon, with or without spaces around the colon.
    fn expect_label(&mut self, keyword: &str) -> Result<()> {
        match self.rest.trim_ascii_start().split_at_checked(keyword.len()) {
            Some((word, rest)) if word.eq_ignore_ascii_case(keyword) => {
                self.rest = rest.trim_start_matches([' ', '\t', ':']);
                Ok(())
            }
            // The keyword is not next, so this reports what is.
            _ => self.expect(keyword),
        }
    }

    fn number(&mut self) -> Result<f32> {
        self.read("a number of a usable size", |word| {
            word.parse().ok().filter(|&number| crate::math::are_bounded(&[number]))
        })
    }
}

/// Parses a channel's name, such as `Xposition` or `Zrotation`.
fn parse_channel(word: &str) -> Option<Channel> {
    let (axis, kind) = word.split_at_checked(1)?;
    let axis = ["x", "y", "z"].iter().position(|name| name.eq_ignore_ascii_case(axis))?;
    if kind.eq_ignore_ascii_case("position") {
        Some(Channel::Position(axis))
    } else if kind.eq_ignore_ascii_case("rotation") {
        Some(Channel::Rotation(axis))
    } else {
        None
    }
}

impl Bvh {
    pub fn parse(text: &str, budget: &LoadBudget) -> Result<Self> {
        let mut tokens = Tokenizer { whole: text, rest: text };
        tokens.expect("HIERARCHY")?;
        let joints = parse_hierarchy(&mut tokens, &budget.limits)?;
        tokens.expect_label("Frames")?;
        let frame_count: usize = tokens.read("a count of frames", |word| word.parse().ok())?;
        tokens.expect("Frame")?;
        tokens.expect_label("Time")?;
        let frame_time = tokens.number()?;
        ensure!(frame_time > 0.0 || frame_count < 2, InvalidData, "the BVH has a frame time of {frame_time} seconds");

        let value_count = frame_count.saturating_mul(channel_count(&joints));
        ensure!(
            value_count <= tokens.rest.len() / MIN_TEXT_BYTES_PER_VALUE,
            InvalidData,
            "the BVH is truncated: it is too short for its {} frames",
            WithCommas(frame_count as u64)
        );
        budget.spend(value_count, BYTES_PER_VALUE, "the BVH's frames")?;
        let mut values = (0..value_count).map(|_| tokens.number()).collect::<Result<Vec<_>>>()?;
        // Some exporters declare one frame too few, so one more is read if any text is left.
        if !tokens.rest.trim_ascii().is_empty() {
            for _ in 0..value_count / frame_count.max(1) {
                values.push(tokens.number()?);
            }
        }
        match tokens.next() {
            None => Ok(Self { joints, frame_time, values }),
            word => Err(tokens.unexpected(word, "the end of the last frame")),
        }
    }

    /// Each frame's channel values.
    pub fn frames(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(channel_count(&self.joints).max(1))
    }
}

/// The number of values in one frame.
fn channel_count(joints: &[BvhJoint]) -> usize {
    joints.iter().map(|joint| joint.channels.len()).sum()
}

/// Reads the joints, up to and including the keyword `MOTION`. It does not recurse, so nesting cannot overflow the
/// stack.
fn parse_hierarchy(tokens: &mut Tokenizer<'_>, limits: &LoadLimits) -> Result<Vec<BvhJoint>> {
    let mut joints = Vec::<BvhJoint>::new();
    // The innermost joint whose closing brace is still to come.
    let mut open_joint = None::<u32>;
    loop {
        let word = tokens.next();
        let is = |keyword: &str| word.is_some_and(|word| word.eq_ignore_ascii_case(keyword));
        match open_joint {
            None if is("MOTION") && !joints.is_empty() => return Ok(joints),
            None if !is("ROOT") => return Err(tokens.unexpected(word, "ROOT or MOTION")),
            Some(joint) if is("}") => open_joint = joints[joint as usize].parent,
            Some(_) if !is("JOINT") && !is("End") => return Err(tokens.unexpected(word, "JOINT, End Site or }")),
            parent => {
                LoadLimits::check("nodes", joints.len() as u64 + 1, limits.nodes)?;
                open_joint = Some(joints.len() as u32);
                joints.push(parse_joint(tokens, parent, is("End"))?);
            }
        }
    }
}

/// Reads a joint's name, opening brace, offset and channels, but not its children or its closing brace.
fn parse_joint(tokens: &mut Tokenizer<'_>, parent: Option<u32>, is_end_site: bool) -> Result<BvhJoint> {
    let name = tokens.name();
    tokens.expect("{")?;
    tokens.expect("OFFSET")?;
    let offset = [tokens.number()?, tokens.number()?, tokens.number()?];
    if is_end_site {
        return Ok(BvhJoint { name: String::new(), parent, offset, channels: Vec::new() });
    }
    tokens.expect("CHANNELS")?;
    let count =
        tokens.read("a count of up to 6", |word| word.parse::<u8>().ok().filter(|&count| count <= MAX_CHANNELS))?;
    let mut channels = Vec::new();
    for _ in 0..count {
        channels.push(tokens.read("a position or rotation channel", parse_channel)?);
    }
    Ok(BvhJoint { name, parent, offset, channels })
}
