//! Lists the criterion benchmarks of one build, and takes their programs to any chosen ones.

use std::collections::{BTreeMap, HashMap};
use std::ops::Index;
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use patternbench_probe::protocol::{Announcement, Entry, Request};
use patternbench_results::{CaseId, Heap, InstructionCount};
use patternbench_text::code;
use rayon::prelude::*;

use super::fault::{Fault, Outcome};
use super::ids::{self, BenchmarkName, NamedProgram};
use super::kept_readings::KeptReadings;
use super::plan::Sampling;
use super::program::{Mode, Program};
use super::session::{AnnouncedBenchmark, Session};
use super::stateless::WarmUp;
use super::trial::{Trial, TrialRun};
use super::visitor::Visitor;
use crate::{Progress, Step};

/// Every benchmark of a build. Index it with a case's id.
pub struct Benchmarks {
    programs: Vec<ListedProgram>,
    /// In the order in which they are listed and run.
    in_order: Vec<Benchmark>,
    /// The index of each benchmark in `in_order`.
    positions: HashMap<CaseId, usize>,
    /// A sentence for each program that stopped before it had listed all its benchmarks.
    pub listing_failures: Vec<String>,
}

pub struct ListedProgram {
    pub visitor: Visitor,
    /// How long it runs with every benchmark skipped. The setup of every group runs all the same.
    pub start_up: Duration,
    /// These are read from their file when they are first needed.
    pub kept_readings: Mutex<Option<KeptReadings>>,
}

/// One benchmark, and what is remembered about it from one process to the next.
pub struct Benchmark {
    pub id: CaseId,
    pub name: BenchmarkName,
    pub announcement: Announcement,
    program_index: usize,
    /// The group functions that it depends on, if that has been worked out.
    pub needed_functions: OnceLock<Vec<Entry>>,
    pub trial_run: OnceLock<Outcome<TrialRun>>,
    /// This is read from the trial's run when the benchmark is checked.
    pub trial: OnceLock<Trial>,
    pub first_heap: OnceLock<Heap>,
    pub first_instructions: OnceLock<InstructionCount>,
    /// It has one if it has passed the [check for state](super::stateless).
    pub warm_up: OnceLock<WarmUp>,
    /// What its first count of instructions showed, once it has had one.
    pub can_ask_the_system: OnceLock<bool>,
}

/// Those of some chosen benchmarks that are in one program.
pub struct ProgramGroup<'a> {
    pub program: &'a ListedProgram,
    /// In the order in which the program runs them.
    pub members: Vec<GroupMember<'a>>,
}

pub struct GroupMember<'a> {
    /// Its index among all the chosen benchmarks.
    pub index: usize,
    pub benchmark: &'a Benchmark,
}

/// A step of the measurement, and where to report its progress.
#[derive(Clone, Copy)]
pub struct StepProgress<'a> {
    pub step: Step,
    pub progress: Progress<'a>,
}

impl Benchmarks {
    /// Runs each program to learn its benchmarks. Fails if none of them has any.
    pub fn list(programs: Vec<Program>) -> Result<Self> {
        let names = distinct_names(&programs);
        let mut benchmarks = Self {
            programs: Vec::new(),
            in_order: Vec::new(),
            positions: HashMap::new(),
            listing_failures: Vec::new(),
        };
        let mut named_programs = Vec::new();
        let mut listings = Vec::new();
        for (program, name) in programs.into_iter().zip(names) {
            let listing = benchmarks.add_program(program, &name)?;
            named_programs.push(NamedProgram {
                name,
                benchmarks: listing.iter().map(|found| found.name.clone()).collect(),
            });
            listings.push(listing);
        }

        // An id depends on what the other programs have, so all are listed first.
        let ids_by_program = ids::case_ids(&named_programs);
        for (program_index, (ids, listing)) in ids_by_program.into_iter().zip(listings).enumerate()
        {
            for (id, found) in ids.into_iter().zip(listing) {
                benchmarks.add_benchmark(id, found, program_index);
            }
        }

        if benchmarks.in_order.is_empty() {
            if benchmarks.listing_failures.is_empty() {
                bail!("the bench programs have no benchmark");
            }
            bail!(benchmarks.listing_failures.join("; "));
        }
        Ok(benchmarks)
    }

    fn add_program(&mut self, program: Program, name: &str) -> Result<Vec<AnnouncedBenchmark>> {
        let visitor = Visitor::new(program);
        let start = Instant::now();
        let listing = visitor.list()?;
        self.programs.push(ListedProgram {
            visitor,
            start_up: start.elapsed(),
            kept_readings: Mutex::default(),
        });
        if let Some(fault) = &listing.fault {
            let failure = listing_failure(name, listing.benchmarks.last(), fault);
            self.listing_failures.push(failure);
        }
        Ok(listing.benchmarks)
    }

    fn add_benchmark(&mut self, id: CaseId, found: AnnouncedBenchmark, program_index: usize) {
        self.positions.insert(id.clone(), self.in_order.len());
        self.in_order.push(Benchmark {
            id,
            name: found.name,
            announcement: found.announcement,
            program_index,
            needed_functions: OnceLock::new(),
            trial_run: OnceLock::new(),
            trial: OnceLock::new(),
            first_heap: OnceLock::new(),
            first_instructions: OnceLock::new(),
            warm_up: OnceLock::new(),
            can_ask_the_system: OnceLock::new(),
        });
    }

    pub fn ids(&self) -> Vec<CaseId> {
        self.in_order
            .iter()
            .map(|benchmark| benchmark.id.clone())
            .collect()
    }

