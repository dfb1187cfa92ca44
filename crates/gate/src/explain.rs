//! Says where a rise comes from.

use std::collections::{BTreeMap, BTreeSet};

use patternbench_results::analysis::{Metric, changed_sites};
use patternbench_results::{Case, CaseId, Catalog, Cause, Instrument, Site, Sites, Terms};
use patternbench_text::code;
use patternbench_text::format::number;

use crate::outcome::{Check, Outcome, Status};

const MOST_CAUSES: usize = 3;
/// Resolving a backtrace takes a moment, and more failures than this share their causes.
const MOST_PROFILES: usize = 60;

/// The functions whose own instructions grew most.
pub fn grown_functions(old: &Case, new: &Case, catalog: &Catalog) -> Vec<String> {
    let iteration = catalog.terms().iteration;
    let mut growth = BTreeMap::<&str, BTreeMap<&str, f64>>::new();
    for (case, sign) in [(old, -1.0), (new, 1.0)] {
        for (count, cost) in case
            .instructions
            .iter()
            .flat_map(|count| count.functions.iter().map(move |f| (count, f)))
        {
            let files = growth.entry(&cost.function).or_default();
            *files.entry(&cost.file).or_default() +=
                sign * count.iterations.average(cost.instructions);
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
            let function = catalog
                .describe_harness_function(function)
                .map_or_else(|| code(function), String::from);
            (
                rise,
                format!(
                    "+{} instructions per {iteration} in {function}{place}",
                    number(rise)
                ),
            )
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

/// A hint for allocations that stop early on, as those of a buffer that grows once do.
pub fn early_growth(case: &Case, metric: &Metric, terms: Terms) -> Option<String> {
    if metric.instrument != Instrument::Allocations || !metric.is_per_iteration() {
        return None;
    }
    let heap = case.heap.as_ref()?;
    let first = heap
        .allocating_iterations
        .filter(|first| first.0 * 4 <= heap.iterations.0)?;
    Some(format!(
        "all {} allocations fell in the first {first} of {} {}s. If that is growth at the start, give the workload a longer `warm_up`",
        heap.allocations?, heap.iterations, terms.iteration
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
            && check.metric.cause.is_some()
            && seen.insert((check.id.clone(), check.metric.instrument))
    };
    let checks: Vec<&mut Check> = outcome
        .checks
        .iter_mut()
        .filter(is_wanted)
        .take(MOST_PROFILES)
        .collect();
    let (new, old) = find(&Vec::from_iter(
        checks.iter().map(|it| (it.id.clone(), cause_of(it).0)),
    ));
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
    let cause = check.metric.cause.expect("only such checks are blamed");
    let unit = match cause {
        Cause::AllocationsWithSetUp => "allocations".into(),
        Cause::BytesHeld => "bytes held".into(),
        _ => check.label(),
    };
    (cause, unit)
}

fn blame(check: &mut Check, after: Vec<Site>, before: Option<Vec<Site>>) {
    let (cause, unit) = cause_of(check);
    let mut grown = before
        .map(|before| changed_sites(&before, &after))
        .unwrap_or_default();
    grown.retain(|site| site.amount > 0.0);
    if cause == Cause::Instructions && !grown.is_empty() {
        // Lines say more than the functions that stored results can name.
        check.causes.clear();
    }
    // What is lost only when the variant is dropped shows no growth while it lives.
    let (sign, sites) = if grown.is_empty() {
        ("now ", after)
    } else {
        ("+", grown)
    };
    let largest = sites.first().map_or(0.0, |site| site.amount);
    check.causes.extend(
        sites
            .iter()
            .filter(|site| site.amount > largest / 20.0)
            .take(MOST_CAUSES)
            .map(|site| {
                format!(
                    "{sign}{} {unit} at {} in {}",
                    number(site.amount),
                    code(&format!("{}:{}", site.file, site.line)),
                    code(&site.function)
                )
            }),
    );
    check.site = sites
        .into_iter()
        .next()
        .filter(|_| sign == "+" || cause != Cause::Instructions);
}
