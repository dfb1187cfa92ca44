//! Whether two runs of the same cases agree. A time is compared only as a ratio within its own run.

use super::{Counts, Estimate, INSTRUCTIONS, Metric, Pauses, ratio};
use crate::results::{Case, CaseId, Results};

/// How far apart honest ratios can be, beyond their intervals: on one model of CPU, and on two.
const LEEWAY: [f64; 2] = [1.5, 2.5];
/// The same build counts the same instructions, but for the paths that the C library takes.
const INSTRUCTIONS_LEEWAY: f64 = 1.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Answer,
    Count,
    Instructions,
    Collections,
    Ratio,
}

#[derive(Debug)]
pub struct Match {
    pub id: CaseId,
    pub kind: Kind,
    pub what: String,
    pub figures: Option<(f64, f64)>,
    /// `None` if the noise hides it.
    pub agrees: Option<bool>,
}

pub fn leeway(stored: &Results, again: &Results) -> f64 {
    LEEWAY[usize::from(stored.machine.cpu != again.machine.cpu)]
}

/// Whether instruction counts can be expected to agree.
pub fn is_same_build(stored: &Results, again: &Results) -> bool {
    let (a, b) = (&stored.build, &again.build);
    (&a.compiler, &a.target, &a.flags, &a.revision)
        == (&b.compiler, &b.target, &b.flags, &b.revision)
        && (&stored.machine.cpu, &stored.machine.libc) == (&again.machine.cpu, &again.machine.libc)
}

/// Ratios agree if their values are near, and differ only if their whole intervals are far apart.
pub fn near(a: Estimate, b: Estimate, leeway: f64) -> Option<bool> {
    if a.low > b.high * leeway || b.low > a.high * leeway {
        return Some(false);
    }
    (a.value <= b.value * leeway && b.value <= a.value * leeway).then_some(true)
}

/// A case's time over that of its reference among `cases`.
pub fn own_ratio<'a>(
    results: &Results,
    mut cases: impl Iterator<Item = &'a Case>,
    case: &Case,
) -> Option<Estimate> {
    let reference = results
        .catalog
        .rivals(&case.id.comparison())
        .into_iter()
        .next()
        .filter(|id| *id != case.id)?;
    ratio(case, cases.find(|it| it.id == reference)?)
}

pub fn matches(stored: &Results, again: &Results) -> Vec<Match> {
    let (mut found, leeway) = (Vec::new(), leeway(stored, again));
    for (old, new) in stored
        .cases
        .iter()
        .filter_map(|old| Some((old, again.cases.iter().find(|new| new.id == old.id)?)))
    {
        let mut add = |kind, what: &str, pair: Option<(Estimate, Estimate)>, leeway| {
            found.extend(pair.map(|(a, b)| Match {
                id: old.id.clone(),
                kind,
                what: what.into(),
                figures: Some((a.value, b.value)),
                agrees: near(a, b, leeway),
            }));
        };
        for metric in Metric::of_the_heap() {
            let seen = |case: &Case| {
                Counts::of(case, metric).map(|it| Estimate {
                    value: it.median,
                    low: it.low,
                    high: it.high,
                })
            };
            add(
                Kind::Count,
                &metric.label_per(stored.catalog.step()),
                seen(old).zip(seen(new)),
                1.0,
            );
        }
        let counted = INSTRUCTIONS
            .estimate(old)
            .zip(INSTRUCTIONS.estimate(new))
            .filter(|_| is_same_build(stored, again));
        add(Kind::Instructions, "instructions", counted, INSTRUCTIONS_LEEWAY);
        // Only long play has a fixed length, and only the same collector runs as often.
        let is_alike = stored.catalog.workload(&old.id).is_some_and(|it| it.scene.is_some())
            && stored.catalog.runtimes == again.catalog.runtimes;
        let pauses = Pauses::of(old).zip(Pauses::of(new)).filter(|(a, b)| {
            is_alike
                && a.frames == b.frames
                && (a.count.value == 0.0 || stored.machine.cpu == again.machine.cpu)
        });
        add(Kind::Collections, "collections", pauses.map(|(a, b)| (a.count, b.count)), leeway);
        let ratios = own_ratio(stored, stored.cases.iter(), old).zip(own_ratio(
            again,
            again.cases.iter(),
            new,
        ));
        let reference = stored.catalog.workload(&old.id).map_or("", |it| it.reference());
        add(Kind::Ratio, &format!("time over {reference}'s"), ratios, leeway);
        if old.answer().is_some() || new.answer().is_some() {
            found.push(Match {
                id: old.id.clone(),
                kind: Kind::Answer,
                what: "checksum".into(),
                figures: None,
                agrees: Some(old.answer() == new.answer()),
            });
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_results::small_run;

    fn differing(change: impl Fn(&mut Results)) -> Vec<(String, Kind)> {
        let mut stored = small_run();
        change(&mut stored);
        let found = matches(&stored, &small_run()).into_iter().filter(|it| it.agrees != Some(true));
        found.map(|it| (it.id.to_string(), it.kind)).collect()
    }

    fn divide(case: &mut Case, by: u64) {
        case.rounds.iter_mut().flat_map(|it| &mut it.nanos).for_each(|nanos| *nanos /= by);
    }

    #[test]
    fn a_faster_machine_agrees() {
        assert_eq!(
            differing(|stored| stored.cases.iter_mut().for_each(|case| divide(case, 4))),
            []
        );
    }

    #[test]
    fn one_variant_made_four_times_as_fast_does_not_on_any_machine() {
        for cpu in ["Invented CPU", "Another"] {
            let found = differing(|stored| {
                stored.machine.cpu = cpu.into();
                divide(&mut stored.cases[5], 4);
            });
            assert_eq!(found, [("pool/steady/queue/1000".into(), Kind::Ratio)]);
        }
    }

    #[test]
    fn one_allocation_less_does_not() {
        let found =
            differing(|stored| stored.cases[0].heap.as_mut().unwrap().allocations = Some(99));
        assert_eq!(found, [("pool/steady/allocate/10".into(), Kind::Count)]);
    }
}
