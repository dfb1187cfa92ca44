//! How far the ratios of one comparison move when it is set up another way.

use super::estimate::{Estimate, median};
use super::ratio::per_frame;
use crate::results::{Case, CaseId};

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
    let own_move = |index: usize| Some(paired(varied[index], usual[index])?.ln().abs());
    let of_pair = |(one, other): (usize, usize)| {
        let (mover, rival) =
            if own_move(one)? > own_move(other)? { (one, other) } else { (other, one) };
        let [was, is] =
            [usual, varied].map(|cases| Estimate::of(ratios(cases[mover], cases[rival])));
        Some(Move {
            is_sure: was.zip(is).is_some_and(|(was, is)| was.high < is.low || is.high < was.low),
            id: usual[mover].id.clone(),
            rival: usual[rival].id.variant.clone(),
            usual: paired(usual[mover], usual[rival])?,
            varied: paired(varied[mover], varied[rival])?,
        })
    };
    let pairs = (0..usual.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    pairs.filter_map(of_pair).collect()
}

/// The median ratio over the rounds that both have, however few.
fn paired(case: &Case, rival: &Case) -> Option<f64> {
    let mut ratios = ratios(case, rival);
    (!ratios.is_empty()).then(|| median(&mut ratios))
}

fn ratios(case: &Case, rival: &Case) -> Vec<f64> {
    let is_fair = case.dropped_share() == 0.0 && rival.dropped_share() == 0.0;
    let rounds = case.rounds.iter().zip(&rival.rounds).filter(|_| is_fair);
    rounds.map(|(own, other)| per_frame(own) / per_frame(other)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_results::timed;

    #[test]
    fn a_move_is_pinned_on_the_variant_whose_own_time_moved() {
        let cases = |times: [f64; 3]| -> Vec<Case> {
            let named = ["allocate", "list", "queue"].into_iter().zip(times);
            named
                .map(|(name, nanos)| timed(&format!("pool/steady/{name}/9"), [nanos; 10]))
                .collect()
        };
        let (usual, varied) = (cases([100.0, 900.0, 90.0]), cases([110.0, 165.0, 99.0]));
        let mut found = moves(&Vec::from_iter(&usual), &Vec::from_iter(&varied));
        found.retain(|it| it.is_sure && it.factor() > LARGEST_MOVE);
        let found: Vec<_> =
            found.iter().map(|it| (&*it.id.variant, &*it.rival, it.usual)).collect();
        assert_eq!(found, [("list", "allocate", 9.0), ("list", "queue", 10.0)]);
    }

    #[test]
    fn a_ratio_with_two_moods_has_not_moved() {
        let cases = |slow_rounds: usize| {
            let rounds = (0..10).map(|round| if round < slow_rounds { 250.0 } else { 160.0 });
            [timed("pool/steady/allocate/9", [100.0; 10]), timed("pool/steady/list/9", rounds)]
        };
        let found = moves(&cases(3).each_ref(), &cases(7).each_ref());
        assert!(found[0].factor() > LARGEST_MOVE && !found[0].is_sure);
    }
}
