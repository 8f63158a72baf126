//! Parses recorded tracking. Each line is a JSON object with a `time` in seconds and a pose for each tracker role.
//!
//! The fuzz targets include this file by its path, so it must not use the rest of the tool.

use std::collections::BTreeSet;

use aether_avatar::{IkTarget, TrackerRole, TrackingFrame};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

/// The limit on the seconds since the first frame, which keeps every time and step finite as an `f32`.
const MAX_SECONDS: f64 = 1e9;

/// A tracker's pose. Serde puts the name of this type in error messages.
#[derive(Deserialize)]
struct Tracker {
    position: [f32; 3],
    rotation: Option<[f32; 4]>,
}

pub struct Recording {
    /// The frames in order, each with its seconds since the first. There is at least one.
    pub frames: Vec<(f64, TrackingFrame)>,
    /// The unknown keys of trackers that have no rotation. One may be the rotation under another name.
    pub unknown_keys: BTreeSet<String>,
}

impl Recording {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = aether_avatar::decode_text(bytes);
        let mut frames = Vec::<(f64, TrackingFrame)>::new();
        let mut unknown_keys = BTreeSet::new();
        for (number, line) in (1..).zip(text.split('\n')) {
            // A carriage return alone ends a line too.
            for line in line.split('\r').map(str::trim).filter(|line| !line.is_empty()) {
                let (time, frame) = parse_line(line, &mut unknown_keys).with_context(|| format!("line {number}"))?;
                ensure!(
                    frames.last().is_none_or(|&(previous, _)| previous <= time),
                    "line {number}: the time {time} is earlier than the line before"
                );
                frames.push((time, frame));
            }
        }
        let &(start, _) = frames.first().context("the file has no tracking lines")?;
        ensure!(frames.iter().any(|(_, frame)| frame.get(TrackerRole::Head).is_some()), "no line has a head");
        for (time, _) in &mut frames {
            *time = (*time - start).min(MAX_SECONDS);
        }
        Ok(Self { frames, unknown_keys })
    }

    /// The seconds from the first frame to the last.
    pub fn duration(&self) -> f32 {
        self.frames.last().map_or(0.0, |&(time, _)| time as f32)
    }

    /// Each frame, with the seconds since the one before. The first frame has 0.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (f32, &TrackingFrame)> {
        self.frames.iter().enumerate().map(|(index, (time, frame))| {
            let (previous_time, _) = self.frames[index.saturating_sub(1)];
            ((time - previous_time) as f32, frame)
        })
    }
}

/// Parses one line into its time and its trackers. A role whose value is `null` is not tracked. It adds to
/// `unknown_keys`, which become [`Recording::unknown_keys`].
fn parse_line(line: &str, unknown_keys: &mut BTreeSet<String>) -> Result<(f64, TrackingFrame)> {
    let mut members: Map<String, Value> = serde_json::from_str(line).context("not a JSON object")?;
    let time =
        members.remove("time").as_ref().and_then(Value::as_f64).context("\"time\" is missing or not a number")?;
    let mut frame = TrackingFrame::default();
    for (name, tracker) in members.into_iter().filter(|(_, tracker)| !tracker.is_null()) {
        let Some(&role) = TrackerRole::ALL.iter().find(|role| role.name() == name) else {
            let roles: Vec<_> = TrackerRole::ALL.iter().map(|role| role.name()).collect();
            bail!("{name:?} is not a tracker role; use {roles:?}");
        };
        if let Some(fields) = tracker.as_object().filter(|fields| !fields.contains_key("rotation")) {
            unknown_keys.extend(fields.keys().filter(|key| *key != "position").cloned());
        }
        let Tracker { position, rotation } = serde_json::from_value(tracker).context(name)?;
        frame.set(role, Some(IkTarget { position, rotation }));
    }
    Ok((time, frame))
}
