//! Turns a file's times into frames.

use anyhow::{Result, bail, ensure};

use super::columns::Column;
use super::reading::Reading;
use super::units::{Said, Unit};

#[derive(Clone, Copy)]
pub struct Scale {
    pub unit: Unit,
    /// The frames in one unit.
    pub frames: f64,
}

impl Scale {
    pub fn of([first, second]: [&Column; 2], reading: &Reading) -> Result<Self> {
        let Column { name, said, .. } = if first.said == Said::Nothing {
            second
        } else {
            first
        };
        let fits = |column: &Column| match (column.said, reading.unit) {
            (Said::Unit(unit), Some(given)) => unit == given,
            (_, Some(_)) => true,
            (other, None) => [*said, Said::Nothing].contains(&other),
        };
        if let Some(odd) = [first, second].into_iter().find(|column| !fits(column)) {
            ensure!(
                reading.unit.is_none(),
                "{} names another unit than --unit does",
                odd.name
            );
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
            (Some(each), Some(fps)) => Ok(Self {
                unit,
                frames: fps * each,
            }),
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
