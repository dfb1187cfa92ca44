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
        // The paired ratio is steadier than the bare time, and is what the tables show.
        let key = |case: &Case| {
            self.ratio(case)
                .or_else(|| time(case))
                .map(|found| found.value)
                .filter(|_| case.dropped_share() == 0.0)
        };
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
