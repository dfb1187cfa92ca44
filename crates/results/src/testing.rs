//! Invented results, so that analysis and reports are tested without a clock.

use crate::{
    Build, Bytes, Case, CaseId, Catalog, Checksum, FORMAT, FamilyInfo, Heap, InstructionCount,
    Instrument, Iterations, Machine, Pause, Results, Round, RunId, RuntimeInfo, Seed, Selection,
    Settings, Size, Source, Timing, VariantInfo, Work, WorkloadInfo,
};

pub fn id(text: &str) -> CaseId {
    text.parse().unwrap()
}

fn size_of(text: &str) -> u64 {
    id(text).size.count().map_or(1, |size| size.0)
}

/// A checked case whose rounds took these nanoseconds per iteration.
pub fn timed(text: &str, rounds: impl IntoIterator<Item = f64>) -> Case {
    let timing = |(nanos, round): (f64, u64)| Timing {
        round: Round(round),
        iterations: Iterations(1000),
        nanos: vec![(nanos * 1000.0).round() as u64; 3],
        pauses: None,
        between_collections: None,
        is_disturbed: false,
    };
    let (id, size) = (id(text), size_of(text));
    let work = Work {
        checksum: Some(Checksum::of([size])),
        iterations: Iterations(100),
        operations: 100 * size,
        ..Work::default()
    };
    Case {
        work: Some(work),
        rounds: rounds.into_iter().zip(0..).map(timing).collect(),
        ..Case::new(id)
    }
}

/// A case with every figure. Its time wobbles by 1% around `nanos`.
pub fn case(text: &str, nanos: f64, allocations_per_frame: u64) -> Case {
    let wobble = |round: usize| nanos * (0.99 + 0.005 * ((round * 3 + text.len()) % 5) as f64);
    let mut case = timed(text, (0..10).map(wobble));
    let (iterations, allocations) = (Iterations(100), allocations_per_frame * 100);
    case.heap = Some(Heap {
        setup_allocations: Some(2),
        iterations,
        allocations: Some(allocations),
        bytes: Some(Bytes(allocations * 24)),
        peak_bytes: Some(Bytes(size_of(text) * 48)),
        leaked_bytes: Some(Bytes(0)),
        ..Heap::default()
    });
    let (operations, total) = (100 * size_of(text), (nanos * 400.0) as u64);
    case.instructions = Some(InstructionCount {
        iterations,
        operations,
        total,
        c_allocations: None,
        scans: None,
        functions: Vec::new(),
    });
    case
}

/// Ten minutes in C#, with so many equal pauses on top of iterations that take `nanos`.
pub fn paused(text: &str, nanos: f64, count: u64, pause: f64) -> Case {
    let mut case = timed(text, [nanos; 10]);
    for timing in &mut case.rounds {
        let each = (1..=count).map(|nth| Pause {
            iteration: nth * 35_000 / count,
            nanos: pause as u64,
        });
        (timing.iterations, timing.pauses) = (Iterations(36_000), Some(each.collect()));
        timing.nanos = vec![(nanos * 36_000.0 + pause * count as f64) as u64];
    }
    case
}

/// A few pools, in a core workload `steady`, and in `burst`, `scale` and `scene` outside the core.
fn catalog() -> Catalog {
    let names = ["allocate", "array", "list", "queue", "packed-parallel"];
    let variant = |name: &str| VariantInfo {
        name: name.into(),
        source: Some(Source {
            path: format!("src/patterns/pool/{name}.rs"),
            text: String::new(),
        }),
        ..VariantInfo::default()
    };
    let workload = |name: &str| WorkloadInfo {
        sizes: [10, 100, 1000, 10_000].map(|size| Size(size).into()).into(),
        variants: names.map(String::from).into(),
        core: name == "steady",
        ..WorkloadInfo::new(name, "")
    };
    let pool = FamilyInfo {
        name: "pool".into(),
        variants: names.map(variant).into(),
        workloads: ["steady", "burst", "scale", "scene"].map(workload).into(),
        ..FamilyInfo::default()
    };
    Catalog {
        families: vec![pool],
        ..Catalog::default()
    }
}

/// A run of a small suite of pools that found `cases`.
pub fn results(cases: impl IntoIterator<Item = Case>) -> Results {
    results_of(catalog(), cases)
}

/// A run of the suite with this catalog that found `cases`.
pub fn results_of(catalog: Catalog, cases: impl IntoIterator<Item = Case>) -> Results {
    let mut results = Results {
        format: FORMAT,
        run: RunId(1),
        paired_with: None,
        missing: Vec::new(),
        started: "2030-01-02T03:04:05Z".into(),
        title: None,
        author: None,
        settings: Settings {
            command: vec!["run".into()],
            scenario: None,
            bullets: None,
            selection: Selection::default(),
            seed: Seed(1),
            metrics: Instrument::ALL.into(),
            variables: [].into(),
        },
        build: Build {
            program: "patternbench".into(),
            version: "0.1.0".into(),
            compiler: "rustc 1.95.0".into(),
            target: "x86_64-unknown-linux-gnu".into(),
            opt_level: "3".into(),
            debug_assertions: false,
            flags: String::new(),
            ..Build::default()
        },
        machine: Machine {
            cpu: "Invented CPU".into(),
            cores: 2,
            os: "Linux".into(),
            libc: "glibc 2.36".into(),
            valgrind: Some("valgrind-3.19.0".into()),
        },
        notes: Vec::new(),
        catalog,
        trace: None,
        cases: cases.into_iter().collect(),
    };
    let runtimes = results
        .cases
        .iter()
        .map(|case| case.id.runtime.clone())
        .filter(|it| !it.is_rust());
    results.catalog.runtimes = std::collections::BTreeSet::from_iter(runtimes)
        .into_iter()
        .map(|runtime| RuntimeInfo {
            runtime,
            about: "Mono 6.8, Boehm GC".into(),
        })
        .collect();
    results.keep(|_| true);
    results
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
    let pool = &mut results.catalog.families[0];
    let names = (results.cases.iter_mut().map(|case| &mut case.id.variant))
        .chain(pool.variants.iter_mut().map(|variant| &mut variant.name))
        .chain(
            pool.workloads
                .iter_mut()
                .flat_map(|workload| &mut workload.variants),
        );
    names
        .filter(|name| *name == old)
        .for_each(|name| *name = new.into());
}
