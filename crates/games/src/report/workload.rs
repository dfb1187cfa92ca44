//! The report's section on one workload: what it asks, and its charts and tables in each runtime.

use patternbench_report::Words;
use patternbench_report::gallery::SectionCharts;
use patternbench_results::analysis::Sweep;
use serde::Serialize;

use super::charts::ChartBuilder;
use super::method;
use super::runtimes::RuntimeLabel;
use super::table::Table;
use crate::findings::{self, Finding, Trend, Value, finding};
use crate::sentences::Sentences;

#[derive(Serialize)]
pub struct WorkloadSection {
    pub name: String,
    pub section_id: String,
    question: String,
    why: Option<String>,
    parameters: Option<String>,
    runtimes: Vec<InRuntime>,
}

#[derive(Serialize)]
struct InRuntime {
    runtime: RuntimeLabel,
    charts: SectionCharts,
    table: Table,
    trends: Option<TrendTable>,
}

/// How each variant fares as the size grows. Its cells are sentences, with names marked.
#[derive(Serialize)]
struct TrendTable {
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl WorkloadSection {
    /// `sweeps` are of one workload, each in another runtime. Rust comes first, if it ran.
    pub fn new(
        sweeps: &[&Sweep],
        section_id: String,
        charts: &mut ChartBuilder,
        words: Words,
    ) -> Self {
        let first = sweeps[0];
        // A workload's explanation is about the Rust code.
        let why = match &first.workload.why {
            Some(text) if first.runtime.is_rust() => {
                words.paragraph(&findings::on_what_ran(first, text))
            }
            _ => None,
        };
        let in_runtime = |sweep: &&Sweep| InRuntime {
            runtime: RuntimeLabel::of(sweep.runtime),
            charts: charts.add_workload_charts(sweep, words),
            table: Table::of(sweep, words),
            trends: TrendTable::of(sweep, words),
        };
        Self {
            name: format!("{}/{}", first.family.name, first.workload.name),
            section_id,
            question: words.phrase(&first.workload.question),
            why,
            parameters: method::parameters(first, words),
            runtimes: sweeps.iter().map(in_runtime).collect(),
        }
    }
}

impl TrendTable {
    /// It has only the columns that some variant fills. `None` if there are no such columns.
    fn of(sweep: &Sweep, words: Words) -> Option<Self> {
        type Cells = fn(&Trend) -> Vec<Finding>;
        let reference = Value::name(sweep.workload.first_variant());
        let operation = Value::prose(&sweep.workload.operation);
        let columns: [(Finding, Cells); 3] = [
            (finding!("column-against", name: reference), |trend| {
                Vec::from_iter(trend.against_the_reference.clone())
            }),
            (finding!("column-growth", operation: operation), |trend| {
                Vec::from_iter(trend.growth.clone())
            }),
            (finding!("column-overtakes"), |trend| {
                trend.overtakes.clone()
            }),
        ];

        let trends = findings::trends(sweep);
        let mut table = Self {
            headings: vec![words.text("column-variant")],
            rows: trends
                .iter()
                .map(|trend| vec![words.name(trend.variant)])
                .collect(),
        };
        for (heading, cell_of) in columns {
            if trends.iter().all(|trend| cell_of(trend).is_empty()) {
                continue;
            }
            table.headings.push(words.sentence(&heading));
            for (row, trend) in table.rows.iter_mut().zip(&trends) {
                let parts: Vec<String> = cell_of(trend)
                    .iter()
                    .map(|part| words.sentence(part))
                    .collect();
                row.push(parts.join("; "));
            }
        }
        (table.headings.len() > 1).then_some(table)
    }
}
