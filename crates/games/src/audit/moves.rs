//! How far the ratios of one comparison move when it is set up another way.

use patternbench_results::analysis::{Estimate, median, per_iteration};
use patternbench_results::{Case, CaseId};

/// A ratio that moves by more than this factor comes from the set-up as much as from the pattern.
pub const LARGEST_MOVE: f64 = 4.0 / 3.0;

/// `id`'s time over `rival`'s, in both set-ups. Of the two, it is `id` whose own time moved more.
#[derive(Clone, Debug)]
pub struct Move {
    pub id: CaseId,
    pub rival: String,
    pub usual: f64,
    pub varied: f64,
    /// The two intervals lie apart. Otherwise the ratio moves as much from one process to the next.
    pub is_sure: bool,
}

impl Move {
    /// How far it moved, up or down: 1 or more.
    pub fn factor(&self) -> f64 {
        (self.varied / self.usual).max(self.usual / self.varied)
    }
}

/// The move of every pair of rivals. `usual` and `varied` hold the same cases in the same order.
pub fn moves(usual: &[&Case], varied: &[&Case]) -> Vec<Move> {
    let mut moves = Vec::new();
    for first in 0..usual.len() {
        for second in 0..first {
            moves.extend(move_of_pair(usual, varied, first, second));
        }
    }
    moves
}

/// `first` and `second` are the places of two rivals.
fn move_of_pair(usual: &[&Case], varied: &[&Case], first: usize, second: usize) -> Option<Move> {
    let change_in_time = |index: usize| Some(paired(varied[index], usual[index])?.ln().abs());
    let has_first_moved_more = change_in_time(first)? > change_in_time(second)?;
    let (mover, rival) = if has_first_moved_more {
        (first, second)
    } else {
        (second, first)
    };
    let interval = |cases: &[&Case]| Estimate::of(ratios(cases[mover], cases[rival]));
    let is_sure = match (interval(usual), interval(varied)) {
        (Some(usual), Some(varied)) => usual.high < varied.low || varied.high < usual.low,
        _ => false,
    };
    Some(Move {
        id: usual[mover].id.clone(),
        rival: usual[rival].id.variant.clone(),
        usual: paired(usual[mover], usual[rival])?,
        varied: paired(varied[mover], varied[rival])?,
        is_sure,
    })
}

/// The median ratio over the rounds that both have, however few.
fn paired(case: &Case, rival: &Case) -> Option<f64> {
    let mut ratios = ratios(case, rival);
    (!ratios.is_empty()).then(|| median(&mut ratios))
}

/// Each round's ratio. There are none if either rival dropped some of the work.
fn ratios(case: &Case, rival: &Case) -> Vec<f64> {
    if case.dropped_share() > 0.0 || rival.dropped_share() > 0.0 {
        return Vec::new();
    }
    let rounds = case.rounds.iter().zip(&rival.rounds);
    rounds
        .map(|(timing, rivals_timing)| per_iteration(timing) / per_iteration(rivals_timing))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::timed;

    #[test]
    fn a_move_is_pinned_on_the_variant_whose_own_time_moved() {
        let cases = |times: [f64; 3]| -> Vec<Case> {
            let named = ["allocate", "list", "queue"].into_iter().zip(times);
            named
                .map(|(name, nanos)| timed(&format!("pool/steady/{name}/9"), [nanos; 10]))
                .collect()
        };
        let usual = cases([100.0, 900.0, 90.0]);
        let varied = cases([110.0, 165.0, 99.0]);
        let mut found = moves(&Vec::from_iter(&usual), &Vec::from_iter(&varied));
        found.retain(|moved| moved.is_sure && moved.factor() > LARGEST_MOVE);
        let found: Vec<_> = found
            .iter()
            .map(|moved| (&*moved.id.variant, &*moved.rival, moved.usual))
            .collect();
        assert_eq!(found, [("list", "allocate", 9.0), ("list", "queue", 10.0)]);
    }

    #[test]
    fn a_ratio_that_swings_in_both_set_ups_has_not_moved() {
        let cases = |slow_rounds: usize| {
            let rounds = (0..10).map(|round| if round < slow_rounds { 250.0 } else { 160.0 });
            [
                timed("pool/steady/allocate/9", [100.0; 10]),
                timed("pool/steady/list/9", rounds),
            ]
        };
        let found = moves(&cases(3).each_ref(), &cases(7).each_ref());
        assert!(found[0].factor() > LARGEST_MOVE && !found[0].is_sure);
    }
}
