//! A project's criterion benches, as they stand.

mod calls;
mod counting;
mod ids;
mod profiling;
mod program;
mod samples;
mod timing;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;

use super::blame;
use super::callgrind;
use super::target::{Setup, Target};
use crate::project::{BenchProgram, Benches};
use crate::results::{
    Build, Case, CaseId, Catalog, Cause, Frames, Instrument, Round, Seed, Sites, Work,
};
use calls::Span;
use program::Program;
use timing::{Mode, Pace};

pub struct Criterion {
    build: Build,
    programs: Vec<Program>,
    root: PathBuf,
    /// In the order that they are listed and run.
    ids: Vec<CaseId>,
    benches: HashMap<CaseId, Bench>,
    /// Why nothing can be counted, if so.
    clock: Result<()>,
}

struct Bench {
    program: usize,
    /// Its place in `ids`.
    place: usize,
    /// criterion's id. It is empty where this stands for a program that lists nothing.
    name: String,
    known: Mutex<Known>,
}

/// What has been learnt about a bench so far.
#[derive(Default)]
struct Known {
    /// How to time it, or why it does not run.
    pace: Option<Result<Pace, String>>,
    /// Once chosen, it holds for every count.
    span: Option<Span>,
    is_counted: bool,
}

/// A program, and some of its benches by criterion's id, each with an item. They agree in `K`.
type Lot<'a, K, T> = (&'a Program, K, Vec<(&'a str, T)>);

impl Bench {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().expect("no holder panics")
    }

    fn pace(&self) -> Option<Pace> {
        self.known().pace.clone()?.ok()
    }

    fn mode(&self) -> Mode {
        self.pace().map_or(Mode::Brief, |it| it.mode)
    }

    fn may_be_costly(&self) -> bool {
        let is_slow =
            self.pace().is_some_and(|it| it.iteration >= counting::SHORTEST_COSTLY_ITERATION);
        self.known().span.map_or(is_slow, |it| it == Span::Short)
    }
}

impl Criterion {
    pub fn open(benches: Benches, root: PathBuf, setup: Setup) -> Result<Self> {
        let Benches { build, programs: built, scratch } = benches;
        let clock = callgrind::valgrind_version().and_then(|_| calls::build_clock(&scratch));
        let (mut programs, mut listed) =
            (Vec::new(), Vec::<(usize, Result<String, String>)>::new());
        for (index, built) in built.into_iter().enumerate() {
            let (program, names) = Program::open(built, setup.clone(), scratch.clone())?;
            programs.push(program);
            match names {
                Ok(names) => listed.extend(names.into_iter().map(|name| (index, Ok(name)))),
                Err(reason) => listed.push((index, Err(reason))),
            }
        }
        ensure!(!listed.is_empty(), "the bench programs list no benchmark");
        let mut owners = HashMap::<_, HashSet<usize>>::new();
        listed
            .iter()
            .for_each(|(index, name)| _ = owners.entry(name.clone()).or_default().insert(*index));
        let (mut ids, mut benches) = (Vec::new(), HashMap::new());
        for (place, (program, name)) in listed.into_iter().enumerate() {
            // An id that two programs have goes by its program's name too.
            let BenchProgram { name: own, package, .. } = &programs[program].built;
            let is_shared = programs.iter().filter(|it| it.built.name == *own).count() > 1;
            let own = if is_shared { format!("{package}-{own}") } else { own.clone() };
            let id = name.as_ref().map_or(ids::case("", &own), |id| {
                ids::case(if owners[&name].len() > 1 { &own } else { "" }, id)
            });
            let unlisted =
                |why| Err(format!("this bench program cannot list its benchmarks: {why}"));
            let known =
                Mutex::new(Known { pace: name.as_ref().err().map(unlisted), ..Known::default() });
            let bench = Bench { program, place, name: name.unwrap_or_default(), known };
            ensure!(benches.insert(id.clone(), bench).is_none(), "two benches have the id `{id}`");
            ids.push(id);
        }
        Ok(Self { build, programs, root, ids, benches, clock })
    }

    /// Sorts `items` into what one process can run: the benches of one program that agree in
    /// `key`, in criterion's order.
    fn by_program<T, K: Ord>(
        &self,
        items: impl IntoIterator<Item = T>,
        id: impl Fn(&T) -> &CaseId,
        key: impl Fn(&Bench) -> K,
    ) -> Vec<Lot<'_, K, T>> {
        let mut all: Vec<(&Bench, T)> =
            items.into_iter().filter_map(|it| Some((self.benches.get(id(&it))?, it))).collect();
        all.sort_by_key(|(bench, _)| bench.place);
        let mut groups = BTreeMap::<(usize, K), Vec<_>>::new();
        for (bench, item) in all {
            groups.entry((bench.program, key(bench))).or_default().push((&*bench.name, item));
        }
        groups.into_iter().map(|((at, key), items)| (&self.programs[at], key, items)).collect()
    }
}

