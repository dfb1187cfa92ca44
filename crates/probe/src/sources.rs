//! This package's own source files, which patternbench compiles with the user's compiler.

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../", $path)))),*]
    };
}

/// Each file's path in the package, and its text.
pub const FILES: &[(&str, &str)] = files![
    "helpers/attribute.rs",
    "helpers/seeded_random.rs",
    "helpers/system_allocator.rs",
    "helpers/wrapper.rs",
    "src/allocator.rs",
    "src/build_settings.rs",
    "src/callgrind.rs",
    "src/channel.rs",
    "src/clock.rs",
    "src/contention.rs",
    "src/cpu.rs",
    "src/edits.rs",
    "src/entry.rs",
    "src/glibc.rs",
    "src/heap.rs",
    "src/lib.rs",
    "src/protocol.rs",
    "src/sampler.rs",
    "src/sites.rs",
    "src/steps.rs",
    "src/trial.rs",
    "src/watch.rs",
];
