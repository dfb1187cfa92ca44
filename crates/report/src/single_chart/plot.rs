//! Makes the plots of the kind that the user asked for.

use anyhow::{Context, Result, bail, ensure};
use patternbench_results::analysis::{Comparison, Estimate, Metric, TIME, Unit};
use patternbench_results::{Case, SizeName};
use patternbench_text::{UserError, format};

use super::{Kind, Request, all_sources};
use crate::Words;
use crate::chart::{Lines, Plot, Row, RowGroup, Rows, Series};
use crate::chosen::ChosenWorkload;
use crate::plots::{self, PlottedQuantity, SourceComparison};

/// The chart's panels. There is one for each metric, except in a scatter plot.
pub fn panels(request: &Request, workloads: &[ChosenWorkload], kind: Kind) -> Result<Vec<Plot>> {
    let words = request.words;
    let mut panels = Vec::new();
    for metric in request.metrics {
        let plot = match kind {
            Kind::Scatter => return Ok(vec![scatter(request, workloads)?]),
            Kind::Size => lines_against_size(only_workload(workloads)?, metric, words)?,
            Kind::Ratio => ratios(request, workloads, metric)?,
            Kind::Bars => bars(request, workloads, metric),
            Kind::Custom(custom) => custom.plot(only_workload(workloads)?, metric, words)?,
        };
        panels.push(plot.with_context(|| {
            format!(
                "there is nothing to draw for {}: only the reference is chosen, \
                 or this kind does not suit the workload",
                metric.name
            )
        })?);
    }
    Ok(panels)
}

fn only_workload<'w, 'a>(workloads: &'w [ChosenWorkload<'a>]) -> Result<&'w ChosenWorkload<'a>> {
    let [workload] = workloads else {
        let names: Vec<&str> = workloads
            .iter()
            .map(|workload| workload.name.as_str())
            .collect();
        bail!(
            "this --kind takes one workload, and the filters choose {}",
            names.join(", ")
        );
    };
    Ok(workload)
}

/// A line for each variant of each source.
fn lines_against_size(
    workload: &ChosenWorkload,
    metric: &Metric,
    words: Words,
) -> Result<Option<Plot>> {
    ensure!(
        plots::can_draw_a_line_over(&workload.sizes()),
        UserError::new(
            "--kind size needs two sizes or more, all of them whole numbers above 0",
            "use --kind bars"
        )
    );
    let sweep = workload.first_sweep();
    let shown = PlottedQuantity::metric(metric, sweep, words);
    Ok(Lines::against_size(
        series_of_every_source(workload, &plots::size_as_x, &shown, words),
        plots::size_axis(sweep, words),
        shown.axis(),
        plots::anchor_names(sweep, metric, words),
    ))
}

/// The first metric against the second, with a series for each variant of each source.
fn scatter(request: &Request, workloads: &[ChosenWorkload]) -> Result<Plot> {
    let &[up, across] = request.metrics else {
        bail!(UserError::new(
            "--kind scatter takes two metrics",
            "give them as in --metric time,allocations"
        ));
    };
    let words = request.words;
    let workload = only_workload(workloads)?;
    let sweep = workload.first_sweep();
    let shown = PlottedQuantity::metric(up, sweep, words);
    let x_of =
        |comparison: &Comparison, case: &Case| Some(comparison.estimate(across, case)?.value);
    let x_axis = PlottedQuantity::metric(across, sweep, words).axis();

    let mut series = series_of_every_source(workload, &x_of, &shown, words);
    for point in series.iter_mut().flat_map(|series| &mut series.points) {
        if let Some(tooltip) = &mut point.tooltip {
            tooltip.value += &format!(
                "; {}: {}",
                x_axis.label,
                across.unit.write_precisely(point.x)
            );
        }
    }
    Lines::scatter(
        series,
        x_axis,
        shown.axis(),
        plots::anchor_names(sweep, up, words),
    )
    .context("there is nothing to draw")
}

fn series_of_every_source(
    workload: &ChosenWorkload,
    x_of: &dyn Fn(&Comparison, &Case) -> Option<f64>,
    shown: &PlottedQuantity,
    words: Words,
) -> Vec<Series> {
    let mut all_series = Vec::new();
    for (source_index, source) in workload.sources.iter().enumerate() {
        for variant in source.sweep.variants() {
            let style = workload.line_style(variant, source_index);
            let mut series = plots::series_of(&source.sweep, variant, style, x_of, shown, words);
            series.name.push_str(&source.name_suffix);
            all_series.push(series);
        }
    }
    all_series
}

