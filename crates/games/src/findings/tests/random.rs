//! Random cases of the built-in suite, which lead to as many kinds of finding as possible.

use fastrand::Rng;
use patternbench_results::{Case, Results};

use crate::testing::{case, paused, results, timed};

struct Workload {
    name: &'static str,
    variants: &'static [&'static str],
    sizes: &'static [u64],
}

const STATES: &[&str] = &["boxed", "reused", "enum", "delegate"];
const EVENTS: &[&str] = &["closure", "trait", "multicast"];
const WORKLOADS: [Workload; 6] = [
    Workload {
        name: "pool/steady",
        variants: &["allocate", "array", "list", "queue", "generic", "vec"],
        sizes: &[10, 300, 3000, 10_000],
    },
    Workload {
        name: "pool/scene",
        variants: &["allocate", "queue", "generic"],
        sizes: &[1000, 200_000, 1_000_000],
    },
    Workload {
        name: "state/patrol",
        variants: STATES,
        sizes: &[300],
    },
    Workload {
        name: "state/patrol-twitchy",
        variants: STATES,
        sizes: &[300],
    },
    Workload {
        name: "event/mixed",
        variants: EVENTS,
        sizes: &[300],
    },
    Workload {
        name: "event/churn",
        variants: EVENTS,
        sizes: &[300],
    },
];

/// Results whose catalog knows every runtime that [`random_cases`] can choose.
pub fn results_with_csharp_runtimes() -> Results {
    let runtimes = ["mono-boehm", "mono"];
    results(runtimes.map(|runtime| timed(&format!("pool/steady/allocate/10@{runtime}"), [])))
}

/// Every workload in Rust and in one C# runtime. About one size in ten is left out.
pub fn random_cases(rng: &mut Rng) -> Vec<Case> {
    let csharp = rng.choice(["@mono-boehm", "@mono"]).unwrap();
    let mut cases = Vec::new();
    for runtime in ["", csharp] {
        for workload in WORKLOADS {
            for size in workload.sizes {
                if rng.u8(..10) == 0 {
                    continue;
                }
                let conditions = Conditions::random(rng);
                for variant in workload.variants {
                    let id = format!("{}/{variant}/{size}{runtime}", workload.name);
                    cases.push(random_case(&id, &conditions, rng));
                }
            }
        }
    }
    cases
}

/// What the variants at one size have in common.
struct Conditions {
    /// The time of a variant that is as fast as any.
    base_nanos: f64,
    /// The largest share by which chance lengthens one timing.
    noise: f64,
    /// The factor by which the machine slows every variant in each round.
    slowdowns: Vec<f64>,
}

impl Conditions {
    fn random(rng: &mut Rng) -> Self {
        Self {
            base_nanos: rng.choice([1e3, 5e4, 1e6]).unwrap(),
            noise: rng.choice([0.01, 0.1, 0.8]).unwrap(),
            slowdowns: (0..14)
                .map(|_| rng.choice([1.0, 1.0, 1.5]).unwrap())
                .collect(),
        }
    }
}

/// A case that is level with its rivals, near the margin or far behind. A few fail or drop work.
fn random_case(id: &str, conditions: &Conditions, rng: &mut Rng) -> Case {
    let nanos = conditions.base_nanos * rng.choice([1.0, 1.0, 1.03, 1.08, 1.6, 9.0]).unwrap();
    let round_count = rng.choice([7, 14]).unwrap();
    let times = conditions.slowdowns[..round_count]
        .iter()
        .map(|slowdown| nanos * slowdown * (1.0 + conditions.noise * rng.f64()));
    let rounds = timed(id, times).rounds;
    let allocations_per_frame = rng.u64(..2);
    let mut case = case(id, nanos, allocations_per_frame);
    case.rounds = rounds;

    let is_scene_in_csharp = id.contains("scene") && id.contains('@');
    if is_scene_in_csharp {
        let pause_count = if id.contains("allocate") {
            rng.choice([4, 22, 22, 90]).unwrap()
        } else {
            0
        };
        let pause_nanos = rng.choice([1e5, 1e5, 3e6, 2e7]).unwrap();
        case = paused(id, nanos, pause_count, pause_nanos);
    }
    match rng.u8(..30) {
        0 => case.fail("it panicked".into()),
        1 => case.work.as_mut().unwrap().dropped_share = 0.1,
        _ => {}
    }
    case
}
