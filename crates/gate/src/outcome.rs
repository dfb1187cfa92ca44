//! What a gate found.

use std::collections::{BTreeMap, BTreeSet};

use patternbench_results::analysis::{Estimate, Metric, Unit};
use patternbench_results::{CaseId, Instrument, Site, Terms};
use patternbench_text::{format, list};

use crate::values::{Change, Percent};

#[derive(Default)]
pub struct Outcome {
    /// What its sentences call a case.
    pub terms: Terms,
    /// What was compared with what, in a sentence.
    pub scope: String,
    pub checks: Vec<Check>,
    /// What could not be checked. Any of these makes the gate exit 2.
    pub problems: Vec<Problem>,
    /// What was not compared, since the case cannot have the figure.
    pub gaps: Vec<NotCompared>,
    /// What a reviewer should know, by heading.
    pub notes: Vec<(String, Vec<String>)>,
    /// What the verdict cannot vouch for, each to follow "but".
    pub caveats: Vec<String>,
    /// An inconclusive check, a gap or a caveat counts as a problem.
    pub strict: bool,
}

/// One metric of one case, held to one rule.
pub struct Check {
    pub id: CaseId,
    pub metric: &'static Metric,
    pub terms: Terms,
    pub bound: Bound,
    pub new: f64,
    pub status: Status,
    /// Where the rise comes from.
    pub causes: Vec<String>,
    /// The line that is most to blame.
    pub site: Option<Site>,
}

pub enum Bound {
    Budget(f64),
    /// `ratio` is new over old. Only a time's has an interval of any width.
    Limit {
        old: f64,
        ratio: Estimate,
        limit: Percent,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Passed,
    Failed,
    Accepted(String),
    Inconclusive,
}

pub struct Problem {
    pub id: Option<CaseId>,
    pub text: String,
    /// The kind of `[[accept]]` that would settle it.
    pub acceptable_as: Option<Change>,
}

pub struct NotCompared {
    pub id: CaseId,
    /// An instrument, or the one metric of it that is missing.
    pub what: String,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Passed,
    Regressed,
    Broken,
}

impl Outcome {
    pub fn decision(&self) -> Decision {
        let is_unsure = self.strict
            && (!self.caveats.is_empty()
                || !self.gaps.is_empty()
                || self.with_status(&Status::Inconclusive).next().is_some());
        if !self.problems.is_empty() {
            Decision::Broken
        } else if self.with_status(&Status::Failed).next().is_some() {
            Decision::Regressed
        } else if is_unsure {
            Decision::Broken
        } else {
            Decision::Passed
        }
    }

    pub fn with_status<'a>(&'a self, status: &'a Status) -> impl Iterator<Item = &'a Check> {
        self.checks
            .iter()
            .filter(move |check| check.status == *status)
    }

    /// The checks that held a case to an old figure.
    pub fn comparisons(&self) -> impl Iterator<Item = &Check> {
        self.checks
            .iter()
            .filter(|check| matches!(check.bound, Bound::Limit { .. }))
    }

    /// What those were of, in words: "time and allocations of 6 cases, and instructions of 4 cases".
    pub fn compared(&self) -> String {
        let mut by_count = BTreeMap::<usize, Vec<String>>::new();
        for instrument in Instrument::ALL {
            let checks = self
                .comparisons()
                .filter(|check| check.metric.instrument == instrument);
            let cases: BTreeSet<&CaseId> = checks.map(|check| &check.id).collect();
            by_count
                .entry(cases.len())
                .or_default()
                .push(instrument.to_string());
        }
        by_count.remove(&0);
        let phrase = |(count, names): (usize, Vec<String>)| {
            format!("{} of {}", list(names), self.terms.count_cases(count))
        };
        let phrases: Vec<String> = by_count.into_iter().rev().map(phrase).collect();
        if phrases.is_empty() {
            "nothing".into()
        } else {
            phrases.join(", and ")
        }
    }

    pub fn failed_on_the_heap(&self) -> bool {
        self.with_status(&Status::Failed)
            .any(|check| check.metric.instrument == Instrument::Allocations)
    }

    /// Passes every sentence that may quote a path through `edit`.
    pub fn reword(&mut self, edit: impl Fn(&str) -> String) {
        let texts = (self.problems.iter_mut().map(|problem| &mut problem.text))
            .chain(self.gaps.iter_mut().map(|gap| &mut gap.reason))
            .chain(self.checks.iter_mut().flat_map(|check| &mut check.causes))
            .chain(self.notes.iter_mut().flat_map(|(_, items)| items));
        texts.for_each(|text| *text = edit(text));
    }

