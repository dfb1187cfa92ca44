//! Reads the times in one row.

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::ByteRecord;

use super::columns::{Column, Layout};
use super::header::Header;
use super::names::{DESPAWN_WORDS, SPAWN_WORDS, bare, is_among};
use super::reading::Reading;
use super::text::{NOT_UTF8, is_garbled, is_unclosed, trimmed};
use super::units::Unit;
use super::{EARLIER, Life, OPEN, number};

/// Every whole number up to here is exact in an `f64`.
const LAST_FRAME: f64 = 9e15;

/// What loggers write for a despawn that has not come: infinity, or the largest `int` or `float`.
const NEVER: [&str; 8] = [
    "inf",
    "+inf",
    "infinity",
    "+infinity",
    "∞",
    "2147483647",
    "3.402823E+38",
    "3.4028235E+38",
];
const HOW_TO_MARK_LIVE: &str = "For an object that is live to the end, leave it empty or write -1";

pub struct Row<'a> {
    pub record: &'a ByteRecord,
    pub header: &'a Header,
    pub reading: &'a Reading,
}

impl Row<'_> {
    /// What the row tells of an object's life, or `None` if it is empty or of another event.
    pub fn life(&self) -> Result<Option<Life>> {
        let Self { record, header, .. } = self;
        ensure!(
            !is_unclosed(record),
            "column {}: a quote is never closed",
            record.len()
        );
        let Some(last) = (0..record.len()).rfind(|&index| !record[index].trim_ascii().is_empty())
        else {
            return Ok(None);
        };
        ensure!(
            last < header.cells.len(),
            "column {}: the row has more cells than the header; is a separator part of a cell, as in 1,5?",
            last + 1
        );
        ensure!(
            !self.has_swallowed_rows(),
            "a stray quote makes one cell out of several rows"
        );
        ensure!(
            !record[0].trim_ascii().eq_ignore_ascii_case(b"total"),
            "column 1: this is a row of totals. Remove it"
        );
        for column in header.layout.columns() {
            ensure!(
                column.index < record.len(),
                "{}: the row ends before this cell. Remove the row if it was cut off, or else add \
                 its missing separators",
                column.place()
            );
        }
        match &header.layout {
            Layout::Lifetimes { spawn, despawn } => self.lifetime(spawn, despawn).map(Some),
            Layout::Events { time, event } => self.event(time, event),
        }
    }

    fn lifetime(&self, spawn_column: &Column, despawn_column: &Column) -> Result<Life> {
        let frame = |time| self.header.scale.frame(time);
        let spawn = self.time(spawn_column)?;
        match (spawn, self.despawn(despawn_column, spawn)?) {
            (Some(spawn), Some(despawn)) if despawn < spawn => bail!(
                "{}: the despawn, {despawn}, is before the spawn, {spawn}. {HOW_TO_MARK_LIVE}",
                despawn_column.place()
            ),
            (Some(spawn), despawn) => Ok(Life {
                spawn: frame(spawn),
                despawn: despawn.map_or(OPEN, frame),
            }),
            (None, Some(despawn)) if self.header.id.is_some() => Ok(Life {
                spawn: EARLIER,
                despawn: frame(despawn),
            }),
            (None, _) => bail!("{}: the cell is empty", spawn_column.place()),
        }
    }

    /// The time of the despawn, or `None` if the cell marks the object as live to the end.
    fn despawn(&self, column: &Column, spawn: Option<f64>) -> Result<Option<f64>> {
        let cell = self.cell(column);
        if NEVER
            .iter()
            .any(|mark| cell.eq_ignore_ascii_case(mark.as_bytes()))
        {
            return Ok(None);
        }
        let despawn = self.time(column)?;
        // In a log whose clock starts below 0, -1 can be a time.
        let is_a_mark = despawn == Some(-1.0) && spawn.is_some_and(|spawn| spawn > -1.0);
        Ok(despawn.filter(|_| !is_a_mark))
    }

    fn event(&self, time: &Column, event: &Column) -> Result<Option<Life>> {
        let cell = String::from_utf8_lossy(self.cell(event));
        ensure!(!is_garbled(&cell), "{}: {NOT_UTF8}", event.place());
        let (cell, named) = (trimmed(&cell), &self.reading.events);
        let word = bare(cell);
        let is_spawn = if named.is_empty() {
            let is_spawn = is_among(&word, SPAWN_WORDS);
            ensure!(
                is_spawn || is_among(&word, DESPAWN_WORDS),
                "{}: \"{cell:.40}\" is not known as a spawn or a despawn. Name the words for those \
                 with --events SPAWN,DESPAWN, which skips all other rows",
                event.place()
            );
            is_spawn
        } else {
            let is_it = |name: &String| name.trim().to_lowercase() == cell.to_lowercase();
            let Some(place) = named.iter().position(is_it) else {
                return Ok(None);
            };
            place == 0
        };
        let at = self
            .time(time)?
            .with_context(|| format!("{}: the cell is empty", time.place()))?;
        let frame = self.header.scale.frame(at);
        Ok(Some(if is_spawn {
            Life {
                spawn: frame,
                despawn: OPEN,
            }
        } else {
            Life {
                spawn: EARLIER,
                despawn: frame,
            }
        }))
    }

    pub fn cell(&self, column: &Column) -> &[u8] {
        self.record
            .get(column.index)
            .unwrap_or_default()
            .trim_ascii()
    }

    /// Whether a line inside a quoted cell has a number where a row has its first time.
    fn has_swallowed_rows(&self) -> bool {
        let Self { record, header, .. } = self;
        let is_row = |line: &[u8]| {
            let cells: Vec<&[u8]> = line.split(|&byte| byte == header.separator).collect();
            cells.len() >= header.cells.len()
                && trimmed(&String::from_utf8_lossy(
                    cells[header.layout.times()[0].index],
                ))
                .starts_with(|c: char| c.is_ascii_digit())
        };
        record.as_slice().contains(&b'\n')
            && record
                .iter()
                .any(|cell| cell.split(|&byte| byte == b'\n').skip(1).any(is_row))
    }

    fn time(&self, column: &Column) -> Result<Option<f64>> {
        let bytes = &self.record[column.index];
        // Nearly every cell is a short whole number, which is far below the last frame.
        if let Some(whole) = str::from_utf8(bytes)
            .ok()
            .and_then(|it| it.parse::<u32>().ok())
            && self.header.scale.frames < 1e6
        {
            return Ok(Some(whole.into()));
        }
        let cell = String::from_utf8_lossy(bytes);
        let cell = trimmed(&cell);
        if cell.is_empty() {
            return Ok(None);
        }
        self.number(cell).map(Some).map_err(|why| {
            let place = column.place();
            if is_garbled(cell) {
                anyhow!("{place}: {NOT_UTF8}")
            } else if cell == column.name {
                anyhow!("{place}: the header comes again. Remove this row, or split the file here")
            } else {
                anyhow!("{place}: \"{cell:.40}\" {why}")
            }
        })
    }

    fn number(&self, cell: &str) -> Result<f64, &'static str> {
        let Header {
            scale, separator, ..
        } = self.header;
        let time = match cell.parse::<i64>() {
            Ok(whole) => whole as f64,
            Err(_) => number::parse(cell, *separator, scale.unit, self.header.decimal)?,
        };
        if scale.unit == Unit::Frames && time.fract() != 0.0 {
            Err("is not a whole frame; if the times are in seconds, give --fps")
        } else if (time * scale.frames).abs() > LAST_FRAME {
            Err("is past frame 9e15, which is the limit")
        } else {
            Ok(time)
        }
    }
}
