//! Finds the columns that a trace needs in a header.

use anyhow::{Result, bail};

use super::names;
use super::names::bare;
use super::reading::Reading;
use super::units::{Said, Unit};

#[derive(Clone, Debug)]
pub struct Column {
    pub index: usize,
    pub name: String,
    pub said: Said,
}

impl Column {
    fn new(cells: &[String], index: usize, suffix: &str) -> Self {
        let name = cells[index].trim();
        Self {
            index,
            name: name.into(),
            said: Said::by_name(name, suffix),
        }
    }

    pub fn place(&self) -> String {
        format!("column {} ({})", self.index + 1, self.name)
    }
}

pub enum Layout {
    Lifetimes { spawn: Column, despawn: Column },
    Events { time: Column, event: Column },
}

impl Layout {
    /// The layout, if `cells` is the header.
    pub fn find(cells: &[String], reading: &Reading) -> Result<Option<Self>> {
        if let Some(wanted) = &reading.columns {
            let (Some(a), Some(b)) = (named(cells, &wanted[0])?, named(cells, &wanted[1])?) else {
                return Ok(None);
            };
            return Ok(Some(
                if !reading.events.is_empty() || names::event_rank(&b.name).is_some() {
                    Self::Events { time: a, event: b }
                } else {
                    Self::Lifetimes {
                        spawn: a,
                        despawn: b,
                    }
                },
            ));
        }
        Ok(match lifetimes(cells)? {
            None => events(cells)?,
            found => found,
        })
    }

    pub fn columns(&self) -> [&Column; 2] {
        match self {
            Self::Lifetimes { spawn, despawn } => [spawn, despawn],
            Self::Events { time, event } => [time, event],
        }
    }

    /// The columns that hold the time of a spawn and of a despawn.
    pub fn times(&self) -> [&Column; 2] {
        match self {
            Self::Lifetimes { spawn, despawn } => [spawn, despawn],
            Self::Events { time, .. } => [time, time],
        }
    }
}

/// The column that an option names.
pub fn named(cells: &[String], name: &str) -> Result<Option<Column>> {
    let is_it = |cell: &str| match bare(name).as_str() {
        "" => cell.trim() == name.trim(),
        name => bare(cell) == name,
    };
    let same: Vec<usize> = (0..cells.len())
        .filter(|&index| is_it(&cells[index]))
        .collect();
    match same[..] {
        [] => Ok(None),
        [index] => Ok(Some(Column::new(cells, index, ""))),
        _ => bail!(
            "{} columns are named {name}; rename all but one",
            same.len()
        ),
    }
}

/// The columns of the lowest rank, among those that have one.
pub fn best(cells: &[String], rank: impl Fn(&str) -> Option<u8>) -> Vec<Column> {
    let lowest = cells.iter().filter_map(|cell| rank(cell)).min();
    (0..cells.len())
        .filter(|&index| lowest.is_some() && rank(&cells[index]) == lowest)
        .map(|index| Column::new(cells, index, ""))
        .collect()
}

/// Whether a suffix speaks of something that is surely no time.
fn is_other_data(suffix: &str) -> bool {
    suffix.len() == 1
        || ["pos", "id", "point", "loc", "reason", "count"]
            .iter()
            .any(|word| suffix.starts_with(word))
}

fn lifetimes(cells: &[String]) -> Result<Option<Layout>> {
    let starting = |stems: &[&str]| -> Vec<(usize, String)> {
        let suffix = |cell: &str| {
            stems
                .iter()
                .find_map(|stem| Some(bare(cell).strip_prefix(stem)?.to_owned()))
        };
        cells
            .iter()
            .enumerate()
            .filter_map(|(index, cell)| Some((index, suffix(cell)?)))
            .collect()
    };
    let found = [starting(&["spawn"]), starting(&["despawn", "destroy"])];
    // A suffix that we do not know is taken only if both columns have it, and neither has a rival.
    let is_lone_pair =
        matches!([&found[0][..], &found[1][..]], [[a], [b]] if a.1 == b.1 && !is_other_data(&a.1));
    let found = found.map(|candidates| {
        candidates
            .iter()
            .filter(|(_, suffix)| is_lone_pair || Said::by_suffix(suffix) != Said::Unknown)
            .map(|(index, suffix)| Column::new(cells, *index, suffix))
            .collect()
    });
    Ok(one_of_each(found)?.map(|[spawn, despawn]| Layout::Lifetimes { spawn, despawn }))
}

fn events(cells: &[String]) -> Result<Option<Layout>> {
    // Frames are exact, so they go before a time in the same row.
    let time_rank = |name: &str| match Said::by_suffix(&bare(name)) {
        Said::Unit(Unit::Frames) => Some(0),
        Said::Unit(Unit::H | Unit::Min) | Said::Unknown | Said::Nothing => None,
        Said::Unit(_) | Said::Time => Some(1),
    };
    let times = best(cells, time_rank);
    let times = times
        .iter()
        .map(|time| Column::new(cells, time.index, &bare(&time.name)));
    let found = one_of_each([times.collect(), best(cells, names::event_rank)])?;
    Ok(found.map(|[time, event]| Layout::Events { time, event }))
}

fn one_of_each(found: [Vec<Column>; 2]) -> Result<Option<[Column; 2]>> {
    if found.iter().any(Vec::is_empty) {
        return Ok(None);
    }
    if let Some(rivals) = found.iter().find(|candidates| candidates.len() > 1) {
        let names: Vec<&str> = rivals.iter().map(|column| column.name.as_str()).collect();
        bail!(
            "the columns {} could each be meant; name the right two with --columns A,B",
            names.join(" and ")
        );
    }
    Ok(Some(found.map(|mut candidates| candidates.remove(0))))
}
