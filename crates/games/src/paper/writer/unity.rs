//! The section on what the student measured in their own Unity.

use anyhow::Result;
use patternbench_report::chart::{Chart, RowGroup, Rows, provenance};
use patternbench_report::{Palette, Words, plots};
use patternbench_results::analysis::{ALLOCATIONS, Comparison, Sweep, TIME, Verdict};
use patternbench_text::{code, format, literal};

use super::results_table::{MISSING, time_cells};
use super::{Block, Numbered, Table, TableGroup, Writer};
use crate::paper::contents::{Section, Topic};
use crate::paper::unity::{INSTANTIATE, OBJECT_POOL, UnityResults, pool_like};

impl Writer<'_> {
    pub(super) fn in_unity(&mut self) -> Result<Vec<Block>> {
        let Some(unity) = self.unity else {
            return Ok(Vec::new());
        };
        let names = test_names(unity, self.words);
        let words = Words {
            names: &names,
            ..self.words
        };
        let mut groups = Vec::new();
        let mut bars = Vec::new();
        for sweep in &unity.sweeps() {
            for comparison in &sweep.comparisons {
                let heading = heading_of(unity, sweep, comparison, words);
                groups.push(TableGroup {
                    heading: literal(&heading),
                    rows: rows_of(comparison, words),
                });
                bars.push(self.unity_bars(sweep, comparison, heading, words));
            }
        }

        let headings = [
            "heading-way",
            "heading-unity-time",
            "heading-ratio",
            "heading-verdict",
            "heading-unity-allocations",
        ];
        let table = Table {
            caption: self.caption_of_evidence(
                Numbered::Table,
                Section::Unity,
                &words.text("table-unity"),
            ),
            headings: headings.map(|id| words.text(id)).into(),
            groups,
            holds_figures: true,
        };
        let plots = Vec::from_iter(Rows::bars_with_own_scales(bars));
        let footer = provenance(&unity.results, &unity.results.cases, words);
        let mut chart = Chart::new(words.text("paper-unity"), plots, footer, words);
        chart.is_wide = true;
        Ok(vec![
            Block::Text(introduction(unity, words)),
            Block::Table(table),
            self.chart(Section::Unity, &chart, &words.text("caption-unity"))?,
        ])
    }

    /// The tests were not timed side by side, so each bar has its own interval. One of our tests has the
    /// colour of the pool that it stands for.
    fn unity_bars(
        &self,
        sweep: &Sweep,
        comparison: &Comparison,
        heading: String,
        words: Words,
    ) -> RowGroup {
        let mut comparison = comparison.clone();
        comparison.forget_the_reference();
        let mut bars = plots::metric_rows(sweep, &comparison, TIME, heading, words);
        if let Some(pools) = self.study.main_test(Topic::Pool).first() {
            for (bar, case) in bars.rows.iter_mut().zip(&comparison.cases) {
                if let Some(pool) = pool_like(&case.id.variant) {
                    bar.style = Palette::of(pools).style(pool.id());
                }
            }
        }
        bars
    }

    /// A sentence on `Instantiate` against Unity's own pool, with the most bullets that were tried.
    pub(super) fn what_unity_shows(&self) -> Option<String> {
        let sweeps = self.unity.filter(|unity| unity.has_instantiate())?.sweeps();
        let comparison = sweeps.first()?.largest();
        let instantiate = comparison.case(INSTANTIATE)?;
        let pool = comparison.case(OBJECT_POOL)?;
        let ratio = comparison.ratio_between(instantiate, pool)?;
        let (message, shown) = match Verdict::of(ratio) {
            Verdict::Slower => ("unity-pool-is-faster", ratio),
            Verdict::Faster => ("unity-pool-is-slower", ratio.inverse()),
            _ => ("unity-no-gap", ratio),
        };
        let count = self.words.sizes(std::slice::from_ref(comparison.size), "");
        let values = [
            ("count", count.as_str()),
            ("ratio", &self.words.times(shown.value)),
            (
                "instantiate",
                &format::time(comparison.time(instantiate)?.value),
            ),
            ("pool", &format::time(comparison.time(pool)?.value)),
        ];
        Some(self.words.fill(message, values))
    }
}

fn introduction(unity: &UnityResults, words: Words) -> String {
    let results = &unity.results;
    let build = &results.build;
    let facts = [
        &build.version,
        &build.target,
        &build.compiler,
        &results.machine.cpu,
    ];
    let facts = Vec::from_iter(
        facts
            .into_iter()
            .filter(|fact| !fact.is_empty())
            .map(|fact| literal(fact)),
    );
    let mut sentences = vec![words.fill("unity-where", [("facts", &facts.join(", "))])];
    if unity.has_instantiate() {
        sentences.push(words.text("unity-our-test"));
    }
    if build.target.ends_with("Editor") {
        sentences.push(words.text("unity-in-the-editor"));
    }
    sentences.push(words.text("unity-not-comparable"));
    sentences.join(" ")
}

/// Each test of ours goes by the message `unity-name-TEST`.
fn test_names(unity: &UnityResults, words: Words) -> Vec<(String, String)> {
    let mut names = Vec::new();
    for case in unity
        .results
        .cases
        .iter()
        .filter(|_| unity.has_instantiate())
    {
        let test = &case.id.variant;
        let name = words.find(&format!("unity-name-{test}"), None, &Default::default());
        names.extend(name.map(|name| (test.clone(), name)));
    }
    names
}

fn heading_of(
    unity: &UnityResults,
    sweep: &Sweep,
    comparison: &Comparison,
    words: Words,
) -> String {
    let size = words.sizes(std::slice::from_ref(comparison.size), "");
    if unity.has_instantiate() {
        words.fill("unity-bullets", [("count", &size)])
    } else if size.is_empty() {
        sweep.workload.name.clone()
    } else {
        format!("{} ({size})", sweep.workload.name)
    }
}

fn rows_of(comparison: &Comparison, words: Words) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for case in &comparison.cases {
        let test = &case.id.variant;
        let name = words.given_name(test).map_or(code(test), String::from);
        let mut row = vec![name];
        row.extend(time_cells(comparison, case, words));
        row.push(ALLOCATIONS.of(case).map_or(MISSING.into(), format::number));
        rows.push(row);
    }
    rows
}
