//! The environment variables that a measured process gets.
//!
//! Allocators, thread pools, the loader and the user's own code all read variables, and no list of
//! those could be complete. So a measured process gets only the variables that say where things
//! are, and those that the user chooses to pass on.

use std::env;
use std::process::Command;

/// Keeps glibc from copying and clearing large blocks with `rep` instructions. valgrind counts
/// those once per byte, so a count would jump thirtyfold where a block crosses glibc's threshold.
pub const COUNTING_TUNABLES: &str =
    "glibc.cpu.x86_rep_movsb_threshold=0x7fffffff:glibc.cpu.x86_rep_stosb_threshold=0x7fffffff";

/// The variables that say where programs, libraries and files are.
const LOCATION_VARIABLES: [&str; 13] = [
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

const GLIBC_TUNABLES: &str = "GLIBC_TUNABLES";

/// Gives `command` the location variables and the `chosen` ones, and no others. `tunables` are our
/// own settings for glibc, which follow any that the user passes on.
pub fn restrict(command: &mut Command, chosen: &[String], tunables: Option<&str>) {
    command.env_clear();
    let chosen_names = chosen.iter().map(String::as_str);
    for name in LOCATION_VARIABLES.into_iter().chain(chosen_names) {
        if let Some(value) = env::var_os(name) {
            command.env(name, value);
        }
    }

    let Some(our_tunables) = tunables else { return };
    let user_passes_tunables = chosen.iter().any(|name| name == GLIBC_TUNABLES);
    if user_passes_tunables && let Ok(users_tunables) = env::var(GLIBC_TUNABLES) {
        command.env(GLIBC_TUNABLES, format!("{users_tunables}:{our_tunables}"));
    } else {
        command.env(GLIBC_TUNABLES, our_tunables);
    }
}
