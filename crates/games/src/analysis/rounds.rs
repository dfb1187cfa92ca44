//! Decides how many rounds of timing each case of a game suite gets.
//!
//! Every case gets one stage of rounds. It gets more only while a statement in the report would
//! rest on a pair of variants whose ratio is still undecided.

use std::time::Duration;

use patternbench_measure::Schedule;
use patternbench_results::analysis::{
    Comparison, Estimate, ROUNDS_PER_STAGE_OF_A_GAME_RUN, Sweep, Verdict, ratio,
};
use patternbench_results::game::Rule;
use patternbench_results::{Case, Catalog};

use super::Featured;
use crate::paper::contents::Topic;

/// An interval whose ends are within this factor gains little from more rounds.
const CLOSELY_KNOWN: f64 = 1.04;

pub fn schedule_for_a_run(catalog: &Catalog) -> Schedule<'_> {
    let mut schedule = Schedule::new(
        ROUNDS_PER_STAGE_OF_A_GAME_RUN.into(),
        |cases_by_lane, lane, case| {
            case.rounds.is_empty() || needs_more_rounds(catalog, &cases_by_lane[lane], case)
        },
    );
    schedule.longest_stages_per_case = [2000, 300, 300].map(Duration::from_millis);
    schedule.catalog_for_iteration_times = Some(catalog);
    schedule
}

/// Two cases whose times a statement compares.
struct Pair<'a> {
    case: &'a Case,
    rival: &'a Case,
}

impl Pair<'_> {
    fn includes(&self, case: &Case) -> bool {
        self.case.id == case.id || self.rival.id == case.id
    }

    fn both_have_rounds(&self, rounds: usize) -> bool {
        self.case.rounds.len() == rounds && self.rival.rounds.len() == rounds
    }

    /// Whether more rounds are likely to decide it. An undecided ratio that is closely known lies
    /// on the margin itself, where more rounds decide little.
    fn can_be_decided(&self) -> bool {
        ratio(self.case, self.rival).is_none_or(|ratio| ratio.high > ratio.low * CLOSELY_KNOWN)
    }
}

/// Whether a statement about `case` would rest on a pair that is still undecided.
/// `rivals` are all the cases of its workload at its size, itself among them.
fn needs_more_rounds(catalog: &Catalog, rivals: &[&Case], case: &Case) -> bool {
    let Some(family) = catalog.family(&case.id.family) else {
        return false;
    };
    let Some(workload) = catalog.workload(&case.id) else {
        return false;
    };
    let sweep = Sweep::of(catalog.terms(), family, workload, rivals.to_vec());
    let mut pairs = undecided_pairs(&sweep);

    // A case that has missed a stage is not started again.
    let round_counts = rivals.iter().map(|rival| rival.rounds.len());
    let most_rounds = round_counts.max().unwrap_or(0);
    pairs.retain(|pair| pair.both_have_rounds(most_rounds) && pair.can_be_decided());

    // The reference goes on with any pair, since every time is worked out from its time.
    let is_reference = case.id.variant == workload.first_variant();
    pairs.iter().any(|pair| is_reference || pair.includes(case))
}

/// The pairs at the largest size that statements rest on, and that are undecided.
fn undecided_pairs<'a>(sweep: &Sweep<'a>) -> Vec<Pair<'a>> {
    let every_variant = sweep.largest();
    let featured_sweep = sweep.featured();
    let featured_variants = featured_sweep.largest();

    let mut pairs = Vec::new();
    if let Some(reference) = every_variant.reference {
        pairs.extend(undecided_against(every_variant, reference));
    }
    // A paper sets the featured variants against a reference of its own.
    if let Some(variant) = Topic::of_family(&sweep.family.name).and_then(Topic::compared_against) {
        pairs.extend(undecided_against(featured_variants, variant.id()));
    }
    pairs.extend(undecided_against_the_fastest(every_variant));
    pairs.extend(undecided_against_the_fastest(featured_variants));
    pairs.extend(undecided_in_claims(sweep));
    pairs
}

