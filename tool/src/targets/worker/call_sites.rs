//! Reads the call sites out of a dhat profile.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use crate::results::CallSite;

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

pub fn read(json: &[u8]) -> Result<Vec<CallSite>> {
    let profile: Profile = serde_json::from_slice(json)?;
    let mut sites = BTreeMap::<(&str, &str), CallSite>::new();
    for backtrace in &profile.backtraces {
        let mut frames =
            backtrace.frames.iter().filter_map(|&index| split(profile.frames.get(index)?));
        let (function, place) = frames
            .find(|(function, place)| !function.starts_with("__rust") && !is_library(place))
            .unwrap_or(("an unknown function", "?"));
        let new =
            || CallSite { function: function.into(), place: place.into(), ..CallSite::default() };
        let site = sites.entry((function, place)).or_insert_with(new);
        site.allocations += backtrace.allocations;
        site.bytes += backtrace.bytes;
        site.bytes_at_end += backtrace.bytes_at_end;
    }
    Ok(sites.into_values().collect())
}

/// From `0x1234: function<types> (file:line:column)`, the function and `file:line`.
fn split(frame: &str) -> Option<(&str, &str)> {
    let (function, place) = frame.split_once(": ")?.1.rsplit_once(" (")?;
    let bare = function.split('<').next().filter(|name| !name.is_empty());
    Some((bare.unwrap_or(function), place.rsplit_once(':')?.0))
}

/// Whether a place is in an allocator or in the standard library. dhat keeps only the last three
/// parts of a path, so that is told by the name of a folder.
fn is_library(place: &str) -> bool {
    const FOLDERS: [&str; 20] = [
        "alloc",
        "array",
        "boxed",
        "btree",
        "collections",
        "core",
        "dhat",
        "fmt",
        "hash",
        "hashbrown",
        "iter",
        "ops",
        "raw",
        "raw_vec",
        "slice",
        "std",
        "sync",
        "thread",
        "vec",
        "worker",
    ];
    let folder = place.split(['/', '\\']).find(|part| *part != "src").unwrap_or_default();
    let unversioned = folder.split('-').next().unwrap_or_default();
    place.starts_with("???") || FOLDERS.contains(&unversioned)
}
