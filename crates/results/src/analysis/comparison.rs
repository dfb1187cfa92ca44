//! Compares the cases of one workload at one size: their times, their ratios and their ranking.
//!
//! If the workload has a reference variant, its cases are *rivals*: they do the same job, and are
//! ranked. The cases of a criterion group have no reference, and are only listed side by side.
//!
//! A case's time comes in three forms:
//!
//! | Function | Value | The interval covers | Fallback |
//! |---|---|---|---|
//! | [`own_time`] | From the case's rounds alone | The noise of those rounds, and the machine's drift | |
//! | [`Comparison::time`], for tables | The reference's time × the case's ratio to it | The errors of that time and that ratio | `own_time`, if there is no ratio |
//! | [`Comparison::time_with_relative_interval`], for plots of times | As `time` | Only the error of the case's ratio to the anchor | `time`, if there is no anchor |

use super::ratio::time_of_a_reference;
use super::{Estimate, Metric, TIME, Verdict, own_time, ratio};
use crate::{Case, CaseId, SizeName};

/// The cases of one workload at one size.
#[derive(Clone)]
pub struct Comparison<'a> {
    /// The size that they ran at.
    pub size: &'a SizeName,
    /// The name of the variant that ratios are taken against. Without one, nothing is ranked.
    pub reference: Option<&'a str>,
    /// In the catalog's order.
    pub cases: Vec<&'a Case>,
    /// Each case's time. These are fixed when the comparison is made, so that narrowing `cases` or
    /// changing `reference` leaves every time as the tables give it.
    times: Vec<CaseTime<'a>>,
}

#[derive(Clone)]
struct CaseTime<'a> {
    id: &'a CaseId,
    time: Estimate,
}

impl<'a> Comparison<'a> {
    /// `cases` must not be empty.
    pub(super) fn of(cases: &[&'a Case], reference: Option<&'a str>) -> Self {
        let mut comparison = Self {
            size: &cases[0].id.size,
            reference,
            cases: cases.to_vec(),
            times: Vec::new(),
        };
        comparison.times = times_of(cases, comparison.reference_case());
        comparison
    }

    /// Ends its ranking and its ratios, and keeps its times. A plot of those then shows each one's
    /// whole interval, since there is no anchor for the intervals to be relative to.
    pub fn forget_the_reference(&mut self) {
        self.reference = None;
    }

    /// The case of this variant.
    pub fn case(&self, variant: &str) -> Option<&'a Case> {
        self.cases
            .iter()
            .copied()
            .find(|case| case.id.variant == variant)
    }

