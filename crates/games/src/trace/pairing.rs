//! Joins the rows that tell of one object into its life.

use anyhow::{Result, bail, ensure};

use super::table::{Ids, Table};
use super::{EARLIER, Life, OPEN};

/// The lives in some rows of a table, in no order.
pub fn lives(table: &Table, rows: &[u32]) -> Result<Vec<Life>> {
    let life = |row: &u32| table.rows[*row as usize];
    let Some(ids) = &table.ids else {
        return Ok(rows.iter().map(life).collect());
    };
    let id = |row: &u32| ids.of_row[*row as usize];
    let mut sorted = rows.to_vec();
    sorted.sort_unstable_by_key(|row| (id(row), life(row).spawn, *row));
    // An object that is live to the end has no later row, unless there is a row per event.
    let is_half = |pair: &[u32]| {
        let (first, second) = (life(&pair[0]), life(&pair[1]));
        id(&pair[0]) == id(&pair[1])
            && (first.despawn == OPEN || second.despawn == OPEN && is_echo(second, first))
    };
    if !ids.are_needed
        && !sorted.windows(2).any(is_half)
        && rows.iter().all(|row| life(row).spawn != EARLIER)
    {
        return Ok(rows.iter().map(life).collect());
    }
    let mut lives = Vec::new();
    for same in sorted.chunk_by(|a, b| id(a) == id(b)) {
        alternate(events(&table.rows, same), ids, &mut lives)?;
    }
    Ok(lives)
}

/// Whether `whole` starts with `open` and outlasts that frame, so that they are one object.
fn is_echo(open: Life, whole: Life) -> bool {
    open.spawn == whole.spawn && whole.despawn > whole.spawn
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Event {
    frame: i64,
    is_spawn: bool,
    row: u32,
}

/// The events in one id's rows, which are sorted by spawn.
fn events(all: &[Life], rows: &[u32]) -> Vec<Event> {
    let (life, mut events) = (|row: u32| all[row as usize], Vec::new());
    for together in rows.chunk_by(|&a, &b| life(a).spawn == life(b).spawn) {
        let (mut open, whole): (Vec<u32>, Vec<u32>) =
            together.iter().partition(|&&row| life(row).despawn == OPEN);
        open.reverse();
        for &row in &whole {
            let Life { spawn, despawn } = life(row);
            events.push(Event {
                frame: despawn,
                is_spawn: false,
                row,
            });
            if spawn != EARLIER {
                // This row repeats the spawn that an open row has announced.
                open.pop_if(|first| *first < row || is_echo(life(*first), life(row)));
                events.push(Event {
                    frame: spawn,
                    is_spawn: true,
                    row,
                });
            }
        }
        events.extend(open.iter().map(|&row| Event {
            frame: life(row).spawn,
            is_spawn: true,
            row,
        }));
    }
    events.sort_unstable();
    events
}

/// An id's spawns and despawns take turns, which settles their order within a frame.
fn alternate(events: Vec<Event>, ids: &Ids, lives: &mut Vec<Life>) -> Result<()> {
    let (name, line) = (&ids.name, |event: &Event| ids.lines[event.row as usize]);
    let mut live: Option<&Event> = None;
    for frame in events.chunk_by(|a, b| a.frame == b.frame) {
        let (mut despawns, mut spawns) = frame.split_at(frame.partition_point(|it| !it.is_spawn));
        while let Some(event) = if live.is_some() {
            &mut despawns
        } else {
            &mut spawns
        }
        .split_off_first()
        {
            match live.take() {
                Some(spawn) => lives.push(Life {
                    spawn: spawn.frame,
                    despawn: event.frame,
                }),
                None => live = Some(event),
            }
        }
        if let Some((first, again)) = live.zip(spawns.first()) {
            bail!(
                "line {}: this {name} spawns while it is still live from line {}. Add the missing \
                 despawn, or remove a repeated row. If each kind or play has its own ids, give --by \
                 COLUMN. If another column tells objects apart, give --id COLUMN{}",
                line(again),
                line(first),
                if ids.are_needed {
                    ""
                } else {
                    ". If each row is an object, give --id none"
                }
            );
        }
        if let Some(despawn) = despawns.first() {
            bail!(
                "line {}: this {name} despawns, but it is not live. Add its spawn, or remove the \
                 row. If it was live before the log began, let it spawn in the log's first frame",
                line(despawn)
            );
        }
    }
    lives.extend(live.map(|spawn| Life {
        spawn: spawn.frame,
        despawn: OPEN,
    }));
    Ok(())
}

/// Refuses rows with no ids in which every despawn seems to repeat a row that announced its spawn.
pub fn ensure_no_echoes(rows: &[Life]) -> Result<()> {
    let spawns = |is_open| {
        rows.iter()
            .filter(move |row| (row.despawn == OPEN) == is_open)
            .map(|row| row.spawn)
    };
    if !(2..=rows.len() / 2).contains(&spawns(false).count()) {
        return Ok(());
    }
    let [mut open, mut closed] = [true, false].map(|is_open| spawns(is_open).collect::<Vec<_>>());
    open.sort_unstable();
    closed.sort_unstable();
    let mut open = open.iter();
    ensure!(
        !closed.iter().all(|spawn| open.any(|other| other == spawn)),
        "it is ambiguous: each row with a despawn has a twin without one, as in a log with a row \
         per event. Name the column that tells objects apart with --id COLUMN. If each row is an \
         object, give --id none"
    );
    Ok(())
}
