//! What the two counting instruments found for a case: its allocations and its instructions.

use serde::{Deserialize, Serialize};

use crate::{Bytes, Iterations};

/// A case's use of the heap. A figure that its harness cannot count is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heap {
    /// The allocations made while the case was set up.
    pub setup_allocations: Option<u64>,
    /// The steady iterations that `allocations` and `bytes` were counted over.
    #[serde(rename = "frames")]
    pub iterations: Iterations,
    /// The allocations of all those iterations together.
    pub allocations: Option<u64>,
    /// The bytes that those allocations asked for.
    pub bytes: Option<Bytes>,
    /// The most held at once, from set-up to the last iteration. For a criterion bench, it is the
    /// most that one iteration holds above what was held before it.
    pub peak_bytes: Option<Bytes>,
    /// What was still held after the variant was dropped.
    pub leaked_bytes: Option<Bytes>,
    /// All of `allocations` fell in this many of the first iterations.
    #[serde(rename = "allocating_frames")]
    pub allocating_iterations: Option<Iterations>,
    /// Several threads allocated, so the peak depends on how their work overlapped.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_threads: bool,
}

/// The instructions that a case ran, as callgrind counts them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InstructionCount {
    /// The iterations that were counted.
    #[serde(rename = "frames")]
    pub iterations: Iterations,
    /// How many of the workload's operations those iterations held.
    pub operations: u64,
    /// The instructions of all those iterations together.
    pub total: u64,
    /// For a criterion bench: the calls to `malloc` that bypass Rust's global allocator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub c_allocations: Option<u64>,
    /// For a criterion bench: the part of `total` that depends on how its input is aligned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scans: Option<Scans>,
    /// The most expensive functions, by their own instructions.
    pub functions: Vec<FunctionCost>,
}

/// Calls of library functions, such as `memchr`, that go byte by byte up to an aligned address.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scans {
    /// How many such calls there were.
    pub calls: u64,
    /// The instructions of all those calls together.
    pub instructions: u64,
}

/// The instructions that one function ran in the code of one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunctionCost {
    /// The function's name.
    pub function: String,
    /// The file that the code came from, which tells inlined code apart.
    pub file: String,
    /// Its own instructions, without those of the functions that it calls.
    pub instructions: u64,
}
