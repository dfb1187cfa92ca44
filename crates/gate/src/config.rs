//! `gate.toml`: limits, budgets and accepted changes.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use patternbench_results::analysis::{Limit, Metric};
use patternbench_results::{CaseId, Instrument, Terms};
use patternbench_text::line_at;
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::values::{Accept, Cases, Change, LimitKey, Percent};

/// The format version that this build reads. A file that names none has this one.
const FORMAT: u32 = 1;

type Keys = BTreeMap<Spanned<String>, Value>;

/// The file as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default)]
    limits: Keys,
    #[serde(default, rename = "override")]
    overrides: Vec<Spanned<Keys>>,
    #[serde(default, rename = "budget")]
    budgets: Vec<Spanned<Keys>>,
    #[serde(default)]
    accept: Vec<Spanned<Accept>>,
}

#[derive(Debug, Default)]
pub struct Config {
    limits: Table,
    overrides: Vec<Table>,
    budgets: Vec<Table>,
    pub accept: Vec<Spanned<Accept>>,
    /// The file, for turning spans into lines.
    text: String,
}

/// Limits in percent, or the amounts of a budget.
#[derive(Debug, Default)]
struct Table {
    line: usize,
    cases: Option<Cases>,
    amounts: BTreeMap<String, f64>,
    /// In an override: all that is measured of its cases.
    metrics: Option<Vec<Instrument>>,
}

fn limit(key: &str, value: Value) -> Result<f64> {
    LimitKey::try_from(key.to_owned())
        .and_then(|_| Percent::try_from(value))
        .map(|it| it.0)
        .map_err(anyhow::Error::msg)
}

fn amount(key: &str, value: Value) -> Result<f64> {
    let known: Vec<&str> = Metric::of_the_heap().map(|it| it.key).collect();
    ensure!(
        known.contains(&key),
        "there is no budget `{key}`; choose from {}",
        known.join(", ")
    );
    value
        .try_into()
        .ok()
        .filter(|it: &f64| it.is_finite() && *it >= 0.0)
        .context("a budget must be a number of 0 or more")
}

fn instruments(value: Value) -> Result<Vec<Instrument>> {
    let names: Vec<String> = match value {
        Value::String(name) => vec![name],
        list => list
            .try_into()
            .context("`metrics` is a list, such as [\"allocations\"]")?,
    };
    let instrument = |name: &String| {
        let mut known = Instrument::ALL.into_iter();
        known.find(|it| it.to_string().eq_ignore_ascii_case(name.trim())).with_context(|| {
            format!("there is no metric `{name}`; choose from time, allocations (which takes in bytes and peak heap) and instructions")
        })
    };
    names.iter().map(instrument).collect()
}

impl Table {
    fn read(
        text: &str,
        start: usize,
        keys: Keys,
        value_of: fn(&str, Value) -> Result<f64>,
    ) -> Result<Self> {
        let mut table = Self {
            line: line_at(text, start),
            ..Self::default()
        };
        for (key, value) in keys {
            let place = format!("line {}", line_at(text, key.span().start));
            match key.into_inner() {
                key if key == "cases" => table.cases = Some(value.try_into().context(place)?),
                key if key == "metrics" => table.metrics = Some(instruments(value).context(place)?),
                key => {
                    table
                        .amounts
                        .insert(key.clone(), value_of(&key, value).context(place)?);
                }
            }
        }
        Ok(table)
    }

    fn includes(&self, id: &CaseId) -> bool {
        self.cases.as_ref().is_some_and(|cases| cases.include(id))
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
        let File {
            limits,
            overrides,
            budgets,
            accept,
            ..
        } = toml::from_str(text)?;
        let all = |tables: Vec<Spanned<Keys>>, value_of| -> Result<Vec<Table>> {
            tables
                .into_iter()
                .map(|it| Table::read(text, it.span().start, it.into_inner(), value_of))
                .collect()
        };
        let (limits, overrides, budgets) = (
            Table::read(text, 0, limits, limit)?,
            all(overrides, limit)?,
            all(budgets, amount)?,
        );
        let config = Self {
            limits,
            overrides,
            budgets,
            accept,
            text: text.into(),
        };
        config.validate()?;
        Ok(config)
    }

