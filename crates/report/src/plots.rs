//! Turns cases into the lines, ratios and bars of a chart.
//!
//! For the game report and the `chart` command, this chooses the value, the interval and the label
//! of each case. The report on a project's benchmarks builds its lines here too, but supplies the
//! values itself, through a [`PlottedQuantity`].
//!
//! Some callers also build plots of their own: `benches/charts.rs` for its rows,
//! `single_chart/plot.rs` for some of the `chart` command's, the game report for its frames and
//! traces, the paper, and the gate.

use patternbench_results::analysis::{Comparison, Estimate, Metric, Sweep, TIME, Unit, Verdict};
use patternbench_results::{Case, SizeName};
use patternbench_text::{capitalised, format};

use crate::chart::{
    Axis, DataPoint, Lines, Plot, Row, RowGroup, Rows, Series, Style, Tooltip, need_a_log_scale,
};
use crate::{Palette, Words};

/// Whether a line can be drawn over `sizes`: there are several, and none is 0 or a label such as
/// `small`.
pub(crate) fn can_draw_a_line_over(sizes: &[&SizeName]) -> bool {
    sizes.len() > 1 && sizes.iter().all(|size| size.as_f64().is_some())
}

/// A criterion id such as `fib/20` has no variant, and goes by the name of its group.
pub(crate) fn variant_label(sweep: &Sweep, variant: &str, words: Words) -> String {
    if variant.is_empty() {
        sweep.name()
    } else {
        words.label(variant)
    }
}

/// A case's value and interval. A time's interval is relative to the anchor if there is one, and
/// absolute otherwise. A case that dropped work has no time to draw.
fn estimate_to_draw(metric: &Metric, comparison: &Comparison, case: &Case) -> Option<Estimate> {
    if metric != TIME {
        return comparison.estimate(metric, case);
    }
    // A case that did less work than its rivals would look faster than it is.
    if did_all_the_work(case) {
        comparison.time_with_relative_interval(case)
    } else {
        None
    }
}

fn did_all_the_work(case: &Case) -> bool {
    case.dropped_share() == 0.0
}

/// The name of the variant that the drawn intervals are relative to. Only times have one.
fn anchor_name(comparison: &Comparison, metric: &Metric, words: Words) -> Option<String> {
    if metric != TIME {
        return None;
    }
    let anchor = comparison.interval_anchor()?;
    Some(words.label(&anchor.id.variant))
}

/// The tooltip of a mark: the case's id, and then `label` with the value to more digits.
pub(crate) fn tooltip(
    case: &Case,
    label: &str,
    unit: Unit,
    estimate: Estimate,
    words: Words,
) -> Tooltip {
    let mut value = format!("{label}: {}", unit.write_precisely(estimate.value));
    if estimate.low < estimate.high {
        let [low, high] = [estimate.low, estimate.high].map(|end| unit.write_precisely(end));
        value += &format!(" ({})", words.range(&low, &high));
    }
    Tooltip {
        name: case.id.to_string(),
        value,
    }
}

/// The function that writes an axis's tick labels in `unit`.
pub(crate) fn tick_writer(unit: Unit) -> fn(f64) -> String {
    match unit {
        Unit::Nanos => |nanos| {
            if nanos == 0.0 {
                "0".into()
            } else {
                format::time(nanos)
            }
        },
        Unit::Bytes => |bytes| Unit::Bytes.write(bytes),
        Unit::Count => format::short,
    }
}

/// What a plot shows of each case.
pub struct PlottedQuantity<'a> {
    /// What it is called, such as "Time per iteration".
    pub label: String,
    pub unit: Unit,
    /// `None` if a case has nothing to draw.
    pub estimate: Box<EstimateOf<'a>>,
}

type EstimateOf<'a> = dyn Fn(&Comparison, &Case) -> Option<Estimate> + 'a;

impl<'a> PlottedQuantity<'a> {
    /// Plots `metric`. A time's interval is relative to the anchor, if there is one. For absolute
    /// intervals, first call [`Comparison::forget_the_reference`].
    pub fn metric(metric: &'a Metric, sweep: &Sweep, words: Words) -> Self {
        Self {
            label: words.metric(metric, sweep.terms),
            unit: metric.unit,
            estimate: Box::new(move |comparison, case| estimate_to_draw(metric, comparison, case)),
        }
    }

    pub(crate) fn axis(&self) -> Axis {
        Axis {
            label: self.label.clone(),
            write: tick_writer(self.unit),
        }
    }
}

