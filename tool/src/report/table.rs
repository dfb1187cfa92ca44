//! A workload's table, with one unit per column.

use serde::Serialize;

use super::Words;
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
fn of_metric<'a>(sweep: &Sweep, metric: &'static Metric, words: Words) -> (String, Cell<'a>) {
    let values = sweep.comparisons.iter().flat_map(|rivals| {
        rivals.cases.iter().filter_map(move |case| Some(rivals.figure(metric, case)?.value))
    });
    let (label, unit) =
        (words.metric(metric, "frame"), metric.unit.steps().map(|steps| steps.for_all(values)));
    let write =
        move |value: f64| unit.map_or_else(|| number(value), |(_, factor)| digits(value / factor));
    column(
        unit.map_or(label.clone(), |(unit, _)| format!("{label} ({unit})")),
        move |rivals, case| {
            let figure = rivals.figure(metric, case)?;
            // That of a time is in the next columns, as a ratio.
            let interval = (metric != TIME && figure.low < figure.high)
                .then(|| format!(" ({}–{})", write(figure.low), write(figure.high)));
            Some(write(figure.value) + &interval.unwrap_or_default())
        },
    )
}

impl Table {
    pub fn of(sweep: &Sweep, words: Words) -> Self {
        let mut columns = vec![
            of_metric(sweep, TIME, words),
            column(
                words.fill("column-ratio", [("name", sweep.workload.reference())]),
                |rivals, case| Some(format::factor(rivals.ratio(case)?.value)),
            ),
            column(words.text("column-interval"), |rivals, case| {
                let ratio =
                    rivals.ratio(case).filter(|_| Some(&*case.id.variant) != rivals.reference)?;
                Some(format::interval(ratio.low, ratio.high))
            }),
            column(words.text("column-verdict"), |rivals, case| {
                Some(words.verdict(rivals.verdict(case)?))
            }),
            column(words.text("column-dropped"), |_, case| {
                (case.dropped_share() > 0.0).then(|| number(case.dropped_share() * 100.0) + "%")
            }),
            column(words.text("column-share"), |rivals, case| {
                Some(format::share(rivals.time(case)?.value))
            }),
        ];
        columns.extend(
            METRICS
                .iter()
                .filter(|it| it.is_shown && *it != TIME)
                .map(|it| of_metric(sweep, it, words)),
        );
        let mut quantities: Vec<&str> = sweep
            .cases()
            .flat_map(Case::quantities)
            .map(|quantity| quantity.name.as_str())
            .collect();
        quantities.sort_unstable();
        quantities.dedup();
        for name in quantities {
            columns.push(column(capitalised(&words.phrase(name)), move |_, case| {
                case.quantity(name).map(number)
            }));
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
            let mut rows: Vec<Row> = rivals.cases.iter().map(row).collect();
            rows.sort_by_key(|row| !sweep.family.leads_with(&row.variant));
            Group { heading: words.size(rivals.size, sweep), rows }
        };
        let groups = sweep.comparisons.iter().map(group).collect();
        Self { headings: columns.into_iter().map(|(heading, _)| heading).collect(), groups }
    }
}
