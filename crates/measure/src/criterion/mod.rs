//! A project's criterion benches, as they stand.
//!
//! Their programs are built with a probe inside criterion. It announces each benchmark, and runs as
//! many iterations as we ask for. Each benchmark first gets a [trial], which decides its [plan].
//! Its [heap] is then counted natively, its [instructions] under callgrind, and its time in rounds.

mod heap;
mod ids;
mod instructions;
mod plan;
mod program;
mod session;
mod sites;
mod trial;
mod visits;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use ids::BenchName;
use instructions::Profile;
use patternbench_results::{
    Build, Case, CaseId, Catalog, Cause, GapKind, Heap, InstructionCount, Instrument, Iterations,
    Round, Sites,
};
use patternbench_text::code;
use program::{Layout, Mode, Program};
use rayon::prelude::*;
use session::{Fault, Session};
use trial::Trial;
use visits::Visitor;

use crate::blame::Charges;
use crate::project::{Benches, Built, Programs, Skipped, Targets};
use crate::samples::Sample;
use crate::{Description, Harness, HarnessKind, Progress, Setup, Step, blame, callgrind, samples};

/// Raise this with any change that gives the same code other counts. Version 0.2 recorded none.
const COUNTING_METHOD: u32 = 2;
/// Where programs must run one at a time, a turn holds benchmarks until they take this many times
/// as long as their program does to start.
const WORK_PER_START_UP: u32 = 4;
/// A share of an instruction count that is too small to hide a regression.
const SMALL_CHANGE: f64 = 0.005;

pub static KIND: HarnessKind = HarnessKind {
    flag: "criterion",
    help: "Take the criterion benchmarks of the cargo project here, as they are",
    targets: Targets::CriterionBenches,
    open: |built, setup| Ok(Box::new(Criterion::open(built, setup)?)),
};

struct Criterion {
    build: Build,
    root: PathBuf,
    programs: Vec<ListedProgram>,
    /// In the order in which they are listed and run.
    ids: Vec<CaseId>,
    benches: HashMap<CaseId, Bench>,
    /// A sentence for each program that stopped before it had listed all its benchmarks.
    listing_failures: Vec<String>,
    skipped: Vec<Skipped>,
    /// The cases of the build that this one will be compared with.
    other_side: Mutex<HashMap<CaseId, Case>>,
    /// Each count has the next layout, so that repeats show how far chance moves a count.
    heap_counts: AtomicU64,
    instruction_counts: AtomicU64,
}

struct ListedProgram {
    visitor: Visitor,
    /// What it takes with every benchmark skipped. The setup of every group runs all the same.
    start_up: Duration,
}

struct Bench {
    program: usize,
    /// Its place in `ids`.
    place: usize,
    name: BenchName,
    trial: OnceLock<Result<Trial, Fault>>,
    first_heap: OnceLock<Heap>,
    first_instructions: OnceLock<InstructionCount>,
}

impl Bench {
    fn trial(&self) -> Result<&Trial> {
        self.trial
            .get()
            .and_then(|trial| trial.as_ref().ok())
            .context("it has not run")
    }

    /// Whether this repeats its first count. The counts of several threads are not expected to.
    fn has_the_usual_heap(&self, heap: &Heap) -> bool {
        heap == self.first_heap.get_or_init(|| heap.clone()) || heap.has_threads
    }

    fn has_the_usual_instructions(&self, count: &InstructionCount) -> bool {
        let first = self.first_instructions.get_or_init(|| count.clone());
        let change = count.total.abs_diff(first.total) as f64 / first.total as f64;
        change < SMALL_CHANGE && count.c_allocations == first.c_allocations
    }
}

