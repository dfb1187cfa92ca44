//! Which charts a report has, with their titles and captions.

use super::chart::{Chart, Plot, Rows};
use super::page::anchor;
use super::plots::{Measure, against_size, bars, frame_by_frame, ratios, summary};
use super::text::{code, slug};
use super::{findings, trace};
use crate::analysis::{Sweep, time};
use crate::results::Results;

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

/// Every figure, in reading order.
pub fn plan(results: &Results, sweeps: &[Sweep]) -> Vec<Figure> {
    let mut figures: Vec<Figure> = Vec::new();
    let mut add = |name: String, section, caption: String, title: String, plot: Option<Plot>| {
        let Some(plot) = plot else { return };
        let mut name = slug(&name);
        while figures.iter().any(|figure| figure.name == name) {
            name += &format!("-{}", figures.len());
        }
        figures.push(Figure { name, section, caption, chart: Chart::new(results, title, plot) });
    };
    let caption = "Live objects over the trace. Each point is the most in its stretch of frames.";
    let live = results.trace.as_ref().and_then(trace::live_objects);
    add("live-objects".into(), None, caption.into(), "Live objects over time".into(), live);
    let caption = "Each variant's time as a multiple of its family's reference, in the family's \
                   first workload at the largest size. Left of the line is faster.";
    add(
        "summary".into(),
        None,
        caption.into(),
        "Time against each family's reference".into(),
        summary(sweeps),
    );

    for whole in sweeps {
        for (group, sweep) in chart_groups(whole) {
            let name = group.map_or(sweep.name(), |group| format!("{} ({group})", sweep.name()));
            let mut add = |kind: &str, title: &str, caption: String, plot| {
                add(
                    format!("{name} {kind}"),
                    Some(anchor(sweeps, whole)),
                    caption,
                    format!("{name}: {title}"),
                    plot,
                );
            };
            let is_timed = sweep.cases().any(|case| time(case).is_some());
            let (kind, measure, caption) = if is_timed {
                ("time", Measure::TIME, "Time per frame against size; lower is better.")
            } else {
                (
                    "instructions",
                    Measure::INSTRUCTIONS,
                    "Instructions per frame against size. They do not rank variants; time does.",
                )
            };
            let size = findings::size(sweep.largest().size, sweep.workload);
            if sweep.comparisons.len() > 1 {
                add(kind, "cost against size", caption.into(), against_size(&sweep, measure));
            } else {
                // One size makes no line.
                let plot =
                    Rows::bars(vec![bars(sweep.family, sweep.largest(), measure, size.clone())]);
                add(
                    kind,
                    &format!("average {}", measure.name.to_lowercase()),
                    format!("{}; lower is better.", measure.name),
                    plot,
                );
            }
            let groups = [Measure::ALLOCATIONS, Measure::PEAK]
                .map(|measure| bars(sweep.family, sweep.largest(), measure, measure.name.into()));
            let caption =
                format!("Allocations in a frame, and the most memory held at once, at {size}.");
            add("heap", &format!("the heap at {size}"), caption, Rows::bars(groups.into()));
            let caption = "Each frame from a new start, as its median over ten repeats, so that the system's \
                           spikes go and the script's stay.";
            add(
                "frames",
                &format!("frame by frame at {size}"),
                caption.into(),
                frame_by_frame(&sweep),
            );
            let reference = code(sweep.workload.reference());
            let caption = format!(
                "Time as a multiple of {reference}'s. Differences inside the grey band are too small to count."
            );
            add(
                "ratio",
                &format!("time against {}", sweep.workload.reference()),
                caption,
                ratios(&sweep),
            );
        }
    }
    figures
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
