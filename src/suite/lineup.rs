//! The families of one run: the suite's own, or those made from a user's file.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Family, Stage, Suite, family, pool, scenario};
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

pub struct Lineup(Vec<Family>);

impl Lineup {
    pub fn new(suite: Suite, input: Option<&Input>) -> Result<Self> {
        Ok(match input {
            None => Self::plain(suite),
            Some(Input::Scenario(text)) => Self(scenario::families(text, &suite.pools)?),
            Some(Input::Trace { lives, peak_live }) => {
                Self(vec![pool::replaying(lives, *peak_live, &suite.pools)])
            }
        })
    }

    pub fn plain(suite: Suite) -> Self {
        let pool = (suite.pools.has_builtin || !suite.pools.own.is_empty())
            .then(|| pool::family(&suite.pools));
        Self(pool.into_iter().chain(suite.families).collect())
    }

    /// Describes the families, without building any workload.
    pub fn catalog(&self) -> Result<Catalog> {
        family::distinct("family", self.0.iter().map(Family::name))?;
        Ok(Catalog { families: self.0.iter().map(Family::info).collect::<Result<_>>()? })
    }

    /// Generates the script of a comparison.
    pub fn stage(&self, id: &ComparisonId, seed: Seed) -> Result<Stage<'_>> {
        let family = self.0.iter().find(|family| family.name() == id.family);
        let stage = family.and_then(|family| family.stage(id, seed));
        stage.with_context(|| format!("there is no workload {}/{}", id.family, id.workload))
    }
}
