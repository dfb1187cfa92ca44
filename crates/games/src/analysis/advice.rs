//! What to use, from what size, and when it makes no difference.

use patternbench_results::analysis::{
    ALLOCATIONS, BYTES, COLLECTIONS, Comparison, Estimate, Metric, Pauses, Sweep, worst_iteration,
};
use patternbench_results::{Case, Nanos, SizeName};

use crate::frame_budget;

/// A difference below this share of a 60 fps frame is not worth a design decision.
pub const NOTICEABLE: f64 = 0.01;

/// The best measure of what a case leaves behind that its runtime gives.
pub fn garbage(case: &Case) -> Option<(&'static Metric, f64)> {
    [ALLOCATIONS, BYTES, COLLECTIONS]
        .into_iter()
        .find_map(|metric| Some((metric, metric.of(case)?)))
}

/// How far apart the best and the worst choice are at one size.
pub struct Spread<'a> {
    pub best: &'a Case,
    pub worst: &'a Case,
    pub gap: Nanos,
    /// The gap is between their worst frames, which an average would hide.
    pub is_in_worst_frames: bool,
    /// The intervals bear out that `worst` costs more than `best`.
    pub is_ranked: bool,
    /// Whether the gap is noticeable. `None` if the intervals allow both.
    pub matters: Option<bool>,
}

impl<'a> Spread<'a> {
    pub fn of(rivals: &Comparison<'a>) -> Option<Self> {
        let costs = |cost: &dyn Fn(&Case) -> Option<Estimate>| -> Option<Vec<(&Case, Estimate)>> {
            rivals
                .ranking()
                .into_iter()
                .map(|case| Some((case, cost(case)?)))
                .collect()
        };
        let worst =
            |case: &Case| worst_iteration(case).or_else(|| Pauses::of(case).and(rivals.time(case)));
        let worst_frames = costs(&worst);
        let is_in_worst_frames = worst_frames.is_some();
        let mut costs = worst_frames.or_else(|| costs(&|case| rivals.time(case)))?;
        costs.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
        let [(best, low), .., (worst, high)] = costs[..] else {
            return None;
        };
        let is_noticeable = |gap| frame_budget::share(gap) >= NOTICEABLE;
        let (at_least, at_most) = (
            is_noticeable(high.low - low.high),
            is_noticeable(high.high - low.low),
        );
        let gap = Nanos(high.value - low.value);
        let is_ranked = match is_in_worst_frames {
            true => high.low > low.high,
            false => rivals.is_slower(worst, best),
        };
        Some(Self {
            is_ranked,
            best,
            worst,
            gap,
            is_in_worst_frames,
            matters: (at_least == at_most).then_some(at_least),
        })
    }
}

pub struct Advice<'a> {
    /// The leaders at the largest size.
    pub choices: Vec<&'a Case>,
    /// Those that this run cannot tell from the best there.
    pub contenders: Vec<&'a Case>,
    /// The choices lead at every size from this one up.
    pub from: &'a SizeName,
    /// The fastest variant that allocates nothing per frame, if no choice is such a one.
    pub without_garbage: Option<&'a Case>,
    /// The first size at which the choice may be noticeable, with its spread.
    pub matters_from: Option<(&'a SizeName, Spread<'a>)>,
    /// The largest size before that one, with its spread.
    pub harmless_to: Option<(&'a SizeName, Spread<'a>)>,
}

impl<'a> Advice<'a> {
    pub fn of(sweep: &Sweep<'a>) -> Option<Self> {
        let largest = sweep.largest();
        Spread::of(largest)?;
        let is_clean = |case: &&Case| garbage(case).is_some_and(|(_, amount)| amount == 0.0);
        // Among equals, the one that makes no garbage is the safer advice in any engine.
        let mut choices = largest.leaders();
        let has_clean = choices.iter().any(is_clean);
        choices.retain(|case| !has_clean || is_clean(case));
        let without_garbage = largest
            .ranking()
            .into_iter()
            .find(is_clean)
            .filter(|_| !has_clean);

        // Of those, the ones that have kept up with the best for longest.
        let leads_from = |choice: &Case| {
            let keeps_up = |rivals: &&Comparison| {
                rivals
                    .leaders()
                    .iter()
                    .any(|leader| leader.id.variant == choice.id.variant)
            };
            sweep
                .comparisons
                .iter()
                .rev()
                .take_while(keeps_up)
                .last()
                .map(|rivals| rivals.size)
        };
        let from = choices
            .iter()
            .filter_map(|choice| leads_from(choice))
            .min()?;
        choices.retain(|choice| leads_from(choice) == Some(from));
        let (mut matters_from, mut harmless_to) = (None, None);
        for (size, spread) in sweep
            .comparisons
            .iter()
            .filter_map(|rivals| Some((rivals.size, Spread::of(rivals)?)))
        {
            if spread.matters != Some(false) {
                matters_from = Some((size, spread));
                break;
            }
            harmless_to = Some((size, spread));
        }
        Some(Self {
            choices,
            contenders: largest.contenders(),
            from,
            without_garbage,
            matters_from,
            harmless_to,
        })
    }
}

#[cfg(test)]
mod tests {
    use patternbench_results::analysis::sweeps;

    use super::*;
    use crate::testing::{case, small_run};

    #[test]
    fn advice_names_the_leader_and_the_size_that_starts_to_matter() {
        let results = small_run();
        let advice = Advice::of(&sweeps(&results)[0]).unwrap();
        assert_eq!(
            (
                advice.choices.len(),
                &*advice.choices[0].id.variant,
                advice.from
            ),
            (1, "queue", &SizeName::from("10"))
        );
        assert_eq!(
            (
                advice.harmless_to.unwrap().0,
                advice.matters_from.unwrap().0
            ),
            (&SizeName::from("10"), &SizeName::from("1000"))
        );
    }

    #[test]
    fn a_spike_matters_although_the_average_hides_it() {
        let mut results = small_run();
        results.cases.truncate(3);
        for (case, volley) in results.cases.iter_mut().zip([2000, 6_000_000, 1000]) {
            case.iteration_times = vec![vec![100, volley, 100]; 10];
        }
        let advice = Advice::of(&sweeps(&results)[0]).unwrap();
        assert!(advice.harmless_to.is_none());
        let (_, spread) = advice.matters_from.unwrap();
        assert_eq!(
            (&*spread.worst.id.variant, spread.gap),
            ("array", Nanos(5_999_000.0))
        );
    }

    #[test]
    fn a_late_tie_does_not_hide_a_long_lead() {
        let mut results = small_run();
        results.cases[4] = case("pool/steady/array/1000", 40_000.0, 0);
        let advice = Advice::of(&sweeps(&results)[0]).unwrap();
        assert_eq!(
            (
                advice.choices.len(),
                &*advice.choices[0].id.variant,
                advice.from
            ),
            (1, "queue", &SizeName::from("10"))
        );
    }

    #[test]
    fn a_leader_that_allocates_comes_with_one_that_does_not() {
        let mut results = small_run();
        results.cases.remove(5);
        let advice = Advice::of(&sweeps(&results)[0]).unwrap();
        assert_eq!(advice.choices[0].id.variant, "allocate");
        assert_eq!(advice.without_garbage.unwrap().id.variant, "array");
    }
}
