//! Where one variant overtakes another.

use patternbench_results::SizeName;
use patternbench_results::analysis::{Sweep, Verdict};

/// `winner` is slower than `loser` at the size `from`, and faster at `to`.
#[derive(Debug, PartialEq)]
pub struct Crossover<'a> {
    pub winner: &'a str,
    pub loser: &'a str,
    pub from: &'a SizeName,
    pub to: &'a SizeName,
}

/// Every crossover whose two sides are both decided, those of the reference first.
pub fn crossovers<'a>(sweep: &Sweep<'a>) -> Vec<Crossover<'a>> {
    let (variants, mut found) = (sweep.variants(), Vec::new());
    for (index, &one) in variants.iter().enumerate() {
        for &other in &variants[index + 1..] {
            let decided: Vec<(&SizeName, Verdict)> = (sweep.comparisons.iter())
                .filter_map(|rivals| {
                    let ratio = rivals.between(rivals.case(other)?, rivals.case(one)?)?;
                    Some((rivals.size, Verdict::of(ratio)))
                })
                .filter(|(_, verdict)| matches!(verdict, Verdict::Faster | Verdict::Slower))
                .collect();
            for pair in decided.windows(2).filter(|pair| pair[0].1 != pair[1].1) {
                let (winner, loser) = if pair[1].1 == Verdict::Faster {
                    (other, one)
                } else {
                    (one, other)
                };
                found.push(Crossover {
                    winner,
                    loser,
                    from: pair[0].0,
                    to: pair[1].0,
                });
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use patternbench_results::analysis::sweeps;

    use super::*;
    use crate::testing::{results, timed};

    /// The crossovers of `list` against `allocate`, given its ratio at sizes 1, 2, 3 and so on.
    fn found(ratios: &[f64], noise: f64, rng: &mut fastrand::Rng) -> Vec<(String, u64, u64)> {
        let mut case = |variant, size, nanos: f64| {
            timed(
                &format!("pool/steady/{variant}/{size}"),
                [(); 10].map(|()| nanos * (1.0 + noise * (rng.f64() - 0.5))),
            )
        };
        let cases = ratios.iter().zip(1..).flat_map(|(ratio, size)| {
            [
                case("allocate", size, 100.0),
                case("list", size, 100.0 * ratio),
            ]
        });
        crossovers(&sweeps(&results(cases))[0])
            .iter()
            .map(|c| {
                (
                    c.winner.into(),
                    c.from.count().unwrap().0,
                    c.to.count().unwrap().0,
                )
            })
            .collect()
    }

    #[test]
    fn a_crossover_spans_the_sizes_that_are_not_decided() {
        let rng = &mut fastrand::Rng::with_seed(1);
        assert_eq!(
            found(&[0.5, 0.8, 1.0, 2.0], 0.05, rng),
            [("allocate".into(), 2, 4)]
        );
        assert_eq!(found(&[2.0, 0.5], 0.05, rng), [("list".into(), 1, 2)]);
        assert_eq!(found(&[0.98, 1.02, 3.0], 0.0, rng), []);
    }

    #[test]
    fn noise_alone_makes_no_crossover() {
        let rng = &mut fastrand::Rng::with_seed(1);
        assert!((0..50).all(|_| found(&[1.0; 4], 0.6, rng).is_empty()));
    }
}
