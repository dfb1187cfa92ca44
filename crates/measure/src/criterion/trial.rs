//! Reads a benchmark's first run: how long an iteration takes, and what can be counted of it.

use patternbench_probe::protocol::{Method, Request, Sample, Task};
use patternbench_results::{Case, GapKind, Instrument, Iterations, Nanos, Work};

use super::plan::Plan;
use super::session::Reply;
use crate::samples::Concurrency;

pub const REQUEST: Request = Request {
    task: Task::Trial,
    warm_up: 0,
    iterations: 0,
    samples: 0,
};

/// Other threads or processes work for a routine if they have this share of its CPU time.
const SHARE_OF_HELPERS: f64 = 0.05;
/// The same where the other side was counted, so that chance cannot take a count away.
const SHARE_OF_NEW_HELPERS: f64 = 0.25;
/// A benchmark takes the other side's plan unless their times differ by more than this factor.
const MOST_STRETCH: f64 = 16.0;

/// What a trial has shown.
#[derive(Clone)]
pub struct Trial {
    pub method: Method,
    pub counting: Plan,
    pub timing: Plan,
    /// It is taken to be parallel if the system has no CPU clocks to tell us.
    pub concurrency: Concurrency,
    /// The case, checked and with no figures yet.
    pub case: Case,
}

impl Trial {
    /// `other_side` is the same benchmark in the build that this one will be compared with.
    pub fn read(
        mut case: Case,
        reply: &Reply,
        counts_heap: bool,
        other_side: Option<&Case>,
    ) -> Self {
        let last = reply.samples.last().copied().unwrap_or_default();
        let per_iteration =
            |sample: &Sample| sample.elapsed_nanos as f64 / sample.iterations as f64;
        let own = reply
            .samples
            .iter()
            .rev()
            .take(2)
            .map(per_iteration)
            .fold(f64::MAX, f64::min);
        let own = own.max(0.01);
        let theirs = other_side.and_then(|case| case.work.as_ref()?.planned_iteration);
        let counting = theirs
            .filter(|theirs| own < theirs.0 * MOST_STRETCH)
            .unwrap_or(Nanos(own));
        let timing = if counting.0 < own * MOST_STRETCH {
            counting
        } else {
            Nanos(own)
        };
        case.work = Some(Work {
            iterations: Iterations(1),
            operations: 1,
            planned_iteration: Some(counting),
            ..Work::default()
        });
        note_gaps(&mut case, reply.method, last, other_side);
        if !counts_heap {
            let reason = "its global allocator is declared where patternbench cannot wrap it";
            case.set_gap(Instrument::Allocations, GapKind::OutOfReach, reason);
        }
        if reply.method == Method::Custom && !reply.has_wall_time {
            case.fail("it reports something other than time; leave it out with --exclude".into());
        }
        let concurrency = match share_of_cpu(last.other_cpu_nanos + last.child_cpu_nanos, last) {
            Some(share) if share <= SHARE_OF_HELPERS => Concurrency::Serial,
            _ => Concurrency::Parallel,
        };
        Self {
            method: reply.method,
            counting: Plan(counting),
            timing: Plan(timing),
            concurrency,
            case,
        }
    }
}

/// `cpu_nanos` as a share of all the CPU time of `sample`. `None` if the system gives no CPU times.
fn share_of_cpu(cpu_nanos: u64, sample: Sample) -> Option<f64> {
    let all_cpu = sample.own_cpu_nanos + sample.other_cpu_nanos + sample.child_cpu_nanos;
    (all_cpu > 0).then(|| cpu_nanos as f64 / all_cpu as f64)
}

fn note_gaps(case: &mut Case, method: Method, sample: Sample, other_side: Option<&Case>) {
    let works_for_it = |cpu_nanos: u64, instrument| {
        let was_counted = other_side.is_some_and(|other| other.is_open_to(instrument));
        let bar = if was_counted {
            SHARE_OF_NEW_HELPERS
        } else {
            SHARE_OF_HELPERS
        };
        share_of_cpu(cpu_nanos, sample).is_some_and(|share| share > bar)
    };
    // How long threads wait for each other, and so what they execute, is up to the system.
    if works_for_it(sample.other_cpu_nanos, Instrument::Instructions) {
        case.set_gap(
            Instrument::Instructions,
            GapKind::OutOfReach,
            "other threads work for it",
        );
    }
    let timed_share = sample.nanos as f64 / sample.elapsed_nanos.max(1) as f64;
    for instrument in [Instrument::Allocations, Instrument::Instructions] {
        if works_for_it(sample.child_cpu_nanos, instrument) {
            case.set_gap(
                instrument,
                GapKind::OutOfReach,
                "a child process works for it",
            );
        } else if method == Method::Custom && !(0.9..1.1).contains(&timed_share) {
            let reason = "the time that its `iter_custom` reports is not that of all its work";
            case.set_gap(instrument, GapKind::UntimedWork, reason);
        }
    }
}

#[cfg(test)]
mod tests {
    use patternbench_results::testing::id;

    use super::*;

    fn trial(iteration: u64, other_cpu_percent: u64, other_side: Option<&Trial>) -> Trial {
        let sample = Sample {
            iterations: 1,
            nanos: iteration,
            elapsed_nanos: iteration,
            own_cpu_nanos: 100 - other_cpu_percent,
            other_cpu_nanos: other_cpu_percent,
            ..Sample::default()
        };
        let reply = Reply {
            samples: vec![sample; 2],
            sites: vec![],
            method: Method::Plain,
            has_wall_time: true,
        };
        Trial::read(
            Case::new(id("a/b/c/1")),
            &reply,
            true,
            other_side.map(|it| &it.case),
        )
    }

    #[test]
    fn both_sides_are_counted_over_the_same_iterations() {
        let old = trial(1000, 0, None);
        for new in [1, 900, 15_000] {
            assert_eq!(trial(new, 0, Some(&old)).counting.0, Nanos(1000.0));
        }
    }

    #[test]
    fn a_side_that_has_become_far_slower_is_not_held_to_the_old_plan() {
        assert_eq!(
            trial(900_000, 0, Some(&trial(1000, 0, None))).counting.0,
            Nanos(900_000.0)
        );
    }

    #[test]
    fn a_busy_moment_of_a_background_thread_does_not_take_a_count_away() {
        let is_counted = |trial: Trial| trial.case.is_open_to(Instrument::Instructions);
        let old = trial(1000, 4, None);
        assert!(is_counted(trial(1000, 8, Some(&old))));
        assert!(!is_counted(trial(1000, 8, None)));
        assert!(!is_counted(trial(1000, 60, Some(&old))));
    }
}
