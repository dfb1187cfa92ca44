//! Chooses the charts for one group of benchmarks.
//!
//! A group gets a main chart if two or more of its benchmarks have not failed. It has a bar or a dot
//! for each benchmark's time, or for another figure if nothing was timed. A second panel shows
//! allocations. If those are missing or all 0, it shows bytes, as for imported results that give only
//! bytes. A figure that can be negative is in the table alone.
//!
//! A *grid* is a group in which at least two inputs each have several functions. A large grid shows
//! one input at a time. Any other long group is split over several charts.
//!
//! The *side* charts stand beside the main one, with a button for each metric:
//!
//! - If there are several inputs, and all are whole numbers above 0, each metric gets a line chart
//!   against the input.
//! - Otherwise, each metric that the main chart lacks gets a bar chart.

use patternbench_results::analysis::{ALLOCATIONS, BYTES, Comparison, Sweep};
use patternbench_results::{Case, Results, Terms};

use super::figures::FigureKind;
use super::group_name;
use crate::chart::{Chart, Plot, Row, RowGroup, Rows, Style, provenance};
use crate::gallery::{Gallery, SectionCharts, View, ViewSet};
use crate::plots::{self, PlottedQuantity};
use crate::{Palette, Words, chart_stem};

/// A group with more functions than this has its lines spread over several charts.
const MOST_LINES: usize = 8;
/// More rows than this are spread over several charts.
const MOST_ROWS: usize = 24;
/// A grid of functions and inputs with more cases than this gets a view for each input.
const MOST_ROWS_OF_A_WHOLE_GRID: usize = 8;
/// The rows of a group with more functions than this all have one colour.
const MOST_COLOURS: usize = 8;

/// What the charts of one group share.
struct GroupCharts<'a> {
    results: &'a Results,
    sweep: &'a Sweep<'a>,
    palette: Palette<'a>,
    words: Words<'a>,
}

/// Adds the charts of one group to `gallery`.
pub fn add(results: &Results, sweep: &Sweep, gallery: &mut Gallery, words: Words) -> SectionCharts {
    let mut charts = SectionCharts::default();
    let cases: Vec<&Case> = sweep.cases().collect();
    // A single mark compares nothing.
    if cases.iter().filter(|case| case.failure.is_none()).count() < 2 {
        return charts;
    }
    let mut kinds = FigureKind::all_of(&cases);
    // No chart has room below zero.
    kinds.retain(|kind| {
        let is_negative = |case: &&Case| {
            kind.estimate(case)
                .is_some_and(|estimate| estimate.low < 0.0)
        };
        kind.is_ever_above_zero(&cases) && !cases.iter().any(is_negative)
    });
    let Some(main) = kinds.first() else {
        return charts;
    };
    let of_the_heap = [ALLOCATIONS, BYTES].map(FigureKind::Metric);
    let heap = kinds[1..].iter().find(|kind| of_the_heap.contains(kind));
    let main_kinds: Vec<&FigureKind> = [main].into_iter().chain(heap).collect();

    let group = GroupCharts {
        results,
        sweep,
        palette: Palette::of(sweep),
        words,
    };
    let has_several_functions = |comparison: &&Comparison| comparison.cases.len() > 1;
    let is_a_grid = sweep
        .comparisons
        .iter()
        .filter(has_several_functions)
        .count()
        > 1;
    if is_a_grid && cases.len() > MOST_ROWS_OF_A_WHOLE_GRID && sweep.variants().len() <= MOST_ROWS {
        charts
            .main
            .extend(gallery.add(group.bar_chart_for_each_input(&main_kinds)));
    } else {
        for part in in_even_chunks(&cases, MOST_ROWS) {
            if let Some(chart) = group.main_bar_chart(part, &main_kinds) {
                charts.main.extend(gallery.add(chart));
            }
        }
    }

    if plots::can_draw_a_line_over(&sweep.sizes()) {
        for variants in in_even_chunks(&sweep.variants(), MOST_LINES) {
            charts.side.extend(
                gallery.add(group.lines_for_each_figure_kind(&sweep.only(variants), &kinds)),
            );
        }
    } else {
        let side_kinds: Vec<&FigureKind> = kinds
            .iter()
            .filter(|kind| !main_kinds.contains(kind))
            .collect();
        for part in in_even_chunks(&cases, MOST_ROWS) {
            charts
                .side
                .extend(gallery.add(group.bar_chart_for_each_figure_kind(part, &side_kinds)));
        }
    }
    charts
}

/// Shares `items`, which must not be empty, evenly between as few chunks as will hold them.
fn in_even_chunks<T>(items: &[T], most_in_a_chunk: usize) -> impl Iterator<Item = &[T]> {
    let chunk_count = items.len().div_ceil(most_in_a_chunk);
    let start_of = move |chunk: usize| chunk * items.len() / chunk_count;
    (0..chunk_count).map(move |chunk| &items[start_of(chunk)..start_of(chunk + 1)])
}

