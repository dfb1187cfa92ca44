//! Asks criterion for a few short samples, and reads them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use walkdir::WalkDir;

use crate::results::{Frames, Round, Timing};

/// Ten samples in 6 ms, and the fewest resamples that criterion takes without a warning.
pub const BRIEF: &str =
    "--noplot --warm-up-time 0.001 --measurement-time 0.006 --sample-size 10 --nresamples 1001";
/// For a bench whose group sets times of its own, which win over those above, or that is slow.
/// criterion then stops at the first pair of samples after 0.1 s.
pub const QUICK: &str = "--noplot --quick --significance-level 0.99 --nresamples 1001";
/// Samples differ in their iterations, so each is scaled to this many.
const ITERATIONS: f64 = 1000.0;

/// The samples that a run left in `home`, by criterion's id.
pub fn read(home: &Path, round: Round) -> Result<HashMap<String, Timing>> {
    #[derive(Deserialize)]
    struct Benchmark {
        full_id: String,
    }
    #[derive(Deserialize)]
    struct Samples {
        iters: Vec<f64>,
        times: Vec<f64>,
    }
    let mut found = HashMap::new();
    for file in WalkDir::new(home)
        .into_iter()
        .flatten()
        .map(|it| it.into_path())
        .filter(|it| it.ends_with("new/benchmark.json"))
    {
        let Benchmark { full_id } = serde_json::from_slice(&fs::read(&file)?)?;
        let Samples { iters, times } =
            serde_json::from_slice(&fs::read(file.with_file_name("sample.json"))?)?;
        let nanos = times
            .iter()
            .zip(iters)
            .map(|(time, iterations)| ((time / iterations * ITERATIONS).round() as u64).max(1));
        found.insert(
            full_id,
            Timing {
                round,
                frames: Frames(ITERATIONS as u64),
                nanos: nanos.collect(),
                pauses: None,
            },
        );
    }
    Ok(found)
}

/// The unit in criterion's line `time: [1.0 µs 1.1 µs 1.2 µs]`, if it is none of time.
pub fn other_unit(output: &str) -> Option<&str> {
    let unit = output.split_once("time:   [")?.1.split_whitespace().nth(1)?;
    (!["ps", "ns", "us", "µs", "ms", "s"].contains(&unit)).then_some(unit)
}
