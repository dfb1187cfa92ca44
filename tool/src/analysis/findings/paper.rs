//! What a student's paper says: each pair that courses contrast.

use super::finding::{Finding, Value, finding};
use super::garbage::{allocations, collections};
use super::workload::drops;
use crate::analysis::advice::NOTICEABLE;
use crate::analysis::{Comparison, Sweep, Unit, Verdict, ratio};
use crate::results::{Nanos, Runtime, Scene, Size};

/// A section of results.
pub struct Topic {
    pub family: &'static str,
    /// The workload that its figure shows, or the first of these that was run.
    workloads: &'static [&'static str],
    pairs: &'static [(&'static str, &'static str)],
    /// A harder workload, or with none a larger size, and the pairs that it separates.
    stress: (Option<&'static str>, &'static [(&'static str, &'static str)]),
}

pub const TOPICS: [Topic; 3] = [
    Topic {
        family: "pool",
        workloads: &["steady-prefab", "steady"],
        pairs: &[
            ("allocate", "queue"),
            ("array", "queue"),
            ("list", "queue"),
            ("generic", "queue"),
            ("growing-queue", "queue"),
        ],
        stress: (None, &[("array", "queue"), ("list", "queue")]),
    },
    Topic {
        family: "state",
        workloads: &["patrol"],
        pairs: &[("boxed", "reused"), ("delegate", "boxed"), ("reused", "enum")],
        stress: (Some("patrol-twitchy"), &[("boxed", "reused")]),
    },
    Topic {
        family: "event",
        workloads: &["mixed", "broadcast"],
        pairs: &[("closure", "trait"), ("multicast", "trait")],
        stress: (Some("churn"), &[("multicast", "trait")]),
    },
];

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
    let chosen = sweep.comparisons.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    Sweep { comparisons: chosen.into_iter().cloned().collect(), ..sweep.clone() }
}

impl<'a> Study<'a> {
    pub fn of(all: &[Sweep<'a>], size: Size) -> Self {
        let mut sweeps: Vec<Sweep> = all
            .iter()
            .filter(|it| TOPICS.iter().any(|topic| topic.family == it.family.name))
            .map(Sweep::leading)
            .collect();
        sweeps.retain(|it| {
            it.largest().cases.iter().filter(|case| it.largest().time(case).is_some()).count() > 1
        });
        let csharp = Runtime::CSHARP
            .iter()
            .find_map(|name| Some(sweeps.iter().find(|it| it.runtime.0 == *name)?.runtime));
        sweeps.retain(|it| it.runtime.is_rust() || Some(it.runtime) == csharp);
        sweeps.sort_by_key(|it| it.runtime.is_rust());
        Self { sweeps, csharp, size }
    }

    fn at(&self, family: &str, workload: &str, size: f64) -> Vec<Sweep<'a>> {
        let named = self
            .sweeps
            .iter()
            .filter(|it| it.family.name == family && it.workload.name == workload);
        named.map(|it| nearest(it, size)).collect()
    }

