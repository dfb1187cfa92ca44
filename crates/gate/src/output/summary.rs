//! The gate's findings in words, for a pull request and for a terminal.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use patternbench_report::Words;
use patternbench_report::template::Templates;
use patternbench_results::{CaseId, Results};
use patternbench_text::{code, command, list, one_line, plain, unmarked};
use serde::Serialize;

use super::accepting::{AcceptIn, Entries};
use crate::outcome::{Bound, Check, Decision, Outcome, Status};

/// GitHub's limit for a comment is 65,536 characters; a byte count errs on the safe side.
const LONGEST_COMMENT: usize = 65_000;

const TEMPLATES: Templates = Templates(&[("gate.md", include_str!("../templates/gate.md"))]);

#[derive(Clone, Serialize)]
pub struct Summary {
    pub verdict: String,
    scope: String,
    pub(super) problems: Vec<String>,
    pub(super) regressions: Vec<Regression>,
    /// Regressions that did not fit.
    more_regressions: usize,
    /// The entries that would accept what went wrong.
    accepting: Option<Entries>,
    is_over_a_budget: bool,
    notes: Vec<(String, Vec<String>)>,
}

/// Every failed check of one case.
#[derive(Clone, Serialize)]
pub struct Regression {
    pub case: String,
    /// The variant's source file.
    pub file: Option<String>,
    /// The file and line that are most to blame.
    pub place: Option<(String, u32)>,
    rows: Vec<(String, [String; 4])>,
    sentences: Vec<String>,
    causes: Vec<String>,
    reproduction: String,
}

impl Summary {
    /// `repeat` gives the words of the command that gates one case alone.
    pub fn new(
        outcome: &Outcome,
        new: Option<&Results>,
        accept_in: &AcceptIn,
        repeat: impl Fn(&CaseId) -> Vec<String>,
    ) -> Self {
        let mut failed: Vec<&Check> = outcome.with_status(&Status::Failed).collect();
        failed.sort_by_key(|check| &check.id);
        let regression = |checks: &[&Check]| Regression {
            case: checks[0].id.to_string(),
            file: new.and_then(|new| {
                Some(
                    new.catalog
                        .variant(&checks[0].id)?
                        .source
                        .as_ref()?
                        .path
                        .clone(),
                )
            }),
            place: checks
                .iter()
                .find_map(|check| check.site.as_ref())
                .map(|it| (it.file.clone(), it.line)),
            rows: checks
                .iter()
                .map(|check| (check.label(), check.cells()))
                .collect(),
            sentences: checks.iter().map(|check| check.sentence()).collect(),
            causes: checks
                .iter()
                .flat_map(|check| check.causes.clone())
                .collect(),
            reproduction: command(repeat(&checks[0].id)),
        };
        let regressions: Vec<Regression> = failed
            .chunk_by(|a, b| a.id == b.id)
            .map(regression)
            .collect();

        let line = |check: &Check| format!("{}: {}", code(&check.id.to_string()), check.sentence());
        let accepted = outcome
            .checks
            .iter()
            .filter_map(|check| match &check.status {
                Status::Accepted(reason) => Some(format!("{} ({reason})", line(check))),
                _ => None,
            });
        let unsure: Vec<String> = outcome
            .with_status(&Status::Inconclusive)
            .map(line)
            .collect();
        let gaps = outcome
            .gaps
            .iter()
            .map(|it| (Some(&it.id), format!("{}: {}", it.what, it.reason)));
        let mut notes = vec![
            ("Not compared".to_owned(), by_text(gaps)),
            (
                "Inconclusive: past the limit or near it, but chance may explain that".to_owned(),
                unsure,
            ),
            ("Accepted regressions".to_owned(), accepted.collect()),
        ];
        notes.extend(outcome.notes.iter().cloned());
        notes.retain(|(_, items)| !items.is_empty());
        let problems = by_text(
            outcome
                .problems
                .iter()
                .map(|it| (it.id.as_ref(), it.text.clone())),
        );
        Self {
            verdict: verdict(outcome, regressions.len(), problems.len()),
            scope: outcome.scope.clone(),
            accepting: Entries::of(outcome, accept_in),
            is_over_a_budget: failed
                .iter()
                .any(|check| matches!(check.bound, Bound::Budget(_))),
            problems: problems
                .iter()
                .map(|text| format!("{:.2000}", one_line(text)))
                .collect(),
            regressions,
            more_regressions: 0,
            notes,
        }
    }

    /// As much as fits a pull request comment, the verdict first.
    pub fn markdown(&self) -> Result<String> {
        let mut most = 64;
        loop {
            let text = TEMPLATES.fill("gate.md", &self.shortened(most), Words::default())?;
            if text.len() <= LONGEST_COMMENT || most == 0 {
                return Ok(text);
            }
            most /= 2;
        }
    }

