//! Sentences that say who won and by how much. Every one is computed from the run.

use super::format::{self, number, times};
use super::text::{capitalised, code, list, plural, singular};
use crate::analysis::{Comparison, Sweep, Verdict, ratio};
use crate::results::{Case, Size, WorkloadInfo};

/// "10,000 live bullets".
pub fn size(size: Size, workload: &WorkloadInfo) -> String {
    match size {
        Size(1) => format!("1 {}", singular(&workload.size_unit)),
        Size(count) => format!("{} {}", number(count as f64), workload.size_unit),
    }
}

pub fn names<'a>(cases: impl IntoIterator<Item = &'a &'a Case>) -> String {
    list(cases.into_iter().map(|case| code(&case.id.variant)))
}

/// The form of a verb that agrees with so many subjects.
pub fn agree<'a>(count: usize, one: &'a str, many: &'a str) -> &'a str {
    if count == 1 { one } else { many }
}

/// The best and the worst at the largest size, for the top of the report.
pub fn headline(sweep: &Sweep) -> String {
    let comparison = sweep.largest();
    let said = match (extremes(sweep), allocations(comparison)) {
        (Some(time), Some(heap)) => format!("{time} {}", capitalised(&heap)),
        (time, heap) => time.or(heap).unwrap_or("see the table.".into()),
    };
    let dropped = drops(sweep, comparison).map(|said| format!(" {said}")).unwrap_or_default();
    format!("At {}, {said}{dropped}", size(comparison.size, sweep.workload))
}

/// Every verdict at the smallest and the largest size, and who allocates.
pub fn of_workload(sweep: &Sweep) -> Vec<String> {
    let mut ends = vec![&sweep.comparisons[0], sweep.largest()];
    ends.dedup_by_key(|comparison| comparison.size);
    let at = |comparison: &Comparison, said| {
        format!("At {}, {said}", size(comparison.size, sweep.workload))
    };
    let times = ends.iter().filter_map(|comparison| Some(at(comparison, verdicts(comparison)?)));
    let dropped =
        sweep.comparisons.iter().filter_map(|rivals| Some(at(rivals, drops(sweep, rivals)?)));
    times
        .chain(dropped)
        .chain(allocations(sweep.largest()).map(|said| at(sweep.largest(), said)))
        .chain(sweep.comparisons.iter().filter_map(|rivals| Some(at(rivals, threads(rivals)?))))
        .collect()
}

fn threads(comparison: &Comparison) -> Option<String> {
    let threaded: Vec<&Case> =
        comparison.cases.iter().copied().filter(|case| case.is_threaded()).collect();
    let (who, verb) = (names(&threaded), agree(threaded.len(), "starts", "start"));
    (!threaded.is_empty()).then(|| {
        format!("{who} {verb} threads, whose allocations and instructions cannot be counted.")
    })
}

fn drops(sweep: &Sweep, comparison: &Comparison) -> Option<String> {
    let short: Vec<&Case> =
        comparison.cases.iter().copied().filter(|case| case.dropped_share() > 0.0).collect();
    let most = short.iter().map(|case| case.dropped_share()).reduce(f64::max)?;
    let up_to = if short.iter().all(|case| case.dropped_share() == most) { "" } else { "up to " };
    Some(format!(
        "{} dropped {up_to}{}% of {}, and so {} not ranked.",
        names(&short),
        number(most * 100.0),
        plural(&sweep.workload.operation),
        agree(short.len(), "is", "are")
    ))
}

