//! Which counts a gate needs again, to tell a change from a case's own spread.
//!
//! A count that has not changed costs nothing more.

use std::collections::HashMap;

use patternbench_results::analysis::{
    C_ALLOCATIONS, Counts, INSTRUCTIONS, Metric, Repeats, is_steady, varies,
};
use patternbench_results::{Case, CaseId, Instrument, Results};
use patternbench_text::{code, list};

use crate::Config;
use crate::outcome::{Outcome, factor, write_apart};

/// So many equal counts show that a case is steady.
const STEADY: usize = 3;
/// A count that takes only a few values may agree that often by chance. It takes this many to fail on.
const STEADY_ENOUGH_TO_FAIL: usize = 6;

/// What a small function may cost more when it is not inlined, as a share of its work. Up to 0.15
/// has been seen.
const CALL_OVERHEAD: f64 = 0.25;

/// The most instructions that alignment adds to one scan: some 20 bytes, at up to 8 each.
const MOST_FOR_ALIGNMENT: f64 = 160.0;

type Stage = fn(Option<&Case>, &Case, &Config) -> Option<Repeats>;

/// Each is planned from what the one before it found.
pub const STAGES: [Stage; 5] = [
    changed_instructions,
    failing_instructions,
    varying_instructions,
    doubtful_heap,
    doubtful_heap,
];

/// What one stage wants of each case, on both sides.
pub fn plan_repeats(
    stage: Stage,
    old: Option<&Results>,
    new: &Results,
    config: &Config,
) -> HashMap<CaseId, Repeats> {
    let before: HashMap<&CaseId, &Case> = old
        .iter()
        .flat_map(|old| &old.cases)
        .map(|case| (&case.id, case))
        .collect();
    new.cases
        .iter()
        .filter_map(|case| {
            Some((
                case.id.clone(),
                stage(before.get(&case.id).copied(), case, config)?,
            ))
        })
        .collect()
}

/// A change of under a tenth of the limit is no sign of a spread that could matter.
fn changed_instructions(old: Option<&Case>, new: &Case, config: &Config) -> Option<Repeats> {
    let change = factor(INSTRUCTIONS.of(old?)?, INSTRUCTIONS.of(new)?) - 1.0;
    let limit = config.limit(&new.id, INSTRUCTIONS.limit?).factor() - 1.0;
    let has_changed =
        change.abs() > limit / 10.0 || C_ALLOCATIONS.of(old?) != C_ALLOCATIONS.of(new);
    has_changed.then_some(Repeats::Instructions(STEADY))
}

/// Chance does not double a count.
fn failing_instructions(old: Option<&Case>, new: &Case, config: &Config) -> Option<Repeats> {
    let (was, is) = Counts::of(old?, INSTRUCTIONS).zip(Counts::of(new, INSTRUCTIONS))?;
    let change = (is.median / was.median).max(was.median / is.median);
    let is_past_the_limit = !config.limit(&new.id, INSTRUCTIONS.limit?).allows(change);
    (is_past_the_limit && change < 2.0).then_some(Repeats::Instructions(STEADY_ENOUGH_TO_FAIL))
}

/// More counts add nothing where the first few are far apart, or are all within the limit.
fn varying_instructions(old: Option<&Case>, new: &Case, config: &Config) -> Option<Repeats> {
    let (was, is) = Counts::of(old?, INSTRUCTIONS).zip(Counts::of(new, INSTRUCTIONS))?;
    let spread = (is.high - is.low).max(was.high - was.low);
    let is_far = (is.median - was.median).abs() > 20.0 * spread;
    let is_near = config
        .limit(&new.id, INSTRUCTIONS.limit?)
        .allows((is.high / was.low).max(was.high / is.low));
    (is.processes > 1 && !is_far && !is_near && (varies(old?) || varies(new)))
        .then_some(Repeats::VARYING_INSTRUCTIONS)
}

