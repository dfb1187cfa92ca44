//! Results arranged by workload and size.

use std::collections::HashMap;

use super::comparison::Comparison;
use crate::{Case, CaseId, FamilyInfo, Results, Runtime, Terms, WorkloadInfo};

/// One workload, at every size that was measured.
#[derive(Clone)]
pub struct Sweep<'a> {
    pub terms: Terms,
    pub family: &'a FamilyInfo,
    pub workload: &'a WorkloadInfo,
    pub runtime: &'a Runtime,
    /// Smallest first; never empty.
    pub comparisons: Vec<Comparison<'a>>,
}

/// Every measured workload, in suite order. Within a family, one runtime follows another.
pub fn sweeps<'a>(results: &'a Results) -> Vec<Sweep<'a>> {
    let mut cases = HashMap::<_, Vec<&Case>>::new();
    for case in &results.cases {
        cases
            .entry((&case.id.runtime, &case.id.family, &case.id.workload))
            .or_default()
            .push(case);
    }
    let (rust, catalog) = (Runtime::default(), &results.catalog);
    let runtimes = [&rust]
        .into_iter()
        .chain(catalog.runtimes.iter().map(|it| &it.runtime));
    let all = catalog.families.iter().flat_map(|family| {
        runtimes
            .clone()
            .flat_map(move |runtime| family.workloads.iter().map(move |it| (runtime, family, it)))
    });
    let sweep = |(runtime, family, workload): (_, &'a FamilyInfo, &'a WorkloadInfo)| {
        Some(Sweep::of(
            catalog.terms(),
            family,
            workload,
            cases.get(&(runtime, &family.name, &workload.name))?.clone(),
        ))
    };
    all.filter_map(sweep).collect()
}

impl<'a> Sweep<'a> {
    /// `cases` must not be empty.
    pub fn of(
        terms: Terms,
        family: &'a FamilyInfo,
        workload: &'a WorkloadInfo,
        mut cases: Vec<&'a Case>,
    ) -> Self {
        cases.sort_by_key(|case| {
            (
                case.id.size.count(),
                workload.sizes.iter().position(|size| *size == case.id.size),
            )
        });
        let reference = (!workload.has_no_rivals).then(|| workload.reference());
        let sizes = cases.chunk_by(|a, b| a.id.size == b.id.size);
        let comparisons = sizes
            .map(|rivals| Comparison::of(rivals, reference))
            .collect();
        Self {
            terms,
            family,
            workload,
            runtime: &cases[0].id.runtime,
            comparisons,
        }
    }

    /// The sweeps of each family, in each runtime.
    pub fn by_family(sweeps: &[Self]) -> impl Iterator<Item = &[Self]> {
        sweeps.chunk_by(|a, b| (&a.family.name, a.runtime) == (&b.family.name, b.runtime))
    }

    /// Each once, Rust first.
    pub fn runtimes(sweeps: &[Self]) -> Vec<&'a Runtime> {
        let all = [Runtime::RUST].into_iter().chain(Runtime::CSHARP);
        all.filter_map(|name| Some(sweeps.iter().find(|it| it.runtime.0 == name)?.runtime))
            .collect()
    }

    /// `family/workload`.
    pub fn name(&self) -> String {
        let (family, workload) = (self.family.name.clone(), self.workload.name.clone());
        CaseId {
            family,
            workload,
            variant: String::new(),
            size: "".into(),
            runtime: self.runtime.clone(),
        }
        .to_string()
    }

    pub fn largest(&self) -> &Comparison<'a> {
        self.comparisons.last().expect("a sweep has a comparison")
    }

    pub fn cases(&self) -> impl Iterator<Item = &'a Case> + Clone {
        self.comparisons
            .iter()
            .flat_map(|comparison| comparison.cases.iter().copied())
    }

    /// The variants that were measured, in suite order.
    pub fn variants(&self) -> Vec<&'a str> {
        let names = self.workload.variants.iter().map(String::as_str);
        names
            .filter(|name| self.cases().any(|case| case.id.variant == *name))
            .collect()
    }

    /// The same sweep with only these variants.
    pub fn only(&self, variants: &[&str]) -> Self {
        let mut sweep = self.clone();
        for comparison in &mut sweep.comparisons {
            comparison
                .cases
                .retain(|case| variants.contains(&case.id.variant.as_str()));
        }
        sweep
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{Verdict, time};
    use crate::testing::{results, timed};

    /// Rivals at size 10, whose rounds swing between two times.
    fn swinging(rivals: &[(&str, [f64; 2])]) -> Results {
        results(
            rivals
                .iter()
                .map(|(name, times)| timed(&format!("pool/steady/{name}/10"), times.repeat(5))),
        )
    }

    #[test]
    fn an_undecided_rival_is_no_leader() {
        let results = swinging(&[
            ("allocate", [100.0; 2]),
            ("list", [101.0, 102.0]),
            ("queue", [104.1, 107.2]),
        ]);
        let names = |cases: Vec<&Case>| {
            cases
                .iter()
                .map(|case| case.id.variant.clone())
                .collect::<Vec<_>>()
        };
        let sweep = &sweeps(&results)[0];
        assert_eq!(names(sweep.largest().leaders()), ["allocate", "list"]);
        assert_eq!(names(sweep.largest().contenders()), ["queue"]);
    }

    #[test]
    fn drawn_intervals_keep_apart_what_the_verdict_does() {
        let results = swinging(&[("allocate", [190.0, 377.0]), ("queue", [162.0, 293.0])]);
        let sweep = &sweeps(&results)[0];
        let [allocate, queue] = [0, 1].map(|at| {
            sweep
                .largest()
                .time_among_rivals(&results.cases[at])
                .unwrap()
        });
        assert_eq!(
            sweep.largest().verdict(&results.cases[1]),
            Some(Verdict::Faster)
        );
        assert!(queue.low < queue.high && queue.high < allocate.low);
    }

    #[test]
    fn times_rank_rivals_as_their_ratios_do() {
        // A slow spell begins between the two rivals of the fifth round.
        let spell = |from, nanos: f64| {
            (0..9).map(move |round| nanos * if round < from { 1.0 } else { 2.0 })
        };
        let results = results([
            timed("pool/steady/allocate/10", spell(5, 100.0)),
            timed("pool/steady/queue/10", spell(4, 80.0)),
        ]);
        let (sweep, queue) = (&sweeps(&results)[0], &results.cases[1]);
        assert_eq!(time(queue).unwrap().value, 160.0);
        assert_eq!(sweep.largest().time(queue).unwrap().value, 80.0);
        assert_eq!(
            sweep.only(&["queue"]).largest().time(queue).unwrap().value,
            80.0
        );
    }
}
