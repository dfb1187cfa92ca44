//! Findings on what variants allocate, and on the pauses that the garbage collector then makes.

use patternbench_results::Case;
use patternbench_results::analysis::{BYTES, COLLECTIONS, Comparison, Metric, Pauses, Sweep, Unit};
use patternbench_results::game::Scene;

use super::grouping::group_by_figure;
use super::{Finding, Value, finding};
use crate::Frames;
use crate::analysis::garbage;
use crate::frame_budget::FRAME_NANOS;

/// Says which variants make garbage at the largest size, and how much.
pub(super) fn allocations(sweep: &Sweep) -> Vec<Finding> {
    let cases = &sweep.largest().cases;
    let Some(metric) = cases.iter().find_map(|case| garbage::metric(case)) else {
        return Vec::new();
    };
    if metric == COLLECTIONS {
        Vec::from_iter(which_make_the_collector_run(sweep))
    } else {
        amounts_allocated(sweep, metric)
    }
}

/// Nothing may be said of a case that failed or was not counted. So a sentence about "none of
/// these" needs the metric of every case.
fn all_have(metric: &Metric, cases: &[&Case]) -> bool {
    cases.iter().all(|case| metric.of(case).is_some())
}

fn amounts_allocated(sweep: &Sweep, metric: &Metric) -> Vec<Finding> {
    let cases = &sweep.largest().cases;
    let mut found = Vec::new();
    let mut not_allocating = Vec::new();
    for group in group_by_figure(cases, |case| metric.of(case)) {
        if group.figure == 0.0 {
            not_allocating = group.cases;
            continue;
        }
        found.push(finding!(
            if metric == BYTES { "allocates-bytes" } else { "allocates" },
            size: Value::largest_size(sweep),
            who: Value::names(&group.cases),
            amount: Value::Figure(metric.unit, group.figure),
        ));
    }

    if not_allocating.is_empty() {
        return found;
    }
    if found.is_empty() && all_have(metric, cases) {
        found.push(finding!("none-allocates", size: Value::largest_size(sweep)));
    } else {
        found.push(finding!("do-not-allocate", who: Value::names(&not_allocating)));
    }
    found
}

/// This is all that can be said of garbage in a runtime that counts only collections.
fn which_make_the_collector_run(sweep: &Sweep) -> Option<Finding> {
    // In a scene, `collections` says more.
    if sweep.workload.game.scene.is_some() {
        return None;
    }
    let cases = &sweep.largest().cases;
    let collecting: Vec<&Case> = group_by_figure(cases, |case| COLLECTIONS.of(case))
        .into_iter()
        .filter(|group| group.figure != 0.0)
        .flat_map(|group| group.cases)
        .collect();
    if !collecting.is_empty() {
        Some(finding!(
            "only-these-collect",
            size: Value::largest_size(sweep),
            who: Value::names(&collecting),
        ))
    } else if all_have(COLLECTIONS, cases) {
        Some(finding!("none-collects", size: Value::largest_size(sweep)))
    } else {
        None
    }
}

/// Says how often and for how long the collector stops the game, in long play at one size.
/// A workload that has no scene of other live objects gets no findings.
pub fn collections(sweep: &Sweep, comparison: &Comparison) -> Vec<Finding> {
    let Some(scene) = sweep.workload.game.scene else {
        return Vec::new();
    };
    let size = Value::size(comparison.size, sweep);
    let mut found = Vec::new();
    let mut never_paused = Vec::new();
    let mut shortest_play = Frames(u64::MAX);
    for &case in &comparison.cases {
        let Some(pauses) = Pauses::of(case) else {
            continue;
        };
        if let Some(stops) = describe_stops(case, &pauses, &size) {
            found.extend(stops);
        } else {
            never_paused.push(case);
            shortest_play = shortest_play.min(pauses.iterations);
        }
    }

    let any_paused = !found.is_empty();
    if !never_paused.is_empty() {
        found.push(finding!(
            if any_paused { "never-stops" } else { "none-stops" },
            size: size,
            who: Value::either(&never_paused),
            play: Value::Play(shortest_play),
        ));
    }
    if any_paused && let Scene::Fixed(objects) = scene {
        found.push(finding!("in-a-scene", objects: Value::count(objects.0 as f64)));
    }
    found
}

/// Returns `None` if the collector never stopped this case.
fn describe_stops(case: &Case, pauses: &Pauses, size: &Value) -> Option<Vec<Finding>> {
    let usual = pauses.median()?;
    let longest = pauses.longest()?;
    let mut found = vec![
        finding!(
            "stops",
            size: size.clone(),
            who: Value::names(&[case]),
            count: Value::count(pauses.count.value),
            play: Value::Play(pauses.iterations),
        ),
        finding!(
            "stop-takes",
            time: Value::time(usual.value),
            interval: Value::Interval(Unit::Nanos, usual),
        ),
    ];
    if longest.low > FRAME_NANOS {
        found.push(finding!("stop-drops-frames", time: Value::time(longest.value)));
    }
    Some(found)
}
