//! Counts the instructions of a criterion benchmark's routine, under callgrind.
//!
//! The allocator's instructions are left out, since they depend on the heap's history. The probe
//! switches counting off inside Rust's global allocator. Any call to `malloc` that remains is
//! therefore from other code, such as a C library. Its instructions are subtracted here, and such
//! calls are a metric of their own.
//!
//! The count is that of the cheapest of a few samples, which leaves out one-off work.
//!
//! callgrind is slow, so a [stateless](super::stateless) routine gets a *short count*: a few
//! iterations, and then twice as many.

use anyhow::{Context, Result};
use patternbench_probe::protocol::Method;
use patternbench_results::{FunctionCost, InstructionCount, Iterations, Scans};

use super::benchmarks::Benchmark;
use super::plan::InstructionPlan;
use super::routine::Routine;
use super::session::Session;
use super::stateless::{WarmUp, can_ask_the_system};
use crate::callgrind::{Dump, DumpFile};

/// A short count cannot tell the start and end of criterion's loop from a difference between
/// iterations. With this many instructions in its first sample, such a difference is at most 0.5%.
const FEWEST_INSTRUCTIONS_FOR_A_SHORT_COUNT: u64 = 200 * MOST_INSTRUCTIONS_AROUND_THE_LOOP;
/// The two samples of a short count must agree to within this share.
const MOST_DISAGREEMENT: f64 = 0.001;
/// criterion's loop takes fewer instructions than this to start and end.
const MOST_INSTRUCTIONS_AROUND_THE_LOOP: u64 = 100;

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
        let short_sample = trial.counting_plan.iterations_of_a_short_sample();
        let profile = step_through(&|routine| match (benchmark.warm_up.get(), short_sample) {
            // `iter_batched` runs a few iterations in another way than many: in batches of one.
            (Some(&warm_up), Some(iterations)) if trial.method == Method::Plain => {
                Self::short_or_in_full(routine, warm_up, iterations, plan)
            }
            (Some(_), _) => Self::one_sample_or_in_full(routine, plan),
            (None, _) => Self::in_full(routine, plan.iterations, plan),
        })?;
        benchmark
            .can_ask_the_system
            .get_or_init(|| can_ask_the_system(&profile.file.dump));
        Ok(profile)
    }

    fn in_full(routine: &mut Routine, warm_up: u64, plan: InstructionPlan) -> Result<Self> {
        routine.run(warm_up)?;
        let samples = routine.count(&vec![plan.iterations; plan.samples as usize])?;
        let cheapest = samples
            .into_iter()
            .min_by_key(|sample| instructions_outside_the_allocator(&sample.dump));
        Ok(Self {
            file: cheapest.context("the plan has no sample")?,
            subtracted: Dump::default(),
            iterations: plan.iterations,
        })
    }

    /// Further samples are there to leave out one-off work. A routine that leaves its memory as it was
    /// has none, unless it asks the system for something.
    fn one_sample_or_in_full(routine: &mut Routine, plan: InstructionPlan) -> Result<Self> {
        let one_sample = InstructionPlan { samples: 1, ..plan };
        let first = Self::in_full(routine, plan.iterations, one_sample)?;
        if plan.samples > 1 && can_ask_the_system(&first.file.dump) {
            return Self::in_full(routine, plan.iterations, plan);
        }
        Ok(first)
    }

    /// Counts so many `iterations` and then twice as many, in what would be the warm-up of a full
    /// count. That count goes on if these cannot stand for it.
    fn short_or_in_full(
        routine: &mut Routine,
        WarmUp(warm_up): WarmUp,
        iterations: u64,
        plan: InstructionPlan,
    ) -> Result<Self> {
        let Some(rest_of_the_warm_up) = plan.iterations.checked_sub(warm_up + 3 * iterations)
        else {
            return Self::one_sample_or_in_full(routine, plan);
        };
        routine.run(warm_up)?;
        let samples = routine.count(&[iterations, 2 * iterations])?;
        let Ok([single, double]) = <[_; 2]>::try_from(samples) else {
            unreachable!("each sample has a dump");
        };

        let total_of = |run: &DumpFile| instructions_outside_the_allocator(&run.dump);
        let are_alike = predict_a_full_count(total_of(&single), total_of(&double));
        if !are_alike || can_ask_the_system(&double.dump) {
            return Self::in_full(routine, rest_of_the_warm_up, plan);
        }
        Ok(Self {
            file: double,
            subtracted: single.dump,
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

/// Whether a sample and one of double its length, with these totals, show what a full count would give.
fn predict_a_full_count(single: u64, double: u64) -> bool {
    let added = double.saturating_sub(single);
    let tolerance = (MOST_DISAGREEMENT * added as f64) as u64;

    let is_large = added >= FEWEST_INSTRUCTIONS_FOR_A_SHORT_COUNT;
    // The first sample costs far more than the second adds if the compiler has moved work out of the
    // loop. And even a stateless routine's work can depend on the addresses that the allocator gives it.
    let expected_single = added - tolerance..=added + tolerance + MOST_INSTRUCTIONS_AROUND_THE_LOOP;

    is_large && expected_single.contains(&single)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_iterations_stand_for_a_full_count_despite_the_start_of_the_loop() {
        assert!(predict_a_full_count(50_020, 100_020));
    }

    #[test]
    fn iterations_whose_costs_alternate_do_not() {
        assert!(!predict_a_full_count(50_020, 99_720));
        assert!(!predict_a_full_count(5_020, 9_990));
    }

    #[test]
    fn a_double_sample_that_costs_more_than_two_singles_does_not() {
        assert!(!predict_a_full_count(50_020, 100_200));
    }

    #[test]
    fn a_routine_whose_work_has_left_the_loop_is_counted_in_full() {
        assert!(!predict_a_full_count(90_000, 140_000));
    }

    #[test]
    fn too_few_instructions_are_counted_in_full() {
        assert!(!predict_a_full_count(100, 200));
    }
}
