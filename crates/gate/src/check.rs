//! One check of a gate: a figure that was held to a limit or a budget, and how it reads as text.

use patternbench_results::analysis::{Estimate, INSTRUCTIONS, Metric, Unit};
use patternbench_results::{CaseId, SourceLine, Terms};
use patternbench_text::{code, format};

use crate::config::Percent;

/// One metric of one case, held to one bound.
pub struct Check {
    pub id: CaseId,
    pub metric: &'static Metric,
    pub terms: Terms,
    pub bound: Bound,
    /// The new side's figure. For a time it is the old median times the ratio, and not the new
    /// side's own median, which the machine's drift can move.
    pub new: f64,
    pub status: Status,
    /// Whether it has risen or fallen by more than half its limit, and by more than chance can explain.
    pub has_moved: bool,
    /// Sentences that say where a rise comes from.
    pub causes: Vec<String>,
    /// The line that is most to blame.
    pub blamed_line: Option<SourceLine>,
}

/// What a figure was held to.
pub enum Bound {
    Budget(f64),
    Limit {
        /// The old side's figure.
        old: f64,
        /// New over old. Only for a time does its interval have any width.
        ratio: Estimate,
        limit: Percent,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Passed,
    Failed,
    /// It did not pass, but `gate.toml` accepts the rise for this reason.
    Accepted(String),
    /// The evidence proves neither a pass nor a failure. The gate still passes, unless it is strict.
    Inconclusive,
}

/// A check's figures as they are shown.
pub struct Cells {
    pub old: String,
    pub new: String,
    pub change: String,
    pub limit: String,
}

impl Check {
    pub fn label(&self) -> String {
        self.metric.label(self.terms)
    }

    pub fn is_of_a_budget(&self) -> bool {
        matches!(self.bound, Bound::Budget(_))
    }

    /// What the new figure is set against: the old one, or the budget.
    pub fn before(&self) -> f64 {
        match self.bound {
            Bound::Budget(budget) => budget,
            Bound::Limit { old, .. } => old,
        }
    }

    /// New over old, or over the budget. It is infinite for a rise from 0.
    pub fn factor(&self) -> f64 {
        match self.bound {
            Bound::Budget(budget) => factor_from_to(budget, self.new),
            Bound::Limit { ratio, .. } => ratio.value,
        }
    }

    pub fn cells(&self) -> Cells {
        let figures = [self.before(), self.new];
        let [before, new] = if self.status == Status::Failed {
            write_apart(self.metric, figures)
        } else {
            figures.map(|figure| write_figure(self.metric, figure))
        };
        match self.bound {
            Bound::Budget(_) => Cells {
                old: "–".into(),
                new,
                change: "over budget".into(),
                limit: format!("at most {before}"),
            },
            Bound::Limit { ratio, limit, .. } => Cells {
                old: before,
                new,
                change: write_ratio(ratio),
                limit: write_limit(limit),
            },
        }
    }

    /// The metric and its cells, in one line.
    pub fn sentence(&self) -> String {
        let label = self.label();
        let Cells {
            old,
            new,
            change,
            limit,
        } = self.cells();
        match self.bound {
            Bound::Budget(_) => format!("{label}: {new}; budget: {limit}"),
            Bound::Limit { .. } => format!("{label}: {old} to {new}, {change}; limit: {limit}"),
        }
    }

    pub fn sentence_with_case(&self) -> String {
        format!("{}: {}", quoted(&self.id), self.sentence())
    }
}

/// `new / old`, where 0 to 0 is no change.
pub fn factor_from_to(old: f64, new: f64) -> f64 {
    if old == new { 1.0 } else { new / old }
}

/// A case's id, marked as a name for use in a sentence.
pub fn quoted(id: &CaseId) -> String {
    code(&id.to_string())
}

/// A factor as a change: 1.05 is "+5%".
pub fn write_change(factor: f64) -> String {
    let sign = if factor < 1.0 { "-" } else { "+" };
    format!("{sign}{}%", format::number((factor - 1.0).abs() * 100.0))
}

fn write_ratio(ratio: Estimate) -> String {
    if ratio.value.is_infinite() {
        return "up from 0".into();
    }
    let change = write_change(ratio.value);
    if ratio.high.is_infinite() {
        format!("{change} (at least {})", write_change(ratio.low))
    } else if ratio.low < ratio.high {
        format!(
            "{change} ({} to {})",
            write_change(ratio.low),
            write_change(ratio.high)
        )
    } else {
        change
    }
}

fn write_limit(limit: Percent) -> String {
    if limit.0 == 0.0 {
        "no rise".into()
    } else {
        format!("+{limit}")
    }
}

/// A figure, with enough digits that one allocation in hundreds of iterations still shows.
pub fn write_figure(metric: &Metric, figure: f64) -> String {
    match metric.unit {
        Unit::Nanos | Unit::Bytes => metric.unit.write(figure),
        Unit::Count if metric != INSTRUCTIONS && (1.0..1000.0).contains(&figure) => {
            round(figure, 1e3).to_string()
        }
        Unit::Count => format::number(figure),
    }
}

/// Two figures that differ, with enough digits to show it, up to four decimal places.
pub fn write_apart(metric: &Metric, figures: [f64; 2]) -> [String; 2] {
    let as_usual = figures.map(|figure| write_figure(metric, figure));
    if as_usual[0] != as_usual[1] {
        return as_usual;
    }
    let unit = match metric.unit {
        Unit::Nanos => "\u{a0}ns",
        Unit::Bytes => "\u{a0}B",
        Unit::Count => "",
    };
    let shows_the_difference = |&scale: &f64| round(figures[0], scale) != round(figures[1], scale);
    let scale = [1.0, 1e1, 1e2, 1e3]
        .into_iter()
        .find(shows_the_difference)
        .unwrap_or(1e4);
    figures.map(|figure| format!("{}{unit}", round(figure, scale)))
}

/// Rounds to a multiple of `1 / scale`.
fn round(value: f64, scale: f64) -> f64 {
    (value * scale).round() / scale
}
