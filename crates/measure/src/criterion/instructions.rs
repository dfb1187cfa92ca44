//! Counts the instructions of a criterion benchmark's routine, under callgrind.
//!
//! The allocator's instructions are left out, since they depend on the heap's history. The probe
//! switches counting off inside Rust's global allocator. Any call to `malloc` that remains is
//! therefore from other code, such as a C library. Its instructions are subtracted here, and such
//! calls are a metric of their own.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use patternbench_probe::protocol::{Method, Request};
use patternbench_results::{FunctionCost, InstructionCount, Iterations, Scans};

use super::fault::Fault;
use super::session::Session;
use super::trial::Trial;
use crate::blame::is_allocator_entry;
use crate::callgrind::{Dump, DumpFile};

/// Parts of the names of the library functions that go byte by byte up to an aligned address.
const SCANNING_FUNCTIONS: [&str; 4] = [
    "core::slice::memchr::",
    "core::str::converts::from_utf8",
    "core::str::count::",
    "memchr::arch::",
];

/// What callgrind counted in some iterations after a warm-up.
pub struct InstructionProfile {
    pub dump: Dump,
    /// For `iter_custom`, this is a run of half the length. Subtracting its costs leaves out
    /// whatever the routine does outside its loop. For other methods it is empty.
    pub subtracted: Dump,
    /// The iterations that `dump` has more than `subtracted`.
    pub iterations: u64,
}

impl InstructionProfile {
    /// Profiles the benchmark that `session` has reached. With `copy_to`, callgrind's own file is
    /// copied there.
    pub fn take(session: &mut Session, trial: &Trial, copy_to: Option<&Path>) -> Result<Self> {
        let request = trial.counting_plan.instructions_request();
        let iterations = request.iterations;
        let dump = cheapest_sample(session, trial, request, copy_to)?;
        if trial.method != Method::Custom {
            return Ok(Self {
                dump,
                subtracted: Dump::default(),
                iterations,
            });
        }
        let twice_as_long = Request {
            iterations: 2 * iterations,
            ..request
        };
        let longer_dump = cheapest_sample(session, trial, twice_as_long, copy_to)?;
        Ok(Self {
            dump: longer_dump,
            subtracted: dump,
            iterations,
        })
    }

    pub fn count(&self) -> InstructionCount {
        let total = self.net(instructions_outside_the_allocator);
        InstructionCount {
            iterations: Iterations(self.iterations),
            operations: self.iterations,
            total: total.max(1),
            c_allocations: Some(self.net(c_allocations)),
            scans: self.scans(),
            functions: self.functions_scaled_to(total),
        }
    }

    /// A figure of `dump`, less that of `subtracted`.
    fn net(&self, figure: fn(&Dump) -> u64) -> u64 {
        figure(&self.dump).saturating_sub(figure(&self.subtracted))
    }

    /// The costliest functions, each with the same share of `total` as it has of the whole dump.
    fn functions_scaled_to(&self, total: u64) -> Vec<FunctionCost> {
        let scale = total as f64 / self.dump.total().max(1) as f64;
        let mut functions = self.dump.functions();
        for function in &mut functions {
            function.instructions = (function.instructions as f64 * scale).round() as u64;
        }
        functions
    }

    fn scans(&self) -> Option<Scans> {
        let calls = self.net(|dump| scans_in(dump).calls);
        let instructions = self.net(|dump| scans_in(dump).instructions);
        (calls > 0).then_some(Scans {
            calls,
            instructions,
        })
    }
}

/// The calls from other code to the scanning functions.
fn scans_in(dump: &Dump) -> Scans {
    let is_scan = |function: &str| {
        SCANNING_FUNCTIONS
            .iter()
            .any(|name| function.contains(name))
    };
    let mut scans = Scans {
        calls: 0,
        instructions: 0,
    };
    for call in &dump.calls {
        if is_scan(&call.to) && !is_scan(&call.from.function) {
            scans.calls += call.count;
            scans.instructions += call.from.instructions;
        }
    }
    scans
}

/// Runs `request`, and returns the dump of the sample with the fewest instructions.
fn cheapest_sample(
    session: &mut Session,
    trial: &Trial,
    request: Request,
    copy_to: Option<&Path>,
) -> Result<Dump> {
    let reply = session.run(request, trial.counting_plan.duration_of(request))?;
    let mut cheapest: Option<Dump> = None;
    for sample in &reply.samples {
        let DumpFile { path, mut dump } = session
            .read_dump(sample)
            .map_err(|error| Fault::new(format!("{error:#}")))?;
        if dump.total() == 0 {
            bail!(Fault::new("callgrind counted nothing"));
        }
        dump.costs
            .retain(|cost| !is_part_of_the_probe(&cost.function));

        let instructions = instructions_outside_the_allocator(&dump);
        let fewest_so_far = cheapest.as_ref().map(instructions_outside_the_allocator);
        if fewest_so_far.is_none_or(|fewest| instructions < fewest) {
            if let Some(destination) = copy_to {
                fs::copy(&path, destination)?;
            }
            cheapest = Some(dump);
        }
        fs::remove_file(path)?;
    }
    cheapest.context("the probe took no sample")
}

/// The entries to the global allocator count too, since the probe's wrapper is inlined into them.
fn is_part_of_the_probe(function: &str) -> bool {
    function.contains("patternbench_probe") || is_allocator_entry(function)
}

fn instructions_outside_the_allocator(dump: &Dump) -> u64 {
    let in_the_allocator = dump
        .allocator_calls()
        .map(|call| call.from.instructions)
        .sum();
    dump.total().saturating_sub(in_the_allocator)
}

fn c_allocations(dump: &Dump) -> u64 {
    dump.allocations().map(|call| call.count).sum()
}
