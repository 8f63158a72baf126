//! Recorded tracking: one JSON object a line.

use aether_avatar::{IkTarget, TrackerRole, TrackingFrame};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize)]
struct Tracker {
    position: [f32; 3],
    rotation: Option<[f32; 4]>,
}

/// Frames with their seconds since the first.
pub struct Recording(pub Vec<(f64, TrackingFrame)>);

impl Recording {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = aether_avatar::decode_text(bytes);
        let mut frames = Vec::<(f64, TrackingFrame)>::new();
        for (number, line) in (1..).zip(text.split('\n')) {
            // A carriage return alone ends a line too.
            for line in line.split('\r').map(str::trim).filter(|line| !line.is_empty()) {
                let (time, frame) = parse_line(line).with_context(|| format!("line {number}"))?;
                ensure!(
                    frames.last().is_none_or(|last| last.0 <= time),
                    "line {number}: the time {time} is earlier than the line before"
                );
                frames.push((time, frame));
            }
        }
        ensure!(
            frames.is_empty() || frames.iter().any(|frame| frame.1.get(TrackerRole::Head).is_some()),
            "no line has a head"
        );
        let start = frames.first().context("the file has no tracking lines")?.0;
        Ok(Self(frames.into_iter().map(|(time, frame)| ((time - start).min(1e9), frame)).collect()))
    }

    pub fn duration(&self) -> f32 {
        self.0.last().map_or(0.0, |last| last.0 as f32)
    }

    /// Each frame, with the seconds since the one before.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (f32, &TrackingFrame)> {
        self.0
            .iter()
            .enumerate()
            .map(|(index, (time, frame))| ((time - self.0[index.saturating_sub(1)].0) as f32, frame))
    }
}

fn parse_line(line: &str) -> Result<(f64, TrackingFrame)> {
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
            None => bail!(
                "{name:?} is not a tracker role; use {:?}",
                TrackerRole::ALL.iter().map(|role| role.name()).collect::<Vec<_>>()
            ),
        }
    }
    Ok((time, frame))
}
