//! `results.csv`: a row per case. A cell that was not measured is empty, never 0.

use anyhow::Result;
use patternbench_results::analysis::{Comparison, Metric, TIME, sweeps};
use patternbench_results::{Case, Results};
use patternbench_text::plain;

/// Their order is fixed. Any other metric follows them.
const COLUMNS: &str = "family workload variant size ns_per_frame ratio ratio_low ratio_high verdict \
                       operations_per_frame allocations_per_frame bytes_per_frame setup_allocations \
                       peak_bytes instructions_per_frame checksum ns_low ns_high rounds \
                       worst_frame_ns dropped_share failure name runtime";

pub fn render(results: &Results) -> Result<String> {
    let mut quantities: Vec<&str> = results
        .cases
        .iter()
        .flat_map(|case| case.quantities())
        .map(|q| q.name.as_str())
        .collect();
    quantities.sort_unstable();
    quantities.dedup();

    let more = Metric::all()
        .map(|it| it.key)
        .filter(|key| !COLUMNS.split(' ').any(|it| it == *key));
    let sampled = Metric::all().filter(|it| it.has_interval() && *it != TIME);
    let bounds: Vec<String> = sampled
        .flat_map(|it| ["low", "high"].map(|end| format!("{}_{end}", it.key)))
        .collect();
    let columns: Vec<&str> = COLUMNS
        .split(' ')
        .chain(more)
        .chain(bounds.iter().map(String::as_str))
        .collect();
    let mut writer = csv::Writer::from_writer(Vec::new());
    let own = quantities.iter().map(|name| text(&name.replace(' ', "_")));
    writer.write_record(columns.iter().map(|&it| it.into()).chain(own))?;
    for rivals in sweeps(results).iter().flat_map(|sweep| &sweep.comparisons) {
        for case in &rivals.cases {
            let own = quantities.iter().map(|name| number(case.quantity(name)));
            writer.write_record(
                columns
                    .iter()
                    .map(|column| value(column, rivals, case))
                    .chain(own),
            )?;
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

pub fn value(column: &str, rivals: &Comparison, case: &Case) -> String {
    let (id, work, time, ratio) = (
        &case.id,
        case.work.as_ref(),
        || rivals.time(case),
        || rivals.ratio(case),
    );
    match column {
        "name" => text(&id.name()),
        "runtime" => text(&id.runtime.0),
        "family" => text(&id.family),
        "workload" => text(&id.workload),
        "variant" => text(&id.variant),
        "size" => text(&id.size.to_string()),
        "ratio" => number(ratio().map(|it| it.value)),
        "ratio_low" => number(ratio().map(|it| it.low)),
        "ratio_high" => number(ratio().map(|it| it.high)),
        "verdict" => cell(rivals.verdict(case)),
        "operations_per_frame" => number(case.operations_per_iteration()),
        "checksum" => cell(work.and_then(|work| work.checksum)),
        "ns_low" => number(time().map(|it| it.low)),
        "ns_high" => number(time().map(|it| it.high)),
        "rounds" => cell(time().map(|_| case.rounds.len())),
        "dropped_share" => number(work.map(|work| work.dropped_share)),
        "failure" => cell(case.failure.as_deref().map(text)),
        key => {
            let figure = |key| rivals.figure(Metric::named(key)?, case);
            number(match key.rsplit_once('_') {
                Some((key, "low")) => figure(key).map(|it| it.low),
                Some((key, "high")) => figure(key).map(|it| it.high),
                _ => figure(key).map(|it| it.value),
            })
        }
    }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn number(value: Option<f64>) -> String {
    cell(value.map(|value| (value * 1e6).round() / 1e6))
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn text(name: &str) -> String {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{}", if is_formula { "'" } else { "" }, plain(name))
}
