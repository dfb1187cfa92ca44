//! A workload's table, with one unit per column.

use serde::Serialize;

use super::words::Language;
use crate::analysis::{Comparison, METRICS, Metric, Sweep, TIME};
use crate::results::Case;
use crate::text::capitalised;
use crate::text::format::{self, digits, number};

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
    pub variant: String,
    /// It has the lowest time, or is tied with that.
    pub leads: bool,
    /// It is undecided against the lowest time.
    pub may_lead: bool,
    pub failure: Option<String>,
    pub cells: Vec<String>,
}

type Cell<'a> = Box<dyn Fn(&Comparison, &Case) -> Option<String> + 'a>;

fn column<'a>(
    heading: impl Into<String>,
    cell: impl Fn(&Comparison, &Case) -> Option<String> + 'a,
) -> (String, Cell<'a>) {
    (heading.into(), Box::new(cell))
}

/// A metric's column, in the unit that suits its middle value.
fn of_metric<'a>(sweep: &Sweep, metric: &'static Metric) -> (String, Cell<'a>) {
    let value = |rivals: &Comparison, case: &Case| Some(rivals.figure(metric, case)?.value);
    let Some(steps) = metric.unit.steps() else {
        return column(capitalised(metric.label), move |rivals, case| {
            value(rivals, case).map(number)
        });
    };
    let values = sweep
        .comparisons
        .iter()
        .flat_map(|rivals| rivals.cases.iter().filter_map(move |case| value(rivals, case)));
    let (unit, factor) = steps.for_all(values);
    column(format!("{} ({unit})", capitalised(metric.label)), move |rivals, case| {
        Some(digits(value(rivals, case)? / factor))
    })
}

impl Table {
    pub fn of(sweep: &Sweep, words: Language) -> Self {
        let mut columns = vec![
            of_metric(sweep, TIME),
            column("Ratio", |rivals, case| Some(format::factor(rivals.ratio(case)?.value))),
            column("95% interval", |rivals, case| {
                let ratio =
                    rivals.ratio(case).filter(|_| Some(&*case.id.variant) != rivals.reference)?;
                Some(format::interval(ratio.low, ratio.high))
            }),
            column("Verdict", |rivals, case| Some(rivals.verdict(case)?.to_string())),
            column("Dropped, so not ranked", |_, case| {
                (case.dropped_share() > 0.0).then(|| number(case.dropped_share() * 100.0) + "%")
            }),
            column("Share of a 60 fps frame", |rivals, case| {
                Some(format::share(rivals.time(case)?.value))
            }),
        ];
        columns.extend(
            METRICS.iter().filter(|it| it.is_shown && *it != TIME).map(|it| of_metric(sweep, it)),
        );
        let mut quantities: Vec<&str> = sweep
            .cases()
            .flat_map(Case::quantities)
            .map(|quantity| quantity.name.as_str())
            .collect();
        quantities.sort_unstable();
        quantities.dedup();
        for name in quantities {
            columns.push(column(capitalised(name), move |_, case| case.quantity(name).map(number)));
        }
        columns.retain(|(_, cell)| {
            sweep
                .comparisons
                .iter()
                .any(|rivals| rivals.cases.iter().any(|case| cell(rivals, case).is_some()))
        });

        let group = |rivals: &Comparison| {
            let (leaders, contenders) = (rivals.leaders(), rivals.contenders());
            let row = |case: &&Case| Row {
                variant: case.id.variant.clone(),
                leads: rivals.ranking().len() > 1 && leaders.contains(case),
                may_lead: contenders.contains(case),
                failure: case.failure.clone(),
                cells: columns
                    .iter()
                    .map(|(_, cell)| cell(rivals, case).unwrap_or("–".into()))
                    .collect(),
            };
            Group {
                heading: words.size(rivals.size, sweep),
                rows: rivals.cases.iter().map(row).collect(),
            }
        };
        let groups = sweep.comparisons.iter().map(group).collect();
        Self { headings: columns.into_iter().map(|(heading, _)| heading).collect(), groups }
    }
}
