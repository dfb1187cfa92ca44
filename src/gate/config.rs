//! `gate.toml`: limits, budgets and accepted changes.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::acceptance::{Accept, Change};
use super::gauge::{Gauge, LimitKey};
use super::values::{Cases, Percent};
use crate::report::text::line_at;
use crate::results::CaseId;

/// The format version that this build reads. A file that names none has this one.
const FORMAT: u32 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default)]
    limits: Limits,
    #[serde(default, rename = "override")]
    overrides: Vec<Spanned<Limits>>,
    #[serde(default, rename = "budget")]
    budgets: Vec<Spanned<Budget>>,
    #[serde(default)]
    pub accept: Vec<Spanned<Accept>>,
    /// The file, for turning spans into lines.
    #[serde(skip)]
    text: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Limits {
    /// Only in an override.
    cases: Option<Cases>,
    allocations: Option<Percent>,
    bytes: Option<Percent>,
    instructions: Option<Percent>,
    time: Option<Percent>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Budget {
    cases: Cases,
    allocations_per_frame: Option<f64>,
    setup_allocations: Option<f64>,
    bytes_per_frame: Option<f64>,
    peak_bytes: Option<f64>,
    leaked_bytes: Option<f64>,
}

impl Limits {
    fn get(&self, key: LimitKey) -> Option<Percent> {
        match key {
            LimitKey::Allocations => self.allocations,
            LimitKey::Bytes => self.bytes,
            LimitKey::Instructions => self.instructions,
            LimitKey::Time => self.time,
        }
    }
}

impl Budget {
    fn get(&self, gauge: Gauge) -> Option<f64> {
        match gauge {
            Gauge::Allocations => self.allocations_per_frame,
            Gauge::SetupAllocations => self.setup_allocations,
            Gauge::Bytes => self.bytes_per_frame,
            Gauge::PeakBytes => self.peak_bytes,
            Gauge::LeakedBytes => self.leaked_bytes,
            Gauge::Instructions | Gauge::Time => None,
        }
    }
}

impl Config {
    pub const DEFAULT_PATH: &str = "ci/gate.toml";

    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<u32>,
        }
        let format = toml::from_str::<Header>(text)?.format.unwrap_or(FORMAT);
        ensure!(
            format == FORMAT,
            "it has format {format}, and this patternbench reads format {FORMAT}"
        );
        let config = Self { text: text.into(), ..toml::from_str(text)? };
        config.validate()?;
        Ok(config)
    }

    fn validate(&self) -> Result<()> {
        ensure!(
            self.limits.cases.is_none(),
            "[limits] holds for every case; put `cases` in an [[override]]"
        );
        let given = |cases: Option<&Cases>| cases.is_some_and(|cases| !cases.filters().is_empty());
        for entry in &self.overrides {
            let (line, limits) = (self.line(entry), entry.get_ref());
            let has_limit = LimitKey::ALL.iter().any(|&key| limits.get(key).is_some());
            ensure!(
                given(limits.cases.as_ref()) && has_limit,
                "line {line}: an override needs `cases` and a limit"
            );
        }
        for entry in &self.budgets {
            let (line, budget) = (self.line(entry), entry.get_ref());
            let amounts: Vec<f64> =
                Gauge::HEAP.iter().filter_map(|&gauge| budget.get(gauge)).collect();
            ensure!(
                given(Some(&budget.cases)) && !amounts.is_empty(),
                "line {line}: a budget needs `cases` and an amount"
            );
            let is_sound = |amount: &f64| amount.is_finite() && *amount >= 0.0;
            ensure!(
                amounts.iter().all(is_sound),
                "line {line}: a budget must be a number of 0 or more"
            );
        }
        for entry in &self.accept {
            let (line, accept) = (self.line(entry), entry.get_ref());
            ensure!(!accept.reason.trim().is_empty(), "line {line}: give a reason for the change");
            ensure!(
                accept.change == Change::Regression
                    || accept.metrics.is_none() && accept.up_to.is_none(),
                "line {line}: only a regression can have `metrics` or `up_to`"
            );
            let is_first = accept.change == Change::FirstGate;
            ensure!(
                is_first || given(accept.cases.as_ref()),
                "line {line}: say which `cases` are accepted"
            );
        }
        Ok(())
    }

    /// A limit or budget whose filter matches nothing guards nothing.
    pub fn ensure_filters_match(&self, whole_suite: &[CaseId]) -> Result<()> {
        let overrides =
            self.overrides.iter().map(|entry| (self.line(entry), entry.get_ref().cases.as_ref()));
        let budgets =
            self.budgets.iter().map(|entry| (self.line(entry), Some(&entry.get_ref().cases)));
        for (line, cases) in overrides.chain(budgets) {
            for filter in cases.iter().flat_map(|cases| cases.filters()) {
                if let Err(error) = filter.ensure_matches_any(whole_suite) {
                    bail!("line {line}: {error}");
                }
            }
        }
        Ok(())
    }

    /// The last override that applies, or else `[limits]`, or else the built-in limit.
    pub fn limit(&self, id: &CaseId, key: LimitKey) -> Percent {
        let built_in = match key {
            LimitKey::Allocations => 0.0,
            LimitKey::Bytes | LimitKey::Instructions => 2.0,
            LimitKey::Time => 25.0,
        };
        (self.overrides.iter().rev().map(Spanned::get_ref))
            .filter(|limits| limits.cases.as_ref().is_some_and(|cases| cases.include(id)))
            .chain([&self.limits])
            .find_map(|limits| limits.get(key))
            .unwrap_or(Percent(built_in))
    }

    /// Every budget that applies must hold, so this is the lowest.
    pub fn budget(&self, id: &CaseId, gauge: Gauge) -> Option<f64> {
        let budgets =
            self.budgets.iter().map(Spanned::get_ref).filter(|budget| budget.cases.include(id));
        budgets.filter_map(|budget| budget.get(gauge)).reduce(f64::min)
    }

    pub fn has_budget(&self, id: &CaseId) -> bool {
        self.budgets.iter().any(|budget| budget.get_ref().cases.include(id))
    }

    pub fn line<T>(&self, entry: &Spanned<T>) -> usize {
        line_at(&self.text, entry.span().start)
    }
}
