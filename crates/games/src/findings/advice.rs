//! The report's advice on which variant of a family to use.

use patternbench_results::Case;
use patternbench_results::analysis::Sweep;

use super::caveats::{may_be_level, variants_left_out};
use super::{Finding, Value, finding};
use crate::analysis::Featured;
use crate::analysis::advice::{Advice, SpreadAtSize};

/// The advice from one family's sweeps, of which the first stands for the family. It chooses among
/// the variants that courses teach, if enough of those were measured.
pub fn what_to_use(sweeps: &[Sweep]) -> Vec<Finding> {
    let sweep = &sweeps[0];
    let mut found = shortages(sweep);
    let Some(advice) = Advice::of(&sweep.featured()).or_else(|| Advice::of(sweep)) else {
        return found;
    };

    found.extend(variants_left_out(sweep));
    let leads_only_at_the_largest = advice.from == sweep.largest().size;
    found.push(finding!(
        if leads_only_at_the_largest { "use-at" } else { "use-from" },
        who: Value::either(&advice.choices),
        size: Value::size(advice.from, sweep),
    ));
    found.extend(may_be_level(&advice.contenders));
    if let Some(case) = advice.without_garbage {
        found.push(finding!("use-for-no-garbage", who: Value::names(&[case])));
    }

    // Another variant may win in another workload, or among those that courses do not teach.
    for other_workload in &sweeps[1..] {
        found.extend(faster_still(&other_workload.featured(), &advice.choices));
    }
    found.extend(faster_still(sweep, &advice.choices));

    // A brief run in C# has an empty scene, so its pauses are not those of a real game.
    if !sweep.runtime.is_rust() && sweep.workload.game.scene.is_none() {
        return found;
    }
    if let Some(harmless) = &advice.harmless_to {
        found.push(finding!(
            "barely-shows",
            size: Value::size(harmless.size, sweep),
            share: Value::OfAFrame(harmless.spread.gap.0),
        ));
    }
    if let Some(noticeable) = &advice.matters_from {
        found.push(what_the_worst_choice_adds(sweep, noticeable));
    }
    found
}

/// Names each variant that runs out of room, at the first size where it does. That counts for
/// more than any speed, so the advice opens with it.
fn shortages(sweep: &Sweep) -> Vec<Finding> {
    let mut already_named = Vec::new();
    let mut found = Vec::new();
    for comparison in &sweep.comparisons {
        let mut dropping = comparison.cases.clone();
        dropping.retain(|case| case.dropped_share() > 0.0);
        dropping.retain(|case| !already_named.contains(&case.id.variant));
        if dropping.is_empty() {
            continue;
        }
        already_named.extend(dropping.iter().map(|case| case.id.variant.clone()));
        found.push(finding!(
            "runs-short",
            size: Value::size(comparison.size, sweep),
            who: Value::names(&dropping),
            operation: Value::prose(&sweep.workload.operation),
        ));
    }
    found
}

/// Names the best variants of `sweep`, if they are shown to be faster there than all of `choices`.
fn faster_still(sweep: &Sweep, choices: &[&Case]) -> Option<Finding> {
    let comparison = sweep.largest();
    let choices_here: Vec<&Case> = choices
        .iter()
        .filter_map(|choice| comparison.case(&choice.id.variant))
        .collect();
    if choices_here.is_empty() {
        return None;
    }
    let mut best = Advice::of(sweep)?.choices;
    best.retain(|case| {
        choices_here
            .iter()
            .all(|choice| comparison.is_slower(choice, case))
    });
    let is_taught = sweep.family.is_featured(&best.first()?.id.variant);
    Some(finding!(
        if is_taught { "faster-still" } else { "faster-still-in-rust" },
        who: Value::names(&best),
        workload: Value::name(&sweep.workload.name),
        size: Value::largest_size(sweep),
    ))
}

fn what_the_worst_choice_adds(sweep: &Sweep, noticeable: &SpreadAtSize) -> Finding {
    let size = Value::size(noticeable.size, sweep);
    let spread = &noticeable.spread;
    if !spread.is_ranked {
        return finding!("may-show", size: size);
    }
    finding!(
        if spread.is_in_worst_frames { "adds-at-worst" } else { "adds" },
        size: size,
        who: Value::names(&[spread.worst]),
        rival: Value::names(&[spread.best]),
        share: Value::OfAFrame(spread.gap.0),
    )
}
