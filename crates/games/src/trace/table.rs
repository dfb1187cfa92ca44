//! Reads a file's rows, one at a time, and keeps what is needed of each.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::io::Read;

use anyhow::{Result, anyhow, bail, ensure};
use csv::ByteRecord;

use super::columns::{Column, Layout};
use super::header::Header;
use super::labels::Labels;
use super::reading::Reading;
use super::row::Row;
use super::text::{LONGEST_LINE, NOT_UTF8, is_garbled, records};
use super::{EARLIER, Life, LifeExt, MOST_GROUPS, OPEN, names, text};

const MOST_ROWS: usize = 20_000_000;
/// A column with more values than this labels neither plays nor kinds.
const MOST_HINTED_VALUES: usize = 100_000;

/// The rows in the file's order. A row of one event is a life with only one end.
pub struct Table {
    pub rows: Vec<Life>,
    pub ids: Option<Ids>,
    /// The columns of `--by`.
    pub by: Vec<Labels>,
    /// Other columns whose names speak of plays.
    pub plays: Vec<Labels>,
    /// Other columns whose names speak of kinds of object.
    pub kinds: Vec<Labels>,
}

pub struct Ids {
    pub name: String,
    /// Whether the file has an event column, so that it cannot be read without its ids.
    pub are_needed: bool,
    /// A hash of each row's id, so that a long id takes no more memory than a short one.
    pub of_row: Vec<u64>,
    pub lines: Vec<u64>,
}

impl Table {
    pub fn read(file: impl Read, reading: &Reading) -> Result<Self> {
        let (mut text, mut start) = (text::lines(file), Vec::new());
        text.by_ref()
            .take(LONGEST_LINE as u64 + 1)
            .read_to_end(&mut start)?;
        let header = &Header::find(&start, reading)?;
        let labelled = |columns: Vec<Column>| -> Vec<_> {
            columns
                .into_iter()
                .map(|column| (Labels::new(&column.name), column))
                .collect()
        };
        let mut by = labelled(header.by.clone());
        let mut hints = [names::is_play, names::is_kind].map(|test| labelled(header.others(test)));
        let mut ids = header.id.as_ref().map(|column| Ids {
            name: column.name.clone(),
            are_needed: matches!(header.layout, Layout::Events { .. }),
            of_row: Vec::new(),
            lines: Vec::new(),
        });

        let mut reader = records(start.as_slice().chain(text), header.separator);
        let (mut record, mut rows, mut last) = (ByteRecord::new(), Vec::new(), (0, 0));
        for _ in 0..=header.row {
            reader.read_byte_record(&mut record)?;
        }
        while reader.read_byte_record(&mut record)? {
            let line = text::first_line(&record, reader.position().line());
            let row = Row {
                record: &record,
                header,
                reading,
            };
            let life = row
                .life()
                .map_err(|error| anyhow!("line {line}, {error}"))?;
            last = (line, if life.is_some() { record.len() } else { 0 });
            let Some(life) = life else { continue };
            ensure!(
                rows.len() < MOST_ROWS,
                "it has more than 20,000,000 rows, which is the limit"
            );
            rows.push(life);
            if let Some((ids, column)) = ids.as_mut().zip(header.id.as_ref()) {
                ensure!(
                    !row.cell(column).is_empty() || !ids.are_needed && life.spawn != EARLIER,
                    "line {line}, {}: the cell is empty",
                    column.place()
                );
                ids.push(row.cell(column), line);
            }
            for (labels, column) in &mut by {
                labels.push(row.cell(column));
                let place = || format!("line {line}, {}", column.place());
                ensure!(
                    !is_garbled(labels.value(rows.len() as u32 - 1)),
                    "{}: {NOT_UTF8}",
                    place()
                );
                ensure!(
                    labels.values.len() <= MOST_GROUPS,
                    "{}: --by takes at most 1,000 values, and this is one more",
                    place()
                );
            }
            for columns in &mut hints {
                columns.retain_mut(|(labels, column)| {
                    labels.push(row.cell(column));
                    labels.values.len() <= MOST_HINTED_VALUES
                });
            }
        }
        if reader.get_ref().get_ref().1.ends_inside_a_line() && looks_cut(&rows, last.1, header) {
            bail!(
                "line {}: the file ends inside this row, which looks cut off. Remove the row, or \
                 end it with a line break if it is whole",
                last.0
            );
        }
        let bare = |columns: Vec<(Labels, Column)>| columns.into_iter().map(|it| it.0).collect();
        let [plays, kinds] = hints.map(bare);
        let mut table = Self {
            rows,
            ids,
            by: bare(by),
            plays,
            kinds,
        };
        table.ensure_filled(reading)?;
        table.label_despawns();
        Ok(table)
    }

    /// A mistyped word in `--events` would skip every despawn.
    fn ensure_filled(&self, reading: &Reading) -> Result<()> {
        if let Some((spawn, despawns)) = reading.events.split_first() {
            let has = |test: fn(&Life) -> bool| self.rows.iter().any(test);
            ensure!(
                has(|row| row.despawn == OPEN),
                "no row has the event {spawn}"
            );
            ensure!(
                has(|row| row.spawn == EARLIER),
                "no row has the event {}",
                despawns.join(" or ")
            );
        }
        ensure!(!self.rows.is_empty(), "it has a header but no rows");
        Ok(())
    }

    /// Logs often say what an object is only when it spawns. Its despawn then takes that value.
    fn label_despawns(&mut self) {
        let Some(ids) = &self.ids else { return };
        for Labels { values, of_row, .. } in self.by.iter_mut().chain(&mut self.plays) {
            let Some(empty) = values.iter().position(String::is_empty) else {
                continue;
            };
            let mut latest = HashMap::new();
            for ((row, id), label) in self.rows.iter().zip(&ids.of_row).zip(of_row) {
                if row.despawn == OPEN {
                    latest.insert(id, *label);
                } else if let Some(known) = latest.remove(id).filter(|_| *label == empty as u32) {
                    *label = known;
                }
            }
        }
    }
}

impl Ids {
    fn push(&mut self, id: &[u8], line: u64) {
        let mut hasher = DefaultHasher::new();
        // Rows with no id are all different objects.
        if id.is_empty() {
            hasher.write_u64(line)
        } else {
            hasher.write(id)
        }
        self.of_row.push(hasher.finish());
        self.lines.push(line);
    }
}

/// Whether a last row of so many cells lacks some, or lacks digits of the time that ends it.
/// Lost digits show as a steep fall in a column that has only risen.
fn looks_cut(rows: &[Life], cells: usize, header: &Header) -> bool {
    let Some((last, earlier)) = rows.split_last().filter(|_| cells > 0) else {
        return false;
    };
    let time: fn(&Life) -> i64 = match header.layout.times().map(|time| time.index + 1 == cells) {
        _ if cells < header.cells.len() => return true,
        [true, true] => Life::latest,
        [true, false] => |row| row.spawn,
        [false, true] => |row| row.despawn,
        [false, false] => return false,
    };
    let mut times = earlier
        .iter()
        .map(time)
        .filter(|time| ![EARLIER, OPEN].contains(time));
    times.clone().is_sorted()
        && times
            .next_back()
            .is_some_and(|before| (1..=before / 5).contains(&time(last)))
}
