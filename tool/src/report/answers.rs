//! Claims and questions in words.

use serde::Serialize;

use super::figures::anchor;
use super::words::Language;
use crate::analysis::Sweep;
use crate::analysis::findings::{Answered, answered, on_what_ran};

/// The two lists stay apart: nobody should be shown refuting what no teacher said.
#[derive(Serialize)]
pub struct Answers {
    pub claims: Vec<Entry>,
    pub questions: Vec<Entry>,
}

#[derive(Serialize)]
pub struct Entry {
    pub text: String,
    pub verdict: String,
    pub evidence: String,
    pub judged_on: String,
    /// The section with the chart.
    anchor: String,
    unity: Option<String>,
}

impl Answers {
    pub fn of(sweeps: &[Sweep], words: Language) -> Self {
        let entry = |Answered { claim, verdict, evidence, judged_on, sweep }| Entry {
            text: claim.text.clone(),
            verdict: words.say(&verdict),
            evidence: words.tell(&evidence).unwrap_or_default(),
            judged_on: judged_on.iter().map(|it| words.say(it)).collect::<Vec<_>>().join("; "),
            anchor: anchor(sweeps, sweep),
            unity: words.tell(&on_what_ran(sweep, &claim.in_unity)),
        };
        let all = Sweep::by_family(sweeps).flat_map(answered).map(entry);
        let (questions, claims) = all.partition(|it| it.judged_on.is_empty());
        Self { claims, questions }
    }
}
