//! The report on a project's own criterion benches. Nothing checks that two of them do the same
//! job, so none is ranked.

use anyhow::Result;
use patternbench_results::analysis::{
    ALLOCATIONS, BYTES, C_ALLOCATIONS, Counts, Estimate, INSTRUCTIONS, Metric, PEAK, Sweep, TIME,
    Unit, sweeps, time,
};
use patternbench_results::{Case, Instrument, Results};
use patternbench_text::{code, format, unmarked};
use serde::Serialize;

use crate::chart::{Chart, Row, RowGroup, Style, source};
use crate::figures::{Figure, Gallery, Picture, anchor, report_files};
use crate::method::Head;
use crate::plots::{against_size, style};
use crate::template::Templates;
use crate::terminal::{join_summary, table};
use crate::{Contents, Words, chart, chart_stem, method};

static COUNTS: [&Metric; 4] = [ALLOCATIONS, BYTES, PEAK, INSTRUCTIONS];
const MOST_LINES: usize = 8;
const MOST_BARS: usize = 24;

const TEMPLATES: Templates = Templates(&[
    ("benches.html", include_str!("templates/benches.html")),
    ("benches.md", include_str!("templates/benches.md")),
]);

/// Every file of the report's folder.
pub fn render(results: &Results, words: Words) -> Result<Contents> {
    let sweeps = sweeps(results);
    let project = results.catalog.benches_of.as_deref().unwrap_or_default();
    report_files(results, &figures(results, &sweeps, words), |gallery| {
        TEMPLATES.pages(
            "benches",
            &Page::new(results, project, &sweeps, gallery, words),
            words,
        )
    })
}

/// What a run prints.
pub fn summary(results: &Results, words: Words) -> String {
    let rows = Rows::of(results.cases.iter(), words);
    let mut notes = vec![unmarked(&words.text("benches-key"))];
    notes.extend(rows.marks.iter().map(|mark| unmarked(mark)));
    join_summary(
        vec![table(rows.headings, rows.rows), notes.join("\n")],
        results,
        words,
    )
}

#[derive(Serialize)]
struct Page<'a> {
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
struct Rows {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Why a count is missing.
    pub marks: Vec<String>,
}

impl Rows {
    pub fn of<'a>(cases: impl Iterator<Item = &'a Case> + Clone, words: Words) -> Self {
        let mut metrics = COUNTS.to_vec();
        if cases.clone().any(|case| C_ALLOCATIONS.of(case) > Some(0.0)) {
            metrics.push(C_ALLOCATIONS);
        }
        let row = |case: &Case| {
            let times = [
                time(case).map(|it| format::time(it.value)),
                time(case).map(|it| words.interval(Unit::Nanos, it)),
            ];
            let counts = metrics
                .iter()
                .map(|metric| Some(metric.unit.write(count(metric, case)?)));
            let absent = if case.failure.is_some() {
                words.text("failed")
            } else {
                "–".into()
            };
            [case.id.to_string()]
                .into_iter()
                .chain(
                    times
                        .into_iter()
                        .chain(counts)
                        .map(|it| it.unwrap_or(absent.clone())),
                )
                .collect()
        };
        let mut marks = Vec::new();
        for case in cases.clone() {
            let gaps = Instrument::ALL
                .into_iter()
                .filter_map(|instrument| case.gap(instrument));
            let mut reasons: Vec<String> = gaps.map(|gap| words.phrase(&gap.reason)).collect();
            reasons.dedup();
            let id = code(&case.id.to_string());
            marks.extend(
                reasons
                    .iter()
                    .map(|it| words.fill("lacks-counts", [("id", &id), ("reason", it)])),
            );
        }
        let columns = ["benchmark", "time", "interval"]
            .into_iter()
            .chain(metrics.iter().map(|it| it.name));
        let headings = columns
            .map(|id| words.text(&format!("column-{id}")))
            .collect();
        Self {
            headings,
            rows: cases.map(row).collect(),
            marks,
        }
    }
}

/// As the gate gives it: the median, where a case was counted more than once.
fn count(metric: &Metric, case: &Case) -> Option<f64> {
    Some(Counts::of(case, metric)?.median)
}

fn name(sweep: &Sweep, words: Words) -> String {
    Some(sweep.name())
        .filter(|it| !it.is_empty())
        .unwrap_or(words.text("no-group"))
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
            head: Head::new(
                results,
                words.fill("benches-title", [("project", project)]),
                words,
            ),
            groups: sweeps.iter().map(group).collect(),
            facts: method::facts(results, words),
            reproduction: method::reproduction(results),
        }
    }
}

/// For each group, a chart of each metric that is not 0 throughout.
fn figures(results: &Results, sweeps: &[Sweep], words: Words) -> Vec<Figure> {
    let mut figures = Vec::new();
    for (sweep, metric) in sweeps.iter().flat_map(|sweep| {
        [TIME, INSTRUCTIONS, ALLOCATIONS, BYTES, PEAK].map(|metric| (sweep, metric))
    }) {
        let label = words.phrase(&metric.label(sweep.terms));
        for plot in plots(sweep, metric, words)
            .into_iter()
            .filter(|_| sweep.cases().any(|case| metric.of(case) > Some(0.0)))
        {
            let stem = chart_stem(&sweep.family.name, &sweep.workload.name);
            figures.push(Figure {
                name: format!("{stem}-{}-{}", metric.name, figures.len() + 1),
                section: Some(anchor(sweeps, sweep)),
                caption: words.fill(
                    "caption-lower",
                    [("what", &words.metric(metric, sweep.terms))],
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
        && metric.instrument != Instrument::Allocations
        && sweep.comparisons.iter().all(|it| it.size.place().is_some())
    {
        return sweep
            .variants()
            .chunks(MOST_LINES)
            .filter_map(|some| against_size(&sweep.only(some), metric, words))
            .collect();
    }
    let row = |case: &&Case| {
        let value = if metric == TIME {
            time(case)?
        } else {
            Estimate::exact(count(metric, case)?)
        };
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
