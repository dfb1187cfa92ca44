//! Chooses the charts of a report on a game suite, and gives them their titles.

use patternbench_report::chart::{Chart, Plot, RowGroup, provenance};
use patternbench_report::gallery::{Gallery, SectionCharts, View, ViewSet, ViewSetIndex};
use patternbench_report::plots::{self, PlottedQuantity};
use patternbench_report::{Words, chart_stem};
use patternbench_results::analysis::{
    ALLOCATIONS, BYTES, Comparison, INSTRUCTIONS, Metric, Sweep, TIME,
};
use patternbench_results::{Case, Results};
use patternbench_text::capitalised;

use super::{frames, trace};
use crate::analysis::{clearest_comparison, featured_or_all, shows_pauses};
use crate::findings::Situation;

/// The most variants in one chart of lines, counting the reference. More could not be told apart.
const MOST_LINES: usize = 8;

/// Adds charts to the report's gallery.
pub struct ChartBuilder<'a> {
    pub results: &'a Results,
    pub gallery: &'a mut Gallery,
}

/// A comparison to draw as one group of rows, with its heading.
struct HeadedComparison<'a> {
    sweep: &'a Sweep<'a>,
    comparison: &'a Comparison<'a>,
    heading: String,
}

/// Some variants of a workload, which share a chart of lines.
struct VariantSet<'a> {
    /// The group that the suite puts them in, if any.
    group: Option<&'a str>,
    /// The reference comes first.
    variants: Vec<&'a str>,
}

