//! Who is fastest at the largest size, and by how much.

use patternbench_results::Case;
use patternbench_results::analysis::{Comparison, Sweep, Verdict};

use super::finding::{Finding, Value, finding};
use super::garbage::{allocations, collections};
use super::workload::{conditions, drops};
use crate::analysis::Leading;

/// The variants that courses teach come first, since everyone can use those.
pub fn headline(sweep: &Sweep) -> Vec<Finding> {
    let leading = sweep.leading();
    let main = if leading.largest().ranking().is_empty() {
        sweep
    } else {
        &leading
    };
    let found = [
        left_out(sweep).into_iter().collect(),
        extremes(main),
        allocations(main),
        collections(sweep, sweep.largest()),
        drops(sweep, sweep.largest()),
        best_of_the_rest(sweep, main),
    ];
    Some(found.concat())
        .filter(|all| !all.is_empty())
        .unwrap_or(vec![finding!("see-the-table")])
}

/// A filter may have left out the best variant.
pub(super) fn left_out(sweep: &Sweep) -> Option<Finding> {
    // With the taught ones all there, the findings are whole: they are about those.
    let all = sweep.leading_in_all();
    let ran = Some(sweep.leading().variants().len())
        .filter(|&ran| ran < all && sweep.largest().ranking().len() > 1)?;
    Some(finding!("only-some-ran", ran: Value::count(ran as f64), all: Value::count(all as f64)))
}

fn extremes(sweep: &Sweep) -> Vec<Finding> {
    let rivals = sweep.largest();
    let (ranking, leaders, contenders) = (rivals.ranking(), rivals.leaders(), rivals.contenders());
    let (Some((&best, equals)), Some(&worst)) = (leaders.split_first(), ranking.last()) else {
        return Vec::new();
    };
    let message = match (ranking.len(), equals.len() + contenders.len()) {
        (1, _) => "takes",
        (_, 0) => "fastest",
        _ => "lowest",
    };
    let mut found = vec![
        finding!(message, size: Value::size(rivals.size, sweep), who: Value::names(&[best]), time: Value::time(nanos(rivals, best))),
    ];
    found
        .extend((!equals.is_empty()).then(|| finding!("level-with-it", who: Value::names(equals))));
    found.extend(open(&contenders));
    if let Some(gap) = rivals
        .between(worst, best)
        .filter(|_| rivals.is_slower(worst, best))
    {
        found.push(finding!("slowest", who: Value::names(&[worst]), ratio: Value::Ratio(gap.value), best: Value::names(&[best]), share: Value::OfAFrame(nanos(rivals, worst))));
    }
    [
        found,
        conditions(sweep, &[&best.id.variant, &worst.id.variant]),
    ]
    .concat()
}

/// A variant that courses do not teach, if it is shown to be faster than the best of `main`.
pub fn best_of_the_rest(sweep: &Sweep, main: &Sweep) -> Vec<Finding> {
    let found = || {
        let (best, rival) = (
            *sweep.largest().ranking().first()?,
            *main.largest().ranking().first()?,
        );
        let gap = sweep.largest().between(rival, best)?;
        let gap = Some(gap).filter(|&gap| Verdict::of(gap) == Verdict::Slower)?;
        Some(
            finding!("fastest-of-the-rest", who: Value::names(&[best]), ratio: Value::Ratio(gap.value), rival: Value::names(&[rival])),
        )
    };
    found().into_iter().collect()
}

fn nanos(rivals: &Comparison, case: &Case) -> f64 {
    rivals.time(case).map_or(0.0, |time| time.value)
}

/// Names those that are undecided against the best.
pub(super) fn open(contenders: &[&Case]) -> Option<Finding> {
    (!contenders.is_empty()).then(|| finding!("may-be-level", who: Value::names(contenders)))
}
