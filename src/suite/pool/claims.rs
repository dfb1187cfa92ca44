//! What courses say about pools, and the questions that they leave open. The report tests each one
//! against the results.

use patternbench_results::Size;
use patternbench_results::analysis::SMALLEST_EFFECT;
use patternbench_results::game::{Claim, Compared, Contrast, Rule};

/// The ratio of times that we take "much faster" and "slow" to mean.
const MUCH_SLOWER: f64 = 1.5;

pub fn all() -> Vec<Claim> {
    let garbage = Compared::metric("bytes_per_frame");
    vec![
        Claim::new(
            "Reusing objects is much faster than creating and destroying them.",
            exceeds(
                MUCH_SLOWER,
                times(
                    &["steady", "steady-prefab", "fire-return"],
                    "allocate",
                    "queue",
                ),
            ),
        ),
        Claim::new(
            "The generic pool keeps garbage to a minimum.",
            exceeds(
                100.0,
                vec![Contrast::new("steady", "allocate", garbage, "generic")],
            ),
        ),
        Claim::new(
            "An array pool pays for having to look for an inactive object.",
            exceeds(
                SMALLEST_EFFECT,
                times(&["steady", "fire-return"], "array", "queue"),
            ),
        ),
        Claim::new(
            "Taking from the front of a list is slow.",
            exceeds(MUCH_SLOWER, times(&["steady"], "list", "queue")),
        ),
        Claim::new(
            "With ten bullets, does the choice of pool matter to a frame?",
            Rule::Matters {
                workload: "steady".into(),
                size: Size(10),
            },
        ),
        Claim::new(
            "Is the generic pool as fast as a hand-written queue?",
            Rule::Costs(times(&["steady", "fire-return"], "generic", "queue")),
        ),
        Claim::new(
            "What does its duplicate check cost?",
            Rule::Costs(times(&["steady"], "generic-checked", "generic")),
        ),
        Claim::new(
            "Does growing in batches cause frame spikes?",
            Rule::Spikes(Contrast::time("burst", "growing-queue", "queue")),
        ),
    ]
}

/// The rule that a variant's figure is more than `ratio` times its rival's.
fn exceeds(ratio: f64, tests: Vec<Contrast>) -> Rule {
    Rule::Exceeds {
        by: ratio,
        tests,
        asides: Vec::new(),
    }
}

/// Compares the time of `variant` with that of `rival` in each of these workloads.
fn times(workloads: &[&str], variant: &str, rival: &str) -> Vec<Contrast> {
    workloads
        .iter()
        .map(|workload| Contrast::time(workload, variant, rival))
        .collect()
}
