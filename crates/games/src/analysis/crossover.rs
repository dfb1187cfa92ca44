//! Finds the sizes between which one variant overtakes another.

use patternbench_results::SizeName;
use patternbench_results::analysis::{Comparison, Sweep, Verdict};

/// `winner` is slower than `loser` at the size `from`, and faster at `to`.
#[derive(Debug, PartialEq)]
pub struct Crossover<'a> {
    pub winner: &'a str,
    pub loser: &'a str,
    pub from: &'a SizeName,
    pub to: &'a SizeName,
}

/// Every crossover whose two ends are both decided. Those of the reference come first.
pub fn crossovers<'a>(sweep: &Sweep<'a>) -> Vec<Crossover<'a>> {
    let variants = sweep.variants();
    let mut found = Vec::new();
    for (index, &rival) in variants.iter().enumerate() {
        for &variant in &variants[index + 1..] {
            found.extend(crossovers_of_pair(sweep, variant, rival));
        }
    }
    found
}

/// Which of two variants is shown to be faster at one size.
struct Order<'a> {
    size: &'a SizeName,
    faster: &'a str,
    slower: &'a str,
}

fn crossovers_of_pair<'a>(
    sweep: &Sweep<'a>,
    variant: &'a str,
    rival: &'a str,
) -> Vec<Crossover<'a>> {
    let orders: Vec<Order> = sweep
        .comparisons
        .iter()
        .filter_map(|comparison| decided_order(comparison, variant, rival))
        .collect();
    let mut found = Vec::new();
    for (before, after) in orders.iter().zip(orders.iter().skip(1)) {
        if before.faster != after.faster {
            found.push(Crossover {
                winner: after.faster,
                loser: after.slower,
                from: before.size,
                to: after.size,
            });
        }
    }
    found
}

fn decided_order<'a>(
    comparison: &Comparison<'a>,
    variant: &'a str,
    rival: &'a str,
) -> Option<Order<'a>> {
    let ratio = comparison.ratio_between(comparison.case(variant)?, comparison.case(rival)?)?;
    let (faster, slower) = match Verdict::of(ratio) {
        Verdict::Faster => (variant, rival),
        Verdict::Slower => (rival, variant),
        _ => return None,
    };
    Some(Order {
        size: comparison.size,
        faster,
        slower,
    })
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use patternbench_results::analysis::sweeps;

    use super::*;
    use crate::testing::{results, timed};

    /// The crossovers of `list` and `allocate`, given their ratio at sizes 1, 2, 3 and so on.
    fn describe_crossovers(ratios: &[f64], noise: f64, rng: &mut Rng) -> Vec<String> {
        let mut cases = Vec::new();
        for (ratio, size) in ratios.iter().zip(1..) {
            for (variant, nanos) in [("allocate", 100.0), ("list", 100.0 * ratio)] {
                let rounds = (0..10).map(|_| nanos * (1.0 + noise * (rng.f64() - 0.5)));
                cases.push(timed(&format!("pool/steady/{variant}/{size}"), rounds));
            }
        }
        crossovers(&sweeps(&results(cases))[0])
            .iter()
            .map(|found| format!("{} wins from {} to {}", found.winner, found.from, found.to))
            .collect()
    }

    #[test]
    fn a_crossover_spans_the_sizes_that_are_not_decided() {
        let found = describe_crossovers(&[0.5, 0.8, 1.0, 2.0], 0.05, &mut Rng::with_seed(1));
        assert_eq!(found, ["allocate wins from 2 to 4"]);
    }

    #[test]
    fn a_variant_can_overtake_the_reference() {
        let found = describe_crossovers(&[2.0, 0.5], 0.05, &mut Rng::with_seed(1));
        assert_eq!(found, ["list wins from 1 to 2"]);
    }

    #[test]
    fn a_lead_within_the_margin_makes_no_crossover() {
        let found = describe_crossovers(&[0.98, 1.02, 3.0], 0.0, &mut Rng::with_seed(1));
        assert!(found.is_empty(), "{found:?}");
    }

    #[test]
    fn noise_alone_makes_no_crossover() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..50 {
            let found = describe_crossovers(&[1.0; 4], 0.6, &mut rng);
            assert!(found.is_empty(), "{found:?}");
        }
    }
}
