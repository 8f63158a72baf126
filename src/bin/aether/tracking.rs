//! Recorded tracking: one JSON object a line.

use std::path::Path;

use aether_avatar::{IkTarget, TrackerRole, TrackingFrame};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{files, terminal};

/// Roles of the format that the solver does not follow.
const UNUSED_ROLES: [&str; 5] = ["chest", "left_elbow", "right_elbow", "left_knee", "right_knee"];

#[derive(Deserialize)]
struct Tracker {
    position: [f32; 3],
    rotation: Option<[f32; 4]>,
}

/// Frames with their seconds since the first.
pub struct Recording(Vec<(f32, TrackingFrame)>);

impl Recording {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read(path)?).with_context(|| path.display().to_string())
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let text = std::str::from_utf8(bytes).context("the file is not UTF-8 text")?;
        let (mut frames, mut unused) = (Vec::<(f64, TrackingFrame)>::new(), Vec::new());
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').split('\n')) {
            // A carriage return alone ends a line too.
            for line in line.split('\r').map(str::trim).filter(|line| !line.is_empty()) {
                let (time, frame) = parse_line(line, &mut unused).with_context(|| format!("line {number}"))?;
                ensure!(
                    frames.last().is_none_or(|last| last.0 <= time),
                    "line {number}: the time {time} is earlier than the line before"
                );
                frames.push((time, frame));
            }
        }
        if !unused.is_empty() {
            terminal::note(format_args!("warning: these trackers are not followed: {}", unused.join(", ")));
        }
        let start = frames.first().context("the file has no tracking lines")?.0;
        Ok(Self(frames.into_iter().map(|(time, frame)| ((time - start) as f32, frame)).collect()))
    }

    pub fn duration(&self) -> f32 {
        self.0.last().map_or(0.0, |last| last.0)
    }

    /// The last frame at or before `time`.
    pub fn at(&self, time: f32) -> &TrackingFrame {
        &self.0[self.0.partition_point(|frame| frame.0 <= time + 1e-4).saturating_sub(1)].1
    }
}

fn parse_line(line: &str, unused: &mut Vec<String>) -> Result<(f64, TrackingFrame)> {
    let mut members: Map<String, Value> = serde_json::from_str(line).context("not a JSON object")?;
    let time =
        members.remove("time").as_ref().and_then(Value::as_f64).context("\"time\" is missing or not a number")?;
    let mut frame = TrackingFrame::default();
    for (name, tracker) in members.into_iter().filter(|member| !member.1.is_null()) {
        match TrackerRole::ALL.iter().find(|role| role.name() == name) {
            Some(&role) => {
                let Tracker { position, rotation } = serde_json::from_value(tracker).context(name)?;
                frame.set(role, Some(IkTarget { position, rotation }));
            }
            None if unused.contains(&name) => {}
            None if UNUSED_ROLES.contains(&name.as_str()) => unused.push(name),
            None => bail!(
                "{name:?} is not a tracker role; use {:?}",
                TrackerRole::ALL.iter().map(|role| role.name()).collect::<Vec<_>>()
            ),
        }
    }
    Ok((time, frame))
}
