//! The part of patternbench that is never measured: it directs other programs, and reports on
//! what they find. Use it through the `patternbench` crate; nothing here is stable.
//!
//! It is a crate of its own so that it builds quickly, beside the measured code and without that
//! code's slow settings.

mod analysis;
mod cli;
mod gate;
mod interrupt;
mod measure;
mod process;
mod project;
pub mod protocol;
mod report;
pub mod results;
pub mod scenario;
mod targets;
#[cfg(test)]
mod test_results;
pub mod text;
mod trace;

pub use cli::main;
