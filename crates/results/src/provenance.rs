//! How and where a run was made. No field may hold a host name, a user name or an absolute path.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Checksum, Seed, Selection, Size};

/// A way of measuring. `--metrics` chooses among these.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Instrument {
    Time,
    Allocations,
    Instructions,
}

impl Instrument {
    pub const ALL: [Self; 3] = [Self::Time, Self::Allocations, Self::Instructions];
}

impl fmt::Display for Instrument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Time => "time",
            Self::Allocations => "allocations",
            Self::Instructions => "instructions",
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The subcommand, with the arguments that name and describe a user's file.
    pub command: Vec<String>,
    /// The scenario without its comments, if there was one.
    pub scenario: Option<String>,
    /// The size that a paper was measured around.
    #[serde(default)]
    pub bullets: Option<Size>,
    pub selection: Selection,
    pub seed: Seed,
    /// The instruments that ran.
    pub metrics: Vec<Instrument>,
    /// What `--env` passed on. A value may be private, so only its digest is kept.
    #[serde(default)]
    pub variables: BTreeMap<String, Checksum>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Build {
    /// The name that the measured program is called by.
    pub program: String,
    /// The version of patternbench in it.
    pub version: String,
    pub compiler: String,
    pub target: String,
    pub opt_level: String,
    pub debug_assertions: bool,
    pub flags: String,
    /// The features and the profile that cargo was asked for, where patternbench ran cargo.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cargo_options: String,
    /// How criterion benches were counted. Counts of two methods are not comparable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counting_method: Option<u32>,
    pub revision: Option<Revision>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    pub commit: String,
    /// The code had uncommitted edits.
    pub dirty: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    pub os: String,
    pub libc: String,
    pub valgrind: Option<String>,
}

impl Settings {
    /// A scenario's comments are the writer's own, and may name a folder.
    pub fn without_comments(scenario: &str) -> anyhow::Result<String> {
        Ok(toml::from_str::<toml::Table>(scenario)?.to_string())
    }
}

impl Build {
    pub fn is_optimised(&self) -> bool {
        !self.debug_assertions && !matches!(self.opt_level.as_str(), "0" | "1")
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:.12}{}",
            self.commit,
            if self.dirty { " (dirty)" } else { "" }
        )
    }
}
