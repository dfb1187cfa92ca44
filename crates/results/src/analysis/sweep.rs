//! Arranges the cases of a run by workload and then by size, as tables and charts show them.

use std::collections::HashMap;

use super::Comparison;
use crate::{Case, CaseId, FamilyInfo, Results, Runtime, SizeName, Terms, WorkloadInfo};

/// One workload in one runtime, at every size that was measured.
#[derive(Clone)]
pub struct Sweep<'a> {
    /// The words that messages use for its cases and their iterations.
    pub terms: Terms,
    /// The family that the workload belongs to.
    pub family: &'a FamilyInfo,
    /// The workload that its cases do.
    pub workload: &'a WorkloadInfo,
    /// What ran its cases.
    pub runtime: &'a Runtime,
    /// The cases at each size, from the smallest size up. It is never empty.
    pub comparisons: Vec<Comparison<'a>>,
}

/// What the cases of one sweep have in common.
#[derive(PartialEq, Eq, Hash)]
struct SweepKey<'a> {
    runtime: &'a Runtime,
    family: &'a str,
    workload: &'a str,
}

/// Every measured workload, in the catalog's order. Within a family, one runtime follows another.
pub fn sweeps(results: &Results) -> Vec<Sweep<'_>> {
    let mut cases_by_sweep: HashMap<SweepKey, Vec<&Case>> = HashMap::new();
    for case in &results.cases {
        let key = SweepKey {
            runtime: &case.id.runtime,
            family: &case.id.family,
            workload: &case.id.workload,
        };
        cases_by_sweep.entry(key).or_default().push(case);
    }

    let catalog = &results.catalog;
    let rust = Runtime::default();
    let mut runtimes = vec![&rust];
    runtimes.extend(catalog.runtimes.iter().map(|info| &info.runtime));

    let mut sweeps = Vec::new();
    for family in &catalog.families {
        for runtime in &runtimes {
            for workload in &family.workloads {
                let key = SweepKey {
                    runtime,
                    family: &family.name,
                    workload: &workload.name,
                };
                if let Some(cases) = cases_by_sweep.get(&key) {
                    sweeps.push(Sweep::of(catalog.terms(), family, workload, cases.clone()));
                }
            }
        }
    }
    sweeps
}

impl<'a> Sweep<'a> {
    /// Groups the cases of one workload by size. `cases` must not be empty.
    pub fn of(
        terms: Terms,
        family: &'a FamilyInfo,
        workload: &'a WorkloadInfo,
        mut cases: Vec<&'a Case>,
    ) -> Self {
        // Sizes that are labels have no number, and keep the order in which they are listed.
        cases.sort_by_cached_key(|case| {
            let place_in_list = workload.sizes.iter().position(|size| *size == case.id.size);
            let place_of_variant = workload
                .variants
                .iter()
                .position(|name| *name == case.id.variant);
            (case.id.size.count(), place_in_list, place_of_variant)
        });
        let reference = if workload.has_no_reference {
            None
        } else {
            Some(workload.first_variant())
        };
        let by_size = cases.chunk_by(|a, b| a.id.size == b.id.size);
        let comparisons = by_size
            .map(|of_one_size| Comparison::of(of_one_size, reference))
            .collect();
        Self {
            terms,
            family,
            workload,
            runtime: &cases[0].id.runtime,
            comparisons,
        }
    }

    /// Splits `sweeps` into those of each family in each runtime.
    pub fn by_family(sweeps: &[Self]) -> impl Iterator<Item = &[Self]> {
        sweeps.chunk_by(|a, b| a.family.name == b.family.name && a.runtime == b.runtime)
    }

