//! The passes of a frame. Each hands one avatar's inputs and state to a stage, and names them all in its signature.

pub(super) mod actions;
pub(super) mod animation;
pub(super) mod body;
pub(super) mod face;
pub(super) mod springs;
pub(super) mod stance;
