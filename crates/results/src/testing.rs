//! Invented results, so that analysis and reports are tested without a clock.
//!
//! A case is named by the text of its id, such as `pool/steady/queue/10`.

use std::collections::BTreeSet;

use crate::{
    Build, Bytes, Case, CaseId, Catalog, Checksum, FORMAT, FamilyInfo, Heap, InstructionCount,
    Instrument, Iterations, Machine, Pause, Results, Round, RunId, Runtime, RuntimeInfo, Seed,
    Settings, Size, Source, Timing, VariantInfo, Work, WorkloadInfo,
};

/// The iterations that an invented case was checked and counted over.
const COUNTED_ITERATIONS: u64 = 100;

const POOL_VARIANTS: [&str; 5] = ["allocate", "array", "list", "queue", "packed-parallel"];

/// The id that is written as `text`. Panics if there is none.
pub fn id(text: &str) -> CaseId {
    text.parse().unwrap()
}

/// The size in an id, or 1 if that is a label.
fn size_in(id: &CaseId) -> u64 {
    id.size.count().map_or(1, |size| size.0)
}

/// A checked case whose rounds took these nanoseconds per iteration.
pub fn timed(text: &str, rounds: impl IntoIterator<Item = f64>) -> Case {
    let mut case = Case::new(id(text));
    let size = size_in(&case.id);
    case.work = Some(Work {
        checksum: Some(Checksum::of([size])),
        iterations: Iterations(COUNTED_ITERATIONS),
        operations: COUNTED_ITERATIONS * size,
        ..Work::default()
    });
    for (round, nanos) in (0..).zip(rounds) {
        let sample = (nanos * 1000.0).round() as u64;
        case.rounds.push(Timing {
            round: Round(round),
            iterations: Iterations(1000),
            nanos: vec![sample; 3],
            pauses: None,
            between_collections: None,
            is_disturbed: false,
        });
    }
    case
}

/// A case with every figure. Its time varies by 1% around `nanos`.
pub fn case(text: &str, nanos: f64, allocations_per_iteration: u64) -> Case {
    let time_in_round = |round: usize| {
        // The length of the id is mixed in so that rivals do not all vary in step.
        let step = (round * 3 + text.len()) % 5;
        nanos * (0.99 + 0.005 * step as f64)
    };
    let mut case = timed(text, (0..10).map(time_in_round));
    let size = size_in(&case.id);
    let allocations = allocations_per_iteration * COUNTED_ITERATIONS;
    case.heap = Some(Heap {
        setup_allocations: Some(2),
        iterations: Iterations(COUNTED_ITERATIONS),
        allocations: Some(allocations),
        bytes: Some(Bytes(allocations * 24)),
        peak_bytes: Some(Bytes(size * 48)),
        leaked_bytes: Some(Bytes(0)),
        ..Heap::default()
    });
    case.instructions = Some(InstructionCount {
        iterations: Iterations(COUNTED_ITERATIONS),
        operations: COUNTED_ITERATIONS * size,
        total: (nanos * 400.0) as u64,
        c_allocations: None,
        scans: None,
        functions: Vec::new(),
    });
    case
}

/// Ten minutes in C#: iterations that take `nanos`, and `count` pauses that each add `pause`.
pub fn paused(text: &str, nanos: f64, count: u64, pause: f64) -> Case {
    let evenly_spaced = |nth: u64| Pause {
        iteration: nth * 35_000 / count,
        nanos: pause as u64,
    };
    let total_nanos = nanos * 36_000.0 + pause * count as f64;
    let mut case = timed(text, [nanos; 10]);
    for timing in &mut case.rounds {
        timing.iterations = Iterations(36_000);
        timing.pauses = Some((1..=count).map(evenly_spaced).collect());
        timing.nanos = vec![total_nanos as u64];
    }
    case
}

