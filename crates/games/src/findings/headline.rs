//! The findings that open a report: which variant is fastest at the largest size, and by how much.

use patternbench_results::Case;
use patternbench_results::analysis::{Comparison, Sweep, Verdict};

use super::caveats::{conditions, dropped_work, may_be_level, variants_left_out};
use super::garbage::{allocations, collections};
use super::{Finding, Value, finding};
use crate::analysis::Featured;

/// One paragraph on a workload. The variants that courses teach come first, since everyone can use
/// those.
pub fn headline(sweep: &Sweep) -> Vec<Finding> {
    let featured = sweep.featured();
    let shown = if featured.largest().ranking().is_empty() {
        sweep
    } else {
        &featured
    };

    let mut found = Vec::new();
    found.extend(variants_left_out(sweep));
    found.extend(fastest_and_slowest(shown));
    found.extend(allocations(shown));
    found.extend(collections(sweep, sweep.largest()));
    found.extend(dropped_work(sweep, sweep.largest()));
    found.extend(best_of_the_rest(sweep, shown));
    if found.is_empty() {
        found.push(finding!("see-the-table"));
    }
    found
}

fn fastest_and_slowest(sweep: &Sweep) -> Vec<Finding> {
    let comparison = sweep.largest();
    let ranking = comparison.ranking();
    let leaders = comparison.leaders();
    let contenders = comparison.contenders();
    let Some((&fastest, level_with_it)) = leaders.split_first() else {
        return Vec::new();
    };
    let slowest = *ranking.last().expect("a leader is ranked");

    let message = if ranking.len() == 1 {
        "takes"
    } else if level_with_it.is_empty() && contenders.is_empty() {
        "fastest"
    } else {
        "lowest"
    };
    let mut found = vec![finding!(
        message,
        size: Value::largest_size(sweep),
        who: Value::names(&[fastest]),
        time: Value::time(nanos_per_frame(comparison, fastest)),
    )];
    if !level_with_it.is_empty() {
        found.push(finding!("level-with-it", who: Value::names(level_with_it)));
    }
    found.extend(may_be_level(&contenders));
    if let Some(ratio) = ratio_if_slower(comparison, slowest, fastest) {
        found.push(finding!(
            "slowest",
            who: Value::names(&[slowest]),
            ratio: Value::Ratio(ratio),
            best: Value::names(&[fastest]),
            share: Value::OfAFrame(nanos_per_frame(comparison, slowest)),
        ));
    }
    found.extend(conditions(
        sweep,
        &[&fastest.id.variant, &slowest.id.variant],
    ));
    found
}

/// Names a variant that courses do not teach, if it is shown to be faster than the best of `shown`.
/// `shown` is `sweep` with only some of its variants.
pub fn best_of_the_rest(sweep: &Sweep, shown: &Sweep) -> Vec<Finding> {
    let comparison = sweep.largest();
    if let Some(&fastest) = comparison.ranking().first()
        && let Some(&fastest_shown) = shown.largest().ranking().first()
        && let Some(ratio) = ratio_if_slower(comparison, fastest_shown, fastest)
    {
        return vec![finding!(
            "fastest-of-the-rest",
            who: Value::names(&[fastest]),
            ratio: Value::Ratio(ratio),
            rival: Value::names(&[fastest_shown]),
        )];
    }
    Vec::new()
}

/// The time of `case` over that of `rival`, if `case` is shown to be the slower.
fn ratio_if_slower(comparison: &Comparison, case: &Case, rival: &Case) -> Option<f64> {
    let ratio = comparison.ratio_between(case, rival)?;
    (Verdict::of(ratio) == Verdict::Slower).then_some(ratio.value)
}

fn nanos_per_frame(comparison: &Comparison, case: &Case) -> f64 {
    comparison.time(case).map_or(0.0, |time| time.value)
}
