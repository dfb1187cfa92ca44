//! The teaching code: a folder per family, a file per variant.
//!
//! Nothing here knows about measuring, and all of it is usable in a real game.

pub mod event;
pub mod pool;
pub mod state;
mod vec2;

pub use vec2::Vec2;
