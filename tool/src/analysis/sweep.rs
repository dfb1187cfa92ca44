//! Results arranged by workload and size.

use std::collections::HashMap;

use super::comparison::Comparison;
use super::findings::paper;
use super::{Estimate, Verdict, ratio};
use crate::results::{Case, CaseId, Catalog, FamilyInfo, Results, Rule, Runtime, WorkloadInfo};

const CLOSELY_KNOWN: f64 = 1.04;

/// One workload, at every size that was measured.
#[derive(Clone)]
pub struct Sweep<'a> {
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
        cases.entry((&case.id.runtime, &case.id.family, &case.id.workload)).or_default().push(case);
    }
    let (rust, catalog) = (Runtime::default(), &results.catalog);
    let runtimes = [&rust].into_iter().chain(catalog.runtimes.iter().map(|it| &it.runtime));
    let all = catalog.families.iter().flat_map(|family| {
        runtimes
            .clone()
            .flat_map(move |runtime| family.workloads.iter().map(move |it| (runtime, family, it)))
    });
    let sweep = |(runtime, family, workload): (_, &'a FamilyInfo, &'a WorkloadInfo)| {
        Some(Sweep::of(
            family,
            workload,
            cases.get(&(runtime, &family.name, &workload.name))?.clone(),
        ))
    };
    all.filter_map(sweep).collect()
}

/// Whether a statement about `case` would rest on a pair that is still undecided. The reference
/// goes on with any such pair, since times are worked out from it. A case that has stopped stays so.
pub fn needs_more_rounds(catalog: &Catalog, rivals: &[&Case], case: &Case) -> bool {
    let Some((family, workload)) = catalog.family(&case.id.family).zip(catalog.workload(&case.id))
    else {
        return false;
    };
    let most = rivals.iter().map(|it| it.rounds.len()).max();
    let mut open = Sweep::of(family, workload, rivals.to_vec()).open_pairs();
    open.retain(|pair| pair.iter().all(|it| Some(it.rounds.len()) == most));
    // A ratio that is known this closely lies on the margin itself, where more rounds decide little.
    open.retain(|[case, rival]| {
        ratio(case, rival).is_none_or(|it| it.high > it.low * CLOSELY_KNOWN)
    });
    open.iter().any(|pair| {
        case.id.variant == workload.reference() || pair.iter().any(|it| it.id == case.id)
    })
}

impl<'a> Sweep<'a> {
    /// `cases` must not be empty.
    fn of(family: &'a FamilyInfo, workload: &'a WorkloadInfo, mut cases: Vec<&'a Case>) -> Self {
        cases.sort_by_key(|case| {
            (case.id.size.count(), workload.sizes.iter().position(|size| *size == case.id.size))
        });
        let reference = (!workload.has_no_rivals).then(|| workload.reference());
        let sizes = cases.chunk_by(|a, b| a.id.size == b.id.size);
        let comparisons = sizes.map(|rivals| Comparison::of(rivals, reference)).collect();
        Self { family, workload, runtime: &cases[0].id.runtime, comparisons }
    }

    /// At the largest size, the undecided ones of the pairs that statements rest on: each variant
    /// with the reference and with the fastest; each taught one with the fastest of those, and with
    /// a paper's baseline; and the pairs that claims compare.
    fn open_pairs(&self) -> Vec<[&'a Case; 2]> {
        let (rivals, leading) = (self.largest(), self.leading());
        let mut open = Vec::new();
        let baselines =
            [(rivals, rivals.reference), (leading.largest(), paper::baseline_of(self.family))];
        for (among, name) in baselines {
            let Some(baseline) = name.and_then(|name| among.case(name)) else { continue };
            for &case in &among.cases {
                if among.between(case, baseline).map(Verdict::of) == Some(Verdict::Undecided) {
                    open.push([case, baseline]);
                }
            }
        }
        for among in [rivals, leading.largest()] {
            open.extend(among.contenders().into_iter().map(|case| [case, among.ranking()[0]]));
        }
        for claim in &self.family.claims {
            let timed = claim
                .contrasts()
                .iter()
                .filter(|it| it.workload == self.workload.name && it.is_of_time());
            let is_open = |ratio: Estimate| match claim.rule {
                Rule::Exceeds { by, .. } => ratio.exceeds(by).is_none(),
                Rule::Costs(_) => Verdict::of(ratio) == Verdict::Undecided,
                // More rounds add nothing to the worst frames.
                Rule::Spikes(_) | Rule::Matters { .. } => false,
            };
            let pairs =
                timed.filter_map(|it| Some([rivals.case(&it.variant)?, rivals.case(&it.rival)?]));
            open.extend(
                pairs.filter(|[case, rival]| rivals.between(case, rival).is_some_and(is_open)),
            );
        }
        open
    }