impl Criterion {
    fn open(built: Built, setup: Setup) -> Result<Self> {
        let Built {
            programs: Programs::Benches(benches),
            root,
            ..
        } = built
        else {
            unreachable!("cargo builds the targets that `KIND` asks for");
        };
        let Benches {
            build,
            programs: built,
            seeded_random,
            skipped,
        } = *benches;
        let mut programs = Vec::new();
        let mut listed = Vec::new();
        let mut listing_failures = Vec::new();
        let names: Vec<String> = built.iter().map(|program| program.name.clone()).collect();
        for built in built {
            let is_name_shared = names.iter().filter(|name| **name == built.name).count() > 1;
            let name = match is_name_shared {
                true => format!("{}-{}", built.package, built.name),
                false => built.name.clone(),
            };
            let seeded_random = seeded_random.clone();
            let visitor = Visitor::new(Program {
                built,
                setup: setup.clone(),
                seeded_random,
            });
            let start = Instant::now();
            let listing = visitor.list()?;
            if let Some(fault) = &listing.fault {
                let when = listing
                    .benches
                    .last()
                    .map_or("before its first benchmark".into(), |last| {
                        format!("after the benchmark {}", code(&last.id))
                    });
                listing_failures.push(format!("the bench program `{name}` failed {when}: {fault}"));
            }
            programs.push(ListedProgram {
                visitor,
                start_up: start.elapsed(),
            });
            listed.push((name, listing.benches));
        }

        let named: Vec<_> = listed
            .iter()
            .map(|(name, all)| (name.clone(), &all[..]))
            .collect();
        let mut ids = Vec::new();
        let mut benches = HashMap::new();
        for (program, cases) in ids::cases(&named).into_iter().enumerate() {
            for (id, name) in cases.into_iter().zip(listed[program].1.iter().cloned()) {
                let bench = Bench {
                    program,
                    place: ids.len(),
                    name,
                    trial: OnceLock::new(),
                    first_heap: OnceLock::new(),
                    first_instructions: OnceLock::new(),
                };
                benches.insert(id.clone(), bench);
                ids.push(id);
            }
        }
        ensure!(
            !ids.is_empty() || listing_failures.is_empty(),
            listing_failures.join("; ")
        );
        ensure!(!ids.is_empty(), "the bench programs have no benchmark");
        Ok(Self {
            build,
            root,
            programs,
            ids,
            benches,
            listing_failures,
            skipped,
            other_side: Mutex::default(),
            heap_counts: AtomicU64::default(),
            instruction_counts: AtomicU64::default(),
        })
    }

    /// The places in `ids` of each program's benchmarks, in the order in which it runs them.
    fn by_program(&self, ids: &[&CaseId]) -> BTreeMap<usize, Vec<usize>> {
        let mut places: Vec<usize> = (0..ids.len()).collect();
        places.sort_by_key(|&place| self.benches[ids[place]].place);
        let mut programs = BTreeMap::<usize, Vec<usize>>::new();
        for place in places {
            programs
                .entry(self.benches[ids[place]].program)
                .or_default()
                .push(place);
        }
        programs
    }

    /// Does `action` at each of these benchmarks, whose index it is given. Programs run side by side.
    fn visit<T: Send>(
        &self,
        mode: Mode,
        ids: &[&CaseId],
        action: impl Fn(usize, &mut Session) -> Result<T> + Sync,
    ) -> Result<Vec<Result<T, Fault>>> {
        let visit_program = |(program, places): (usize, Vec<usize>)| {
            let names: Vec<_> = places
                .iter()
                .map(|&place| &self.benches[ids[place]].name)
                .collect();
            let visitor = &self.programs[program].visitor;
            let outcomes =
                visitor.visit(mode, &names, &mut |at, session| action(places[at], session))?;
            Ok(places.iter().copied().zip(outcomes).collect())
        };
        let programs = Vec::from_iter(self.by_program(ids))
            .into_par_iter()
            .with_max_len(1);
        let outcomes: Vec<Vec<_>> = programs.map(visit_program).collect::<Result<_>>()?;
        Ok(BTreeMap::from_iter(outcomes.into_iter().flatten())
            .into_values()
            .collect())
    }

    /// The same for one step of a run, whose progress is told.
    fn take_step<T: Send>(
        &self,
        (step, progress): (Step, Progress),
        mode: Mode,
        ids: &[&CaseId],
        action: impl Fn(&CaseId, &mut Session) -> Result<T> + Sync,
    ) -> Result<Vec<Result<T, Fault>>> {
        self.visit(mode, ids, |index, session| {
            progress(step, 0.0, Some(ids[index]));
            let outcome = action(ids[index], session)?;
            progress(step, 1.0 / ids.len() as f64, None);
            Ok(outcome)
        })
    }

