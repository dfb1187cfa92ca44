//! Sentences on what to use, and on how cost changes with size.

use super::findings::{agree, names, size};
use super::format::{self, number};
use super::text::{capitalised, code, list, plural};
use crate::analysis::{Advice, Basis, FrameProfile, Growth, Spread, Sweep, crossovers, growth};
use crate::results::Case;

const MOST_CROSSOVERS: usize = 3;

/// What to use, from a family's measured workloads. The first stands for the family.
pub fn of_family(sweeps: &[Sweep]) -> Option<String> {
    let (main, advice) = (&sweeps[0], Advice::of(&sweeps[0])?);
    let either = |cases: &[&Case]| {
        cases.iter().map(|case| code(&case.id.variant)).collect::<Vec<_>>().join(" or ")
    };
    let range = match main.comparisons.len() {
        1 => String::new(),
        _ if advice.from == main.comparisons[0].size => " at every size".into(),
        _ => format!(" from {}", size(advice.from, main.workload)),
    };
    let mut sentences: Vec<String> = shortage(main).into_iter().collect();
    let among = if sentences.is_empty() { "" } else { "among the others, " };
    sentences.push(format!(
        "For speed in {}, use {}{range}.",
        code(&main.workload.name),
        either(&advice.choices)
    ));
    sentences.extend(
        advice
            .without_garbage
            .map(|case| format!("To make no garbage, use {}.", code(&case.id.variant))),
    );

    sentences.extend(main.without_group_of(&advice.choices).and_then(|(group, others)| {
        let best = either(&Advice::of(&others)?.choices);
        Some(format!("Without the {group} variants, use {best}."))
    }));

    let exception = |sweep: &Sweep| {
        let (rivals, best) = (sweep.largest(), Advice::of(sweep)?.choices);
        let is_choice =
            |case: &&Case| advice.choices.iter().any(|choice| choice.id.variant == case.id.variant);
        let is_beaten =
            rivals.cases.iter().any(is_choice) && !rivals.leaders().iter().any(is_choice);
        is_beaten.then(|| format!("{} in {}", either(&best), code(&sweep.workload.name)))
    };
    let exceptions: Vec<String> = sweeps[1..].iter().filter_map(exception).collect();
    sentences
        .extend((!exceptions.is_empty()).then(|| format!("Faster still: {}.", list(exceptions))));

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

/// Running out of room counts for more than any speed, so it is said first.
fn shortage(sweep: &Sweep) -> Option<String> {
    let drops = |case: &&Case| case.dropped_share() > 0.0;
    let short: Vec<&Case> = sweep.largest().cases.iter().copied().filter(drops).collect();
    let from = sweep.cases().find(drops).filter(|_| !short.is_empty())?.id.size;
    Some(format!(
        "From {}, {} {} {}: raise the capacity, or take a variant that grows.",
        size(from, sweep.workload),
        names(&short),
        agree(short.len(), "drops", "drop"),
        plural(&sweep.workload.operation)
    ))
}

fn gap(spread: &Spread) -> String {
    let when = if spread.is_in_worst_frames { " at its worst" } else { "" };
    format!("{} of a frame{when}", format::share(spread.gap.0))
}

/// Growth, crossovers and worst frames, as far as a workload shows them.
pub fn trends(sweep: &Sweep) -> Vec<String> {
    [growths(sweep), overtakings(sweep), worst_frames(sweep)].into_iter().flatten().collect()
}

fn growths(sweep: &Sweep) -> Option<String> {
    let found: Vec<_> = sweep
        .variants()
        .into_iter()
        .filter_map(|name| Some((name, growth(sweep, name)?)))
        .collect();
    let kinds = [
        (Growth::Constant, "constant"),
        (Growth::Linear, "linear"),
        (Growth::Quadratic, "quadratic"),
        (Growth::Rising, "rising"),
        (Growth::Unclear, "unclear"),
    ];
    let clause = |(kind, word): (Growth, &str)| {
        let names: Vec<String> = found
            .iter()
            .filter(|(_, (growth, _))| *growth == kind)
            .map(|(name, _)| code(name))
            .collect();
        (!names.is_empty()).then(|| format!("{word} for {}", list(names)))
    };
    let timed: Vec<String> = found
        .iter()
        .filter(|(_, (_, basis))| *basis == Basis::Time)
        .map(|(name, _)| code(name))
        .collect();
    let basis = match timed.len() {
        0 => "instruction counts".into(),
        all if all == found.len() => "times, which a cache can bend".into(),
        _ => format!("instruction counts, and from times for {}", list(timed)),
    };
    let clauses: Vec<String> = kinds.into_iter().filter_map(clause).collect();
    (!found.is_empty()).then(|| {
        format!(
            "Over these sizes, the whole cost per {} is {} (from {basis}).",
            sweep.workload.operation,
            clauses.join("; ")
        )
    })
}

fn overtakings(sweep: &Sweep) -> Option<String> {
    let found = crossovers(sweep);
    let clauses = found.iter().take(MOST_CROSSOVERS).map(|it| {
        format!(
            "{} overtakes {} between {} and {}",
            code(it.winner),
            code(it.loser),
            number(it.from.0 as f64),
            size(it.to, sweep.workload)
        )
    });
    let more = found.len().saturating_sub(MOST_CROSSOVERS);
    let rest =
        (more > 0).then(|| format!("{more} more {}", agree(more, "pair crosses", "pairs cross")));
    (!found.is_empty()).then(|| clauses.chain(rest).collect::<Vec<_>>().join("; ") + ".")
}

fn worst_frames(sweep: &Sweep) -> Option<String> {
    let mut worst: Vec<(&Case, f64)> = sweep
        .largest()
        .cases
        .iter()
        .filter_map(|&case| Some((case, FrameProfile::of(case)?.worst)))
        .collect();
    worst.sort_by(|a, b| a.1.total_cmp(&b.1));
    let [(calmest, low), .., (spikiest, high)] = worst[..] else { return None };
    Some(format!(
        "From a new start at {}, the worst frame ranges from {} ({}) to {} ({}), which is {} of a 60 fps frame.",
        size(sweep.largest().size, sweep.workload),
        format::time(low),
        names([&calmest]),
        format::time(high),
        names([&spikiest]),
        format::share(high)
    ))
}
