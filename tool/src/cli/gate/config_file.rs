//! Finds and reads `gate.toml`, on both sides.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Gate;
use crate::gate::{Config, Outcome, loosened};
use crate::results::{CaseId, Catalog, Selection};
use crate::targets::{Target, Worker};
use crate::text::file::{self, LARGEST_TYPED};

impl Gate {
    /// `--config`, or the nearest default file from here up to the root of the repository.
    pub(super) fn config_path(&self) -> PathBuf {
        let depth = std::env::current_dir().map_or(0, |here| {
            here.ancestors().position(|up| up.join(".git").exists()).unwrap_or(0)
        });
        let mut places =
            (0..=depth).map(|up| PathBuf::from("../".repeat(up)).join(Config::DEFAULT_PATH));
        let nearest = places.clone().find(|path| path.exists()).or_else(|| places.next_back());
        self.config.clone().or(nearest).unwrap_or_default()
    }

    pub(super) fn load_config(&self, outcome: &mut Outcome) -> Result<Config> {
        let path = self.config_path();
        let config = match file::read(&path, LARGEST_TYPED) {
            Err(error) if error.kind() == ErrorKind::NotFound && self.config.is_none() => {
                outcome.note(
                    "Not checked",
                    ["heap budgets: there is no `ci/gate.toml`, so only the built-in limits hold"
                        .into()],
                );
                Ok(Config::default())
            }
            text => text.map_err(Into::into).and_then(|text| Config::parse(&text)),
        };
        config.with_context(|| format!("cannot use {}", path.display()))
    }

    /// Every case that a filter in the file may mean: those of `catalog` and of the program's own
    /// suite, which a scenario replaces, at their own sizes and at `--sizes`.
    pub(super) fn whole_suite<'a>(
        &self,
        config: &Config,
        catalogs: impl IntoIterator<Item = &'a Catalog>,
        program: &Worker,
    ) -> Result<Vec<CaseId>> {
        let mut plain = program.clone();
        let own = plain.setup.input.take().map(|_| plain.describe()).transpose()?;
        let everything = Selection { all: true, ..Selection::default() };
        let resized = Selection { all: true, filters: Vec::new(), ..self.cases.selection()? };
        let both = |catalog: &Catalog| {
            [everything.candidates(catalog), resized.candidates(catalog)].concat()
        };
        let mut ids: Vec<CaseId> = catalogs
            .into_iter()
            .flat_map(both)
            .chain(own.iter().flat_map(|(_, own)| both(own)))
            .collect();
        ids.sort();
        ids.dedup();
        config
            .ensure_filters_match(&ids)
            .with_context(|| format!("cannot use {}", self.config_path().display()))?;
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
    let old = file.map_or(Some(Config::default()), parse);
    match &old {
        Some(old) => outcome.note("Limits that this change loosens", loosened(old, new, ids)),
        None => outcome.note(
            "Not checked",
            ["what this change loosens or accepts, since the old side's file cannot be read"
                .into()],
        ),
    }
    old
}