    /// The same for a count. A repeat is of some benchmarks only, and one may use what a skipped one
    /// would have left, such as a full cache. So one that is not as usual is taken again with those run.
    fn count<T: Send>(
        &self,
        step: (Step, Progress),
        mode: Mode,
        ids: &[&CaseId],
        action: impl Fn(&CaseId, &mut Session) -> Result<T> + Sync,
        is_usual: fn(&Bench, &T) -> bool,
    ) -> Result<Vec<Result<T, Fault>>> {
        let counts = self.take_step(step, mode, ids, &action)?;
        let mut is_in_doubt = false;
        for (&id, count) in ids.iter().zip(&counts) {
            let bench = &self.benches[id];
            if count.as_ref().is_ok_and(|count| !is_usual(bench, count)) {
                is_in_doubt |= self.programs[bench.program].visitor.keep_state();
            }
        }
        if is_in_doubt {
            self.take_step(step, mode, ids, &action)
        } else {
            Ok(counts)
        }
    }
}

impl Harness for Criterion {
    fn describe(&self) -> Result<Description> {
        let build = Build {
            program: "patternbench".into(),
            counting_method: Some(COUNTING_METHOD),
            ..self.build.clone()
        };
        let mut unsupported_targets = Vec::new();
        for skipped in &self.skipped {
            if let Skipped::AnotherHarness { target, .. } = skipped {
                unsupported_targets.push(target.clone());
            }
        }
        Ok(Description {
            build,
            catalog: Catalog::of_benchmarks(&self.build.program, &self.ids),
            notes: self.skipped.iter().map(Skipped::to_string).collect(),
            listing_failures: self.listing_failures.clone(),
            unsupported_targets,
        })
    }

    fn supports(&self, instrument: Instrument) -> Result<()> {
        if instrument == Instrument::Instructions {
            callgrind::valgrind_version()?;
            ensure!(
                patternbench_probe::callgrind::IS_SUPPORTED,
                "instructions are counted on x86-64 and AArch64 only"
            );
        }
        Ok(())
    }

    fn count_like(&self, others: &[Case]) {
        let by_id = others
            .iter()
            .map(|case| (case.id.clone(), case.clone()))
            .collect();
        *self
            .other_side
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = by_id;
    }

    fn prepare_checks(&self, ids: &[CaseId], progress: Progress) -> Result<()> {
        let other_side = self
            .other_side
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        let ids: Vec<&CaseId> = ids
            .iter()
            .filter(|id| self.benches[id].trial.get().is_none())
            .collect();
        let trials = self.take_step(
            (Step::Check, progress),
            Mode::Plain {
                layout: Layout::FIRST,
            },
            &ids,
            |id, session| {
                let reply = session.run(trial::REQUEST, Duration::ZERO)?;
                Ok(Trial::read(
                    Case::new(id.clone()),
                    &reply,
                    session.counts_heap(),
                    other_side.get(id),
                ))
            },
        )?;
        for (id, trial) in ids.into_iter().zip(trials) {
            self.benches[id].trial.get_or_init(|| trial);
        }
        Ok(())
    }

    /// There is no answer to check, so it only says whether the benchmark ran in its trial.
    fn check(&self, id: &CaseId, _: bool) -> Result<Case> {
        let trial = self.benches.get(id).and_then(|bench| bench.trial.get());
        let mut case = Case::new(id.clone());
        match trial.context("the benchmark has had no trial")? {
            Ok(trial) => case = trial.case.clone(),
            Err(fault) => case.fail(fault.reason.clone()),
        }
        Ok(case)
    }

    fn count_heaps(&self, cases: &mut [&mut Case], progress: Progress) -> Result<()> {
        if cases.is_empty() {
            return Ok(());
        }
        let ids: Vec<&CaseId> = cases.iter().map(|case| &case.id).collect();
        let mode = Mode::Counted {
            layout: Layout(self.heap_counts.fetch_add(1, SeqCst)),
        };
        let heaps = self.count(
            (Step::CountHeaps, progress),
            mode,
            &ids,
            |id, session| heap::count(session, self.benches[id].trial()?),
            Bench::has_the_usual_heap,
        )?;
        for (case, heap) in cases.iter_mut().zip(heaps) {
            match heap {
                Ok(heap) => {
                    if heap.peak_bytes.is_none() {
                        case.set_gap(Instrument::Allocations, GapKind::UntimedWork, heap::NO_PEAK);
                    }
                    case.heap = Some(heap);
                }
                Err(fault) => case.fail(fault.reason),
            }
        }
        Ok(())
    }

