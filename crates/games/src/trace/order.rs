//! Finds where the rows' order shows the frame counter starting again.

use std::collections::HashSet;
use std::hash::Hash;

use super::labels::Labels;
use super::table::Table;
use super::{EARLIER, Life, LifeExt, OPEN};

/// A row may be written this many frames late.
const SLACK: i64 = 1;

/// The frame in which a row was written, if the row shows it.
type Clock = fn(&Life) -> Option<i64>;

const AT_SPAWN: Clock = |row| (row.spawn != EARLIER).then_some(row.spawn);
const AT_DESPAWN: Clock = |row| Some(row.despawn);
const AT_EVENT: Clock = |row| Some(row.latest());

/// The rows at which a new stretch of rising frames starts, or `None` if the rows have no order.
pub fn restarts(table: &Table) -> Option<Vec<usize>> {
    let rows = &table.rows;
    if steps(rows, AT_SPAWN).all(|(_, is_rise)| is_rise) {
        return Some(Vec::new());
    }
    let clocks: &[Clock] = match table.ids {
        None => &[AT_SPAWN, AT_DESPAWN],
        Some(_) if rows.iter().any(|row| row.spawn == EARLIER) => &[AT_EVENT],
        Some(_) => &[AT_SPAWN, AT_DESPAWN, AT_EVENT],
    };
    let falls_if_ordered = |&clock: &Clock| {
        let (mut rises, mut falls, mut has_risen, mut all_rise) = (0_usize, 0, false, true);
        for (_, is_rise) in steps(rows, clock) {
            *if is_rise { &mut rises } else { &mut falls } += 1;
            all_rise &= std::mem::replace(&mut has_risen, is_rise) || is_rise;
        }
        // Shuffled rows fall as often as they rise, and often twice running.
        (rises > 0 && rises >= 2 * falls || all_rise && has_risen).then_some((falls, clock))
    };
    let (_, clock) = clocks
        .iter()
        .filter_map(falls_if_ordered)
        .min_by_key(|(falls, _)| *falls)?;
    let falls: Vec<usize> = steps(rows, clock)
        .filter(|(_, is_rise)| !is_rise)
        .map(|(row, _)| row)
        .collect();
    // One or two restarts may fit the order of text by chance.
    (falls.len() < 3 || !is_sorted_as_text(table)).then_some(falls)
}

/// Whether the spawns run 10, 100, 11, as `sort` leaves them, in the file or within each kind.
fn is_sorted_as_text(table: &Table) -> bool {
    let mut sorted_by = table.kinds.iter().map(|kinds| &kinds.of_row);
    let sorted_by = sorted_by.find(|values| values.len() >= 2 * runs(values) && is_grouped(values));
    let text = |row: usize| table.rows[row].spawn.to_string();
    (1..table.rows.len()).all(|row| {
        sorted_by.is_some_and(|values| values[row] != values[row - 1]) || text(row - 1) <= text(row)
    })
}

fn runs<T: Eq>(values: &[T]) -> usize {
    values.chunk_by(T::eq).count()
}

/// Whether equal values stand together.
fn is_grouped<T: Eq + Hash>(values: &[T]) -> bool {
    let mut seen = HashSet::new();
    values.chunk_by(T::eq).all(|run| seen.insert(&run[0]))
}

/// Each row at which the clock moves, and whether it rises.
fn steps(rows: &[Life], clock: Clock) -> impl Iterator<Item = (usize, bool)> {
    let times = rows
        .iter()
        .enumerate()
        .filter_map(move |(index, row)| Some((index, clock(row)?)));
    let mut now: Option<i64> = None;
    // Some programs sort empty cells first.
    times
        .skip_while(|&(_, time)| time == OPEN)
        .filter_map(move |(index, time)| {
            if now.is_some_and(|now| (now - SLACK..=now).contains(&time)) {
                return None;
            }
            now.replace(time).map(|before| (index, time > before))
        })
}

/// How many of the restarts come from sorting the rows by kind or by id.
pub fn explained(table: &Table, restarts: &[usize]) -> usize {
    let by_kind = table
        .kinds
        .iter()
        .map(|kinds| explained_by(&kinds.of_row, restarts));
    let by_id = table
        .ids
        .iter()
        .map(|ids| explained_by(&ids.of_row, restarts));
    by_kind.chain(by_id).max().unwrap_or(0)
}

fn explained_by<T: Eq + Hash>(values: &[T], restarts: &[usize]) -> usize {
    // A value that changes all the time, as a serial number does, explains nothing.
    let is_sorted_by =
        runs(values) < values.len().min(3 * restarts.len() + 2) && is_grouped(values);
    restarts
        .iter()
        .filter(|&&row| is_sorted_by && values[row] != values[row - 1])
        .count()
}

/// Numbers the stretches from 1, as a column would.
pub fn numbered(restarts: &[usize], rows: usize) -> Labels {
    let mut labels = Labels::new("play");
    for (index, &end) in restarts.iter().chain([&rows]).enumerate() {
        labels.values.push((index + 1).to_string());
        labels.of_row.resize(end, index as u32);
    }
    labels
}