    pub fn rename(&mut self, from: &CaseId, to: &CaseId) {
        if let Some(position) = self.positions.remove(from) {
            self.in_order[position].id = to.clone();
            self.positions.insert(to.clone(), position);
        }
    }

    pub fn get(&self, id: &CaseId) -> Option<&Benchmark> {
        let position = *self.positions.get(id)?;
        Some(&self.in_order[position])
    }

    pub fn program_files(&self) -> impl Iterator<Item = &Path> {
        let programs = self.programs.iter();
        programs.map(|listed| listed.visitor.program.file())
    }

    /// The program that has this benchmark.
    pub fn program_of(&self, id: &CaseId) -> &ListedProgram {
        &self.programs[self[id].program_index]
    }

    pub fn visitor_of(&self, id: &CaseId) -> &Visitor {
        &self.program_of(id).visitor
    }

    /// `benchmark` and all the others of its program, in the order in which they run.
    pub fn in_the_program_of(&self, benchmark: &Benchmark) -> Vec<&Benchmark> {
        let is_in_it = |other: &&Benchmark| other.program_index == benchmark.program_index;
        self.in_order.iter().filter(is_in_it).collect()
    }

    pub fn group_by_program(&self, ids: &[&CaseId]) -> Vec<ProgramGroup<'_>> {
        let mut members = Vec::new();
        for (index, &id) in ids.iter().enumerate() {
            members.push(GroupMember {
                index,
                benchmark: &self[id],
            });
        }
        members.sort_by_key(|member| self.positions[&member.benchmark.id]);

        let mut groups = BTreeMap::new();
        for member in members {
            let program_index = member.benchmark.program_index;
            let group = groups.entry(program_index).or_insert_with(|| ProgramGroup {
                program: &self.programs[program_index],
                members: Vec::new(),
            });
            group.members.push(member);
        }
        groups.into_values().collect()
    }

    /// Does `action` at each of these benchmarks, and returns the outcomes in the order of `ids`.
    ///
    /// The programs run in parallel.
    pub fn visit<T: Send>(
        &self,
        mode: Mode,
        ids: &[&CaseId],
        action: impl Fn(&Benchmark, &mut Session) -> Result<T> + Sync,
    ) -> Result<Vec<Outcome<T>>> {
        let visit_group = |group: &ProgramGroup| {
            group
                .program
                .visitor
                .visit(mode, &group.names(), &mut |member, session| {
                    action(group.members[member].benchmark, session)
                })
        };
        let groups = self.group_by_program(ids);
        let outcomes_by_group: Vec<Vec<Outcome<T>>> = groups
            .par_iter()
            .with_max_len(1)
            .map(visit_group)
            .collect::<Result<_>>()?;

        let mut outcomes_by_index = BTreeMap::new();
        for (group, outcomes) in groups.iter().zip(outcomes_by_group) {
            for (member, outcome) in group.members.iter().zip(outcomes) {
                outcomes_by_index.insert(member.index, outcome);
            }
        }
        Ok(outcomes_by_index.into_values().collect())
    }

    /// Like [`Self::visit`], and reports when each benchmark begins and ends.
    pub fn visit_with_progress<T: Send>(
        &self,
        mode: Mode,
        ids: &[&CaseId],
        StepProgress { step, progress }: StepProgress,
        action: impl Fn(&Benchmark, &mut Session) -> Result<T> + Sync,
    ) -> Result<Vec<Outcome<T>>> {
        self.visit(mode, ids, |benchmark, session| {
            progress(step, 0.0, Some(&benchmark.id));
            let measured = action(benchmark, session)?;
            progress(step, 1.0 / ids.len() as f64, None);
            Ok(measured)
        })
    }
}

impl Index<&CaseId> for Benchmarks {
    type Output = Benchmark;

    fn index(&self, id: &CaseId) -> &Benchmark {
        &self.in_order[self.positions[id]]
    }
}

impl Benchmark {
    /// Fails unless the benchmark has come through its trial.
    pub fn trial(&self) -> Result<&Trial> {
        self.trial.get().context("it has not run")
    }

    /// What one round of timing asks of it.
    pub fn request_for_a_round(&self) -> Result<Request> {
        let sampling = match self.warm_up_if_stateless() {
            Some(_) => Sampling::STATELESS,
            None => Sampling::USUAL,
        };
        Ok(self.trial()?.timing_plan.timing_request(sampling))
    }

    /// Its warm-up, if both parts of the proof that it is stateless have held.
    pub fn warm_up_if_stateless(&self) -> Option<WarmUp> {
        match self.can_ask_the_system.get() {
            Some(false) => self.warm_up.get().copied(),
            Some(true) | None => None,
        }
    }
}

impl ProgramGroup<'_> {
    /// The names by which the program knows the members.
    pub fn names(&self) -> Vec<&BenchmarkName> {
        self.members
            .iter()
            .map(|member| &member.benchmark.name)
            .collect()
    }
}

/// The name of each program, after that of its package if another program has the same name.
fn distinct_names(programs: &[Program]) -> Vec<String> {
    let mut names = Vec::new();
    for Program { built, .. } in programs {
        let namesakes = programs
            .iter()
            .filter(|other| other.built.name == built.name);
        if namesakes.count() > 1 {
            names.push(format!("{}-{}", built.package, built.name));
        } else {
            names.push(built.name.clone());
        }
    }
    names
}

fn listing_failure(
    program: &str,
    last_listed: Option<&AnnouncedBenchmark>,
    fault: &Fault,
) -> String {
    let when = match last_listed {
        Some(benchmark) => format!("after the benchmark {}", code(&benchmark.name.id)),
        None => "before its first benchmark".into(),
    };
    format!("the bench program `{program}` failed {when}: {fault}")
}
