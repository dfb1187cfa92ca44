//! Says where a rise comes from.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::outcome::{Check, Outcome, Status};
use crate::analysis::{Metric, Unit};
use crate::protocol::FRAME_LOOP;
use crate::results::{CallSite, Case, CaseId, Instrument};
use crate::text::code;
use crate::text::format::number;

const MOST_CAUSES: usize = 3;
/// Resolving a backtrace takes a moment, and more failures than this share their causes.
const MOST_PROFILES: usize = 60;

/// The functions whose own instructions grew most.
pub fn grown_functions(old: &Case, new: &Case) -> Vec<String> {
    let mut growth = BTreeMap::<&str, BTreeMap<&str, f64>>::new();
    for (case, sign) in [(old, -1.0), (new, 1.0)] {
        for (count, cost) in case
            .instructions
            .iter()
            .flat_map(|count| count.functions.iter().map(move |f| (count, f)))
        {
            let files = growth.entry(&cost.function).or_default();
            *files.entry(&cost.file).or_default() += sign * count.frames.average(cost.instructions);
        }
    }
    let mut grown: Vec<(f64, String)> = (growth.into_iter())
        .map(|(function, files)| {
            let rise: f64 = files.values().sum();
            // Code is often inlined into its caller, and then the file says more than the function.
            let file = files
                .iter()
                .filter(|(_, own)| **own > rise / 2.0)
                .max_by(|a, b| a.1.total_cmp(b.1));
            let place = file
                .map(|(file, rise)| format!(" (+{} in code from {})", number(*rise), code(file)))
                .unwrap_or_default();
            let function = if function.ends_with(FRAME_LOOP) {
                "the frame, into which the variant is inlined".into()
            } else {
                code(function)
            };
            (rise, format!("+{} instructions a frame in {function}{place}", number(rise)))
        })
        .collect();
    grown.sort_by(|a, b| b.0.total_cmp(&a.0));
    let largest = grown.first().map_or(0.0, |(rise, _)| *rise);
    grown
        .into_iter()
        .filter(|(rise, _)| *rise > largest / 20.0)
        .take(MOST_CAUSES)
        .map(|(_, text)| text)
        .collect()
}

fn is_per_frame(metric: &Metric) -> bool {
    metric.instrument == Instrument::Allocations && metric.key.ends_with("_per_frame")
}

/// Finds where a case allocates, with its set-up or without.
pub type Sites<'a> = &'a (dyn Fn(&CaseId, bool) -> anyhow::Result<Vec<CallSite>> + Sync);

/// A hint for allocations that stop early on, as those of a buffer that grows once do.
pub fn early_growth(case: &Case, metric: &'static Metric) -> Option<String> {
    let heap = case.heap.as_ref().filter(|_| is_per_frame(metric))?;
    let frames = heap.allocating_frames.filter(|first| first.0 * 4 <= heap.frames.0)?;
    Some(format!(
        "all {} allocations fell in the first {frames} of {} frames. If that is growth at the start, give the workload a longer `warm_up`",
        heap.allocations?, heap.frames
    ))
}

/// Gives each case that failed on the heap the call sites that allocate more than they did.
/// Without an old program to ask, it gives the busiest ones.
pub fn add_call_sites(outcome: &mut Outcome, new: Sites, old: Sites) {
    let mut seen: Vec<CaseId> = Vec::new();
    let is_first_of_its_case = |check: &&mut Check| {
        let is_first = check.status == Status::Failed
            && check.metric.instrument == Instrument::Allocations
            && !seen.contains(&check.id);
        seen.extend(is_first.then(|| check.id.clone()));
        is_first
    };
    let checks: Vec<&mut Check> =
        outcome.checks.iter_mut().filter(is_first_of_its_case).take(MOST_PROFILES).collect();
    checks.into_par_iter().for_each(|check| {
        let with_set_up = !is_per_frame(check.metric);
        let before = old(&check.id, with_set_up).unwrap_or_default();
        check.causes.extend(match new(&check.id, with_set_up) {
            Ok(after) => grown_sites(&before, after, check.metric),
            Err(error) => vec![format!("no call site was found: {error:#}")],
        });
    });
}

fn grown_sites(
    before: &[CallSite],
    mut after: Vec<CallSite>,
    metric: &'static Metric,
) -> Vec<String> {
    let amount = |site: &CallSite| match metric.unit {
        Unit::Count => site.allocations,
        _ if is_per_frame(metric) => site.bytes,
        _ => site.bytes_at_end,
    };
    // By function and not by line, since an edit moves the lines below it.
    let total = |sites: &[CallSite], function: &str| -> u64 {
        sites.iter().filter(|site| site.function == function).map(amount).sum()
    };
    after.sort_by_key(|site| std::cmp::Reverse(amount(site)));
    let grown: Vec<&CallSite> = after
        .iter()
        .filter(|site| total(&after, &site.function) > total(before, &site.function))
        .collect();
    let describe = |site: &CallSite| {
        let (count, bytes) = (number(site.allocations as f64), number(site.bytes as f64));
        format!(
            "{count} allocations of {bytes} bytes in all, at {} in {}",
            code(&site.place),
            code(&site.function)
        )
    };
    // What is lost only when the variant is dropped shows no growth while it lives.
    let shown = if grown.is_empty() { after.iter().collect() } else { grown };
    shown.into_iter().take(MOST_CAUSES).map(describe).collect()
}
