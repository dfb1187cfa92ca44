//! The results that a student's paper states: each taught variant against one reference, and the
//! garbage collector's pauses.
//!
//! A *test* is one workload at one size. It is given as a sweep for each runtime, with C# first.

use patternbench_results::analysis::{Estimate, Pauses, Sweep, Unit, Verdict};
use patternbench_results::game::Scene;

use super::caveats::dropped_work;
use super::garbage::{allocations, collections};
pub use super::study::Study;
use super::{Finding, Value, finding};
use crate::analysis::spread::is_noticeable;
use crate::paper::contents::{TaughtVariant, Topic, Workload};

impl Study<'_> {
    /// Describes the long play that measured the pauses.
    pub fn about_scenes(&self) -> Vec<Finding> {
        let Some(scenes) = self.scenes() else {
            return Vec::new();
        };
        let mut found = vec![finding!("intro-pauses", who: Value::names(&scenes.largest().cases))];
        if let Some(&bullets) = scenes.workload.parameters.get("live bullets") {
            found.push(finding!("intro-pauses-bullets", count: Value::count(bullets)));
        }
        if scenes.workload.game.scene == Some(Scene::FollowsSize) && scenes.comparisons.len() > 1 {
            found.push(finding!("intro-pauses-scenes"));
        }
        found.extend(why_stops_change(scenes));
        found
    }

    /// A line for each size of scene. Pools that never stop at any size are named once, at the end.
    pub fn pauses(&self) -> Vec<Vec<Finding>> {
        let Some(scenes) = self.scenes() else {
            return Vec::new();
        };
        let mut lines: Vec<Vec<Finding>> = scenes
            .comparisons
            .iter()
            .map(|comparison| collections(scenes, comparison))
            .collect();
        if let Some(summary) = never_stops_anywhere(&lines) {
            for line in &mut lines {
                line.pop();
            }
            lines.push(vec![summary]);
        }
        lines
    }

    /// Gives the spare capacity of the fixed pools, which their figures depend on.
    pub fn capacity(&self) -> Option<Finding> {
        let test = self.main_test(Topic::Pool);
        let parameters = &test.first()?.workload.parameters;
        let slots = *parameters.get("capacity per live object")?;
        Some(finding!("limits-capacity", slots: Value::count(slots)))
    }
}

/// One finding to replace the last of every line, if they all say that the same pools never stop.
fn never_stops_anywhere(lines: &[Vec<Finding>]) -> Option<Finding> {
    let [first_line, other_lines @ ..] = lines else {
        return None;
    };
    let summary = closing_never_stops(first_line)?;
    let is_repeated = |line: &Vec<Finding>| closing_never_stops(line).as_ref() == Some(&summary);
    (!other_lines.is_empty() && other_lines.iter().all(is_repeated)).then_some(summary)
}

/// If a line ends by naming pools that never stop, the same statement for every size.
fn closing_never_stops(line: &[Finding]) -> Option<Finding> {
    let last = line.last()?;
    if last.message != "never-stops" {
        return None;
    }
    let mut values = last.values.clone();
    values.retain(|(name, _)| *name != "size");
    Some(Finding {
        message: "never-stops-anywhere",
        values,
    })
}

/// Explains the trends that the pauses show. A collector with generations does not visit every
/// object, so these explanations are for Unity's kind alone.
fn why_stops_change(scenes: &Sweep) -> Vec<Finding> {
    if !scenes.runtime.has_boehms_collector() {
        return Vec::new();
    }
    let Some(pauses) = pauses_without_a_pool(scenes) else {
        return Vec::new();
    };
    let lengths: Vec<Estimate> = pauses.iter().filter_map(Pauses::median).collect();
    let frames_between: Vec<Estimate> = pauses.iter().map(Pauses::iterations_between).collect();
    let mut found = Vec::new();
    if rises(&lengths) {
        found.push(finding!("stops-get-longer"));
    }
    if rises(&frames_between) {
        found.push(finding!("stops-get-rarer"));
    }
    found
}

