//! Measures rival implementations of game design patterns for time, allocations and
//! instructions, and charts the answer.
//!
//! [`patterns`] holds the implementations, for reading and for use in a game. The rest lets a
//! program measure a [`Suite`] of its own with the whole command line.
//!
//! | To measure | Implement | Then call | Example |
//! |---|---|---|---|
//! | Your own pool | [`Pool`](patterns::pool::Pool) | [`Suite::pool`] | `examples/own_pool.rs` |
//! | Anything else | [`Simulation`] | [`Suite::family`] | `examples/own_family.rs` |
//!
//! To add a pool to patternbench itself, follow the steps in [`patterns::pool`].

#![allow(
    clippy::disallowed_fields,
    reason = "this crate gives the facts of a game suite"
)]

pub mod patterns;

#[cfg(feature = "measure")]
#[doc(hidden)]
pub mod bench_support;
#[cfg(feature = "measure")]
mod suite;
#[cfg(feature = "measure")]
mod worker;

#[cfg(feature = "measure")]
pub use {
    patternbench_results::{Checksum, Quantity, Seed, Size, game::Factor},
    suite::{Family, Simulation, Suite, Variant, Workload},
    worker::Counting,
};
