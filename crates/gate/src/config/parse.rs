//! Turns the text of `gate.toml` into a [`Config`], and refuses a mistake with its line number.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use patternbench_results::Instrument;
use patternbench_results::analysis::Metric;
use patternbench_text::{UserError, line_at};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::values::{Accept, Cases, Change, LimitKey, Percent};
use super::{Config, Table};

/// The format version that this build reads. A file that names none has this one.
const FORMAT: u32 = 1;

/// A table as it is written. Each key knows its place in the file.
type RawTable = BTreeMap<Spanned<String>, Value>;

/// Checks a key of a table, and reads its value as a number.
type ReadAmount = fn(&str, Value) -> Result<f64>;

/// The version is read first, because a file of another version may have any other keys.
#[derive(Deserialize)]
struct Header {
    format: Option<u32>,
}

/// The file as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default)]
    limits: RawTable,
    #[serde(default, rename = "override")]
    overrides: Vec<Spanned<RawTable>>,
    #[serde(default, rename = "budget")]
    budgets: Vec<Spanned<RawTable>>,
    #[serde(default)]
    accept: Vec<Spanned<Accept>>,
}

impl Config {
    pub fn parse(text: &str) -> Result<Self> {
        let header: Header = toml::from_str(text)?;
        let format = header.format.unwrap_or(FORMAT);
        ensure!(
            format == FORMAT,
            "it has format {format}, and this patternbench reads format {FORMAT}"
        );
        let file: File = toml::from_str(text)?;
        let config = Self {
            limits: read_table(text, 0, file.limits, read_limit)?,
            overrides: read_tables(text, file.overrides, read_limit)?,
            budgets: read_tables(text, file.budgets, read_budget)?,
            accept: file.accept,
            text: text.into(),
        };
        config.validate_tables()?;
        for entry in &config.accept {
            validate_acceptance(entry.get_ref(), config.line_of(entry))?;
        }
        Ok(config)
    }

    fn validate_tables(&self) -> Result<()> {
        ensure!(
            self.limits.cases.is_none(),
            UserError::new(
                "[limits] holds for every case",
                "put `cases` in an [[override]]"
            )
        );
        for table in &self.overrides {
            ensure!(
                has_an_effect(table),
                "line {}: an override needs `cases`, and a limit or `metrics`",
                table.line
            );
        }
        for table in &self.budgets {
            ensure!(
                has_an_effect(table),
                "line {}: a budget needs `cases` and an amount",
                table.line
            );
        }
        for table in self.budgets.iter().chain([&self.limits]) {
            ensure!(
                table.instruments.is_none(),
                "only an [[override]] can choose `metrics`"
            );
        }
        Ok(())
    }
}

fn validate_acceptance(accept: &Accept, line: usize) -> Result<()> {
    ensure!(
        !accept.reason.trim().is_empty(),
        "line {line}: give a reason for the change"
    );
    if accept.change != Change::Regression {
        ensure!(
            accept.metrics.is_none() && accept.up_to.is_none(),
            "line {line}: only a regression can have `metrics` or `up_to`"
        );
    }
    if accept.change != Change::FirstGate {
        ensure!(
            has_a_filter(accept.cases.as_ref()),
            "line {line}: say which `cases` are accepted"
        );
    }
    Ok(())
}

fn has_an_effect(table: &Table) -> bool {
    let sets_something = !table.amounts.is_empty() || table.instruments.is_some();
    has_a_filter(table.cases.as_ref()) && sets_something
}

fn has_a_filter(cases: Option<&Cases>) -> bool {
    cases.is_some_and(|cases| !cases.filters().is_empty())
}

fn read_tables(
    text: &str,
    tables: Vec<Spanned<RawTable>>,
    read_amount: ReadAmount,
) -> Result<Vec<Table>> {
    tables
        .into_iter()
        .map(|table| read_table(text, table.span().start, table.into_inner(), read_amount))
        .collect()
}

/// Reads the table that begins at the byte `start` of `text`.
fn read_table(text: &str, start: usize, raw: RawTable, read_amount: ReadAmount) -> Result<Table> {
    let mut table = Table {
        line: line_at(text, start),
        ..Table::default()
    };
    for (key, value) in raw {
        let place = format!("line {}", line_at(text, key.span().start));
        match key.get_ref().as_str() {
            "cases" => table.cases = Some(value.try_into().context(place)?),
            "metrics" => table.instruments = Some(read_instruments(value).context(place)?),
            key => {
                let amount = read_amount(key, value).context(place)?;
                table.amounts.insert(key.into(), amount);
            }
        }
    }
    Ok(table)
}

fn read_limit(key: &str, value: Value) -> Result<f64> {
    LimitKey::try_from(key.to_owned())?;
    let percent = Percent::try_from(value).map_err(anyhow::Error::msg)?;
    Ok(percent.0)
}

fn read_budget(key: &str, value: Value) -> Result<f64> {
    let known: Vec<&str> = Metric::of_the_heap().map(|metric| metric.key).collect();
    ensure!(
        known.contains(&key),
        UserError::new(
            format!("there is no budget `{key}`"),
            format!("choose from {}", known.join(", "))
        )
    );
    match value.try_into::<f64>() {
        Ok(amount) if amount.is_finite() && amount >= 0.0 => Ok(amount),
        _ => bail!("a budget must be a number of 0 or more"),
    }
}

fn read_instruments(value: Value) -> Result<Vec<Instrument>> {
    let names: Vec<String> = match value {
        Value::String(name) => vec![name],
        list => list
            .try_into()
            .context("`metrics` is a list, such as [\"allocations\"]")?,
    };
    names.iter().map(|name| instrument_named(name)).collect()
}

fn instrument_named(name: &str) -> Result<Instrument> {
    for instrument in Instrument::ALL {
        if instrument.to_string().eq_ignore_ascii_case(name.trim()) {
            return Ok(instrument);
        }
    }
    bail!(UserError::new(
        format!("there is no metric `{name}`"),
        "choose from time, allocations (which takes in bytes and peak heap) and instructions"
    ))
}
