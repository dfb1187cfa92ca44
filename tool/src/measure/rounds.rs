//! The one scheduler of timing.
//!
//! A round goes through every comparison, so that a slow spell of the machine touches one round of
//! each. Within a comparison the sides run one straight after the other, in random order.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::side::{Progress, Side, Step};
use crate::analysis::{BATCH, LOOKS, needs_more_rounds};
use crate::results::{Case, Catalog, ComparisonId, Round};

/// Whether a case of the side with this index is timed in the next batch, given the comparison's
/// cases on every side.
type GoesOn<'a> = Box<dyn Fn(&[Vec<&Case>], usize, &Case) -> bool + 'a>;

pub struct Schedule<'a> {
    /// The rounds of each batch.
    pub batches: Vec<u64>,
    pub goes_on: GoesOn<'a>,
    /// A comparison gets no second, third or fourth batch that would take longer than this a case.
    dearest: [Duration; 3],
    /// In the first batch, the workloads here that ask for it are also timed frame by frame.
    pub frames_of: Option<&'a Catalog>,
}

/// One comparison: the places of its cases on each side.
struct Group {
    places: Vec<Vec<usize>>,
    /// What a round of one case took in the last batch.
    round_takes: Duration,
}

impl<'a> Schedule<'a> {
    pub fn new(
        batches: Vec<u64>,
        goes_on: impl Fn(&[Vec<&Case>], usize, &Case) -> bool + 'a,
    ) -> Self {
        Self { batches, goes_on: Box::new(goes_on), dearest: [Duration::MAX; 3], frames_of: None }
    }

    /// For a report: a few rounds, and more where a statement would rest on an undecided pair.
    pub fn for_a_report(catalog: &'a Catalog) -> Self {
        let goes_on = |sides: &[Vec<&Case>], side: usize, case: &Case| {
            case.rounds.is_empty() || needs_more_rounds(catalog, &sides[side], case)
        };
        // Benches have no pairs to decide, and one look of seven would span all of its rounds.
        let batches = if catalog.benches_of.is_some() { vec![BATCH] } else { LOOKS.into() };
        Self {
            dearest: [2000, 200, 200].map(Duration::from_millis),
            frames_of: Some(catalog),
            ..Self::new(batches, goes_on)
        }
    }

    pub fn run(&self, sides: &mut [Side], progress: Progress) -> Result<()> {
        let (mut groups, mut first) = (groups(sides), 0);
        for (&rounds, dearest) in
            self.batches.iter().zip([Duration::MAX].into_iter().chain(self.dearest))
        {
            let mut chosen: Vec<(Vec<Vec<usize>>, &mut Group)> =
                groups.iter_mut().map(|group| (self.choose(sides, group), group)).collect();
            chosen.retain(|(places, group)| {
                places.iter().any(|side| !side.is_empty())
                    && group.round_takes * rounds as u32 <= dearest
            });
            chosen.iter_mut().for_each(|(_, group)| group.round_takes = Duration::ZERO);
            let share = 1.0 / (rounds as usize * chosen.len()) as f64;
            for round in (first..first + rounds).map(Round) {
                for (places, group) in &mut chosen {
                    let start = Instant::now();
                    time_each_side(sides, places, round)?;
                    group.round_takes +=
                        start.elapsed() / (rounds as usize * places.concat().len()) as u32;
                    progress(Step::Time(round), share);
                }
                self.frames_of
                    .filter(|_| first == 0)
                    .map_or(Ok(()), |catalog| time_frames(sides, catalog))?;
            }
            first += rounds;
        }
        Ok(())
    }

    fn choose(&self, sides: &[Side], group: &Group) -> Vec<Vec<usize>> {
        let cases: Vec<Vec<&Case>> = sides
            .iter()
            .zip(&group.places)
            .map(|(side, places)| places.iter().map(|&at| &side.cases[at]).collect())
            .collect();
        let of_side = |(side, places): (usize, &Vec<usize>)| {
            let goes_on = |&at: &usize| {
                sides[side].cases[at].failure.is_none()
                    && (self.goes_on)(&cases, side, &sides[side].cases[at])
            };
            places.iter().copied().filter(goes_on).collect()
        };
        group.places.iter().enumerate().map(of_side).collect()
    }
}

fn groups(sides: &[Side]) -> Vec<Group> {
    let (mut groups, mut known) = (Vec::new(), HashMap::<ComparisonId, usize>::new());
    for (side, Side { cases, .. }) in sides.iter().enumerate() {
        for (at, case) in cases.iter().enumerate() {
            let group = *known.entry(case.id.comparison()).or_insert(groups.len());
            groups.resize_with(known.len(), || Group {
                places: vec![Vec::new(); sides.len()],
                round_takes: Duration::ZERO,
            });
            groups[group].places[side].push(at);
        }
    }
    groups
}

fn time_each_side(sides: &mut [Side], places: &[Vec<usize>], round: Round) -> Result<()> {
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
            side.target.time(&mut rivals, round)?;
        }
    }
    Ok(())
}

fn time_frames(sides: &mut [Side], catalog: &Catalog) -> Result<()> {
    for side in sides {
        for case in side.cases.iter_mut().filter(|case| case.failure.is_none()) {
            if let Some(frames) = catalog.workload(&case.id).and_then(|it| it.profiled_frames) {
                side.target.time_frames(case, frames)?;
            }
        }
    }
    Ok(())
}
