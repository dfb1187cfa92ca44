//! The summary that a run prints.

use comfy_table::{CellAlignment, ContentArrangement, Table, presets};

use super::answers::Answers;
use super::trace::TraceSection;
use super::{Words, benches};
use crate::analysis::findings::{self, finding};
use crate::analysis::{
    ALLOCATIONS, BYTES, Comparison, INSTRUCTIONS, Metric, Sweep, TIME, Verdict, sweeps,
};
use crate::results::{Case, Results};
use crate::text::format;
use crate::text::{plain, unmarked};

/// A run of more workloads than this is summed up by one of each family.
const MOST_SHOWN: usize = 3;

/// The columns of a terminal that the table of claims must fit.
const WIDTH: u16 = 100;

/// A borderless table whose first column holds names and whose others hold numbers.
pub fn table(headings: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    borderless(headings, rows).trim_fmt()
}

fn borderless(headings: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> Table {
    let clean = |row: Vec<String>| row.iter().map(|cell| plain(cell)).collect::<Vec<_>>();
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(clean(headings))
        .add_rows(rows.into_iter().map(clean));
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table
}

pub fn summary(results: &Results, words: Words) -> String {
    let mut parts = if results.catalog.benches_of.is_some() {
        let rows = benches::Rows::of(results.cases.iter(), words);
        let notes: Vec<String> =
            [words.text("benches-key")].iter().chain(&rows.marks).map(|it| unmarked(it)).collect();
        vec![table(rows.headings, rows.rows), notes.join("\n")]
    } else {
        of_patterns(results, words)
    };
    parts.extend(super::busy(&results.cases, words));
    parts.join("\n\n").replace('\u{a0}', " ")
}

fn of_patterns(results: &Results, words: Words) -> Vec<String> {
    let sweeps = sweeps(results);
    let mut parts: Vec<String> = match sweeps.len() {
        ..=MOST_SHOWN => sweeps.iter().map(|sweep| of_sweep(sweep, sweep, words)).collect(),
        _ => Sweep::for_headlines(&sweeps)
            .map(|whole| {
                of_sweep(
                    &Some(whole.leading())
                        .filter(|it| it.variants().len() > 1)
                        .unwrap_or(whole.clone()),
                    whole,
                    words,
                )
            })
            .collect(),
    };
    let Answers { runtimes, claims, .. } = Answers::of(&sweeps, words);
    let rows = claims.iter().map(|claim| {
        let verdicts = claim
            .replies
            .iter()
            .map(|it| it.as_ref().map_or(String::new(), |it| it.verdict.clone()));
        [unmarked(&claim.text)].into_iter().chain(verdicts).collect()
    });
    if !claims.is_empty() {
        let headings = [words.text("what-courses-teach")].into_iter().chain(runtimes).collect();
        let mut verdicts = borderless(headings, rows);
        verdicts.set_content_arrangement(ContentArrangement::Dynamic).set_width(WIDTH);
        parts.push(verdicts.trim_fmt());
    }
    if let Some(trace) = TraceSection::of(results, words) {
        parts.extend([unmarked(&trace.finding), table(trace.headings, trace.rows)]);
        parts.extend(
            Sweep::by_family(&sweeps)
                .filter_map(|own| words.tell(&findings::what_to_use(own)))
                .map(|advice| unmarked(&advice)),
        );
    }
    parts
}

/// The variants that are `shown` at the largest size, and what else must be said of the `whole`.
fn of_sweep(shown: &Sweep, whole: &Sweep, words: Words) -> String {
    let (rivals, reference) = (shown.largest(), shown.workload.reference());
    let has = |metric: &&Metric| rivals.cases.iter().any(|case| metric.of(case).is_some());
    let count = [ALLOCATIONS, BYTES].into_iter().find(has).into_iter();
    let counts: Vec<&Metric> =
        count.chain(Some(INSTRUCTIONS).filter(|it| has(it) && !has(&TIME))).collect();
    let is_timed = has(&TIME) || counts.is_empty();
    let times = [words.metric(TIME, "frame"), words.fill("column-against", [("name", reference)])];
    let headings = [format!("{}, {}", shown.name(), words.size(rivals.size, shown))].into_iter();
    let headings = headings
        .chain(times.into_iter().filter(|_| is_timed))
        .chain(counts.iter().map(|it| words.metric(it, "frame")));
    let rows = rivals.cases.iter().map(|case| {
        let counts =
            counts.iter().map(|it| it.of(case).map_or(String::new(), |value| it.unit.write(value)));
        let name = if case.failure.is_some() {
            format!("{} ({})", case.id.variant, words.text("failed"))
        } else {
            case.id.variant.clone()
        };
        [name]
            .into_iter()
            .chain(timing(rivals, case, words).into_iter().filter(|_| is_timed))
            .chain(counts)
            .collect()
    });
    let rest = findings::best_of_the_rest(whole, shown);
    let notes = [findings::collections(whole, whole.largest()), rest].into_iter().flatten();
    let notes = notes.map(|it| format!("\n {}", unmarked(&words.say(&it))));
    table(headings.collect(), rows) + &notes.collect::<String>()
}

fn timing(rivals: &Comparison, case: &Case, words: Words) -> [String; 2] {
    if case.dropped_share() > 0.0 {
        return [
            String::new(),
            words
                .fill("cell-dropped", [("percent", &format::number(case.dropped_share() * 100.0))]),
        ];
    }
    let against =
        rivals.verdict(case).zip(rivals.ratio(case)).map(|(verdict, ratio)| match verdict {
            Verdict::Reference => String::new(),
            Verdict::Faster => words
                .say(&finding!("cell-faster", ratio: findings::Value::Ratio(1.0 / ratio.value))),
            Verdict::Slower => {
                words.say(&finding!("cell-slower", ratio: findings::Value::Ratio(ratio.value)))
            }
            Verdict::Same => words.text("level"),
            Verdict::Undecided => words.text("too-close"),
        });
    [rivals.time(case).map(|it| format::time(it.value)), against].map(Option::unwrap_or_default)
}

/// Every heap figure of every case.
pub fn heap(cases: &[Case]) -> String {
    let rows = cases.iter().map(|case| {
        let figures =
            Metric::of_the_heap().map(|it| it.of(case).map_or("n/a".into(), format::number));
        [case.id.to_string()].into_iter().chain(figures).collect()
    });
    let headings = Metric::of_the_heap().map(|it| it.key.replace('_', " "));
    table(["case".into()].into_iter().chain(headings).collect(), rows)
}
