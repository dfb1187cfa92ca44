//! The form of a scenario: a TOML file in which users describe the load in their own game.
//!
//! This module only parses it. The suite checks the values and makes the workloads. Each value is
//! [`Spanned`], so that an error about it can name its line.

use serde::Deserialize;
pub use toml::{Spanned, Value};

pub fn parse(text: &str) -> anyhow::Result<Scenario> {
    Ok(toml::from_str(text)?)
}

/// Each table that is present becomes one workload.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// The workloads' name in the ids of their cases.
    pub name: Option<Spanned<String>>,
    /// For C#: the other live objects in the game. The collector's pauses grow with them.
    pub scene_objects: Option<Spanned<u32>>,
    pub pool: Option<Spanned<PoolTable>>,
    pub state: Option<StateTable>,
    pub event: Option<EventTable>,
}

/// The `[pool]` table: guns that fire pooled objects.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PoolTable {
    /// The sizes to measure. Each gun fires as the other keys say.
    #[serde(alias = "sizes")]
    pub guns: Option<Spanned<Several<u64>>>,
    pub shots_per_second: Spanned<f64>,
    /// One lifetime, or the shortest and the longest.
    pub lifetime_seconds: Spanned<Several<f64>>,
    /// The shots in a volley, which comes on top of the steady fire.
    pub burst_shots: Option<Spanned<u32>>,
    pub burst_every_seconds: Option<Spanned<f64>>,
    /// `"plain"`, `"prefab"`, or a size in bytes.
    pub object: Option<Spanned<Value>>,
    /// The slots for all guns together. By default there are enough.
    pub capacity: Option<Spanned<u32>>,
    /// If given, only these variants and the reference are measured.
    pub variants: Option<Vec<Spanned<String>>>,
}

/// The `[state]` table: agents that each run a state machine.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StateTable {
    /// The sizes to measure.
    #[serde(alias = "sizes")]
    pub agents: Spanned<Several<u64>>,
    /// How often each agent changes its state.
    pub transitions_per_second: Spanned<f64>,
    /// If given, only these variants and the reference are measured.
    pub variants: Option<Vec<Spanned<String>>>,
}

/// The `[event]` table: listeners that receive one event a frame.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EventTable {
    /// The sizes to measure.
    #[serde(alias = "sizes")]
    pub listeners: Spanned<Several<u64>>,
    /// The number of listeners that are replaced before each event.
    pub churn: Option<Spanned<u32>>,
    /// If given, only these variants and the reference are measured.
    pub variants: Option<Vec<Spanned<String>>>,
}

/// A value that may be written as one number or as a list: `guns = 4` or `guns = [4, 40]`.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number of the right kind, 0 or more, or a list of them"
)]
pub enum Several<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> Several<T> {
    pub fn all(&self) -> &[T] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Many(values) => values,
        }
    }
}