    /// Every line starts with a word of ours, so that no name can be taken for a CI command.
    pub fn terminal(&self) -> String {
        let short = self.shortened(40);
        let mut lines = Vec::new();
        for regression in &short.regressions {
            lines.push(format!("regression in {}", plain(&regression.case)));
            lines.extend(regression.details().lines().map(|line| format!("  {line}")));
        }
        lines.extend(
            (short.more_regressions > 0)
                .then(|| format!("and {} more regressions", short.more_regressions)),
        );
        for (heading, items) in &short.notes {
            lines.push(format!("{heading}:"));
            lines.extend(items.iter().map(|item| format!("  - {}", unmarked(item))));
        }
        lines.extend(
            short
                .problems
                .iter()
                .map(|problem| format!("could not check: {}", unmarked(problem))),
        );
        if let Some(Entries { file, text }) = &self.accepting {
            lines.push(format!("If this is meant, add to {}:", plain(file)));
            lines.extend(
                text.lines()
                    .map(|line| format!("  {}", plain(line)).trim_end().to_owned()),
            );
        }
        lines.push(format!("{} {}", self.verdict, unmarked(&self.scope)));
        lines.join("\n").replace('\u{a0}', " ")
    }

    fn shortened(&self, most: usize) -> Self {
        let cut = |items: &[String]| {
            let rest = (items.len() > most).then(|| format!("and {} more", items.len() - most));
            items.iter().take(most).cloned().chain(rest).collect()
        };
        Self {
            verdict: self.verdict.clone(),
            scope: self.scope.clone(),
            accepting: self.accepting.clone().filter(|_| most > 0),
            is_over_a_budget: self.is_over_a_budget,
            problems: cut(&self.problems),
            regressions: self.regressions.iter().take(most).cloned().collect(),
            more_regressions: self.regressions.len().saturating_sub(most),
            notes: self
                .notes
                .iter()
                .map(|(heading, items)| (heading.clone(), cut(items)))
                .collect(),
        }
    }
}

impl Regression {
    /// The figures, the causes and the command, a line each.
    pub fn details(&self) -> String {
        let causes = self
            .causes
            .iter()
            .map(|cause| format!("cause: {}", unmarked(cause)));
        let lines = self
            .sentences
            .iter()
            .cloned()
            .chain(causes)
            .chain(
                self.file
                    .iter()
                    .map(|file| format!("variant: {}", plain(file))),
            )
            .chain([format!("reproduce: {}", self.reproduction)]);
        lines.collect::<Vec<_>>().join("\n")
    }

    pub fn headline(&self) -> &str {
        &self.sentences[0]
    }
}

/// A sentence for each different text, after the cases that it is about.
fn by_text<'a>(items: impl Iterator<Item = (Option<&'a CaseId>, String)>) -> Vec<String> {
    const MOST_NAMED: usize = 10;
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    let mut places = HashMap::new();
    for (id, text) in items {
        let place = *places.entry(text.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((text, Vec::new()));
        }
        groups[place].1.extend(id.map(|id| code(&id.to_string())));
    }
    let sentence = |(text, mut names): (String, Vec<String>)| {
        if names.len() > MOST_NAMED + 1 {
            let rest = names.split_off(MOST_NAMED);
            names.push(format!("{} more", rest.len()));
        }
        if names.is_empty() {
            text
        } else {
            format!("{}: {text}", list(names))
        }
    };
    groups.into_iter().map(sentence).collect()
}

fn verdict(outcome: &Outcome, regressed: usize, problems: usize) -> String {
    let with_a_gap: HashSet<&CaseId> = outcome.gaps.iter().map(|gap| &gap.id).collect();
    let accepted = outcome
        .checks
        .iter()
        .filter(|it| matches!(it.status, Status::Accepted(_)));
    let count = |count: usize, one: &str, many: &str| match count {
        0 => None,
        1 => Some(format!("1 {one}")),
        _ => Some(format!("{count} {many}")),
    };
    let case = outcome.terms.case;
    let counts = [
        count(
            regressed,
            &format!("{case} regressed"),
            &format!("{case}s regressed"),
        ),
        count(problems, "problem was found", "problems were found"),
        count(
            with_a_gap.len(),
            &format!("{case} was not compared in full"),
            &format!("{case}s were not compared in full"),
        ),
        count(accepted.count(), "rise was accepted", "rises were accepted"),
        count(
            outcome.with_status(&Status::Inconclusive).count(),
            "check was inconclusive",
            "checks were inconclusive",
        ),
        count(
            outcome.with_status(&Status::Passed).count(),
            "check passed",
            "checks passed",
        ),
    ];
    let word = match outcome.decision() {
        Decision::Passed => "Gate passed",
        Decision::Regressed => "Gate failed",
        Decision::Broken => "Gate could not check everything",
    };
    let said = match list(counts.into_iter().flatten()) {
        counts if counts.is_empty() => format!("{word}, with nothing compared."),
        counts => format!("{word}: {counts}."),
    };
    outcome.caveats.iter().fold(said, |said, caveat| {
        format!("{said} But {}.", plain(caveat))
    })
}