impl ChartBuilder<'_> {
    /// Adds the chart for a family's advice: a costs chart, with a group of rows for each
    /// situation. `words.names` must hold the advice's names for the variants, since those label the
    /// rows.
    pub fn add_answer_chart(
        &mut self,
        situations: &[Situation],
        words: Words,
    ) -> Option<ViewSetIndex> {
        let mut groups = Vec::new();
        for situation in situations {
            let mut heading = words.size(situation.size, &situation.sweep);
            if let Some(message_id) = situation.when_message_id {
                heading = words.fill(
                    "size-and-when",
                    [("size", &heading), ("when", &words.text(message_id))],
                );
            }
            groups.push(HeadedComparison {
                sweep: &situation.sweep,
                comparison: situation.comparison(),
                heading,
            });
        }
        let sweep = &situations[0].sweep;
        let family = &sweep.family.name;
        let subject = words.find(&format!("topic-{family}"), None, &Default::default());
        let chart = self.costs_chart(&subject.unwrap_or_else(|| sweep.name()), &groups, words)?;
        self.gallery
            .add_one(&format!("answer {family} {}", sweep.runtime.0), chart)
    }

    pub fn add_trace_chart(&mut self, words: Words) -> Option<ViewSetIndex> {
        let plot = trace::live_objects(self.results.trace.as_ref()?, words)?;
        // The chart is of the log alone, so it credits no measurement.
        let chart = Chart::new(
            words.text("title-live-objects"),
            vec![plot],
            String::new(),
            words,
        );
        self.gallery.add_one("live-objects", chart)
    }

    /// The charts of one workload in one runtime.
    pub fn add_workload_charts(&mut self, sweep: &Sweep, words: Words) -> SectionCharts {
        let mut charts = SectionCharts::default();
        if shows_pauses(sweep) {
            let pauses = self.pauses(&featured_or_all(sweep), words);
            charts.main.extend(self.gallery.add(pauses));
        }
        let costs = self.costs_at_each_size(sweep, words);
        charts.main.extend(self.gallery.add(costs));

        let sets = variant_sets(sweep);
        let frames = self.views_of_variant_sets(sweep, &sets, "frames", words, frame_by_frame);
        charts.main.extend(self.gallery.add(frames));
        if sweep.comparisons.len() > 1 {
            let by_size =
                self.views_of_variant_sets(sweep, &sets, "by size", words, ratios_or_times_by_size);
            charts.side.extend(self.gallery.add(by_size));
        }
        charts
    }

    fn costs_at_each_size(&self, sweep: &Sweep, words: Words) -> ViewSet {
        // The featured variants decide which size is shown first. Each chart still draws every
        // variant.
        let clearest_size = clearest_comparison(&featured_or_all(sweep)).size;
        let mut set = empty_view_set(size_buttons_label(sweep, words));
        for comparison in &sweep.comparisons {
            let size = words.size(comparison.size, sweep);
            let subject = words.fill(
                "workload-at",
                [("workload", &sweep.name()), ("size", &size)],
            );
            let group = HeadedComparison {
                sweep,
                comparison,
                heading: String::new(),
            };
            let Some(chart) = self.costs_chart(&subject, &[group], words) else {
                continue;
            };
            if comparison.size == clearest_size {
                set.first_shown = set.views.len();
            }
            set.views.push(View {
                label: words.sizes(std::slice::from_ref(comparison.size), ""),
                chart,
                file_name: None,
            });
        }
        // Only the view shown first gets a file. That is the clearest size, or else the smallest
        // size that has a chart.
        if let Some(view) = set.views.get_mut(set.first_shown) {
            view.file_name = Some(file_name(sweep, "costs"));
        }
        set
    }

    /// The collector's pauses at each size. The largest is shown first.
    fn pauses(&self, sweep: &Sweep, words: Words) -> ViewSet {
        let mut set = empty_view_set(size_buttons_label(sweep, words));
        for comparison in &sweep.comparisons {
            let Some(plot) = frames::pauses(sweep, comparison, words) else {
                continue;
            };
            let what = words.fill(
                "title-pauses",
                [("size", &words.size(comparison.size, sweep))],
            );
            set.first_shown = set.views.len();
            set.views.push(View {
                label: words.sizes(std::slice::from_ref(comparison.size), ""),
                chart: self.chart(
                    &sweep.name(),
                    &what,
                    vec![plot],
                    comparison.cases.clone(),
                    words,
                ),
                file_name: Some(file_name(sweep, &format!("pauses {}", comparison.size))),
            });
        }
        set
    }

    /// A view for each set of variants for which `make_plot` gives a plot.
    fn views_of_variant_sets(
        &self,
        whole: &Sweep,
        sets: &[VariantSet],
        name_suffix: &str,
        words: Words,
        make_plot: for<'s> fn(&Sweep<'s>, Words) -> Option<TitledPlot<'s>>,
    ) -> ViewSet {
        let mut view_set = empty_view_set(words.text("choose-variants"));
        for (index, set) in sets.iter().enumerate() {
            let Some(titled) = make_plot(&whole.only(&set.variants), words) else {
                continue;
            };
            let group = set.group.unwrap_or_default();
            let mut label = match set.group {
                Some(group) => words.phrase(group),
                None => words.text("main-variants"),
            };
            let earlier_in_group = sets[..index]
                .iter()
                .filter(|other| other.group == set.group)
                .count();
            if earlier_in_group > 0 {
                label += &format!(" {}", earlier_in_group + 1);
            }
            view_set.views.push(View {
                label,
                chart: self.chart(
                    &whole.name(),
                    &titled.what,
                    vec![titled.plot],
                    titled.cases,
                    words,
                ),
                file_name: Some(file_name(whole, &format!("{name_suffix} {group}"))),
            });
        }
        view_set
    }

    /// The *costs* chart has up to two panels. The first shows the time, or the instructions if
    /// nothing was timed. The second shows the allocations, or the bytes if those are missing.
    fn costs_chart(
        &self,
        subject: &str,
        groups: &[HeadedComparison],
        words: Words,
    ) -> Option<Chart> {
        let cases: Vec<&Case> = groups
            .iter()
            .flat_map(|group| group.comparison.cases.clone())
            .collect();
        let sweep = groups[0].sweep;
        let mut panels = Vec::new();
        let mut metrics = Vec::new();
        for candidates in [[TIME, INSTRUCTIONS], [ALLOCATIONS, BYTES]] {
            let Some(metric) = first_measured(candidates, &cases) else {
                continue;
            };
            let rows = |group: &HeadedComparison| {
                plots::metric_rows(
                    group.sweep,
                    group.comparison,
                    metric,
                    group.heading.clone(),
                    words,
                )
            };
            let rows: Vec<RowGroup> = groups.iter().map(rows).collect();
            if let Some(panel) = plots::plot_of_row_groups(rows, metric, sweep, words) {
                panels.push(panel);
                metrics.push(metric);
            }
        }
        if panels.is_empty() {
            return None;
        }
        let what = words.metrics(&metrics, sweep.terms);
        Some(self.chart(subject, &what, panels, cases, words))
    }

    fn chart(
        &self,
        subject: &str,
        what: &str,
        plots: Vec<Plot>,
        drawn: Vec<&Case>,
        words: Words,
    ) -> Chart {
        let footer_note = provenance(self.results, drawn, words);
        Chart::new(format!("{subject}: {what}"), plots, footer_note, words)
    }
}

