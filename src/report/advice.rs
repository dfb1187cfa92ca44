//! Sentences on what to use.

use super::findings::{agree, names, open, size};
use super::format;
use super::text::{capitalised, code, list, plural};
use crate::analysis::{Advice, Spread, Sweep, Verdict, ratio};
use crate::results::Case;

/// What to use, from a family's measured workloads. The first stands for the family.
pub fn of_family(sweeps: &[Sweep]) -> Option<String> {
    let main = &sweeps[0];
    let mut sentences = shortages(main);
    let Some(advice) = Advice::of(main) else {
        return (!sentences.is_empty()).then(|| sentences.join(" "));
    };
    let range = match main.comparisons.len() {
        1 => String::new(),
        _ if advice.from == main.comparisons[0].size => " at every size that was run".into(),
        _ => format!(" from {}", size(advice.from, main.workload)),
    };
    let among = if sentences.is_empty() { "" } else { "among those that drop nothing, " };
    let (workload, choices) = (code(&main.workload.name), either(&advice.choices));
    sentences.push(format!("For speed in {workload}, use {choices}{range}."));
    sentences.extend(open(&advice.contenders));
    sentences.extend(
        advice.without_garbage.map(|case| format!("To make no garbage, use {}.", either(&[case]))),
    );
    sentences.extend(main.without_group_of(&advice.choices).and_then(|(group, others)| {
        let Advice { choices, contenders, .. } = Advice::of(&others)?;
        let doubt = open(&contenders).map(|it| format!(" {it}")).unwrap_or_default();
        Some(format!("Without the {group} variants, use {}.{doubt}", either(&choices)))
    }));
    let exceptions = list(sweeps[1..].iter().filter_map(|sweep| exception(sweep, &advice.choices)));
    sentences.extend((!exceptions.is_empty()).then(|| format!("Faster still: {exceptions}.")));

    let at = |word: &str, at| match main.comparisons.len() {
        1 => String::new(),
        _ => format!("{word} {} ", size(at, main.workload)),
    };
    sentences.extend(advice.harmless_to.map(|(to, spread)| {
        let (range, gap) = (at("up to", to), gap(&spread));
        capitalised(&format!(
            "{among}{range}the choice barely shows in Rust: the slowest adds {gap}."
        ))
    }));
    sentences.extend(advice.matters_from.map(|(from, spread)| {
        format!("{}{} adds {}.", at("At", from), code(&spread.worst.id.variant), gap(&spread))
    }));
    Some(sentences.join(" "))
}

fn either(cases: &[&Case]) -> String {
    cases.iter().map(|case| code(&case.id.variant)).collect::<Vec<_>>().join(" or ")
}

/// Running out of room counts for more than any speed, so it is said first.
fn shortages(sweep: &Sweep) -> Vec<String> {
    let (mut named, mut sentences) = (Vec::new(), Vec::new());
    for rivals in &sweep.comparisons {
        let mut short = rivals.cases.clone();
        short.retain(|case| case.dropped_share() > 0.0 && !named.contains(&&case.id.variant));
        named.extend(short.iter().map(|case| &case.id.variant));
        sentences.extend((!short.is_empty()).then(|| {
            format!(
                "From {}, {} {} {}: raise the capacity, or take a variant that grows.",
                size(rivals.size, sweep.workload),
                names(&short),
                agree(short.len(), "drops", "drop"),
                plural(&sweep.workload.operation)
            )
        }));
    }
    sentences
}

/// Another workload's best, if they are shown to be faster there than all of `choices`.
fn exception(sweep: &Sweep, choices: &[&Case]) -> Option<String> {
    let chosen: Vec<&Case> =
        choices.iter().filter_map(|choice| sweep.largest().case(&choice.id.variant)).collect();
    let mut best = Advice::of(sweep).filter(|_| !chosen.is_empty())?.choices;
    best.retain(|case| {
        chosen.iter().all(|choice| ratio(case, choice).map(Verdict::of) == Some(Verdict::Faster))
    });
    (!best.is_empty()).then(|| format!("{} in {}", either(&best), code(&sweep.workload.name)))
}

fn gap(spread: &Spread) -> String {
    let when = if spread.is_in_worst_frames { " at its worst" } else { "" };
    format!("{} of a frame{when}", format::share(spread.gap.0))
}
