//! Decides which cases are timed when. All timing goes through a [`Schedule`].
//!
//! - A *turn* is the cases that are timed together. In `run` they are all in one lane. A gate's turn
//!   has a lane for each build, and these run one straight after the other, in random order.
//! - A *round* takes every turn once, so that a slow spell of the machine touches one round of each
//!   case. A turn that another program disturbed is taken again at the end of its round.
//! - A *stage* is several rounds. Before each stage, the schedule chooses the cases that go on.

mod case_set;
mod turn;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use case_set::CaseSet;
use patternbench_results::{Case, Catalog, ComparisonId, Instrument, Round};
use turn::Turn;

use crate::samples::look_for_a_free_core;
use crate::{Lane, Progress, Step};

/// A busy spell is often over within a second or two. For this long in all, disturbed turns are
/// repeated until they are clean, so that a short run outlasts the spell.
const REPEAT_BUDGET: Duration = Duration::from_secs(3);
/// Once that is spent, a disturbed turn is repeated at most this many times in a round.
const MOST_REPEATS: usize = 2;

/// Says whether a case is timed in the next stage. Its arguments are the cases of the same
/// comparison in each lane, the index of the case's lane, and the case.
type GoesOn<'a> = Box<dyn Fn(&[Vec<&Case>], usize, &Case) -> bool + 'a>;

pub struct Schedule<'a> {
    /// The number of rounds in each stage. At most four stages are run.
    pub stages: Vec<u64>,
    pub goes_on: GoesOn<'a>,
    /// For the second, third and fourth stage. A comparison skips a stage if its expected time per
    /// case is longer than this. A gate sets none of these, and so skips no stage.
    pub longest_stages_per_case: [Duration; 3],
    /// `None` turns off the timing of single iterations. Otherwise this says which workloads get
    /// that, in the first stage.
    pub catalog_for_iteration_times: Option<&'a Catalog>,
    /// See [`REPEAT_BUDGET`].
    pub(super) repeat_budget: Duration,
}

/// The cases of one comparison, in every lane that has it.
struct ComparisonCases {
    id: ComparisonId,
    cases: CaseSet,
}

/// How long one round of one case took for each comparison, in the last stage that it was in.
type RoundTimes = HashMap<ComparisonId, Duration>;

impl<'a> Schedule<'a> {
    pub fn new(
        stages: Vec<u64>,
        goes_on: impl Fn(&[Vec<&Case>], usize, &Case) -> bool + 'a,
    ) -> Self {
        Self {
            stages,
            goes_on: Box::new(goes_on),
            longest_stages_per_case: [Duration::MAX; 3],
            catalog_for_iteration_times: None,
            repeat_budget: REPEAT_BUDGET,
        }
    }

    /// One batch of rounds, for each case that has none yet.
    pub fn one_batch() -> Self {
        Self::new(vec![Round::PER_BATCH], |_, _, case| case.rounds.is_empty())
    }

    pub fn run(&self, lanes: &mut [Lane], progress: Progress) -> Result<()> {
        look_for_a_free_core();
        let comparisons = comparisons_of(lanes);
        let mut round_times = RoundTimes::new();
        let mut repeat_budget = self.repeat_budget;
        let mut first_round = 0;
        // The first stage has no limit.
        let time_limits = [Duration::MAX]
            .into_iter()
            .chain(self.longest_stages_per_case);

        for (&round_count, time_limit) in self.stages.iter().zip(time_limits) {
            let mut chosen = CaseSet::empty(lanes.len());
            for comparison in &comparisons {
                let round_time = round_times.get(&comparison.id).copied().unwrap_or_default();
                if round_time * round_count as u32 <= time_limit {
                    self.add_cases_that_go_on(lanes, comparison, &mut chosen);
                }
            }

            let mut turns = turn::divide_into_turns(lanes, &chosen);
            let share_of_a_turn = 1.0 / (round_count as usize * turns.len()) as f64;
            for round in (first_round..first_round + round_count).map(Round) {
                for turn in &mut turns {
                    turn.time(lanes, round)?;
                    progress(Step::Time(round), share_of_a_turn, None);
                }
                end_round(lanes)?;
                repeat_disturbed_turns(lanes, &mut turns, round, &mut repeat_budget)?;
                let is_first_stage = first_round == 0;
                if let Some(catalog) = self.catalog_for_iteration_times
                    && is_first_stage
                {
                    time_each_iteration(lanes, catalog)?;
                }
            }

            record_round_times(lanes, &turns, round_count, &mut round_times);
            first_round += round_count;
        }
        Ok(())
    }

    fn add_cases_that_go_on(
        &self,
        lanes: &[Lane],
        comparison: &ComparisonCases,
        chosen: &mut CaseSet,
    ) {
        let rivals_by_lane = comparison.cases.cases_by_lane(lanes);
        for position in comparison.cases.positions() {
            let case = position.case(lanes);
            if case.can_be_measured_by(Instrument::Time)
                && (self.goes_on)(&rivals_by_lane, position.lane, case)
            {
                chosen.add(position);
            }
        }
    }
}

/// Every comparison that any lane has a case of, in the order in which they first appear.
fn comparisons_of(lanes: &[Lane]) -> Vec<ComparisonCases> {
    let mut comparisons = Vec::new();
    let mut indices = HashMap::<ComparisonId, usize>::new();
    for position in CaseSet::every_case(lanes).positions() {
        let id = position.case(lanes).id.comparison();
        let index = *indices.entry(id.clone()).or_insert(comparisons.len());
        if index == comparisons.len() {
            comparisons.push(ComparisonCases {
                id,
                cases: CaseSet::empty(lanes.len()),
            });
        }
        comparisons[index].cases.add(position);
    }
    comparisons
}

fn end_round(lanes: &[Lane]) -> Result<()> {
    lanes.iter().try_for_each(|lane| lane.harness.end_round())
}

/// A whole turn is taken again, so that its cases are still timed side by side.
fn repeat_disturbed_turns(
    lanes: &mut [Lane],
    turns: &mut [Turn],
    round: Round,
    repeat_budget: &mut Duration,
) -> Result<()> {
    let mut disturbed: Vec<&mut Turn> = turns.iter_mut().collect();
    for repeats in 0.. {
        disturbed.retain(|turn| turn.was_disturbed(lanes));
        let may_repeat = repeats < MOST_REPEATS || !repeat_budget.is_zero();
        if disturbed.is_empty() || !may_repeat {
            break;
        }
        let start = Instant::now();
        for turn in &mut disturbed {
            turn.discard(lanes, round);
            turn.time(lanes, round)?;
        }
        end_round(lanes)?;
        *repeat_budget = repeat_budget.saturating_sub(start.elapsed());
    }
    Ok(())
}

fn time_each_iteration(lanes: &mut [Lane], catalog: &Catalog) -> Result<()> {
    for lane in lanes {
        for case in lane.cases.iter_mut().filter(|case| case.failure.is_none()) {
            lane.harness.time_each_iteration(case, catalog)?;
        }
    }
    Ok(())
}

/// Divides the time that each turn of a stage has taken evenly among its rounds and its cases.
fn record_round_times(
    lanes: &[Lane],
    turns: &[Turn],
    round_count: u64,
    round_times: &mut RoundTimes,
) {
    for turn in turns {
        let cases = turn.cases.cases(lanes);
        let round_time = turn.time_taken / (round_count as usize * cases.len()) as u32;
        for case in cases {
            round_times.insert(case.id.comparison(), round_time);
        }
    }
}