/// A few pools, in a core workload `steady`, and in `burst`, `scale` and `scene` outside the core.
fn catalog() -> Catalog {
    let pool = FamilyInfo {
        name: "pool".into(),
        variants: POOL_VARIANTS.map(pool_variant).into(),
        workloads: ["steady", "burst", "scale", "scene"]
            .map(pool_workload)
            .into(),
        ..FamilyInfo::default()
    };
    Catalog {
        families: vec![pool],
        ..Catalog::default()
    }
}

fn pool_variant(name: &str) -> VariantInfo {
    let source = Source {
        path: format!("src/patterns/pool/{name}.rs"),
        text: String::new(),
    };
    VariantInfo {
        name: name.into(),
        source: Some(source),
        ..VariantInfo::default()
    }
}

fn pool_workload(name: &str) -> WorkloadInfo {
    WorkloadInfo {
        sizes: [10, 100, 1000, 10_000].map(|size| Size(size).into()).into(),
        variants: POOL_VARIANTS.map(String::from).into(),
        core: name == "steady",
        ..WorkloadInfo::new(name, "")
    }
}

/// A run of a small suite of pools that found `cases`.
pub fn results(cases: impl IntoIterator<Item = Case>) -> Results {
    results_of(catalog(), cases)
}

/// A run of the suite with this catalog that found `cases`.
pub fn results_of(mut catalog: Catalog, cases: impl IntoIterator<Item = Case>) -> Results {
    let cases: Vec<Case> = cases.into_iter().collect();
    catalog.runtimes = csharp_runtimes(&cases);
    let mut results = Results {
        format: FORMAT,
        run: RunId(1),
        started: "2030-01-02T03:04:05Z".into(),
        settings: Settings {
            command: vec!["run".into()],
            seed: Seed(1),
            instruments: Instrument::ALL.into(),
            ..Settings::default()
        },
        build: Build {
            program: "patternbench".into(),
            version: "0.1.0".into(),
            compiler: "rustc 1.95.0".into(),
            target: "x86_64-unknown-linux-gnu".into(),
            opt_level: "3".into(),
            ..Build::default()
        },
        machine: Machine {
            cpu: "Invented CPU".into(),
            cores: 2,
            os: "Linux".into(),
            libc: "glibc 2.36".into(),
            valgrind: Some("valgrind-3.19.0".into()),
        },
        catalog,
        cases,
        ..Results::default()
    };
    // Keeping every case makes the settings select no others.
    results.narrow_selection();
    results
}

/// The runtimes of `cases` other than Rust, each once.
fn csharp_runtimes(cases: &[Case]) -> Vec<RuntimeInfo> {
    let mut runtimes: BTreeSet<Runtime> =
        cases.iter().map(|case| case.id.runtime.clone()).collect();
    runtimes.retain(|runtime| !runtime.is_rust());
    runtimes
        .into_iter()
        .map(|runtime| RuntimeInfo {
            runtime,
            about: "Mono 6.8, Boehm GC".into(),
        })
        .collect()
}

/// Three pools at two sizes: a reference, one as fast, and one that falls behind.
pub fn small_run() -> Results {
    results([
        case("pool/steady/allocate/10", 990.0, 1),
        case("pool/steady/array/10", 1100.0, 0),
        case("pool/steady/queue/10", 990.0, 0),
        case("pool/steady/allocate/1000", 50_000.0, 20),
        case("pool/steady/array/1000", 900_000.0, 0),
        case("pool/steady/queue/1000", 40_000.0, 0),
    ])
}

/// Gives a pool variant another name everywhere.
pub fn rename(results: &mut Results, old: &str, new: &str) {
    let replace = |name: &mut String| {
        if name == old {
            *name = new.into();
        }
    };
    for case in &mut results.cases {
        replace(&mut case.id.variant);
    }
    let pool = &mut results.catalog.families[0];
    for variant in &mut pool.variants {
        replace(&mut variant.name);
    }
    for workload in &mut pool.workloads {
        workload.variants.iter_mut().for_each(replace);
    }
}