impl GroupCharts<'_> {
    /// The largest input is shown first.
    fn bar_chart_for_each_input(&self, kinds: &[&FigureKind]) -> ViewSet {
        let mut views = Vec::new();
        for comparison in &self.sweep.comparisons {
            let size = self.words.size(comparison.size, self.sweep);
            if let Some(mut view) = self.bar_chart(&comparison.cases, kinds, Labels::FunctionOnly) {
                view.chart.title = self
                    .words
                    .fill("at-input", [("title", &view.chart.title), ("size", &size)]);
                view.label = size;
                views.push(view);
            }
        }
        let first_shown = views.len().saturating_sub(1);
        for view in &mut views[..first_shown] {
            view.file_name = None;
        }
        ViewSet {
            choice: self.words.text("axis-input"),
            views,
            first_shown,
        }
    }

    fn main_bar_chart(&self, cases: &[&Case], kinds: &[&FigureKind]) -> Option<ViewSet> {
        let view = self.bar_chart(cases, kinds, Labels::FunctionAndInput)?;
        Some(ViewSet::single(view))
    }

    fn bar_chart_for_each_figure_kind(&self, cases: &[&Case], kinds: &[&FigureKind]) -> ViewSet {
        let view = |&kind| self.bar_chart(cases, &[kind], Labels::FunctionAndInput);
        self.choice_of_figure_kinds(kinds.iter().filter_map(view).collect())
    }

    /// `sweep` is this group with only some of its functions.
    fn lines_for_each_figure_kind(&self, sweep: &Sweep, kinds: &[FigureKind]) -> ViewSet {
        let mut views = Vec::new();
        for kind in kinds {
            let quantity = PlottedQuantity {
                label: kind.label(self.words),
                unit: kind.unit(),
                estimate: Box::new(|_, case| kind.estimate(case)),
            };
            if let Some(plot) = plots::absolute_lines_against_size(sweep, &quantity, self.words) {
                let mut view = self.view(vec![plot], &[kind], &Vec::from_iter(sweep.cases()));
                view.chart.title = self.words.fill("by-input", [("title", &view.chart.title)]);
                view.file_name = view.file_name.map(|name| name + "-by-input");
                views.push(view);
            }
        }
        self.choice_of_figure_kinds(views)
    }

    fn choice_of_figure_kinds(&self, views: Vec<View>) -> ViewSet {
        ViewSet {
            choice: self.words.text("choose-figure"),
            views,
            first_shown: 0,
        }
    }

    /// A panel for each of `kinds` that any of `cases` has.
    fn bar_chart(&self, cases: &[&Case], kinds: &[&FigureKind], labels: Labels) -> Option<View> {
        let mut panels = Vec::new();
        let mut drawn_kinds = Vec::new();
        for &kind in kinds {
            let group = RowGroup {
                heading: String::new(),
                rows: cases
                    .iter()
                    .filter_map(|case| self.row(case, kind, labels))
                    .collect(),
                interval_anchor: None,
            };
            if let Some(plot) =
                Rows::on_a_fitting_scale(vec![group], plots::tick_writer(kind.unit()))
            {
                panels.push(plot.titled(kind.label(self.words)));
                drawn_kinds.push(kind);
            }
        }
        if panels.is_empty() {
            return None;
        }
        Some(self.view(panels, &drawn_kinds, cases))
    }

    fn row(&self, case: &Case, kind: &FigureKind, labels: Labels) -> Option<Row> {
        // A case that did less work than the others would look cheaper than it is. Here that can
        // only be a game's case, imported from our own CSV.
        if case.dropped_share() > 0.0 {
            return None;
        }
        let estimate = kind.estimate(case)?;
        // The chart's title already names the group.
        let mut parts = vec![case.id.variant.clone()];
        if labels == Labels::FunctionAndInput {
            parts.push(case.id.size.to_string());
        }
        parts.retain(|part| !part.is_empty());
        if parts.is_empty() {
            parts.push(self.sweep.name());
        }
        let has_a_colour_each = self.sweep.workload.variants.len() <= MOST_COLOURS;
        Some(Row {
            label: parts.join("/"),
            style: if has_a_colour_each {
                self.palette.style(&case.id.variant)
            } else {
                Style::PLAIN
            },
            value: estimate,
            value_text: kind.write(estimate.value),
            tooltip: Some(plots::tooltip(
                case,
                &kind.short_label(self.words),
                kind.unit(),
                estimate,
                self.words,
            )),
        })
    }

    /// A chart of `plots`, which show these `kinds` of figure for these `cases`.
    fn view(&self, plots: Vec<Plot>, kinds: &[&FigureKind], cases: &[&Case]) -> View {
        let words = self.words;
        let mut metrics = Vec::new();
        let mut parts = Vec::new();
        for kind in kinds {
            match kind {
                FigureKind::Metric(metric) => metrics.push(*metric),
                FigureKind::Other { label, .. } => parts.push(words.phrase(label)),
            }
        }
        if !metrics.is_empty() {
            parts.push(words.metrics(&metrics, Terms::OF_BENCHMARKS));
        }
        let what = words.list("and", parts.into_iter());
        let title = format!("{}: {what}", group_name(self.results, self.sweep, words));
        let footer_note = provenance(self.results, cases.iter().copied(), words);
        let stem = chart_stem(&self.sweep.family.name, &self.sweep.workload.name);
        View {
            label: kinds[0].short_label(words),
            chart: Chart::new(title, plots, footer_note, words),
            file_name: Some(format!("{stem}-{}", kinds[0].name())),
        }
    }
}

/// What a row is called.
#[derive(Clone, Copy, PartialEq)]
enum Labels {
    FunctionAndInput,
    FunctionOnly,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_chunk_is_left_with_the_few_items_that_remain() {
        let lengths: Vec<usize> = in_even_chunks(&[0; 57], 8).map(<[_]>::len).collect();
        assert_eq!(lengths, [7, 7, 7, 7, 7, 7, 7, 8]);
    }
}
