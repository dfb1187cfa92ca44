//! The rivals at one size: their times, ratios and ranks.

use super::{Estimate, Metric, TIME, Verdict, ratio, time};
use crate::results::{Case, SizeName};

/// The rivals at one size, in suite order.
#[derive(Clone)]
pub struct Comparison<'a> {
    pub size: &'a SizeName,
    /// The name of the variant that ratios are taken against. Without one, nothing is ranked.
    pub reference: Option<&'a str>,
    pub cases: Vec<&'a Case>,
    /// The workload's own reference, whichever cases are kept and whatever they are set against.
    pub(super) time_anchor: Option<&'a Case>,
}

impl<'a> Comparison<'a> {
    pub fn case(&self, variant: &str) -> Option<&'a Case> {
        self.cases.iter().copied().find(|case| case.id.variant == variant)
    }

    /// `case`'s nanoseconds per frame, as the reference's time multiplied by their ratio. The
    /// medians of two cases may fall in different moods of the machine, and so rank them wrongly.
    /// The interval allows for the error of both.
    pub fn time(&self, case: &Case) -> Option<Estimate> {
        let paired = self.time_anchor.and_then(|it| Some(time(it)?.times(ratio(case, it)?)));
        paired.or_else(|| time(case))
    }

    /// Any metric of `case`, as tables and charts give it.
    pub fn figure(&self, metric: &Metric, case: &Case) -> Option<Estimate> {
        if metric == TIME { self.time(case) } else { metric.estimate(case) }
    }

    /// The variant that drawn intervals are measured from: the reference, or else the first.
    pub fn baseline(&self) -> Option<&'a Case> {
        let mut timed = self.case(self.reference?).into_iter().chain(self.cases.iter().copied());
        timed
            .find(|case| case.dropped_share() == 0.0 && time(case).is_some())
            .filter(|_| self.ranking().len() > 1)
    }

    /// The same time with the interval to draw among these rivals: that of its ratio to the
    /// baseline. The machine's moods move all rivals at once, and would hide gaps that are sure.
    pub fn time_among_rivals(&self, case: &Case) -> Option<Estimate> {
        let own = self.time(case)?;
        let gap = self.baseline().and_then(|baseline| ratio(case, baseline));
        Some(gap.map_or(own, |gap| gap.times(Estimate::exact(own.value / gap.value))))
    }

    /// `case`'s time over the reference's.
    pub fn ratio(&self, case: &Case) -> Option<Estimate> {
        ratio(case, self.case(self.reference?)?)
    }

    pub fn verdict(&self, case: &Case) -> Option<Verdict> {
        let is_reference = Some(&*case.id.variant) == self.reference;
        self.ratio(case)
            .map(|ratio| if is_reference { Verdict::Reference } else { Verdict::of(ratio) })
    }

    /// The timed rivals that did all the work, from the lowest time to the highest.
    pub fn ranking(&self) -> Vec<&'a Case> {
        let key =
            |case: &Case| Some(self.time(case).filter(|_| case.dropped_share() == 0.0)?.value);
        let mut timed: Vec<_> = self
            .cases
            .iter()
            .filter(|_| self.reference.is_some())
            .filter_map(|&case| Some((key(case)?, case)))
            .collect();
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        timed.into_iter().map(|(_, case)| case).collect()
    }

    /// The rival with the lowest time, and those that are shown to be the same as it.
    pub fn leaders(&self) -> Vec<&'a Case> {
        self.against_the_best(Verdict::Same)
    }

    /// Those that are shown neither to be the same as the best nor to be slower.
    pub fn contenders(&self) -> Vec<&'a Case> {
        self.against_the_best(Verdict::Undecided)
    }

    fn against_the_best(&self, verdict: Verdict) -> Vec<&'a Case> {
        let ranking = self.ranking();
        let is_so = |case: &&Case| match ratio(case, ranking[0]).map(Verdict::of) {
            // The ranking goes through the reference, and may disagree with a pair's own ratio.
            Some(Verdict::Faster) | None => verdict == Verdict::Undecided,
            Some(found) => found == verdict,
        };
        ranking.iter().copied().filter(is_so).collect()
    }
}
