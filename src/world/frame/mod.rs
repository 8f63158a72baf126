//! A frame, as a list of passes over batches of avatars.
//!
//! ```text
//! schedule -> animation -> IK -> actions -> retarget
//!     | gaze, face -> constraints -> hierarchy
//!     || springs -> palette -> snapshot
//! ```
//!
//! `World::solve` ends at the single bar. At the double bar the world waits for every avatar's hands.
//!
//! `pass_order` lists the passes, and `jobs` runs those lists for whole, split and late updates. A file here imports
//! only from those below it in this list.

mod jobs;

mod pass_order;

mod batch;

mod context;

pub(super) use self::context::FrameContext;
pub(super) use self::jobs::{finish, finish_springs_and_record, solve, solve_again, update, update_late};
