//! Everything that the tool prints. Text from a file is escaped, so that it cannot move the cursor or change colours.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

/// Whether this is a control character, a line or paragraph separator, or a bidirectional control that reorders text.
fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns `value` as one line of JSON, with `\u` escapes for the characters that a terminal would act on.
pub fn escaped_json(value: &serde_json::Value) -> String {
    let escape = |character| {
        if needs_escape(character) { format!("\\u{:04x}", u32::from(character)) } else { character.to_string() }
    };
    value.to_string().chars().map(escape).collect()
}

/// Returns `text` as one line, with Rust's escapes for the characters that a terminal would act on.
pub fn escaped(text: impl Display) -> String {
    let escape = |character: char| {
        if needs_escape(character) { character.escape_default().to_string() } else { character.to_string() }
    };
    text.to_string().chars().map(escape).collect()
}

/// Prints a message, escaped, on standard error.
pub fn note(message: impl Display) {
    // If standard error cannot be written, there is nowhere left to report the failure.
    let _ = writeln!(std::io::stderr(), "{}", escaped(message));
}

/// Prints a result on standard output, without escaping it. A closed pipe, such as `head` leaves, is not an error.
pub fn print(text: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Returns a progress bar, which is drawn only if standard error is a terminal.
pub fn progress(label: &'static str, steps: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps as u64).with_style(style).with_message(label)
}