/// The pauses with no pool at each size of scene, or `None` if some size has none.
pub(super) fn pauses_without_a_pool(scenes: &Sweep) -> Option<Vec<Pauses>> {
    let mut by_size = Vec::new();
    for comparison in &scenes.comparisons {
        let pauses = Pauses::of(comparison.case(TaughtVariant::Allocate.id())?)?;
        if pauses.each.is_empty() {
            return None;
        }
        by_size.push(pauses);
    }
    Some(by_size)
}

/// Whether no value is below the one before it, and the last is shown to be above the first.
fn rises(figures: &[Estimate]) -> bool {
    let [first, .., last] = figures else {
        return false;
    };
    last.low > first.high && figures.is_sorted_by(|a, b| a.value <= b.value)
}

/// A line for each variant of one test, which sets it against the reference in each runtime.
pub fn lines_against_reference(test: &[Sweep]) -> Vec<Vec<Finding>> {
    let Some(first) = test.first() else {
        return Vec::new();
    };
    first
        .workload
        .variants
        .iter()
        .map(|variant| against_the_reference(test, variant))
        .filter(|line| !line.is_empty())
        .collect()
}

fn against_the_reference(test: &[Sweep], variant: &str) -> Vec<Finding> {
    let mut line = Vec::new();
    let mut named_reference = None;
    for sweep in test {
        let comparison = sweep.largest();
        if let Some(case) = comparison.case(variant)
            && let Some(reference) = comparison.interval_anchor()
            && case.id != reference.id
            && let Some(ratio) = comparison.ratio_between(case, reference)
        {
            // Where the reference failed, another variant takes its place and must be named.
            if named_reference != Some(&reference.id.variant) {
                named_reference = Some(&reference.id.variant);
                line.push(finding!(
                    "pair",
                    who: Value::name(variant),
                    rival: Value::names(&[reference]),
                ));
            }
            line.push(describe_ratio(sweep, ratio));
        }
    }
    line
}

fn describe_ratio(sweep: &Sweep, ratio: Estimate) -> Finding {
    let (message, shown) = match Verdict::of(ratio) {
        Verdict::Slower => ("pair-slower", ratio),
        Verdict::Faster => ("pair-faster", ratio.inverse()),
        Verdict::Undecided => ("pair-open", ratio),
        Verdict::Same | Verdict::Reference => ("pair-level", ratio),
    };
    finding!(
        message,
        language: Value::Runtime(sweep.runtime.clone()),
        ratio: Value::Ratio(shown.value),
        interval: Value::Interval(Unit::Count, shown),
    )
}

/// Says how large the costs of one test are, and which variants make garbage, in its first runtime.
pub fn cost_summary(test: &[Sweep]) -> Vec<Finding> {
    let Some(sweep) = test.first() else {
        return Vec::new();
    };
    let mut found = highest_cost(sweep);
    found.extend(dropped_work(sweep, sweep.largest()));
    found.extend(allocations(sweep));
    if sweep.workload.name == Workload::Churn.id() {
        found.push(finding!("garbage-in-churn"));
    }
    found
}

/// Gives the longest time. Its variant is named only if it is shown to be slower than every other.
fn highest_cost(sweep: &Sweep) -> Vec<Finding> {
    let comparison = sweep.largest();
    let ranking = comparison.ranking();
    let Some((&slowest, others)) = ranking.split_last() else {
        return Vec::new();
    };
    let nanos = comparison.time(slowest).expect("it is ranked").value;
    let cost = finding!(
        if is_noticeable(nanos) { "costs-show" } else { "costs-are-small" },
        share: Value::OfAFrame(nanos),
    );
    let mut found = vec![in_test(sweep, cost)];
    if !others.is_empty()
        && others
            .iter()
            .all(|other| comparison.is_slower(slowest, other))
    {
        found.push(finding!("slowest-way", who: Value::names(&[slowest])));
    }
    found
}

/// Adds the values that say which test a finding rests on: its workload, size and language.
pub(super) fn in_test(sweep: &Sweep, mut finding: Finding) -> Finding {
    finding.values.extend([
        ("situation", Value::Situation(sweep.workload.name.clone())),
        ("size", Value::largest_size(sweep)),
        ("language", Value::Runtime(sweep.runtime.clone())),
    ]);
    finding
}
