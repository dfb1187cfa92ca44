//! The gate's findings in words, for a pull request and for a terminal.

use anyhow::Result;
use serde::Serialize;

use crate::gate::outcome::{Check, Decision, Outcome, Status};
use crate::report::template;
use crate::results::{CaseId, Results};
use crate::text::{code, command, list, plain, unmarked};

/// GitHub's limit for a comment is 65,536 characters; a byte count errs on the safe side.
const LONGEST_COMMENT: usize = 65_000;

#[derive(Clone, Serialize)]
pub struct Summary {
    pub verdict: String,
    scope: String,
    pub(super) problems: Vec<String>,
    pub(super) regressions: Vec<Regression>,
    /// Regressions that did not fit.
    more_regressions: usize,
    notes: Vec<(&'static str, Vec<String>)>,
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
        repeat: impl Fn(&CaseId) -> Vec<String>,
    ) -> Self {
        let mut failed: Vec<&Check> = outcome.with_status(&Status::Failed).collect();
        failed.sort_by_key(|check| &check.id);
        let regression = |checks: &[&Check]| Regression {
            case: checks[0].id.to_string(),
            file: new.and_then(|new| {
                Some(new.catalog.variant(&checks[0].id)?.source.as_ref()?.path.clone())
            }),
            place: checks
                .iter()
                .find_map(|check| check.site.as_ref())
                .map(|it| (it.file.clone(), it.line)),
            rows: checks.iter().map(|check| (check.label(), check.cells())).collect(),
            sentences: checks.iter().map(|check| check.sentence()).collect(),
            causes: checks.iter().flat_map(|check| &check.causes).fold(
                Vec::new(),
                |mut causes, cause| {
                    causes.extend((!causes.contains(cause)).then(|| cause.clone()));
                    causes
                },
            ),
            reproduction: command(repeat(&checks[0].id)),
        };
        let regressions: Vec<Regression> =
            failed.chunk_by(|a, b| a.id == b.id).map(regression).collect();

        let line = |check: &Check| format!("{}: {}", code(&check.id.to_string()), check.sentence());
        let accepted = outcome.checks.iter().filter_map(|check| match &check.status {
            Status::Accepted(reason) => Some(format!("{} ({reason})", line(check))),
            _ => None,
        });
        let unsure: Vec<String> = outcome.with_status(&Status::Inconclusive).map(line).collect();
        let mut notes = vec![
            ("Inconclusive: past the limit or near it, but chance may explain that", unsure),
            ("Accepted regressions", accepted.collect()),
        ];
        notes.extend(outcome.notes.iter().cloned());
        notes.retain(|(_, items)| !items.is_empty());
        let problems = outcome.problems.iter().map(|problem| match &problem.id {
            Some(id) => format!("{}: {}", code(&id.to_string()), problem.text),
            None => problem.text.clone(),
        });
        Self {
            verdict: verdict(outcome, regressions.len()),
            scope: outcome.scope.clone(),
            problems: problems
                .map(|text| {
                    format!("{:.2000}", text.split_whitespace().collect::<Vec<_>>().join(" "))
                })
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
            let text = template::render("gate.md", &self.shortened(most))?;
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
            short.problems.iter().map(|problem| format!("could not check: {}", unmarked(problem))),
        );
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
            problems: cut(&self.problems),
            regressions: self.regressions.iter().take(most).cloned().collect(),
            more_regressions: self.regressions.len().saturating_sub(most),
            notes: self.notes.iter().map(|(heading, items)| (*heading, cut(items))).collect(),
        }
    }
}

impl Regression {
    /// The figures, the causes and the command, a line each.
    pub fn details(&self) -> String {
        let causes = self.causes.iter().map(|cause| format!("cause: {}", unmarked(cause)));
        let lines = self
            .sentences
            .iter()
            .cloned()
            .chain(causes)
            .chain(self.file.iter().map(|file| format!("variant: {}", plain(file))))
            .chain([format!("reproduce: {}", self.reproduction)]);
        lines.collect::<Vec<_>>().join("\n")
    }

    pub fn headline(&self) -> &str {
        &self.sentences[0]
    }
}

fn verdict(outcome: &Outcome, regressed: usize) -> String {
    let count = |count: usize, one: &str, many: &str| match count {
        0 => None,
        1 => Some(format!("1 {one}")),
        _ => Some(format!("{count} {many}")),
    };
    let counts = [
        count(regressed, "case regressed", "cases regressed"),
        count(outcome.problems.len(), "problem was found", "problems were found"),
        count(
            outcome.with_status(&Status::Inconclusive).count(),
            "check was inconclusive",
            "checks were inconclusive",
        ),
        count(outcome.with_status(&Status::Passed).count(), "check passed", "checks passed"),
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
    outcome.caveats.iter().fold(said, |said, caveat| format!("{said} But {}.", plain(caveat)))
}
