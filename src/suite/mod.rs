//! What gets measured: a module per family, with its workloads and its list of variants.

mod command;
mod event;
mod family;
mod platform;
mod pool;
mod replay;
mod runner;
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
pub use runner::{COUNTED_FUNCTION, Runner, Stage};
pub use simulation::Simulation;
pub use variant::Variant;
pub use workload::Workload;

use crate::results::{Catalog, ComparisonId, Seed};

/// The seed of every script, unless `--seed` gives another.
pub const DEFAULT_SEED: Seed = Seed(1);

/// The families that a program measures.
pub struct Suite {
    families: Vec<Family>,
}

impl Suite {
    /// Every family that comes with patternbench.
    pub fn builtin() -> Self {
        let core = [pool::family(), state::family(), event::family()];
        let others = [
            strategy::family(),
            platform::family(),
            command::family(),
            replay::family(),
            singleton::family(),
            shooter::family(),
        ];
        Self { families: core.into_iter().chain(others.map(Family::outside_the_core)).collect() }
    }

    /// No family at all, for a program that measures only its own.
    pub fn empty() -> Self {
        Self { families: Vec::new() }
    }

    /// Adds a family.
    #[must_use]
    pub fn family(mut self, family: Family) -> Self {
        self.families.push(family);
        self
    }

    /// Describes the suite, without building any workload.
    pub(crate) fn catalog(&self) -> Result<Catalog> {
        family::distinct("family", self.families.iter().map(Family::name))?;
        Ok(Catalog { families: self.families.iter().map(Family::info).collect::<Result<_>>()? })
    }

    /// Generates the script of a comparison.
    pub(crate) fn stage(&self, id: &ComparisonId, seed: Seed) -> Result<Stage<'_>> {
        let family = self.families.iter().find(|family| family.name() == id.family);
        let stage = family.and_then(|family| family.stage(id, seed));
        stage.with_context(|| format!("there is no workload {}/{}", id.family, id.workload))
    }
}
