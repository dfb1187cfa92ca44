//! Which charts a report has, and what goes into each.

use super::chart::{Axis, Chart, Lines, Plot, Row, RowGroup, Rows, Series, Style};
use super::page::anchor;
use super::text::{code, slug};
use super::{findings, format, trace};
use crate::analysis::{Comparison, Estimate, FrameProfile, Sweep, Verdict, time};
use crate::results::{Case, FamilyInfo, Nanos, Results};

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

/// Something that can be charted for any case.
#[derive(Clone, Copy)]
pub struct Measure {
    pub name: &'static str,
    pub of: fn(&Case) -> Option<Estimate>,
    pub write: fn(f64) -> String,
}

impl Measure {
    pub const TIME: Self = Self {
        name: "Time per frame",
        of: |case| time(case).filter(|_| case.dropped_share() == 0.0),
        write: format::time,
    };
    pub const ALLOCATIONS: Self = Self {
        name: "Allocations per frame",
        of: |case| case.allocations_per_frame().map(Estimate::exact),
        write: format::number,
    };
    pub const BYTES: Self = Self {
        name: "Bytes allocated per frame",
        of: |case| case.bytes_per_frame().map(Estimate::exact),
        write: format::bytes,
    };
    pub const PEAK: Self = Self {
        name: "Peak memory",
        of: |case| case.peak_bytes().map(Estimate::exact),
        write: format::bytes,
    };
    pub const INSTRUCTIONS: Self = Self {
        name: "Instructions per frame",
        of: |case| case.instructions_per_frame().map(Estimate::exact),
        write: format::short,
    };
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
                (
                    "time",
                    Measure::TIME,
                    "Time per frame against size; lower is better. Bands are 95% intervals.",
                )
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
                let plot = Rows::bars(
                    vec![bars(sweep.family, sweep.largest(), measure, measure.name.into())],
                    true,
                );
                add(
                    kind,
                    &format!("cost at {size}"),
                    format!("{}; lower is better.", measure.name),
                    plot,
                );
            }
            let groups = [Measure::ALLOCATIONS, Measure::PEAK]
                .map(|measure| bars(sweep.family, sweep.largest(), measure, measure.name.into()));
            let caption =
                format!("Allocations in a frame, and the most memory held at once, at {size}.");
            add("heap", &format!("the heap at {size}"), caption, Rows::bars(groups.into(), false));
            let caption = "Each frame from a new start, as its median over ten repeats, so that the system's \
                           spikes go and the script's stay. Markers show the worst frames.";
            add(
                "frames",
                &format!("frame by frame at {size}"),
                caption.into(),
                frame_by_frame(&sweep),
            );
            let reference = code(sweep.workload.reference());
            let caption = format!(
                "Time as a multiple of {reference}'s, with 95% intervals. Differences inside the grey band are too small to count."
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
    let group_of =
        |name: &str| sweep.family.variant(name).and_then(|variant| variant.group.as_deref());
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

pub fn style(family: &FamilyInfo, variant: &str) -> Style {
    Style::nth(family.variants.iter().position(|known| known.name == variant).unwrap_or(0))
}

fn summary(sweeps: &[Sweep]) -> Option<Plot> {
    let groups = sweeps.chunk_by(|a, b| a.family.name == b.family.name).map(|family| {
        let sweep = &family[0];
        let size = findings::size(sweep.largest().size, sweep.workload);
        let heading = format!("{} at {size}, against {}", sweep.name(), sweep.workload.reference());
        ratio_rows(sweep.family, sweep.largest(), heading)
    });
    Rows::ratios(groups.collect(), "Time as a multiple of the reference's".into())
}

pub fn against_size(sweep: &Sweep, measure: Measure) -> Option<Plot> {
    let series = sweep.variants().into_iter().map(|variant| {
        let cases = sweep.cases().filter(|case| case.id.variant == variant);
        let points = cases.filter_map(|case| Some((case.id.size.0 as f64, (measure.of)(case)?)));
        Series {
            name: variant.into(),
            style: style(sweep.family, variant),
            points: points.collect(),
        }
    });
    let x = Axis { label: format!("Size: {}", sweep.workload.size_unit), write: format::short };
    Lines::against_size(
        series.collect(),
        x,
        Axis { label: measure.name.into(), write: measure.write },
    )
}

fn frame_by_frame(sweep: &Sweep) -> Option<Plot> {
    let series = |case: &&Case| {
        let FrameProfile { frames, median, p99, worst, .. } = FrameProfile::of(case)?;
        let [median, p99, worst] = [median, p99, worst].map(format::time);
        Some(Series {
            name: format!("{}: median {median}, p99 {p99}, worst {worst}", case.id.variant),
            style: style(sweep.family, &case.id.variant),
            points: frames
                .into_iter()
                .zip(0..)
                .map(|(nanos, frame)| (f64::from(frame), Estimate::exact(nanos)))
                .collect(),
        })
    };
    let y = Axis { label: "Time of the frame".into(), write: format::time };
    let budget =
        (Nanos::FRAME.0, format!("{}: the budget at 60 fps", format::time(Nanos::FRAME.0)));
    Lines::over_time(sweep.largest().cases.iter().filter_map(series).collect(), y, budget, true)
}

pub fn ratios(sweep: &Sweep) -> Option<Plot> {
    let group =
        |rivals| ratio_rows(sweep.family, rivals, findings::size(rivals.size, sweep.workload));
    let label = format!("Time as a multiple of {}'s", sweep.largest().reference);
    Rows::ratios(sweep.comparisons.iter().map(group).collect(), label)
}

pub fn ratio_rows(family: &FamilyInfo, rivals: &Comparison, heading: String) -> RowGroup {
    let row = |case: &&Case| {
        let verdict = rivals.verdict(case).filter(|verdict| *verdict != Verdict::Reference)?;
        let value = rivals.ratio(case)?;
        let note = format!("{} ({verdict})", format::times(value.value));
        Some(Row {
            label: case.id.variant.clone(),
            style: style(family, &case.id.variant),
            value,
            note,
        })
    };
    RowGroup { heading, rows: rivals.cases.iter().filter_map(row).collect() }
}

pub fn bars(
    family: &FamilyInfo,
    rivals: &Comparison,
    measure: Measure,
    heading: String,
) -> RowGroup {
    let row = |case: &&Case| {
        let value = (measure.of)(case)?;
        let note = (measure.write)(value.value);
        Some(Row {
            label: case.id.variant.clone(),
            style: style(family, &case.id.variant),
            value,
            note,
        })
    };
    RowGroup { heading, rows: rivals.cases.iter().filter_map(row).collect() }
}
