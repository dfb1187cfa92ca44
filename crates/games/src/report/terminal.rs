//! The summary that a run of a game suite prints.

use patternbench_report::Words;
use patternbench_report::terminal::{join_summary, table, wrapped_table};
use patternbench_results::analysis::{
    ALLOCATIONS, BYTES, Comparison, INSTRUCTIONS, Metric, Sweep, TIME, Verdict, sweeps,
};
use patternbench_results::{Case, Results};
use patternbench_text::{format, unmarked};

use super::answers::Answers;
use super::trace::TraceSection;
use crate::analysis::{featured_or_all, headline_sweeps};
use crate::findings::{self, Value, finding};
use crate::sentences::Sentences;

/// A run of more workloads than this is summed up by one workload of each family.
const MOST_SHOWN: usize = 3;

pub fn summary(results: &Results, words: Words) -> String {
    let sweeps = sweeps(results);
    let mut parts = Vec::new();
    if sweeps.len() <= MOST_SHOWN {
        parts.extend(
            sweeps
                .iter()
                .map(|sweep| workload_summary(sweep, sweep, words)),
        );
    } else {
        for whole in headline_sweeps(&sweeps) {
            parts.push(workload_summary(&featured_or_all(whole), whole, words));
        }
    }
    parts.extend(claims_table(&sweeps, words));
    if let Some(trace) = TraceSection::of(results, words) {
        parts.push(unmarked(&trace.finding));
        let unmarked_row = |row: Vec<String>| row.iter().map(|cell| unmarked(cell)).collect();
        parts.push(table(
            trace.headings,
            trace.rows.into_iter().map(unmarked_row),
        ));
        for family in Sweep::by_family(&sweeps) {
            let recommendation = findings::recommend(family);
            let mut sentences = Vec::from_iter(recommendation.sentence);
            sentences.extend(recommendation.notes);
            parts.extend(words.paragraph(&sentences).as_deref().map(unmarked));
        }
    }
    join_summary(parts, results, words)
}

/// The verdict on each taught claim in each runtime, if any claim was judged.
fn claims_table(sweeps: &[Sweep], words: Words) -> Option<String> {
    let answers = Answers::of(sweeps, words);
    if answers.claims.is_empty() {
        return None;
    }
    let mut headings = vec![words.text("what-courses-teach")];
    headings.extend(answers.runtimes);
    let mut rows = Vec::new();
    for claim in answers.claims {
        let mut row = vec![unmarked(&claim.text)];
        row.extend(claim.replies.into_iter().map(|reply| {
            reply
                .map(|reply| unmarked(&reply.verdict))
                .unwrap_or_default()
        }));
        rows.push(row);
    }
    Some(wrapped_table(headings, rows))
}

/// A table of the variants that are `shown`, and then what else must be said of the `whole`
/// workload.
fn workload_summary(shown: &Sweep, whole: &Sweep, words: Words) -> String {
    let mut text = rivals_table(shown, words);
    let mut notes = findings::collections(whole, whole.largest());
    notes.extend(findings::best_of_the_rest(whole, shown));
    for note in &notes {
        text += &format!("\n {}", unmarked(&words.sentence(note)));
    }
    text
}

/// The variants at the largest size, with their times and one measure of their garbage.
fn rivals_table(sweep: &Sweep, words: Words) -> String {
    let rivals = sweep.largest();
    let was_measured = |metric: &Metric| rivals.cases.iter().any(|case| metric.of(case).is_some());
    let mut counts = Vec::from_iter(
        [ALLOCATIONS, BYTES]
            .into_iter()
            .find(|metric| was_measured(metric)),
    );
    if was_measured(INSTRUCTIONS) && !was_measured(TIME) {
        counts.push(INSTRUCTIONS);
    }
    let shows_times = was_measured(TIME) || counts.is_empty();

    let mut headings = vec![format!(
        "{}, {}",
        sweep.name(),
        words.size(rivals.size, sweep)
    )];
    if shows_times {
        headings.push(words.metric(TIME, sweep.terms));
        headings.push(words.fill("column-against", [("name", sweep.workload.first_variant())]));
    }
    headings.extend(
        counts
            .iter()
            .map(|metric| words.metric(metric, sweep.terms)),
    );

    let mut rows = Vec::new();
    for case in &rivals.cases {
        let mut row = vec![case.id.variant.clone()];
        if case.failure.is_some() {
            row[0] += &format!(" ({})", words.text("failed"));
        }
        if shows_times {
            row.extend(time_cells(rivals, case, words));
        }
        for metric in &counts {
            row.push(
                metric
                    .of(case)
                    .map(|value| metric.unit.write(value))
                    .unwrap_or_default(),
            );
        }
        rows.push(row);
    }
    table(headings, rows)
}

/// A case's time, and how that compares with the reference's.
fn time_cells(rivals: &Comparison, case: &Case, words: Words) -> [String; 2] {
    if case.dropped_share() > 0.0 {
        let percent = format::number(case.dropped_share() * 100.0);
        return [
            String::new(),
            words.fill("cell-dropped", [("percent", &percent)]),
        ];
    }
    let time = rivals.time(case).map(|time| format::time(time.value));
    [
        time.unwrap_or_default(),
        against_the_reference(rivals, case, words).unwrap_or_default(),
    ]
}

fn against_the_reference(rivals: &Comparison, case: &Case, words: Words) -> Option<String> {
    let ratio = rivals.ratio_to_reference(case)?.value;
    Some(match rivals.verdict(case)? {
        Verdict::Reference => String::new(),
        Verdict::Faster => {
            words.sentence(&finding!("cell-faster", ratio: Value::Ratio(1.0 / ratio)))
        }
        Verdict::Slower => words.sentence(&finding!("cell-slower", ratio: Value::Ratio(ratio))),
        Verdict::Same => words.text("level"),
        Verdict::Undecided => words.text("too-close"),
    })
}
