//! The rivals at one size: their times, ratios and ranks.

use super::{Estimate, Metric, TIME, Verdict, ratio, time};
use crate::{Case, SizeName};

/// The rivals at one size, in suite order.
#[derive(Clone)]
pub struct Comparison<'a> {
    pub size: &'a SizeName,
    /// The name of the variant that ratios are taken against. Without one, nothing is ranked.
    pub reference: Option<&'a str>,
    pub cases: Vec<&'a Case>,
    /// Each case's time, whichever cases are kept later and whatever they are set against.
    times: Vec<(&'a Case, Estimate)>,
}

impl<'a> Comparison<'a> {
    /// `cases` must not be empty.
    ///
    /// A case's time is the reference's multiplied by their ratio, with an interval that allows for
    /// the error of both. Its own median could fall in a slower spell of the machine than a
    /// rival's, and rank the two wrongly.
    pub(super) fn of(cases: &[&'a Case], reference: Option<&'a str>) -> Self {
        let anchor = cases
            .iter()
            .find(|case| Some(&*case.id.variant) == reference);
        let anchor_time = anchor.and_then(|anchor| time(anchor));
        let time_of = |case: &'a Case| {
            let paired = anchor.and_then(|anchor| Some(anchor_time?.times(ratio(case, anchor)?)));
            Some((case, paired.or_else(|| time(case))?))
        };
        Self {
            size: &cases[0].id.size,
            reference,
            cases: cases.to_vec(),
            times: cases.iter().copied().filter_map(time_of).collect(),
        }
    }

    pub fn case(&self, variant: &str) -> Option<&'a Case> {
        self.cases
            .iter()
            .copied()
            .find(|case| case.id.variant == variant)
    }

    /// Nanoseconds per iteration, of one of its cases.
    pub fn time(&self, case: &Case) -> Option<Estimate> {
        let found = self.times.iter().find(|(known, _)| known.id == case.id);
        found.map(|&(_, time)| time)
    }

    /// `case`'s time over `rival`'s. The value is the quotient of the two times, so that a page which
    /// shows all three agrees with itself. The interval comes from the rounds that the two share.
    pub fn between(&self, case: &Case, rival: &Case) -> Option<Estimate> {
        let quotient = self.time(case)?.value / self.time(rival)?.value;
        Some(ratio(case, rival)?.around(quotient))
    }

    /// Whether `case` is shown to take more time than `rival`.
    pub fn is_slower(&self, case: &Case, rival: &Case) -> bool {
        self.between(case, rival).map(Verdict::of) == Some(Verdict::Slower)
    }

    /// Any metric of `case`, as tables and charts give it.
    pub fn figure(&self, metric: &Metric, case: &Case) -> Option<Estimate> {
        if metric == TIME {
            self.time(case)
        } else {
            metric.estimate(case)
        }
    }

    /// The variant that drawn intervals are measured from: the reference, or else the first.
    pub fn baseline(&self) -> Option<&'a Case> {
        let mut timed = self
            .case(self.reference?)
            .into_iter()
            .chain(self.cases.iter().copied());
        timed
            .find(|case| case.dropped_share() == 0.0 && self.time(case).is_some())
            .filter(|_| self.ranking().len() > 1)
    }

    /// The same time with the interval to draw among these rivals: that of its ratio to the
    /// baseline. A slow spell moves all rivals at once, and would hide gaps that are sure.
    pub fn time_among_rivals(&self, case: &Case) -> Option<Estimate> {
        let own = self.time(case)?;
        let gap = self
            .baseline()
            .and_then(|baseline| self.between(case, baseline));
        Some(gap.map_or(own, |gap| gap.times(Estimate::exact(own.value / gap.value))))
    }

    /// `case`'s time over the reference's.
    pub fn ratio(&self, case: &Case) -> Option<Estimate> {
        self.between(case, self.case(self.reference?)?)
    }

    pub fn verdict(&self, case: &Case) -> Option<Verdict> {
        let is_reference = Some(&*case.id.variant) == self.reference;
        self.ratio(case).map(|ratio| {
            if is_reference {
                Verdict::Reference
            } else {
                Verdict::of(ratio)
            }
        })
    }

    /// The timed rivals that did all the work, from the lowest time to the highest.
    pub fn ranking(&self) -> Vec<&'a Case> {
        let key = |case: &Case| {
            Some(
                self.time(case)
                    .filter(|_| case.dropped_share() == 0.0)?
                    .value,
            )
        };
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
        let is_so = |case: &&Case| {
            self.between(case, ranking[0])
                .map_or(Verdict::Undecided, Verdict::of)
                == verdict
        };
        ranking.iter().copied().filter(is_so).collect()
    }
}
