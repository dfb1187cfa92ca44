//! Claims and questions in words.

use serde::Serialize;

use super::Words;
use super::figures::anchor;
use crate::analysis::Sweep;
use crate::analysis::findings::{Answered, answered};

/// The two lists stay apart: nobody should be shown refuting what no teacher said.
#[derive(Serialize)]
pub struct Answers {
    pub runtimes: Vec<String>,
    pub claims: Vec<Entry>,
    pub questions: Vec<Entry>,
}

#[derive(Serialize)]
pub struct Entry {
    pub text: String,
    /// A place for each runtime.
    pub replies: Vec<Option<Reply>>,
}

#[derive(Clone, Serialize)]
pub struct Reply {
    runtime: String,
    /// The verdict's id.
    pub kind: &'static str,
    pub verdict: String,
    pub evidence: String,
    pub judged_on: String,
    /// The section with the chart.
    anchor: String,
}

impl Answers {
    pub fn of(sweeps: &[Sweep], words: Words) -> Self {
        let runtimes = Sweep::runtimes(sweeps);
        let names: Vec<String> = runtimes
            .iter()
            .map(|it| if it.is_rust() { "Rust".into() } else { format!("C# ({})", it.0) })
            .collect();
        let (mut claims, mut questions) = (Vec::<Entry>::new(), Vec::new());
        for Answered { claim, verdict, is_partial, evidence, judged_on, sweep } in
            Sweep::by_family(sweeps).flat_map(answered)
        {
            let (list, text) = (
                if judged_on.is_empty() { &mut questions } else { &mut claims },
                words.phrase(&claim.text),
            );
            let row = list.iter().position(|it| it.text == text).unwrap_or_else(|| {
                list.push(Entry { text, replies: vec![None; runtimes.len()] });
                list.len() - 1
            });
            let column = runtimes.iter().position(|it| *it == sweep.runtime).unwrap_or(0);
            let (said, judged_on) = (
                words.say(&verdict),
                judged_on.iter().map(|it| words.say(it)).collect::<Vec<_>>().join("; "),
            );
            list[row].replies[column] = Some(Reply {
                runtime: names[column].clone(),
                kind: verdict.message,
                verdict: if is_partial {
                    words.fill("in-part", [("verdict", &said)])
                } else {
                    said
                },
                evidence: words.tell(&evidence).unwrap_or_default(),
                judged_on,
                anchor: anchor(sweeps, sweep),
            });
        }
        Self { runtimes: names, claims, questions }
    }
}