    /// The sweeps of each family, in each runtime.
    pub fn by_family(sweeps: &[Self]) -> impl Iterator<Item = &[Self]> {
        sweeps.chunk_by(|a, b| (&a.family.name, a.runtime) == (&b.family.name, b.runtime))
    }

    /// Those that stand for their family in a runtime: the first, or under a collector one that
    /// shows its pauses.
    pub fn for_headlines(sweeps: &[Self]) -> impl Iterator<Item = &Self> {
        Self::by_family(sweeps).map(|own| {
            own.iter()
                .find(|it| it.workload.scene.is_some() && !it.runtime.is_rust())
                .unwrap_or(&own[0])
        })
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
        self.comparisons.iter().flat_map(|comparison| comparison.cases.iter().copied())
    }

    /// The variants that were measured, in suite order.
    pub fn variants(&self) -> Vec<&'a str> {
        let names = self.workload.variants.iter().map(String::as_str);
        names.filter(|name| self.cases().any(|case| case.id.variant == *name)).collect()
    }

    /// The variants that a report leads with. An engine may rule out the others, such as Rust's pools.
    pub fn leading(&self) -> Self {
        let mut others = self.variants();
        others.retain(|name| self.family.leads_with(name));
        self.only(&others)
    }

    /// How many of those there are in its runtime, measured or not.
    pub fn leading_in_all(&self) -> usize {
        let variants = self.workload.variants.iter().filter_map(|name| self.family.variant(name));
        variants
            .filter(|it| {
                self.family.leads_with(&it.name) && (self.runtime.is_rust() || it.twin.is_some())
            })
            .count()
    }

    /// The same sweep with only these variants.
    pub fn only(&self, variants: &[&str]) -> Self {
        let mut sweep = self.clone();
        for comparison in &mut sweep.comparisons {
            comparison.cases.retain(|case| variants.contains(&case.id.variant.as_str()));
        }
        sweep
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::time;
    use crate::test_results::{results, timed};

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
            cases.iter().map(|case| case.id.variant.clone()).collect::<Vec<_>>()
        };
        let sweep = &sweeps(&results)[0];
        assert_eq!(names(sweep.largest().leaders()), ["allocate", "list"]);
        assert_eq!(names(sweep.largest().contenders()), ["queue"]);
    }

    #[test]
    fn more_rounds_go_to_any_pair_that_a_statement_rests_on() {
        let again = |rivals: &[(&str, [f64; 2])]| {
            let results = swinging(&[&[("allocate", [900.0; 2])], rivals].concat());
            needs_more_rounds(&results.catalog, &Vec::from_iter(&results.cases), &results.cases[2])
        };
        let queue = ("queue", [100.0; 2]);
        assert!(!again(&[queue, ("list", [300.0, 310.0])]));
        assert!(again(&[queue, ("growing-queue", [102.0, 109.0])]), "two that may be fastest");
        assert!(!again(&[queue, ("growing-queue", [104.0, 106.0])]), "on the margin");
        assert!(
            again(&[queue, ("growing-queue", [102.0, 109.0]), ("vec", [9.0; 2])]),
            "among the taught"
        );
        assert!(again(&[queue, ("list", [140.0, 160.0])]), "a claim's bar is 1.5");
    }

    #[test]
    fn drawn_intervals_keep_apart_what_the_verdict_does() {
        let results = swinging(&[("allocate", [190.0, 377.0]), ("queue", [162.0, 293.0])]);
        let sweep = &sweeps(&results)[0];
        let [allocate, queue] =
            [0, 1].map(|at| sweep.largest().time_among_rivals(&results.cases[at]).unwrap());
        assert_eq!(sweep.largest().verdict(&results.cases[1]), Some(Verdict::Faster));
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
        assert_eq!(sweep.only(&["queue"]).largest().time(queue).unwrap().value, 80.0);
    }
}
