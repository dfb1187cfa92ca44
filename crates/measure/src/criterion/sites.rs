//! Finds the lines of the user's code that cause a criterion benchmark's allocations or
//! instructions.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use anyhow::Result;
use patternbench_probe::protocol::{Method, Request, Site, Task};
use patternbench_results::{Case, CaseId, Cause, Sites};

use super::benchmarks::{Benchmark, Benchmarks};
use super::fault::Outcome;
use super::instructions::InstructionProfile;
use super::plan::HeapPlan;
use super::program::{Layout, Mode};
use super::session::Session;
use super::stateless::WarmUp;
use crate::blame::{
    self, Charges, Frame, Line, Lines, is_allocator_entry, is_users_file, without_type_arguments,
};
use crate::project::PROBE_SOURCES;

/// Reading a call stack takes microseconds, so a routine that allocates much gets fewer iterations.
const MOST_ALLOCATIONS: u64 = 200_000;

/// The profiles that explain some costs. A benchmark gets each kind of profile at most once,
/// however many of the costs are its own.
pub struct Profiles<'a> {
    benchmarks: &'a Benchmarks,
    of_heaps: HashMap<&'a CaseId, Outcome<HeapProfile>>,
    of_instructions: HashMap<&'a CaseId, Outcome<InstructionProfile>>,
    /// The debug information of each program that ran under callgrind, by its file.
    lines: HashMap<&'a Path, Lines>,
}

impl<'a> Profiles<'a> {
    /// With `callgrind_file`, callgrind's own file is copied there.
    pub fn take(
        benchmarks: &'a Benchmarks,
        costs: &[(&'a Case, Cause)],
        callgrind_file: Option<&Path>,
    ) -> Result<Self> {
        let mut for_callgrind = BTreeSet::new();
        let mut for_the_heap = BTreeMap::new();
        for &(case, cause) in costs {
            if needs_callgrind(cause) {
                for_callgrind.insert(&case.id);
            } else {
                for_the_heap.insert(&case.id, case);
            }
        }
        let for_callgrind: Vec<&CaseId> = for_callgrind.into_iter().collect();
        Ok(Self {
            benchmarks,
            of_heaps: profile_heaps(benchmarks, &for_the_heap)?,
            of_instructions: profile_instructions(benchmarks, &for_callgrind, callgrind_file)?,
            lines: read_debug_information(benchmarks, &for_callgrind)?,
        })
    }

    /// The lines behind one of the costs, with their files as they lie below `root`.
    pub fn sites(&self, id: &CaseId, cause: Cause, root: &Path) -> Sites {
        let charges = if needs_callgrind(cause) {
            let profile = self.of_instructions[id].as_result()?;
            let program = &self.benchmarks.visitor_of(id).program;
            callgrind_charges(profile, &self.lines[program.file()], cause)
        } else {
            self.of_heaps[id].as_result()?.charges(cause)
        };
        Ok(blame::sites(charges, root))
    }
}

fn needs_callgrind(cause: Cause) -> bool {
    matches!(cause, Cause::Instructions | Cause::CAllocations)
}

fn profile_heaps<'a>(
    benchmarks: &Benchmarks,
    cases: &BTreeMap<&'a CaseId, &Case>,
) -> Result<HashMap<&'a CaseId, Outcome<HeapProfile>>> {
    let ids: Vec<&CaseId> = cases.keys().copied().collect();
    let mode = Mode::HeapCount {
        layout: Layout::FIRST,
    };
    let outcomes = benchmarks.visit(mode, &ids, |benchmark, session| {
        HeapProfile::take(session, benchmark, cases[&benchmark.id])
    })?;
    Ok(ids.into_iter().zip(outcomes).collect())
}

fn profile_instructions<'a>(
    benchmarks: &Benchmarks,
    ids: &[&'a CaseId],
    callgrind_file: Option<&Path>,
) -> Result<HashMap<&'a CaseId, Outcome<InstructionProfile>>> {
    let mode = Mode::Callgrind {
        layout: Layout::FIRST,
        with_addresses: true,
    };
    let outcomes = benchmarks.visit(mode, ids, |benchmark, session| {
        let profile = InstructionProfile::take(session, benchmark)?;
        if let Some(copy) = callgrind_file {
            fs::write(copy, &profile.file.bytes)?;
        }
        Ok(profile)
    })?;
    Ok(ids.iter().copied().zip(outcomes).collect())
}

fn read_debug_information<'a>(
    benchmarks: &'a Benchmarks,
    ids: &[&CaseId],
) -> Result<HashMap<&'a Path, Lines>> {
    let mut lines = HashMap::new();
    for group in benchmarks.group_by_program(ids) {
        let file = group.program.visitor.program.file();
        lines.insert(file, Lines::of(file)?);
    }
    Ok(lines)
}

