//! Sentences on what to use, and on how cost changes with size.

use super::findings::{agree, names, size};
use super::format::{self, number};
use super::text::{code, list};
use crate::analysis::{Advice, Basis, FrameProfile, Growth, Sweep, crossovers, growth};
use crate::results::Case;

const MOST_CROSSOVERS: usize = 3;

/// What to use, from a family's measured workloads. The first stands for the family.
pub fn of_family(sweeps: &[Sweep]) -> Option<String> {
    let (main, advice) = (&sweeps[0], Advice::of(&sweeps[0])?);
    let either = |cases: &[&Case]| {
        cases.iter().map(|case| code(&case.id.variant)).collect::<Vec<_>>().join(" or ")
    };
    let range = match main.comparisons.len() {
        2.. if advice.from == main.comparisons[0].size => "at every size".into(),
        1 => format!("at {}", size(advice.from, main.workload)),
        _ => format!("from {}", size(advice.from, main.workload)),
    };
    let mut sentences = vec![format!(
        "For speed in {}, use {} {range}.",
        code(&main.workload.name),
        either(&advice.choices)
    )];
    sentences.extend(
        advice
            .without_garbage
            .map(|case| format!("To make no garbage, use {}.", code(&case.id.variant))),
    );

    // Someone who works in an engine may be unable to use a whole group, such as Rust's own pools.
    let group_of =
        |name: &str| main.family.variant(name).and_then(|variant| variant.group.as_deref());
    if let Some(group) =
        advice.choices.iter().map(|case| group_of(&case.id.variant)).collect::<Option<Vec<_>>>()
    {
        let others: Vec<&str> =
            main.variants().into_iter().filter(|name| group_of(name).is_none()).collect();
        let best = Advice::of(&main.only(&others)).map(|advice| either(&advice.choices));
        sentences
            .extend(best.map(|best| format!("Without the {} variants, use {best}.", group[0])));
    }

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

    sentences.extend(advice.harmless_to.map(|(at, spread)| {
        let share = format::share(spread.gap.0);
        format!(
            "Up to {} it makes no difference: the worst choice adds {share} of a frame.",
            size(at, main.workload)
        )
    }));
    sentences.extend(advice.matters_from.map(|(at, spread)| {
        format!(
            "At {}, {} adds {}.",
            size(at, main.workload),
            code(&spread.worst.id.variant),
            format::share(spread.gap.0) + " of a frame"
        )
    }));
    Some(sentences.join(" "))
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
            "Over these sizes, the cost per {} is {} (from {basis}).",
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
