//! Decides how many rounds of timing each case of a game suite gets.

use std::time::Duration;

use patternbench_measure::Schedule;
use patternbench_results::analysis::{Estimate, LOOKS, Sweep, Verdict, ratio};
use patternbench_results::game::Rule;
use patternbench_results::{Case, Catalog};

use super::Leading;
use crate::paper::contents::Topic;

/// An interval whose ends are within this factor gains little from more rounds.
const CLOSELY_KNOWN: f64 = 1.04;

/// A few rounds for every case, and more where a statement would rest on an undecided pair.
pub fn schedule_for_a_report(catalog: &Catalog) -> Schedule<'_> {
    let mut schedule = Schedule::new(LOOKS.into(), |sides, side, case| {
        case.rounds.is_empty() || needs_more_rounds(catalog, &sides[side], case)
    });
    schedule.longest_batch = [2000, 300, 300].map(Duration::from_millis);
    schedule.profiled_catalog = Some(catalog);
    schedule
}

/// Whether a statement about `case` would rest on a pair that is still undecided. The reference
/// goes on with any such pair, since times are worked out from it. A case that has stopped stays so.
fn needs_more_rounds(catalog: &Catalog, rivals: &[&Case], case: &Case) -> bool {
    let Some((family, workload)) = catalog
        .family(&case.id.family)
        .zip(catalog.workload(&case.id))
    else {
        return false;
    };
    let most = rivals.iter().map(|it| it.rounds.len()).max();
    let mut open = open_pairs(&Sweep::of(
        catalog.terms(),
        family,
        workload,
        rivals.to_vec(),
    ));
    open.retain(|pair| pair.iter().all(|it| Some(it.rounds.len()) == most));
    // A ratio that is known this closely lies on the margin itself, where more rounds decide little.
    open.retain(|[case, rival]| {
        ratio(case, rival).is_none_or(|it| it.high > it.low * CLOSELY_KNOWN)
    });
    open.iter().any(|pair| {
        case.id.variant == workload.reference() || pair.iter().any(|it| it.id == case.id)
    })
}

/// At the largest size, the undecided ones of the pairs that statements rest on: each variant
/// with the reference and with the fastest; each taught one with the fastest of those, and with
/// a paper's baseline; and the pairs that claims compare.
fn open_pairs<'a>(sweep: &Sweep<'a>) -> Vec<[&'a Case; 2]> {
    let (rivals, leading) = (sweep.largest(), sweep.leading());
    let mut open = Vec::new();
    let baselines = [
        (rivals, rivals.reference),
        (
            leading.largest(),
            Topic::of_family(&sweep.family.name).map(|topic| topic.baseline().id()),
        ),
    ];
    for (among, name) in baselines {
        let Some(baseline) = name.and_then(|name| among.case(name)) else {
            continue;
        };
        for &case in &among.cases {
            if among.between(case, baseline).map(Verdict::of) == Some(Verdict::Undecided) {
                open.push([case, baseline]);
            }
        }
    }
    for among in [rivals, leading.largest()] {
        open.extend(
            among
                .contenders()
                .into_iter()
                .map(|case| [case, among.ranking()[0]]),
        );
    }
    for claim in &sweep.family.game.claims {
        let timed = claim
            .contrasts()
            .iter()
            .filter(|it| it.workload == sweep.workload.name && it.is_of_time());
        let is_open = |ratio: Estimate| match claim.rule {
            Rule::Exceeds { by, .. } => ratio.exceeds(by).is_none(),
            Rule::Costs(_) => Verdict::of(ratio) == Verdict::Undecided,
            // More rounds add nothing to the worst iterations.
            Rule::Spikes(_) | Rule::Matters { .. } => false,
        };
        let pairs =
            timed.filter_map(|it| Some([rivals.case(&it.variant)?, rivals.case(&it.rival)?]));
        open.extend(pairs.filter(|[case, rival]| rivals.between(case, rival).is_some_and(is_open)));
    }
    open
}

#[cfg(test)]
mod tests {
    use patternbench_results::Results;

    use super::*;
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
    fn more_rounds_go_to_any_pair_that_a_statement_rests_on() {
        let again = |rivals: &[(&str, [f64; 2])]| {
            let results = swinging(&[&[("allocate", [900.0; 2])], rivals].concat());
            needs_more_rounds(
                &results.catalog,
                &Vec::from_iter(&results.cases),
                &results.cases[2],
            )
        };
        let queue = ("queue", [100.0; 2]);
        assert!(!again(&[queue, ("list", [300.0, 310.0])]));
        assert!(
            again(&[queue, ("growing-queue", [102.0, 109.0])]),
            "two that may be fastest"
        );
        assert!(
            !again(&[queue, ("growing-queue", [104.0, 106.0])]),
            "on the margin"
        );
        assert!(
            again(&[queue, ("growing-queue", [102.0, 109.0]), ("vec", [9.0; 2])]),
            "among the taught"
        );
        assert!(
            again(&[queue, ("list", [140.0, 160.0])]),
            "a claim's bar is 1.5"
        );
    }
}
