//! Counts just the region that criterion times, in the steady state.
//!
//! With `--profile-time`, criterion calls a bench with 1, 2, 4... iterations until its clock shows
//! a second. That clock is ours, and callgrind cuts its counts at each reading:
//!
//! ```text
//! Bencher::iter:  reading  ( set-up  reading  ROUTINE  reading  drop )...  reading
//! ```
//!
//! The last call less an earlier one leaves whole iterations, with nothing cold and no overhead.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::project::helper;
use crate::results::Frames;
use crate::targets::callgrind::{self, Dump, FILE_PREFIX};

pub const CLOCK_LIBRARY: &str = "libpatternbench_clock.so";
const BENCHER: &str = "riterion*::bencher::*Bencher*::iter*";
/// criterion's own start makes many more allocations than this.
const FEWEST_AT_START: u64 = 100;

/// How many calls a bench gets. A batched one, which reads the clock more often, has three in either.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Span {
    /// Five calls: iterations 16 to 31, less 4 to 7.
    Long,
    /// Three calls: iterations 4 to 7, less 2 and 3.
    Short,
}

impl Span {
    pub const SHORT_ITERATIONS: Frames = Frames(2);

    /// How far each reading moves our clock.
    pub fn step_nanos(self) -> u64 {
        match self {
            Self::Long => 70_000_000,
            Self::Short => 120_000_000,
        }
    }
}

/// Compiles our clock into `folder`.
pub fn build_clock(folder: &Path) -> Result<()> {
    helper(
        folder,
        CLOCK_LIBRARY,
        concat!(include_str!("clock.rs.in"), include_str!("heap.rs.in")),
        &["--crate-type=cdylib", "-Copt-level=2", "-Cpanic=abort"],
    )
    .map(drop)
}

pub fn options() -> Vec<String> {
    // Of two patterns that begin alike, callgrind heeds only the first.
    let cuts = [format!("--dump-before=*c{BENCHER}"), format!("--dump-after=*{BENCHER}")];
    let clock = [
        "--dump-before=patternbench_reading_*",
        "--toggle-collect=patternbench_uncounted",
        "--collect-atstart=yes",
    ];
    cuts.into_iter().chain(clock.map(String::from)).collect()
}

/// One call of a `Bencher` method.
#[derive(Default)]
struct Call {
    method: String,
    readings: u64,
    /// Our clock's steps since the first reading, and how many of them the last reading saw.
    steps: u64,
    elapsed: u64,
    /// CodSpeed read the clock after the routine began. That is fine only if it never ends.
    is_cut: bool,
    /// callgrind's files for the routine's own time.
    timed: Vec<PathBuf>,
    has_threads: bool,
}

/// The calls of one bench, or why it cannot be counted.
pub struct Bench(Vec<Call>);

/// A bench's last call and an earlier one. Their difference is `iterations` in the steady state.
pub struct Steady {
    pub last: Dump,
    pub before: Dump,
    pub iterations: u64,
    pub largest_file: PathBuf,
}

