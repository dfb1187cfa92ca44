//! Reads the samples that criterion leaves.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use walkdir::WalkDir;

use crate::results::{Frames, Round, Timing};

/// Samples differ in their iterations, so each is scaled to this many.
const ITERATIONS: f64 = 1000.0;

/// criterion's `sample.json`.
#[derive(Deserialize)]
pub struct Samples {
    iters: Vec<f64>,
    /// In nanoseconds.
    times: Vec<f64>,
}

/// The samples that a run left in `home`, by criterion's id.
pub fn read(home: &Path) -> Result<HashMap<String, Samples>> {
    #[derive(Deserialize)]
    struct Benchmark {
        full_id: String,
    }
    let mut found = HashMap::new();
    for file in WalkDir::new(home)
        .into_iter()
        .flatten()
        .map(|it| it.into_path())
        .filter(|it| it.ends_with("new/benchmark.json"))
    {
        let Benchmark { full_id } = serde_json::from_slice(&fs::read(&file)?)?;
        let samples: Samples =
            serde_json::from_slice(&fs::read(file.with_file_name("sample.json"))?)?;
        found.extend((!samples.are_made_up()).then_some((full_id, samples)));
    }
    Ok(found)
}

impl Samples {
    /// In its quick mode, criterion 0.4 writes 1 ms for an iteration that outlasts the measurement time.
    fn are_made_up(&self) -> bool {
        self.iters == [1.0; 2] && self.times == [1e6; 2]
    }

    pub fn total(&self) -> Duration {
        Duration::from_nanos(self.times.iter().sum::<f64>() as u64)
    }

    pub fn iteration(&self) -> Duration {
        self.total().div_f64(self.iters.iter().sum::<f64>().max(1.0))
    }

    pub fn timing(&self, round: Round) -> Timing {
        // The quick mode has no warm-up, so such a first sample is the bench's first iteration.
        let cold = usize::from(self.iters == [1.0, 2.0]);
        let nanos = self
            .times
            .iter()
            .zip(&self.iters)
            .skip(cold)
            .map(|(time, iterations)| ((time / iterations * ITERATIONS).round() as u64).max(1));
        Timing { round, frames: Frames(ITERATIONS as u64), nanos: nanos.collect(), pauses: None }
    }
}

/// The first unit in criterion's lines `time: [1.0 µs 1.1 µs 1.2 µs]` that is none of time.
pub fn other_unit(output: &str) -> Option<&str> {
    let mut units = output.split("time:   [").skip(1).filter_map(|it| it.split_whitespace().nth(1));
    units.find(|unit| !["ps", "ns", "us", "µs", "ms", "s"].contains(unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_made_up_time_nor_a_cold_iteration_is_a_sample() {
        let home = tempfile::tempdir().unwrap();
        for (id, samples) in [
            ("made up", r#"{"iters":[1.0,1.0],"times":[1000000.0,1000000.0]}"#),
            ("slow", r#"{"iters":[1.0,2.0],"times":[900.0,600.0]}"#),
            ("fast", r#"{"iters":[2.0,4.0],"times":[600.0,1600.0]}"#),
        ] {
            let folder = home.path().join(id).join("new");
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("benchmark.json"), format!(r#"{{"full_id":"{id}"}}"#)).unwrap();
            fs::write(folder.join("sample.json"), samples).unwrap();
        }
        let found = read(home.path()).unwrap();
        assert!(!found.contains_key("made up"));
        assert_eq!(found["slow"].timing(Round(0)).nanos, [300_000]);
        assert_eq!(found["fast"].timing(Round(0)).nanos, [300_000, 400_000]);
    }
}
