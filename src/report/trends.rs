//! Sentences on how cost changes with size, and from frame to frame.

use super::findings::{agree, names, size};
use super::format::{self, number};
use super::text::{code, list};
use crate::analysis::{Basis, FrameProfile, Growth, Sweep, crossovers, growth};
use crate::results::Case;

const MOST_CROSSOVERS: usize = 3;

/// Growth, crossovers and worst frames, as far as a workload shows them.
pub fn of_workload(sweep: &Sweep) -> Vec<String> {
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
    let mut worst: Vec<(&Case, FrameProfile)> = sweep
        .largest()
        .cases
        .iter()
        .filter_map(|&case| Some((case, FrameProfile::of(case)?)))
        .collect();
    worst.sort_by(|a, b| a.1.worst.total_cmp(&b.1.worst));
    let [(calmest, low), .., (spikiest, high)] = &worst[..] else { return None };
    Some(format!(
        "From a new start at {}, the worst frame ranges from {} ({}) to {} ({}), which is {} of a 60 fps frame.",
        size(sweep.largest().size, sweep.workload),
        format::reading(low.worst, low.step),
        names([calmest]),
        format::reading(high.worst, high.step),
        names([spikiest]),
        format::share(high.worst)
    ))
}
