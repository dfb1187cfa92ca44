//! The `[[accept]]` entries that would let a gate pass, ready to paste.

use std::collections::BTreeSet;

use patternbench_results::CaseId;
use serde::Serialize;

use crate::outcome::{Bound, Outcome, Status};
use crate::values::Change;

/// More cases than this are better accepted with a filter.
const MOST_CASES: usize = 40;

/// Where entries go, and what they must name.
#[derive(Clone, Default)]
pub struct AcceptIn {
    /// The gate's file, as the user can open it.
    pub file: String,
    /// The start time of the stored baseline, if there is one.
    pub baseline: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct Entries {
    pub file: String,
    pub text: String,
}

impl Entries {
    /// `None` if nothing that went wrong can be accepted.
    pub fn of(outcome: &Outcome, place: &AcceptIn) -> Option<Self> {
        let mut entries = Vec::new();
        let failed = outcome.with_status(&Status::Failed);
        let rises: Vec<_> = failed
            .filter(|it| matches!(it.bound, Bound::Limit { .. }))
            .collect();
        if !rises.is_empty() {
            let keys: BTreeSet<&str> = rises
                .iter()
                .filter_map(|it| Some(it.metric.limit?.key))
                .collect();
            let ids = rises.iter().map(|check| &check.id).collect();
            entries.push(entry(Change::Regression, ids, keys, place));
        }
        for change in [Change::Removal, Change::Workload, Change::FirstGate] {
            let problems: Vec<_> = outcome
                .problems
                .iter()
                .filter(|it| it.acceptable_as == Some(change))
                .collect();
            if !problems.is_empty() {
                let ids = problems
                    .iter()
                    .filter_map(|problem| problem.id.as_ref())
                    .collect();
                entries.push(entry(change, ids, BTreeSet::new(), place));
            }
        }
        (!entries.is_empty()).then(|| Self {
            file: place.file.clone(),
            text: entries.join("\n\n"),
        })
    }
}

fn entry(
    change: Change,
    ids: BTreeSet<&CaseId>,
    limits: BTreeSet<&str>,
    place: &AcceptIn,
) -> String {
    // A JSON string is a TOML one too, and stays on one line.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let mut lines = vec![
        "[[accept]]".to_owned(),
        format!("change = {}", quoted(change.name())),
    ];
    if !ids.is_empty() {
        let names: Vec<String> = ids
            .iter()
            .take(MOST_CASES)
            .map(|id| quoted(&id.name()))
            .collect();
        lines.push(format!("cases = [{}]", names.join(", ")));
    }
    if ids.len() > MOST_CASES {
        lines.push(format!(
            "# Add the other {}, or a filter that takes them all.",
            ids.len() - MOST_CASES
        ));
    }
    if !limits.is_empty() {
        lines.push(format!(
            "metrics = [{}]",
            Vec::from_iter(limits.into_iter().map(quoted)).join(", ")
        ));
    }
    if let Some(started) = place
        .baseline
        .as_ref()
        .filter(|_| change != Change::Removal)
    {
        lines.push(format!("baseline = {}", quoted(started)));
    }
    lines.push("reason = \"Say why this is meant.\"".into());
    lines.join("\n")
}