    pub fn problem(&mut self, id: Option<&CaseId>, text: impl Into<String>) {
        self.problems.push(Problem {
            id: id.cloned(),
            text: text.into(),
            acceptable_as: None,
        });
    }

    /// A problem that the team may mean to cause.
    pub fn unaccepted(&mut self, change: Change, id: Option<&CaseId>, text: impl Into<String>) {
        let acceptable_as = Some(change);
        self.problems.push(Problem {
            id: id.cloned(),
            text: text.into(),
            acceptable_as,
        });
    }

    pub fn note(&mut self, heading: &str, items: impl IntoIterator<Item = String>) {
        for item in items {
            match self.notes.iter_mut().find(|(known, _)| *known == heading) {
                Some((_, items)) => items.push(item),
                None => self.notes.push((heading.into(), vec![item])),
            }
        }
    }
}

impl Check {
    pub fn label(&self) -> String {
        self.metric.label(self.terms)
    }

    /// What the new value is set against: the old one, or the budget.
    pub fn before(&self) -> f64 {
        match self.bound {
            Bound::Budget(amount) | Bound::Limit { old: amount, .. } => amount,
        }
    }

    /// New over old, or over the budget. It is infinite for a rise from 0.
    pub fn factor(&self) -> f64 {
        match self.bound {
            Bound::Budget(amount) => factor(amount, self.new),
            Bound::Limit { ratio, .. } => ratio.value,
        }
    }

    /// Old, new, change and limit, as they are shown.
    pub fn cells(&self) -> [String; 4] {
        let percent = |factor: f64| {
            format!(
                "{}{}%",
                if factor < 1.0 { "-" } else { "+" },
                format::number((factor - 1.0).abs() * 100.0)
            )
        };
        let [before, new] = match [self.before(), self.new] {
            both if self.status == Status::Failed => write_apart(self.metric, both),
            both => both.map(|value| write(self.metric, value)),
        };
        match self.bound {
            Bound::Budget(_) => [
                "–".into(),
                new,
                "over budget".into(),
                format!("at most {before}"),
            ],
            Bound::Limit { ratio, limit, .. } => {
                let change = if ratio.value.is_infinite() {
                    "up from 0".into()
                } else if ratio.low < ratio.high {
                    format!(
                        "{} ({} to {})",
                        percent(ratio.value),
                        percent(ratio.low),
                        percent(ratio.high)
                    )
                } else {
                    percent(ratio.value)
                };
                [
                    before,
                    new,
                    change,
                    if limit.0 == 0.0 {
                        "no rise".into()
                    } else {
                        format!("+{limit}")
                    },
                ]
            }
        }
    }

    /// The same in a line.
    pub fn sentence(&self) -> String {
        let ([old, new, change, limit], what) = (self.cells(), self.label());
        match self.bound {
            Bound::Budget(_) => format!("{what}: {new}; budget: {limit}"),
            Bound::Limit { .. } => format!("{what}: {old} to {new}, {change}; limit: {limit}"),
        }
    }
}

/// A value, with enough digits that one allocation in hundreds of iterations still shows.
pub fn write(metric: &Metric, value: f64) -> String {
    match metric.unit {
        Unit::Nanos | Unit::Bytes => metric.unit.write(value),
        Unit::Count if (1.0..1000.0).contains(&value) => {
            ((value * 1000.0).round() / 1000.0).to_string()
        }
        Unit::Count => format::number(value),
    }
}

/// Two values that differ, with enough digits to show it.
pub fn write_apart(metric: &Metric, values: [f64; 2]) -> [String; 2] {
    let rounded = values.map(|value| write(metric, value));
    if rounded[0] != rounded[1] {
        return rounded;
    }
    let unit = match metric.unit {
        Unit::Nanos => "\u{a0}ns",
        Unit::Bytes => "\u{a0}B",
        Unit::Count => "",
    };
    let round_to = |scale: f64| values.map(|value| (value * scale).round() / scale);
    let mut rounded = [1.0, 1e1, 1e2, 1e3].map(round_to).into_iter();
    let shortest = rounded
        .find(|[low, high]| low != high)
        .unwrap_or(round_to(1e4));
    shortest.map(|value| format!("{value}{unit}"))
}

/// `new / old`, where 0 to 0 is no change.
pub fn factor(old: f64, new: f64) -> f64 {
    if old == new { 1.0 } else { new / old }
}