    fn validate(&self) -> Result<()> {
        ensure!(
            self.limits.cases.is_none(),
            "[limits] holds for every case; put `cases` in an [[override]]"
        );
        let given = |cases: Option<&Cases>| cases.is_some_and(|cases| !cases.filters().is_empty());
        for (tables, need) in [
            (
                &self.overrides,
                "an override needs `cases`, and a limit or `metrics`",
            ),
            (&self.budgets, "a budget needs `cases` and an amount"),
        ] {
            for Table {
                line,
                cases,
                amounts,
                metrics,
            } in tables
            {
                let has_effect = !amounts.is_empty() || metrics.is_some();
                ensure!(given(cases.as_ref()) && has_effect, "line {line}: {need}");
            }
        }
        for table in self.budgets.iter().chain([&self.limits]) {
            ensure!(
                table.metrics.is_none(),
                "only an [[override]] can choose `metrics`"
            );
        }
        for entry in &self.accept {
            let (line, accept) = (self.line(entry), entry.get_ref());
            ensure!(
                !accept.reason.trim().is_empty(),
                "line {line}: give a reason for the change"
            );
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
    pub fn ensure_filters_match(&self, whole_suite: &[CaseId], terms: Terms) -> Result<()> {
        for Table { line, cases, .. } in self.overrides.iter().chain(&self.budgets) {
            for filter in cases.iter().flat_map(|cases| cases.filters()) {
                if let Err(error) = filter.ensure_matches_any(whole_suite, terms) {
                    bail!("line {line}: {error}");
                }
            }
        }
        Ok(())
    }

    /// From here on, a filter that is the id of one of `whole_suite` takes that case alone.
    pub fn pin_to(&mut self, whole_suite: &[CaseId]) {
        let of_tables = self
            .overrides
            .iter_mut()
            .chain(&mut self.budgets)
            .map(|it| &mut it.cases);
        let of_entries = self
            .accept
            .iter_mut()
            .map(|entry| &mut entry.get_mut().cases);
        for cases in of_tables.chain(of_entries).flatten() {
            cases
                .filters_mut()
                .iter_mut()
                .for_each(|filter| filter.pin_to(whole_suite));
        }
    }

    /// Whether the last override that chooses this case's metrics, if any, takes `instrument`.
    pub fn measures(&self, id: &CaseId, instrument: Instrument) -> bool {
        let overrides = self
            .overrides
            .iter()
            .rev()
            .filter(|table| table.includes(id));
        let mut choices = overrides.filter_map(|table| table.metrics.as_ref());
        choices
            .next()
            .is_none_or(|metrics| metrics.contains(&instrument))
    }

    /// The limits that the file sets for any of `ids`, and that `is_applied` to none of those.
    pub fn unused_limits(
        &self,
        ids: &[CaseId],
        is_applied: impl Fn(&CaseId, &str) -> bool,
    ) -> Vec<String> {
        let mut unused = Vec::new();
        for table in [&self.limits].into_iter().chain(&self.overrides) {
            let covered: Vec<&CaseId> = ids
                .iter()
                .filter(|id| table.cases.is_none() || table.includes(id))
                .collect();
            for key in table.amounts.keys().filter(|_| !covered.is_empty()) {
                if !covered.iter().any(|id| is_applied(id, key)) {
                    unused.push(match table.cases {
                        Some(_) => format!("`{key}` in the override on line {}", table.line),
                        None => format!("`{key}`"),
                    });
                }
            }
        }
        unused
    }

    /// The last override that applies, or else `[limits]`, or else the built-in limit.
    pub fn limit(&self, id: &CaseId, limit: Limit) -> Percent {
        let mut tables = self
            .overrides
            .iter()
            .rev()
            .filter(|it| it.includes(id))
            .chain([&self.limits]);
        Percent(
            tables
                .find_map(|it| it.amounts.get(limit.key).copied())
                .unwrap_or(limit.default_percent),
        )
    }

    /// Every budget that applies must hold, so this is the lowest.
    pub fn budget(&self, id: &CaseId, metric: &Metric) -> Option<f64> {
        self.budgets
            .iter()
            .filter(|it| it.includes(id))
            .filter_map(|it| it.amounts.get(metric.key).copied())
            .reduce(f64::min)
    }

    pub fn has_budget(&self, id: &CaseId) -> bool {
        self.budgets.iter().any(|budget| budget.includes(id))
    }

    pub fn line<T>(&self, entry: &Spanned<T>) -> usize {
        line_at(&self.text, entry.span().start)
    }
}
