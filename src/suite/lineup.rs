//! The families of one run: the suite's own, or those made from a user's file.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Family, Room, Stage, Suite, family, pool, scenario};
use crate::results::{Catalog, ComparisonId, Seed};
use crate::trace::Life;

/// A user's workload, in a form that can be handed to a worker.
#[derive(Clone, Serialize, Deserialize)]
pub enum Input {
    /// The text of a scenario file.
    Scenario(String),
    Trace {
        lives: Vec<Life>,
        peak_live: u64,
    },
}

pub struct Lineup {
    families: Vec<Family>,
    pub room: Room,
}

impl Lineup {
    pub fn new(suite: Suite, input: Option<&Input>) -> Result<Self> {
        Ok(match input {
            None => Self::plain(suite),
            Some(Input::Scenario(text)) => Self::of(scenario::families(text, &suite.pools)?),
            Some(Input::Trace { lives, peak_live }) => {
                Self::of(vec![pool::replaying(lives, *peak_live, &suite.pools)])
            }
        })
    }

    pub fn plain(suite: Suite) -> Self {
        let pool = (suite.pools.has_builtin || !suite.pools.own.is_empty())
            .then(|| pool::family(&suite.pools));
        Self::of(pool.into_iter().chain(suite.families).collect())
    }

    fn of(families: Vec<Family>) -> Self {
        Self { families, room: Room::default() }
    }

    /// Describes the families, without building any workload.
    pub fn catalog(&self) -> Result<Catalog> {
        family::distinct("family", self.families.iter().map(Family::name))?;
        Ok(Catalog { families: self.families.iter().map(Family::info).collect::<Result<_>>()? })
    }

    /// Generates the script of a comparison.
    pub fn stage(&self, id: &ComparisonId, seed: Seed) -> Result<Stage<'_>> {
        let family = self.families.iter().find(|family| family.name() == id.family);
        let stage = family.and_then(|family| family.stage(id, seed, self.room));
        stage.with_context(|| format!("there is no workload {}/{}", id.family, id.workload))
    }
}
