//! `results.csv`: a row per case. A cell that was not measured is empty, never 0.

use anyhow::Result;

use super::text::plain;
use crate::analysis::{FrameProfile, sweeps};
use crate::results::Results;

pub fn render(results: &Results) -> Result<String> {
    let mut quantities: Vec<&str> =
        results.cases.iter().flat_map(|case| case.quantities()).map(|q| q.name.as_str()).collect();
    quantities.sort_unstable();
    quantities.dedup();

    let mut writer = csv::Writer::from_writer(Vec::new());
    let fixed = "family workload variant size ns_per_frame ratio ratio_low ratio_high verdict \
                 operations_per_frame allocations_per_frame bytes_per_frame setup_allocations \
                 peak_bytes instructions_per_frame checksum ns_low ns_high rounds \
                 worst_frame_ns dropped_share failure";
    let own = quantities.iter().map(|name| text(&name.replace(' ', "_")));
    writer.write_record(fixed.split(' ').map(String::from).chain(own))?;
    for comparison in sweeps(results).iter().flat_map(|sweep| &sweep.comparisons) {
        for case in &comparison.cases {
            let (id, time, ratio) = (&case.id, comparison.time(case), comparison.ratio(case));
            let fixed = [
                text(&id.family),
                text(&id.workload),
                text(&id.variant),
                id.size.to_string(),
                number(time.map(|time| time.value)),
                number(ratio.map(|ratio| ratio.value)),
                number(ratio.map(|ratio| ratio.low)),
                number(ratio.map(|ratio| ratio.high)),
                cell(comparison.verdict(case)),
                number(case.operations_per_frame()),
                number(case.allocations_per_frame()),
                number(case.bytes_per_frame()),
                cell(case.heap.as_ref().map(|heap| heap.setup_allocations)),
                number(case.peak_bytes()),
                number(case.instructions_per_frame()),
                cell(case.work.as_ref().map(|work| work.checksum)),
                number(time.map(|time| time.low)),
                number(time.map(|time| time.high)),
                cell(time.map(|_| case.rounds.len())),
                number(FrameProfile::of(case).and_then(|profile| profile.seen_worst())),
                number(case.work.as_ref().map(|work| work.dropped_share)),
                cell(case.failure.as_deref().map(text)),
            ];
            let own = quantities.iter().map(|name| number(case.quantity(name)));
            writer.write_record(fixed.into_iter().chain(own))?;
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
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
