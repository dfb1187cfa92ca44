//! A visit: the benchmarks that are wanted from one program, and what has come of each. It outlives
//! any one process, so that a program that is started again goes on with those that remain.

use std::collections::HashMap;

use anyhow::Result;

use super::fault::Outcome;
use super::ids::BenchmarkName;
use super::program::Mode;
use super::session::Session;

/// What to do at a wanted benchmark. It is given the benchmark's index among the wanted ones.
pub type Action<'a, T> = &'a mut dyn FnMut(usize, &mut Session) -> Result<T>;

/// The wanted benchmarks, and what has come of each so far.
pub struct Visit<'a, T> {
    pub mode: Mode,
    /// The index of each wanted benchmark.
    pub wanted: HashMap<&'a BenchmarkName, usize>,
    pub outcomes: Vec<Option<Outcome<T>>>,
    action: Action<'a, T>,
    pub afterwards: Afterwards,
    /// The index of the wanted benchmark that is running.
    pub running: Option<usize>,
}

/// What the program does after the last wanted benchmark.
#[derive(Clone, Copy)]
pub enum Afterwards {
    RunToItsEnd,
    WaitForNextTurn,
}

impl<'a, T> Visit<'a, T> {
    pub fn new(
        mode: Mode,
        wanted: &[&'a BenchmarkName],
        action: Action<'a, T>,
        afterwards: Afterwards,
    ) -> Self {
        Self {
            mode,
            wanted: wanted.iter().copied().zip(0..).collect(),
            outcomes: wanted.iter().map(|_| None).collect(),
            action,
            afterwards,
            running: None,
        }
    }

    /// How many wanted benchmarks have no outcome yet.
    pub fn remaining(&self) -> usize {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.is_none())
            .count()
    }

    pub fn index_if_remaining(&self, benchmark: &BenchmarkName) -> Option<usize> {
        let index = *self.wanted.get(benchmark)?;
        self.outcomes[index].is_none().then_some(index)
    }

    /// Does the action at a wanted benchmark. If that fails, `running` still says where.
    pub fn act(&mut self, index: usize, session: &mut Session) -> Result<()> {
        self.running = Some(index);
        let measured = (self.action)(index, session)?;
        self.outcomes[index] = Some(Outcome::Done(measured));
        self.running = None;
        Ok(())
    }
}
