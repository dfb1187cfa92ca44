//! What is taught about pools, and what we want to know.

use patternbench_results::Size;
use patternbench_results::analysis::SMALLEST_EFFECT;
use patternbench_results::game::{Claim, Compared, Contrast, Rule};

/// What we take "much faster" and "slow" to mean.
const MUCH: f64 = 1.5;

pub fn all() -> Vec<Claim> {
    let exceeds = |by, workloads: &[&str], variant, figure: Compared, rival| {
        let tests = workloads
            .iter()
            .map(|name| Contrast::new(name, variant, figure.clone(), rival));
        Rule::Exceeds {
            by,
            tests: tests.collect(),
            asides: Vec::new(),
        }
    };
    let costs = |workloads: &[&str], variant, rival| {
        Rule::Costs(
            workloads
                .iter()
                .map(|name| Contrast::time(name, variant, rival))
                .collect(),
        )
    };
    vec![
        Claim::new(
            "Reusing objects is much faster than creating and destroying them.",
            exceeds(
                MUCH,
                &["steady", "steady-prefab", "fire-return"],
                "allocate",
                Compared::metric("time"),
                "queue",
            ),
        ),
        Claim::new(
            "The generic pool keeps garbage to a minimum.",
            exceeds(
                100.0,
                &["steady"],
                "allocate",
                Compared::metric("bytes_per_frame"),
                "generic",
            ),
        ),
        Claim::new(
            "An array pool pays for having to look for an inactive object.",
            exceeds(
                SMALLEST_EFFECT,
                &["steady", "fire-return"],
                "array",
                Compared::metric("time"),
                "queue",
            ),
        ),
        Claim::new(
            "Taking from the front of a list is slow.",
            exceeds(MUCH, &["steady"], "list", Compared::metric("time"), "queue"),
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
            costs(&["steady", "fire-return"], "generic", "queue"),
        ),
        Claim::new(
            "What does its duplicate check cost?",
            costs(&["steady"], "generic-checked", "generic"),
        ),
        Claim::new(
            "Does growing in batches cause frame spikes?",
            Rule::Spikes(Contrast::time("burst", "growing-queue", "queue")),
        ),
    ]
}
