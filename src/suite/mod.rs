//! What gets measured: a module per family, with its workloads, its variants and its claims.

mod command;
mod event;
mod family;
pub mod heap;
mod lineup;
mod platform;
mod pool;
mod replay;
mod runner;
mod scenario;
mod script;
mod shooter;
mod simulation;
mod singleton;
mod state;
mod strategy;
mod variant;
mod workload;

pub use family::Family;
pub use lineup::{Input, Lineup};
pub use runner::{COUNTED_FUNCTION, FRAME_LOOP, Runner, Stage};
pub use simulation::Simulation;
pub use variant::Variant;
pub use workload::{Room, Workload};

use crate::patterns::pool::Pool;
use crate::results::Seed;
use pool::Pools;

/// What we expect in Unity of any variant that allocates.
const GARBAGE: &str =
    "Under a garbage collector, whatever is created here would be garbage, and be paid for later.";

/// What the time of a variant with many small objects depends on.
const IN_A_ROW: &str =
    "Separate objects lie close together on this heap; on one full of small gaps they take longer.";
/// What the time of a variant that allocates all the time depends on.
const CACHED: &str =
    "Allocating is this cheap because the allocator keeps small freed blocks at hand.";

/// The seed of every script, unless `--seed` gives another.
pub const DEFAULT_SEED: Seed = Seed(1);

/// What a program measures. [`main`](Self::main) gives it the whole command line.
///
/// ```
/// use patternbench::Suite;
/// # use patternbench::patterns::pool::QueuePool as MyPool;
///
/// let suite = Suite::empty().pool::<MyPool>("mine");
/// assert_eq!(suite.case_ids()[..2], ["pool/steady/allocate/10", "pool/steady/mine/10"]);
/// ```
pub struct Suite {
    pools: Pools,
    /// Every family but `pool`, which is put together last because it is open to additions.
    families: Vec<Family>,
}

impl Suite {
    /// Every family that comes with patternbench.
    pub fn builtin() -> Self {
        let others = [
            strategy::family(),
            platform::family(),
            command::family(),
            replay::family(),
            singleton::family(),
            shooter::family(),
        ];
        let families = [state::family(), event::family()]
            .into_iter()
            .chain(others.map(Family::outside_the_core));
        Self { pools: Pools { has_builtin: true, own: Vec::new() }, families: families.collect() }
    }

    /// No built-in case. A pool that is added is still compared with `allocate`, whose answer it
    /// must match.
    pub fn empty() -> Self {
        Self { pools: Pools { has_builtin: false, own: Vec::new() }, families: Vec::new() }
    }

    /// Adds a pool to the `pool` family: to each workload of plain bullets, to traces and to
    /// scenarios.
    #[must_use]
    pub fn pool<P: Pool + 'static>(mut self, variant: impl Into<Variant>) -> Self {
        self.pools.own.push(pool::entry::<P>(variant.into()));
        self
    }

    /// Adds a family of your own.
    #[must_use]
    pub fn family(mut self, family: Family) -> Self {
        self.families.push(family);
        self
    }
}
