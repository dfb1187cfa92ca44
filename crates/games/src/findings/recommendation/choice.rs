//! Chooses among the variants of one workload, as for "Which bullet pool?".

use patternbench_results::analysis::{Comparison, Sweep};
use patternbench_results::{Case, SizeName};

use super::{Recommendation, Situation, faster_still};
use crate::analysis::advice::Advice;
use crate::analysis::standing::{Reach, ratio_of};
use crate::analysis::{clearest_comparison, featured_or_all, garbage};
use crate::findings::caveats::variants_left_out;
use crate::findings::speed::with_reach;
use crate::findings::{Finding, Value, finding};
use crate::paper::contents::Topic;

/// A variant is far behind another if it surely takes more than this many times as long.
const FAR_BEHIND: f64 = 1.5;

/// The variants that stay far behind the one that is chosen, once the size is large enough.
struct Laggards<'a> {
    names: Vec<String>,
    /// The size from which all of them are. `None` if that is every size.
    from: Option<&'a SizeName>,
}

pub fn recommend<'a>(sweep: &Sweep<'a>) -> Recommendation<'a> {
    let shown = featured_or_all(sweep);
    let is_about_pools = Topic::of_family(&sweep.family.name) == Some(Topic::Pool);
    let question = if is_about_pools {
        finding!("question-pool")
    } else {
        finding!("prose", text: Value::prose(&sweep.workload.question))
    };
    let candidates = if is_about_pools {
        pools_among(&shown)
    } else {
        shown.clone()
    };
    let mut recommendation = Recommendation {
        question,
        sentence: None,
        notes: Vec::from_iter(variants_left_out(sweep)),
        situations: Vec::new(),
    };
    let mut size = clearest_comparison(&shown).size;

    if let Some(advice) = Advice::of(&candidates) {
        let chosen = chosen_by(&advice);
        let names: Vec<&str> = chosen.iter().map(|case| case.id.variant.as_str()).collect();
        let laggards = Laggards::behind(names[0], &candidates);
        let wanted_size = laggards.from.unwrap_or(size);
        size = size_that_bears_out(&names, &candidates, wanted_size);
        recommendation.sentence = Some(sentence(&candidates, &advice, &chosen, laggards));
        if is_about_pools {
            recommendation.notes.extend(garbage_without_a_pool(&shown));
        }
        recommendation.notes.extend(faster_still(sweep, &names));
    }
    recommendation.situations.push(Situation {
        sweep: shown,
        size,
        when_message_id: None,
    });
    recommendation
}

/// The reference is no pool at all. It is left out if there are pools to choose between.
fn pools_among<'a>(sweep: &Sweep<'a>) -> Sweep<'a> {
    let mut names = sweep.variants();
    names.retain(|name| *name != sweep.workload.first_variant());
    let pools = sweep.only(&names);
    if pools.largest().ranking().len() > 1 {
        pools
    } else {
        sweep.clone()
    }
}

/// Says so if only the reference, which is no pool, makes garbage.
fn garbage_without_a_pool(sweep: &Sweep) -> Option<Finding> {
    let reference = sweep.workload.first_variant();
    let is_as_said = |case: &Case| {
        let amount = garbage::amount(case);
        amount.is_some_and(|amount| (amount > 0.0) == (case.id.variant == reference))
    };
    let has_both_kinds = sweep.variants().len() > 1 && sweep.variants().contains(&reference);
    (has_both_kinds && sweep.cases().all(is_as_said)).then(|| finding!("pools-make-no-garbage"))
}

/// The advised variants, and those that this run cannot tell from them and that make no more
/// garbage.
fn chosen_by<'a>(advice: &Advice<'a>) -> Vec<&'a Case> {
    let mut chosen = advice.choices.clone();
    let makes_garbage = !garbage::is_absent(chosen[0]);
    let as_good = advice
        .contenders
        .iter()
        .filter(|case| makes_garbage || garbage::is_absent(case));
    chosen.extend(as_good);
    chosen
}