impl Target for Criterion {
    fn describe(&self) -> Result<(Build, Catalog)> {
        Ok((
            Build { program: "patternbench".into(), ..self.build.clone() },
            ids::catalog(&self.build.program, &self.ids),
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

    fn try_out(&self, ids: &[CaseId]) -> Result<()> {
        let lots = self.by_program(ids, |id| id, |bench| bench.known().pace.is_none());
        let shares =
            lots.iter().filter(|(_, is_untried, _)| *is_untried).flat_map(|(program, _, all)| {
                all.chunks(all.len().div_ceil(rayon::current_num_threads()))
                    .map(move |some| (program, some))
            });
        Vec::from_iter(shares).into_par_iter().with_max_len(1).try_for_each(|(program, benches)| {
            let paces = timing::try_out(program, &Vec::from_iter(benches.iter().map(|it| it.0)))?;
            for ((_, id), pace) in benches.iter().zip(paces) {
                self.benches[id].known().pace = Some(pace);
            }
            Ok(())
        })
    }

    /// There is no answer to check, so it only says whether the bench runs.
    fn check(&self, id: &CaseId, _: bool) -> Result<Case> {
        self.try_out(std::slice::from_ref(id))?;
        let mut case = Case {
            work: Some(Work { frames: Frames(1), operations: 1, ..Work::default() }),
            ..Case::new(id.clone())
        };
        let bench = self.benches.get(id).context("there is no such bench")?;
        if let Some(Err(reason)) = bench.known().pace.clone() {
            case.fail(reason);
        }
        Ok(case)
    }

    fn turns<'a>(&self, ids: Vec<&'a CaseId>) -> Vec<Vec<&'a CaseId>> {
        let mut turns = Vec::new();
        for (program, _, benches) in self.by_program(ids, |id| id, Bench::mode) {
            let paced = benches
                .into_iter()
                .filter_map(|(name, id)| Some(((name, self.benches[id].pace()?), id)));
            let (mut paces, mut ids): (Vec<_>, Vec<_>) = paced.unzip();
            while !ids.is_empty() {
                let count = timing::sharing(program.start_up, &paces);
                paces.drain(..count);
                turns.push(ids.drain(..count).collect());
            }
        }
        turns
    }

    fn time(&self, cases: &mut [&mut Case], round: Round) -> Result<()> {
        self.by_program(cases.iter_mut().map(|it| &mut **it), |case| &case.id, Bench::mode)
            .into_iter()
            .try_for_each(|(program, mode, mut cases)| {
                timing::time(program, mode, &mut cases, round)
            })
    }

    fn count_like(&self, others: &[Case]) {
        for (bench, other) in others.iter().filter_map(|it| Some((self.benches.get(&it.id)?, it))) {
            bench.known().span = counting::span_for(other);
        }
    }

    fn count(&self, cases: &mut [&mut Case]) -> Result<()> {
        let (cases, is_counted) =
            (cases.iter_mut().map(|it| &mut **it), |it: &Bench| it.known().is_counted);
        for (program, is_repeat, mut cases) in self.by_program(cases, |case| &case.id, is_counted) {
            // A repeat is there to find how far hash keys move a count, so it gets others.
            let seed = if is_repeat { Seed(fastrand::u64(..)) } else { program.setup.seed };
            // The others run too. A program's own allocator is as the earlier benches left it, and
            // which those are must not hang on a clock.
            if cases.iter().any(|(_, case)| self.benches[&case.id].may_be_costly()) {
                counting::count(program, &mut cases, Span::Short, seed)?;
            }
            cases.retain(|(_, case)| {
                let mut known = self.benches[&case.id].known();
                let span =
                    counting::span_for(case).map_or(Span::Long, |own| known.span.unwrap_or(own));
                (known.span, known.is_counted) = (Some(span), true);
                span == Span::Long
            });
            counting::count(program, &mut cases, Span::Long, seed)?;
        }
        Ok(())
    }

    fn sites(&self, costs: &[(&Case, Cause)], keep: Option<&Path>) -> Vec<Sites> {
        let cases: HashSet<&CaseId> = costs.iter().map(|(case, _)| &case.id).collect();
        let lots = self.by_program(cases, |id| id, |it| it.known().span.unwrap_or(Span::Long));
        let each =
            lots.into_par_iter().with_max_len(1).flat_map_iter(|(program, span, benches)| {
                let (names, ids): (Vec<_>, Vec<_>) = benches.into_iter().unzip();
                ids.into_iter().zip(profiling::profile(program, &names, span, keep))
            });
        let profiles: HashMap<_, _> = each.collect();
        let sites = |(case, cause): &(&Case, Cause)| {
            let profile = profiles[&case.id].as_ref().map_err(|why| anyhow!("{why}"))?;
            Ok(blame::sites(profile.of(*cause).clone(), &self.root))
        };
        costs.iter().map(sites).collect()
    }
}
