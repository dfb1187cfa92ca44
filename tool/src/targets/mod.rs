//! The programs that can be measured.

mod blame;
mod callgrind;
mod criterion;
mod csharp;
mod process;
mod target;
mod variables;
mod worker;

pub use callgrind::valgrind_version;
pub use criterion::Criterion;
pub use csharp::CSharp;
pub use target::{Setup, Target};
pub use worker::{Program, Variation, Worker};
