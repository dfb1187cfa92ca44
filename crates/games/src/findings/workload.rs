//! Everything that one workload shows.

use patternbench_results::Case;
use patternbench_results::analysis::{
    Comparison, IterationProfile, Sweep, Verdict, profiles_are_whole,
};
use patternbench_text::spans;

use super::finding::{Finding, Value, finding};
use super::garbage::{alike, allocations, collections};
use crate::analysis::crossover::crossovers;
use crate::analysis::growth::{Basis, Growth, growth};

const MOST_CROSSOVERS: usize = 3;

/// A paragraph for each topic.
pub fn of_workload(sweep: &Sweep) -> Vec<Vec<Finding>> {
    let mut ends = vec![&sweep.comparisons[0], sweep.largest()];
    ends.dedup_by_key(|rivals| rivals.size);
    let mut topics: Vec<Vec<Finding>> = ends
        .iter()
        .filter_map(|rivals| verdicts(sweep, rivals))
        .collect();
    topics.extend(
        sweep
            .comparisons
            .iter()
            .map(|rivals| collections(sweep, rivals)),
    );
    topics.extend([
        sweep
            .comparisons
            .iter()
            .flat_map(|rivals| drops(sweep, rivals))
            .collect(),
        allocations(sweep),
        doubts(sweep),
        conditions(sweep, &sweep.variants()),
        growths(sweep),
        overtakings(sweep),
        worst_frames(sweep)
            .into_iter()
            .filter(|_| profiles_are_whole(&sweep.largest().cases))
            .collect(),
    ]);
    topics.retain(|topic| !topic.is_empty());
    topics
}

/// The sentences of a workload's own prose that name no variant which was left out.
pub fn on_what_ran(sweep: &Sweep, prose: &str) -> Vec<Finding> {
    let ran = sweep.variants();
    let is_left_out = |name: &str| sweep.family.variant(name).is_some() && !ran.contains(&name);
    let is_apt =
        |sentence: &&str| !spans(sentence).any(|(is_name, text)| is_name && is_left_out(&text));
    prose
        .split_inclusive(". ")
        .filter(is_apt)
        .map(|it| finding!("prose", text: Value::prose(it.trim_end())))
        .collect()
}

/// What the findings about these variants depend on.
pub(super) fn conditions(sweep: &Sweep, variants: &[&str]) -> Vec<Finding> {
    let apply = sweep.workload.game.conditions.iter().filter(|it| {
        sweep.runtime.is_rust() && it.variants.iter().any(|name| variants.contains(&&**name))
    });
    apply
        .map(|it| finding!("prose", text: Value::prose(&it.text)))
        .collect()
}

fn verdicts(sweep: &Sweep, rivals: &Comparison) -> Option<Vec<Finding>> {
    let reference = rivals.case(rivals.reference?)?;
    let (name, time) = (
        Value::names(&[reference]),
        Value::time(rivals.time(reference)?.value),
    );
    let with = |(verdict, message)| {
        let cases = rivals
            .ranking()
            .into_iter()
            .filter(|case| rivals.verdict(case) == Some(verdict));
        let rated: Vec<_> = cases
            .filter_map(|case| {
                let ratio = rivals.ratio(case)?.value;
                Some((
                    case.id.variant.clone(),
                    if verdict == Verdict::Faster {
                        1.0 / ratio
                    } else {
                        ratio
                    },
                ))
            })
            .collect();
        (!rated.is_empty()).then(|| finding!(message, who: Value::Rated(rated)))
    };
    let kinds = [
        (Verdict::Faster, "are-faster"),
        (Verdict::Same, "are-level"),
        (Verdict::Undecided, "are-open"),
        (Verdict::Slower, "are-slower"),
    ];
    let first = finding!("takes", size: Value::size(rivals.size, sweep), who: name, time: time);
    Some(
        [first]
            .into_iter()
            .chain(kinds.into_iter().filter_map(with))
            .collect(),
    )
}

pub(super) fn drops(sweep: &Sweep, rivals: &Comparison) -> Vec<Finding> {
    let short = alike(&rivals.cases, |case| {
        Some(case.dropped_share()).filter(|&share| share > 0.0)
    });
    let said = |(share, cases): (f64, Vec<&Case>)| finding!("dropped", size: Value::size(rivals.size, sweep), who: Value::names(&cases), share: Value::Share(share), operation: Value::prose(&sweep.workload.operation));
    short.into_iter().map(said).collect()
}

fn doubts(sweep: &Sweep) -> Vec<Finding> {
    let of = |message, applies: fn(&Case) -> bool| {
        let mut names = sweep.variants();
        names.retain(|name| {
            sweep
                .cases()
                .any(|case| case.id.variant == *name && applies(case))
        });
        (!names.is_empty()).then(
            || finding!(message, who: Value::Names(names.into_iter().map(String::from).collect())),
        )
    };
    of("threaded", Case::is_threaded)
        .into_iter()
        .chain(of("unchecked", Case::is_unchecked))
        .collect()
}

fn growths(sweep: &Sweep) -> Vec<Finding> {
    let found: Vec<_> = sweep
        .variants()
        .into_iter()
        .filter_map(|name| Some((name, growth(sweep, name)?)))
        .collect();
    let of = |message, applies: &dyn Fn(Growth, Basis) -> bool| {
        let names: Vec<String> = found
            .iter()
            .filter(|(_, it)| applies(it.0, it.1))
            .map(|(name, _)| (*name).into())
            .collect();
        (!names.is_empty()).then(|| finding!(message, who: Value::Names(names), operation: Value::prose(&sweep.workload.operation)))
    };
    let kinds = [
        (Growth::Constant, "grows-not"),
        (Growth::Linear, "grows-linearly"),
        (Growth::Quadratic, "grows-quadratically"),
        (Growth::Rising, "grows-somehow"),
        (Growth::Unclear, "grows-unclear"),
    ];
    let curves = kinds
        .into_iter()
        .filter_map(|(kind, message)| of(message, &|growth, _| growth == kind));
    curves
        .chain(of("growth-from-times", &|_, basis| basis == Basis::Time))
        .collect()
}

fn overtakings(sweep: &Sweep) -> Vec<Finding> {
    let found = crossovers(sweep);
    let each = found.iter().take(MOST_CROSSOVERS).map(|it| {
        finding!("overtakes", who: Value::name(it.winner), rival: Value::name(it.loser), from: Value::size(it.from, sweep), to: Value::size(it.to, sweep))
    });
    let more = found.len().saturating_sub(MOST_CROSSOVERS);
    each.chain((more > 0).then(|| finding!("more-overtake", count: Value::count(more as f64))))
        .collect()
}

fn worst_frames(sweep: &Sweep) -> Option<Finding> {
    let mut worst: Vec<_> = sweep
        .largest()
        .cases
        .iter()
        .filter_map(|&case| Some((case, IterationProfile::of(case)?)))
        .collect();
    worst.sort_by(|a, b| a.1.worst.total_cmp(&b.1.worst));
    let [(calmest, low), .., (spikiest, high)] = &worst[..] else {
        return None;
    };
    Some(finding!(
        "worst-frames",
        size: Value::size(sweep.largest().size, sweep),
        low: Value::Reading(low.worst, low.step),
        calmest: Value::names(&[calmest]),
        high: Value::Reading(high.worst, high.step),
        spikiest: Value::names(&[spikiest]),
        share: Value::OfAFrame(high.worst),
    ))
}
