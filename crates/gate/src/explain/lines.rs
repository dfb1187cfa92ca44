//! Profiles the cases that failed on a count, to find the lines of the user's code to blame.

use std::collections::BTreeSet;

use patternbench_measure::Job;
use patternbench_results::analysis::changed_sites;
use patternbench_results::{CaseId, Cause, Site};
use patternbench_text::code;
use patternbench_text::format::number;

use super::main_causes;
use crate::Outcome;
use crate::check::{Check, Status};

/// Resolving a backtrace takes a moment, and more failures than this share their causes.
const MOST_PROFILES: usize = 60;

/// A failed check, and the cost to profile its case for.
struct Failure<'a> {
    check: &'a mut Check,
    cause: Cause,
}

/// Gives each case that failed on a count the lines that cost more than they did. Without an `old`
/// program to ask, it gives the most expensive lines.
pub fn blame_lines(outcome: &mut Outcome, new: &Job, old: Option<&Job>) {
    let failures = failures_to_profile(outcome);
    let costs: Vec<(CaseId, Cause)> = failures
        .iter()
        .map(|failure| (failure.check.id.clone(), failure.cause))
        .collect();
    let (new_profiles, old_profiles) = rayon::join(
        || new.sites(&costs, None),
        || old.map(|old| old.sites(&costs, None)),
    );

    let mut old_profiles = old_profiles.unwrap_or_default().into_iter();
    for (failure, new_profile) in failures.into_iter().zip(new_profiles) {
        let old_sites = old_profiles.next().and_then(Result::ok);
        match new_profile {
            Ok(new_sites) => blame(failure, old_sites.as_deref(), &new_sites),
            Err(error) => failure
                .check
                .causes
                .push(format!("no line was found: {error:#}")),
        }
    }
}

/// For each case and instrument, the first failed check that lines can be blamed for.
fn failures_to_profile(outcome: &mut Outcome) -> Vec<Failure<'_>> {
    let mut seen = BTreeSet::new();
    let mut failures = Vec::new();
    for check in &mut outcome.checks {
        if check.status == Status::Failed
            && let Some(cause) = check.metric.cause
            && seen.insert((check.id.clone(), check.metric.instrument))
        {
            failures.push(Failure { check, cause });
        }
    }
    failures.truncate(MOST_PROFILES);
    failures
}

fn blame(failure: Failure, old_sites: Option<&[Site]>, new_sites: &[Site]) {
    let Failure { check, cause } = failure;
    let unit = match cause {
        Cause::AllocationsWithSetUp => "allocations".into(),
        Cause::BytesHeld => "bytes held".into(),
        _ => check.label(),
    };
    let mut grown = old_sites
        .map(|old| changed_sites(old, new_sites))
        .unwrap_or_default();
    grown.retain(|site| site.amount > 0.0);

    if grown.is_empty() {
        // A rise need not show in any line: memory that leaks only when the variant is dropped
        // shows no growth while it lives. So the lines that cost most are given.
        check.causes.extend(sentences(new_sites, "now ", &unit));
        if cause != Cause::Instructions {
            check.site = new_sites.first().cloned();
        }
    } else {
        if cause == Cause::Instructions {
            // Lines say more than the functions that the check has named so far.
            check.causes.clear();
        }
        check.causes.extend(sentences(&grown, "+", &unit));
        check.site = grown.first().cloned();
    }
}

/// A sentence for each of the main sites, with `prefix` before its amount.
fn sentences(sites: &[Site], prefix: &str, unit: &str) -> Vec<String> {
    let sentence = |site: &Site| {
        let amount = number(site.amount);
        let place = code(&format!("{}:{}", site.file, site.line));
        format!(
            "{prefix}{amount} {unit} at {place} in {}",
            code(&site.function)
        )
    };
    main_causes(sites, |site| site.amount)
        .map(sentence)
        .collect()
}
