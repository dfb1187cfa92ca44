//! Works out how the cost of one operation grows with a workload's size.

use patternbench_results::Case;
use patternbench_results::analysis::{Sweep, own_time};

/// The largest share of its cost by which a point may miss its curve.
const TOLERANCE: f64 = 0.15;
/// The largest size must be this many times the smallest, or the curves cannot be told apart.
const LEAST_RANGE: f64 = 20.0;
/// The same limit, for the sizes that are left once the smallest have been set aside.
const LEAST_RANGE_LEFT: f64 = 4.0;
/// A cost that rises by more than this factor clearly grows.
const CLEAR_RISE: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Growth {
    pub curve: Curve,
    pub basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    Constant,
    Linear,
    Quadratic,
    /// The cost clearly grows, but these sizes do not show by which curve.
    Rising,
    Unclear,
}

/// The cost that a curve was fitted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// This is preferred. Data that outgrows a CPU cache takes more time, but no more instructions.
    Instructions,
    Time,
}

/// The cost of one operation at one size.
#[derive(Clone, Copy)]
struct Point {
    size: f64,
    cost: f64,
}

/// The growth of a variant's cost per operation, if there are enough sizes to say anything.
pub fn growth(sweep: &Sweep, variant: &str) -> Option<Growth> {
    let cases: Vec<&Case> = sweep
        .cases()
        .filter(|case| case.id.variant == variant)
        .filter(|case| case.failure.is_none() && case.dropped_share() == 0.0)
        .collect();
    let (points, basis) = match points_of(&cases, instructions_per_operation) {
        Some(points) => (points, Basis::Instructions),
        None => (points_of(&cases, nanos_per_operation)?, Basis::Time),
    };
    let has_enough_sizes = points.len() >= 3 && range_of_sizes(&points) >= LEAST_RANGE;
    if !has_enough_sizes {
        return None;
    }
    let curve = match classify(&points) {
        // Times cannot tell these curves from data that outgrows a cache.
        Curve::Linear | Curve::Quadratic if basis == Basis::Time => Curve::Rising,
        curve => curve,
    };
    Some(Growth { curve, basis })
}

fn instructions_per_operation(case: &Case) -> Option<f64> {
    let count = case.instructions.as_ref()?;
    Some(count.total as f64 / count.operations as f64)
}

fn nanos_per_operation(case: &Case) -> Option<f64> {
    Some(own_time(case)?.value / case.operations_per_iteration()?)
}

/// A point for each case, or `None` if any case lacks a numeric size or a finite cost.
fn points_of(cases: &[&Case], cost_of: fn(&Case) -> Option<f64>) -> Option<Vec<Point>> {
    let mut points = Vec::new();
    for case in cases {
        let size = case.id.size.as_f64()?;
        let cost = cost_of(case).filter(|cost| cost.is_finite())?;
        points.push(Point { size, cost });
    }
    Some(points)
}

/// The largest size over the smallest.
fn range_of_sizes(points: &[Point]) -> f64 {
    points[points.len() - 1].size / points[0].size
}

/// Names the curve through three or more points, which are in order of size.
fn classify(mut points: &[Point]) -> Curve {
    // At small sizes a frame's fixed cost falls on few operations, and hides the trend.
    while points.len() > 2 && points[0].cost > points[1].cost * (1.0 + TOLERANCE) {
        points = &points[1..];
    }
    if range_of_sizes(points) < LEAST_RANGE_LEFT {
        return Curve::Unclear;
    }

    let last = points[points.len() - 1];
    let previous = points[points.len() - 2];
    let last_rise = last.cost / previous.cost;
    let costs = points.iter().map(|point| point.cost);
    let lowest_cost = costs.fold(last.cost, f64::min);
    let ends_flat = (0.6..=1.2).contains(&last_rise);
    if ends_flat && last.cost / lowest_cost <= CLEAR_RISE {
        return Curve::Constant;
    }

    // Two points fit any curve.
    let can_fit = points.len() > 2 && last.cost > previous.cost;
    let fits = |power| can_fit && misfit(points, power) <= TOLERANCE;
    // An overhead that fades can bend a straight line, but cannot make it outgrow the size.
    let outgrows_size = last_rise > last.size / previous.size;
    let is_linear = fits(1);
    let is_quadratic = fits(2) && outgrows_size;
    match (is_linear, is_quadratic) {
        (true, false) => Curve::Linear,
        (false, true) => Curve::Quadratic,
        _ if last_rise > CLEAR_RISE => Curve::Rising,
        _ => Curve::Unclear,
    }
}

