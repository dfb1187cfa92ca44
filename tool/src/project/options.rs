//! The command-line options that choose what cargo builds.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

/// Which programs of a cargo project are built, and how.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct BuildOptions {
    /// Take the criterion benches of the cargo project here, as they are
    #[arg(long)]
    pub criterion: bool,
    /// A workspace member to build; it may be repeated [default: those that cargo takes here]
    #[arg(long = "package", short, value_name = "NAME")]
    pub packages: Vec<String>,
    /// With --criterion: every member of the workspace
    #[arg(long, requires = "criterion", conflicts_with = "packages")]
    pub workspace: bool,
    /// With --criterion: only this bench target; it may be repeated
    #[arg(long, value_name = "NAME", requires = "criterion")]
    pub bench: Vec<String>,
    /// The binary that holds your suite [default: the one named like this program]
    #[arg(long, conflicts_with = "criterion")]
    pub bin: Option<String>,
    /// Cargo features to build with
    #[arg(long, short = 'F', value_delimiter = ',')]
    pub features: Vec<String>,
    /// Build with every feature
    #[arg(long)]
    pub all_features: bool,
    /// Build without the default features
    #[arg(long)]
    pub no_default_features: bool,
    /// With --criterion: the cargo profile to build with [default: bench]
    #[arg(long, value_name = "NAME", requires = "criterion")]
    pub profile: Option<String>,
}

impl BuildOptions {
    /// The arguments that choose features, however the user separated their names.
    pub fn feature_words(&self) -> Vec<String> {
        let mut words = Vec::new();
        let features = self.features.iter().flat_map(|names| names.split_whitespace());
        let features = Vec::from_iter(BTreeSet::from_iter(features));
        if !features.is_empty() {
            words.extend(["--features".into(), features.join(",")]);
        }
        if self.all_features {
            words.push("--all-features".into());
        }
        if self.no_default_features {
            words.push("--no-default-features".into());
        }
        words
    }

    /// The arguments that decide how the chosen programs are built, as cargo takes them too.
    pub fn cargo_words(&self) -> Vec<String> {
        let mut words = self.feature_words();
        if let Some(profile) = self.profile.as_ref().filter(|name| *name != "bench") {
            words.extend(["--profile".into(), profile.clone()]);
        }
        words
    }

    /// The arguments that give these options again.
    pub fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        if self.criterion {
            words.push("--criterion".into());
        }
        if self.workspace {
            words.push("--workspace".into());
        }
        for (option, names) in [
            ("--package", &self.packages[..]),
            ("--bin", self.bin.as_slice()),
            ("--bench", &self.bench[..]),
        ] {
            for name in names {
                words.extend([option.into(), name.clone()]);
            }
        }
        words.extend(self.cargo_words());
        words
    }

    /// For a command that measures the running program.
    pub fn ensure_unused(&self) -> Result<()> {
        let words = self.words();
        ensure!(
            words.is_empty(),
            "nothing is built here, so {} has no effect; it goes with --criterion or --against",
            words[0]
        );
        Ok(())
    }
}
