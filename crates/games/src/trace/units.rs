//! Works out what a file's times are counted in.

use clap::ValueEnum;

use super::names::{bare, is_among, words};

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
        names
            .into_iter()
            .find(|(_, list)| is_among(word, list))
            .map(|(unit, _)| unit)
    }

    pub fn seconds(self) -> Option<f64> {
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
        match fillers
            .iter()
            .fold(suffix, |rest, word| rest.strip_prefix(word).unwrap_or(rest))
        {
            "" if matches!(suffix, "" | "ed") => Self::Nothing,
            "" | "t" => Self::Time,
            rest => Unit::named(rest).map_or(Self::Unknown, Self::Unit),
        }
    }

    /// What a whole name says. `suffix` is the part that follows its stem.
    pub fn by_name(name: &str, suffix: &str) -> Self {
        let words = words(name);
        let is_time = ["time", "stamp"]
            .iter()
            .any(|word| bare(name).contains(word))
            || words.iter().any(|word| is_among(word, "t at"));
        match (
            Self::by_suffix(suffix),
            words.iter().rev().find_map(|word| Unit::named(word)),
        ) {
            (Self::Unit(unit), _) | (_, Some(unit)) => Self::Unit(unit),
            (Self::Nothing, None) if is_time => Self::Time,
            (Self::Unknown, None) if words.last().is_some_and(|word| word.ends_with("time")) => {
                Self::Time
            }
            (said, None) => said,
        }
    }
}
