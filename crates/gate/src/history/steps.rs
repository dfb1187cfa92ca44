//! The changes from one commit to the next that pass a limit, upwards or downwards.

use patternbench_results::Results;
use patternbench_text::code;

use super::Step;
use crate::outcome::{Outcome, Status};
use crate::{Acceptances, Comparer, Config};

/// The steps, and a sentence for whatever could not be compared or decided.
pub fn steps(old: &Results, new: &Results, config: &Config) -> (Vec<Step>, Vec<String>) {
    // What the gate accepts is a step all the same.
    let nothing = Config::default();
    let accepted = Acceptances::since(&nothing, &nothing);
    let (mut steps, mut doubts) = (Vec::new(), Vec::new());
    for (is_rise, from, to) in [(true, old, new), (false, new, old)] {
        let mut outcome = Outcome::default();
        Comparer {
            old: from,
            new: to,
            config,
            accepted: &accepted,
        }
        .compare(&new.settings.metrics, &mut outcome);
        steps.extend(outcome.with_status(&Status::Failed).map(|check| {
            let (was, is) = if is_rise {
                (check.before(), check.new)
            } else {
                (check.new, check.before())
            };
            Step {
                id: check.id.clone(),
                metric: check.metric,
                was,
                is,
            }
        }));
        doubts.extend(outcome.with_status(&Status::Inconclusive).map(|check| {
            format!(
                "{}: {} may have changed, but chance may explain that",
                code(&check.id.to_string()),
                check.label()
            )
        }));
        for problem in outcome.problems.iter().filter(|_| is_rise) {
            let id = problem
                .id
                .as_ref()
                .map(|id| format!("{}: ", code(&id.to_string())));
            doubts.push(id.unwrap_or_default() + &problem.text);
        }
    }
    (steps, doubts)
}

/// A sentence for each case of one commit that failed, or lacks figures.
pub fn shortfalls(results: &Results) -> Vec<String> {
    let mut sentences = Vec::new();
    for case in &results.cases {
        let id = code(&case.id.to_string());
        sentences.extend(
            case.failure
                .iter()
                .map(|reason| format!("{id} failed: {reason}")),
        );
        for &instrument in &results.settings.metrics {
            if let Some(gap) = case.gap(instrument) {
                sentences.push(format!("{id}: {instrument} not measured: {}", gap.reason));
            }
        }
    }
    sentences
}
