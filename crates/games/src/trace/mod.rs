//! Object lifetimes logged from a game: reading them, and the facts that need no measuring.

mod columns;
mod header;
mod labels;
mod names;
mod number;
mod order;
mod pairing;
mod read;
mod reading;
mod row;
mod scale;
mod table;
mod text;
mod units;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::{Result, ensure};
use patternbench_results::game::{Life, Shortfall, TraceFacts};
use patternbench_text::format::number;
pub use read::{Group, read};
pub use reading::Reading;

use crate::Frames;

/// What can be replayed. `--summary` is limited only by the rows that can be read.
const MOST_REPLAYED_ROWS: usize = 2_000_000;
/// Over nine hours at 60 frames a second.
const MOST_REPLAYED_FRAMES: u64 = 2_000_000;
/// The sum of all lifetimes, which is what one replay has to move.
const MOST_UPDATES: u128 = 1_000_000_000;

/// The most groups that a file may be divided into.
const MOST_GROUPS: usize = 1000;

/// The most points that the chart of live objects needs.
const CURVE_POINTS: u64 = 400;

#[derive(Debug, PartialEq)]
pub struct Trace {
    /// Sorted, so that the order of rows cannot matter. Never empty.
    lives: Vec<Life>,
    /// The first frame in which nothing is live any more.
    end: i64,
    live_at_end: u64,
}

/// The despawn of an object that is live to the end, until the end is known.
const OPEN: i64 = i64::MAX;
/// The spawn in a row that tells only of a despawn, until the rows are paired.
const EARLIER: i64 = i64::MIN;

trait LifeExt {
    fn is_brief(&self) -> bool;
    /// The last frame that a row names.
    fn latest(&self) -> i64;
}

impl LifeExt for Life {
    fn is_brief(&self) -> bool {
        self.spawn == self.despawn
    }

    fn latest(&self) -> i64 {
        if self.despawn == OPEN {
            self.spawn
        } else {
            self.despawn
        }
    }
}

impl Trace {
    fn new(mut lives: Vec<Life>) -> Self {
        lives
            .iter_mut()
            .filter(|life| life.is_brief())
            .for_each(|life| life.despawn += 1);
        let last_needed = |life: &Life| {
            if life.despawn == OPEN {
                life.spawn + 1
            } else {
                life.despawn
            }
        };
        let (end, mut live_at_end) = (lives.iter().map(last_needed).max().unwrap_or(0), 0);
        for life in lives.iter_mut().filter(|life| life.despawn == OPEN) {
            life.despawn = end;
            live_at_end += 1;
        }
        lives.sort_unstable();
        Self {
            lives,
            end,
            live_at_end,
        }
    }

    /// Everything but the shortfalls, which only a report needs.
    pub fn facts(&self, file: &str) -> TraceFacts {
        let first_frame = self.lives[0].spawn;
        let frames = self.end.abs_diff(first_frame);
        let step = frames.div_ceil(CURVE_POINTS);
        let mut despawns: Vec<i64> = self.lives.iter().map(|life| life.despawn).collect();
        despawns.sort_unstable();

        // The count can only rise at a spawn, so spawns and the starts of steps are all that count.
        let mut most_live: Vec<u64> = (0..frames.div_ceil(step))
            .map(|index| first_frame + (index * step) as i64)
            .map(|at| {
                (self.lives.partition_point(|life| life.spawn <= at)
                    - despawns.partition_point(|&end| end <= at)) as u64
            })
            .collect();
        let (mut gone, mut peak_live, mut peak_at) = (0, 0, first_frame);
        for (index, life) in self.lives.iter().enumerate() {
            gone += despawns[gone..]
                .iter()
                .take_while(|&&despawn| despawn <= life.spawn)
                .count();
            let live = (index + 1 - gone) as u64;
            if live > peak_live {
                (peak_live, peak_at) = (live, life.spawn);
            }
            let most = &mut most_live[(life.spawn.abs_diff(first_frame) / step) as usize];
            *most = live.max(*most);
        }
        TraceFacts {
            file: file.into(),
            spawns: self.lives.len() as u64,
            peak_live,
            peak_at,
            live_at_end: self.live_at_end,
            first_frame,
            frames: Frames(frames),
            step: Frames(step),
            most_live,
            shortfalls: Vec::new(),
            group: None,
            others: Vec::new(),
        }
    }

    /// What a fixed pool would drop at a range of capacities, from `peak_live` down.
    pub fn shortfalls(&self, peak_live: u64) -> Vec<Shortfall> {
        let mut capacities: Vec<u64> = [100, 95, 90, 75, 50, 25]
            .map(|percent| (peak_live * percent / 100).max(1))
            .into();
        capacities.dedup();
        capacities
            .into_iter()
            .map(|capacity| Shortfall {
                capacity,
                dropped: self.dropped_at(capacity),
            })
            .collect()
    }

    /// A dropped shot takes no slot, so this is a simulation and not a count above a line.
    fn dropped_at(&self, capacity: u64) -> u64 {
        let (mut taken_until, mut dropped) = (BinaryHeap::new(), 0);
        for life in &self.lives {
            while taken_until
                .peek()
                .is_some_and(|&Reverse(despawn)| despawn <= life.spawn)
            {
                taken_until.pop();
            }
            if (taken_until.len() as u64) < capacity {
                taken_until.push(Reverse(life.despawn));
            } else {
                dropped += 1;
            }
        }
        dropped
    }

    pub fn into_lives(self) -> Vec<Life> {
        self.lives
    }

    pub fn ensure_replayable(&self) -> Result<()> {
        let updates: u128 = self
            .lives
            .iter()
            .map(|life| u128::from(life.despawn.abs_diff(life.spawn)))
            .sum();
        for (what, found, most) in [
            ("rows", self.lives.len() as f64, MOST_REPLAYED_ROWS as f64),
            (
                "frames from first to last",
                self.end.abs_diff(self.lives[0].spawn) as f64,
                MOST_REPLAYED_FRAMES as f64,
            ),
            ("frames of life in all", updates as f64, MOST_UPDATES as f64),
        ] {
            ensure!(
                found <= most,
                "the trace has {} {what}, and at most {} can be replayed. Cut out a shorter part, or use --summary",
                number(found),
                number(most)
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
