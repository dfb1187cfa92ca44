//! Decides which counts to take again, and in how many processes.
//!
//! A count can vary from process to process, so a single one cannot tell a change from the case's
//! own spread. Counting is slow, so it is repeated in steps, each only where the one before left
//! it undecided. Falls are repeated as well as rises. Nothing is repeated for a count that is equal
//! on both sides and has no budget. Nor are instructions repeated if they moved by under a
//! tenth of their limit, and the allocations of C code, which are counted with them, did not move
//! at all.

use std::collections::HashMap;

use patternbench_results::analysis::{
    C_ALLOCATIONS, INSTRUCTIONS, Metric, Repeats, heap_readings, is_known_not_to_vary, varies,
};
use patternbench_results::{Case, CaseId, Instrument, Results};

use crate::Config;
use crate::check::factor_from_to;
use crate::config::Percent;
use crate::judge::Figures;

/// A count that has changed is taken in this many processes in all, to see whether it varies.
const READINGS_AFTER_A_CHANGE: usize = 3;

/// If a count has few possible values, three processes may agree by chance. So instructions that
/// have risen or fallen by more than their limit are counted this many times, unless they have
/// doubled or halved.
const READINGS_WHEN_PAST_THE_LIMIT: usize = 6;

/// If the medians differ by more than this many spreads, more readings cannot change the verdict.
const SPREADS_TO_BE_FAR_APART: f64 = 20.0;

/// Given a case's old side, if it has one, and its new side, says which instrument to repeat, and
/// how many readings it should have in all.
type RepeatStep = fn(Option<&Case>, &Case, &Config) -> Option<Repeats>;

/// Each step is planned from what the one before it found.
pub const STEPS: [RepeatStep; 6] = [
    repeats_for_changed_instructions,
    repeats_for_instructions_past_the_limit,
    repeats_for_varying_instructions,
    repeats_for_a_budget,
    repeats_for_the_heap,
    // The same question again: the readings just taken may show that the heap varies, and then it
    // needs many more.
    repeats_for_the_heap,
];

/// What one step wants of each case, on both sides.
pub fn plan_repeats(
    step: RepeatStep,
    old: Option<&Results>,
    new: &Results,
    config: &Config,
) -> HashMap<CaseId, Repeats> {
    let old_cases: HashMap<&CaseId, &Case> = old
        .iter()
        .flat_map(|old| &old.cases)
        .map(|case| (&case.id, case))
        .collect();
    let mut plan = HashMap::new();
    for new_case in &new.cases {
        let old_case = old_cases.get(&new_case.id).copied();
        if let Some(repeats) = step(old_case, new_case, config) {
            plan.insert(new_case.id.clone(), repeats);
        }
    }
    plan
}

fn repeats_for_changed_instructions(
    old: Option<&Case>,
    new: &Case,
    config: &Config,
) -> Option<Repeats> {
    let old = old?;
    let change = factor_from_to(
        INSTRUCTIONS.first_reading(old)?,
        INSTRUCTIONS.first_reading(new)?,
    ) - 1.0;
    let allowed_rise = config.limit(&new.id, INSTRUCTIONS.limit_kind?).factor() - 1.0;
    // A change of under a tenth of the limit is no sign of a spread that could matter.
    let has_changed = change.abs() > allowed_rise / 10.0;
    // The same instrument counts the allocations of C code.
    let c_allocations_differ = C_ALLOCATIONS.first_reading(old) != C_ALLOCATIONS.first_reading(new);
    (has_changed || c_allocations_differ).then_some(Repeats::Instructions(READINGS_AFTER_A_CHANGE))
}

fn repeats_for_instructions_past_the_limit(
    old: Option<&Case>,
    new: &Case,
    config: &Config,
) -> Option<Repeats> {
    let needs_more_counts = any_callgrind_count(old?, new, config, may_be_past_the_limit_by_chance);
    needs_more_counts.then_some(Repeats::Instructions(READINGS_WHEN_PAST_THE_LIMIT))
}

fn repeats_for_varying_instructions(
    old: Option<&Case>,
    new: &Case,
    config: &Config,
) -> Option<Repeats> {
    let needs_more_counts =
        any_callgrind_count(old?, new, config, varies_enough_to_change_the_verdict);
    needs_more_counts.then_some(Repeats::VARYING_INSTRUCTIONS)
}