fn doubtful_heap(old: Option<&Case>, new: &Case, config: &Config) -> Option<Repeats> {
    let (mut has_changed, mut would_fail) = (false, false);
    for (metric, limit) in Metric::gated(Instrument::Allocations) {
        let Some(is) = metric.of(new) else { continue };
        would_fail |= config
            .budget(&new.id, metric)
            .is_some_and(|budget| is > budget);
        if let Some(was) = old.and_then(|old| metric.of(old)) {
            has_changed |= is != was;
            would_fail |= !config.limit(&new.id, limit).allows(factor(was, is));
        }
    }
    if Repeats::heaps(new) > STEADY || !has_changed && !would_fail {
        None
    } else if varies(new) || old.is_some_and(varies) || would_fail && !is_steady(new) {
        Some(Repeats::VARYING_HEAP)
    } else {
        Some(Repeats::Heap(STEADY))
    }
}

/// The instructions an iteration that may be only the cost of calls, in a case that varies.
///
/// Every `HashMap` of a program shares the hashing code. So adding one anywhere can stop the
/// compiler from inlining that code in the others. It shows as library functions that come or go,
/// while as much leaves other functions.
pub fn cost_of_inlining(old: &Case, new: &Case) -> f64 {
    let [was, is] = [old, new].map(|case| {
        let mut costs = HashMap::<&str, f64>::new();
        for (count, cost) in case
            .instructions
            .iter()
            .flat_map(|count| count.functions.iter().map(move |it| (count, it)))
        {
            *costs.entry(&cost.function).or_default() +=
                count.iterations.average(cost.instructions);
        }
        costs
    });
    let is_library = |name: &str| {
        ["std::", "core::", "alloc::", "hashbrown::"]
            .iter()
            .any(|it| name.trim_start_matches('<').starts_with(it))
    };
    let on_one_side = was
        .iter()
        .chain(&is)
        .filter(|(name, _)| is_library(name) && was.contains_key(*name) != is.contains_key(*name));
    let has_hashing = on_one_side
        .clone()
        .any(|(name, _)| name.to_lowercase().contains("hash"));
    let fallen = was
        .iter()
        .map(|(name, cost)| (cost - is.get(name).unwrap_or(&0.0)).max(0.0));
    let moved = on_one_side
        .map(|(_, cost)| cost)
        .sum::<f64>()
        .min(fallen.sum());
    if has_hashing && (varies(old) || varies(new)) {
        moved * CALL_OVERHEAD
    } else {
        0.0
    }
}

/// The instructions an iteration that may be only the cost of another alignment.
///
/// Any edit can move a constant, such as a benchmark's input, by a few bytes, and no repeat moves it
/// back. The same calls then scan more of its bytes one at a time.
pub fn cost_of_alignment(old: &Case, new: &Case) -> f64 {
    let per_iteration = |case: &Case| {
        let count = case.instructions.as_ref()?;
        let scans = count.scans?;
        Some([scans.calls, scans.instructions].map(|total| count.iterations.average(total)))
    };
    match (per_iteration(old), per_iteration(new)) {
        (Some([old_calls, was]), Some([calls, is])) if old_calls == calls => {
            (is - was).clamp(0.0, calls * MOST_FOR_ALIGNMENT)
        }
        _ => 0.0,
    }
}

/// Says which cases vary, and how far.
pub fn note_spreads(new: &Results, outcome: &mut Outcome) {
    let sentence = |case: &Case| {
        let ranges = Metric::of_the_heap()
            .chain([INSTRUCTIONS, C_ALLOCATIONS])
            .filter_map(|metric| {
                let it = Counts::of(case, metric).filter(|it| it.low < it.high)?;
                let [low, high] = write_apart(metric, [it.low, it.high]);
                Some(format!(
                    "{} from {low} to {high} in {} processes",
                    metric.label(new.catalog.terms()),
                    it.processes
                ))
            });
        format!("{}: {}", code(&case.id.to_string()), list(ranges))
    };
    let heading =
        "Counts that vary between processes (a rise must also be larger than that spread)";
    outcome.note(
        heading,
        new.cases.iter().filter(|case| varies(case)).map(sentence),
    );
}
