//! The tests that use the library as a host does. They are one program, so that it is linked once.

mod allocations;
mod body;
mod c_abi;
mod chain;
mod face;
mod lod;
mod rating;
mod skinning;
mod spaces;
mod support;
#[cfg(feature = "cli")]
mod tool;
mod world;
