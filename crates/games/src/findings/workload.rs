//! The findings in a report's section on one workload.

use patternbench_results::analysis::{
    Comparison, IterationProfile, Sweep, Verdict, no_rival_pauses,
};
use patternbench_text::spans;

use super::caveats::{conditions, doubts, dropped_work};
use super::finding::RatedVariant;
use super::garbage::{allocations, collections};
use super::{Finding, Value, finding};
use crate::analysis::crossover::crossovers;
use crate::analysis::growth::{Basis, Curve, Growth, growth};

/// Any further crossovers are only counted.
const MOST_CROSSOVERS: usize = 3;

/// Everything that the workload shows, with a paragraph for each topic.
pub fn of_workload(sweep: &Sweep) -> Vec<Vec<Finding>> {
    let smallest = &sweep.comparisons[0];
    let largest = sweep.largest();
    let mut paragraphs = vec![against_the_reference(sweep, smallest)];
    if largest.size != smallest.size {
        paragraphs.push(against_the_reference(sweep, largest));
    }

    let mut dropped = Vec::new();
    for comparison in &sweep.comparisons {
        paragraphs.push(collections(sweep, comparison));
        dropped.extend(dropped_work(sweep, comparison));
    }
    paragraphs.extend([
        dropped,
        allocations(sweep),
        doubts(sweep),
        conditions(sweep, &sweep.variants()),
        describe_growth(sweep),
        describe_crossovers(sweep),
        worst_frames(sweep),
    ]);
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs
}

/// The suite's own prose on a workload, without any sentence about a variant that did not run.
pub fn on_what_ran(sweep: &Sweep, prose: &str) -> Vec<Finding> {
    let measured = sweep.variants();
    let is_left_out =
        |name: &str| sweep.family.variant(name).is_some() && !measured.contains(&name);
    let mut found = Vec::new();
    for sentence in prose.split_inclusive(". ") {
        if !spans(sentence).any(|(is_name, text)| is_name && is_left_out(&text)) {
            found.push(finding!("prose", text: Value::prose(sentence.trim_end())));
        }
    }
    found
}

/// The reference's time at one size, and then the other variants by their verdict against it.
fn against_the_reference(sweep: &Sweep, comparison: &Comparison) -> Vec<Finding> {
    let Some(reference) = comparison.reference.and_then(|name| comparison.case(name)) else {
        return Vec::new();
    };
    let Some(time) = comparison.time(reference) else {
        return Vec::new();
    };
    let mut found = vec![finding!(
        "takes",
        size: Value::size(comparison.size, sweep),
        who: Value::names(&[reference]),
        time: Value::time(time.value),
    )];
    for (verdict, message) in [
        (Verdict::Faster, "are-faster"),
        (Verdict::Same, "are-level"),
        (Verdict::Undecided, "are-open"),
        (Verdict::Slower, "are-slower"),
    ] {
        let variants = variants_with_verdict(comparison, verdict);
        if !variants.is_empty() {
            found.push(finding!(message, who: Value::Rated(variants)));
        }
    }
    found
}

fn variants_with_verdict(comparison: &Comparison, verdict: Verdict) -> Vec<RatedVariant> {
    let mut variants = Vec::new();
    for case in comparison.ranking() {
        if comparison.verdict(case) == Some(verdict)
            && let Some(ratio) = comparison.ratio_to_reference(case)
        {
            // Half the time is given as "faster by a factor of 2".
            let ratio = if verdict == Verdict::Faster {
                1.0 / ratio.value
            } else {
                ratio.value
            };
            let name = case.id.variant.clone();
            variants.push(RatedVariant { name, ratio });
        }
    }
    variants
}

/// A sentence for each curve of growth, and one that names the variants judged from times alone.
fn describe_growth(sweep: &Sweep) -> Vec<Finding> {
    let growths: Vec<(&str, Growth)> = sweep
        .variants()
        .into_iter()
        .filter_map(|variant| Some((variant, growth(sweep, variant)?)))
        .collect();

    let mut found = Vec::new();
    for (curve, message) in [
        (Curve::Constant, "grows-not"),
        (Curve::Linear, "grows-linearly"),
        (Curve::Quadratic, "grows-quadratically"),
        (Curve::Rising, "grows-somehow"),
        (Curve::Unclear, "grows-unclear"),
    ] {
        let variants = variants_where(&growths, |growth| growth.curve == curve);
        found.extend(growth_sentence(sweep, message, variants));
    }
    let judged_from_times = variants_where(&growths, |growth| growth.basis == Basis::Time);
    found.extend(growth_sentence(
        sweep,
        "growth-from-times",
        judged_from_times,
    ));
    found
}

fn variants_where(growths: &[(&str, Growth)], test: impl Fn(&Growth) -> bool) -> Vec<String> {
    growths
        .iter()
        .filter(|(_, growth)| test(growth))
        .map(|&(variant, _)| variant.to_owned())
        .collect()
}

fn growth_sentence(sweep: &Sweep, message: &'static str, variants: Vec<String>) -> Option<Finding> {
    if variants.is_empty() {
        return None;
    }
    Some(finding!(
        message,
        who: Value::Names(variants),
        operation: Value::prose(&sweep.workload.operation),
    ))
}

fn describe_crossovers(sweep: &Sweep) -> Vec<Finding> {
    let crossovers = crossovers(sweep);
    let mut found = Vec::new();
    for crossover in crossovers.iter().take(MOST_CROSSOVERS) {
        found.push(finding!(
            "overtakes",
            who: Value::name(crossover.winner),
            rival: Value::name(crossover.loser),
            from: Value::size(crossover.from, sweep),
            to: Value::size(crossover.to, sweep),
        ));
    }
    if crossovers.len() > MOST_CROSSOVERS {
        let unnamed = crossovers.len() - MOST_CROSSOVERS;
        found.push(finding!("more-overtake", count: Value::count(unnamed as f64)));
    }
    found
}

/// Names the variants whose worst frames are the shortest and the longest, at the largest size.
fn worst_frames(sweep: &Sweep) -> Vec<Finding> {
    let cases = &sweep.largest().cases;
    if !no_rival_pauses(cases) {
        return Vec::new();
    }
    let mut profiled: Vec<_> = cases
        .iter()
        .filter_map(|&case| Some((case, IterationProfile::of(case)?)))
        .collect();
    profiled.sort_by(|(_, a), (_, b)| a.worst.total_cmp(&b.worst));
    let [(calmest, low), .., (spikiest, high)] = profiled.as_slice() else {
        return Vec::new();
    };
    vec![finding!(
        "worst-frames",
        size: Value::largest_size(sweep),
        low: Value::Reading(low.worst, low.step),
        calmest: Value::names(&[calmest]),
        high: Value::Reading(high.worst, high.step),
        spikiest: Value::names(&[spikiest]),
        share: Value::OfAFrame(high.worst),
    )]
}
