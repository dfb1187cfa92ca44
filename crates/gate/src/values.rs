//! The values in `gate.toml`.

use std::fmt;

use patternbench_results::analysis::Metric;
use patternbench_results::{CaseId, Filter};
use serde::Deserialize;

/// A change that the team means to make.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accept {
    pub change: Change,
    pub cases: Option<Cases>,
    pub reason: String,
    /// The limits that a regression may pass; without this, all.
    pub metrics: Option<Vec<LimitKey>>,
    /// The largest rise that a regression may have; without this, any.
    pub up_to: Option<Percent>,
    /// With `--baseline`, the start time of the one baseline that this applies to.
    pub baseline: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Regression,
    Removal,
    Workload,
    FirstGate,
}

impl Change {
    /// As it is written in the file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Regression => "regression",
            Self::Removal => "removal",
            Self::Workload => "workload",
            Self::FirstGate => "first-gate",
        }
    }
}

/// A key of `[limits]`.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct LimitKey(pub String);

impl TryFrom<String> for LimitKey {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        let known: std::collections::BTreeSet<&str> =
            Metric::all().filter_map(|it| Some(it.limit?.key)).collect();
        let refusal = format!(
            "there is no limit `{key}`; choose from {}",
            Vec::from_iter(known.clone()).join(", ")
        );
        if known.contains(&*key) {
            Ok(Self(key))
        } else {
            Err(refusal)
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a filter in quotes, or a list of them")]
pub enum Cases {
    One(Filter),
    Many(Vec<Filter>),
}

/// The largest rise allowed.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Percent(pub f64);

impl TryFrom<toml::Value> for Percent {
    type Error = String;

    /// A bare 0.02 could mean 2% or 0.02%, so the sign is required.
    fn try_from(value: toml::Value) -> Result<Self, String> {
        let percent = match &value {
            toml::Value::String(text) => text
                .trim()
                .strip_suffix('%')
                .and_then(|n| n.trim().parse().ok()),
            toml::Value::Integer(0) | toml::Value::Float(0.0) => Some(0.0),
            _ => None,
        };
        let percent = percent.filter(|percent: &f64| percent.is_finite() && *percent >= 0.0);
        percent
            .map(Self)
            .ok_or("a limit is a percentage of 0 or more, in quotes, such as \"2.5%\"".into())
    }
}

impl Percent {
    /// The highest ratio of new to old that is within the limit.
    pub fn factor(self) -> f64 {
        1.0 + self.0 / 100.0
    }

    /// Whether a ratio of new to old is within it. One of exactly this much is, however it rounds.
    pub fn allows(self, ratio: f64) -> bool {
        ratio <= self.factor() + 1e-12
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.0)
    }
}

impl Cases {
    pub fn filters(&self) -> &[Filter] {
        match self {
            Self::One(filter) => std::slice::from_ref(filter),
            Self::Many(filters) => filters,
        }
    }

    pub fn filters_mut(&mut self) -> &mut [Filter] {
        match self {
            Self::One(filter) => std::slice::from_mut(filter),
            Self::Many(filters) => filters,
        }
    }

    pub fn include(&self, id: &CaseId) -> bool {
        self.filters().iter().any(|filter| filter.matches(id))
    }
}
