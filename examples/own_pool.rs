//! A pool of your own, measured beside the built-in ones:
//!
//!     cargo run --release --example own_pool -- run pool/steady --quick

use patternbench::patterns::Vec2;
use patternbench::patterns::pool::{Bullet, Pool};
use patternbench::{Counting, Suite, Variant};

/// Lets patternbench count allocations.
#[global_allocator]
static ALLOCATOR: Counting = Counting::new(std::alloc::System);

/// Keeps its bullets in the order that they were fired.
struct Ordered(Vec<Bullet>);

impl Pool for Ordered {
    fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    fn fire(&mut self, shot: Bullet) -> bool {
        self.0.push(shot);
        true
    }

    fn update(&mut self, is_hit: impl Fn(Vec2) -> bool + Sync, mut on_return: impl FnMut(&Bullet)) {
        self.0
            .extract_if(.., |bullet| bullet.fly(&is_hit))
            .for_each(|bullet| on_return(&bullet));
    }

    fn recall(&mut self, mut on_return: impl FnMut(&Bullet)) {
        self.0.drain(..).for_each(|bullet| on_return(&bullet));
    }
}

fn main() -> std::process::ExitCode {
    let ordered = Variant::new("ordered")
        .mechanism("A `Vec` that closes its gaps, and so keeps the order of firing.")
        .source("examples/own_pool.rs", include_str!("own_pool.rs"));
    Suite::builtin().pool::<Ordered>(ordered).main()
}
