//! The report on a project's own criterion benches. Nothing checks that two of them do the same
//! job, so none is ranked.

use serde::Serialize;

use super::Words;
use super::chart::{self, Chart, Row, RowGroup, Style, source};
use super::figures::{Figure, anchor};
use super::method::{self, Head};
use super::page::{Gallery, Picture};
use super::plots::{against_size, style};
use crate::analysis::findings::Value;
use crate::analysis::{ALLOCATIONS, Estimate, INSTRUCTIONS, Metric, Sweep, TIME, Unit, time};
use crate::results::{Case, Results, WorkloadInfo};
use crate::text::{code, format, slug};

const MOST_LINES: usize = 8;
const MOST_BARS: usize = 24;

#[derive(Serialize)]
pub struct Page<'a> {
    head: Head<'a>,
    groups: Vec<Group<'a>>,
    facts: Vec<(String, String)>,
    reproduction: String,
}

#[derive(Serialize)]
struct Group<'a> {
    name: String,
    anchor: String,
    pictures: Vec<Picture<'a>>,
    table: Rows,
}

#[derive(Serialize)]
pub struct Rows {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Why a count is missing.
    pub marks: Vec<String>,
}

impl Rows {
    pub fn of<'a>(cases: impl Iterator<Item = &'a Case> + Clone, words: Words) -> Self {
        let row = |case: &Case| {
            let times = [
                time(case).map(|it| format::time(it.value)),
                time(case).map(|it| words.write(&Value::Interval(Unit::Nanos, it))),
            ];
            let counts =
                [ALLOCATIONS, INSTRUCTIONS].map(|metric| metric.of(case).map(format::number));
            let absent = if case.failure.is_some() { words.text("failed") } else { "–".into() };
            [case.id.to_string()]
                .into_iter()
                .chain(times.into_iter().chain(counts).map(|it| it.unwrap_or(absent.clone())))
                .collect()
        };
        let mark = |case: &Case| {
            Some(words.fill(
                "lacks-counts",
                [("id", &code(&case.id.to_string())), ("reason", &words.phrase(case.uncounted()?))],
            ))
        };
        let headings = ["benchmark", "time", "interval", "allocations", "instructions"]
            .map(|id| words.text(&format!("column-{id}")))
            .into();
        Self {
            headings,
            rows: cases.clone().map(row).collect(),
            marks: cases.filter_map(mark).collect(),
        }
    }
}

fn name(sweep: &Sweep, words: Words) -> String {
    Some(sweep.name()).filter(|it| !it.is_empty()).unwrap_or(words.text("no-group"))
}

impl<'a> Page<'a> {
    pub fn new(
        results: &'a Results,
        project: &str,
        sweeps: &[Sweep],
        gallery: Gallery<'a>,
        words: Words,
    ) -> Self {
        let group = |sweep: &Sweep| {
            let anchor = anchor(sweeps, sweep);
            Group {
                name: name(sweep, words),
                pictures: gallery.of_section(Some(anchor.clone())),
                anchor,
                table: Rows::of(sweep.cases(), words),
            }
        };
        Self {
            head: Head::new(results, words.fill("benches-title", [("project", project)]), words),
            groups: sweeps.iter().map(group).collect(),
            facts: method::facts(results, words),
            reproduction: method::reproduction(results),
        }
    }
}

/// For each group, a chart of each metric that is not 0 throughout.
pub fn figures(results: &Results, sweeps: &[Sweep], words: Words) -> Vec<Figure> {
    let mut figures = Vec::new();
    for (sweep, metric) in sweeps
        .iter()
        .flat_map(|sweep| [TIME, INSTRUCTIONS, ALLOCATIONS].map(|metric| (sweep, metric)))
    {
        let label = words.phrase(&metric.label_per(WorkloadInfo::ITERATION));
        for plot in plots(sweep, metric, words)
            .into_iter()
            .filter(|_| sweep.cases().any(|case| metric.of(case) > Some(0.0)))
        {
            let stem = slug(&format!("{}/{}", sweep.family.name, sweep.workload.name));
            figures.push(Figure {
                name: format!("{stem}-{}-{}", metric.name, figures.len() + 1),
                section: Some(anchor(sweeps, sweep)),
                caption: words.fill(
                    "caption-lower",
                    [("what", &words.metric(metric, WorkloadInfo::ITERATION))],
                ),
                chart: Chart::of(
                    format!("{}: {label}", name(sweep, words)),
                    vec![plot],
                    source(results, [sweep.runtime], words),
                    words,
                ),
            });
        }
    }
    figures
}

/// Lines against the input where that is a number, and otherwise bars. One bar compares nothing.
fn plots(sweep: &Sweep, metric: &Metric, words: Words) -> Vec<chart::Plot> {
    if sweep.comparisons.len() > 1
        && metric != ALLOCATIONS
        && sweep.comparisons.iter().all(|it| it.size.place().is_some())
    {
        return sweep
            .variants()
            .chunks(MOST_LINES)
            .filter_map(|some| against_size(&sweep.only(some), metric, words))
            .collect();
    }
    let row = |case: &&Case| {
        let value = if metric == TIME { time(case)? } else { Estimate::exact(metric.of(case)?) };
        let (whole, group) = (case.id.to_string(), format!("{}/", sweep.name()));
        let style = if sweep.workload.variants.len() > MOST_LINES {
            Style::nth(0)
        } else {
            style(sweep.family, &case.id.variant)
        };
        Some(Row {
            label: whole.strip_prefix(&group).unwrap_or(&whole).into(),
            style,
            value,
            note: metric.unit.write(value.value),
        })
    };
    let bars = |cases: &[&Case]| {
        chart::Rows::bars(vec![RowGroup {
            heading: String::new(),
            rows: cases.iter().filter_map(row).collect(),
            baseline: None,
        }])
    };
    let cases: Vec<&Case> = sweep.cases().collect();
    cases
        .chunks(cases.len().div_ceil(cases.len().div_ceil(MOST_BARS)))
        .filter(|some| some.len() > 1)
        .filter_map(bars)
        .collect()
}