/// The call stacks that allocated in some iterations after a warm-up.
struct HeapProfile {
    sites: Vec<Site>,
    iterations: u64,
}

impl HeapProfile {
    /// Profiles the benchmark that `session` has reached. `case` holds its heap count.
    fn take(session: &mut Session, benchmark: &Benchmark, case: &Case) -> Result<Self> {
        let trial = benchmark.trial()?;
        let (warm_up, iterations) = match benchmark.warm_up_if_stateless() {
            Some(WarmUp(warm_up)) => (warm_up, 1),
            None => {
                let plan = trial.counting_plan.heap_plan();
                (plan.warm_up, affordable_iterations(plan, case))
            }
        };

        let task = Task::FindSites;
        let request = if trial.method == Method::Custom {
            Request {
                task,
                warm_up,
                iterations,
                samples: 1,
            }
        } else {
            Request {
                task,
                warm_up,
                iterations: 1,
                samples: iterations,
            }
        };
        let reply = session.run(request, trial.counting_plan.duration_of(request))?;
        Ok(Self {
            sites: reply.sites,
            iterations,
        })
    }

    fn charges(&self, cause: Cause) -> Charges {
        let mut charges = Charges::new();
        for site in &self.sites {
            let amount = match cause {
                Cause::Bytes => site.bytes as f64 / self.iterations as f64,
                Cause::BytesHeld => site.peak_bytes as f64,
                _ => site.allocations as f64 / self.iterations as f64,
            };
            *charges.entry(users_frames(&site.backtrace)).or_default() += amount;
        }
        charges
    }
}

/// As much of one window as stays within [`MOST_ALLOCATIONS`]. `case` holds its heap count.
fn affordable_iterations(plan: HeapPlan, case: &Case) -> u64 {
    let allocations_per_window = case.heap.as_ref().and_then(|heap| heap.allocations);
    let affordable = plan.window * MOST_ALLOCATIONS / allocations_per_window.unwrap_or(0).max(1);
    affordable.clamp(1, plan.window)
}

/// The instructions or the C allocations of one iteration.
fn callgrind_charges(profile: &InstructionProfile, lines: &Lines, cause: Cause) -> Charges {
    let weight = 1.0 / profile.iterations as f64;
    let mut charges = Charges::new();
    lines.charge(&profile.file.dump, cause, weight, &mut charges);
    lines.charge(&profile.subtracted, cause, -weight, &mut charges);
    charges
}

/// The user's lines in a backtrace, from the global allocator up to the benchmark's closure.
///
/// A backtrace starts with its innermost stack frame. It gives each in two lines:
///
/// ```text
/// 12: 0x55d0 - game::fire::h0123456789abcdef
///         at src/gun.rs:17:5
/// ```
fn users_frames(backtrace: &str) -> Vec<Frame> {
    let mut function = "";
    let mut frames = Vec::new();
    for text in backtrace.lines().map(str::trim) {
        let Some(location) = text.strip_prefix("at ") else {
            function = text.split_once(" - ").map_or(text, |(_, name)| name);
            continue;
        };
        let Some((stem, line_and_column)) = location.rsplit_once(".rs:") else {
            continue;
        };
        let file = format!("{stem}.rs");
        let number = line_and_column.split(':').next().unwrap_or_default();
        if is_allocator_entry(function) {
            // Every line so far was inside the allocator, which may be the user's own.
            frames.clear();
        } else if file.contains(PROBE_SOURCES) && stem.ends_with("entry") {
            break;
        } else if is_users_file(&file)
            && let Ok(number) = number.parse()
        {
            frames.push(Frame {
                function: without_type_arguments(without_hash(function)),
                line: Some(Line {
                    file: file.into(),
                    number,
                }),
            });
        }
    }
    frames
}

fn without_hash(function: &str) -> &str {
    match function.rsplit_once("::h") {
        Some((name, hash)) if hash.len() == 16 => name,
        _ => function,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_of_the_allocator_and_of_the_standard_library_are_passed_over() {
        let backtrace = "   0:     0x55d0 - alloc
                               at /game/benches/b.rs:4:1
              0x55d0 - __rustc[1f]::__rust_alloc
                               at /game/benches/b.rs:4:1
   1:     0x55e0 - alloc::raw_vec::finish_grow::h0123456789abcdef
                               at /rustc/abc/library/alloc/src/raw_vec.rs:9:2
   2:     0x55f0 - game::fire::h0123456789abcdef
                               at C:\\my game\\src\\gun.rs:17
";
        let expected = Frame {
            function: "game::fire".into(),
            line: Some(Line {
                file: "C:\\my game\\src\\gun.rs".into(),
                number: 17,
            }),
        };
        assert_eq!(users_frames(backtrace), [expected]);
    }
}
