//! How the cost of one operation grows with size.

use patternbench_results::Case;
use patternbench_results::analysis::{Sweep, time};

/// The most that a point may miss its curve by.
const TOLERANCE: f64 = 0.15;
/// Over a narrower range of sizes, the curves cannot be told apart.
const LEAST_RANGE: f64 = 20.0;
/// The same, for the sizes that are left when the smallest are set aside.
const LEAST_RANGE_LEFT: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    Constant,
    Linear,
    Quadratic,
    /// It clearly grows, by no curve that these sizes can name.
    Rising,
    Unclear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// Preferred: a cache cliff looks like growth to a clock, but not to a count.
    Instructions,
    Time,
}

/// The growth of a variant's cost per operation, if there are enough sizes to say anything.
pub fn growth(sweep: &Sweep, variant: &str) -> Option<(Growth, Basis)> {
    let cases = || {
        sweep.cases().filter(|case| {
            case.id.variant == variant && case.failure.is_none() && case.dropped_share() == 0.0
        })
    };
    let points = |cost: fn(&Case) -> Option<f64>| -> Option<Vec<(f64, f64)>> {
        cases()
            .map(|case| {
                Some((
                    case.id.size.place()?,
                    cost(case).filter(|cost| cost.is_finite())?,
                ))
            })
            .collect()
    };
    let counted = points(|case| {
        case.instructions
            .as_ref()
            .map(|count| count.total as f64 / count.operations as f64)
    });
    let (points, basis) = match counted {
        Some(points) => (points, Basis::Instructions),
        None => (
            points(|case| Some(time(case)?.value / case.operations_per_iteration()?))?,
            Basis::Time,
        ),
    };
    let is_enough = points.len() >= 3 && points[points.len() - 1].0 / points[0].0 >= LEAST_RANGE;
    is_enough.then(|| match (classify(&points), basis) {
        // A clock cannot tell these curves from a cache that is outgrown.
        (Growth::Linear | Growth::Quadratic, Basis::Time) => (Growth::Rising, basis),
        found => found,
    })
}

/// Names the curve through three or more points of size and cost, smallest size first.
fn classify(mut points: &[(f64, f64)]) -> Growth {
    // At small sizes a frame's fixed cost falls on few operations, and hides the trend.
    while points.len() > 2 && points[0].1 > points[1].1 * (1.0 + TOLERANCE) {
        points = &points[1..];
    }
    if points[points.len() - 1].0 / points[0].0 < LEAST_RANGE_LEFT {
        return Growth::Unclear;
    }
    let (last, before) = (points[points.len() - 1].1, points[points.len() - 2].1);
    let least = points.iter().map(|point| point.1).fold(last, f64::min);
    if (0.6..=1.2).contains(&(last / before)) && last / least <= 1.5 {
        return Growth::Constant;
    }
    // Two points fit any curve.
    let fits = |power| points.len() > 2 && last > before && misfit(points, power) <= TOLERANCE;
    // An overhead that fades can bend a straight line, but cannot make it outgrow the size.
    let outgrows_size = last / before > points[points.len() - 1].0 / points[points.len() - 2].0;
    match (fits(1), fits(2) && outgrows_size) {
        (true, false) => Growth::Linear,
        (false, true) => Growth::Quadratic,
        _ if last / before > 1.5 => Growth::Rising,
        _ => Growth::Unclear,
    }
}

/// The worst relative miss of the best `overhead + slope * size^power`, with no negative overhead.
fn misfit(points: &[(f64, f64)], power: i32) -> f64 {
    let largest = points[points.len() - 1].0;
    // Dividing through by the cost makes least squares weigh relative errors.
    let terms: Vec<(f64, f64)> = points
        .iter()
        .map(|(size, cost)| (1.0 / cost, (size / largest).powi(power) / cost))
        .collect();
    let sum = |term: fn(f64, f64) -> f64| terms.iter().map(|&(u, v)| term(u, v)).sum::<f64>();
    let (u, v, uu, uv, vv) = (
        sum(|u, _| u),
        sum(|_, v| v),
        sum(|u, _| u * u),
        sum(|u, v| u * v),
        sum(|_, v| v * v),
    );
    let overhead = ((u * vv - v * uv) / (uu * vv - uv * uv)).max(0.0);
    let slope = (v - overhead * uv) / vv;
    terms
        .iter()
        .map(|(u, v)| (overhead * u + slope * v - 1.0).abs())
        .fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use patternbench_results::analysis::sweeps;

    use super::*;
    use crate::testing::{case, results};

    const SIZES: [f64; 4] = [10.0, 100.0, 1000.0, 10_000.0];
    type Curve = fn(f64) -> f64;
    const CURVES: [(Curve, Growth); 6] = [
        (|_| 40.0, Growth::Constant),
        (|n| 40.0 + 900.0 / n, Growth::Constant),
        (|n| 3.0 * n, Growth::Linear),
        (|n| 1200.0 + n, Growth::Linear),
        (|n| 1200.0 + n + 9000.0 / n, Growth::Linear),
        (|n| 500.0 + 0.01 * n * n, Growth::Quadratic),
    ];

    #[test]
    fn known_curves_are_named_despite_fixed_overhead() {
        for (curve, growth) in CURVES {
            assert_eq!(classify(&SIZES.map(|n| (n, curve(n)))), growth);
        }
        let others: [Curve; 3] = [f64::sqrt, |n| n.powf(1.5), f64::ln];
        let found = others.map(|curve| classify(&SIZES.map(|n| (n, curve(n)))));
        assert_eq!(found, [Growth::Rising, Growth::Rising, Growth::Unclear]);
        assert_eq!(
            classify(&[(10.0, 900.0), (1000.0, 400.0), (1100.0, 440.0)]),
            Growth::Unclear
        );
        for first in [900.0, 410.0] {
            assert_eq!(
                classify(&[(10.0, first), (100.0, 400.0), (1000.0, 2000.0)]),
                Growth::Rising
            );
        }
    }

    #[test]
    fn noise_may_leave_a_curve_unnamed_but_never_misnames_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (curve, growth) in CURVES {
            let mut noisy = || classify(&SIZES.map(|n| (n, curve(n) * (0.92 + 0.16 * rng.f64()))));
            let found: Vec<Growth> = (0..500).map(|_| noisy()).collect();
            let vaguer = if growth == Growth::Constant {
                Growth::Unclear
            } else {
                Growth::Rising
            };
            assert!(
                found.iter().all(|one| [growth, vaguer].contains(one)),
                "{growth:?}"
            );
            assert!(
                found.iter().filter(|one| **one == growth).count() > 400,
                "{growth:?}"
            );
        }
    }

    #[test]
    fn counts_are_believed_over_a_cache_cliff() {
        let mut results = results(
            [(10_u32, 1.0), (100, 1.0), (1000, 1.9), (10_000, 10.0)].map(|(size, slowdown)| {
                let mut case = case(
                    &format!("pool/steady/queue/{size}"),
                    f64::from(size) * slowdown,
                    0,
                );
                case.instructions.as_mut().unwrap().total = 700 * u64::from(size);
                case
            }),
        );
        assert_eq!(
            growth(&sweeps(&results)[0], "queue"),
            Some((Growth::Constant, Basis::Instructions))
        );
        results.cases[0].instructions = None;
        assert_eq!(
            growth(&sweeps(&results)[0], "queue"),
            Some((Growth::Rising, Basis::Time))
        );
        results.cases.truncate(2);
        assert_eq!(growth(&sweeps(&results)[0], "queue"), None);
    }
}
