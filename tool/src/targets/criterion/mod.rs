//! A project's criterion benches, as they stand.

mod counting;
mod ids;
mod timing;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::blame::{self, Charges, Lines};
use super::callgrind::{self, Dump};
use super::process::{Ended, INSTRUMENT_SLOWDOWN, Launch};
use super::target::{Setup, Target};
use super::variables;
use crate::project::{BenchProgram, Benches};
use crate::protocol::COUNTING_TUNABLES;
use crate::results::{
    Build, Case, CaseId, Catalog, Cause, Frames, Heap, InstructionCount, Instrument, Round, Seed,
    Site, Work,
};
use crate::text::private;
use counting::Steady;

/// A bench whose brief round takes this much longer than listing does is timed criterion's quick way.
const LONGEST_BRIEF_ROUND: Duration = Duration::from_millis(500);

pub struct Criterion {
    benches: Benches,
    root: PathBuf,
    setup: Setup,
    ids: Vec<CaseId>,
    /// Each case's program, and criterion's id or why the program has none.
    homes: HashMap<CaseId, (usize, Result<String, String>)>,
    /// How long each program takes to start.
    start_up: Vec<Duration>,
    quick: Mutex<HashSet<CaseId>>,
    /// The cases that have had their first count, which is from the user's seed.
    counted: Mutex<HashSet<CaseId>>,
    /// Why nothing can be counted, if so.
    clock: Result<()>,
}

impl Criterion {
    pub fn open(benches: Benches, root: PathBuf, setup: Setup) -> Result<Self> {
        let clock =
            callgrind::valgrind_version().and_then(|_| counting::build_clock(&benches.scratch));
        let mut this = Self {
            benches,
            root,
            setup,
            ids: Vec::new(),
            homes: HashMap::new(),
            start_up: Vec::new(),
            quick: Mutex::default(),
            counted: Mutex::default(),
            clock,
        };
        let mut listed: Vec<(usize, Result<String, String>)> = Vec::new();
        for (index, program) in this.benches.programs.iter().enumerate() {
            let start = std::time::Instant::now();
            let ended = this.run(program, "--list", &[], None, this.setup.timeout)?;
            this.start_up.push(start.elapsed());
            let output = ended.read("stdout");
            let names = output.lines().filter_map(|line| {
                line.strip_suffix(": benchmark").or(line.strip_suffix(": bench"))
            });
            listed.extend(match trouble(&ended) {
                Some(reason) => vec![(index, Err(reason))],
                None => names.map(|name| (index, Ok(name.into()))).collect(),
            });
        }
        let mut owners = HashMap::<_, HashSet<usize>>::new();
        listed
            .iter()
            .for_each(|(index, name)| _ = owners.entry(name.clone()).or_default().insert(*index));
        for (index, name) in listed {
            // An id that two programs have goes by its program's name too.
            let BenchProgram { name: own, package, .. } = &this.benches.programs[index];
            let is_shared = this.benches.programs.iter().filter(|it| it.name == *own).count() > 1;
            let own = if is_shared { format!("{package}-{own}") } else { own.clone() };
            let id = name.as_ref().map_or(ids::case("", &own), |id| {
                ids::case(if owners[&name].len() > 1 { &own } else { "" }, id)
            });
            ensure!(
                this.homes.insert(id.clone(), (index, name)).is_none(),
                "two benches have the id `{id}`"
            );
            this.ids.push(id);
        }
        ensure!(!this.ids.is_empty(), "the bench programs list no benchmark");
        Ok(this)
    }

    /// Runs a bench program as cargo would. With `counting`, it runs under callgrind.
    fn run(
        &self,
        program: &BenchProgram,
        options: &str,
        only: &[&str],
        counting: Option<(&[String], Seed)>,
        timeout: Duration,
    ) -> Result<Ended> {
        let command = &|folder: &Path| {
            let mut command = counting.map_or_else(
                || Command::new(&program.file),
                |(it, _)| callgrind::command(&program.file, folder, it),
            );
            variables::restrict(
                &mut command,
                &self.setup.variables,
                counting.map(|_| COUNTING_TUNABLES),
            );
            if let Some((_, seed)) = counting {
                let users = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
                let path = std::env::join_paths(
                    [self.benches.scratch.clone()]
                        .into_iter()
                        .chain(std::env::split_paths(&users).filter(|it| it.has_root())),
                )?;
                command
                    .env("LD_LIBRARY_PATH", path)
                    .env("LD_PRELOAD", counting::CLOCK_LIBRARY)
                    .env("PATTERNBENCH_SEED", format!("{:016x}", seed.0));
            }
            command
                .current_dir(&program.folder)
                .env("CARGO_MANIFEST_DIR", &program.folder)
                .env("CRITERION_HOME", folder.join("home"));
            command
                .arg("--bench")
                .args(options.split(' '))
                .args((!only.is_empty()).then(|| ids::exactly(only)));
            Ok(command)
        };
        Launch {
            command,
            timeout,
            sign_of_life: "stdout",
            is_timed: options.starts_with("--noplot"),
        }
        .run()
    }

