//! Counts the instructions of a criterion benchmark's routine, under callgrind.
//!
//! The allocator's instructions are left out, since they depend on the heap's history. The probe
//! switches counting off inside Rust's global allocator. Any call to `malloc` that remains is
//! therefore from other code, such as a C library. Its instructions are subtracted here, and such
//! calls are a metric of their own.
//!
//! The count is that of the cheapest of a few samples, which leaves out one-off work.
//!
//! callgrind is slow, so a routine that has a [`Cycle`] is counted over a few cycles instead.

use anyhow::{Context, Result};
use patternbench_probe::protocol::Method;
use patternbench_results::{FunctionCost, InstructionCount, Iterations, Scans};

use super::benchmarks::Benchmark;
use super::cycle::{Cycle, can_ask_the_system};
use super::plan::InstructionPlan;
use super::routine::Routine;
use super::session::Session;
use crate::callgrind::{Dump, DumpFile};

/// The compiler may unroll criterion's loop around a routine with fewer instructions than this, and
/// a long run then costs less for each iteration than a short one.
const FEWEST_INSTRUCTIONS_FOR_CYCLES: u64 = 1_000;
/// With `iter_batched`, a short run also has a few dozen more of criterion's own in each iteration.
const FEWEST_INSTRUCTIONS_FOR_BATCHED_CYCLES: u64 = 50_000;
/// Cycles stand for a full count only if they give its figure to within this share.
const MOST_ERROR: f64 = 0.001;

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
        let cycle = benchmark.cycle.get().copied().flatten();
        let profile = step_through(&|routine| match cycle {
            Some(cycle) => Self::of_cycles_or_in_full(routine, cycle, plan, trial.method),
            None => Self::in_full(routine, plan.iterations, plan),
        })?;
        benchmark
            .can_ask_the_system
            .get_or_init(|| can_ask_the_system(&profile.file.dump));
        Ok(profile)
    }

    fn in_full(routine: &mut Routine, warm_up: u64, plan: InstructionPlan) -> Result<Self> {
        routine.run(warm_up)?;
        let mut samples = Vec::new();
        for _ in 0..plan.samples {
            samples.push(routine.count(plan.iterations)?);
        }
        let cheapest = samples
            .into_iter()
            .min_by_key(|sample| instructions_outside_the_allocator(&sample.dump));
        Ok(Self {
            file: cheapest.context("the plan has no sample")?,
            subtracted: Dump::default(),
            iterations: plan.iterations,
        })
    }

    /// Counts runs of one, two and three cycles, in what would be the warm-up of a full count. That
    /// count goes on if these cannot stand for it.
    fn of_cycles_or_in_full(
        routine: &mut Routine,
        cycle: Cycle,
        plan: InstructionPlan,
        method: Method,
    ) -> Result<Self> {
        let iterations_of_the_runs = cycle.warm_up + (1 + 2 + 3) * cycle.length;
        let Some(rest_of_the_warm_up) = plan.iterations.checked_sub(iterations_of_the_runs) else {
            return Self::in_full(routine, plan.iterations, plan);
        };
        routine.run(cycle.warm_up)?;
        let one = routine.count(cycle.length)?;
        let two = routine.count(2 * cycle.length)?;
        let three = routine.count(3 * cycle.length)?;

        let totals = [&one, &two, &three].map(|run| instructions_outside_the_allocator(&run.dump));
        if predicts_a_full_count(totals, cycle, plan, method) && !can_ask_the_system(&three.dump) {
            return Ok(Self {
                file: three,
                subtracted: two.dump,
                iterations: cycle.length,
            });
        }
        Self::in_full(routine, rest_of_the_warm_up, plan)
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

/// Whether runs of one, two and three cycles with these totals show what a full count would give.
fn predicts_a_full_count(
    [one, two, three]: [u64; 3],
    cycle: Cycle,
    plan: InstructionPlan,
    method: Method,
) -> bool {
    let second_cycle = two.saturating_sub(one);
    let third_cycle = three.saturating_sub(two);
    let fewest_instructions = match method {
        Method::Batched => FEWEST_INSTRUCTIONS_FOR_BATCHED_CYCLES,
        Method::Plain | Method::Custom => FEWEST_INSTRUCTIONS_FOR_CYCLES,
    };
    let is_large = third_cycle >= fewest_instructions * cycle.length;

    let most_error = MOST_ERROR * third_cycle as f64;
    // Cycles can differ here if their work depends on the addresses that the allocator gives.
    let is_even = second_cycle.abs_diff(third_cycle) as f64 <= most_error;
    // The compiler may have moved work out of the loop. A full count shares that among its cycles.
    let outside_the_loop = one.abs_diff(third_cycle) as f64;
    let cycles_of_a_full_count = plan.iterations as f64 / cycle.length as f64;
    let is_nearly_all_in_the_loop = outside_the_loop / cycles_of_a_full_count <= most_error;

    is_large && is_even && is_nearly_all_in_the_loop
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

    fn predicts(totals: [u64; 3], method: Method) -> bool {
        let cycle = Cycle {
            warm_up: 1,
            length: 1,
        };
        let plan = InstructionPlan {
            iterations: 120,
            samples: 3,
        };
        predicts_a_full_count(totals, cycle, plan, method)
    }

    #[test]
    fn equal_cycles_stand_for_a_full_count_despite_the_start_of_the_loop() {
        assert!(predicts([5_020, 10_020, 15_020], Method::Plain));
    }

    #[test]
    fn cycles_that_differ_do_not() {
        assert!(!predicts([5_020, 10_020, 15_050], Method::Plain));
    }

    #[test]
    fn nor_do_those_of_a_routine_whose_work_has_left_the_loop() {
        assert!(!predicts([9_000, 14_000, 19_000], Method::Plain));
    }

    #[test]
    fn nor_do_those_of_a_small_routine() {
        assert!(!predicts([100, 200, 300], Method::Plain));
        assert!(!predicts([5_020, 10_020, 15_020], Method::Batched));
    }
}
