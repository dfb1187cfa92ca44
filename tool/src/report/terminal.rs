//! The summary that a run prints.

use comfy_table::{CellAlignment, Table, presets};

use super::answers::Answers;
use super::benches;
use super::trace::TraceSection;
use super::words::Language;
use crate::analysis::{
    ALLOCATIONS, Comparison, INSTRUCTIONS, Metric, Sweep, Verdict, findings, sweeps, time,
};
use crate::results::{Case, Results};
use crate::text::format;
use crate::text::{plain, unmarked};

/// A borderless table whose first column holds names and whose others hold numbers.
pub fn table(headings: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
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
    table.trim_fmt()
}

pub fn summary(results: &Results, words: Language) -> String {
    if results.catalog.benches_of.is_some() {
        let rows = benches::Rows::of(results.cases.iter());
        return format!("{}\n\n{}", table(rows.headings, rows.rows), benches::KEY)
            .replace('\u{a0}', " ")
            + &rows.marks.iter().map(|it| format!("\n{}", unmarked(it))).collect::<String>();
    }
    let sweeps = sweeps(results);
    let mut parts: Vec<String> = sweeps.iter().map(of_sweep).collect();
    if results.cases.iter().any(|case| time(case).is_some()) {
        parts.push(
            "Time per frame, and its ratio to the first row: - faster, + slower, = the same, \
             ? undecided.\nAllocations and instructions are per frame, at the largest size."
                .into(),
        );
    }
    let families = Sweep::by_family(&sweeps);
    let headlines = families.map(|family| {
        format!(
            "{}: {}",
            plain(&family[0].name()),
            unmarked(&words.tell(&findings::headline(&family[0])).unwrap_or_default())
        )
    });
    parts.push(headlines.collect::<Vec<_>>().join("\n"));
    let claims = Answers::of(&sweeps, words).claims;
    let claims: Vec<String> = claims
        .iter()
        .map(|claim| {
            format!(
                "{:>9}: {} ({})",
                claim.verdict,
                unmarked(&claim.text),
                unmarked(&claim.judged_on)
            )
        })
        .collect();
    parts.extend(
        (!claims.is_empty()).then(|| {
            format!("What courses teach, as it comes out in Rust:\n{}", claims.join("\n"))
        }),
    );
    if let Some(trace) = TraceSection::of(results) {
        parts.extend([unmarked(&trace.finding), table(trace.headings, trace.rows)]);
        parts.extend(words.tell(&findings::what_to_use(&sweeps)).map(|advice| unmarked(&advice)));
    }
    parts.join("\n\n").replace('\u{a0}', " ")
}

fn of_sweep(sweep: &Sweep) -> String {
    let counts = [("allocs", ALLOCATIONS), ("instr", INSTRUCTIONS)];
    let counts =
        counts.iter().filter(|(_, count)| sweep.cases().any(|case| count.of(case).is_some()));
    let shown = sweep.comparisons.iter().filter(|rivals| {
        rivals.cases.iter().any(|case| case.failure.is_some() || time(case).is_some())
    });
    let sizes = shown
        .clone()
        .map(|rivals| rivals.size.place().map_or_else(|| rivals.size.to_string(), format::number));
    let headings = [sweep.workload.size_unit.clone()].into_iter().chain(sizes);
    let headings = headings.chain(counts.clone().map(|(name, _)| (*name).to_owned()));
    let rows = sweep.variants().into_iter().map(|variant| {
        let times =
            shown.clone().map(|rivals| rivals.case(variant).and_then(|case| timing(rivals, case)));
        let largest = sweep.largest().case(variant);
        let counts = counts.clone().map(|(_, count)| count.of(largest?).map(format::short));
        [variant.to_owned()]
            .into_iter()
            .chain(times.chain(counts).map(Option::unwrap_or_default))
            .collect()
    });
    format!("{}\n{}", plain(&sweep.name()), table(headings.collect(), rows))
}

fn timing(rivals: &Comparison, case: &Case) -> Option<String> {
    if case.failure.is_some() {
        return Some("FAILED".into());
    }
    if case.dropped_share() > 0.0 {
        return Some(format!("dropped {}%", format::number(case.dropped_share() * 100.0)));
    }
    let mark = match rivals.verdict(case) {
        Some(Verdict::Faster) => "-",
        Some(Verdict::Slower) => "+",
        Some(Verdict::Same) => "=",
        Some(Verdict::Undecided) => "?",
        Some(Verdict::Reference) | None => " ",
    };
    let ratio = rivals.ratio(case).map(|ratio| format::times(ratio.value)).unwrap_or_default();
    Some(format!("{} {ratio:>7}{mark}", format::time(rivals.time(case)?.value)))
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
