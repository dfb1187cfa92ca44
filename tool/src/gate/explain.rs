//! Says where a rise comes from.

use std::collections::{BTreeMap, BTreeSet};

use super::outcome::{Check, Outcome, Status};
use crate::analysis::{C_ALLOCATIONS, Metric, Unit, changed_sites};
use crate::protocol::FRAME_LOOP;
use crate::results::{Case, CaseId, Cause, Instrument, Site, Sites};
use crate::text::code;
use crate::text::format::number;

const MOST_CAUSES: usize = 3;
/// Resolving a backtrace takes a moment, and more failures than this share their causes.
const MOST_PROFILES: usize = 60;

/// The functions whose own instructions grew most.
pub fn grown_functions(old: &Case, new: &Case, step: &str) -> Vec<String> {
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
            (rise, format!("+{} instructions per {step} in {function}{place}", number(rise)))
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

/// A hint for allocations that stop early on, as those of a buffer that grows once do.
pub fn early_growth(case: &Case, metric: &'static Metric) -> Option<String> {
    let heap = case.heap.as_ref().filter(|_| is_per_frame(metric))?;
    let frames = heap.allocating_frames.filter(|first| first.0 * 4 <= heap.frames.0)?;
    Some(format!(
        "all {} allocations fell in the first {frames} of {} frames. If that is growth at the start, give the workload a longer `warm_up`",
        heap.allocations?, heap.frames
    ))
}

/// Gives each case that failed on a count the lines that cost more than they did. Without an old
/// program to ask, it gives the costliest ones.
///
/// `find` gives the lines behind some costs: on the new side, and on the old.
pub fn add_sites(
    outcome: &mut Outcome,
    find: impl Fn(&[(CaseId, Cause)]) -> (Vec<Sites>, Option<Vec<Sites>>),
) {
    let mut seen = BTreeSet::new();
    let is_wanted = |check: &&mut Check| {
        check.status == Status::Failed
            && check.metric.instrument != Instrument::Time
            && seen.insert((check.id.clone(), check.metric.instrument))
    };
    let checks: Vec<&mut Check> =
        outcome.checks.iter_mut().filter(is_wanted).take(MOST_PROFILES).collect();
    let (new, old) = find(&Vec::from_iter(checks.iter().map(|it| (it.id.clone(), cause_of(it).0))));
    let mut old = old.into_iter().flatten();
    for (check, new) in checks.into_iter().zip(new) {
        match (new, old.next().and_then(Result::ok)) {
            (Ok(after), before) => blame(check, after, before),
            (Err(error), _) => check.causes.push(format!("no line was found: {error:#}")),
        }
    }
}

/// What lines are blamed for when a check fails, and its unit.
fn cause_of(check: &Check) -> (Cause, String) {
    match (check.metric.instrument, check.metric.unit, is_per_frame(check.metric)) {
        _ if check.metric == C_ALLOCATIONS => {
            (Cause::CAllocations, format!("C allocations per {}", check.step))
        }
        (Instrument::Instructions, ..) => {
            (Cause::Instructions, format!("instructions per {}", check.step))
        }
        (_, Unit::Count, true) => (Cause::Allocations, format!("allocations per {}", check.step)),
        (_, Unit::Count, false) => (Cause::AllocationsWithSetUp, "allocations".into()),
        (.., true) => (Cause::Bytes, format!("bytes per {}", check.step)),
        (.., false) => (Cause::BytesHeld, "bytes held".into()),
    }
}

fn blame(check: &mut Check, after: Vec<Site>, before: Option<Vec<Site>>) {
    let (cause, unit) = cause_of(check);
    let mut grown = before.map(|before| changed_sites(&before, &after)).unwrap_or_default();
    grown.retain(|site| site.amount > 0.0);
    if cause == Cause::Instructions && !grown.is_empty() {
        // Lines say more than the functions that stored results can name.
        check.causes.clear();
    }
    // What is lost only when the variant is dropped shows no growth while it lives.
    let (sign, sites) = if grown.is_empty() { ("now ", after) } else { ("+", grown) };
    let largest = sites.first().map_or(0.0, |site| site.amount);
    check.causes.extend(
        sites.iter().filter(|site| site.amount > largest / 20.0).take(MOST_CAUSES).map(|site| {
            format!(
                "{sign}{} {unit} at {} in {}",
                number(site.amount),
                code(&format!("{}:{}", site.file, site.line)),
                code(&site.function)
            )
        }),
    );
    check.site = sites.into_iter().next().filter(|_| sign == "+" || cause != Cause::Instructions);
}
