//! Charges a benchmark's costs to lines of the user's code.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use anyhow::Result;
use patternbench_probe::protocol::{Method, Request, Site, Task};
use patternbench_results::{Case, Cause};

use super::Criterion;
use super::instructions::Profile;
use super::plan::HeapPlan;
use super::program::{Layout, Mode};
use super::session::{Fault, Session};
use super::trial::Trial;
use crate::blame::{Charges, Line, Lines, bare, is_allocator_entry, is_users};

/// Reading a call stack takes microseconds, so a routine that allocates much gets fewer iterations.
const MOST_ALLOCATIONS: u64 = 200_000;

impl Criterion {
    /// The lines behind each of `costs`. A benchmark is profiled once, however many costs it has.
    pub(super) fn charges(
        &self,
        costs: &[(&Case, Cause)],
        keep: Option<&Path>,
    ) -> Result<Vec<Result<Charges>>> {
        let needs_callgrind = |cause| matches!(cause, Cause::Instructions | Cause::CAllocations);
        let mut for_callgrind = BTreeSet::new();
        let mut for_the_heap = BTreeMap::new();
        for &(case, cause) in costs {
            if needs_callgrind(cause) {
                for_callgrind.insert(&case.id);
            } else {
                for_the_heap.insert(&case.id, case);
            }
        }

        let ids = Vec::from_iter(for_the_heap.keys().copied());
        let heaps = self.visit(
            Mode::Counted {
                layout: Layout::FIRST,
            },
            &ids,
            |index, session| {
                HeapProfile::take(
                    session,
                    self.benches[ids[index]].trial()?,
                    for_the_heap[ids[index]],
                )
            },
        )?;
        let heaps: HashMap<_, _> = ids.into_iter().zip(heaps).collect();

        let ids = Vec::from_iter(for_callgrind);
        let mode = Mode::Callgrind {
            layout: Layout::FIRST,
            with_addresses: true,
        };
        let profiles = self.visit(mode, &ids, |index, session| {
            Profile::take(session, self.benches[ids[index]].trial()?, keep)
        })?;
        let mut lines = HashMap::new();
        for program in self.by_program(&ids).into_keys() {
            lines.insert(
                program,
                Lines::of(&self.programs[program].visitor.program.built.file)?,
            );
        }
        let profiles: HashMap<_, _> = ids.into_iter().zip(profiles).collect();

        let of_cost = |&(case, cause): &(&Case, Cause)| {
            if !needs_callgrind(cause) {
                return Ok(heaps[&case.id]
                    .as_ref()
                    .map_err(Fault::clone)?
                    .charges(cause));
            }
            let profile = profiles[&case.id].as_ref().map_err(Fault::clone)?;
            Ok(callgrind_charges(
                profile,
                &lines[&self.benches[&case.id].program],
                cause,
            ))
        };
        Ok(costs.iter().map(of_cost).collect())
    }
}

/// The call stacks that allocated in some warm iterations.
struct HeapProfile {
    sites: Vec<Site>,
    iterations: u64,
}

impl HeapProfile {
    /// `case` has been counted.
    fn take(session: &mut Session, trial: &Trial, case: &Case) -> Result<Self> {
        let HeapPlan {
            warm_up, window, ..
        } = trial.counting.heap();
        let in_a_window = case
            .heap
            .as_ref()
            .and_then(|heap| heap.allocations)
            .unwrap_or(0);
        let iterations = (window * MOST_ALLOCATIONS / in_a_window.max(1)).clamp(1, window);
        let mut request = Request {
            task: Task::FindSites,
            warm_up,
            iterations: 1,
            samples: iterations,
        };
        if trial.method == Method::Custom {
            request = Request {
                iterations,
                samples: 1,
                ..request
            };
        }
        let sites = session
            .run(request, trial.counting.duration_of(request))?
            .sites;
        Ok(Self { sites, iterations })
    }

    fn charges(&self, cause: Cause) -> Charges {
        let mut charges = Charges::new();
        for site in &self.sites {
            let amount = match cause {
                Cause::Bytes => site.bytes as f64 / self.iterations as f64,
                Cause::BytesHeld => site.peak_bytes as f64,
                _ => site.allocations as f64 / self.iterations as f64,
            };
            if let Some(line) = innermost_users_line(&site.backtrace) {
                *charges.entry(line).or_default() += amount;
            }
        }
        charges
    }
}

/// The instructions or the C allocations of one iteration.
fn callgrind_charges(profile: &Profile, lines: &Lines, cause: Cause) -> Charges {
    let weight = 1.0 / profile.iterations as f64;
    let mut charges = Charges::new();
    lines.charge(&profile.dump, cause, weight, &mut charges);
    lines.charge(&profile.subtracted, cause, -weight, &mut charges);
    charges
}

/// A backtrace gives each frame as `12: 0x55d0 - function::h0123`, and then `at file:line:column`.
fn innermost_users_line(backtrace: &str) -> Option<Line> {
    let mut function = "";
    let mut innermost = None;
    for text in backtrace.lines().map(str::trim) {
        let Some(place) = text.strip_prefix("at ") else {
            function = text.split_once(" - ").map_or(text, |(_, name)| name);
            continue;
        };
        let Some((file, numbers)) = place.rsplit_once(".rs:") else {
            continue;
        };
        let file = format!("{file}.rs");
        if is_allocator_entry(function) {
            innermost = None;
        } else if innermost.is_none() && is_users(&file) {
            let line = numbers.split(':').next()?.parse().ok()?;
            innermost = Some((file.into(), line, bare(without_hash(function)).into()));
        }
    }
    innermost
}

fn without_hash(function: &str) -> &str {
    function
        .rsplit_once("::h")
        .filter(|(_, hash)| hash.len() == 16)
        .map_or(function, |it| it.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_allocators_own_frame_and_the_librarys_are_passed_over() {
        let backtrace = "   0:     0x55d0 - alloc
                               at /game/benches/b.rs:4:1
              0x55d0 - __rustc[1f]::__rust_alloc
                               at /game/benches/b.rs:4:1
   1:     0x55e0 - alloc::raw_vec::finish_grow::h0123456789abcdef
                               at /rustc/abc/library/alloc/src/raw_vec.rs:9:2
   2:     0x55f0 - game::fire::h0123456789abcdef
                               at C:\\my game\\src\\gun.rs:17
";
        let expected = ("C:\\my game\\src\\gun.rs".into(), 17, "game::fire".into());
        assert_eq!(innermost_users_line(backtrace), Some(expected));
    }
}