/// A plot, with what its title says that it shows.
struct TitledPlot<'a> {
    what: String,
    plot: Plot,
    cases: Vec<&'a Case>,
}

/// Plots each variant's time over the reference's, against size. If there are no ratios, or some size
/// would be lost for want of its reference, it plots the time itself. If nothing was timed, it plots
/// the instructions.
fn ratios_or_times_by_size<'a>(sweep: &Sweep<'a>, words: Words) -> Option<TitledPlot<'a>> {
    let cases: Vec<&Case> = sweep.cases().collect();
    let has_rivals = |comparison: &Comparison| comparison.ranking().len() > 1;
    let lacks_a_ratio = |comparison: &Comparison| {
        let has_no_ratio = |case: &Case| comparison.ratio_to_reference(case).is_none();
        comparison.ranking().into_iter().any(has_no_ratio)
    };
    let suits_ratios =
        sweep.comparisons.iter().any(has_rivals) && !sweep.comparisons.iter().any(lacks_a_ratio);
    if suits_ratios && let Some(plot) = plots::ratios_against_size(sweep, words) {
        let what = words.fill("title-ratios", [("name", sweep.workload.first_variant())]);
        return Some(TitledPlot { what, plot, cases });
    }
    let metric = first_measured([TIME, INSTRUCTIONS], &cases)?;
    let mut without_anchors = sweep.clone();
    for comparison in &mut without_anchors.comparisons {
        // This makes the intervals absolute.
        comparison.forget_the_reference();
    }
    let quantity = PlottedQuantity::metric(metric, &without_anchors, words);
    let plot = plots::absolute_lines_against_size(&without_anchors, &quantity, words)?;
    let what = words.fill(
        "title-by-size",
        [("what", &words.phrase(&metric.label(sweep.terms)))],
    );
    Some(TitledPlot { what, plot, cases })
}

/// Each frame's time at the largest size. It is `None` if the frames were not timed one by one, or
/// if any case paused for a collection.
fn frame_by_frame<'a>(sweep: &Sweep<'a>, words: Words) -> Option<TitledPlot<'a>> {
    let comparison = sweep.largest();
    Some(TitledPlot {
        what: words.fill(
            "title-frames",
            [("size", &words.size(comparison.size, sweep))],
        ),
        plot: frames::frame_times(sweep, comparison, words)?,
        cases: comparison.cases.clone(),
    })
}

fn first_measured(metrics: [&'static Metric; 2], cases: &[&Case]) -> Option<&'static Metric> {
    let is_measured = |metric: &&Metric| cases.iter().any(|case| metric.of(case).is_some());
    metrics.into_iter().find(is_measured)
}

fn empty_view_set(choice: String) -> ViewSet {
    ViewSet {
        choice,
        views: Vec::new(),
        first_shown: 0,
    }
}

fn size_buttons_label(sweep: &Sweep, words: Words) -> String {
    capitalised(&words.phrase(&sweep.workload.size_unit))
}

/// A file's name is the same in every language.
fn file_name(sweep: &Sweep, name_suffix: &str) -> String {
    let stem = chart_stem(&sweep.family.name, &sweep.workload.name);
    if sweep.runtime.is_rust() {
        format!("{stem} {name_suffix}")
    } else {
        format!("{stem} {} {name_suffix}", sweep.runtime.0)
    }
}

/// Splits a sweep's variants into sets that are small enough for one chart. Each set has the
/// reference, and variants of only one of the suite's groups.
fn variant_sets<'a>(sweep: &Sweep<'a>) -> Vec<VariantSet<'a>> {
    let reference = sweep.workload.first_variant();
    let mut sets: Vec<VariantSet> = Vec::new();
    for variant in sweep
        .variants()
        .into_iter()
        .filter(|variant| *variant != reference)
    {
        let group = sweep.family.group_of(variant);
        let has_room =
            |set: &&mut VariantSet| set.group == group && set.variants.len() < MOST_LINES;
        match sets.iter_mut().find(has_room) {
            Some(set) => set.variants.push(variant),
            None => sets.push(VariantSet {
                group,
                variants: vec![reference, variant],
            }),
        }
    }
    if sets.is_empty() {
        sets.push(VariantSet {
            group: None,
            variants: vec![reference],
        });
    }
    sets
}
