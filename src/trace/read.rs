//! Reads a trace from CSV, a row at a time.

use std::io::{self, Read};

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::columns::{self, Column, Unit};
use super::{Life, OPEN, Trace, number};

const MOST_ROWS: usize = 20_000_000;
const LONGEST_LINE: usize = 1 << 20;
/// The header must start within this many rows.
const MOST_TITLE_ROWS: usize = 100;
/// Every whole number up to here is exact in an `f64`.
const LAST_FRAME: f64 = 9e15;

/// What the user says about the file.
#[derive(Default)]
pub struct Reading {
    pub columns: Option<[String; 2]>,
    /// Set if the times are in seconds.
    pub fps: Option<f64>,
}

struct Header {
    separator: u8,
    /// Its place among the records.
    row: usize,
    width: usize,
    columns: [Column; 2],
}

pub fn read(file: impl Read, reading: &Reading) -> Result<Trace> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let mut text = Lines { inner: decoded.chain(&b"\n"[..]), after_return: false, length: 0 };
    let mut start = Vec::new();
    text.by_ref().take(LONGEST_LINE as u64 + 1).read_to_end(&mut start)?;
    let header = Header::find(&start, reading)?;
    let scale = header.frames_per_unit(reading)?;

    let mut reader = records(start.as_slice().chain(text), header.separator);
    let (mut record, mut lives) = (ByteRecord::new(), Vec::new());
    for _ in 0..=header.row {
        reader.read_byte_record(&mut record)?;
    }
    while reader.read_byte_record(&mut record)? {
        let life = header.life(&record, scale).map_err(|error| {
            let breaks = record.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
            anyhow!(
                "line {}, {error}",
                reader.position().line() - breaks - u64::from(!is_unclosed(&record))
            )
        })?;
        lives.extend(life);
        ensure!(lives.len() <= MOST_ROWS, "it has more than 20,000,000 rows, which is the limit");
    }
    Trace::new(lives)
}

fn records<R: Read>(text: R, separator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text)
}

/// A quote that is never closed takes in the rest of the file, down to the line break added there.
fn is_unclosed(record: &ByteRecord) -> bool {
    record.as_slice().ends_with(b"\n")
        && record.as_slice().iter().filter(|&&byte| byte == b'\n').count() > 1
}

impl Header {
    /// The first row that has both columns, under any of the usual separators.
    fn find(start: &[u8], reading: &Reading) -> Result<Self> {
        let mut found = Vec::new();
        for separator in *b",;\t|" {
            for (row, record) in
                records(start, separator).byte_records().take(MOST_TITLE_ROWS).enumerate()
            {
                let cells: Vec<String> =
                    record?.iter().map(|cell| String::from_utf8_lossy(cell).into()).collect();
                if let Some(columns) = columns::find(&cells, reading.columns.as_ref())? {
                    found.push(Self { separator, row, width: cells.len(), columns });
                    break;
                }
            }
        }
        let wanted = match &reading.columns {
            Some([spawn, despawn]) => format!("the columns {spawn} and {despawn}"),
            None => "a `spawn` column and a `despawn` or `destroy` column; name others with --columns A,B".into(),
        };
        let first_line = String::from_utf8_lossy(start)
            .lines()
            .find(|line| !line.trim().is_empty())
            .map(String::from);
        let first_line = first_line.context("it is empty")?;
        found
            .into_iter()
            .min_by_key(|header| header.row)
            .with_context(|| format!("no header has {wanted}. The file starts: {first_line:.80}"))
    }

    /// What to multiply a time by to get frames, or `None` if the times are frames already.
    fn frames_per_unit(&self, reading: &Reading) -> Result<Option<f64>> {
        let [spawn, despawn] = &self.columns;
        ensure!(spawn.index != despawn.index, "--columns names {} twice", spawn.name);
        let said = if spawn.unit == Unit::Unsaid { despawn } else { spawn };
        ensure!(
            [said.unit, Unit::Unsaid].contains(&despawn.unit),
            "{} and {} have different units",
            spawn.name,
            despawn.name
        );
        match (said.unit, reading.fps) {
            (Unit::Frames, Some(_)) => {
                bail!("{} is in frames, and --fps is for times in seconds; leave it out", said.name)
            }
            (Unit::Seconds(_), None) => {
                bail!("{} is a time, so give the frame rate with --fps", said.name)
            }
            (Unit::Seconds(each), Some(fps)) => Ok(Some(fps * each)),
            (_, fps) => Ok(fps),
        }
    }