/// A group of bars for each size of each workload.
fn bars(request: &Request, workloads: &[ChosenWorkload], metric: &Metric) -> Option<Plot> {
    let mut groups = Vec::new();
    for workload in workloads {
        for size in workload.sizes() {
            let heading = heading(request, workloads, workload, size, metric);
            let sources = workload.sources_at(size);
            groups.push(plots::metric_rows_of_sources(
                &sources,
                metric,
                heading,
                request.words,
            ));
        }
    }
    Rows::bars(groups)
}

/// A group of ratios for each source, at each size of each workload.
fn ratios(
    request: &Request,
    workloads: &[ChosenWorkload],
    metric: &Metric,
) -> Result<Option<Plot>> {
    let words = request.words;
    // The axis names the reference if all groups have the same one. Otherwise each heading does.
    let common_reference = common_reference(workloads);
    let mut groups = Vec::new();
    for workload in workloads {
        for size in workload.sizes() {
            let size_heading = heading(request, workloads, workload, size, metric);
            for source in workload.sources_at(size) {
                let mut heading = format!("{size_heading}{}", source.name_suffix);
                if common_reference.is_none() {
                    let reference = words.label(source.comparison.reference.unwrap_or_default());
                    heading = words.fill("against", [("what", &heading), ("name", &reference)]);
                }
                groups.push(if metric == TIME {
                    plots::ratio_rows(
                        source.sweep,
                        source.palette,
                        source.comparison,
                        heading,
                        words,
                    )
                } else {
                    ratio_rows_without_intervals(&source, metric, heading, words)?
                });
            }
        }
    }

    let what = words.metric(metric, workloads[0].first_sweep().terms);
    let reference = match common_reference {
        Some(variant) => words.label(variant),
        None => words.text("the-reference"),
    };
    let axis_label = words.fill("axis-ratio", [("what", &what), ("name", &reference)]);
    Ok(Rows::ratios(groups, axis_label))
}

/// The name of the reference, if it is the same in every source.
fn common_reference<'a>(workloads: &[ChosenWorkload<'a>]) -> Option<&'a str> {
    let first = workloads[0].first_sweep().largest().reference;
    let is_common = all_sources(workloads).all(|source| source.sweep.largest().reference == first);
    if is_common { first } else { None }
}

/// The heading of the rows at one size. It also names the workload and the metric, where the chart
/// has several.
fn heading(
    request: &Request,
    workloads: &[ChosenWorkload],
    workload: &ChosenWorkload,
    size: &SizeName,
    metric: &Metric,
) -> String {
    let words = request.words;
    let mut parts = Vec::new();
    if request.metrics.len() > 1 {
        parts.push(words.metric(metric, workloads[0].first_sweep().terms));
    }
    // A criterion benchmark with no input has an empty size.
    let size = words.size(size, workload.first_sweep());
    let name = words.label(&workload.name);
    match (workloads.len() > 1, size.is_empty()) {
        (true, false) => {
            parts.push(words.fill("workload-at", [("workload", &name), ("size", &size)]))
        }
        (true, true) => parts.push(name),
        (false, false) => parts.push(size),
        (false, true) => {}
    }
    parts.join(", ")
}

/// Ratios of any metric but time. They have no interval and no verdict.
fn ratio_rows_without_intervals(
    source: &SourceComparison,
    metric: &Metric,
    heading: String,
    words: Words,
) -> Result<RowGroup> {
    let comparison = source.comparison;
    let value_of = |case: &Case| Some(comparison.estimate(metric, case)?.value);
    let reference_case = comparison
        .reference
        .and_then(|variant| comparison.case(variant));
    let reference_count = reference_case.and_then(value_of);

    let mut rows = Vec::new();
    for case in &comparison.cases {
        let Some(count) = value_of(case) else {
            continue;
        };
        if count == 0.0 {
            bail!(UserError::new(
                format!("{} has 0 of that metric, which no ratio can show", case.id),
                "use --kind bars",
            ));
        }
        let variant = case.id.variant.as_str();
        if let Some(reference_count) = reference_count
            && comparison.reference != Some(variant)
        {
            let ratio = count / reference_count;
            rows.push(Row {
                label: plots::variant_label(source.sweep, variant, words),
                style: source.palette.style(variant),
                value: Estimate::exact(ratio),
                tooltip: Some(plots::tooltip(
                    case,
                    &words.text("tooltip-ratio"),
                    Unit::Count,
                    Estimate::exact(ratio),
                    words,
                )),
                value_text: format::times(ratio),
            });
        }
    }
    Ok(RowGroup {
        heading,
        rows,
        interval_anchor: None,
    })
}