fn is_far_behind(comparison: &Comparison, variant: &str, rival: &str) -> bool {
    ratio_of(comparison, variant, rival).is_some_and(|ratio| ratio.low > FAR_BEHIND)
}

impl<'a> Laggards<'a> {
    fn behind(best: &str, sweep: &Sweep<'a>) -> Self {
        let mut laggards = Self {
            names: Vec::new(),
            from: None,
        };
        for variant in sweep.variants() {
            let largest_first = sweep.comparisons.iter().rev();
            let behind =
                largest_first.take_while(|comparison| is_far_behind(comparison, variant, best));
            let Some(smallest) = behind.last() else {
                continue;
            };
            laggards.names.push(variant.into());
            if smallest.size != sweep.comparisons[0].size {
                laggards.from = laggards.from.max(Some(smallest.size));
            }
        }
        laggards
    }
}

/// The first size from `wanted` up at which no other variant is shown to beat all of `chosen`.
fn size_that_bears_out<'a>(chosen: &[&str], sweep: &Sweep<'a>, wanted: &SizeName) -> &'a SizeName {
    let is_beaten = |comparison: &Comparison, name: &str| {
        let fastest = comparison.ranking().first().copied();
        let pair = comparison.case(name).zip(fastest);
        pair.is_none_or(|(case, fastest)| comparison.is_slower(case, fastest))
    };
    let mut from_wanted = sweep
        .comparisons
        .iter()
        .skip_while(|comparison| comparison.size != wanted);
    let found =
        from_wanted.find(|comparison| !chosen.iter().all(|name| is_beaten(comparison, name)));
    found.unwrap_or(sweep.largest()).size
}

fn sentence(candidates: &Sweep, advice: &Advice, chosen: &[&Case], laggards: Laggards) -> Finding {
    if chosen.len() == candidates.largest().cases.len() {
        return finding!("choose-any", size: Value::largest_size(candidates));
    }
    // They are equally good, so the noise of one run must not decide which is named first.
    let mut in_catalog_order = candidates.largest().cases.clone();
    in_catalog_order.retain(|case| chosen.iter().any(|other| other.id == case.id));
    let who = Value::either(&in_catalog_order);
    let is_any_dirty = !candidates
        .largest()
        .cases
        .iter()
        .all(|case| garbage::is_absent(case));
    let mut clause = match advice.without_garbage {
        Some(case) => finding!("use-for-speed-or", who: who, other: Value::names(&[case])),
        None if is_any_dirty && garbage::is_absent(chosen[0]) => finding!("use-for-both", who: who),
        None => finding!("use-for-speed", who: who),
    };
    // Advice that would be far off at a smaller size says where it starts.
    let is_sound_at = |comparison: &Comparison| {
        let variants = candidates.variants();
        let is_far_off = |case: &&Case| {
            variants
                .iter()
                .any(|rival| is_far_behind(comparison, &case.id.variant, rival))
        };
        !chosen.iter().any(is_far_off)
    };
    if !candidates.comparisons.iter().all(is_sound_at) {
        let from = candidates
            .comparisons
            .iter()
            .rev()
            .take_while(|comparison| is_sound_at(comparison));
        let from = from.last().unwrap_or(candidates.largest()).size;
        clause = with_reach(clause, &Reach::From(from.clone()), candidates);
    }
    if laggards.names.is_empty() {
        return finding!("choose", advice: Value::clause(clause));
    }
    let reach = laggards
        .from
        .map_or(Reach::Everywhere, |size| Reach::From(size.clone()));
    let far_behind = finding!("far-behind", who: Value::Names(laggards.names));
    finding!(
        "choose-and-avoid",
        advice: Value::clause(clause),
        laggards: Value::clause(with_reach(far_behind, &reach, candidates)),
    )
}
