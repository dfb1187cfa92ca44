//! Makes traces of a file's rows, and refuses where two readings give different peaks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

use super::labels::Labels;
use super::reading::{Plays, Reading, SameFrame};
use super::table::Table;
use super::{EARLIER, Life, LifeExt, MOST_GROUPS, Trace, order, pairing};

/// The objects that have one value in each column of `--by`.
#[derive(Debug, PartialEq)]
pub struct Group {
    /// Such as `scene=2`. `None` if the file is not divided.
    pub name: Option<String>,
    pub trace: Trace,
}

/// A sign that the file holds several plays.
struct Doubt {
    plays: Labels,
    sign: String,
    option: String,
}

/// At least one group, in the order of first appearance.
pub fn read(file: impl Read, reading: &Reading) -> Result<Vec<Group>> {
    let mut table = Table::read(file, reading)?;
    if table.ids.is_none() && reading.id.is_none() {
        pairing::ensure_no_echoes(&table.rows)?;
    }
    let doubts = find_plays(&mut table, reading)?;
    let mut groups = Vec::new();
    if table.by.is_empty() && table.ids.is_none() && doubts.is_empty() {
        // The common case needs no copy of the rows.
        groups.extend(trace(table.rows, reading)?.map(|trace| Group { name: None, trace }));
    } else {
        for rows in divide(&table, reading)? {
            let values = table
                .by
                .iter()
                .map(|by| format!("{}={}", by.name, by.value(rows[0])));
            let name = values.reduce(|left, right| format!("{left}, {right}"));
            let found = doubts
                .iter()
                .try_for_each(|doubt| doubt.ensure_harmless(&table, &rows, reading))
                .and_then(|()| trace(pairing::lives(&table, &rows)?, reading));
            let found = match &name {
                Some(name) => found.with_context(|| format!("where {name}"))?,
                None => found?,
            };
            groups.extend(found.map(|trace| Group { name, trace }));
        }
    }
    ensure!(!groups.is_empty(), "--same-frame skip leaves no objects");
    Ok(groups)
}

/// Divides the table by play if it is told to, and otherwise returns the signs of several plays.
fn find_plays(table: &mut Table, reading: &Reading) -> Result<Vec<Doubt>> {
    if reading.plays == Some(Plays::One) {
        return Ok(Vec::new());
    }
    let columns = std::mem::take(&mut table.plays)
        .into_iter()
        .filter(|it| it.values.len() > 1);
    let mut doubts: Vec<Doubt> = columns
        .filter(|plays| have_frames_in_common(plays, &table.rows))
        .map(|plays| Doubt {
            sign: format!("values of {} have frames in common", plays.name),
            option: format!("--by {}", shlex::try_quote(&plays.name).unwrap_or_default()),
            plays,
        })
        .collect();
    let restarts = order::restarts(table);
    let explained = restarts
        .as_ref()
        .map_or(0, |restarts| order::explained(table, restarts));
    if reading.plays == Some(Plays::Several) {
        let restarts = restarts.filter(|all| explained == 0 || explained == all.len()).context(
            "the rows are not in order of time, so --plays several cannot tell the plays apart. \
             Name the column that does with --by COLUMN",
        )?;
        table.by.push(order::numbered(&restarts, table.rows.len()));
    } else if let Some(restarts) = restarts.filter(|all| explained < all.len()) {
        doubts.push(Doubt {
            plays: order::numbered(&restarts, table.rows.len()),
            sign: format!("the frames start again after {} rows", restarts[0]),
            option: "--plays several, or --by COLUMN if a column names them".into(),
        });
    }
    Ok(doubts)
}

