//! The form of a scenario file. The suite checks its values and makes the workloads.

use serde::Deserialize;
pub use toml::{Spanned, Value};

pub fn parse(text: &str) -> anyhow::Result<Scenario> {
    Ok(toml::from_str(text)?)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub name: Option<Spanned<String>>,
    pub scene_objects: Option<Spanned<u32>>,
    pub pool: Option<Spanned<PoolTable>>,
    pub state: Option<StateTable>,
    pub event: Option<EventTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StateTable {
    #[serde(alias = "sizes")]
    pub agents: Spanned<Several<u64>>,
    pub transitions_per_second: Spanned<f64>,
    pub variants: Option<Vec<Spanned<String>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EventTable {
    #[serde(alias = "sizes")]
    pub listeners: Spanned<Several<u64>>,
    pub churn: Option<Spanned<u32>>,
    pub variants: Option<Vec<Spanned<String>>>,
}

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
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PoolTable {
    #[serde(alias = "sizes")]
    pub guns: Option<Spanned<Several<u64>>>,
    pub shots_per_second: Spanned<f64>,
    pub lifetime_seconds: Spanned<Several<f64>>,
    pub burst_shots: Option<Spanned<u32>>,
    pub burst_every_seconds: Option<Spanned<f64>>,
    pub object: Option<Spanned<Value>>,
    pub capacity: Option<Spanned<u32>>,
    pub variants: Option<Vec<Spanned<String>>>,
}
