//! Has both sides of a comparison counted over the same iterations.
//!
//! A routine may keep state, so that its cost depends on how many iterations have run. How many are
//! counted is planned from the time of one. So both sides must plan with the same time.

use std::collections::HashMap;

use patternbench_results::{CaseId, Nanos, Results};

use crate::Job;

/// A case that has become this many times slower would take too long with its stored plan.
const MOST_SLOWDOWN: f64 = 16.0;

/// Both builds plan each case with the time of the slower one.
pub fn share_plans(old: &mut Job, new: &mut Job) {
    let old_times = planned_times(&old.results);
    let new_times = planned_times(&new.results);
    for (job, other_times) in [(old, new_times), (new, old_times)] {
        job.plan_with(|id, own_time| match other_times.get(id) {
            Some(&other_time) if other_time > own_time => other_time,
            _ => own_time,
        });
    }
}

/// Stored results cannot be counted again, so the new build takes their plans.
pub fn take_plans_of(stored: &Results, new: &mut Job) {
    let stored_times = planned_times(stored);
    new.plan_with(|id, own_time| match stored_times.get(id) {
        Some(&stored_time) => time_against_stored(own_time, stored_time),
        None => own_time,
    });
}

fn time_against_stored(own_time: Nanos, stored_time: Nanos) -> Nanos {
    if own_time.0 < stored_time.0 * MOST_SLOWDOWN {
        stored_time
    } else {
        own_time
    }
}

fn planned_times(results: &Results) -> HashMap<CaseId, Nanos> {
    let mut times = HashMap::new();
    for case in &results.cases {
        if let Some(time) = case.work.as_ref().and_then(|work| work.planned_iteration) {
            times.insert(case.id.clone(), time);
        }
    }
    times
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_plan_is_taken_unless_the_case_has_become_far_slower() {
        let chosen = |own_nanos| time_against_stored(Nanos(own_nanos), Nanos(1000.0)).0;
        assert_eq!([1.0, 900.0, 15_000.0].map(chosen), [1000.0; 3]);
        assert_eq!(chosen(900_000.0), 900_000.0);
    }
}
