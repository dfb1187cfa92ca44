//! The one scheduler of timing.
//!
//! A round goes through every case, so that a slow spell of the machine touches one round of each.
//! It goes a turn at a time, in which the sides run one straight after the other, in random order.
//! A turn that another program disturbed is taken again at the end of its round, within an allowance.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use patternbench_results::{Case, CaseId, Catalog, ComparisonId, Instrument, Round};

use crate::samples::look_for_a_free_core;
use crate::side::Side;
use crate::{Progress, Step};

/// A busy spell is often over within a second or two. For this long in all, disturbed turns are
/// repeated until they are clean, so that a short run outlasts the spell.
const REPEAT_BUDGET: Duration = Duration::from_secs(3);
/// Once that is spent, a disturbed turn is repeated at most this many times in a round.
const MOST_REPEATS: usize = 2;

/// Whether a case of the side with this index is timed in the next batch, given the comparison's
/// cases on every side.
type GoesOn<'a> = Box<dyn Fn(&[Vec<&Case>], usize, &Case) -> bool + 'a>;

pub struct Schedule<'a> {
    /// The rounds of each batch.
    pub batches: Vec<u64>,
    pub goes_on: GoesOn<'a>,
    /// A comparison gets no second, third or fourth batch that would take longer than this a case.
    pub longest_batch: [Duration; 3],
    /// In the first batch, the workloads here that ask for it are also timed iteration by iteration.
    pub profiled_catalog: Option<&'a Catalog>,
    /// See [`REPEAT_BUDGET`].
    pub(super) repeat_budget: Duration,
}

/// Where some cases are, on each side.
type Places = Vec<Vec<usize>>;

impl<'a> Schedule<'a> {
    pub fn new(
        batches: Vec<u64>,
        goes_on: impl Fn(&[Vec<&Case>], usize, &Case) -> bool + 'a,
    ) -> Self {
        Self {
            batches,
            goes_on: Box::new(goes_on),
            longest_batch: [Duration::MAX; 3],
            profiled_catalog: None,
            repeat_budget: REPEAT_BUDGET,
        }
    }

    /// One batch of rounds, for each case that has none yet.
    pub fn one_batch() -> Self {
        Self::new(vec![Round::PER_BATCH], |_, _, case| case.rounds.is_empty())
    }

    pub fn run(&self, sides: &mut [Side], progress: Progress) -> Result<()> {
        look_for_a_free_core();
        let comparisons = comparisons(sides);
        let mut first = 0;
        let mut repeat_budget = self.repeat_budget;
        // What a round of one of its cases took in the last batch.
        let mut round_takes = HashMap::<ComparisonId, Duration>::new();
        for (&rounds, longest_batch) in self
            .batches
            .iter()
            .zip([Duration::MAX].into_iter().chain(self.longest_batch))
        {
            let mut chosen = vec![Vec::new(); sides.len()];
            for (id, places) in &comparisons {
                if round_takes
                    .get(id)
                    .is_none_or(|&it| it * rounds as u32 <= longest_batch)
                {
                    chosen
                        .iter_mut()
                        .zip(self.choose(sides, places))
                        .for_each(|(all, some)| all.extend(some));
                }
            }
            let turns = turns(sides, &chosen);
            let share = 1.0 / (rounds as usize * turns.len()) as f64;
            // What each turn has taken in this batch, with its repeats.
            let mut took = vec![Duration::ZERO; turns.len()];
            for round in (first..first + rounds).map(Round) {
                for (places, took) in turns.iter().zip(&mut took) {
                    *took += time_each_side(sides, places, round)?;
                    progress(Step::Time(round), share, None);
                }
                end_round(sides)?;
                repeat_disturbed_turns(sides, &turns, round, &mut took, &mut repeat_budget)?;
                self.profiled_catalog
                    .filter(|_| first == 0)
                    .map_or(Ok(()), |catalog| profile_iterations(sides, catalog))?;
            }
            for (places, took) in turns.iter().zip(took) {
                let cases = cases_at(sides, places).concat();
                let each_round = took / (rounds as usize * cases.len()) as u32;
                round_takes.extend(cases.iter().map(|case| (case.id.comparison(), each_round)));
            }
            first += rounds;
        }
        Ok(())
    }

    /// Those of one comparison's cases that go on.
    fn choose(&self, sides: &[Side], places: &Places) -> Places {
        let cases = cases_at(sides, places);
        let of_side = |(side, places): (usize, &Vec<usize>)| {
            let goes_on = |&at: &usize| {
                sides[side].cases[at].is_open_to(Instrument::Time)
                    && (self.goes_on)(&cases, side, &sides[side].cases[at])
            };
            places.iter().copied().filter(goes_on).collect()
        };
        places.iter().enumerate().map(of_side).collect()
    }
}

