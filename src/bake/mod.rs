//! Work off the frame path that combines stages.

mod preview;

pub use preview::{Preview, View};
