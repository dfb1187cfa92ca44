//! The environment variables that a worker gets.
//!
//! Allocators, thread pools, the loader and the user's own code all read variables, and no list of
//! those could be complete. So a worker gets only the ones that say where things are.

use std::collections::BTreeMap;
use std::env::var_os;
use std::process::Command;

use crate::results::Checksum;

const PLACES: [&str; 13] = [
    "PATH",
    "HOME",
    "TMPDIR",
    "CARGO_MANIFEST_DIR",
    "VALGRIND_LIB",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "DYLD_FALLBACK_LIBRARY_PATH",
    "SYSTEMROOT",
    "WINDIR",
    "USERPROFILE",
    "TEMP",
    "TMP",
];

/// Gives `command` the places and the `chosen` variables, and no others.
pub(super) fn restrict(command: &mut Command, chosen: &[String]) {
    let names = PLACES.into_iter().chain(chosen.iter().map(String::as_str));
    command.env_clear().envs(names.filter_map(|name| Some((name, var_os(name)?))));
}

/// The `chosen` variables that are set, each with a digest of its value.
pub fn environment_digest(chosen: &[String]) -> BTreeMap<String, Checksum> {
    let digest =
        |name: &String| Some((name.clone(), Checksum::of_bytes(var_os(name)?.as_encoded_bytes())));
    chosen.iter().filter_map(digest).collect()
}