fn cases_at<'a>(sides: &'a [Side], places: &Places) -> Vec<Vec<&'a Case>> {
    let of_side = |(side, places): (&'a Side, &Vec<usize>)| {
        places.iter().map(|&at| &side.cases[at]).collect()
    };
    sides.iter().zip(places).map(of_side).collect()
}

fn comparisons(sides: &[Side]) -> Vec<(ComparisonId, Places)> {
    let (mut all, mut known) = (Vec::new(), HashMap::<ComparisonId, usize>::new());
    for (side, Side { cases, .. }) in sides.iter().enumerate() {
        for (at, case) in cases.iter().enumerate() {
            let index = *known.entry(case.id.comparison()).or_insert(all.len());
            all.resize_with(known.len(), || {
                (case.id.comparison(), vec![Vec::new(); sides.len()])
            });
            all[index].1[side].push(at);
        }
    }
    all
}

/// The first side that has a case gives it its turn, which it then has on every side.
fn turns(sides: &[Side], chosen: &Places) -> Vec<Places> {
    let (mut turns, mut turn_of) = (Vec::<Places>::new(), HashMap::<&CaseId, usize>::new());
    for (side, (cases, places)) in cases_at(sides, chosen).into_iter().zip(chosen).enumerate() {
        let new = cases
            .iter()
            .map(|case| &case.id)
            .filter(|id| !turn_of.contains_key(id))
            .collect();
        for ids in sides[side].harness.turns(new) {
            turn_of.extend(ids.into_iter().map(|id| (id, turns.len())));
            turns.push(vec![Vec::new(); sides.len()]);
        }
        cases
            .iter()
            .zip(places)
            .for_each(|(case, &at)| turns[turn_of[&case.id]][side].push(at));
    }
    turns
}

/// Returns how long that took.
fn time_each_side(sides: &mut [Side], places: &[Vec<usize>], round: Round) -> Result<Duration> {
    let start = Instant::now();
    let mut turns: Vec<_> = sides.iter_mut().zip(places).collect();
    fastrand::shuffle(&mut turns);
    for (side, places) in turns {
        let chosen = side
            .cases
            .iter_mut()
            .enumerate()
            .filter(|(at, case)| places.contains(at) && case.failure.is_none());
        let mut rivals: Vec<&mut Case> = chosen.map(|(_, case)| case).collect();
        if !rivals.is_empty() {
            side.harness.time(&mut rivals, round)?;
        }
    }
    Ok(start.elapsed())
}

fn end_round(sides: &[Side]) -> Result<()> {
    sides.iter().try_for_each(|side| side.harness.end_round())
}

/// A whole turn is taken again, so that its cases are still timed side by side.
fn repeat_disturbed_turns(
    sides: &mut [Side],
    turns: &[Places],
    round: Round,
    took: &mut [Duration],
    repeat_budget: &mut Duration,
) -> Result<()> {
    let mut disturbed: Vec<usize> = (0..turns.len()).collect();
    for repeats in 0.. {
        disturbed.retain(|&turn| is_disturbed(sides, &turns[turn]));
        if disturbed.is_empty() || repeats >= MOST_REPEATS && repeat_budget.is_zero() {
            break;
        }
        let start = Instant::now();
        for &turn in &disturbed {
            discard_round(sides, &turns[turn], round);
            took[turn] += time_each_side(sides, &turns[turn], round)?;
        }
        end_round(sides)?;
        *repeat_budget = repeat_budget.saturating_sub(start.elapsed());
    }
    Ok(())
}

/// Whether the last round was disturbed for any case of this turn that still runs.
fn is_disturbed(sides: &[Side], places: &Places) -> bool {
    let running = cases_at(sides, places)
        .into_iter()
        .flatten()
        .filter(|it| it.failure.is_none());
    running
        .filter_map(|case| case.rounds.last())
        .any(|timing| timing.is_disturbed)
}

fn discard_round(sides: &mut [Side], places: &Places, round: Round) {
    for (side, places) in sides.iter_mut().zip(places) {
        for &at in places {
            let case = &mut side.cases[at];
            case.rounds.retain(|timing| timing.round != round);
            // A round has at most one play whose iterations were timed one by one.
            case.iteration_times.truncate(case.rounds.len());
        }
    }
}

fn profile_iterations(sides: &mut [Side], catalog: &Catalog) -> Result<()> {
    for side in sides {
        for case in side.cases.iter_mut().filter(|case| case.failure.is_none()) {
            side.harness.profile_iterations(case, catalog)?;
        }
    }
    Ok(())
}
