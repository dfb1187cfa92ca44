//! Which charts a report has, with their titles and captions.

use super::chart::{Chart, Plot, Rows, source};
use super::plots::{against_size, bars, ratios, summary};
use super::{Words, frames, trace};
use crate::analysis::{ALLOCATIONS, BYTES, Comparison, INSTRUCTIONS, PEAK, Sweep, TIME, time};
use crate::results::{Results, Runtime, Scene};
use crate::text::slug;

/// More lines than this cannot be told apart. The reference comes on top.
const MOST_RIVALS: usize = 7;

pub struct Figure {
    /// Its file name, without the ending.
    pub name: String,
    /// The anchor of its workload, or `None` for the summary.
    pub section: Option<String>,
    pub caption: String,
    pub chart: Chart,
}

/// A figure that there may be nothing to draw for.
struct Draft {
    /// The end of its file's name.
    kind: String,
    title: String,
    caption: String,
    plot: Option<Plot>,
}

impl Draft {
    /// Its title and its caption are the messages `title-KIND` and `caption-KIND`.
    fn new<const N: usize>(
        kind: &str,
        values: [(&str, &str); N],
        plot: Option<Plot>,
        words: Words,
    ) -> Self {
        let [title, caption] =
            ["title", "caption"].map(|part| words.fill(&format!("{part}-{kind}"), values));
        Self { kind: kind.into(), title, caption, plot }
    }
}

/// The anchor of a workload's section. Its place keeps it unique, whatever its name.
pub fn anchor(sweeps: &[Sweep], sweep: &Sweep) -> String {
    let place = sweeps.iter().position(|other| {
        std::ptr::eq(other.workload, sweep.workload) && other.runtime == sweep.runtime
    });
    format!("{}-{}", slug(&sweep.name()), place.unwrap_or(0) + 1)
}

/// Every figure, in reading order.
pub fn plan(results: &Results, sweeps: &[Sweep], words: Words) -> Vec<Figure> {
    let mut figures: Vec<Figure> = Vec::new();
    let mut add = |name: &str, section, runtime: &Runtime, Draft { title, caption, plot, .. }| {
        let Some(plot) = plot else { return };
        let mut name = slug(name);
        while figures.iter().any(|figure| figure.name == name) {
            name += &format!("-{}", figures.len());
        }
        let chart = Chart::of(title, vec![plot], source(results, [runtime], words), words);
        figures.push(Figure { name, section, caption, chart });
    };
    let live = results.trace.as_ref().and_then(|facts| trace::live_objects(facts, words));
    add("live-objects", None, &Runtime::default(), Draft::new("live-objects", [], live, words));
    let firsts: Vec<&Sweep> = Sweep::by_family(sweeps).map(|own| &own[0]).collect();
    for runtime in Sweep::runtimes(sweeps) {
        let own: Vec<&Sweep> = firsts.iter().copied().filter(|it| it.runtime == runtime).collect();
        let name =
            if runtime.is_rust() { "summary".into() } else { format!("summary {}", runtime.0) };
        add(&name, None, runtime, Draft::new("summary", [], summary(&own, words), words));
    }
    for whole in sweeps {
        for (group, sweep) in chart_groups(whole) {
            let name = |group: Option<String>| {
                group.map_or(sweep.name(), |group| format!("{} ({group})", sweep.name()))
            };
            for draft in of_pauses(&sweep, words).into_iter().chain(of_workload(&sweep, words)) {
                let file = format!("{} {}", name(group.map(String::from)), draft.kind);
                let title = format!("{}: {}", name(group.map(|it| words.phrase(it))), draft.title);
                add(&file, Some(anchor(sweeps, whole)), sweep.runtime, Draft { title, ..draft });
            }
        }
    }
    figures
}

/// One for each size of scene, or else for the largest size.
fn of_pauses(sweep: &Sweep, words: Words) -> Vec<Draft> {
    let shown = match sweep.workload.scene {
        Some(Scene::OfTheSize) => &sweep.comparisons[..],
        Some(Scene::Of(_)) => std::slice::from_ref(sweep.largest()),
        None => &[],
    };
    let draft = |rivals: &Comparison| {
        let draft = Draft::new(
            "pauses",
            [("size", &words.size(rivals.size, sweep))],
            frames::pauses(sweep.family, rivals, words),
            words,
        );
        Draft { kind: format!("pauses {}", rivals.size), ..draft }
    };
    shown.iter().map(draft).collect()
}

fn of_workload(sweep: &Sweep, words: Words) -> [Draft; 4] {
    let (size, rivals) = (words.size(sweep.largest().size, sweep), sweep.largest());
    let counts = if sweep.runtime.is_rust() { &[ALLOCATIONS, PEAK][..] } else { &[BYTES] };
    let groups = counts
        .iter()
        .map(|metric| bars(sweep.family, rivals, metric, words.metric(metric, "frame"), words));
    [
        cost(sweep, size.clone(), words),
        Draft::new("heap", [("size", &size)], Rows::panels(groups.collect()), words),
        Draft::new("frames", [("size", &size)], frames::bursts(sweep.family, rivals, words), words),
        Draft::new("ratio", [("name", sweep.workload.reference())], ratios(sweep, words), words),
    ]
}

/// Time, or instructions where nothing was timed.
fn cost(sweep: &Sweep, size: String, words: Words) -> Draft {
    let metric = if sweep.cases().any(|case| time(case).is_some()) { TIME } else { INSTRUCTIONS };
    let plot = match sweep.comparisons.len() {
        // One size makes no line.
        1 => Rows::bars(vec![bars(sweep.family, sweep.largest(), metric, size, words)]),
        _ => against_size(sweep, metric, words),
    };
    Draft::new(metric.name, [], plot, words)
}

/// Splits a sweep into charts that can be read: by group, each with the reference.
fn chart_groups<'a>(sweep: &Sweep<'a>) -> Vec<(Option<&'a str>, Sweep<'a>)> {
    let reference = sweep.workload.reference();
    let group_of = |name: &str| sweep.family.group_of(name);
    let mut groups: Vec<(Option<&str>, Vec<&str>)> = Vec::new();
    for name in sweep.variants().into_iter().filter(|name| *name != reference) {
        let open = |(group, names): &&mut (_, Vec<_>)| {
            *group == group_of(name) && names.len() <= MOST_RIVALS
        };
        match groups.iter_mut().find(open) {
            Some((_, names)) => names.push(name),
            None => groups.push((group_of(name), vec![reference, name])),
        }
    }
    if groups.is_empty() {
        return vec![(None, sweep.clone())];
    }
    groups.into_iter().map(|(group, names)| (group, sweep.only(&names))).collect()
}
