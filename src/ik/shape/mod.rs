//! What is measured on a model's mesh at load: volumes for its body, and a viewpoint if it has none.

mod capsules;
pub(super) mod hull;
pub(super) mod rings;
pub(super) mod surface;
pub(super) mod view;
pub(super) mod volumes;
