//! The environment variables that a worker gets.
//!
//! Allocators, thread pools, the loader and the user's own code all read variables, and no list of
//! those could be complete. So a worker gets only the ones that say where things are.

use std::env::var_os;
use std::process::Command;

/// Keeps glibc from copying and clearing large blocks with `rep` instructions. valgrind counts
/// those once per byte, so a count would jump thirtyfold where a block crosses glibc's threshold.
pub const COUNTING_TUNABLES: &str =
    "glibc.cpu.x86_rep_movsb_threshold=0x7fffffff:glibc.cpu.x86_rep_stosb_threshold=0x7fffffff";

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

/// Gives `command` the places and the `chosen` variables, and no others. `tunables` are our own
/// settings for glibc, which follow any that the user passes on.
pub fn restrict(command: &mut Command, chosen: &[String], tunables: Option<&str>) {
    let names = PLACES.into_iter().chain(chosen.iter().map(String::as_str));
    command
        .env_clear()
        .envs(names.filter_map(|name| Some((name, var_os(name)?))));
    if let Some(ours) = tunables {
        let name = "GLIBC_TUNABLES";
        let users = std::env::var(name)
            .ok()
            .filter(|_| chosen.iter().any(|it| it == name));
        command.env(
            name,
            users.map_or(ours.into(), |users| format!("{users}:{ours}")),
        );
    }
}