/// The benches that ran to their end in `folder`, in order, and whether the allocator can be seen.
pub fn benches(folder: &Path, span: Span) -> Result<(Vec<Bench>, bool)> {
    let number = |path: &PathBuf| {
        path.file_name()?
            .to_str()?
            .strip_prefix(FILE_PREFIX)?
            .split_once('.')?
            .1
            .parse::<u32>()
            .ok()
    };
    let mut files: Vec<PathBuf> = fs::read_dir(folder)?
        .flatten()
        .map(|it| it.path())
        .filter(|it| number(it).is_some())
        .collect();
    files.sort_by_key(number);
    let (mut benches, mut calls, mut call, mut depth) =
        (Vec::new(), Vec::new(), Call::default(), 0);
    let mut start = Dump::default();
    for file in files {
        let text = callgrind::read(&file)?;
        if benches.is_empty() && calls.is_empty() && depth == 0 {
            start.add(&text)?;
        }
        let trigger = text
            .lines()
            .find_map(|line| line.strip_prefix("desc: Trigger: --dump-"))
            .unwrap_or_default();
        if depth > 0 && trigger.contains("patternbench_reading") {
            call.steps += u64::from(call.readings > 0);
            if call.method.contains("codspeed") && !is_read_through_std(&text)? {
                call.is_cut |= call.is_in_routine();
                continue;
            }
            (call.elapsed, call.readings) = (call.steps, call.readings + u64::from(call.is_cut));
        }
        // The second reading starts the routine, and the third ends it.
        call.timed.extend((depth > 0 && call.is_in_routine()).then_some(file));
        match trigger.split_once('=') {
            Some((_, marker)) if marker.starts_with("patternbench_reading") && depth > 0 => {
                call.has_threads |= call.is_in_routine() && marker.ends_with("threads");
                call.readings += 1;
            }
            Some((_, marker)) if marker.starts_with("patternbench_reading") => {}
            Some(("before", method)) => (call.method, depth) = (call.method + method, depth + 1),
            Some(_) if depth > 1 => depth -= 1,
            Some(_) if depth == 1 => {
                // What follows the last reading is criterion's again.
                call.timed.pop();
                calls.push(std::mem::take(&mut call));
                depth = 0;
                if calls.iter().map(|it: &Call| it.elapsed * span.step_nanos()).sum::<u64>()
                    > 1_000_000_000
                {
                    benches.push(Bench(std::mem::take(&mut calls)));
                }
            }
            _ => {}
        }
    }
    Ok((benches, start.allocations().map(|call| call.count).sum::<u64>() >= FEWEST_AT_START))
}

impl Bench {
    pub fn steady(&self) -> Result<Result<Steady, &'static str>> {
        let is_regular = |(index, call): (usize, &Call)| {
            call.readings % 2 == 0 && (4..=2 + (2 << index.min(30))).contains(&call.readings)
        };
        let last = match &self.0[..] {
            [first, ..] if first.method.contains("iter_custom") => {
                return Ok(Err("it times itself, with `iter_custom`"));
            }
            all if all.iter().any(|call| call.has_threads) => return Ok(Err(THREADS)),
            [_, .., _, last]
                if self.0.iter().enumerate().all(is_regular)
                    && (last.readings == 4 || !is_plain(&last.method)) =>
            {
                last
            }
            _ => return Ok(Err("it reads the clock")),
        };
        let largest_file = last
            .timed
            .iter()
            .max_by_key(|file| file.metadata().map_or(0, |it| it.len()))
            .cloned()
            .unwrap_or_default();
        // The further back it is, the less of a cost that recurs can cancel. The first is cold.
        let (calls, earlier) = (self.0.len(), self.0.len().saturating_sub(3).max(1));
        let (last, before) = (last.routine()?, self.0[earlier].routine()?);
        if last.total() < before.total() {
            return Ok(Err("its early iterations cost more than many later ones"));
        }
        Ok(Ok(Steady {
            last,
            before,
            iterations: (1 << (calls - 1)) - (1 << earlier),
            largest_file,
        }))
    }
}

pub const THREADS: &str = "other threads work for it";

/// CodSpeed's crate takes timestamps of its own around criterion's, straight from the C library.
fn is_read_through_std(text: &str) -> Result<bool> {
    let mut dump = Dump::default();
    dump.add(text)?;
    Ok(dump
        .calls
        .iter()
        .any(|it| &*it.to == "clock_gettime" && it.count > 0 && it.from.function.contains("std::")))
}

fn is_plain(method: &str) -> bool {
    !method.contains("::iter_")
}

impl Call {
    fn is_in_routine(&self) -> bool {
        self.readings >= 2 && self.readings.is_multiple_of(2)
    }

    /// What ran between the readings, less the reading of the clock itself.
    fn routine(&self) -> Result<Dump> {
        let mut dump = Dump::default();
        self.timed.iter().try_for_each(|file| dump.add(&callgrind::read(file)?))?;
        let is_clock = |name: &str| {
            let name = name.trim_start_matches('<');
            let is_criterions =
                ["criterion::measurement::", "codspeed_criterion_compat_walltime::measurement::"]
                    .iter()
                    .any(|it| name.starts_with(it));
            is_criterions
                || name == "clock_gettime"
                || name.starts_with("std::")
                    && ["::time::Instant", "::time::Timespec"].iter().any(|it| name.contains(it))
        };
        dump.costs.retain(|cost| cost.instructions > 0 && !is_clock(&cost.function));
        Ok(dump)
    }
}
