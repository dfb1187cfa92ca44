//! Finds the spawn and despawn columns in a header.

use anyhow::{Result, bail};

/// What a column's name says that its numbers are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Frames,
    /// So many seconds each.
    Seconds(f64),
    Unsaid,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub index: usize,
    pub name: String,
    pub unit: Unit,
}

/// A name without its case, spaces and punctuation: `Spawn (tick)` is `spawntick`.
fn bare(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The unit that a suffix names, or `None` if it does not speak of time, as `x` does not.
fn unit(suffix: &str) -> Option<Unit> {
    let fillers = ["ed", "at", "on", "time", "stamp", "in"];
    match fillers.iter().fold(suffix, |rest, word| rest.strip_prefix(word).unwrap_or(rest)) {
        "" | "t" => Some(Unit::Unsaid),
        "frame" | "frames" | "framecount" | "tick" | "ticks" | "step" | "loop" => {
            Some(Unit::Frames)
        }
        "s" | "sec" | "secs" | "second" | "seconds" => Some(Unit::Seconds(1.0)),
        "ms" | "msec" | "millis" | "milliseconds" => Some(Unit::Seconds(1e-3)),
        "us" | "µs" | "usec" | "micros" | "microseconds" => Some(Unit::Seconds(1e-6)),
        "ns" | "nsec" | "nanos" | "nanoseconds" => Some(Unit::Seconds(1e-9)),
        _ => None,
    }
}

/// The last word of a name, in any style: `born_ms`, `bornMs`, `Born (ms)`.
fn last_word(name: &str) -> String {
    let word =
        name.rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty()).unwrap_or("");
    let humps = word
        .char_indices()
        .zip(word.chars().skip(1))
        .filter(|((_, a), b)| a.is_lowercase() && b.is_uppercase());
    bare(&word[humps.last().map_or(0, |((at, letter), _)| at + letter.len_utf8())..])
}

/// Whether a suffix speaks of something that is surely no time.
fn is_other_data(suffix: &str) -> bool {
    suffix.len() == 1
        || ["pos", "id", "point", "loc", "reason", "count"]
            .iter()
            .any(|word| suffix.starts_with(word))
}

/// The two columns, if `cells` is the header. `names` are those of `--columns`.
pub fn find(cells: &[String], names: Option<&[String; 2]>) -> Result<Option<[Column; 2]>> {
    let starting = |stems: &[&str]| -> Vec<(usize, String)> {
        let suffix = |cell: &str| {
            stems.iter().find_map(|stem| Some(bare(cell).strip_prefix(stem)?.to_owned()))
        };
        cells.iter().enumerate().filter_map(|(index, cell)| Some((index, suffix(cell)?))).collect()
    };
    let mut found = match names {
        Some(names) => names.each_ref().map(|name| {
            let mut same = starting(&[&bare(name)]);
            same.retain(|(index, _)| bare(&cells[*index]) == bare(name));
            same
        }),
        None => [starting(&["spawn"]), starting(&["despawn", "destroy"])],
    };
    // A suffix that we do not know is taken only if both columns have it, and neither has a rival.
    let is_lone_pair =
        matches!([&found[0][..], &found[1][..]], [[a], [b]] if a.1 == b.1 && !is_other_data(&a.1));
    for candidates in &mut found {
        candidates.retain(|(_, suffix)| is_lone_pair || unit(suffix).is_some());
    }
    if found.iter().any(Vec::is_empty) {
        return Ok(None);
    }
    if let Some(rivals) = found.iter().find(|candidates| candidates.len() > 1) {
        let names: Vec<&str> = rivals.iter().map(|(index, _)| cells[*index].trim()).collect();
        bail!(
            "the columns {} could each be meant; name the right two with --columns A,B",
            names.join(" and ")
        );
    }
    Ok(Some(found.map(|candidates| {
        let (index, name) = (candidates[0].0, cells[candidates[0].0].trim());
        let mut said = [candidates[0].1.clone(), last_word(name)]
            .into_iter()
            .filter_map(|suffix| unit(&suffix));
        Column {
            index,
            name: name.into(),
            unit: said.find(|unit| *unit != Unit::Unsaid).unwrap_or(Unit::Unsaid),
        }
    })))
}
