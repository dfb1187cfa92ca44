//! What a student's paper says: each taught variant against one baseline.

use patternbench_results::analysis::{Comparison, Estimate, Pauses, Sweep, Unit, Verdict};
use patternbench_results::game::Scene;
use patternbench_results::{Case, Runtime, Size};

use super::finding::{Finding, Value, finding};
use super::garbage::{allocations, collections};
use super::workload::drops;
use crate::analysis::Leading;
use crate::analysis::advice::NOTICEABLE;
use crate::frame_budget;
use crate::paper::contents::{HARDER_SIZE_FACTOR, Topic, Variant, Workload};

/// The scene that the figure and the conclusion are about, if it was run.
const SHOWN_SCENE: Size = Size(200_000);

/// The taught variants of a run, in Rust and in the C# runtime that is nearest to Unity's.
pub struct Study<'a> {
    sweeps: Vec<Sweep<'a>>,
    pub csharp: Option<&'a Runtime>,
    size: Size,
}

/// `sweep` at the one size that is nearest to `size`.
fn nearest<'a>(sweep: &Sweep<'a>, size: f64) -> Sweep<'a> {
    let distance = |rivals: &&Comparison| (rivals.size.place().unwrap_or(1.0) / size).ln().abs();
    let chosen = sweep
        .comparisons
        .iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    Sweep {
        comparisons: chosen.into_iter().cloned().collect(),
        ..sweep.clone()
    }
}

impl<'a> Study<'a> {
    pub fn of(all: &[Sweep<'a>], size: Size) -> Self {
        let mut sweeps: Vec<Sweep> = all
            .iter()
            .filter(|it| Topic::of_family(&it.family.name).is_some())
            .map(Sweep::leading)
            .collect();
        sweeps.retain(|it| {
            it.largest()
                .cases
                .iter()
                .filter(|case| it.largest().time(case).is_some())
                .count()
                > 1
        });
        let csharp = Runtime::CSHARP
            .iter()
            .find_map(|name| Some(sweeps.iter().find(|it| it.runtime.0 == *name)?.runtime));
        sweeps.retain(|it| it.runtime.is_rust() || Some(it.runtime) == csharp);
        sweeps.sort_by_key(|it| it.runtime.is_rust());
        for sweep in &mut sweeps {
            for rivals in &mut sweep.comparisons {
                let baseline = Topic::of_family(&sweep.family.name)
                    .map(|topic| topic.baseline().id())
                    .filter(|name| rivals.ranking().iter().any(|case| case.id.variant == *name));
                rivals.reference = baseline.or(rivals.reference);
            }
        }
        Self {
            sweeps,
            csharp,
            size,
        }
    }

    fn at(&self, family: &str, workload: &str, size: f64) -> Vec<Sweep<'a>> {
        let named = self
            .sweeps
            .iter()
            .filter(|it| it.family.name == family && it.workload.name == workload);
        named.map(|it| nearest(it, size)).collect()
    }

    /// A topic's main comparison in each runtime, C# first. It may be the user's own workload.
    pub fn main(&self, topic: Topic) -> Vec<Sweep<'a>> {
        let own = self
            .sweeps
            .iter()
            .filter(|it| matches!(it.workload.game.scene, Some(Scene::Of(_))));
        let names = topic
            .main_workloads()
            .iter()
            .map(|workload| workload.id())
            .chain(own.map(|it| it.workload.name.as_str()));
        names
            .map(|name| self.at(topic.family(), name, self.size.0 as f64))
            .find(|all| !all.is_empty())
            .unwrap_or_default()
    }

    /// Its harder comparison, where that was run.
    pub fn stressed(&self, topic: Topic) -> Vec<Sweep<'a>> {
        let Some(main) = self.main(topic).pop() else {
            return Vec::new();
        };
        let size = self.size.0 as f64;
        let mut found = topic.harder_workload().map_or_else(
            || {
                self.at(
                    topic.family(),
                    &main.workload.name,
                    size * HARDER_SIZE_FACTOR as f64,
                )
            },
            |harder| self.at(topic.family(), harder.id(), size),
        );
        found.retain(|it| {
            (&it.workload.name, it.largest().size) != (&main.workload.name, main.largest().size)
        });
        found
    }

    /// The pools in long play under a collector, at every size.
    pub fn scenes(&self) -> Option<&Sweep<'a>> {
        self.sweeps.iter().find(|it| {
            it.family.name == Topic::Pool.family()
                && it.workload.game.scene.is_some()
                && !it.runtime.is_rust()
        })
    }

    pub fn shown_scene(&self) -> Option<Sweep<'a>> {
        self.scenes().map(|it| {
            nearest(
                it,
                if it.workload.game.scene == Some(Scene::OfTheSize) {
                    SHOWN_SCENE
                } else {
                    self.size
                }
                .0 as f64,
            )
        })
    }

    /// What the test of pauses did.
    pub fn about_scenes(&self) -> Vec<Finding> {
        let Some(scenes) = self.scenes() else {
            return Vec::new();
        };
        let played = finding!("intro-pauses", who: Value::names(&scenes.largest().cases));
        let bullets = scenes
            .workload
            .parameters
            .get("live bullets")
            .map(|&count| finding!("intro-pauses-bullets", count: Value::count(count)));
        let varies = (scenes.workload.game.scene == Some(Scene::OfTheSize)
            && scenes.comparisons.len() > 1)
            .then(|| finding!("intro-pauses-scenes"));
        [played]
            .into_iter()
            .chain(bullets)
            .chain(varies)
            .chain(why_stops_change(scenes))
            .collect()
    }

    /// A line for each size of scene. Pools that never stop at any are named once, at the end.
    pub fn pauses(&self) -> Vec<Vec<Finding>> {
        let Some(sweep) = self.scenes() else {
            return Vec::new();
        };
        let mut lines: Vec<Vec<Finding>> = sweep
            .comparisons
            .iter()
            .map(|rivals| collections(sweep, rivals))
            .collect();
        let calm = |line: &Vec<Finding>| {
            Some(line.last().filter(|it| it.message == "never-stops")?.values[1..].to_vec())
        };
        if let Some(values) = calm(&lines[0]).filter(|first| {
            lines.len() > 1 && lines.iter().all(|line| calm(line).as_ref() == Some(first))
        }) {
            lines.iter_mut().for_each(|line| drop(line.pop()));
            lines.push(vec![Finding {
                message: "never-stops-anywhere",
                values,
            }]);
        }
        lines
    }

    /// What the pools' figures depend on.
    pub fn capacity(&self) -> Option<Finding> {
        let slots = *self
            .main(Topic::Pool)
            .first()?
            .workload
            .parameters
            .get("capacity per live object")?;
        Some(finding!("limits-capacity", slots: Value::count(slots)))
    }
}