    /// A topic's main comparison in each runtime, C# first. It may be the user's own workload.
    pub fn main(&self, topic: &Topic) -> Vec<Sweep<'a>> {
        let own = self.sweeps.iter().filter(|it| matches!(it.workload.scene, Some(Scene::Of(_))));
        let names = topic.workloads.iter().copied().chain(own.map(|it| it.workload.name.as_str()));
        names
            .map(|name| self.at(topic.family, name, self.size.0 as f64))
            .find(|all| !all.is_empty())
            .unwrap_or_default()
    }

    /// Its harder comparison, where that was run.
    pub fn stressed(&self, topic: &Topic) -> Vec<Sweep<'a>> {
        let Some(main) = self.main(topic).pop() else { return Vec::new() };
        let size = self.size.0 as f64;
        let mut found = topic.stress.0.map_or_else(
            || self.at(topic.family, &main.workload.name, size * 10.0),
            |name| self.at(topic.family, name, size),
        );
        found.retain(|it| {
            (&it.workload.name, it.largest().size) != (&main.workload.name, main.largest().size)
        });
        found
    }

    /// The pools in long play under a collector, at every size.
    pub fn scenes(&self) -> Option<&Sweep<'a>> {
        self.sweeps.iter().find(|it| {
            it.family.name == "pool" && it.workload.scene.is_some() && !it.runtime.is_rust()
        })
    }

    pub fn shown_scene(&self) -> Option<Sweep<'a>> {
        self.scenes().map(|it| {
            nearest(
                it,
                if it.workload.scene == Some(Scene::OfTheSize) { SHOWN_SCENE } else { self.size }.0
                    as f64,
            )
        })
    }

    /// A line for each pair.
    pub fn pairs(&self, topic: &Topic) -> Vec<Vec<Finding>> {
        let stress = match topic.stress.0 {
            None => "pair-at-size",
            Some("churn") => "pair-in-churn",
            Some(_) => "pair-when-twitchy",
        };
        let lines = |(sweeps, pairs, message): (Vec<Sweep>, &[(&str, &str)], &'static str)| {
            let line = |&(who, rival): &(&str, &str)| {
                let each: Vec<Finding> =
                    sweeps.iter().filter_map(|it| contrast(it, who, rival)).collect();
                let size = Value::size(sweeps.first()?.largest().size, &sweeps[0]);
                (!each.is_empty()).then(|| [vec![finding!(message, who: Value::name(who), rival: Value::name(rival), size: size)], each].concat())
            };
            pairs.iter().filter_map(line).collect::<Vec<_>>()
        };
        [(self.main(topic), topic.pairs, "pair"), (self.stressed(topic), topic.stress.1, stress)]
            .into_iter()
            .flat_map(lines)
            .collect()
    }

    /// How large the costs are, and who leaves garbage, in the runtime that is nearest to Unity's.
    pub fn weight(&self, topic: &Topic) -> Vec<Finding> {
        let (main, stressed) = (self.main(topic), self.stressed(topic));
        let Some(sweep) = main.first() else { return Vec::new() };
        let left = stressed.first().filter(|_| topic.family == "event").unwrap_or(sweep);
        let churn =
            (left.workload.name != sweep.workload.name).then(|| finding!("garbage-in-churn"));
        let short = drops(sweep, sweep.largest());
        [
            slowest(sweep).into_iter().collect(),
            short,
            churn.into_iter().collect(),
            allocations(left),
        ]
        .concat()
    }

    /// What the test of pauses did.
    pub fn about_scenes(&self) -> Vec<Finding> {
        let Some(scenes) = self.scenes() else { return Vec::new() };
        let played = finding!("intro-pauses", who: Value::names(&scenes.largest().cases));
        let bullets = scenes
            .workload
            .parameters
            .get("live bullets")
            .map(|&count| finding!("intro-pauses-bullets", count: Value::count(count)));
        let varies = (scenes.workload.scene == Some(Scene::OfTheSize)
            && scenes.comparisons.len() > 1)
            .then(|| finding!("intro-pauses-scenes"));
        [played].into_iter().chain(bullets).chain(varies).collect()
    }

    /// A line for each size of scene. Pools that never stop at any are named once, at the end.
    pub fn pauses(&self) -> Vec<Vec<Finding>> {
        let Some(sweep) = self.scenes() else { return Vec::new() };
        let mut lines: Vec<Vec<Finding>> =
            sweep.comparisons.iter().map(|rivals| collections(sweep, rivals)).collect();
        let calm = |line: &Vec<Finding>| {
            Some(line.last().filter(|it| it.message == "never-stops")?.values[1..].to_vec())
        };
        if let Some(values) = calm(&lines[0]).filter(|first| {
            lines.len() > 1 && lines.iter().all(|line| calm(line).as_ref() == Some(first))
        }) {
            lines.iter_mut().for_each(|line| drop(line.pop()));
            lines.push(vec![Finding { message: "never-stops-anywhere", values }]);
        }
        lines
    }

    /// What the pools' figures depend on.
    pub fn capacity(&self) -> Option<Finding> {
        let slots =
            *self.main(&TOPICS[0]).first()?.workload.parameters.get("capacity per live object")?;
        Some(finding!("limits-capacity", slots: Value::count(slots)))
    }
}

pub(super) fn is_noticeable(nanos: f64) -> bool {
    Nanos(nanos).share_of_frame() >= NOTICEABLE
}

fn contrast(sweep: &Sweep, who: &str, rival: &str) -> Option<Finding> {
    let found = ratio(sweep.largest().case(who)?, sweep.largest().case(rival)?)?;
    let (message, shown) = match Verdict::of(found) {
        Verdict::Slower => ("pair-slower", found),
        Verdict::Faster => ("pair-faster", found.inverse()),
        Verdict::Undecided => ("pair-open", found),
        Verdict::Same | Verdict::Reference => ("pair-level", found),
    };
    Some(
        finding!(message, language: Value::Runtime(sweep.runtime.clone()), ratio: Value::Ratio(shown.value), interval: Value::Interval(Unit::Count, shown)),
    )
}

fn slowest(sweep: &Sweep) -> Option<Finding> {
    let case = *sweep.largest().ranking().last()?;
    let time = sweep.largest().time(case)?.value;
    let message = if is_noticeable(time) { "slowest-is-large" } else { "slowest-is-small" };
    Some(
        finding!(message, language: Value::Runtime(sweep.runtime.clone()), size: Value::size(sweep.largest().size, sweep), who: Value::names(&[case]), share: Value::OfAFrame(time)),
    )
}