/// Whether `test` holds for the instructions or for the C allocations, which are counted together.
fn any_callgrind_count(
    old: &Case,
    new: &Case,
    config: &Config,
    test: fn(&Figures, Percent) -> bool,
) -> bool {
    Metric::gated(Instrument::Instructions).any(|(metric, limit_kind)| {
        let limit = config.limit(&new.id, limit_kind);
        Figures::of(metric, old, new).is_some_and(|figures| test(&figures, limit))
    })
}

fn may_be_past_the_limit_by_chance(figures: &Figures, limit: Percent) -> bool {
    let Figures { old, new, .. } = figures;
    let larger_over_smaller = f64::max(
        factor_from_to(old.median, new.median),
        factor_from_to(new.median, old.median),
    );
    // Chance does not double a count.
    let may_be_chance = larger_over_smaller < 2.0;
    !limit.allows(larger_over_smaller) && may_be_chance
}

fn varies_enough_to_change_the_verdict(figures: &Figures, limit: Percent) -> bool {
    let Figures { old, new, .. } = figures;
    let was_repeated = new.processes > 1;
    let either_varies = varies(figures.old_case) || varies(figures.new_case);

    // More readings add nothing where the first few are far apart, or are all within the limit.
    let spread = f64::max(new.high - new.low, old.high - old.low);
    let are_far_apart = (new.median - old.median).abs() > SPREADS_TO_BE_FAR_APART * spread;
    let widest_factor = f64::max(
        factor_from_to(old.low, new.high),
        factor_from_to(new.low, old.high),
    );
    let is_settled = are_far_apart || limit.allows(widest_factor);

    was_repeated && either_varies && !is_settled
}

/// A count that varies could meet its budget by chance, in a single reading.
fn repeats_for_a_budget(_old: Option<&Case>, new: &Case, config: &Config) -> Option<Repeats> {
    let has_budget = config.has_budget(&new.id);
    has_budget.then_some(Repeats::Heap(READINGS_AFTER_A_CHANGE))
}

fn repeats_for_the_heap(old: Option<&Case>, new: &Case, config: &Config) -> Option<Repeats> {
    // `STEPS` calls this twice. If the first call asked for `VARYING_HEAP`, do not ask again, even if
    // its time ran out.
    if heap_readings(new) > READINGS_AFTER_A_CHANGE {
        return None;
    }
    let mut has_changed = false;
    let mut would_fail = false;
    for (metric, limit_kind) in Metric::gated(Instrument::Allocations) {
        let Some(new_count) = metric.first_reading(new) else {
            continue;
        };
        would_fail |= config
            .budget(&new.id, metric)
            .is_some_and(|budget| new_count > budget);
        if let Some(old_count) = old.and_then(|old| metric.first_reading(old)) {
            has_changed |= new_count != old_count;
            would_fail |= !config
                .limit(&new.id, limit_kind)
                .allows(factor_from_to(old_count, new_count));
        }
    }
    let varies_under_a_budget = config.has_budget(&new.id) && varies(new);
    if !has_changed && !would_fail && !varies_under_a_budget {
        return None;
    }
    // A failure must not rest on a few readings of the heap that agree by chance. So a count that
    // would fail is repeated as often as one that varies, unless the repeats of the instructions
    // have shown that the case does not vary.
    let either_varies = varies(new) || old.is_some_and(varies);
    if either_varies || (would_fail && !is_known_not_to_vary(new)) {
        Some(Repeats::VARYING_HEAP)
    } else {
        Some(Repeats::Heap(READINGS_AFTER_A_CHANGE))
    }
}

#[cfg(test)]
mod tests {
    use patternbench_results::testing::case;

    use super::*;

    /// A case with the same instructions in every process, and these totals of C allocations.
    fn with_c_allocations(totals: [u64; 3]) -> Case {
        let [mut first, second, third] = totals.map(|total| {
            let mut case = case("pool/steady/queue/10", 1000.0, 0);
            case.instructions.as_mut().unwrap().c_allocations = Some(total);
            case
        });
        first.recounts = vec![second, third];
        first
    }

    #[test]
    fn c_allocations_that_vary_are_counted_until_their_spread_is_known() {
        let config = Config::default();
        let old = with_c_allocations([100, 102, 101]);
        let new = with_c_allocations([103, 102, 104]);
        assert!(repeats_for_varying_instructions(Some(&old), &new, &config).is_some());

        let steady = with_c_allocations([0; 3]);
        assert!(repeats_for_varying_instructions(Some(&steady), &steady, &config).is_none());
    }
}
