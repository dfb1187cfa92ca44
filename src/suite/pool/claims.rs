//! What is taught about pools, and what we want to know.

use crate::analysis::SMALLEST_EFFECT;
use crate::results::{Carry, Claim, Contrast, Figure, Rule, Size};

/// What we take "much faster" and "slow" to mean.
const MUCH: f64 = 1.5;

pub fn all() -> Vec<Claim> {
    let exceeds = |by, workloads: &[&str], variant, figure: Figure, rival| {
        let tests =
            workloads.iter().map(|name| Contrast::new(name, variant, figure.clone(), rival));
        Rule::Exceeds { by, tests: tests.collect(), asides: Vec::new() }
    };
    let costs = |workloads: &[&str], variant, rival| {
        Rule::Costs(workloads.iter().map(|name| Contrast::time(name, variant, rival)).collect())
    };
    vec![
        Claim::new(
            "Reusing objects is much faster than creating and destroying them.",
            exceeds(MUCH, &["steady", "steady-prefab", "fire-return"], "allocate", Figure::Time, "queue"),
            Carry::No("In Unity pools gain more, since `Instantiate` and garbage collection cost far more than Rust's allocator.".into()),
        ),
        Claim::new(
            "The generic pool keeps garbage to a minimum.",
            exceeds(100.0, &["steady"], "allocate", Figure::BytesPerFrame, "generic"),
            Carry::Yes("A warm pool creates nothing, in any language.".into()),
        ),
        Claim::new(
            "An array pool pays for having to look for an inactive object.",
            exceeds(SMALLEST_EFFECT, &["steady", "fire-return"], "array", Figure::Time, "queue"),
            Carry::Yes("The scan follows from the algorithm.".into()),
        ),
        Claim::new(
            "Taking from the front of a list is slow.",
            exceeds(MUCH, &["steady"], "list", Figure::Time, "queue"),
            Carry::Yes("`RemoveAt(0)` shifts the list too, though the turning point will differ.".into()),
        ),
        Claim::new(
            "With ten bullets, does the choice of pool matter to a frame?",
            Rule::Matters { workload: "steady".into(), size: Size(10) },
            Carry::Partly("It holds among pools. Without one, Unity adds `Instantiate` and garbage.".into()),
        ),
        Claim::new(
            "Is the generic pool as fast as a hand-written queue?",
            costs(&["steady", "fire-return"], "generic", "queue"),
            Carry::Partly("Both do constant work per shot in C# too; small gaps come from Rust.".into()),
        ),
        Claim::new(
            "What does its duplicate check cost?",
            costs(&["steady"], "generic-checked", "generic"),
            Carry::Yes("Unity scans the idle objects too, but only in the editor.".into()),
        ),
        Claim::new(
            "Does growing in batches cause frame spikes?",
            Rule::Spikes(Contrast::time("burst", "growing-queue", "queue")),
            Carry::Partly("The spike comes in the same frame, and `Instantiate` makes it far taller.".into()),
        ),
    ]
}
