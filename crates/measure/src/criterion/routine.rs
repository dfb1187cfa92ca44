//! Steps through a benchmark's routine. Between steps, its memory can be read. Under callgrind,
//! chosen steps can be counted.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use patternbench_probe::protocol::{Command, Request, Step, Task};

use super::fault::Fault;
use super::plan::IterationPlan;
use super::session::Session;
use crate::blame::is_allocator_entry;
use crate::callgrind::DumpFile;
use crate::memory::Snapshot;

/// The probe takes its iterations from the steps, and ignores these numbers.
const REQUEST: Request = Request {
    task: Task::TakeSteps,
    warm_up: 0,
    iterations: 0,
    samples: 0,
};

/// A routine that is paused between two iterations.
pub struct Routine<'a> {
    session: &'a mut Session,
    plan: IterationPlan,
}

impl Routine<'_> {
    /// Calls the closure of the benchmark that `session` has reached, and lets `action` step
    /// through its routine. If the closure has several routines, the last one counts, as in
    /// criterion.
    pub fn step_through<T>(
        session: &mut Session,
        plan: IterationPlan,
        action: impl Fn(&mut Routine) -> Result<T>,
    ) -> Result<T> {
        let earlier_iterations = session.effort.iterations;
        let mut found = None;
        let mut command = Command::Run(REQUEST);
        while session.until_paused(command, Duration::ZERO)? {
            // The effort is that of one routine, since a request to repeat it applies to each.
            session.effort.iterations = earlier_iterations;
            found = Some(action(&mut Routine { session, plan })?);
            command = Command::Step(Step::Stop);
        }
        found.context("the probe did not pause")
    }

    /// Runs iterations without counting them, which is about ten times faster.
    pub fn run(&mut self, iterations: u64) -> Result<()> {
        self.step(Step::Run(iterations), iterations)
    }

    /// See [`Command::FillHeapGaps`].
    pub fn fill_heap_gaps(&mut self) -> Result<()> {
        self.session
            .until_paused(Command::FillHeapGaps, Duration::ZERO)?;
        Ok(())
    }

    /// See [`Snapshot::take`].
    pub fn snapshot(&self, most_bytes: u64) -> Result<Snapshot> {
        self.session.snapshot(most_bytes)
    }

    /// Counts a sample of each of these numbers of iterations. The dumps leave out the probe's own
    /// instructions.
    pub fn count(&mut self, samples: &[u64]) -> Result<Vec<DumpFile>> {
        self.step(Step::Count(samples.into()), samples.iter().sum())?;
        let mut files = self
            .session
            .take_dumps(samples.len())
            .map_err(|error| Fault::new(format!("{error:#}")))?;
        for file in &mut files {
            if file.dump.total() == 0 {
                bail!(Fault::new("callgrind counted nothing"));
            }
            file.dump
                .costs
                .retain(|cost| !is_part_of_the_probe(&cost.function));
        }
        Ok(files)
    }

    fn step(&mut self, step: Step, iterations: u64) -> Result<()> {
        self.session.effort.iterations += iterations;
        let planned = self.plan.time_of(iterations);
        let is_paused = self.session.until_paused(Command::Step(step), planned)?;
        ensure!(is_paused, "the routine ended in the middle of its steps");
        Ok(())
    }
}

/// The entries to the global allocator count too, since the probe's wrapper is inlined into them.
fn is_part_of_the_probe(function: &str) -> bool {
    function.contains("patternbench_probe") || is_allocator_entry(function)
}
