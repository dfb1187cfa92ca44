//! Finds the limits in `gate.toml` that no check was held to.

use std::collections::HashSet;

use patternbench_results::CaseId;
use patternbench_text::list;

use crate::Outcome;
use crate::config::Config;

/// Names the limits that the file sets for `ids` and that no check has used.
pub fn note_unused_limits(ids: &[CaseId], config: &Config, outcome: &mut Outcome) {
    let applied: HashSet<(&CaseId, &str)> = outcome
        .checks_against_the_old_side()
        .filter_map(|check| Some((&check.id, check.metric.limit_kind?.key)))
        .collect();
    let unused = config.unused_limits(ids, |id, key| applied.contains(&(id, key)));
    if !unused.is_empty() {
        let limits = list(unused);
        outcome.note_skipped(format!(
            "these limits, since no such figure was compared: {limits}"
        ));
    }
}
