//! The agents and their states, shared by every variant.

pub mod guard;
