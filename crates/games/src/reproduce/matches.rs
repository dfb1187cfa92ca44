//! Whether two runs of the same cases agree. A time is compared only as a ratio within its own run.

use patternbench_results::analysis::{Estimate, INSTRUCTIONS, Metric, Pauses, Readings, ratio};
use patternbench_results::game::Scene;
use patternbench_results::{Case, CaseId, Results};

/// How far apart two honest ratios can be, beyond their intervals, on one model of CPU.
const LEEWAY_ON_ONE_CPU: f64 = 1.5;
const LEEWAY_ACROSS_CPUS: f64 = 2.5;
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

/// One figure of one case, set against the stored one.
#[derive(Debug)]
pub struct Match {
    pub id: CaseId,
    pub kind: Kind,
    pub what: String,
    /// The stored figure, and the new one.
    pub figures: Option<(f64, f64)>,
    /// `None` if the noise hides it.
    pub agrees: Option<bool>,
}

/// The factor by which a ratio or a number of collections may differ between these runs.
pub fn leeway(stored: &Results, again: &Results) -> f64 {
    if stored.machine.cpu == again.machine.cpu {
        LEEWAY_ON_ONE_CPU
    } else {
        LEEWAY_ACROSS_CPUS
    }
}

/// Whether instruction counts can be expected to agree.
pub fn is_same_build(stored: &Results, again: &Results) -> bool {
    stored.build.compiler == again.build.compiler
        && stored.build.target == again.build.target
        && stored.build.flags == again.build.flags
        && stored.build.revision == again.build.revision
        && stored.machine.cpu == again.machine.cpu
        && stored.machine.libc == again.machine.libc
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
    let pauses = Pauses::of(case).filter(|pauses| pauses.ordinary > 0.0)?;
    Some(
        pauses
            .median()?
            .multiplied_by(Estimate::exact(1.0 / pauses.ordinary)),
    )
}

fn collections_in_ten_minutes(case: &Case) -> Option<Estimate> {
    let pauses = Pauses::of(case)?;
    Some(
        pauses
            .count
            .multiplied_by(Estimate::exact(pauses.iterations.average(Scene::PLAY.0))),
    )
}

/// The median of a count, between the lowest and the highest that were seen.
fn count_with_its_range(case: &Case, metric: &Metric) -> Option<Estimate> {
    let counts = Readings::of(case, metric)?;
    Some(Estimate {
        value: counts.median,
        low: counts.low,
        high: counts.high,
    })
}

/// Every figure that the file has, of the cases that could be measured again.
pub fn matches(stored: &Results, again: &Results) -> Vec<Match> {
    let mut found = Vec::new();
    for old in &stored.cases {
        let Some(new) = again.case(&old.id).filter(|case| case.failure.is_none()) else {
            continue;
        };
        let mut pair = Pair {
            stored,
            again,
            old,
            new,
            found: &mut found,
        };
        pair.compare_counts();
        pair.compare_collections();
        pair.compare_ratio();
        pair.compare_answer();
    }
    found
}

/// One case in both runs.
struct Pair<'a> {
    stored: &'a Results,
    again: &'a Results,
    old: &'a Case,
    new: &'a Case,
    found: &'a mut Vec<Match>,
}