/// The line of one variant, with a point at each size. `x_of` places each case along the horizontal
/// axis. A line has no room to say that work was dropped, so such a case gets no point.
pub(crate) fn series_of(
    sweep: &Sweep,
    variant: &str,
    style: Style,
    x_of: impl Fn(&Comparison, &Case) -> Option<f64>,
    quantity: &PlottedQuantity,
    words: Words,
) -> Series {
    let mut points = Vec::new();
    for comparison in &sweep.comparisons {
        if let Some(case) = comparison.case(variant)
            && did_all_the_work(case)
            && let Some(x) = x_of(comparison, case)
            && let Some(y) = (quantity.estimate)(comparison, case)
        {
            let tooltip = Some(tooltip(case, &quantity.label, quantity.unit, y, words));
            points.push(DataPoint { x, y, tooltip });
        }
    }
    Series {
        name: variant_label(sweep, variant, words),
        style,
        points,
    }
}

pub(crate) fn size_as_x(comparison: &Comparison, _: &Case) -> Option<f64> {
    comparison.size.as_f64()
}

pub(crate) fn size_axis(sweep: &Sweep, words: Words) -> Axis {
    // A criterion group's inputs have no unit.
    let label = if sweep.workload.size_unit.is_empty() {
        words.text("axis-input")
    } else {
        capitalised(&words.phrase(&sweep.workload.size_unit))
    };
    Axis {
        label,
        write: format::exact,
    }
}

/// The names of the variants that the intervals of `metric` are relative to, if there are any.
pub(crate) fn anchor_names(sweep: &Sweep, metric: &Metric, words: Words) -> Option<String> {
    let anchors = sweep
        .comparisons
        .iter()
        .filter_map(|comparison| anchor_name(comparison, metric, words));
    words.alternatives(anchors)
}

/// A line for each variant against size, with this `y_axis`. The plot has no anchor, so the chart's
/// footer does not call the intervals relative.
fn lines_with_axis(
    sweep: &Sweep,
    quantity: &PlottedQuantity,
    y_axis: Axis,
    words: Words,
) -> Option<Plot> {
    let palette = Palette::of(sweep);
    let line = |variant| {
        series_of(
            sweep,
            variant,
            palette.style(variant),
            size_as_x,
            quantity,
            words,
        )
    };
    let series = sweep.variants().into_iter().map(line).collect();
    Lines::against_size(series, size_axis(sweep, words), y_axis, None)
}

/// A line for each variant against size. The intervals of `quantity` must be absolute, since the
/// footer will name no anchor.
pub fn absolute_lines_against_size(
    sweep: &Sweep,
    quantity: &PlottedQuantity,
    words: Words,
) -> Option<Plot> {
    lines_with_axis(sweep, quantity, quantity.axis(), words)
}

/// A line for each variant's time as a multiple of the reference's. It shows differences that lines
/// of the times themselves would hide, since those mostly rise with the size.
pub fn ratios_against_size(sweep: &Sweep, words: Words) -> Option<Plot> {
    let reference = words.label(sweep.largest().reference?);
    let what = words.metric(TIME, sweep.terms);
    let quantity = PlottedQuantity {
        label: words.fill("axis-ratio", [("what", &what), ("name", &reference)]),
        unit: Unit::Count,
        estimate: Box::new(|comparison, case| {
            let ratio = comparison.ratio_to_reference(case)?;
            let is_reference = comparison.verdict(case)? == Verdict::Reference;
            Some(if is_reference {
                Estimate::exact(1.0)
            } else {
                ratio
            })
        }),
    };
    let y_axis = Axis {
        write: |ratio| format!("{}×", format::number(ratio)),
        ..quantity.axis()
    };
    lines_with_axis(sweep, &quantity, y_axis, words)
}

/// A row for each case but the reference, with its ratio of time and its verdict.
pub(crate) fn ratio_rows(
    sweep: &Sweep,
    palette: &Palette,
    comparison: &Comparison,
    heading: String,
    words: Words,
) -> RowGroup {
    let mut rows = Vec::new();
    for case in &comparison.cases {
        if let Some(verdict) = comparison.verdict(case)
            && verdict != Verdict::Reference
            && let Some(ratio) = comparison.ratio_to_reference(case)
        {
            rows.push(Row {
                label: variant_label(sweep, &case.id.variant, words),
                style: palette.style(&case.id.variant),
                value: ratio,
                tooltip: Some(tooltip(
                    case,
                    &words.text("tooltip-ratio"),
                    Unit::Count,
                    ratio,
                    words,
                )),
                value_text: format!(
                    "{} ({})",
                    format::times(ratio.value),
                    words.verdict(verdict)
                ),
            });
        }
    }
    RowGroup {
        heading,
        rows,
        interval_anchor: None,
    }
}