    /// The runtimes of `sweeps`, each once, with Rust first.
    pub fn runtimes(sweeps: &[Self]) -> Vec<&'a Runtime> {
        let mut runtimes = Vec::new();
        for name in [Runtime::RUST].into_iter().chain(Runtime::CSHARP) {
            if let Some(sweep) = sweeps.iter().find(|sweep| sweep.runtime.0 == name) {
                runtimes.push(sweep.runtime);
            }
        }
        runtimes
    }

    /// `family/workload`, and then `@runtime` unless that is Rust.
    pub fn name(&self) -> String {
        let without_variant_or_size = CaseId {
            runtime: self.runtime.clone(),
            ..CaseId::new(&self.family.name, &self.workload.name, "", "".into())
        };
        without_variant_or_size.to_string()
    }

    /// The cases at the largest size.
    pub fn largest(&self) -> &Comparison<'a> {
        self.comparisons.last().expect("a sweep has a comparison")
    }

    /// Its sizes, from the smallest up.
    pub fn sizes(&self) -> Vec<&'a SizeName> {
        self.comparisons
            .iter()
            .map(|comparison| comparison.size)
            .collect()
    }

    /// Every case, from the smallest size up.
    pub fn cases(&self) -> impl Iterator<Item = &'a Case> + Clone {
        self.comparisons
            .iter()
            .flat_map(|comparison| comparison.cases.iter().copied())
    }

    /// The variants that were measured, in the catalog's order.
    pub fn variants(&self) -> Vec<&'a str> {
        let names = self.workload.variants.iter().map(String::as_str);
        names
            .filter(|name| self.cases().any(|case| case.id.variant == *name))
            .collect()
    }

    /// The same sweep with only these variants. Their times stay as they are.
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
    use crate::analysis::{Verdict, own_time};
    use crate::testing::{results, timed};

    /// A rival at size 10, whose rounds alternate between two times.
    fn alternating(variant: &str, nanos: [f64; 2]) -> Case {
        timed(&format!("pool/steady/{variant}/10"), nanos.repeat(5))
    }

    /// A rival at size 10 that takes `nanos`, and twice as long from `first_slow_round` on.
    fn slowed_from(first_slow_round: usize, variant: &str, nanos: f64) -> Case {
        let mut rounds = [nanos; 9];
        rounds[first_slow_round..].fill(nanos * 2.0);
        timed(&format!("pool/steady/{variant}/10"), rounds)
    }

    fn variants_of(cases: Vec<&Case>) -> Vec<&str> {
        cases.iter().map(|case| case.id.variant.as_str()).collect()
    }

    #[test]
    fn an_undecided_rival_is_no_leader() {
        let results = results([
            alternating("allocate", [100.0, 100.0]),
            alternating("list", [101.0, 102.0]),
            alternating("queue", [104.1, 107.2]),
        ]);
        let sweep = &sweeps(&results)[0];
        assert_eq!(variants_of(sweep.largest().leaders()), ["allocate", "list"]);
        assert_eq!(variants_of(sweep.largest().contenders()), ["queue"]);
    }

    #[test]
    fn drawn_intervals_do_not_overlap_where_the_verdict_is_decided() {
        let results = results([
            alternating("allocate", [190.0, 377.0]),
            alternating("queue", [162.0, 293.0]),
        ]);
        let sweep = &sweeps(&results)[0];
        let rivals = sweep.largest();
        let allocate = rivals
            .time_with_relative_interval(&results.cases[0])
            .unwrap();
        let queue = rivals
            .time_with_relative_interval(&results.cases[1])
            .unwrap();
        assert_eq!(rivals.verdict(&results.cases[1]), Some(Verdict::Faster));
        assert!(queue.low < queue.high);
        assert!(queue.high < allocate.low);
    }

    #[test]
    fn times_rank_rivals_as_their_ratios_do() {
        // The machine slows down between the two rivals of the fifth round.
        let results = results([
            slowed_from(5, "allocate", 100.0),
            slowed_from(4, "queue", 80.0),
        ]);
        let sweep = &sweeps(&results)[0];
        let queue = &results.cases[1];
        assert_eq!(own_time(queue).unwrap().value, 160.0);
        assert_eq!(sweep.largest().time(queue).unwrap().value, 80.0);
        assert_eq!(
            sweep.only(&["queue"]).largest().time(queue).unwrap().value,
            80.0
        );
    }
}
