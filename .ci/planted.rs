//! A regression for `.ci/run` to catch: the pool named `queue` allocates on every shot.

use patternbench::patterns::pool::Allocate;
use patternbench::{Counting, Suite};

#[global_allocator]
static ALLOCATOR: Counting = Counting::new(std::alloc::System);

fn main() -> std::process::ExitCode {
    Suite::empty().pool::<Allocate>("queue").main()
}
