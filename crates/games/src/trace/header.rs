//! Finds the header, and with it how every row is to be read.

use anyhow::{Context, Result, bail, ensure};

use super::columns::{Column, Layout};
use super::reading::{Decimal, Reading};
use super::scale::Scale;
use super::text::{NOT_UTF8, is_garbled, records, trimmed};
use super::units::Unit;
use super::{columns, names, number};

/// The rows that may stand above the header.
const MOST_TITLE_ROWS: usize = 100;

pub struct Header {
    pub separator: u8,
    /// Its place among the records.
    pub row: usize,
    pub cells: Vec<String>,
    pub layout: Layout,
    pub scale: Scale,
    pub decimal: Option<Decimal>,
    pub id: Option<Column>,
    /// The columns of `--by`.
    pub by: Vec<Column>,
}

impl Header {
    /// The first row that has the columns, under any of the usual separators.
    pub fn find(start: &[u8], reading: &Reading) -> Result<Self> {
        let mut found = Vec::new();
        for separator in *b",;\t|" {
            for (row, record) in records(start, separator)
                .byte_records()
                .take(MOST_TITLE_ROWS + 1)
                .enumerate()
            {
                let cells: Vec<String> = record?
                    .iter()
                    .map(|cell| String::from_utf8_lossy(cell).into())
                    .collect();
                match Layout::find(&cells, reading) {
                    Ok(None) => continue,
                    Ok(Some(layout)) => found.push((separator, row, cells, layout)),
                    Err(error) if is_garbled(&error.to_string()) => bail!(NOT_UTF8),
                    Err(error) => return Err(error),
                }
                break;
            }
        }
        let found = found.into_iter().min_by_key(|(_, row, ..)| *row);
        let (separator, row, cells, layout) = found.with_context(|| missing(start, reading))?;

        let [first, second] = layout.columns();
        ensure!(
            !is_garbled(&first.name) && !is_garbled(&second.name),
            NOT_UTF8
        );
        ensure!(
            first.index != second.index,
            "--columns names {} twice",
            first.name
        );
        let is_events = matches!(layout, Layout::Events { .. });
        ensure!(
            reading.events.is_empty() || is_events && reading.events.len() > 1,
            "--events takes the word for a spawn, then those for a despawn, in a log with an event column"
        );
        let id = id(&cells, is_events, reading)?;
        let by = reading
            .groupings()
            .map(|(name, _)| wanted(&cells, "--by", name));
        let by = by.collect::<Result<_>>()?;
        let scale = Scale::of(layout.times(), reading)?;
        let mut header = Self {
            separator,
            row,
            cells,
            layout,
            scale,
            decimal: None,
            id,
            by,
        };
        header.decimal = reading.decimal.or_else(|| header.shown_decimal(start));
        Ok(header)
    }

    /// The decimal mark that the first times agree on, for units in which `1.234` may be either.
    fn shown_decimal(&self, start: &[u8]) -> Option<Decimal> {
        const ROWS: usize = 1000;
        let rows = records(start, self.separator)
            .into_byte_records()
            .skip(self.row + 1)
            .take(ROWS);
        let marks = rows.flatten().flat_map(|row| {
            let cell = |column: &Column| str::from_utf8(row.get(column.index)?).ok();
            self.layout
                .times()
                .map(|column| number::shown_decimal(trimmed(cell(column)?)))
        });
        let mut marks = marks.flatten();
        let first = marks
            .next()
            .filter(|_| matches!(self.scale.unit, Unit::Ms | Unit::Us | Unit::Ns))?;
        marks.all(|mark| mark == first).then_some(first)
    }

    /// The other columns whose names pass a test.
    pub fn others(&self, test: fn(&str) -> bool) -> Vec<Column> {
        let taken = || self.layout.columns().into_iter().chain(&self.by);
        let mut found = columns::best(&self.cells, |name| test(name).then_some(0));
        found.retain(|column| taken().all(|other| other.index != column.index));
        found
    }
}

fn id(cells: &[String], is_events: bool, reading: &Reading) -> Result<Option<Column>> {
    let mut found = match reading.id.as_deref() {
        None => columns::best(cells, names::id_rank),
        Some(name) if name.eq_ignore_ascii_case("none") => Vec::new(),
        Some(name) => vec![wanted(cells, "--id", name)?],
    };
    ensure!(
        found.iter().all(|column| !is_garbled(&column.name)),
        NOT_UTF8
    );
    ensure!(
        found.len() == 1 || !is_events,
        "a log of events needs one column that tells its objects apart; name it with --id COLUMN"
    );
    Ok(found.pop().filter(|_| found.is_empty()))
}

fn wanted(cells: &[String], option: &str, name: &str) -> Result<Column> {
    let (found, header) = (columns::named(cells, name)?, cells.join(", "));
    ensure!(
        !is_garbled(found.as_ref().map_or(&header, |column| &column.name)),
        NOT_UTF8
    );
    found.with_context(|| format!("{option} names {name}, but the columns are {header:.200}"))
}

/// Why no header was found.
fn missing(start: &[u8], reading: &Reading) -> String {
    let text = String::from_utf8_lossy(start);
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let Some(first) = lines.clone().next() else {
        return "it is empty".into();
    };
    let wanted = match &reading.columns {
        Some([a, b]) => format!("the columns {a} and {b}"),
        None => "the columns `spawn` and `despawn`, or `frame`, `id` and `event`; name others with --columns A,B".into(),
    };
    if lines.by_ref().take(MOST_TITLE_ROWS + 1).any(is_garbled) {
        format!("{NOT_UTF8}. As it is, no header has {wanted}")
    } else {
        format!(
            "no header has {wanted}. Up to {MOST_TITLE_ROWS} rows may stand above it. The file starts: {first:.80}"
        )
    }
}
