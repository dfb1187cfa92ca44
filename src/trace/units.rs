//! Works out what a file's times are counted in.

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use super::columns::Column;
use super::names::{bare, is_among, words};
use super::reading::Reading;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Unit {
    Frames,
    H,
    Min,
    S,
    Ms,
    Us,
    Ns,
}

impl Unit {
    fn named(word: &str) -> Option<Self> {
        let names = [
            (Self::Frames, "frame frames framecount tick ticks step loop"),
            (Self::H, "h hr hrs hour hours"),
            (Self::Min, "min mins minute minutes"),
            (Self::S, "s sec secs second seconds"),
            (Self::Ms, "ms msec millis millisec millisecond milliseconds"),
            (Self::Us, "us µs μs usec micros microsecond microseconds"),
            (Self::Ns, "ns nsec nanos nanosecond nanoseconds"),
        ];
        names.into_iter().find(|(_, list)| is_among(word, list)).map(|(unit, _)| unit)
    }

    fn seconds(self) -> Option<f64> {
        match self {
            Self::Frames => None,
            Self::H => Some(3600.0),
            Self::Min => Some(60.0),
            Self::S => Some(1.0),
            Self::Ms => Some(1e-3),
            Self::Us => Some(1e-6),
            Self::Ns => Some(1e-9),
        }
    }
}

/// What a column's name says that its numbers are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Said {
    Unit(Unit),
    /// A time, in no stated unit: `spawn_time`.
    Time,
    /// Something that may be a unit: `spawn_beats`.
    Unknown,
    Nothing,
}

impl Said {
    /// What a suffix says by itself. It is `Unknown` if it does not speak of time, as `x` does not.
    pub fn by_suffix(suffix: &str) -> Self {
        let fillers = ["ed", "at", "on", "time", "stamp", "in"];
        match fillers.iter().fold(suffix, |rest, word| rest.strip_prefix(word).unwrap_or(rest)) {
            "" if matches!(suffix, "" | "ed") => Self::Nothing,
            "" | "t" => Self::Time,
            rest => Unit::named(rest).map_or(Self::Unknown, Self::Unit),
        }
    }

    /// What a whole name says. `suffix` is the part that follows its stem.
    pub fn by_name(name: &str, suffix: &str) -> Self {
        let words = words(name);
        let is_time = ["time", "stamp"].iter().any(|word| bare(name).contains(word))
            || words.iter().any(|word| is_among(word, "t at"));
        match (Self::by_suffix(suffix), words.iter().rev().find_map(|word| Unit::named(word))) {
            (Self::Unit(unit), _) | (_, Some(unit)) => Self::Unit(unit),
            (Self::Nothing, None) if is_time => Self::Time,
            (Self::Unknown, None) if words.last().is_some_and(|word| word.ends_with("time")) => {
                Self::Time
            }
            (said, None) => said,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Scale {
    pub unit: Unit,
    /// The frames in one unit.
    pub frames: f64,
}

impl Scale {
    pub fn of([first, second]: [&Column; 2], reading: &Reading) -> Result<Self> {
        let Column { name, said, .. } = if first.said == Said::Nothing { second } else { first };
        let fits = |column: &Column| match (column.said, reading.unit) {
            (Said::Unit(unit), Some(given)) => unit == given,
            (_, Some(_)) => true,
            (other, None) => [*said, Said::Nothing].contains(&other),
        };
        if let Some(odd) = [first, second].into_iter().find(|column| !fits(column)) {
            ensure!(reading.unit.is_none(), "{} names another unit than --unit does", odd.name);
            bail!("{} and {} have different units", first.name, second.name);
        }
        let unit = match (reading.unit, *said, reading.fps) {
            (Some(unit), ..) | (None, Said::Unit(unit), _) => unit,
            (None, Said::Unknown, _) => bail!(
                "the unit of {name} is not known. Give it with --unit: frames, h, min, s, ms, us or ns"
            ),
            (None, Said::Time, None) => bail!(
                "{name} does not say its unit. Give --fps N for seconds, --unit ms --fps N for \
                 milliseconds, or --unit frames"
            ),
            (None, _, Some(_)) => Unit::S,
            (None, Said::Nothing, None) => Unit::Frames,
        };
        match (unit.seconds(), reading.fps) {
            (None, None) => Ok(Self { unit, frames: 1.0 }),
            (Some(each), Some(fps)) => Ok(Self { unit, frames: fps * each }),
            (None, Some(_)) => {
                bail!("{name} is in frames, and --fps is for times in seconds; leave it out")
            }
            (Some(_), None) => bail!("{name} is a time, so give the frame rate with --fps"),
        }
    }

    /// The nearest frame, because a logged time is a frame's time with its last digits cut off.
    pub fn frame(self, time: f64) -> i64 {
        (time * self.frames).round() as i64
    }
}
