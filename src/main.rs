//! The `patternbench` command.

use patternbench::{Counting, Suite};

#[global_allocator]
static ALLOCATOR: Counting = Counting::new(std::alloc::System);

fn main() -> std::process::ExitCode {
    Suite::builtin().main()
}
