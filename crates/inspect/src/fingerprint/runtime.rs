//! Knows by name the functions and variables of Rust's runtime, of the C library and of our own
//! instruments.
//!
//! Nearly all code can panic or allocate, and printing a panic's backtrace opens files. Without
//! the first lists here, every case would seem to read files and to share variables with every other.
//! A name that is missing from those only causes more to be measured. One that is missing from the
//! lists of the C library's functions could hide a change.

/// Parts of the names of the sections of functions that serve every case alike. Their code is in every
/// case's fingerprint. The variables and the files that they use are not taken for a case's own.
///
/// None of them may be generic over the user's code, since that code would then count as theirs.
const FUNCTIONS: &[&str] = &[
    "rust_begin_unwind",
    "rust_panic",
    "panic_with_hook",
    "handle_alloc_error",
    "lang_start_internal",
    "hashmap_random_keys",
    "available_parallelism",
    "18patternbench_probe9allocator",
    "18patternbench_probe7channel16converse_or_exit",
    "18patternbench_probe7sampler",
    // criterion's reports, which it would write to files. The two spellings are those of Rust's two
    // ways to mangle names.
    "criterion..report..",
    "9criterion6report",
    "criterion..html..",
    "9criterion4html",
    "criterion..plot..",
    "9criterion4plot",
    "14criterion_plot",
    "9criterion10connection",
    "9criterion22cargo_target_directory",
    // CodSpeed's fork of criterion talks to its runner through these.
    "instrument_hooks",
];

/// Parts of the names of the functions through which all code reaches the global allocator. These too
/// serve every case alike.
const ALLOCATOR_FUNCTIONS: &[&str] = &[
    "__rust_alloc",
    "__rust_realloc",
    "__rust_dealloc",
    // Where those are inlined, code calls mimalloc or jemalloc directly.
    ".mi_malloc",
    ".mi_zalloc",
    ".mi_realloc",
    ".mi_free",
    "._rjem_malloc",
    "._rjem_calloc",
    "._rjem_realloc",
    "._rjem_rallocx",
    "._rjem_sdallocx",
];

/// The crates whose variables carry no data from one case to another.
const CRATES_WITHOUT_STATE: &[&str] = &[
    "std",
    "core",
    "alloc",
    "std_detect",
    "__rustc",
    "criterion",
    "codspeed",
    "codspeed_criterion_compat_walltime",
    "patternbench_probe",
    // These remember a fact about the machine.
    "memchr",
    "cpufeatures",
    "page_size",
    // These keep random numbers that no program chooses.
    "rand",
    "getrandom",
    "foldhash",
    "ahash",
    // This gives each thread a number.
    "regex_automata",
];

/// How the names of the files of the C library begin. Any other shared library could do anything.
const SYSTEM_LIBRARIES: &[&str] = &[
    "libc.so",
    "libm.so",
    "libmvec.so",
    "libdl.so",
    "librt.so",
    "libpthread.so",
    "libutil.so",
    "libgcc_s.so",
    "ld-",
];

/// The C library's functions that open a file or a folder.
pub const OPENS_A_FILE: &[&str] = &[
    "open",
    "open64",
    "openat",
    "openat64",
    "__open_2",
    "__open64_2",
    "fopen",
    "fopen64",
    "freopen",
    "freopen64",
    "opendir",
    "scandir",
    "dlopen",
    "glob",
];

/// Those that start another program, which could open any file.
pub const STARTS_A_PROGRAM: &[&str] = &[
    "execl",
    "execlp",
    "execv",
    "execve",
    "execvp",
    "execvpe",
    "posix_spawn",
    "posix_spawnp",
    "popen",
    "system",
];

/// Those that start something that goes on beside the caller.
pub const STARTS_A_THREAD: &[&str] = &["pthread_create", "fork"];

/// Those that change a setting of the whole process. `chdir` is treated apart.
pub const CHANGES_THE_PROCESS: &[&str] = &[
    "setenv",
    "putenv",
    "unsetenv",
    "clearenv",
    "sched_setaffinity",
    "pthread_setaffinity_np",
    "setpriority",
    "setrlimit",
    "setrlimit64",
    "mallopt",
    "setlocale",
    "fesetround",
    "srand",
    "srandom",
    "srand48",
];

/// Those that ask whether a path exists, or how large its file is, without opening it.
pub const ASKS_ABOUT_A_PATH: &[&str] = &[
    "stat",
    "stat64",
    "lstat",
    "lstat64",
    "fstatat",
    "fstatat64",
    "__xstat",
    "__xstat64",
    "__lxstat64",
    "access",
    "faccessat",
    "realpath",
];

pub fn is_runtime_function(section_name: &str) -> bool {
    FUNCTIONS.iter().any(|part| section_name.contains(part))
}

pub fn is_allocator_function(section_name: &str) -> bool {
    ALLOCATOR_FUNCTIONS
        .iter()
        .any(|part| section_name.contains(part))
}

pub fn is_system_library(file_name: &str) -> bool {
    SYSTEM_LIBRARIES
        .iter()
        .any(|start| file_name.starts_with(start))
}

/// `name` is a variable's, demangled. In `<Type as Trait>::function::NAME`, the type or the trait may be
/// the user's.
pub fn carries_no_state(name: &str) -> bool {
    let is_in_a_crate_without_state = |path: &str| {
        let crate_name = path.trim_start_matches('<').split("::").next();
        crate_name.is_some_and(|name| CRATES_WITHOUT_STATE.contains(&name))
    };
    // These hold the address of a symbol that may be missing, and that of the program itself.
    let is_an_address = name.starts_with("_rust_extern_with_linkage") || name == "__dso_handle";
    is_an_address || name.split(" as ").all(is_in_a_crate_without_state)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_in_the_users_trait_for_a_standard_type_is_the_users() {
        assert!(carries_no_state(
            "<std::io::Stdout as std::io::Write>::flush::ONCE"
        ));
        assert!(!carries_no_state(
            "<alloc::vec::Vec<u8> as game::Level>::cache::CACHE"
        ));
    }
}
