//! Counts the instructions of a benchmark's routine, under callgrind.
//!
//! Those of the allocator are left out, since they depend on the heap's history. The probe switches
//! counting off inside Rust's global allocator. Any call to `malloc` that remains is therefore from
//! other code, such as a C library: its instructions are taken out here, and it is counted by itself.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use patternbench_probe::protocol::{Method, Request};
use patternbench_results::{InstructionCount, Iterations, Scans};

use super::session::{Fault, Session};
use super::trial::Trial;
use crate::blame::is_allocator_entry;
use crate::callgrind::Dump;

/// callgrind's view of some warm iterations.
pub struct Profile {
    pub dump: Dump,
    /// For `iter_custom`: a run of half the length, whose costs are to be subtracted. That leaves
    /// out whatever it does outside its loop.
    pub subtracted: Dump,
    pub iterations: u64,
}

impl Profile {
    /// With `keep`, callgrind's own file is copied there.
    pub fn take(session: &mut Session, trial: &Trial, keep: Option<&Path>) -> Result<Self> {
        let request = trial.counting.instructions();
        let iterations = request.iterations;
        let mut cheapest = |request| cheapest_sample(session, trial, request, keep);
        if trial.method != Method::Custom {
            return Ok(Self {
                dump: cheapest(request)?,
                subtracted: Dump::default(),
                iterations,
            });
        }
        let subtracted = cheapest(request)?;
        let dump = cheapest(Request {
            iterations: 2 * iterations,
            ..request
        })?;
        Ok(Self {
            dump,
            subtracted,
            iterations,
        })
    }

    pub fn count(&self) -> InstructionCount {
        let total = own_instructions(&self.dump).saturating_sub(own_instructions(&self.subtracted));
        let c_allocations = |dump: &Dump| dump.allocations().map(|call| call.count).sum::<u64>();
        let share = total as f64 / self.dump.total().max(1) as f64;
        let mut functions = self.dump.functions();
        for function in &mut functions {
            function.instructions = (function.instructions as f64 * share).round() as u64;
        }
        InstructionCount {
            iterations: Iterations(self.iterations),
            operations: self.iterations,
            total: total.max(1),
            c_allocations: Some(
                c_allocations(&self.dump).saturating_sub(c_allocations(&self.subtracted)),
            ),
            scans: self.scans(),
            functions,
        }
    }

    fn scans(&self) -> Option<Scans> {
        let [whole, subtracted] = [&self.dump, &self.subtracted].map(scans_in);
        let calls = whole.calls.saturating_sub(subtracted.calls);
        let instructions = whole.instructions.saturating_sub(subtracted.instructions);
        (calls > 0).then_some(Scans {
            calls,
            instructions,
        })
    }
}

fn scans_in(dump: &Dump) -> Scans {
    const FUNCTIONS: [&str; 4] = [
        "core::slice::memchr::",
        "core::str::converts::from_utf8",
        "core::str::count::",
        "memchr::arch::",
    ];
    let is_scan = |function: &str| FUNCTIONS.iter().any(|name| function.contains(name));
    let mut scans = Scans {
        calls: 0,
        instructions: 0,
    };
    for call in dump
        .calls
        .iter()
        .filter(|call| is_scan(&call.to) && !is_scan(&call.from.function))
    {
        scans.calls += call.count;
        scans.instructions += call.from.instructions;
    }
    scans
}

fn cheapest_sample(
    session: &mut Session,
    trial: &Trial,
    request: Request,
    keep: Option<&Path>,
) -> Result<Dump> {
    let samples = session
        .run(request, trial.counting.duration_of(request))?
        .samples;
    let mut cheapest: Option<Dump> = None;
    for sample in &samples {
        let as_fault = |error: anyhow::Error| Fault::new(format!("{error:#}"));
        let file = session.dump_file(sample).map_err(as_fault)?;
        let mut dump = Dump::read(&file).map_err(as_fault)?;
        if dump.total() == 0 {
            return Err(Fault::new("callgrind counted nothing").into());
        }
        dump.costs.retain(|cost| !is_ours(&cost.function));
        if cheapest
            .as_ref()
            .is_none_or(|it| own_instructions(&dump) < own_instructions(it))
        {
            keep.map(|keep| fs::copy(&file, keep)).transpose()?;
            cheapest = Some(dump);
        }
        fs::remove_file(file)?;
    }
    cheapest.context("the probe took no sample")
}

/// Whether it is the probe's, or the entry to the allocator that holds the probe's wrapper.
fn is_ours(function: &str) -> bool {
    function.contains("patternbench_probe") || is_allocator_entry(function)
}

fn own_instructions(dump: &Dump) -> u64 {
    dump.total().saturating_sub(
        dump.allocator_calls()
            .map(|call| call.from.instructions)
            .sum(),
    )
}