fn undecided_against<'a>(comparison: &Comparison<'a>, variant: &str) -> Vec<Pair<'a>> {
    let Some(rival) = comparison.case(variant) else {
        return Vec::new();
    };
    let mut pairs = Vec::new();
    for &case in &comparison.cases {
        if comparison.ratio_between(case, rival).map(Verdict::of) == Some(Verdict::Undecided) {
            pairs.push(Pair { case, rival });
        }
    }
    pairs
}

fn undecided_against_the_fastest<'a>(comparison: &Comparison<'a>) -> Vec<Pair<'a>> {
    let Some(&rival) = comparison.ranking().first() else {
        return Vec::new();
    };
    let contenders = comparison.contenders().into_iter();
    contenders.map(|case| Pair { case, rival }).collect()
}

fn undecided_in_claims<'a>(sweep: &Sweep<'a>) -> Vec<Pair<'a>> {
    let comparison = sweep.largest();
    let mut pairs = Vec::new();
    for claim in &sweep.family.game.claims {
        for contrast in claim.contrasts() {
            if contrast.workload == sweep.workload.name
                && contrast.is_of_time()
                && let Some(case) = comparison.case(&contrast.variant)
                && let Some(rival) = comparison.case(&contrast.rival)
                && let Some(ratio) = comparison.ratio_between(case, rival)
                && leaves_undecided(&claim.rule, ratio)
            {
                pairs.push(Pair { case, rival });
            }
        }
    }
    pairs
}

fn leaves_undecided(rule: &Rule, ratio: Estimate) -> bool {
    match rule {
        Rule::Exceeds { by, .. } => ratio.exceeds(*by).is_none(),
        Rule::Costs(_) => Verdict::of(ratio) == Verdict::Undecided,
        // More rounds add nothing to what is known of the worst frames.
        Rule::Spikes(_) | Rule::Matters { .. } => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{results, timed};

    /// A pool at size 10, whose rounds take the two times in turn.
    fn pool(variant: &str, nanos: [f64; 2]) -> Case {
        timed(&format!("pool/steady/{variant}/10"), nanos.repeat(5))
    }

    /// Whether `case` gets more rounds beside a slow reference, a queue at 100 ns, and `others`.
    fn gets_more_rounds(case: Case, others: &[Case]) -> bool {
        let mut cases = vec![
            pool("allocate", [900.0; 2]),
            pool("queue", [100.0; 2]),
            case,
        ];
        cases.extend_from_slice(others);
        let results = results(cases);
        let rivals: Vec<&Case> = results.cases.iter().collect();
        needs_more_rounds(&results.catalog, &rivals, &results.cases[2])
    }

    #[test]
    fn a_variant_that_is_clearly_slower_gets_no_more_rounds() {
        assert!(!gets_more_rounds(pool("list", [300.0, 310.0]), &[]));
    }

    #[test]
    fn a_variant_that_may_be_as_fast_as_the_fastest_gets_more_rounds() {
        assert!(gets_more_rounds(pool("growing-queue", [102.0, 109.0]), &[]));
    }

    #[test]
    fn a_ratio_that_is_closely_known_to_lie_on_the_margin_gets_no_more_rounds() {
        assert!(!gets_more_rounds(
            pool("growing-queue", [104.0, 106.0]),
            &[]
        ));
    }

    #[test]
    fn a_close_pair_of_taught_variants_gets_more_rounds_although_another_is_far_faster() {
        let untaught = pool("vec", [9.0; 2]);
        assert!(gets_more_rounds(
            pool("growing-queue", [102.0, 109.0]),
            &[untaught]
        ));
    }

    #[test]
    fn a_ratio_near_the_bar_of_a_claim_gets_more_rounds() {
        // The suite claims that `list` takes more than 1.5 times as long as `queue`.
        assert!(gets_more_rounds(pool("list", [140.0, 160.0]), &[]));
    }
}
