//! Results arranged by workload and size.

use super::{Estimate, Verdict, ratio, time};
use crate::results::{Case, FamilyInfo, Results, Size, WorkloadInfo};

/// One workload, at every size that was measured.
#[derive(Clone)]
pub struct Sweep<'a> {
    pub family: &'a FamilyInfo,
    pub workload: &'a WorkloadInfo,
    /// Smallest first; never empty.
    pub comparisons: Vec<Comparison<'a>>,
}

/// The rivals at one size, in suite order.
#[derive(Clone)]
pub struct Comparison<'a> {
    pub size: Size,
    /// The name of the variant that ratios are taken against.
    pub reference: &'a str,
    pub cases: Vec<&'a Case>,
    /// The workload's own reference, whichever cases are kept and whatever they are set against.
    yardstick: Option<&'a Case>,
}

/// Every measured workload, in suite order.
pub fn sweeps(results: &Results) -> Vec<Sweep<'_>> {
    let sweep = |(family, workload): (_, _)| Sweep::of(family, workload, &results.cases);
    results.catalog.workloads().filter_map(sweep).collect()
}

/// Whether any of `rivals` is still undecided against the first of them, the reference.
pub fn needs_second_look(rivals: &[&Case]) -> bool {
    let ratios = rivals.iter().skip(1).filter_map(|case| ratio(case, rivals[0]));
    ratios.map(Verdict::of).any(|verdict| verdict == Verdict::Undecided)
}

impl<'a> Sweep<'a> {
    fn of(family: &'a FamilyInfo, workload: &'a WorkloadInfo, cases: &'a [Case]) -> Option<Self> {
        let own = |case: &&Case| case.id.workload == workload.name && case.id.family == family.name;
        let mut cases: Vec<&Case> = cases.iter().filter(own).collect();
        cases.sort_by_key(|case| case.id.size);
        let comparisons: Vec<Comparison> = (cases.chunk_by(|a, b| a.id.size == b.id.size))
            .map(|rivals| Comparison {
                size: rivals[0].id.size,
                reference: workload.reference(),
                cases: rivals.to_vec(),
                yardstick: rivals
                    .iter()
                    .copied()
                    .find(|case| case.id.variant == workload.reference()),
            })
            .collect();
        (!comparisons.is_empty()).then_some(Self { family, workload, comparisons })
    }

    /// `family/workload`.
    pub fn name(&self) -> String {
        format!("{}/{}", self.family.name, self.workload.name)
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

    /// If all of `cases` are in a group, its name and the sweep of the variants that are in none.
    /// Someone who works in an engine may be unable to use a whole group, such as Rust's own pools.
    pub fn without_group_of(&self, cases: &[&Case]) -> Option<(&'a str, Self)> {
        let groups = cases.iter().map(|case| self.family.group_of(&case.id.variant));
        let group = *groups.collect::<Option<Vec<_>>>()?.first()?;
        let mut others = self.variants();
        others.retain(|name| self.family.group_of(name).is_none());
        Some((group, self.only(&others)))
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

impl<'a> Comparison<'a> {
    pub fn case(&self, variant: &str) -> Option<&'a Case> {
        self.cases.iter().copied().find(|case| case.id.variant == variant)
    }

    /// `case`'s nanoseconds per frame, as the reference's time multiplied by their ratio. The
    /// medians of two cases may fall in different moods of the machine, and so rank them wrongly.
    pub fn time(&self, case: &Case) -> Option<Estimate> {
        let own = time(case)?;
        let paired = self.yardstick.and_then(|it| Some(time(it)?.value * ratio(case, it)?.value));
        let value = paired.unwrap_or(own.value);
        Some(Estimate { value, low: own.low.min(value), high: own.high.max(value) })
    }

    /// `case`'s time over the reference's.
    pub fn ratio(&self, case: &Case) -> Option<Estimate> {
        ratio(case, self.case(self.reference)?)
    }

    pub fn verdict(&self, case: &Case) -> Option<Verdict> {
        let is_reference = case.id.variant == self.reference;
        self.ratio(case)
            .map(|ratio| if is_reference { Verdict::Reference } else { Verdict::of(ratio) })
    }

    /// The timed rivals that did all the work, from the lowest time to the highest.
    pub fn ranking(&self) -> Vec<&'a Case> {
        let key =
            |case: &Case| Some(self.time(case).filter(|_| case.dropped_share() == 0.0)?.value);
        let mut timed: Vec<_> =
            self.cases.iter().filter_map(|&case| Some((key(case)?, case))).collect();
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        timed.into_iter().map(|(_, case)| case).collect()
    }

    /// The rival with the lowest time, and those that are not shown to be slower than it.
    pub fn leaders(&self) -> Vec<&'a Case> {
        let ranking = self.ranking();
        let keeps_up =
            |case: &&Case| ratio(case, ranking[0]).map(Verdict::of) != Some(Verdict::Slower);
        ranking.iter().copied().filter(keeps_up).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::invented::{results, timed};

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
