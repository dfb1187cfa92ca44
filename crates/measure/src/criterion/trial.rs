//! Reads a benchmark's trial: its first run, which shows how long an iteration takes and which
//! instruments can measure it.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use patternbench_probe::protocol::{Method, Request, Sample, Task};
use patternbench_results::{Case, Instrument, Iterations, MissingKind, Nanos, Throughput, Work};

use super::plan::IterationPlan;
use super::session::{Reply, Session};
use crate::samples::Concurrency;

/// The probe chooses the samples of a trial itself, and ignores these numbers.
const REQUEST: Request = Request {
    task: Task::Trial,
    warm_up: 0,
    iterations: 0,
    samples: 0,
};

/// Other threads or processes work for a routine if they have more than this share of its CPU time.
const SHARE_OF_HELPERS: f64 = 0.05;
/// The share is higher where the other side was counted, so that chance cannot take a count away.
const SHARE_OF_NEW_HELPERS: f64 = 0.25;
/// A benchmark takes the other side's plan unless their times differ by more than this factor.
const MOST_TIME_RATIO: f64 = 16.0;
/// An `iter_custom` routine times all its work if it reports such a share of the time that passed.
const FULLY_TIMED: Range<f64> = 0.9..1.1;
/// The time to plan with for a routine that does nothing.
const SHORTEST_ITERATION: Nanos = Nanos(0.01);

/// What a trial measured.
pub struct TrialRun {
    reply: Reply,
    /// Whether the program's global allocator is the counting one.
    counts_heap: bool,
}

impl TrialRun {
    /// Runs the benchmark that `session` has reached.
    pub fn take(session: &mut Session) -> Result<Self> {
        let reply = confirmed_reply(|| session.run(REQUEST, Duration::ZERO))?;
        Ok(Self {
            reply,
            counts_heap: session.counts_heap(),
        })
    }
}

/// An interruption just outside an `iter_custom` routine's own clock looks like untimed work, and
/// would cost the benchmark its counts. So such a trial is run again.
fn confirmed_reply(mut run: impl FnMut() -> Result<Reply>) -> Result<Reply> {
    let reply = run()?;
    if has_untimed_work(&reply) {
        return run();
    }
    Ok(reply)
}

fn has_untimed_work(reply: &Reply) -> bool {
    let sample = last_sample(reply);
    let timed_share = sample.nanos as f64 / sample.elapsed_nanos.max(1) as f64;
    reply.method == Method::Custom && !FULLY_TIMED.contains(&timed_share)
}

fn last_sample(reply: &Reply) -> Sample {
    reply.samples.last().copied().unwrap_or_default()
}

/// What a trial has shown.
pub struct Trial {
    pub method: Method,
    pub counting_plan: IterationPlan,
    pub timing_plan: IterationPlan,
    pub concurrency: Concurrency,
    /// The case, checked and with no figures yet.
    pub case: Case,
}

impl Trial {
    /// `other_side` is the same benchmark in the build that this one will be compared with.
    pub fn read(mut case: Case, run: &TrialRun, other_side: Option<&Case>) -> Self {
        let TrialRun { reply, counts_heap } = run;
        let measured_time = iteration_time(&reply.samples);
        let counting_time = time_to_count_by(measured_time, other_side);
        // A benchmark that has become far faster would get samples that are too short to time.
        let is_far_faster = counting_time.0 >= measured_time.0 * MOST_TIME_RATIO;
        let timing_time = if is_far_faster {
            measured_time
        } else {
            counting_time
        };
        case.work = Some(Work {
            iterations: Iterations(1),
            operations: 1,
            planned_iteration: Some(counting_time),
            throughput: declared_throughput(&reply.throughput),
            ..Work::default()
        });

        note_gaps(&mut case, reply, other_side);
        if !counts_heap {
            let reason = "its global allocator is declared where patternbench cannot wrap it";
            case.set_why_missing(Instrument::Allocations, MissingKind::OutOfReach, reason);
        }
        if reply.method == Method::Custom && !reply.has_wall_time {
            case.fail("it reports something other than time; leave it out with --exclude".into());
        }
        Self {
            method: reply.method,
            counting_plan: IterationPlan::new(counting_time),
            timing_plan: IterationPlan::new(timing_time),
            concurrency: concurrency_of(last_sample(reply)),
            case,
        }
    }
}

