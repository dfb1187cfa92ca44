//! Turns results into the lines, ratios and bars of a chart.

use patternbench_results::analysis::{Comparison, Estimate, Metric, Sweep, TIME, Unit, Verdict};
use patternbench_results::{Case, FamilyInfo};
use patternbench_text::{capitalised, format};

use crate::Words;
use crate::chart::{Axis, Lines, Plot, Row, RowGroup, Rows, Series, Style};

/// A figure with the interval that belongs in a chart. Less work than the rivals' has no time.
fn drawn(metric: &Metric, rivals: &Comparison, case: &Case) -> Option<Estimate> {
    match metric == TIME {
        true => rivals
            .time_among_rivals(case)
            .filter(|_| case.dropped_share() == 0.0),
        false => rivals.figure(metric, case),
    }
}

pub fn style(family: &FamilyInfo, variant: &str) -> Style {
    Style::nth(
        family
            .variants
            .iter()
            .position(|known| known.name == variant)
            .unwrap_or(0),
    )
}

pub fn series(sweep: &Sweep, metric: &Metric, words: Words) -> Vec<Series> {
    let of_variant = |variant: &str| {
        let points = sweep.comparisons.iter().filter_map(|rivals| {
            let case = rivals
                .case(variant)
                .filter(|case| case.dropped_share() == 0.0)?;
            Some((rivals.size.place()?, drawn(metric, rivals, case)?))
        });
        Series {
            name: if variant.is_empty() {
                sweep.name()
            } else {
                words.label(variant)
            },
            style: style(sweep.family, variant),
            points: points.collect(),
        }
    };
    sweep.variants().into_iter().map(of_variant).collect()
}

pub fn against_size(sweep: &Sweep, metric: &Metric, words: Words) -> Option<Plot> {
    lines(series(sweep, metric, words), sweep, metric, words)
}

/// `series` on the axes of `sweep`.
pub fn lines(series: Vec<Series>, sweep: &Sweep, metric: &Metric, words: Words) -> Option<Plot> {
    let label = if sweep.workload.has_no_rivals {
        words.text("axis-input")
    } else {
        capitalised(&words.phrase(&sweep.workload.size_unit))
    };
    let mut baselines: Vec<String> = sweep
        .comparisons
        .iter()
        .filter_map(|rivals| baseline(rivals, metric, words))
        .collect();
    baselines.dedup();
    let write: fn(f64) -> String = match metric.unit {
        Unit::Nanos => format::time,
        Unit::Bytes => |bytes| Unit::Bytes.write(bytes),
        Unit::Count => format::short,
    };
    let y = Axis {
        label: words.metric(metric, sweep.terms),
        write,
    };
    let baseline = (!baselines.is_empty()).then(|| words.list("or", baselines.into_iter()));
    Lines::against_size(
        series,
        Axis {
            label,
            write: format::exact,
        },
        y,
        baseline,
    )
}

fn baseline(rivals: &Comparison, metric: &Metric, words: Words) -> Option<String> {
    rivals
        .baseline()
        .filter(|_| metric == TIME)
        .map(|case| words.label(&case.id.variant))
}

pub fn ratios(sweep: &Sweep, words: Words) -> Option<Plot> {
    let group = |rivals: &Comparison| {
        ratio_rows(sweep.family, rivals, words.size(rivals.size, sweep), words)
    };
    let label = words.fill(
        "axis-ratio",
        [
            ("what", &words.metric(TIME, sweep.terms)),
            ("name", &words.label(sweep.largest().reference?)),
        ],
    );
    Rows::ratios(sweep.comparisons.iter().map(group).collect(), label)
}

pub fn ratio_rows(
    family: &FamilyInfo,
    rivals: &Comparison,
    heading: String,
    words: Words,
) -> RowGroup {
    let row = |case: &&Case| {
        let verdict = rivals
            .verdict(case)
            .filter(|verdict| *verdict != Verdict::Reference)?;
        let value = rivals.ratio(case)?;
        let note = format!(
            "{} ({})",
            format::times(value.value),
            words.verdict(verdict)
        );
        Some(Row {
            label: words.label(&case.id.variant),
            style: style(family, &case.id.variant),
            value,
            note,
        })
    };
    RowGroup {
        heading,
        rows: rivals.cases.iter().filter_map(row).collect(),
        baseline: None,
    }
}

pub fn bars(
    family: &FamilyInfo,
    rivals: &Comparison,
    metric: &Metric,
    heading: String,
    words: Words,
) -> RowGroup {
    bars_of(&[(family, rivals, 0, "")], metric, heading, words)
}

/// Rivals, the number of the run or runtime that they are from, and what to put after their names.
pub type Part<'a> = (&'a FamilyInfo, &'a Comparison<'a>, usize, &'a str);

/// Each variant's bars stand together.
pub fn bars_of(parts: &[Part], metric: &Metric, heading: String, words: Words) -> RowGroup {
    let all = parts.iter().flat_map(|part| {
        part.1
            .cases
            .iter()
            .filter_map(move |&case| Some((part, case, drawn(metric, part.1, case)?)))
    });
    let mut all: Vec<_> = all.collect();
    if parts.len() > 1 {
        all.sort_by_key(|(part, case, _)| {
            part.0
                .variants
                .iter()
                .position(|it| it.name == case.id.variant)
        });
    }
    // In one unit, so that the longer bar has the larger number.
    let unit = metric
        .unit
        .steps()
        .map(|units| units.for_all(all.iter().map(|it| it.2.value)));
    let row = |(&(family, _, source, suffix), case, value): (&Part, &Case, Estimate)| {
        let mut note = match unit {
            Some((unit, factor)) => format!("{}\u{a0}{unit}", format::number(value.value / factor)),
            None => format::number(value.value),
        };
        if case.dropped_share() > 0.0 {
            note += &format!(
                " ({})",
                words.fill(
                    "cell-dropped",
                    [("percent", &format::number(case.dropped_share() * 100.0))]
                )
            );
        }
        Row {
            label: words.label(&case.id.variant) + suffix,
            style: style(family, &case.id.variant).of_source(source),
            value,
            note,
        }
    };
    RowGroup {
        heading,
        rows: all.into_iter().map(row).collect(),
        baseline: baseline(parts[0].1, metric, words),
    }
}