/// Whether two values have spawns in the same span. Scenes on one running counter have none.
fn have_frames_in_common(plays: &Labels, rows: &[Life]) -> bool {
    let mut spans = vec![(i64::MAX, i64::MIN); plays.values.len()];
    for (row, &play) in rows.iter().zip(&plays.of_row) {
        let (first, last) = &mut spans[play as usize];
        let at = if row.spawn == EARLIER {
            row.despawn
        } else {
            row.spawn
        };
        (*first, *last) = (at.min(*first), at.max(*last));
    }
    spans.sort_unstable();
    spans.windows(2).any(|pair| pair[1].0 <= pair[0].1)
}

/// The rows of each group.
fn divide(table: &Table, reading: &Reading) -> Result<Vec<Vec<u32>>> {
    let mut rows: Vec<u32> = (0..table.rows.len() as u32).collect();
    for (labels, (_, kept)) in table.by.iter().zip(reading.groupings()) {
        let Some(kept) = kept else { continue };
        rows.retain(|&row| labels.value(row) == kept);
        let (name, values) = (&labels.name, labels.values.join(", "));
        ensure!(
            !rows.is_empty(),
            "no row is left with {name}={kept}. Its values are {values:.200}"
        );
    }
    let mut groups = vec![rows];
    for labels in &table.by {
        groups = groups.iter().flat_map(|rows| labels.split(rows)).collect();
        ensure!(
            groups.len() <= MOST_GROUPS,
            "it has more than 1,000 groups, which is the limit"
        );
    }
    Ok(groups)
}

impl Doubt {
    fn ensure_harmless(&self, table: &Table, rows: &[u32], reading: &Reading) -> Result<()> {
        let peak_of = |rows: &[u32]| -> Result<usize> {
            let mut lives = pairing::lives(table, rows)?;
            lives.sort_unstable();
            Ok(peak(&lives, reading.same_frame.unwrap_or(SameFrame::Count)))
        };
        let plays = self.plays.split(rows);
        if plays.len() == 1 {
            return Ok(());
        }
        // Events that do not pair up within the parts are no separate plays.
        let apart = plays
            .iter()
            .try_fold(0, |most, rows| Some(peak_of(rows).ok()?.max(most)));
        let Some(apart) = apart else { return Ok(()) };
        let as_one = match peak_of(rows) {
            Ok(together) if together == apart => return Ok(()),
            Ok(together) => format!("As one play its peak is {together}: give --plays one"),
            Err(_) => "As one play its ids clash".into(),
        };
        bail!(
            "it is ambiguous: {}. As {} plays its peak is {apart}: give {}. {as_one}",
            self.sign,
            plays.len(),
            self.option
        )
    }
}

/// The trace of these lives, unless all of them are skipped.
fn trace(mut lives: Vec<Life>, reading: &Reading) -> Result<Option<Trace>> {
    let brief = lives.iter().filter(|life| life.is_brief()).count();
    match reading.same_frame {
        None if brief > 0 => {
            lives.sort_unstable();
            let [with, without] = [SameFrame::Count, SameFrame::Skip].map(|it| peak(&lives, it));
            ensure!(
                with == without,
                "it is ambiguous: objects that spawn and despawn in one frame decide the peak, and \
                 it has {brief}. If they are a pool filling itself, the peak is {without}: give \
                 --same-frame skip. If each holds a slot for that frame, the peak is {with}: give \
                 --same-frame count"
            );
        }
        Some(SameFrame::Skip) => lives.retain(|life| !life.is_brief()),
        _ => {}
    }
    Ok((!lives.is_empty()).then(|| Trace::new(lives)))
}

fn peak(sorted: &[Life], same_frame: SameFrame) -> usize {
    let (mut live, mut peak) = (BinaryHeap::new(), 0);
    for life in sorted
        .iter()
        .filter(|life| same_frame == SameFrame::Count || !life.is_brief())
    {
        while live
            .peek()
            .is_some_and(|&Reverse(despawn)| despawn <= life.spawn)
        {
            live.pop();
        }
        live.push(Reverse(life.despawn.max(life.spawn + 1)));
        peak = peak.max(live.len());
    }
    peak
}