/// Reads such text as `Some(Bytes(64))`, or `Some(ElementsAndBytes { elements: 8, bytes: 64 })`.
fn declared_throughput(text: &str) -> Vec<Throughput> {
    let words: Vec<&str> = text
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let read = |&[kind, amount]: &[&str; 2]| {
        let amount = amount.parse().ok()?;
        match kind {
            "Bits" => Some(Throughput::Bits(amount)),
            "Bytes" | "BytesDecimal" | "bytes" => Some(Throughput::Bytes(amount)),
            "Elements" | "elements" => Some(Throughput::Elements(amount)),
            _ => None,
        }
    };
    words.array_windows().filter_map(read).collect()
}

/// The time of an iteration with its setup, in the faster of the last two samples.
fn iteration_time(samples: &[Sample]) -> Nanos {
    let mut fastest = f64::MAX;
    for sample in samples.iter().rev().take(2) {
        fastest = fastest.min(sample.elapsed_nanos as f64 / sample.iterations as f64);
    }
    Nanos(fastest.max(SHORTEST_ITERATION.0))
}

/// The time that the other side planned with, so that both are counted over the same iterations.
/// A benchmark that has become far slower would take too long that way, and keeps its own time.
fn time_to_count_by(measured_time: Nanos, other_side: Option<&Case>) -> Nanos {
    let other_time = other_side.and_then(|case| case.work.as_ref()?.planned_iteration);
    match other_time {
        Some(other_time) if measured_time.0 < other_time.0 * MOST_TIME_RATIO => other_time,
        _ => measured_time,
    }
}

/// A routine is taken to be parallel if the system has no CPU clocks to show that it is not.
fn concurrency_of(sample: Sample) -> Concurrency {
    match share_of_cpu(sample.other_cpu_nanos + sample.child_cpu_nanos, sample) {
        Some(share) if share <= SHARE_OF_HELPERS => Concurrency::Serial,
        _ => Concurrency::Parallel,
    }
}

/// `cpu_nanos` as a share of all the CPU time of `sample`, or `None` if the system gives no CPU
/// times.
fn share_of_cpu(cpu_nanos: u64, sample: Sample) -> Option<f64> {
    let total_cpu_nanos = sample.own_cpu_nanos + sample.other_cpu_nanos + sample.child_cpu_nanos;
    (total_cpu_nanos > 0).then(|| cpu_nanos as f64 / total_cpu_nanos as f64)
}

/// Marks each instrument that would count other work than the routine's, or miss some of it.
fn note_gaps(case: &mut Case, reply: &Reply, other_side: Option<&Case>) {
    let sample = last_sample(reply);
    let is_significant = |helpers_cpu_nanos: u64, instrument| {
        let was_counted = other_side.is_some_and(|other| other.can_be_measured_by(instrument));
        let threshold = if was_counted {
            SHARE_OF_NEW_HELPERS
        } else {
            SHARE_OF_HELPERS
        };
        share_of_cpu(helpers_cpu_nanos, sample).is_some_and(|share| share > threshold)
    };
    // How long threads wait for each other, and so what they execute, is up to the system.
    if is_significant(sample.other_cpu_nanos, Instrument::Instructions) {
        case.set_why_missing(
            Instrument::Instructions,
            MissingKind::OutOfReach,
            "other threads work for it",
        );
    }

    for instrument in [Instrument::Allocations, Instrument::Instructions] {
        if is_significant(sample.child_cpu_nanos, instrument) {
            case.set_why_missing(
                instrument,
                MissingKind::OutOfReach,
                "a child process works for it",
            );
        } else if has_untimed_work(reply) {
            let reason = "the time that its `iter_custom` reports is not that of all its work";
            case.set_why_missing(instrument, MissingKind::UntimedWork, reason);
        }
    }
}

