//! Counts the instructions of a criterion benchmark's routine, under callgrind.
//!
//! The allocator's instructions are left out, since they depend on the heap's history. The probe
//! switches counting off inside Rust's global allocator. Any call to `malloc` that remains is
//! therefore from other code, such as a C library. Its instructions are subtracted here, and such
//! calls are a metric of their own.
//!
//! The count is that of the cheapest of a few samples, which leaves out one-off work.
//!
//! callgrind is slow, so there is a shortcut for an *even* routine: one whose iterations all cost
//! exactly the same. A benchmark's first count takes every sample, and also the last three
//! iterations of the warm-up. If those predict every sample, the routine is even. A later process
//! then counts only those three iterations. If they cost exactly what they did the first time, the
//! first count stands.

use anyhow::{Context, Result};
use patternbench_probe::protocol::Method;
use patternbench_results::{FunctionCost, InstructionCount, Iterations, Scans};

use super::benchmarks::Benchmark;
use super::plan::InstructionPlan;
use super::routine::Routine;
use super::session::Session;
use crate::callgrind::{Dump, DumpFile};

/// With one sample, a routine that does extra work at random could seem even by luck. With three,
/// the cheapest leaves such rare work out in any case.
const FEWEST_SAMPLES_FOR_THE_SHORTCUT: u64 = 3;
/// A cheaper routine is quick to count in full. And one hash collision could matter to it, which
/// three iterations might not meet.
const FEWEST_INSTRUCTIONS_FOR_THE_SHORTCUT: u64 = 20_000;

/// Parts of the names of the library functions that go byte by byte up to an aligned address.
const SCANNING_FUNCTIONS: [&str; 4] = [
    "core::slice::memchr::",
    "core::str::converts::from_utf8",
    "core::str::count::",
    "memchr::arch::",
];

/// What callgrind counted in some iterations after a warm-up.
pub struct InstructionProfile {
    pub file: DumpFile,
    /// A shorter run, or nothing. Subtracting its costs leaves out the work outside the routine's
    /// loop.
    pub subtracted: Dump,
    /// The iterations that `file` has more than `subtracted`.
    pub iterations: u64,
    pub evenness: Evenness,
}

#[derive(Clone, Copy)]
pub enum Evenness {
    NotShown,
    /// Every sample was counted, and cost what was predicted.
    Shown(EvenCost),
    /// The shortcut was taken, so the profile is of one iteration.
    Confirmed,
}

/// The costs of a run of one iteration and a run of two. For an even routine, they predict that of
/// any longer run.
#[derive(Clone, Copy, PartialEq)]
pub struct EvenCost {
    instructions: [u64; 2],
    c_allocations: [u64; 2],
}

impl EvenCost {
    fn from_runs(runs: [&Dump; 2]) -> Self {
        Self {
            instructions: runs.map(instructions_outside_the_allocator),
            c_allocations: runs.map(c_allocations),
        }
    }

    fn predicts(self, sample: &Dump, iterations: u64) -> bool {
        let predict = |[one, two]: [u64; 2]| one + two.saturating_sub(one) * (iterations - 1);
        instructions_outside_the_allocator(sample) == predict(self.instructions)
            && c_allocations(sample) == predict(self.c_allocations)
    }
}

impl InstructionProfile {
    /// Profiles `benchmark`, which `session` has reached.
    pub fn take(session: &mut Session, benchmark: &Benchmark) -> Result<Self> {
        let trial = benchmark.trial()?;
        let plan = trial.counting_plan.instruction_plan();
        let mut step_through = |action: &dyn Fn(&mut Routine) -> Result<Self>| {
            Routine::step_through(session, trial.counting_plan, action)
        };
        if trial.method == Method::Custom {
            let twice_as_long = InstructionPlan {
                iterations: 2 * plan.iterations,
                ..plan
            };
            let short = step_through(&|routine| Self::in_full(routine, plan.iterations, plan))?;
            let long =
                step_through(&|routine| Self::in_full(routine, plan.iterations, twice_as_long))?;
            return Ok(Self {
                subtracted: short.file.dump,
                iterations: plan.iterations,
                ..long
            });
        }
        if plan.samples < FEWEST_SAMPLES_FOR_THE_SHORTCUT {
            return step_through(&|routine| Self::in_full(routine, plan.iterations, plan));
        }
        let known_cost = benchmark.even_cost.get().copied();
        step_through(&|routine| Self::trying_the_shortcut(routine, plan, known_cost))
    }

    fn in_full(routine: &mut Routine, warm_up: u64, plan: InstructionPlan) -> Result<Self> {
        routine.run(warm_up)?;
        let samples = count_samples(routine, plan)?;
        Self::of_the_cheapest(samples, plan, Evenness::NotShown)
    }

    fn trying_the_shortcut(
        routine: &mut Routine,
        plan: InstructionPlan,
        known_cost: Option<EvenCost>,
    ) -> Result<Self> {
        routine.run(plan.iterations - 3)?;
        let one = routine.count(1)?;
        let two = routine.count(2)?;
        let cost = EvenCost::from_runs([&one.dump, &two.dump]);
        if known_cost == Some(cost) {
            if routine.must_leave_its_state() {
                routine.run(plan.samples * plan.iterations)?;
            }
            return Ok(Self {
                file: two,
                subtracted: one.dump,
                iterations: 1,
                evenness: Evenness::Confirmed,
            });
        }

        let samples = count_samples(routine, plan)?;
        let is_predicted = |sample: &DumpFile| cost.predicts(&sample.dump, plan.iterations);
        let is_large =
            instructions_outside_the_allocator(&one.dump) >= FEWEST_INSTRUCTIONS_FOR_THE_SHORTCUT;
        let evenness = if is_large && samples.iter().all(is_predicted) {
            Evenness::Shown(cost)
        } else {
            Evenness::NotShown
        };
        Self::of_the_cheapest(samples, plan, evenness)
    }

    fn of_the_cheapest(
        samples: Vec<DumpFile>,
        plan: InstructionPlan,
        evenness: Evenness,
    ) -> Result<Self> {
        let cheapest = samples
            .into_iter()
            .min_by_key(|sample| instructions_outside_the_allocator(&sample.dump));
        Ok(Self {
            file: cheapest.context("the plan has no sample")?,
            subtracted: Dump::default(),
            iterations: plan.iterations,
            evenness,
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

    /// A figure of `file`, less that of `subtracted`.
    fn net(&self, figure: fn(&Dump) -> u64) -> u64 {
        figure(&self.file.dump).saturating_sub(figure(&self.subtracted))
    }

    /// The costliest functions, each with the same share of `total` as it has of the whole dump.
    fn functions_scaled_to(&self, total: u64) -> Vec<FunctionCost> {
        let scale = total as f64 / self.file.dump.total().max(1) as f64;
        let mut functions = self.file.dump.functions();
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

fn count_samples(routine: &mut Routine, plan: InstructionPlan) -> Result<Vec<DumpFile>> {
    (0..plan.samples)
        .map(|_| routine.count(plan.iterations))
        .collect()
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
