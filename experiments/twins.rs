//! The C# twins that `experiments/trust` measures: one registered twice, and one that does 10% more work.

use patternbench::{Counting, Suite, Variant};

#[global_allocator]
static ALLOCATOR: Counting = Counting::new(std::alloc::System);

/// The source of a pool that plays a frame of so many small games for each shot. The games are alike,
/// and are nearly all of the work, so eleven are 10% more than ten. Their bullets become garbage, so
/// the collector has its share.
fn twin(name: &str, class: &str, games: usize) -> Variant {
    let source = include_str!("Games.cs")
        .replace("TenGames", class)
        .replace("GameCount = 10", &format!("GameCount = {games}"));
    Variant::new(name).twin(&format!("{class}.cs"), &source)
}

fn main() -> std::process::ExitCode {
    let variants = vec![
        twin("once", "TenGames", 10),
        twin("twice", "TenGames", 10),
        twin("more", "ElevenGames", 11),
    ];
    Suite::builtin_with_twins(variants).main()
}
