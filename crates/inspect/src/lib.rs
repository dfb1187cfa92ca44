//! Looks inside a built program.
//!
//! - [`fingerprint`] reads its machine code, to prove that a change cannot have reached a case.
//! - [`callgrind`] reads the counts of the instructions that it executed.
//! - [`blame`] traces those counts to lines of the user's code.
//! - [`memory`] reads its memory while it runs.

pub mod blame;
pub mod callgrind;
pub mod fingerprint;
pub mod memory;
