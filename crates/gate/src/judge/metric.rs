//! Makes the check for one metric of one case, by the rule for a count or the rule for a time.

use patternbench_results::Case;
use patternbench_results::analysis::{Estimate, INSTRUCTIONS, LimitKind, TIME, two_speeds};
use patternbench_text::format;

use super::count::{CountVerdict, judge_count};
use super::time::judge_time;
use super::{Comparer, Figures};
use crate::check::{Bound, Check, Status, quoted};
use crate::config::Percent;
use crate::{Outcome, explain};

/// A ratio below this leaves so much slack in a stored baseline that it should be refreshed.
const LARGE_GAIN: f64 = 0.9;

/// The same loop has taken 1.2 times as long at another address, in every round.
const MOST_BY_PLACEMENT: f64 = 1.25;
/// Instructions that move by more than this factor show that the work itself has changed.
const CHANGE_OF_WORK: f64 = 1.01;

/// What either rule says of a figure.
struct RuleResult {
    status: Status,
    /// New over old.
    ratio: Estimate,
    /// The figure to show for the new side.
    new: f64,
    /// The change is within a count's spread, or may come from where the code lies. So it is not
    /// reported as a change.
    may_be_chance: bool,
}

impl Comparer<'_> {
    /// Adds the check of `figures` to `outcome`. `limit_kind` says which limit applies to them.
    pub(super) fn check_metric(
        &self,
        figures: &Figures,
        limit_kind: LimitKind,
        outcome: &mut Outcome,
    ) {
        let id = &figures.new_case.id;
        let limit = self.config.limit(id, limit_kind);
        let result = if figures.metric == TIME {
            apply_time_rule(figures, limit, outcome)
        } else {
            apply_count_rule(figures, limit, self.new.machine.cores, outcome)
        };
        let mut check = Check {
            id: id.clone(),
            metric: figures.metric,
            terms: self.new.catalog.terms(),
            bound: Bound::Limit {
                old: figures.old.median,
                ratio: result.ratio,
                limit,
            },
            new: result.new,
            status: result.status.clone(),
            causes: Vec::new(),
            has_moved: result.has_moved(limit),
            blamed_line: None,
        };
        if check.status != Status::Passed
            && let Some(reason) =
                self.accepted
                    .reason_if_rise_is_accepted(id, limit_kind, check.factor())
        {
            check.status = Status::Accepted(reason.into());
        }
        if check.status == Status::Failed {
            check.causes = self.causes_of_rise(figures);
        }
        if self.is_old_side_stored && result.is_large_gain(limit) {
            outcome.note(
                "Large gains (store a new baseline, or a later change could undo these and still pass)",
                format!("{}: {}", quoted(id), check.label()),
            );
        }
        outcome.checks.push(check);
    }

    fn causes_of_rise(&self, figures: &Figures) -> Vec<String> {
        let catalog = &self.new.catalog;
        if figures.metric == INSTRUCTIONS {
            explain::grown_functions(figures.old_case, figures.new_case, catalog)
        } else {
            Vec::from_iter(explain::early_growth(
                figures.new_case,
                figures.metric,
                catalog.terms(),
            ))
        }
    }
}

impl RuleResult {
    fn has_moved(&self, limit: Percent) -> bool {
        let half_the_limit = Percent(limit.0 / 2.0).factor();
        let is_clear = self.ratio.low > half_the_limit || self.ratio.high < 1.0 / half_the_limit;
        is_clear && !self.may_be_chance
    }

    /// Whether the ratio is surely below [`LARGE_GAIN`], and so low that a return to the old figure
    /// would exceed the limit.
    fn is_large_gain(&self, limit: Percent) -> bool {
        !self.may_be_chance && self.ratio.high < LARGE_GAIN.min(1.0 / limit.factor())
    }
}

fn apply_count_rule(
    figures: &Figures,
    limit: Percent,
    cores: usize,
    outcome: &mut Outcome,
) -> RuleResult {
    let verdict = judge_count(figures, limit, cores);
    if let CountVerdict::MayBeAnArtefact(cause) = verdict {
        outcome.note(cause, quoted(&figures.new_case.id));
    }
    RuleResult {
        status: verdict.status(),
        ratio: Estimate::exact(figures.factor()),
        new: figures.new.median,
        may_be_chance: figures.new.is_within_the_spread_of(&figures.old),
    }
}

fn apply_time_rule(figures: &Figures, limit: Percent, outcome: &mut Outcome) -> RuleResult {
    let old = figures.old_case;
    let new = figures.new_case;
    note_two_speeds(old, "old", outcome);
    note_two_speeds(new, "new", outcome);
    if old.was_disturbed() || new.was_disturbed() {
        let heading = "The machine was busy while these were timed, even when their rounds \
                       were taken again, so their times are less sure";
        outcome.note(heading, quoted(&new.id));
    }
    let Some(verdict) = judge_time(old, new, limit) else {
        return RuleResult {
            status: Status::Inconclusive,
            ratio: Estimate::exact(figures.factor()),
            new: figures.new.median,
            may_be_chance: false,
        };
    };
    RuleResult {
        status: verdict.status,
        ratio: verdict.ratio,
        // The machine's speed drifts, so the new side's own median may come from a slower or a
        // faster period than the old side's. The ratio is taken round by round.
        new: figures.old.median * verdict.ratio.value,
        may_be_chance: may_come_from_placement(figures, verdict.ratio),
    }
}

/// Whether a change of time is small enough to come from where the code lies, and the instructions
/// have not moved with it.
fn may_come_from_placement(time: &Figures, ratio: Estimate) -> bool {
    let Some(instructions) = Figures::of(INSTRUCTIONS, time.old_case, time.new_case) else {
        return false;
    };
    let work = instructions.factor();
    if ratio.value > 1.0 {
        ratio.low < MOST_BY_PLACEMENT && work < CHANGE_OF_WORK
    } else {
        1.0 / ratio.high < MOST_BY_PLACEMENT && 1.0 / work < CHANGE_OF_WORK
    }
}

fn note_two_speeds(case: &Case, side: &str, outcome: &mut Outcome) {
    let Some(speeds) = two_speeds(case) else {
        return;
    };
    let [fast, slow] = speeds.map(format::time);
    let heading = "Samples that fall in two groups \
                   (a time is their median, and its change is judged round by round)";
    let id = quoted(&case.id);
    outcome.note(
        heading,
        format!("{id}, {side} side: about {fast} and about {slow}"),
    );
}