pub(super) fn is_noticeable(nanos: f64) -> bool {
    frame_budget::share(nanos) >= NOTICEABLE
}

/// A line for each variant of one test, against its baseline. `test` has a sweep for each runtime.
pub fn pairs(test: &[Sweep]) -> Vec<Vec<Finding>> {
    let Some(first) = test.first() else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    for who in &first.workload.variants {
        let mut line = Vec::new();
        let mut named_baseline = None;
        for sweep in test {
            let rivals = sweep.largest();
            let Some((case, baseline)) = rivals.case(who).zip(rivals.baseline()) else {
                continue;
            };
            let Some(ratio) = rivals
                .between(case, baseline)
                .filter(|_| case.id != baseline.id)
            else {
                continue;
            };
            // A baseline that failed in one runtime gives way to another there.
            if named_baseline.replace(&baseline.id.variant) != Some(&baseline.id.variant) {
                line.push(
                    finding!("pair", who: Value::name(who), rival: Value::names(&[baseline])),
                );
            }
            line.push(contrast(sweep, ratio));
        }
        if !line.is_empty() {
            lines.push(line);
        }
    }
    lines
}

fn contrast(sweep: &Sweep, ratio: Estimate) -> Finding {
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

/// How large the costs of one test are, and who leaves garbage, in its first runtime.
pub fn weight(test: &[Sweep]) -> Vec<Finding> {
    let Some(sweep) = test.first() else {
        return Vec::new();
    };
    let mut found = highest_cost(sweep);
    found.extend(drops(sweep, sweep.largest()));
    found.extend(allocations(sweep));
    if sweep.workload.name == Workload::Churn.id() {
        found.push(finding!("garbage-in-churn"));
    }
    found
}

/// The largest time. Its variant is named only if that is shown to be slower than every other.
fn highest_cost(sweep: &Sweep) -> Vec<Finding> {
    let rivals = sweep.largest();
    let ranking = rivals.ranking();
    let Some((&last, others)) = ranking.split_last() else {
        return Vec::new();
    };
    let time = rivals.time(last).expect("it is ranked").value;
    let message = if is_noticeable(time) {
        "costs-show"
    } else {
        "costs-are-small"
    };
    let mut found = vec![in_test(
        sweep,
        finding!(message, share: Value::OfAFrame(time)),
    )];
    if !others.is_empty() && others.iter().all(|other| rivals.is_slower(last, other)) {
        found.push(finding!("slowest-way", who: Value::names(&[last])));
    }
    found
}

/// `finding`, with the test that it rests on.
pub(super) fn in_test(sweep: &Sweep, mut finding: Finding) -> Finding {
    finding.values.extend([
        ("situation", Value::Situation(sweep.workload.name.clone())),
        ("size", Value::size(sweep.largest().size, sweep)),
        ("language", Value::Runtime(sweep.runtime.clone())),
    ]);
    finding
}

/// The pauses with no pool at each size of scene, or `None` if some size has none.
pub(super) fn pauses_without_a_pool(scenes: &Sweep) -> Option<Vec<Pauses>> {
    let of = |case: &Case| Pauses::of(case).filter(|pauses| !pauses.each.is_empty());
    scenes
        .comparisons
        .iter()
        .map(|rivals| of(rivals.case(Variant::Allocate.id())?))
        .collect()
}

/// Explains the trends that the pauses show. A collector with generations does not visit every
/// object, so these explanations are for Unity's kind alone.
fn why_stops_change(scenes: &Sweep) -> Vec<Finding> {
    let pauses = pauses_without_a_pool(scenes).filter(|_| scenes.runtime.has_boehms_collector());
    let Some(pauses) = pauses else {
        return Vec::new();
    };
    let lengths: Vec<Estimate> = pauses.iter().filter_map(Pauses::median).collect();
    let gaps: Vec<Estimate> = pauses.iter().map(Pauses::iterations_between).collect();
    let mut found = Vec::new();
    if rises(&lengths) {
        found.push(finding!("stops-get-longer"));
    }
    if rises(&gaps) {
        found.push(finding!("stops-get-rarer"));
    }
    found
}

/// Whether no value is below the one before it, and the last is shown to be above the first.
fn rises(figures: &[Estimate]) -> bool {
    let [first, .., last] = figures else {
        return false;
    };
    last.low > first.high && figures.is_sorted_by(|a, b| a.value <= b.value)
}
