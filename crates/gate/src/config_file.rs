//! Finds and reads `gate.toml`, on both sides.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};
use patternbench_results::{CaseId, Catalog, Selection};
use patternbench_text::file;
use patternbench_text::file::LARGEST_TYPED;

use crate::{Config, Outcome, loosened};

#[derive(clap::Args)]
pub struct ConfigFile {
    /// Limits, budgets and accepted changes [default: ci/gate.toml, if it is there]
    #[arg(long = "config", id = "config", value_name = "FILE")]
    pub given: Option<PathBuf>,
}

impl ConfigFile {
    /// `--config`, or the nearest default file from here up to the root of the repository.
    pub fn path(&self) -> PathBuf {
        let depth = std::env::current_dir().map_or(0, |here| {
            here.ancestors()
                .position(|up| up.join(".git").exists())
                .unwrap_or(0)
        });
        let mut places =
            (0..=depth).map(|up| PathBuf::from("../".repeat(up)).join(Config::DEFAULT_PATH));
        let nearest = places
            .clone()
            .find(|path| path.exists())
            .or_else(|| places.next_back());
        self.given.clone().or(nearest).unwrap_or_default()
    }

    pub fn load(&self, outcome: &mut Outcome) -> Result<Config> {
        let path = self.path();
        let config = match file::read(&path, LARGEST_TYPED) {
            Err(error) if error.kind() == ErrorKind::NotFound && self.given.is_none() => {
                outcome.note(
                    "Not checked",
                    ["heap budgets: there is no `ci/gate.toml`, so only the built-in limits hold"
                        .into()],
                );
                Ok(Config::default())
            }
            text => text
                .map_err(Into::into)
                .and_then(|text| Config::parse(&text)),
        };
        config.with_context(|| format!("cannot use {}", path.display()))
    }

    /// Holds the file's filters to every case that they may mean, and returns those: the cases of
    /// `catalogs`, at their own sizes and at those of `selection`.
    pub fn whole_suite(
        &self,
        config: &mut Config,
        catalogs: &[Catalog],
        selection: &Selection,
    ) -> Result<Vec<CaseId>> {
        let everything = Selection {
            all: true,
            ..Selection::default()
        };
        let resized = Selection {
            all: true,
            filters: Vec::new(),
            ..selection.clone()
        };
        let both = |catalog: &Catalog| {
            [everything.candidates(catalog), resized.candidates(catalog)].concat()
        };
        let mut ids: Vec<CaseId> = catalogs.iter().flat_map(both).collect();
        ids.sort();
        ids.dedup();
        config
            .ensure_filters_match(&ids, catalogs[0].terms())
            .with_context(|| format!("cannot use {}", self.path().display()))?;
        config.pin_to(&ids);
        Ok(ids)
    }
}

/// The old side's file, and a note of what the new one loosens. Without a file, built-in limits
/// held. `None` if it cannot be read.
pub fn old_config(
    file: Option<Vec<u8>>,
    new: &Config,
    ids: &[CaseId],
    outcome: &mut Outcome,
) -> Option<Config> {
    let parse = |bytes: Vec<u8>| Config::parse(&file::decode(&bytes[..], LARGEST_TYPED).ok()?).ok();
    let mut old = file.map_or(Some(Config::default()), parse);
    old.iter_mut().for_each(|old| old.pin_to(ids));
    match &old {
        Some(old) => outcome.note(
            "Limits that this change loosens",
            loosened(old, new, ids, outcome.terms),
        ),
        None => outcome.note(
            "Not checked",
            [
                "what this change loosens or accepts, since the old side's file cannot be read"
                    .into(),
            ],
        ),
    }
    old
}
