//! The built-in suite without the counting allocator, for `ci/hook-cost` to compare against.

fn main() -> std::process::ExitCode {
    patternbench::Suite::builtin().main()
}