    /// `cases` by program, each with criterion's id.
    fn by_program<'a>(
        &self,
        cases: &'a mut [&mut Case],
    ) -> HashMap<usize, Vec<(&str, &'a mut Case)>> {
        let mut programs = HashMap::<usize, Vec<_>>::new();
        for case in cases {
            if let (index, Ok(name)) = &self.homes[&case.id] {
                programs.entry(*index).or_default().push((name.as_str(), &mut **case));
            }
        }
        programs
    }

    fn time_together(
        &self,
        program: &BenchProgram,
        options: &str,
        cases: &mut [(&str, &mut Case)],
        round: Round,
    ) -> Result<()> {
        let ended = self.run(
            program,
            options,
            &Vec::from_iter(cases.iter().map(|it| it.0)),
            None,
            self.setup.timeout,
        )?;
        let mut samples = timing::read(&ended.folder.path().join("home"), round)?;
        let is_alone = cases.len() == 1;
        for one in cases.chunks_mut(1) {
            match samples.remove(one[0].0) {
                Some(timing) => one[0].1.rounds.push(timing),
                None if is_alone => one[0].1.fail(trouble(&ended).unwrap_or(NO_SAMPLES.into())),
                None => self.time_together(program, options, one, round)?,
            }
        }
        Ok(())
    }

    /// Runs benches, given in criterion's order, under callgrind.
    fn count_run(
        &self,
        program: &BenchProgram,
        names: &[&str],
        seed: Seed,
        more: &[&str],
    ) -> Result<(Ended, Vec<counting::Bench>, bool)> {
        let options: Vec<String> =
            counting::options().into_iter().chain(more.iter().map(|&it| it.into())).collect();
        let ended = self.run(
            program,
            "--profile-time 1",
            names,
            Some((&options, seed)),
            self.setup.timeout * INSTRUMENT_SLOWDOWN,
        )?;
        let (benches, sees_allocator) = counting::benches(ended.folder.path())?;
        Ok((ended, benches, sees_allocator))
    }

    fn count_together(
        &self,
        program: &BenchProgram,
        cases: &mut [(&str, &mut Case)],
        seed: Seed,
    ) -> Result<()> {
        let (ended, benches, sees_allocator) =
            self.count_run(program, &Vec::from_iter(cases.iter().map(|it| it.0)), seed, &[])?;
        let is_whole = benches.len() == cases.len();
        if !is_whole && cases.len() > 1 {
            let (first, second) = cases.split_at_mut(cases.len() / 2);
            return self
                .count_together(program, first, seed)
                .and_then(|()| self.count_together(program, second, seed));
        }
        let is_alone = cases.len() == 1;
        for (index, one) in cases.chunks_mut(1).enumerate() {
            let why = match if is_whole {
                benches[index].steady()?
            } else {
                Err("it does not call its `Bencher` once with criterion's own clock")
            } {
                Ok(steady) => {
                    record(one[0].1, &steady, sees_allocator);
                    continue;
                }
                // The threads may be those of an earlier bench, winding down.
                Err(counting::THREADS) if !is_alone => {
                    self.count_together(program, one, seed)?;
                    continue;
                }
                Err(why) => trouble(&ended)
                    .map_or(why.into(), |it| format!("it does not run under valgrind: {it}")),
            };
            one[0].1.work.iter_mut().for_each(|work| work.uncounted = Some(why.clone()));
        }
        Ok(())
    }
}

const NO_SAMPLES: &str = "criterion left no samples of it";

fn record(case: &mut Case, Steady { last, before, iterations, .. }: &Steady, sees_allocator: bool) {
    let (frames, allocations) =
        (Frames(*iterations), |dump: &Dump| dump.allocations().map(|call| call.count).sum::<u64>());
    let total = last.total().saturating_sub(before.total()).max(1);
    let mut functions = last.functions();
    let share = total as f64 / last.total().max(1) as f64;
    functions.iter_mut().for_each(|it| it.instructions = (it.instructions as f64 * share) as u64);
    case.instructions =
        Some(InstructionCount { frames, operations: *iterations, total, functions });
    case.heap = sees_allocator.then(|| Heap {
        frames,
        allocations: Some(allocations(last).saturating_sub(allocations(before))),
        ..Heap::default()
    });
    case.work.iter_mut().for_each(|work| {
        work.uncounted = (!sees_allocator)
            .then(|| "its allocator is not the system's, so its allocations cannot be seen".into())
    });
}

