//! Reads the lines that allocate out of a dhat profile.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;

use crate::results::Cause;
use crate::targets::blame::{Charges, Line, bare};

#[derive(Deserialize)]
struct Profile {
    #[serde(rename = "pps")]
    backtraces: Vec<Backtrace>,
    #[serde(rename = "ftbl")]
    frames: Vec<String>,
}

#[derive(Deserialize)]
struct Backtrace {
    #[serde(rename = "tbk")]
    allocations: u64,
    #[serde(rename = "tb")]
    bytes: u64,
    #[serde(rename = "eb")]
    bytes_at_end: u64,
    /// Indexes into the profile's frames, the innermost first.
    #[serde(rename = "fs")]
    frames: Vec<usize>,
}

/// dhat keeps only the last three parts of a path, so each is looked up among the user's `files`.
pub fn read(json: &[u8], files: &BTreeSet<PathBuf>, cause: Cause, frames: f64) -> Result<Charges> {
    let (profile, mut charges): (Profile, _) = (serde_json::from_slice(json)?, Charges::new());
    // A frame reads `0x1234: function<types> (file:line:column)`.
    let owner = |frame: &String| -> Option<Line> {
        let (function, place) = frame.split_once(": ")?.1.rsplit_once(" (")?;
        let (end, line) = place.rsplit_once(':')?.0.rsplit_once(':')?;
        let file = files
            .iter()
            .find(|file| file.ends_with(end))
            .filter(|_| !function.starts_with("__rust"))?;
        Some((file.clone(), line.parse().ok()?, bare(function).into()))
    };
    let owners: Vec<Option<Line>> = profile.frames.iter().map(owner).collect();
    for backtrace in &profile.backtraces {
        let amount = match cause {
            Cause::Bytes => backtrace.bytes as f64 / frames,
            Cause::BytesHeld => backtrace.bytes_at_end as f64,
            Cause::AllocationsWithSetUp => backtrace.allocations as f64,
            _ => backtrace.allocations as f64 / frames,
        };
        if let Some(line) = backtrace.frames.iter().find_map(|&index| owners.get(index)?.clone()) {
            *charges.entry(line).or_default() += amount;
        }
    }
    Ok(charges)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_file_is_theirs_whatever_its_folder_is_called() {
        let json = br#"{"pps": [{"tbk": 6, "tb": 0, "eb": 0, "fs": [0, 1, 2]}], "ftbl": [
            "0x1: push<u8> (src/vec/mod.rs:9:1)", "0x2: fire<T> (src/core/pool.rs:7:2)", "0x3: main (game/src/main.rs:3:1)"]}"#;
        let files = ["/game/src/core/pool.rs", "/game/src/main.rs"].map(PathBuf::from).into();
        let expected = [(("/game/src/core/pool.rs".into(), 7, "fire".into()), 2.0)];
        assert_eq!(read(json, &files, Cause::Allocations, 3.0).unwrap(), expected.into());
    }
}
