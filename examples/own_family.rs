//! A family of your own, with no built-in case: two ways to find an item in an inventory.
//!
//!     cargo run --release --example own_family

use patternbench::{Checksum, Counting, Family, Seed, Simulation, Size, Suite, Workload};

/// Lets patternbench count allocations.
#[global_allocator]
static ALLOCATOR: Counting = Counting::new(std::alloc::System);

/// Made once, off the clock, and shared by the rivals.
struct Script {
    /// The ids in the inventory, in rising order.
    items: Vec<u64>,
    /// The ids to look up.
    wanted: Vec<u64>,
}

fn script(size: Size, seed: Seed) -> Script {
    let mut rng = fastrand::Rng::with_seed(seed.0);
    Script {
        items: (0..size.0).collect(),
        // The list is so long that the CPU's branch predictor cannot learn it.
        wanted: (0..50_000).map(|_| rng.u64(..size.0)).collect(),
    }
}

/// Looks up 20 items in each frame, by bisecting or else by scanning.
struct Finder<const BISECTS: bool> {
    lookups: usize,
    /// The sum of the slots that were found. Both variants must arrive at the same one.
    slots: u64,
}

impl<const BISECTS: bool> Simulation for Finder<BISECTS> {
    type Script = Script;

    fn set_up(_: &Script) -> Self {
        Self {
            lookups: 0,
            slots: 0,
        }
    }

    fn frame(&mut self, script: &Script) {
        for _ in 0..20 {
            let wanted = script.wanted[self.lookups % script.wanted.len()];
            let slot = if BISECTS {
                script.items.binary_search(&wanted).ok()
            } else {
                script.items.iter().position(|&item| item == wanted)
            };
            self.slots += slot.unwrap_or(0) as u64;
            self.lookups += 1;
        }
    }

    fn operations(&self) -> u64 {
        self.lookups as u64
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        Checksum::of([self.slots])
    }
}

fn main() -> std::process::ExitCode {
    let find = Workload::new("find", "From what size is it worth bisecting?", script)
        .units("items", "lookup")
        .sizes([4, 40, 400, 4000])
        .variant::<Finder<false>>("scan")
        .variant::<Finder<true>>("bisect");
    let inventory = Family::new("inventory", "Finding an item by its id.").workload(find);
    Suite::empty().family(inventory).main()
}