    /// The object in a row, or `None` if the row is empty.
    fn life(&self, record: &ByteRecord, scale: Option<f64>) -> Result<Option<Life>> {
        ensure!(!is_unclosed(record), "column {}: a quote is never closed", record.len());
        let Some(last) = (0..record.len()).rfind(|&index| !record[index].trim_ascii().is_empty())
        else {
            return Ok(None);
        };
        ensure!(
            last < self.width,
            "column {}: the row has more cells than the header; is a separator part of a cell, as in 1,5?",
            last + 1
        );
        ensure!(
            !self.has_swallowed_rows(record),
            "a stray quote makes one cell out of several rows"
        );
        let place = |column: &Column| format!("column {} ({})", column.index + 1, column.name);
        let time = |column: &Column| {
            let cell = record.get(column.index).unwrap_or_default();
            self.time(cell, scale).map_err(|why| {
                anyhow!("{}: \"{:.40}\" {why}", place(column), String::from_utf8_lossy(cell).trim())
            })
        };
        let [spawn_column, despawn_column] = &self.columns;
        let spawn = time(spawn_column)?
            .with_context(|| format!("{}: the cell is empty", place(spawn_column)))?;
        let despawn = time(despawn_column)?;
        if let Some(despawn) = despawn.filter(|&despawn| despawn < spawn) {
            bail!(
                "{}: the despawn, {despawn}, is before the spawn, {spawn}",
                place(despawn_column)
            );
        }
        // The nearest frame, because a logged time is a frame's time with its last digits cut off.
        let frame = |time: f64| (time * scale.unwrap_or(1.0)).round() as i64;
        Ok(Some(Life {
            spawn: frame(spawn),
            despawn: despawn.map_or(OPEN, |time| frame(time).max(frame(spawn) + 1)),
        }))
    }

    /// Whether a line inside a quoted cell has a number where a row has its spawn.
    fn has_swallowed_rows(&self, record: &ByteRecord) -> bool {
        let is_row = |line: &[u8]| {
            let cells: Vec<&[u8]> = line.split(|&byte| byte == self.separator).collect();
            cells.len() >= self.width
                && matches!(self.time(cells[self.columns[0].index], Some(1.0)), Ok(Some(_)))
        };
        record.as_slice().contains(&b'\n')
            && record.iter().any(|cell| cell.split(|&byte| byte == b'\n').skip(1).any(is_row))
    }

    fn time(&self, cell: &[u8], scale: Option<f64>) -> Result<Option<f64>, &'static str> {
        let cell = String::from_utf8_lossy(cell);
        // A quote that follows a space is part of the cell, as far as CSV is concerned.
        let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '"');
        let time = match cell.parse::<i64>() {
            Ok(whole) => whole as f64,
            Err(_) if cell.is_empty() => return Ok(None),
            Err(_) => {
                let is_fine_grained = |column: &Column| matches!(column.unit, Unit::Seconds(..1.0));
                number::parse(
                    cell,
                    self.separator,
                    scale.is_none() || self.columns.iter().any(is_fine_grained),
                )?
            }
        };
        if scale.is_none() && time.fract() != 0.0 {
            Err("is not a whole frame; if the times are in seconds, give --fps")
        } else if (time * scale.unwrap_or(1.0)).abs() > LAST_FRAME {
            Err("is past frame 9e15, which is the limit")
        } else {
            Ok(Some(time))
        }
    }
}

/// Makes every line end in one `\n`, so that the CSV reader's line numbers are the editor's, and
/// refuses a line that would fill memory.
struct Lines<R> {
    inner: R,
    after_return: bool,
    length: usize,
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.inner.read(buffer)?, 0);
            for index in 0..count {
                let byte = buffer[index];
                let is_second_half =
                    std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n';
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                self.length = if buffer[kept] == b'\n' { 0 } else { self.length + 1 };
                kept += usize::from(!is_second_half);
            }
            if self.length > LONGEST_LINE {
                return Err(io::Error::other(
                    "a line is longer than 1 MiB, which is the limit; is this a CSV file?",
                ));
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}
