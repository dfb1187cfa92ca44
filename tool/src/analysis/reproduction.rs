//! Whether two runs of the same cases agree. A time is compared only as a ratio within its own run.

use super::{Counts, Estimate, INSTRUCTIONS, Metric, Pauses, ratio};
use crate::results::{Case, CaseId, Results, Scene};

/// How far apart honest ratios can be, beyond their intervals: on one model of CPU, and on two.
const LEEWAY: [f64; 2] = [1.5, 2.5];
/// A pause waits for memory where a frame does not, so their ratio moves more than others.
pub const PAUSE_LEEWAY: f64 = 3.0;
/// Boehm's bytes are what its heap grew by, which it does in blocks.
const HEAP_GROWTH_LEEWAY: f64 = 1.05;
/// The same build counts the same instructions, but for the paths that the C library takes.
const INSTRUCTIONS_LEEWAY: f64 = 1.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Answer,
    Count,
    Instructions,
    Collections,
    Pause,
    Ratio,
    /// The file has it, and this build or machine gives nothing to compare it with.
    Uncompared,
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
        && is_counted_alike(stored, again)
}

fn is_counted_alike(stored: &Results, again: &Results) -> bool {
    stored.build.counting_method == again.build.counting_method
}

/// Figures agree if their values are near. They differ if the stored one is far from the whole
/// fresh interval. The stored interval counts for nothing, since a forger could widen it.
fn near(stored: Estimate, fresh: Estimate, leeway: f64) -> Option<bool> {
    if stored.value > fresh.high * leeway || stored.value * leeway < fresh.low {
        return Some(false);
    }
    (stored.value <= fresh.value * leeway && fresh.value <= stored.value * leeway).then_some(true)
}

/// A usual pause, in ordinary frames.
fn pause_in_frames(case: &Case) -> Option<Estimate> {
    let pauses = Pauses::of(case).filter(|it| it.ordinary > 0.0)?;
    Some(pauses.median()?.times(Estimate::exact(1.0 / pauses.ordinary)))
}

/// Every figure that the file has, of the cases that could be measured again.
pub fn matches(stored: &Results, again: &Results) -> Vec<Match> {
    let (mut found, leeway) = (Vec::new(), leeway(stored, again));
    for (old, new) in stored
        .cases
        .iter()
        .filter_map(|old| Some((old, again.case(&old.id).filter(|it| it.failure.is_none())?)))
    {
        let mut add = |kind,
                       what: &str,
                       figure: &dyn Fn(&Results, &Case) -> Option<Estimate>,
                       leeway: Option<f64>| {
            let (Some(a), b) = (figure(stored, old), figure(again, new)) else { return };
            let agrees = b.zip(leeway).map(|(b, leeway)| near(a, b, leeway));
            let kind = if agrees.is_some() { kind } else { Kind::Uncompared };
            found.push(Match {
                id: old.id.clone(),
                kind,
                what: what.into(),
                figures: b.map(|b| (a.value, b.value)),
                agrees: agrees.flatten(),
            });
        };
        let runtime = |results: &Results| {
            results.catalog.runtimes.iter().find(|it| it.runtime == old.id.runtime).cloned()
        };
        let is_same_runtime = runtime(stored) == runtime(again);
        let heap_leeway =
            if old.id.runtime.has_unitys_collector() { HEAP_GROWTH_LEEWAY } else { 1.0 };
        for metric in Metric::of_the_heap() {
            let seen = |_: &Results, case: &Case| {
                Counts::of(case, metric).map(|it| Estimate {
                    value: it.median,
                    low: it.low,
                    high: it.high,
                })
            };
            add(
                Kind::Count,
                &metric.label_per(stored.catalog.step()),
                &seen,
                (is_same_runtime && is_counted_alike(stored, again)).then_some(heap_leeway),
            );
        }
        add(
            Kind::Instructions,
            "instructions",
            &|_, case| INSTRUCTIONS.estimate(case),
            is_same_build(stored, again).then_some(INSTRUCTIONS_LEEWAY),
        );
        // Only a scene is played for long. The young generation's size follows the CPU's cache.
        if again.catalog.workload(&old.id).is_some_and(|it| it.scene.is_some()) {
            let is_alike = is_same_runtime
                && (stored.machine.cpu == again.machine.cpu || old.id.runtime.0 != "dotnet");
            let in_ten_minutes = |_: &Results, case: &Case| {
                Pauses::of(case)
                    .map(|it| it.count.times(Estimate::exact(it.frames.average(Scene::PLAY.0))))
            };
            add(
                Kind::Collections,
                "collections in ten minutes",
                &in_ten_minutes,
                is_alike.then_some(leeway),
            );
            add(
                Kind::Pause,
                "pause, in ordinary frames",
                &|_, case| pause_in_frames(case),
                is_alike.then_some(PAUSE_LEEWAY),
            );
        }
        if let Some(reference) =
            again.catalog.rivals(&old.id.comparison()).first().filter(|id| **id != old.id)
        {
            add(
                Kind::Ratio,
                &format!("time over {}'s", reference.variant),
                &|results, case| ratio(case, results.case(reference)?),
                Some(leeway),
            );
        }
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
    use crate::test_results::{paused, results, small_run};

    fn differing(change: impl Fn(&mut Results)) -> Vec<(String, Kind)> {
        let mut stored = small_run();
        change(&mut stored);
        let found =
            matches(&stored, &small_run()).into_iter().filter(|it| it.agrees == Some(false));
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
    fn longer_pauses_do_not() {
        let run = |pause| results([paused("pool/scene/allocate/1000@mono", 3000.0, 20, pause)]);
        let found = matches(&run(4e6), &run(1e6));
        assert_eq!(
            Vec::from_iter(found.iter().filter(|it| it.agrees == Some(false)).map(|it| it.kind)),
            [Kind::Pause]
        );
    }

    #[test]
    fn counts_that_were_made_in_another_way_are_not_compared() {
        let found = differing(|stored| {
            stored.build.counting_method = Some(1);
            stored.cases[0].heap.as_mut().unwrap().allocations = Some(99);
        });
        assert_eq!(found, []);
    }

    #[test]
    fn one_allocation_less_does_not() {
        let found =
            differing(|stored| stored.cases[0].heap.as_mut().unwrap().allocations = Some(99));
        assert_eq!(found, [("pool/steady/allocate/10".into(), Kind::Count)]);
    }
}
