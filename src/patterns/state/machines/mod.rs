//! The agents and their states, shared by every variant.

pub mod guard;
pub mod leap;
pub mod player;
pub mod slime;
pub mod stride;
