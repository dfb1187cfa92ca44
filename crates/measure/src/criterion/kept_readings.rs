//! Keeps a program's repeated instruction counts in a file beside it, for later commands.
//!
//! A gate's old side is often the same program from one run to the next, and its repeats are the slowest
//! count of a gate that fails.
//!
//! A benchmark's work can also depend on its environment and its files. So its first reading is always
//! taken afresh, and the later ones are reused only if that is exactly as it was.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::PoisonError;

use anyhow::Result;
use patternbench_results::{Case, CaseId, Checksum, InstructionCount};
use serde::{Deserialize, Serialize};

use super::COUNTING_METHOD;
use super::benchmarks::{Benchmark, Benchmarks, ListedProgram};
use super::counting::ids_of;
use super::program::Program;
use crate::Reading;

/// What is kept of one program.
#[derive(Serialize, Deserialize)]
pub struct KeptReadings {
    /// A digest of the program's file, and of how it was counted.
    program: Checksum,
    /// By their [`key`].
    counts: BTreeMap<String, InstructionCount>,
}

/// A digest of a reading's number, and of the benchmarks that it is taken of. A count is reused only in
/// the same company, since it may depend on what an earlier benchmark has left behind.
#[derive(Clone, Copy)]
pub struct Occasion(Checksum);

impl Occasion {
    pub fn new(ids: &[&CaseId], reading: Reading) -> Result<Self> {
        let bytes = serde_json::to_vec(&(ids, reading.0))?;
        Ok(Self(Checksum::of_bytes(&bytes)))
    }
}

/// This reading of a benchmark, if an earlier command took it.
pub fn find(
    benchmarks: &Benchmarks,
    id: &CaseId,
    occasion: Occasion,
) -> Result<Option<InstructionCount>> {
    let key = key(&benchmarks[id], occasion)?;
    with_kept_readings(benchmarks.program_of(id), |kept| {
        Ok(kept.counts.get(&key).cloned())
    })
}

/// Keeps the instructions that `cases` have just got in this reading.
pub fn keep(benchmarks: &Benchmarks, cases: &[&mut Case], occasion: Occasion) -> Result<()> {
    for group in benchmarks.group_by_program(&ids_of(cases)) {
        let visitor = &group.program.visitor;
        // A later command must find this out for itself, since it also decides how the program is timed.
        if visitor.keeps_state() {
            continue;
        }
        with_kept_readings(group.program, |kept| {
            for member in &group.members {
                if let Some(mut count) = cases[member.index].instructions.clone() {
                    // No repeat needs these, and they would be most of the file.
                    count.functions.clear();
                    kept.counts.insert(key(member.benchmark, occasion)?, count);
                }
            }
            // If this fails, the next command only takes longer.
            let _ = fs::write(file_of(&visitor.program), serde_json::to_vec(kept)?);
            Ok(())
        })?;
    }
    Ok(())
}

/// A digest of a benchmark's name, all of its first count, and its occasion.
fn key(benchmark: &Benchmark, occasion: Occasion) -> Result<String> {
    let name = &benchmark.name;
    let first_count = benchmark.first_instructions.get();
    let parts = (&name.id, name.earlier_uses, first_count, occasion.0);
    Ok(Checksum::of_bytes(&serde_json::to_vec(&parts)?).to_string())
}

fn with_kept_readings<T>(
    program: &ListedProgram,
    action: impl FnOnce(&mut KeptReadings) -> Result<T>,
) -> Result<T> {
    let lock = program.kept_readings.lock();
    let mut shared = lock.unwrap_or_else(PoisonError::into_inner);
    let kept = match shared.take() {
        Some(kept) => kept,
        None => read(&program.visitor.program)?,
    };
    action(shared.insert(kept))
}

/// There are none if the program has been built again, or if the file cannot be read.
fn read(program: &Program) -> Result<KeptReadings> {
    let digest = Checksum::of([
        Checksum::of_bytes(&fs::read(program.file())?).as_u64(),
        program.setup.seed.0,
        COUNTING_METHOD.into(),
    ]);
    let bytes = fs::read(file_of(program)).unwrap_or_default();
    Ok(match serde_json::from_slice::<KeptReadings>(&bytes) {
        Ok(kept) if kept.program == digest => kept,
        _ => KeptReadings {
            program: digest,
            counts: BTreeMap::new(),
        },
    })
}

fn file_of(program: &Program) -> PathBuf {
    program.file().with_extension("readings.json")
}