    fn reference_case(&self) -> Option<&'a Case> {
        self.case(self.reference?)
    }

    /// The nanoseconds per iteration of one of its cases, as tables give it: the reference's time
    /// multiplied by the case's ratio to the reference. So times rank rivals as their ratios do.
    ///
    /// The function [`own_time`] looks at the case's own rounds alone. This falls back on it where
    /// there is no such ratio.
    pub fn time(&self, case: &Case) -> Option<Estimate> {
        let found = self.times.iter().find(|known| *known.id == case.id)?;
        Some(found.time)
    }

    /// `case`'s time over `rival`'s.
    ///
    /// The value is the quotient of the two times, so that a page which shows all three agrees with
    /// itself. The interval comes from the rounds that the two share.
    pub fn ratio_between(&self, case: &Case, rival: &Case) -> Option<Estimate> {
        let quotient = self.time(case)?.value / self.time(rival)?.value;
        Some(ratio(case, rival)?.with_value(quotient))
    }

    /// Whether `case` is shown to take more time than `rival`.
    pub fn is_slower(&self, case: &Case, rival: &Case) -> bool {
        self.verdict_between(case, rival) == Verdict::Slower
    }

    fn verdict_between(&self, case: &Case, rival: &Case) -> Verdict {
        self.ratio_between(case, rival)
            .map_or(Verdict::Undecided, Verdict::of)
    }

    /// Any metric of `case`, as tables give it.
    pub fn estimate(&self, metric: &Metric, case: &Case) -> Option<Estimate> {
        if metric == TIME {
            self.time(case)
        } else {
            metric.estimate(case)
        }
    }

    /// The case that a chart's intervals are relative to: the reference, if it is among `cases` and
    /// is ranked. Otherwise it is the ranked case that the catalog lists first. There is none unless
    /// two or more cases are ranked.
    pub fn interval_anchor(&self) -> Option<&'a Case> {
        if self.ranking().len() < 2 {
            return None;
        }
        let mut candidates = self
            .reference_case()
            .into_iter()
            .chain(self.cases.iter().copied());
        candidates.find(|case| self.time_to_rank_by(case).is_some())
    }

    /// [`Self::time`], with an interval that shows only how uncertain it is relative to
    /// [`Self::interval_anchor`]. Without an anchor, it keeps its whole interval.
    ///
    /// Drift in the machine's speed widens the interval of every absolute time. It moves all rivals
    /// at once, so those intervals would hide real differences between them.
    pub fn time_with_relative_interval(&self, case: &Case) -> Option<Estimate> {
        let time = self.time(case)?;
        let Some(ratio_to_anchor) = self
            .interval_anchor()
            .and_then(|anchor| self.ratio_between(case, anchor))
        else {
            return Some(time);
        };
        // The ratio is this time over the anchor's, so dividing by it gives the anchor's time.
        let anchor_time = time.value / ratio_to_anchor.value;
        Some(ratio_to_anchor.multiplied_by(Estimate::exact(anchor_time)))
    }

    /// `case`'s time over the reference's.
    pub fn ratio_to_reference(&self, case: &Case) -> Option<Estimate> {
        self.ratio_between(case, self.reference_case()?)
    }

    /// What may be said about `case`'s time against the reference's.
    pub fn verdict(&self, case: &Case) -> Option<Verdict> {
        let ratio = self.ratio_to_reference(case)?;
        if self.reference == Some(case.id.variant.as_str()) {
            return Some(Verdict::Reference);
        }
        Some(Verdict::of(ratio))
    }

    /// The timed rivals that did all the work, from the lowest time to the highest.
    pub fn ranking(&self) -> Vec<&'a Case> {
        if self.reference.is_none() {
            return Vec::new();
        }
        let mut ranked = Vec::new();
        for &case in &self.cases {
            if let Some(nanos) = self.time_to_rank_by(case) {
                ranked.push((nanos, case));
            }
        }
        ranked.sort_by(|(nanos, _), (other_nanos, _)| nanos.total_cmp(other_nanos));
        ranked.into_iter().map(|(_, case)| case).collect()
    }

    /// `None` for a case that dropped work, since it saved time by doing less.
    fn time_to_rank_by(&self, case: &Case) -> Option<f64> {
        if case.dropped_share() != 0.0 {
            return None;
        }
        Some(self.time(case)?.value)
    }

    /// The rival with the lowest time, and those that are shown to be the same as it.
    pub fn leaders(&self) -> Vec<&'a Case> {
        self.with_verdict_against_the_best(Verdict::Same)
    }

    /// The rivals that are shown neither to be the same as the best nor to be slower.
    pub fn contenders(&self) -> Vec<&'a Case> {
        self.with_verdict_against_the_best(Verdict::Undecided)
    }

    fn with_verdict_against_the_best(&self, verdict: Verdict) -> Vec<&'a Case> {
        let mut ranking = self.ranking();
        if let Some(&best) = ranking.first() {
            ranking.retain(|case| self.verdict_between(case, best) == verdict);
        }
        ranking
    }
}

/// The time of each of `cases` that has one.
///
/// A rival's ratio to the reference is taken in each round. Its time is the median of those ratios,
/// multiplied by the reference's time, with an interval that allows for the error of both.
///
/// A rival's own median is used only if it has no such ratio. Two medians can come from different
/// rounds, so a change in the machine's speed could rank them wrongly.
fn times_of<'a>(cases: &[&'a Case], reference: Option<&Case>) -> Vec<CaseTime<'a>> {
    let reference_time = reference.and_then(time_of_a_reference);
    let by_the_reference =
        |case: &Case| Some(reference_time?.multiplied_by(ratio(case, reference?)?));
    let mut times = Vec::new();
    for &case in cases {
        if let Some(time) = by_the_reference(case).or_else(|| own_time(case)) {
            times.push(CaseTime { id: &case.id, time });
        }
    }
    times
}
