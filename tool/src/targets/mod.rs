//! The programs that can be measured.

mod blame;
mod callgrind;
mod criterion;
mod csharp;
mod launch;
mod samples;
mod target;
mod variables;
mod worker;

pub use callgrind::{NoValgrind, valgrind_version};
pub use criterion::Criterion;
pub use csharp::CSharp;
pub use samples::look_for_a_free_core;
pub use target::{Progress, Setup, Step, Target};
pub use worker::{Program, Variation, Worker};
