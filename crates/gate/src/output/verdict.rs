//! The line that heads a gate's summary, such as "Gate failed: 1 case regressed and 35 checks
//! passed."

use std::collections::HashSet;

use patternbench_results::CaseId;
use patternbench_text::{list, plain};

use crate::check::Status;
use crate::{Decision, Outcome};

/// `regressed` and `problems` are counted as the summary lists them: by case, and by text.
pub fn verdict(outcome: &Outcome, regressed: usize, problems: usize) -> String {
    let decision = match outcome.decision() {
        Decision::Passed => "Gate passed",
        Decision::Failed => "Gate failed",
        Decision::CouldNotCheck => "Gate could not check everything",
    };
    let tally = tally(outcome, regressed, problems);
    let reach = reach(outcome);
    let mut text = match (tally.is_empty(), reach) {
        (true, None) => format!("{decision}, with nothing compared."),
        (true, Some(reach)) => format!("{decision}: the change reaches {reach}."),
        (false, None) => format!("{decision}: {}.", list(tally)),
        (false, Some(reach)) => format!("{decision}: {}. The change reaches {reach}.", list(tally)),
    };
    for caveat in &outcome.caveats {
        text += &format!(" But {}.", plain(caveat));
    }
    text
}

/// Such as "2 of 39 benchmarks", if the gate could tell which are unchanged.
fn reach(outcome: &Outcome) -> Option<String> {
    let reached = outcome.reached?;
    let selected = outcome.terms.count_cases(reached + outcome.unchanged.len());
    Some(format!("{reached} of {selected}"))
}

/// A phrase for each kind of finding that there is, the worst first.
fn tally(outcome: &Outcome, regressed: usize, problems: usize) -> Vec<String> {
    let not_compared: HashSet<&CaseId> = outcome
        .not_compared
        .iter()
        .map(|figure| &figure.id)
        .collect();
    let accepted = outcome
        .checks
        .iter()
        .filter(|check| matches!(check.status, Status::Accepted(_)));
    let inconclusive = outcome.with_status(&Status::Inconclusive);
    let passed = outcome.with_status(&Status::Passed);

    let mut phrases = Vec::new();
    let mut add = |count: usize, singular: &str, plural: &str| match count {
        0 => {}
        1 => phrases.push(format!("1 {singular}")),
        _ => phrases.push(format!("{count} {plural}")),
    };
    let case = outcome.terms.case;
    add(
        regressed,
        &format!("{case} regressed"),
        &format!("{case}s regressed"),
    );
    add(problems, "problem was found", "problems were found");
    add(
        not_compared.len(),
        &format!("{case} was not compared in full"),
        &format!("{case}s were not compared in full"),
    );
    add(accepted.count(), "rise was accepted", "rises were accepted");
    add(
        inconclusive.count(),
        "check was inconclusive",
        "checks were inconclusive",
    );
    add(passed.count(), "check passed", "checks passed");
    phrases
}
