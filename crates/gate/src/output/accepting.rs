//! Writes the `[[accept]]` entries that would let a gate pass, ready to paste into `gate.toml`.

use std::collections::BTreeSet;

use patternbench_results::CaseId;
use serde::Serialize;

use crate::Outcome;
use crate::check::Status;
use crate::config::Change;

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

/// The text of the entries, and the file that it goes into.
#[derive(Clone, Serialize)]
pub struct Entries {
    pub file: String,
    pub text: String,
}

impl Entries {
    /// `None` if nothing that went wrong can be accepted.
    pub fn of(outcome: &Outcome, accept_in: &AcceptIn) -> Option<Self> {
        let entries = [
            Entry::for_regressions(outcome),
            Entry::for_problems(outcome, Change::Removal),
            Entry::for_problems(outcome, Change::Workload),
            Entry::for_problems(outcome, Change::FirstGate),
        ];
        let baseline = accept_in.baseline.as_deref();
        let texts: Vec<String> = entries
            .iter()
            .flatten()
            .map(|entry| entry.to_toml(baseline))
            .collect();
        if texts.is_empty() {
            return None;
        }
        Some(Self {
            file: accept_in.file.clone(),
            text: texts.join("\n\n"),
        })
    }
}

struct Entry<'a> {
    change: Change,
    ids: BTreeSet<&'a CaseId>,
    /// The keys of the limits that were exceeded.
    limits: BTreeSet<&'static str>,
}

impl<'a> Entry<'a> {
    /// A failed budget is not among these, since no entry can accept it.
    fn for_regressions(outcome: &'a Outcome) -> Option<Self> {
        let mut ids = BTreeSet::new();
        let mut limits = BTreeSet::new();
        let stops_the_gate = |status: &Status| {
            *status == Status::Failed || (outcome.strict && *status == Status::Inconclusive)
        };
        let checks = outcome.checks_against_the_old_side();
        for check in checks.filter(|check| stops_the_gate(&check.status)) {
            ids.insert(&check.id);
            if let Some(limit) = check.metric.limit_kind {
                limits.insert(limit.key);
            }
        }
        if ids.is_empty() {
            return None;
        }
        Some(Self {
            change: Change::Regression,
            ids,
            limits,
        })
    }

    fn for_problems(outcome: &'a Outcome, change: Change) -> Option<Self> {
        let problems: Vec<_> = outcome
            .problems
            .iter()
            .filter(|problem| problem.suggested_acceptance == Some(change))
            .collect();
        if problems.is_empty() {
            return None;
        }
        let ids = problems
            .iter()
            .filter_map(|problem| problem.id.as_ref())
            .collect();
        Some(Self {
            change,
            ids,
            limits: BTreeSet::new(),
        })
    }

    fn to_toml(&self, baseline: Option<&str>) -> String {
        let mut lines = vec!["[[accept]]".to_owned()];
        lines.push(format!("change = {}", toml_string(self.change.name())));
        if !self.ids.is_empty() {
            let names = self.ids.iter().take(MOST_CASES).map(|id| id.name());
            lines.push(format!("cases = {}", toml_list(names)));
        }
        if self.ids.len() > MOST_CASES {
            let others = self.ids.len() - MOST_CASES;
            lines.push(format!(
                "# Add the other {others}, or a filter that takes them all."
            ));
        }
        if !self.limits.is_empty() {
            lines.push(format!("metrics = {}", toml_list(self.limits.iter())));
        }
        // A removal is in force against any baseline.
        if let Some(started) = baseline
            && self.change != Change::Removal
        {
            lines.push(format!("baseline = {}", toml_string(started)));
        }
        lines.push("reason = \"Say why this is meant.\"".into());
        lines.join("\n")
    }
}

/// A JSON string is a TOML one too, and stays on one line.
fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn toml_list(items: impl Iterator<Item = impl AsRef<str>>) -> String {
    let strings: Vec<String> = items.map(|item| toml_string(item.as_ref())).collect();
    format!("[{}]", strings.join(", "))
}
