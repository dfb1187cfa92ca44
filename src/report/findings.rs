//! Sentences that say who won and by how much. Every one is computed from the run.

use super::format::{self, number, times};
use super::text::{capitalised, code, list, plural, singular, spans};
use crate::analysis::{Comparison, Sweep, Verdict, ratio};
use crate::results::{Case, Condition, Size, WorkloadInfo};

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
        .chain(unchecked(sweep))
        .chain(conditions(sweep, &sweep.variants()))
        .collect()
}

fn threads(comparison: &Comparison) -> Option<String> {
    let threaded: Vec<&Case> =
        comparison.cases.iter().copied().filter(|case| case.is_threaded()).collect();
    let has_heap = threaded.iter().all(|case| case.heap.is_some());
    let what = if has_heap { "instructions" } else { "allocations and instructions" };
    (!threaded.is_empty()).then(|| {
        format!("other threads work beside {}, so {what} cannot be counted.", names(&threaded))
    })
}

fn unchecked(sweep: &Sweep) -> Option<String> {
    let mut alone: Vec<&Case> = sweep.cases().filter(|case| case.is_unchecked()).collect();
    alone.sort_by_key(|case| &case.id.variant);
    alone.dedup_by_key(|case| &case.id.variant);
    let who = names(&alone);
    (!alone.is_empty())
        .then(|| format!("The answer of {who} is unchecked where no rival did the same work."))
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
    let ranking = comparison.ranking();
    let (best, worst) = (*ranking.first()?, *ranking.last()?);
    let mut sentences = vec![lead(comparison)?];
    let gap = ratio(worst, best).filter(|&gap| Verdict::of(gap) == Verdict::Slower);
    if let Some(gap) = gap {
        sentences.push(format!(
            "{} takes {} as long as {}, which is {} of a 60 fps frame.",
            names([&worst]),
            times(gap.value),
            names([&best]),
            format::share(comparison.time(worst)?.value)
        ));
    }
    // Who leads among the variants that an engine's user can take.
    let mut named = vec![best, worst];
    if let Some((group, others)) = sweep.without_group_of(&comparison.leaders()) {
        sentences
            .extend(lead(others.largest()).map(|it| format!("Without the {group} variants, {it}")));
        named.extend(others.largest().leaders());
    }
    let named: Vec<&str> = named.iter().map(|case| case.id.variant.as_str()).collect();
    sentences.extend(conditions(sweep, &named));
    Some(sentences.join(" "))
}

/// The lowest time, who is the same as it, and who may be.
fn lead(comparison: &Comparison) -> Option<String> {
    let (leaders, contenders) = (comparison.leaders(), comparison.contenders());
    let (best, equals) = leaders.split_first()?;
    let cost = format::time(comparison.time(best)?.value);
    let is = match (comparison.ranking().len(), equals.len() + contenders.len()) {
        (1, _) => "takes",
        (_, 0) => "is fastest, at",
        _ => "has the lowest time,",
    };
    let same = (!equals.is_empty()).then(|| {
        format!("{} {} within 5% of it.", names(equals), agree(equals.len(), "is", "are"))
    });
    let sentences = [format!("{} {is} {cost} a frame.", names([best]))];
    Some(sentences.into_iter().chain(same).chain(open(&contenders)).collect::<Vec<_>>().join(" "))
}

/// Names those that are undecided against the best.
pub fn open(contenders: &[&Case]) -> Option<String> {
    let (who, verb) = (names(contenders), agree(contenders.len(), "is", "are"));
    (!contenders.is_empty()).then(|| format!("This run cannot tell whether {who} {verb} slower."))
}

/// What the findings about these variants depend on.
pub fn conditions(sweep: &Sweep, variants: &[&str]) -> Vec<String> {
    let applies =
        |it: &&Condition| it.variants.iter().any(|name| variants.contains(&name.as_str()));
    sweep.workload.conditions.iter().filter(applies).map(|it| it.text.clone()).collect()
}

/// The sentences of a workload's own prose that name no variant which was left out.
pub fn on_what_ran(sweep: &Sweep, prose: &str) -> Option<String> {
    let ran = sweep.variants();
    let is_left_out = |name: &str| sweep.family.variant(name).is_some() && !ran.contains(&name);
    let is_apt =
        |sentence: &&str| !spans(sentence).any(|(is_name, text)| is_name && is_left_out(&text));
    let kept: String = prose.split_inclusive(". ").filter(is_apt).collect();
    (!kept.is_empty()).then(|| kept.trim_end().into())
}

/// "capacity: 1,000; object bytes: 24".
pub fn parameters(workload: &WorkloadInfo) -> Option<String> {
    let each =
        workload.parameters.iter().map(|(name, &value)| format!("{name}: {}", number(value)));
    (!workload.parameters.is_empty()).then(|| capitalised(&each.collect::<Vec<_>>().join("; ")))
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
