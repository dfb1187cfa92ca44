//! Finds how each bench is best timed, and times it.

use std::time::Duration;

use anyhow::Result;

use super::program::{Program, trouble};
use super::samples::{self, Samples};
use crate::results::{Case, Round};

/// A bench whose brief round takes longer than this is timed criterion's quick way.
const LONGEST_BRIEF_ROUND: Duration = Duration::from_millis(500);
/// Benches share a process until they take this many times as long as it does to start. More would
/// put a bench further from its turn on the other side.
const WORK_PER_START_UP: u32 = 4;
/// About what criterion takes to warm a bench up and to analyse its samples.
const AROUND_SAMPLES: Duration = Duration::from_millis(3);
/// Of the ids in one command line. Windows allows 32,767 characters, and escapes add some.
const MOST_CHARACTERS: usize = 12_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// Ten samples in 6 ms, and the fewest resamples that criterion takes without a warning.
    Brief,
    /// For a bench that is slow, or whose group sets times of its own, which win over ours.
    /// criterion then stops at the first pair of samples after 0.1 s.
    Quick,
}

impl Mode {
    fn options(self) -> &'static str {
        match self {
            Self::Brief => {
                "--noplot --warm-up-time 0.001 --measurement-time 0.006 --sample-size 10 --nresamples 1001"
            }
            Self::Quick => "--noplot --quick --significance-level 0.99 --nresamples 1001",
        }
    }
}

/// What a bench's first run showed.
#[derive(Clone, Copy)]
pub struct Pace {
    pub mode: Mode,
    pub iteration: Duration,
    round: Duration,
}

impl Pace {
    fn of(mode: Mode, samples: &Samples) -> Self {
        Self { mode, iteration: samples.iteration(), round: samples.total() + AROUND_SAMPLES }
    }
}

/// Runs benches once, given in criterion's order. Each gets its pace, or why it cannot be timed.
pub fn try_out(program: &Program, names: &[&str]) -> Result<Vec<Result<Pace, String>>> {
    let mut paces = Vec::new();
    while paces.len() < names.len() {
        let left = &names[paces.len()..];
        let some = &left[..fitting(left.iter().copied())];
        let patience = LONGEST_BRIEF_ROUND + 2 * program.start_up;
        let ended = program.time(Mode::Brief.options(), some, patience)?;
        if samples::other_unit(&ended.read("stdout")).is_some() {
            for name in some {
                paces.push(try_alone(program, name, &[Mode::Quick])?);
            }
            continue;
        }
        let found = samples::read(&ended.folder.path().join("home"))?;
        for name in some {
            let Some(samples) = found.get(*name) else {
                // The process ended in this one.
                paces.push(try_alone(program, name, &[Mode::Quick, Mode::Brief])?);
                break;
            };
            // What `iter_custom` reports need not be what it took, which was within our patience.
            let is_slow = (LONGEST_BRIEF_ROUND..2 * patience).contains(&samples.total());
            let quick = is_slow.then(|| try_alone(program, name, &[Mode::Quick])).transpose()?;
            paces.push(Ok(quick.and_then(Result::ok).unwrap_or(Pace::of(Mode::Brief, samples))));
        }
    }
    Ok(paces)
}

/// Takes the first of `modes` that gives samples.
fn try_alone(program: &Program, name: &str, modes: &[Mode]) -> Result<Result<Pace, String>> {
    for &mode in modes {
        let ended = program.time(mode.options(), &[name], program.setup.timeout)?;
        let unit = samples::other_unit(&ended.read("stdout"))
            .map(|unit| format!("it measures {unit}, and not time; leave it out with a filter"));
        if let Some(reason) = trouble(&ended).or(unit) {
            return Ok(Err(reason));
        }
        if let Some(samples) = samples::read(&ended.folder.path().join("home"))?.get(name) {
            return Ok(Ok(Pace::of(mode, samples)));
        }
    }
    Ok(Err(NO_SAMPLES.into()))
}

/// How many of the first of `names` fit in one command line. It is never none.
fn fitting<'a>(names: impl Iterator<Item = &'a str>) -> usize {
    let mut length = 0;
    let fits = |name: &&str| {
        length += name.len() + 1;
        length <= MOST_CHARACTERS
    };
    names.take_while(fits).count().max(1)
}

/// How many of the first of `benches` are timed in one process.
pub fn sharing(start_up: Duration, benches: &[(&str, Pace)]) -> usize {
    let mut work = Duration::ZERO;
    let is_wanted = |(_, pace): &&(&str, Pace)| {
        work += pace.round;
        work - pace.round < start_up * WORK_PER_START_UP
    };
    fitting(benches.iter().take_while(is_wanted).map(|(name, _)| *name))
}

/// Adds a round to each case, from one process if it can.
pub fn time(
    program: &Program,
    mode: Mode,
    cases: &mut [(&str, &mut Case)],
    round: Round,
) -> Result<()> {
    let names: Vec<&str> = cases.iter().map(|it| it.0).collect();
    let ended = program.time(mode.options(), &names, program.setup.timeout)?;
    let found = samples::read(&ended.folder.path().join("home"))?;
    for one in cases.chunks_mut(1) {
        match found.get(one[0].0) {
            Some(samples) => one[0].1.rounds.push(samples.timing(round)),
            None if names.len() == 1 => one[0].1.fail(trouble(&ended).unwrap_or(NO_SAMPLES.into())),
            None => time(program, mode, one, round)?,
        }
    }
    Ok(())
}

const NO_SAMPLES: &str = "criterion left no samples of it";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn benches_share_a_process_only_to_pay_for_its_start() {
        let sharing = |start_up: u64, round: u64, name: &str| {
            let round = Duration::from_millis(round);
            let benches = vec![(name, Pace { mode: Mode::Brief, iteration: round, round }); 1000];
            sharing(Duration::from_millis(start_up), &benches)
        };
        assert_eq!(sharing(2, 10, "a"), 1);
        assert_eq!(sharing(250, 10, "a"), 100);
        assert_eq!(sharing(250, 2000, "a"), 1);
        assert_eq!(sharing(9000, 10, &"a".repeat(999)), 12);
    }
}