#[cfg(test)]
mod tests {
    use patternbench_results::testing::id;

    use super::*;

    fn trial(iteration_nanos: u64, other_cpu_percent: u64, other_side: Option<&Trial>) -> Trial {
        let sample = Sample {
            iterations: 1,
            nanos: iteration_nanos,
            elapsed_nanos: iteration_nanos,
            own_cpu_nanos: 100 - other_cpu_percent,
            other_cpu_nanos: other_cpu_percent,
            ..Sample::default()
        };
        let reply = Reply {
            samples: vec![sample; 2],
            sites: vec![],
            throughput: "None".into(),
            method: Method::Plain,
            has_wall_time: true,
        };
        let other_case = other_side.map(|trial| &trial.case);
        let run = TrialRun {
            reply,
            counts_heap: true,
        };
        Trial::read(Case::new(id("a/b/c/1")), &run, other_case)
    }

    fn counts_instructions(trial: Trial) -> bool {
        trial.case.can_be_measured_by(Instrument::Instructions)
    }

    /// Whether an `iter_custom` routine keeps its counts, if its trials report these shares of their time.
    fn keeps_its_counts(timed_percents: [u64; 2]) -> bool {
        let mut replies = timed_percents.into_iter().map(|nanos| Reply {
            samples: vec![Sample {
                iterations: 1,
                nanos,
                elapsed_nanos: 100,
                ..Sample::default()
            }],
            sites: vec![],
            throughput: "None".into(),
            method: Method::Custom,
            has_wall_time: true,
        });
        let run = TrialRun {
            reply: confirmed_reply(|| Ok(replies.next().unwrap())).unwrap(),
            counts_heap: true,
        };
        counts_instructions(Trial::read(Case::new(id("a/b/c/1")), &run, None))
    }

    #[test]
    fn untimed_work_must_be_seen_twice_to_take_the_counts_away() {
        assert!(keeps_its_counts([99, 10]));
        assert!(keeps_its_counts([10, 99]));
        assert!(!keeps_its_counts([10, 10]));
    }

    #[test]
    fn every_kind_of_throughput_is_read() {
        use Throughput::{Bits, Bytes, Elements};
        assert_eq!(declared_throughput("None"), []);
        assert_eq!(declared_throughput("Some(Bits(3))"), [Bits(3)]);
        assert_eq!(declared_throughput("Some(BytesDecimal(64))"), [Bytes(64)]);
        assert_eq!(
            declared_throughput("Some(ElementsAndBytes { elements: 8, bytes: 64 })"),
            [Elements(8), Bytes(64)]
        );
    }

    #[test]
    fn both_sides_are_counted_over_the_same_iterations() {
        let old = trial(1000, 0, None);
        for new_nanos in [1, 900, 15_000] {
            let new = trial(new_nanos, 0, Some(&old));
            assert_eq!(new.counting_plan.iteration_time, Nanos(1000.0));
        }
    }

    #[test]
    fn a_side_that_has_become_far_slower_is_not_held_to_the_old_plan() {
        let old = trial(1000, 0, None);
        let new = trial(900_000, 0, Some(&old));
        assert_eq!(new.counting_plan.iteration_time, Nanos(900_000.0));
    }

    #[test]
    fn instructions_are_not_counted_where_other_threads_work() {
        assert!(!counts_instructions(trial(1000, 8, None)));
    }

    #[test]
    fn a_busy_moment_of_a_background_thread_does_not_take_a_count_away() {
        let old = trial(1000, 4, None);
        assert!(counts_instructions(trial(1000, 8, Some(&old))));
    }

    #[test]
    fn work_that_has_moved_to_other_threads_takes_a_count_away() {
        let old = trial(1000, 4, None);
        assert!(!counts_instructions(trial(1000, 60, Some(&old))));
    }
}