/// Why a bench program ended badly, with its panic if it had one.
fn trouble(ended: &Ended) -> Option<String> {
    let (reason, said) = (ended.trouble.clone()?, ended.read("stderr"));
    let panic = said
        .split_once("panicked at ")
        .map(|(_, rest)| rest.lines().take(2).collect::<Vec<_>>().join(" "));
    Some(panic.map_or(reason, |panic| private::text(&format!("it panicked at {panic:.300}"), &[])))
}

impl Target for Criterion {
    fn describe(&self) -> Result<(Build, Catalog)> {
        Ok((
            Build { program: "patternbench".into(), ..self.benches.build.clone() },
            ids::catalog(&self.benches.build.program, &self.ids),
        ))
    }

    fn has(&self, instrument: Instrument) -> Result<()> {
        self.clock
            .as_ref()
            .err()
            .filter(|_| instrument != Instrument::Time)
            .map_or(Ok(()), |why| Err(anyhow!("{why:#}")))
    }

    fn counts_all_at_once(&self) -> bool {
        true
    }

    /// There is no answer to check. It finds whether the bench runs, and how to time it.
    fn check(&self, id: &CaseId, _: bool) -> Result<Case> {
        let mut case = Case {
            work: Some(Work { frames: Frames(1), operations: 1, ..Work::default() }),
            ..Case::new(id.clone())
        };
        let (index, name) = self.homes.get(id).context("there is no such bench")?;
        let (program, Ok(name)) = (&self.benches.programs[*index], name) else {
            case.fail(format!(
                "this bench program cannot list its benchmarks: {}",
                name.as_ref().unwrap_err()
            ));
            return Ok(case);
        };
        let mut ended = self.run(
            program,
            timing::BRIEF,
            &[name],
            None,
            LONGEST_BRIEF_ROUND + 2 * self.start_up[*index],
        )?;
        if ended.trouble.is_some() {
            self.quick.lock().expect("no holder panics").insert(id.clone());
            ended = self.run(program, timing::QUICK, &[name], None, self.setup.timeout)?;
        }
        let unit = timing::other_unit(&ended.read("stdout"))
            .map(|unit| format!("it measures {unit}, and not time; leave it out with a filter"));
        trouble(&ended).or(unit).into_iter().for_each(|reason| case.fail(reason));
        Ok(case)
    }

    fn time(&self, rivals: &mut [&mut Case], round: Round) -> Result<()> {
        let quick = self.quick.lock().expect("no holder panics").clone();
        for (index, cases) in self.by_program(rivals) {
            let (slow, brief) = cases.into_iter().partition(|(_, case)| quick.contains(&case.id));
            let ways: [(&str, Vec<_>); 2] = [(timing::QUICK, slow), (timing::BRIEF, brief)];
            for (options, mut cases) in ways {
                // criterion runs them in its own order, and a command line has a limit.
                cases.chunks_mut(32).try_for_each(|some| {
                    self.time_together(&self.benches.programs[index], options, some, round)
                })?;
            }
        }
        Ok(())
    }

    fn count(&self, cases: &mut [&mut Case]) -> Result<()> {
        for (index, mut cases) in self.by_program(cases) {
            cases.sort_by_cached_key(|(_, case)| self.ids.iter().position(|id| *id == case.id));
            // A repeat is there to find how far hash keys move a count, so it gets others.
            let firsts = cases
                .iter()
                .filter(|(_, case)| {
                    self.counted.lock().expect("no holder panics").insert(case.id.clone())
                })
                .count();
            let seed = if firsts > 0 { self.setup.seed } else { Seed(fastrand::u64(..)) };
            self.count_together(&self.benches.programs[index], &mut cases, seed)?;
        }
        Ok(())
    }

    fn sites(&self, case: &Case, cause: Cause, keep: Option<&Path>) -> Result<Vec<Site>> {
        let (index, Ok(name)) = &self.homes[&case.id] else { bail!("it does not run") };
        let program = &self.benches.programs[*index];
        let (_ended, benches, _) =
            self.count_run(program, &[name], self.setup.seed, &[callgrind::WITH_ADDRESSES])?;
        let steady = benches
            .first()
            .context("it cannot be counted")?
            .steady()?
            .map_err(|why| anyhow!("it cannot be counted: {why}"))?;
        keep.map(|keep| std::fs::copy(&steady.largest_file, keep)).transpose()?;
        let (lines, mut charges) = (Lines::of(&program.file)?, Charges::new());
        let what = if cause == Cause::Instructions {
            Instrument::Instructions
        } else {
            Instrument::Allocations
        };
        for (dump, sign) in [(&steady.last, 1.0), (&steady.before, -1.0)] {
            lines.charge(dump, what, sign / steady.iterations as f64, &mut charges);
        }
        Ok(blame::sites(charges, &self.root))
    }
}
