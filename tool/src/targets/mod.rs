//! The programs that can be measured.

mod blame;
mod callgrind;
mod criterion;
mod process;
mod target;
mod variables;
mod worker;

use anyhow::Result;

pub use callgrind::valgrind_version;
pub use criterion::Criterion;
pub use target::{Setup, Target};
pub use worker::{Program, Variation, Worker};

use crate::results::RuntimeInfo;

/// Starts a runtime that plays the cases of a Rust worker, or says how to install it.
type Open = fn(&str, &Worker) -> Result<(Box<dyn Target>, RuntimeInfo)>;

/// What `--runtime` can name, besides Rust.
pub const RUNTIMES: &[(&str, Open)] = &[];
