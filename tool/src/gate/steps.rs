//! The changes from one commit to the next that pass a limit, upwards or downwards.

use super::outcome::{Outcome, Status};
use super::{Acceptances, Comparer, Config};
use crate::report::history::Step;
use crate::results::Results;
use crate::text::code;

/// The steps, and a sentence for whatever could not be compared or decided.
pub fn steps(old: &Results, new: &Results, config: &Config) -> (Vec<Step>, Vec<String>) {
    // What the gate accepts is a step all the same.
    let nothing = Config::default();
    let accepted = Acceptances::since(&nothing, &nothing);
    let (mut steps, mut doubts) = (Vec::new(), Vec::new());
    for (is_rise, from, to) in [(true, old, new), (false, new, old)] {
        let mut outcome = Outcome::default();
        Comparer { old: from, new: to, config, accepted: &accepted }
            .compare(&new.settings.metrics, &mut outcome);
        steps.extend(outcome.with_status(&Status::Failed).map(|check| {
            let (was, is) =
                if is_rise { (check.before(), check.new) } else { (check.new, check.before()) };
            Step { id: check.id.clone(), metric: check.metric, was, is }
        }));
        doubts.extend(outcome.with_status(&Status::Inconclusive).map(|check| {
            format!(
                "{}: {} may have changed, but chance may explain that",
                code(&check.id.to_string()),
                check.label()
            )
        }));
        doubts.extend(outcome.problems.iter().filter(|_| is_rise).map(|problem| {
            let what = problem.text.split(". If that is meant").next().unwrap_or_default();
            problem
                .id
                .as_ref()
                .map_or(what.into(), |id| format!("{}: {what}", code(&id.to_string())))
        }));
    }
    doubts.extend(
        new.failures().map(|(id, reason)| format!("{} failed: {reason}", code(&id.to_string()))),
    );
    (steps, doubts)
}
