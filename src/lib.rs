//! Measures rival implementations of game design patterns for time, allocations and
//! instructions, and charts the answer.
//!
//! [`patterns`] holds the implementations, for reading and for use in a game. The rest lets a
//! program measure a [`Suite`] of its own with the whole command line.

pub mod patterns;

#[cfg(feature = "measure")]
mod analysis;
#[cfg(feature = "measure")]
mod cli;
#[cfg(feature = "measure")]
#[doc(hidden)]
pub mod front_doors;
#[cfg(feature = "measure")]
mod gate;
#[cfg(all(test, feature = "measure"))]
mod invented;
#[cfg(feature = "measure")]
mod measure;
#[cfg(feature = "measure")]
mod private;
#[cfg(feature = "measure")]
mod report;
#[cfg(feature = "measure")]
mod results;
#[cfg(feature = "measure")]
mod suite;
#[cfg(feature = "measure")]
mod text_file;
#[cfg(feature = "measure")]
mod trace;

#[cfg(feature = "measure")]
pub use {
    measure::Counting,
    results::{Checksum, Factor, Quantity, Seed, Size},
    suite::{Family, Simulation, Suite, Variant, Workload},
};
