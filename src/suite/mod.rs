//! What gets measured: a module per family, with its workloads, its variants and its claims.

mod command;
pub mod csharp;
mod event;
mod family;
pub mod heap;
mod paper;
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

use anyhow::{Context, Result};
pub use family::Family;
use patternbench_games::protocol::{Input, SpareCapacity};
use patternbench_results::{CaseId, Catalog, Seed, Size};
use pool::Pools;
pub use runner::Runner;
pub use simulation::Simulation;
pub use variant::Variant;
pub use workload::Workload;

use crate::patterns::pool::Pool;

/// What the time of a variant with many small objects depends on.
const IN_A_ROW: &str =
    "Separate objects lie close together on this heap; on one full of small gaps they take longer.";
/// What the time of a variant that allocates all the time depends on.
const CACHED: &str =
    "Allocating is this cheap because the allocator keeps small freed blocks at hand.";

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
    /// `pool` joins these last, because it is open to additions.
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
        Self {
            pools: Pools {
                has_builtin: true,
                own: Vec::new(),
            },
            families: families.collect(),
        }
    }

    /// No built-in case. A pool that is added is still compared with `allocate`, whose answer it
    /// must match.
    pub fn empty() -> Self {
        Self {
            pools: Pools {
                has_builtin: false,
                own: Vec::new(),
            },
            families: Vec::new(),
        }
    }

    /// Adds a pool to the `pool` family: to each workload of plain bullets, to traces and to
    /// scenarios.
    #[must_use]
    pub fn pool<P: Pool + 'static>(mut self, variant: impl Into<Variant>) -> Self {
        self.pools.own.push(pool::played::<P>(variant.into()));
        self
    }

    /// Adds a family of your own.
    #[must_use]
    pub fn family(mut self, family: Family) -> Self {
        self.families.push(family);
        self
    }

    /// The built-in suite and one more workload, `pool/twins`, in which these variants meet only each
    /// other. They differ in their C# twins; in Rust each is `allocate`. It is for `experiments/trust`.
    #[doc(hidden)]
    pub fn builtin_with_twins(variants: Vec<Variant>) -> Self {
        let mut suite = Self::builtin();
        let pools = pool::family(&suite.pools, pool::SCENE_BULLETS);
        suite.families.insert(
            0,
            pools.workload(pool::fire_return_through("twins", variants)),
        );
        suite.pools.has_builtin = false;
        suite
    }

    /// The finished suite: its own families, or in their place those made from a user's file.
    pub(crate) fn complete(mut self, input: Option<&Input>) -> Result<Self> {
        match input {
            Some(Input::Scenario(text)) => self.families = scenario::families(text, &self.pools)?,
            Some(Input::Trace {
                lives,
                peak_live,
                scene_objects,
            }) => {
                self.families = vec![pool::replaying(
                    lives,
                    *peak_live,
                    *scene_objects,
                    &self.pools,
                )]
            }
            Some(Input::Bullets(bullets)) => self.families = paper::families(*bullets),
            None if self.pools.has_builtin || !self.pools.own.is_empty() => self
                .families
                .insert(0, pool::family(&self.pools, pool::SCENE_BULLETS)),
            None => {}
        }
        Ok(self)
    }

    /// Describes the families, without building any workload.
    pub(crate) fn catalog(&self) -> Result<Catalog> {
        family::distinct(
            "family",
            self.families.iter().map(|family| family.name.as_str()),
        )?;
        Ok(Catalog {
            families: self
                .families
                .iter()
                .map(Family::info)
                .collect::<Result<_>>()?,
            ..Catalog::default()
        })
    }

    /// Generates the script of a case, and returns a function that sets it or any rival up.
    pub(crate) fn prepare(
        &self,
        id: &CaseId,
        seed: Seed,
        room: SpareCapacity,
    ) -> Result<impl Fn(&str) -> Result<Runner> + use<'_>> {
        self.find(id)
            .map(|(workload, size)| workload.prepare(size, seed, room))
    }

    /// The script of a case, for C#.
    pub(crate) fn tape(&self, id: &CaseId, seed: Seed) -> Result<Vec<u8>> {
        self.find(id)
            .and_then(|(workload, size)| workload.tape(size, seed))
    }

    fn find(&self, id: &CaseId) -> Result<(&Workload<runner::AnyScript>, Size)> {
        let family = self
            .families
            .iter()
            .filter(|family| family.name == id.family);
        let workload = family
            .flat_map(|it| &it.workloads)
            .find(|it| it.info.name == id.workload);
        workload
            .zip(id.size.count())
            .with_context(|| format!("there is no case {id}"))
    }
}