/// A plot titled with the metric's name. It has bars, or dots on a logarithmic axis if the values
/// span too wide a range.
pub fn plot_of_row_groups(
    groups: Vec<RowGroup>,
    metric: &Metric,
    sweep: &Sweep,
    words: Words,
) -> Option<Plot> {
    let plot = Rows::on_a_fitting_scale(groups, tick_writer(metric.unit))?;
    Some(plot.titled(words.metric(metric, sweep.terms)))
}

/// A row for each case of `comparison` that has a value to draw. [`plot_of_row_groups`] draws them
/// as bars or dots.
pub fn metric_rows(
    sweep: &Sweep,
    comparison: &Comparison,
    metric: &Metric,
    heading: String,
    words: Words,
) -> RowGroup {
    let only_source = SourceComparison {
        sweep,
        comparison,
        palette: &Palette::of(sweep),
        source_index: 0,
        name_suffix: "",
    };
    metric_rows_of_sources(&[only_source], metric, heading, words)
}

/// The cases at one size from one [`crate::chosen::Source`], which is a workload as one run
/// measured it in one runtime.
pub(crate) struct SourceComparison<'a> {
    pub sweep: &'a Sweep<'a>,
    pub comparison: &'a Comparison<'a>,
    pub palette: &'a Palette<'a>,
    pub source_index: usize,
    /// What to put after the name of each variant to say which source it is from: " (mono)".
    pub name_suffix: &'a str,
}

/// Like [`metric_rows`], for several runs or runtimes. `sources` must not be empty. Each
/// variant's rows stand together.
pub(crate) fn metric_rows_of_sources(
    sources: &[SourceComparison],
    metric: &Metric,
    heading: String,
    words: Words,
) -> RowGroup {
    let mut bars = Vec::new();
    for source in sources {
        for &case in &source.comparison.cases {
            if let Some(estimate) = estimate_to_draw(metric, source.comparison, case) {
                bars.push(Bar {
                    source,
                    case,
                    estimate,
                });
            }
        }
    }
    if sources.len() > 1 {
        bars.sort_by_key(|bar| bar.source.palette.place(&bar.case.id.variant));
    }
    // A case that dropped work is in the panel of allocations, but not in that of times. It goes
    // last, so that the other rows line up.
    bars.sort_by_key(|bar| !did_all_the_work(bar.case));

    // All are written in one unit if they can be, so that the longer bar has the larger number.
    let values = bars.iter().map(|bar| bar.estimate.value);
    let units = metric
        .unit
        .steps()
        .filter(|_| !need_a_log_scale(values.clone()));
    let common_unit = units.map(|units| units.for_all(values));
    let write_value = |value: f64| match common_unit {
        Some((unit, factor)) if value > 0.0 => {
            format!("{}\u{a0}{unit}", format::number(value / factor))
        }
        _ => metric.unit.write(value),
    };
    RowGroup {
        heading,
        rows: bars
            .iter()
            .map(|bar| bar.row(metric, write_value(bar.estimate.value), words))
            .collect(),
        interval_anchor: anchor_name(sources[0].comparison, metric, words),
    }
}

struct Bar<'a> {
    source: &'a SourceComparison<'a>,
    case: &'a Case,
    estimate: Estimate,
}

impl Bar<'_> {
    fn row(&self, metric: &Metric, written_value: String, words: Words) -> Row {
        let variant = &self.case.id.variant;
        let dropped_share = self.case.dropped_share();
        let value_text = if dropped_share > 0.0 {
            let percent = format::number(dropped_share * 100.0);
            let dropped = words.fill("cell-dropped", [("percent", &percent)]);
            format!("{written_value} ({dropped})")
        } else {
            written_value
        };
        let what = words.metric(metric, self.source.sweep.terms);
        Row {
            label: variant_label(self.source.sweep, variant, words) + self.source.name_suffix,
            style: self
                .source
                .palette
                .style(variant)
                .in_source(self.source.source_index),
            value: self.estimate,
            tooltip: Some(tooltip(self.case, &what, metric.unit, self.estimate, words)),
            value_text,
        }
    }
}
