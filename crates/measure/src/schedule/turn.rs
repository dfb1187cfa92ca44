//! A turn: the cases that are timed together, so that they meet the same conditions on the machine.
//! In a gate it has both builds of those cases. In `run` it has one runtime.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use patternbench_results::{CaseId, Round};

use super::case_set::CaseSet;
use crate::Lane;

pub struct Turn {
    pub cases: CaseSet,
    /// The time that all its rounds have taken, with their repeats.
    pub time_taken: Duration,
}

/// Groups the chosen cases into turns. If several lanes have the same id, the first lane's harness
/// picks the turn for all of them.
pub fn divide_into_turns(lanes: &[Lane], chosen: &CaseSet) -> Vec<Turn> {
    let mut turns = Vec::new();
    let mut turn_indices = HashMap::<&CaseId, usize>::new();
    for (lane, Lane { harness, .. }) in lanes.iter().enumerate() {
        let ids = chosen
            .cases_on(lane, lanes)
            .into_iter()
            .map(|case| &case.id);
        let without_a_turn = ids.filter(|id| !turn_indices.contains_key(id)).collect();
        for ids_of_turn in harness.turns(without_a_turn) {
            for id in ids_of_turn {
                turn_indices.insert(id, turns.len());
            }
            turns.push(Turn {
                cases: CaseSet::empty(lanes.len()),
                time_taken: Duration::ZERO,
            });
        }
        for position in chosen.positions_on(lane) {
            let turn_index = turn_indices[&position.case(lanes).id];
            turns[turn_index].cases.add(position);
        }
    }
    turns
}

impl Turn {
    /// Adds a round to each of its cases that has not failed. The lanes go in random order.
    pub fn time(&mut self, lanes: &mut [Lane], round: Round) -> Result<()> {
        let start = Instant::now();
        let mut order: Vec<usize> = (0..lanes.len()).collect();
        fastrand::shuffle(&mut order);
        for lane in order {
            let Lane { harness, cases } = &mut lanes[lane];
            let mut to_time = self.cases.pick_from(lane, cases);
            to_time.retain(|case| case.failure.is_none());
            if !to_time.is_empty() {
                harness.time(&mut to_time, round)?;
            }
        }
        self.time_taken += start.elapsed();
        Ok(())
    }

    /// Whether the latest round was disturbed for any of its cases that has not failed.
    pub fn was_disturbed(&self, lanes: &[Lane]) -> bool {
        let working = self
            .cases
            .cases(lanes)
            .into_iter()
            .filter(|case| case.failure.is_none());
        let mut latest_timings = working.filter_map(|case| case.rounds.last());
        latest_timings.any(|timing| timing.is_disturbed)
    }

    /// Removes what `round` measured from each of its cases.
    pub fn discard(&self, lanes: &mut [Lane], round: Round) {
        for position in self.cases.positions() {
            let case = position.case_mut(lanes);
            case.rounds.retain(|timing| timing.round != round);
            // Drop this round's timings of single iterations too. A round has at most one set.
            case.iteration_times.truncate(case.rounds.len());
        }
    }
}
