//! The table of one workload in a report: a row for each case, and one unit for each column.

use std::collections::BTreeSet;

use patternbench_report::{Distribution, Words};
use patternbench_results::Case;
use patternbench_results::analysis::{Comparison, Metric, Sweep, TIME};
use patternbench_text::capitalised;
use patternbench_text::format::{self, digits, number};
use serde::Serialize;

use crate::frame_budget;

#[derive(Serialize)]
pub struct Table {
    pub headings: Vec<String>,
    pub groups: Vec<Group>,
}

/// The rows of one size.
#[derive(Serialize)]
pub struct Group {
    pub heading: String,
    pub rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    pub id: String,
    pub variant: String,
    /// It has the lowest time, or is tied with that.
    pub leads: bool,
    /// It is undecided against the lowest time.
    pub may_lead: bool,
    pub failure: Option<String>,
    pub cells: Vec<String>,
    distribution: Option<Distribution>,
}

/// Gives the text of a case among its rivals, or `None` if the case lacks that figure.
type Cell<'a> = Box<dyn Fn(&Comparison, &Case) -> Option<String> + 'a>;

struct Column<'a> {
    heading: String,
    cell: Cell<'a>,
}

impl Table {
    pub fn of(sweep: &Sweep, words: Words) -> Self {
        let mut columns = all_columns(sweep, words);
        columns.retain(|column| column.has_any_cell(sweep));
        let groups = sweep
            .comparisons
            .iter()
            .map(|rivals| Group::of(sweep, rivals, &columns, words))
            .collect();
        Self {
            headings: columns.into_iter().map(|column| column.heading).collect(),
            groups,
        }
    }
}

impl Group {
    fn of(sweep: &Sweep, rivals: &Comparison, columns: &[Column], words: Words) -> Self {
        let leaders = rivals.leaders();
        let contenders = rivals.contenders();
        let is_a_contest = rivals.ranking().len() > 1;
        let mut rows = Vec::new();
        for case in &rivals.cases {
            let cell = |column: &Column| (column.cell)(rivals, case).unwrap_or("–".into());
            rows.push(Row {
                id: case.id.to_string(),
                distribution: Distribution::of(case),
                variant: case.id.variant.clone(),
                leads: is_a_contest && leaders.contains(case),
                may_lead: contenders.contains(case),
                failure: case.failure.clone(),
                cells: columns.iter().map(cell).collect(),
            });
        }
        rows.sort_by_key(|row| !sweep.family.is_featured(&row.variant));
        Self {
            heading: words.size(rivals.size, sweep),
            rows,
        }
    }
}

/// Every column that a table can have, in order.
fn all_columns<'a>(sweep: &Sweep<'a>, words: Words<'a>) -> Vec<Column<'a>> {
    let ratio_heading = words.fill("column-ratio", [("name", sweep.workload.first_variant())]);
    let mut columns = vec![
        Column::of_metric(sweep, TIME, words),
        Column::new(ratio_heading, |rivals, case| {
            Some(format::factor(rivals.ratio_to_reference(case)?.value))
        }),
        Column::new(words.text("column-interval"), |rivals, case| {
            if rivals.reference == Some(&case.id.variant) {
                return None;
            }
            let ratio = rivals.ratio_to_reference(case)?;
            Some(format::interval(ratio.low, ratio.high))
        }),
        Column::new(words.text("column-verdict"), move |rivals, case| {
            Some(words.verdict(rivals.verdict(case)?))
        }),
        Column::new(words.text("column-dropped"), |_, case| {
            (case.dropped_share() > 0.0).then(|| number(case.dropped_share() * 100.0) + "%")
        }),
        Column::new(words.text("column-share"), |rivals, case| {
            Some(frame_budget::write_share(rivals.time(case)?.value))
        }),
    ];
    for metric in Metric::all().filter(|metric| metric.is_always_shown && *metric != TIME) {
        columns.push(Column::of_metric(sweep, metric, words));
    }
    let quantities = sweep.cases().flat_map(Case::quantities);
    for name in BTreeSet::from_iter(quantities.map(|quantity| quantity.name.as_str())) {
        let heading = capitalised(&words.phrase(name));
        columns.push(Column::new(heading, move |_, case| {
            case.quantity(name).map(number)
        }));
    }
    columns
}

impl<'a> Column<'a> {
    fn new(heading: String, cell: impl Fn(&Comparison, &Case) -> Option<String> + 'a) -> Self {
        Self {
            heading,
            cell: Box::new(cell),
        }
    }

    /// A metric's column, in the unit that suits its middle value.
    fn of_metric(sweep: &Sweep, metric: &'static Metric, words: Words) -> Self {
        let values = sweep.comparisons.iter().flat_map(|rivals| {
            rivals
                .cases
                .iter()
                .filter_map(move |case| Some(rivals.estimate(metric, case)?.value))
        });
        let unit = metric.unit.steps().map(|steps| steps.for_all(values));
        let mut heading = words.metric(metric, sweep.terms);
        if let Some((symbol, _)) = unit {
            heading += &format!(" ({symbol})");
        }
        let write = move |value: f64| match unit {
            Some((_, factor)) => digits(value / factor),
            None => number(value),
        };
        Self::new(heading, move |rivals, case| {
            let figure = rivals.estimate(metric, case)?;
            let mut text = write(figure.value);
            // The interval of a time has a column of its own, as that of a ratio.
            if metric != TIME && figure.low < figure.high {
                text += &format!(" ({}–{})", write(figure.low), write(figure.high));
            }
            Some(text)
        })
    }

    fn has_any_cell(&self, sweep: &Sweep) -> bool {
        let has_cell = |rivals: &Comparison| {
            rivals
                .cases
                .iter()
                .any(|case| (self.cell)(rivals, case).is_some())
        };
        sweep.comparisons.iter().any(has_cell)
    }
}
