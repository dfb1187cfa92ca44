//! What variants allocate, and what the collector then costs.

use patternbench_results::Case;
use patternbench_results::analysis::{BYTES, COLLECTIONS, Comparison, Pauses, Sweep, Unit};
use patternbench_results::game::Scene;

use super::finding::{Finding, Value, finding};
use crate::Frames;
use crate::analysis::advice::garbage;
use crate::frame_budget::FRAME_NANOS;

/// `cases` by a figure that they share, in order of first appearance.
pub(super) fn alike<'a>(
    cases: &[&'a Case],
    figure: impl Fn(&Case) -> Option<f64>,
) -> Vec<(f64, Vec<&'a Case>)> {
    let mut groups: Vec<(f64, Vec<&Case>)> = Vec::new();
    for (case, value) in cases.iter().filter_map(|&case| Some((case, figure(case)?))) {
        match groups.iter_mut().find(|(known, _)| *known == value) {
            Some((_, cases)) => cases.push(case),
            None => groups.push((value, vec![case])),
        }
    }
    groups
}

pub(super) fn allocations(sweep: &Sweep) -> Vec<Finding> {
    let (rivals, size) = (sweep.largest(), || Value::size(sweep.largest().size, sweep));
    let Some((metric, _)) = rivals.cases.iter().find_map(|case| garbage(case)) else {
        return Vec::new();
    };
    let (none, some): (Vec<_>, Vec<_>) = alike(&rivals.cases, |case| metric.of(case))
        .into_iter()
        .partition(|(count, _)| *count == 0.0);
    if metric == COLLECTIONS {
        let collecting: Vec<&Case> = some.into_iter().flat_map(|(_, cases)| cases).collect();
        let said = match collecting.is_empty() {
            true if rivals.cases.iter().any(|case| metric.of(case).is_none()) => return Vec::new(),
            true => finding!("none-collects", size: size()),
            false => finding!("only-these-collect", size: size(), who: Value::names(&collecting)),
        };
        return sweep
            .workload
            .game
            .scene
            .is_none()
            .then_some(said)
            .into_iter()
            .collect();
    }
    // Nothing may be said of a case that failed or was not counted.
    let is_whole = rivals.cases.iter().all(|case| metric.of(case).is_some());
    let rest = none
        .first()
        .map(|(_, cases)| match (is_whole, some.is_empty()) {
            (true, true) => finding!("none-allocates", size: size()),
            _ => finding!("do-not-allocate", who: Value::names(cases)),
        });
    let message = if metric == BYTES {
        "allocates-bytes"
    } else {
        "allocates"
    };
    let said = |(amount, cases): &(f64, Vec<&Case>)| finding!(message, size: size(), who: Value::names(cases), amount: Value::Figure(metric.unit, *amount));
    some.iter().map(said).chain(rest).collect()
}

/// The pauses of long play in a scene.
pub fn collections(sweep: &Sweep, rivals: &Comparison) -> Vec<Finding> {
    let Some(scene) = sweep.workload.game.scene else {
        return Vec::new();
    };
    let (mut found, mut calm, mut play) = (Vec::new(), Vec::new(), Frames(u64::MAX));
    for (case, pauses) in rivals
        .cases
        .iter()
        .filter_map(|&case| Some((case, Pauses::of(case)?)))
    {
        let Some((usual, longest)) = pauses.median().zip(pauses.longest()) else {
            calm.push(case);
            play = play.min(pauses.iterations);
            continue;
        };
        found.push(finding!("stops", size: Value::size(rivals.size, sweep), who: Value::names(&[case]), count: Value::count(pauses.count.value), play: Value::Play(pauses.iterations)));
        found.push(finding!("stop-takes", time: Value::time(usual.value), interval: Value::Interval(Unit::Nanos, usual)));
        found.extend(
            (longest.low > FRAME_NANOS)
                .then(|| finding!("stop-drops-frames", time: Value::time(longest.value))),
        );
    }
    let stops = !found.is_empty();
    found.extend((!calm.is_empty()).then(|| finding!(if stops { "never-stops" } else { "none-stops" }, size: Value::size(rivals.size, sweep), who: Value::either(&calm), play: Value::Play(play))));
    if let (Scene::Of(objects), true) = (scene, stops) {
        found.push(finding!("in-a-scene", objects: Value::count(objects.0 as f64)));
    }
    found
}
