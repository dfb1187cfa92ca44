//! Which charts a report has, with their titles and captions.

use super::chart::{Chart, Plot, Rows};
use super::plots::{against_size, bars, frame_by_frame, ratios, summary};
use super::trace;
use super::words::Language;
use crate::analysis::{ALLOCATIONS, INSTRUCTIONS, PEAK, Sweep, TIME, time};
use crate::results::Results;
use crate::text::{capitalised, code, slug};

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
    kind: &'static str,
    title: String,
    caption: String,
    plot: Option<Plot>,
}

/// The anchor of a workload's section. Its place keeps it unique, whatever its name.
pub fn anchor(sweeps: &[Sweep], sweep: &Sweep) -> String {
    let place = sweeps.iter().position(|other| {
        std::ptr::eq(other.workload, sweep.workload) && other.runtime == sweep.runtime
    });
    format!("{}-{}", slug(&sweep.name()), place.unwrap_or(0) + 1)
}

/// Every figure, in reading order.
pub fn plan(results: &Results, sweeps: &[Sweep], words: Language) -> Vec<Figure> {
    let mut figures: Vec<Figure> = Vec::new();
    let mut add = |name: &str, section, Draft { title, caption, plot, .. }| {
        let Some(plot) = plot else { return };
        let mut name = slug(name);
        while figures.iter().any(|figure| figure.name == name) {
            name += &format!("-{}", figures.len());
        }
        figures.push(Figure { name, section, caption, chart: Chart::new(results, title, plot) });
    };
    for draft in of_summary(results, sweeps, words) {
        add(draft.kind, None, draft);
    }
    for whole in sweeps {
        for (group, sweep) in chart_groups(whole) {
            let name = group.map_or(sweep.name(), |group| format!("{} ({group})", sweep.name()));
            for draft in of_workload(&sweep, words) {
                let (file, title) =
                    (format!("{name} {}", draft.kind), format!("{name}: {}", draft.title));
                add(&file, Some(anchor(sweeps, whole)), Draft { title, ..draft });
            }
        }
    }
    figures
}

fn of_summary(results: &Results, sweeps: &[Sweep], words: Language) -> [Draft; 2] {
    let live = Draft {
        kind: "live-objects",
        title: "Live objects over time".into(),
        caption: "Live objects over the trace. Each point is the most in its stretch of frames."
            .into(),
        plot: results.trace.as_ref().and_then(trace::live_objects),
    };
    let ratios = Draft {
        kind: "summary",
        title: "Time against each family's reference".into(),
        caption: "Each variant's time as a multiple of its family's reference, in the family's \
                  first workload at the largest size. Left of the line is faster."
            .into(),
        plot: summary(sweeps, words),
    };
    [live, ratios]
}

fn of_workload(sweep: &Sweep, words: Language) -> [Draft; 4] {
    let size = words.size(sweep.largest().size, sweep);
    let groups = [ALLOCATIONS, PEAK]
        .map(|metric| bars(sweep.family, sweep.largest(), metric, capitalised(metric.label)));
    let heap = Draft {
        kind: "heap",
        title: format!("the heap at {size}"),
        caption: format!("Allocations in a frame, and the most heap held at once, at {size}."),
        plot: Rows::panels(groups.into()),
    };
    let frames = Draft {
        kind: "frames",
        title: format!("frame by frame at {size}"),
        caption: "Each frame from a new start, as its median over ten repeats, so that the \
                  system's spikes go and the script's stay."
            .into(),
        plot: frame_by_frame(sweep, words),
    };
    let reference = sweep.workload.reference();
    let ratio = Draft {
        kind: "ratio",
        title: format!("time against {reference}"),
        caption: format!(
            "Time as a multiple of {}'s. Differences inside the grey band are too small to count.",
            code(reference)
        ),
        plot: ratios(sweep, words),
    };
    [cost(sweep, size), heap, frames, ratio]
}

/// Time, or instructions where nothing was timed.
fn cost(sweep: &Sweep, size: String) -> Draft {
    let (kind, metric, reading) = if sweep.cases().any(|case| time(case).is_some()) {
        ("time", TIME, "; lower is better.")
    } else {
        ("instructions", INSTRUCTIONS, ". They do not rank variants; time does.")
    };
    let (title, axis, plot) = if sweep.comparisons.len() > 1 {
        ("cost against size".into(), " against size", against_size(sweep, metric))
    } else {
        // One size makes no line.
        let plot = Rows::bars(vec![bars(sweep.family, sweep.largest(), metric, size)]);
        (format!("average {}", metric.label), "", plot)
    };
    Draft { kind, title, caption: format!("{}{axis}{reading}", capitalised(metric.label)), plot }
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