fn extremes(sweep: &Sweep) -> Option<String> {
    let comparison = sweep.largest();
    let (ranking, leaders) = (comparison.ranking(), comparison.leaders());
    let best = *ranking.first()?;
    let nanos = comparison.time(best)?.value;
    let cost = format!("{} a frame", format::time(nanos));
    if ranking.len() == 1 {
        return Some(format!("{} takes {cost}.", names(&ranking)));
    }
    if leaders.len() == ranking.len() {
        return Some(format!(
            "none of {} is shown to be slower than the best, at {cost}.",
            names(&ranking)
        ));
    }
    let lead = match leaders.len() {
        1 => format!("{} is fastest, at {cost}", names(&leaders)),
        _ => format!("{} share the lead, at about {cost}", names(&leaders)),
    };
    let laggards: Vec<&Case> =
        ranking.iter().copied().filter(|case| !leaders.contains(case)).collect();
    let worst = *laggards.last()?;
    let is_level = |case: &&Case| ratio(worst, case).map(Verdict::of) != Some(Verdict::Slower);
    let last: Vec<&Case> = laggards.into_iter().filter(is_level).collect();
    Some(format!(
        "{lead}; {} {} {} as long as that, which is {} of a 60 fps frame.{}",
        names(&last),
        agree(last.len(), "takes", "take up to"),
        times(ratio(worst, best)?.value),
        format::share(comparison.time(worst)?.value),
        runners_up(sweep).unwrap_or_default()
    ))
}

/// Who leads among the variants that an engine's user can take.
fn runners_up(sweep: &Sweep) -> Option<String> {
    let (group, others) = sweep.without_group_of(&sweep.largest().leaders())?;
    let leaders = others.largest().leaders();
    let cost = format::time(others.largest().time(leaders.first()?)?.value);
    let verb = agree(leaders.len(), "leads, at", "lead, at about");
    Some(format!(" Without the {group} variants, {} {verb} {cost}.", names(&leaders)))
}

fn verdicts(comparison: &Comparison) -> Option<String> {
    let reference = comparison.time(comparison.case(comparison.reference)?)?;
    let ranking = comparison.ranking();
    let clause = |(verdict, one, many): (Verdict, &str, &str)| {
        let cases = ranking.iter().filter(|case| comparison.verdict(case) == Some(verdict));
        let with_ratio = |case: &&Case| {
            Some(format!("{} ({})", code(&case.id.variant), times(comparison.ratio(case)?.value)))
        };
        let named: Vec<String> = cases.filter_map(with_ratio).collect();
        let verb = agree(named.len(), one, many);
        (!named.is_empty()).then(|| format!("{} {verb}", list(named)))
    };
    let clauses = [
        (Verdict::Faster, "is faster", "are faster"),
        (Verdict::Same, "is the same", "are the same"),
        (Verdict::Undecided, "is too close to call", "are too close to call"),
        (Verdict::Slower, "is slower", "are slower"),
    ];
    let own =
        format!("{} takes {} a frame", code(comparison.reference), format::time(reference.value));
    let clauses: Vec<String> =
        [own].into_iter().chain(clauses.into_iter().filter_map(clause)).collect();
    Some(clauses.join("; ") + ".")
}

fn allocations(comparison: &Comparison) -> Option<String> {
    let counted =
        comparison.cases.iter().filter_map(|&case| Some((case, case.allocations_per_frame()?)));
    let (some, none): (Vec<_>, Vec<_>) = counted.partition(|(_, count)| *count > 0.0);
    let mut alike: Vec<(String, Vec<&Case>)> = Vec::new();
    for &(case, count) in &some {
        match alike.iter_mut().find(|(written, _)| *written == number(count)) {
            Some((_, cases)) => cases.push(case),
            None => alike.push((number(count), vec![case])),
        }
    }
    let each = alike.iter().map(|(count, cases)| {
        format!("{} {} {count}", names(cases), agree(cases.len(), "makes", "each make"))
    });
    // Nothing may be said of a case that failed or starts threads.
    let counted = if some.len() + none.len() < comparison.cases.len() { "counted " } else { "" };
    match (some.len(), none.len()) {
        (0, 0) => None,
        (0, _) => Some(format!("no {counted}variant allocates during a frame.")),
        (_, 0) => Some(format!("{} allocations a frame.", list(each))),
        (_, 1) => Some(format!(
            "{} allocations a frame; {} makes none.",
            list(each),
            code(&none[0].0.id.variant)
        )),
        _ => Some(format!(
            "{} allocations a frame; the other {counted}variants make none.",
            list(each)
        )),
    }
}
