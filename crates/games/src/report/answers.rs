//! The table of verdicts: a row for each claim or question, and a column for each runtime.

use patternbench_report::Words;
use patternbench_report::gallery::section_id;
use patternbench_results::Runtime;
use patternbench_results::analysis::Sweep;
use serde::Serialize;

use crate::findings::{Answered, answered};
use crate::sentences::Sentences;

#[derive(Serialize)]
pub struct Answers {
    /// The heading of each column.
    pub runtimes: Vec<String>,
    /// What courses teach.
    pub claims: Vec<Entry>,
    /// Our own questions. They are listed apart, so that no teacher is refuted for what they never
    /// said.
    pub questions: Vec<Entry>,
}

/// One claim or question.
#[derive(Serialize)]
pub struct Entry {
    pub text: String,
    /// The reply in each runtime, where that runtime measured what it takes.
    pub replies: Vec<Option<Reply>>,
}

#[derive(Clone, Serialize)]
pub struct Reply {
    runtime: String,
    /// The id of the verdict's message, which the page also uses as a CSS class.
    pub kind: &'static str,
    pub verdict: String,
    pub evidence: String,
    pub judged_on: String,
    /// The HTML id of the section that has the chart.
    section_id: String,
}

impl Answers {
    pub fn of(sweeps: &[Sweep], words: Words) -> Self {
        let runtimes = Sweep::runtimes(sweeps);
        let mut answers = Self {
            runtimes: runtimes.iter().map(|runtime| heading(runtime)).collect(),
            claims: Vec::new(),
            questions: Vec::new(),
        };
        for answer in Sweep::by_family(sweeps).flat_map(answered) {
            let is_question = answer.judged_on.is_empty();
            let entries = if is_question {
                &mut answers.questions
            } else {
                &mut answers.claims
            };
            let entry = find_or_add(entries, words.phrase(&answer.claim.text), runtimes.len());
            let column = runtimes
                .iter()
                .position(|runtime| *runtime == answer.sweep.runtime);
            entry.replies[column.unwrap_or(0)] = Some(Reply::of(&answer, sweeps, words));
        }
        answers
    }
}

fn heading(runtime: &Runtime) -> String {
    if runtime.is_rust() {
        "Rust".into()
    } else {
        format!("C# ({})", runtime.0)
    }
}

fn find_or_add(entries: &mut Vec<Entry>, text: String, columns: usize) -> &mut Entry {
    let row = entries
        .iter()
        .position(|entry| entry.text == text)
        .unwrap_or(entries.len());
    if row == entries.len() {
        entries.push(Entry {
            text,
            replies: vec![None; columns],
        });
    }
    &mut entries[row]
}

impl Reply {
    fn of(answer: &Answered, sweeps: &[Sweep], words: Words) -> Self {
        let mut verdict = words.sentence(&answer.verdict);
        if answer.is_partial {
            verdict = words.fill("in-part", [("verdict", &verdict)]);
        }
        let judged_on: Vec<String> = answer
            .judged_on
            .iter()
            .map(|test| words.sentence(test))
            .collect();
        Self {
            runtime: heading(answer.sweep.runtime),
            kind: answer.verdict.message,
            verdict,
            evidence: words.paragraph(&answer.evidence).unwrap_or_default(),
            judged_on: judged_on.join("; "),
            section_id: section_id(sweeps, answer.sweep),
        }
    }
}
