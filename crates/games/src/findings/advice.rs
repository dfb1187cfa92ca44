//! What to use.

use patternbench_results::analysis::Sweep;
use patternbench_results::{Case, SizeName};

use super::finding::{Finding, Value, finding};
use super::lead::{left_out, open};
use crate::analysis::Leading;
use crate::analysis::advice::{Advice, Spread};

/// From a family's measured workloads. The first stands for the family, and the variants that
/// courses teach come first.
pub fn what_to_use(sweeps: &[Sweep]) -> Vec<Finding> {
    let (whole, leading) = (&sweeps[0], sweeps[0].leading());
    let main = if Advice::of(&leading).is_some() {
        &leading
    } else {
        whole
    };
    let mut found = shortages(whole);
    let Some(advice) = Advice::of(main) else {
        return found;
    };
    let size = |size: &SizeName| Value::size(size, main);
    found.extend(left_out(whole));
    let message = if advice.from == main.largest().size {
        "use-at"
    } else {
        "use-from"
    };
    found.push(finding!(message, who: Value::either(&advice.choices), size: size(advice.from)));
    found.extend(open(&advice.contenders));
    found.extend(
        advice
            .without_garbage
            .map(|case| finding!("use-for-no-garbage", who: Value::names(&[case]))),
    );
    let others = sweeps[1..].iter().map(Sweep::leading);
    found.extend(
        others
            .chain([whole.clone()])
            .filter_map(|sweep| exception(&sweep, &advice.choices)),
    );

    // A brief run has an empty scene, whose pauses are no game's.
    if !main.runtime.is_rust() && main.workload.game.scene.is_none() {
        return found;
    }
    if let Some((at, spread)) = &advice.harmless_to {
        found.push(finding!("barely-shows", size: size(at), share: Value::OfAFrame(spread.gap.0)));
    }
    if let Some((at, spread)) = &advice.matters_from {
        found.push(what_the_choice_adds(spread, size(at)));
    }
    found
}

fn what_the_choice_adds(spread: &Spread, size: Value) -> Finding {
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

/// Running out of room counts for more than any speed, so it is said first.
fn shortages(sweep: &Sweep) -> Vec<Finding> {
    let (mut named, mut found) = (Vec::new(), Vec::new());
    for rivals in &sweep.comparisons {
        let mut short = rivals.cases.clone();
        short.retain(|case| case.dropped_share() > 0.0 && !named.contains(&&case.id.variant));
        named.extend(short.iter().map(|case| &case.id.variant));
        let operation = Value::prose(&sweep.workload.operation);
        found.extend((!short.is_empty()).then(|| finding!("runs-short", size: Value::size(rivals.size, sweep), who: Value::names(&short), operation: operation)));
    }
    found
}

/// A sweep's best, if they are shown to be faster there than all of `choices`.
fn exception(sweep: &Sweep, choices: &[&Case]) -> Option<Finding> {
    let chosen: Vec<&Case> = choices
        .iter()
        .filter_map(|choice| sweep.largest().case(&choice.id.variant))
        .collect();
    let mut best = Advice::of(sweep).filter(|_| !chosen.is_empty())?.choices;
    best.retain(|case| {
        chosen
            .iter()
            .all(|choice| sweep.largest().is_slower(choice, case))
    });
    let is_taught = sweep.family.leads_with(&best.first()?.id.variant);
    Some(finding!(
        if is_taught { "faster-still" } else { "faster-still-in-rust" },
        who: Value::names(&best),
        workload: Value::name(&sweep.workload.name),
        size: Value::size(sweep.largest().size, sweep),
    ))
}
