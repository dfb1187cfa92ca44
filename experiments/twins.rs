//! The suite that `experiments/csharp` measures: C#'s `allocate` registered twice.

use patternbench::patterns::pool::Allocate;
use patternbench::{Counting, Suite, Variant};

#[global_allocator]
static ALLOCATOR: Counting = Counting::new(std::alloc::System);

fn main() -> std::process::ExitCode {
    let again =
        Variant::new("again").twin("NoPool.cs", include_str!("../src/csharp/Pools/NoPool.cs"));
    Suite::empty().pool::<Allocate>(again).main()
}