    fn count_instructions(&self, cases: &mut [&mut Case], progress: Progress) -> Result<()> {
        if cases.is_empty() {
            return Ok(());
        }
        let ids: Vec<&CaseId> = cases.iter().map(|case| &case.id).collect();
        let layout = Layout(self.instruction_counts.fetch_add(1, SeqCst));
        let mode = Mode::Callgrind {
            layout,
            with_addresses: false,
        };
        let counts = self.count(
            (Step::CountInstructions, progress),
            mode,
            &ids,
            |id, session| Ok(Profile::take(session, self.benches[id].trial()?, None)?.count()),
            Bench::has_the_usual_instructions,
        )?;
        for (case, count) in cases.iter_mut().zip(counts) {
            match count {
                Ok(count) => case.instructions = Some(count),
                // It has run without valgrind, so the fault is not its own.
                Err(fault) => {
                    let reason = callgrind::with_remedy(format!("under valgrind, {fault}"));
                    case.set_gap(Instrument::Instructions, GapKind::Broken, reason);
                }
            }
        }
        Ok(())
    }

    /// Each benchmark has a turn of its own, since both sides' programs stay alive between turns.
    /// Where they cannot, benchmarks share a turn to pay for its process.
    fn turns<'a>(&self, ids: Vec<&'a CaseId>) -> Vec<Vec<&'a CaseId>> {
        let mut turns = Vec::new();
        for (program, places) in self.by_program(&ids) {
            let start_up = self.programs[program].start_up;
            let enough = if visits::must_run_alone() {
                start_up * WORK_PER_START_UP
            } else {
                Duration::ZERO
            };
            let mut turn = Vec::new();
            let mut work = Duration::ZERO;
            for id in places.into_iter().map(|place| ids[place]) {
                turn.push(id);
                if let Ok(trial) = self.benches[id].trial() {
                    work += trial.timing.duration_of(trial.timing.timing());
                }
                if work >= enough {
                    turns.push(std::mem::take(&mut turn));
                    work = Duration::ZERO;
                }
            }
            turns.push(turn);
        }
        turns.retain(|turn| !turn.is_empty());
        turns
    }

    fn time(&self, cases: &mut [&mut Case], round: Round) -> Result<()> {
        let ids: Vec<&CaseId> = cases.iter().map(|case| &case.id).collect();
        for (program, places) in self.by_program(&ids) {
            let benches: Vec<&Bench> = places
                .iter()
                .map(|&at| &self.benches[&cases[at].id])
                .collect();
            let names: Vec<&BenchName> = benches.iter().map(|bench| &bench.name).collect();
            let timings = self.programs[program].visitor.take_turn(
                Layout::of_round(round),
                &names,
                &mut |at, session| {
                    let trial = benches[at].trial()?;
                    let request = trial.timing.timing();
                    let mut taken = Vec::new();
                    for sample in session
                        .run(request, trial.timing.duration_of(request))?
                        .samples
                    {
                        taken.push(Sample {
                            nanos: sample.nanos,
                            disturbance: sample.disturbance,
                        });
                    }
                    let iterations = Iterations(request.iterations);
                    Ok(samples::timing(
                        round,
                        iterations,
                        &taken,
                        trial.concurrency,
                    ))
                },
            )?;
            for (place, timing) in places.into_iter().zip(timings) {
                match timing {
                    Ok(timing) => cases[place].rounds.push(timing),
                    Err(fault) => cases[place].fail(fault.reason),
                }
            }
        }
        Ok(())
    }

    fn end_round(&self) -> Result<()> {
        visits::finish_waiting()
    }

    fn sites(&self, costs: &[(&Case, Cause)], keep: Option<&Path>) -> Vec<Sites> {
        let sites = |charges: Result<Charges>| Ok(blame::sites(charges?, &self.root));
        match self.charges(costs, keep) {
            Ok(all) => all.into_iter().map(sites).collect(),
            Err(error) => costs.iter().map(|_| Err(anyhow!("{error:#}"))).collect(),
        }
    }
}