impl Pair<'_> {
    fn compare_counts(&mut self) {
        let heap_leeway = if self.old.id.runtime.has_boehms_collector() {
            HEAP_GROWTH_LEEWAY
        } else {
            1.0
        };
        let is_heap_comparable =
            self.has_the_same_runtime() && is_counted_alike(self.stored, self.again);
        for metric in Metric::of_the_heap() {
            let label = metric.label(self.stored.catalog.terms());
            let leeway = is_heap_comparable.then_some(heap_leeway);
            self.compare(Kind::Count, &label, leeway, |_, case| {
                count_with_its_range(case, metric)
            });
        }
        let leeway = is_same_build(self.stored, self.again).then_some(INSTRUCTIONS_LEEWAY);
        self.compare(Kind::Instructions, "instructions", leeway, |_, case| {
            INSTRUCTIONS.estimate(case)
        });
    }

    /// Only a scene is played for long enough for its collections to be compared.
    fn compare_collections(&mut self) {
        let workload = self.again.catalog.workload(&self.old.id);
        if workload.is_none_or(|workload| workload.game.scene.is_none()) {
            return;
        }
        // .NET sizes its young generation by the CPU's cache.
        let depends_on_the_cpu = self.old.id.runtime.0 == "dotnet";
        let is_same_cpu = self.stored.machine.cpu == self.again.machine.cpu;
        let is_comparable = self.has_the_same_runtime() && (is_same_cpu || !depends_on_the_cpu);

        let count_leeway = is_comparable.then_some(leeway(self.stored, self.again));
        self.compare(
            Kind::Collections,
            "collections in ten minutes",
            count_leeway,
            |_, case| collections_in_ten_minutes(case),
        );
        let pause_leeway = is_comparable.then_some(PAUSE_LEEWAY);
        self.compare(
            Kind::Pause,
            "pause, in ordinary frames",
            pause_leeway,
            |_, case| pause_in_frames(case),
        );
    }

    fn compare_ratio(&mut self) {
        let rivals = self.again.catalog.rivals(&self.old.id.comparison());
        let Some(reference) = rivals.first().filter(|id| **id != self.old.id) else {
            return;
        };
        let label = format!("time over {}'s", reference.variant);
        let leeway = Some(leeway(self.stored, self.again));
        self.compare(Kind::Ratio, &label, leeway, |results, case| {
            ratio(case, results.case(reference)?)
        });
    }

    fn compare_answer(&mut self) {
        if self.old.answer().is_some() || self.new.answer().is_some() {
            self.found.push(Match {
                id: self.old.id.clone(),
                kind: Kind::Answer,
                what: "checksum".into(),
                figures: None,
                agrees: Some(self.old.answer() == self.new.answer()),
            });
        }
    }

    /// Adds a match for `figure`, if the stored run has it. With no `leeway`, the two cannot be
    /// compared.
    fn compare(
        &mut self,
        kind: Kind,
        what: &str,
        leeway: Option<f64>,
        figure: impl Fn(&Results, &Case) -> Option<Estimate>,
    ) {
        let Some(stored) = figure(self.stored, self.old) else {
            return;
        };
        let fresh = figure(self.again, self.new);
        let mut found = Match {
            id: self.old.id.clone(),
            kind: Kind::Uncompared,
            what: what.into(),
            figures: fresh.map(|fresh| (stored.value, fresh.value)),
            agrees: None,
        };
        if let Some((fresh, leeway)) = fresh.zip(leeway) {
            found.kind = kind;
            found.agrees = near(stored, fresh, leeway);
        }
        self.found.push(found);
    }

    /// Whether the case's runtime has the same version in both runs.
    fn has_the_same_runtime(&self) -> bool {
        let version_in = |results: &Results| {
            let mut runtimes = results.catalog.runtimes.iter();
            runtimes
                .find(|info| info.runtime == self.old.id.runtime)
                .cloned()
        };
        version_in(self.stored) == version_in(self.again)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{paused, results, small_run};

    fn differing(change: impl Fn(&mut Results)) -> Vec<(String, Kind)> {
        let mut stored = small_run();
        change(&mut stored);
        let found = matches(&stored, &small_run())
            .into_iter()
            .filter(|figure| figure.agrees == Some(false));
        found
            .map(|figure| (figure.id.to_string(), figure.kind))
            .collect()
    }

    fn divide(case: &mut Case, by: u64) {
        case.rounds
            .iter_mut()
            .flat_map(|timing| &mut timing.nanos)
            .for_each(|nanos| *nanos /= by);
    }

    #[test]
    fn a_faster_machine_agrees() {
        assert_eq!(
            differing(|stored| stored.cases.iter_mut().for_each(|case| divide(case, 4))),
            []
        );
    }

    #[test]
    fn one_variant_made_four_times_as_fast_disagrees_on_any_machine() {
        for cpu in ["Invented CPU", "Another"] {
            let found = differing(|stored| {
                stored.machine.cpu = cpu.into();
                divide(&mut stored.cases[5], 4);
            });
            assert_eq!(found, [("pool/steady/queue/1000".into(), Kind::Ratio)]);
        }
    }

    #[test]
    fn longer_pauses_disagree() {
        let run = |pause| results([paused("pool/scene/allocate/1000@mono", 3000.0, 20, pause)]);
        let found = matches(&run(4e6), &run(1e6));
        assert_eq!(
            Vec::from_iter(
                found
                    .iter()
                    .filter(|figure| figure.agrees == Some(false))
                    .map(|figure| figure.kind)
            ),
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
    fn one_allocation_less_disagrees() {
        let found =
            differing(|stored| stored.cases[0].heap.as_mut().unwrap().allocations = Some(99));
        assert_eq!(found, [("pool/steady/allocate/10".into(), Kind::Count)]);
    }
}
