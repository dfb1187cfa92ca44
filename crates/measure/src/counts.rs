//! Counts the allocations and instructions of checked cases, once.

use anyhow::Result;
use patternbench_results::{Case, CaseId, Instrument};
use rayon::prelude::*;

use crate::{Lane, Progress, Reading, Step};

/// Takes the counts that `instruments` ask for. The machine's load hardly affects a count, so the
/// lanes are counted at the same time.
pub fn count(lanes: Vec<Lane>, instruments: &[Instrument], progress: Progress) -> Result<()> {
    let share_of_a_lane = 1.0 / lanes.len() as f64;
    let lane_progress =
        |step, share: f64, next: Option<&CaseId>| progress(step, share * share_of_a_lane, next);
    lanes
        .into_par_iter()
        .try_for_each(|lane| count_lane(lane, instruments, &lane_progress))
}

fn count_lane(lane: Lane, instruments: &[Instrument], progress: Progress) -> Result<()> {
    // Instructions come first, since they can show that the heap needs only a few iterations.
    if instruments.contains(&Instrument::Instructions) {
        let mut countable = measurable_by(Instrument::Instructions, lane.cases);
        countable.retain(|case| case.id.runtime.is_rust());
        if !countable.is_empty() {
            progress(Step::CountInstructions, 0.0, None);
            lane.harness
                .count_instructions(&mut countable, Reading::FIRST, progress)?;
        }
    }
    if instruments.contains(&Instrument::Allocations) {
        let mut countable = measurable_by(Instrument::Allocations, lane.cases);
        lane.harness
            .count_heaps(&mut countable, Reading::FIRST, progress)?;
    }
    Ok(())
}

pub(crate) fn measurable_by(instrument: Instrument, cases: &mut [Case]) -> Vec<&mut Case> {
    cases
        .iter_mut()
        .filter(|case| case.can_be_measured_by(instrument))
        .collect()
}