/// Fits `cost = overhead + slope * size^power` by least squares, with no negative overhead.
/// Returns the largest share of its cost by which a point misses that curve.
fn misfit(points: &[Point], power: i32) -> f64 {
    // Dividing the equation by the cost makes least squares weigh relative errors. It becomes
    // `1 = overhead * u + slope * v`, with one `u` and one `v` for each point.
    let largest_size = points[points.len() - 1].size;
    let u: Vec<f64> = points.iter().map(|point| 1.0 / point.cost).collect();
    let v: Vec<f64> = points
        .iter()
        .map(|point| (point.size / largest_size).powi(power) / point.cost)
        .collect();

    let sum_u: f64 = u.iter().sum();
    let sum_v: f64 = v.iter().sum();
    let sum_uu = dot_product(&u, &u);
    let sum_uv = dot_product(&u, &v);
    let sum_vv = dot_product(&v, &v);
    let determinant = sum_uu * sum_vv - sum_uv * sum_uv;
    let overhead = ((sum_u * sum_vv - sum_v * sum_uv) / determinant).max(0.0);
    let slope = (sum_v - overhead * sum_uv) / sum_vv;

    u.iter()
        .zip(&v)
        .map(|(u, v)| (overhead * u + slope * v - 1.0).abs())
        .fold(0.0, f64::max)
}

fn dot_product(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use patternbench_results::Results;
    use patternbench_results::analysis::sweeps;

    use super::*;
    use crate::testing::{case, results};

    const SIZES: [f64; 4] = [10.0, 100.0, 1000.0, 10_000.0];

    type CostOfSize = fn(f64) -> f64;
    const KNOWN_CURVES: [(CostOfSize, Curve); 6] = [
        (|_| 40.0, Curve::Constant),
        (|n| 40.0 + 900.0 / n, Curve::Constant),
        (|n| 3.0 * n, Curve::Linear),
        (|n| 1200.0 + n, Curve::Linear),
        (|n| 1200.0 + n + 9000.0 / n, Curve::Linear),
        (|n| 500.0 + 0.01 * n * n, Curve::Quadratic),
    ];

    fn point(size: f64, cost: f64) -> Point {
        Point { size, cost }
    }

    fn classify_function(mut cost_of: impl FnMut(f64) -> f64) -> Curve {
        classify(&SIZES.map(|size| point(size, cost_of(size))))
    }

    #[test]
    fn known_curves_are_named_despite_fixed_overhead() {
        for (cost_of, curve) in KNOWN_CURVES {
            assert_eq!(classify_function(cost_of), curve);
        }
    }

    #[test]
    fn other_curves_are_not_taken_for_known_ones() {
        assert_eq!(classify_function(f64::sqrt), Curve::Rising);
        assert_eq!(classify_function(|n| n.powf(1.5)), Curve::Rising);
        assert_eq!(classify_function(f64::ln), Curve::Unclear);
    }

    #[test]
    fn a_narrow_range_after_the_smallest_size_is_unclear() {
        let points = [
            point(10.0, 900.0),
            point(1000.0, 400.0),
            point(1100.0, 440.0),
        ];
        assert_eq!(classify(&points), Curve::Unclear);
    }

    #[test]
    fn a_rise_at_the_last_size_alone_names_no_curve() {
        for first_cost in [900.0, 410.0] {
            let points = [
                point(10.0, first_cost),
                point(100.0, 400.0),
                point(1000.0, 2000.0),
            ];
            assert_eq!(classify(&points), Curve::Rising);
        }
    }

    #[test]
    fn noise_may_leave_a_curve_unnamed_but_never_misnames_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (cost_of, curve) in KNOWN_CURVES {
            let unnamed = if curve == Curve::Constant {
                Curve::Unclear
            } else {
                Curve::Rising
            };
            let mut times_named = 0;
            for _ in 0..500 {
                let found = classify_function(|size| cost_of(size) * (0.92 + 0.16 * rng.f64()));
                if found == curve {
                    times_named += 1;
                } else {
                    assert_eq!(found, unnamed, "{curve:?}");
                }
            }
            assert!(times_named > 400, "{curve:?}");
        }
    }

    /// A queue whose operations take more time at large sizes, but no more instructions.
    fn queue_that_outgrows_a_cache() -> Results {
        let slowdowns = [(10_u32, 1.0), (100, 1.0), (1000, 1.9), (10_000, 10.0)];
        results(slowdowns.map(|(size, slowdown)| {
            let nanos = f64::from(size) * slowdown;
            let mut case = case(&format!("pool/steady/queue/{size}"), nanos, 0);
            case.instructions.as_mut().unwrap().total = 700 * u64::from(size);
            case
        }))
    }

    fn growth_of_the_queue(results: &Results) -> Option<Growth> {
        growth(&sweeps(results)[0], "queue")
    }

    #[test]
    fn instructions_are_believed_over_times() {
        let growth = growth_of_the_queue(&queue_that_outgrows_a_cache()).unwrap();
        assert_eq!(growth.curve, Curve::Constant);
        assert_eq!(growth.basis, Basis::Instructions);
    }

    #[test]
    fn times_are_used_if_any_size_was_not_counted() {
        let mut results = queue_that_outgrows_a_cache();
        results.cases[0].instructions = None;
        let growth = growth_of_the_queue(&results).unwrap();
        assert_eq!(growth.curve, Curve::Rising);
        assert_eq!(growth.basis, Basis::Time);
    }

    #[test]
    fn two_sizes_are_too_few() {
        let mut results = queue_that_outgrows_a_cache();
        results.cases[0].instructions = None;
        results.cases.truncate(2);
        assert_eq!(growth_of_the_queue(&results), None);
    }
}
