//! The teaching code: a folder per family, a file per variant.
//!
//! Nothing here knows about measuring, and all of it is usable in a real game.

pub mod command;
pub mod event;
pub mod platform;
pub mod pool;
pub mod replay;
pub mod shooter;
pub mod singleton;
pub mod state;
pub mod strategy;
mod vec2;

pub use vec2::Vec2;
