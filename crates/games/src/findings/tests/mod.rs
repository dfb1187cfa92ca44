//! Makes random results, and checks every finding against the table that it is about.

mod checker;

use std::collections::BTreeSet;

use checker::Checker;
use fastrand::Rng;
use patternbench_results::analysis::{Sweep, sweeps};
use patternbench_results::{Case, Results, Size};

use super::paper::{Study, pairs, weight};
use super::{answered, headline, of_workload, what_to_use};
use crate::paper::contents::Topic;
use crate::testing::{case, paused, results, timed};

const POOLS: &[&str] = &["allocate", "array", "list", "queue", "generic", "vec"];
const STATES: &[&str] = &["boxed", "reused", "enum", "delegate"];
const EVENTS: &[&str] = &["closure", "trait", "multicast"];
const WORKLOADS: [(&str, &[&str], &[u64]); 6] = [
    ("pool/steady", POOLS, &[10, 300, 3000, 10_000]),
    (
        "pool/scene",
        &["allocate", "queue", "generic"],
        &[1000, 200_000, 1_000_000],
    ),
    ("state/patrol", STATES, &[300]),
    ("state/patrol-twitchy", STATES, &[300]),
    ("event/mixed", EVENTS, &[300]),
    ("event/churn", EVENTS, &[300]),
];

/// Rivals that are level, near the margin or far apart, on a machine that is quiet or noisy.
fn random_rivals(ids: Vec<String>, rng: &mut Rng) -> Vec<Case> {
    let scale = rng.choice([1e3, 5e4, 1e6]).unwrap();
    let noise = rng.choice([0.01, 0.1, 0.8]).unwrap();
    let spells: Vec<f64> = (0..14)
        .map(|_| rng.choice([1.0, 1.0, 1.5]).unwrap())
        .collect();
    let mut cases = Vec::new();
    for id in ids {
        let nanos = scale * rng.choice([1.0, 1.0, 1.03, 1.08, 1.6, 9.0]).unwrap();
        let rounds = rng.choice([7, 14]).unwrap();
        let times = spells[..rounds]
            .iter()
            .map(|spell| nanos * spell * (1.0 + noise * rng.f64()));
        let rounds = timed(&id, Vec::from_iter(times)).rounds;
        let mut case = Case {
            rounds,
            ..case(&id, nanos, rng.u64(..2))
        };
        if id.contains("scene") && id.contains('@') {
            let count = if id.contains("allocate") {
                rng.choice([4, 22, 22, 90]).unwrap()
            } else {
                0
            };
            case = paused(&id, nanos, count, rng.choice([1e5, 1e5, 3e6, 2e7]).unwrap());
        }
        match rng.u8(..30) {
            0 => case.fail("it panicked".into()),
            1 => case.work.as_mut().unwrap().dropped_share = 0.1,
            _ => {}
        }
        cases.push(case);
    }
    cases
}

fn random_cases(rng: &mut Rng) -> Vec<Case> {
    let mut cases = Vec::new();
    for runtime in ["", rng.choice(["@mono-boehm", "@mono"]).unwrap()] {
        for (workload, variants, sizes) in WORKLOADS {
            for size in sizes {
                let ids = variants
                    .iter()
                    .map(|name| format!("{workload}/{name}/{size}{runtime}"));
                if rng.u8(..10) > 0 {
                    cases.extend(random_rivals(ids.collect(), rng));
                }
            }
        }
    }
    cases
}

/// Checks every sentence of the report and of the paper. It gives the messages that it met.
fn check(results: &Results) -> BTreeSet<&'static str> {
    let sweeps = sweeps(results);
    let mut checker = Checker::new(&sweeps);
    for sweep in &sweeps {
        checker.check(sweep, &headline(sweep));
        of_workload(sweep)
            .iter()
            .for_each(|paragraph| checker.check(sweep, paragraph));
    }
    for family in Sweep::by_family(&sweeps) {
        checker.check(&family[0], &what_to_use(family));
        for answer in answered(family) {
            checker.check(answer.sweep, &answer.evidence);
            checker.check_verdict(&answer);
        }
    }

    let study = Study::of(&sweeps, Size(300));
    for topic in Topic::ALL {
        for test in [study.main(topic), study.stressed(topic)] {
            let Some(first) = test.first() else { continue };
            checker.check(first, &weight(&test));
            let lines = pairs(&test);
            lines
                .iter()
                .for_each(|line| checker.check_pair(&test, line));
            let compared = lines
                .iter()
                .flatten()
                .filter(|it| it.message.starts_with("pair-"));
            let others = test
                .iter()
                .map(|it| it.largest().ranking().len().saturating_sub(1));
            assert_eq!(
                compared.count(),
                others.sum::<usize>(),
                "the paper omits a result"
            );
        }
    }
    let scenes = study.scenes().unwrap_or(&sweeps[0]);
    checker.check(scenes, &study.about_scenes());
    study
        .conclusion()
        .iter()
        .for_each(|paragraph| checker.check(scenes, paragraph));
    checker.met
}

#[test]
fn every_finding_follows_from_its_table_and_none_contradicts_another() {
    let runtimes =
        ["mono-boehm", "mono"].map(|it| timed(&format!("pool/steady/allocate/10@{it}"), []));
    let mut results = results(runtimes);
    let mut met = BTreeSet::new();
    for seed in 0..60 {
        println!("seed {seed}");
        results.cases = random_cases(&mut Rng::with_seed(seed));
        met.extend(check(&results));
    }
    let must_be_met = "fastest lowest slowest overtakes adds may-show faster-still confirmed refuted \
                       holds-at fails-at pair-open slowest-way choice-saves choice-saves-nothing \
                       take-the-queue for-much-churn stops-get-longer stops-get-rarer pool-stops-range";
    for message in must_be_met.split_whitespace() {
        assert!(met.contains(message), "no results led to {message}");
    }
}
