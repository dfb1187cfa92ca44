//! The command-line options that choose what cargo builds from a user's project. Most of them
//! mirror cargo's own.

use std::collections::BTreeSet;

/// The heading in `--help` of the options for a project's own benchmarks.
pub const BENCHMARKS_HEADING: &str = "Your benchmarks";

/// The kinds of cargo target that a harness can run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Targets {
    /// The bench targets that use criterion, with our probe compiled into them.
    CriterionBenches,
    /// One binary of a package that depends on patternbench: the one that `--bin` names, or else
    /// the one that is named like this program.
    #[default]
    Binary,
}

/// Which programs of a cargo project are built, and how.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = BENCHMARKS_HEADING)]
pub struct BuildOptions {
    /// The harness decides this, so it is not an option.
    #[arg(skip)]
    pub targets: Targets,
    /// A workspace member to build; it may be repeated [default: those that cargo takes here]
    #[arg(long = "package", short, value_name = "NAME")]
    pub packages: Vec<String>,
    /// Every member of the workspace
    #[arg(long, requires = "criterion", conflicts_with = "packages")]
    pub workspace: bool,
    /// Only this bench target; it may be repeated
    #[arg(long, value_name = "NAME", requires = "criterion")]
    pub bench: Vec<String>,
    /// Cargo features to build with
    #[arg(long, short = 'F', value_delimiter = ',')]
    pub features: Vec<String>,
    /// Build with every feature
    #[arg(long)]
    pub all_features: bool,
    /// Build without the default features
    #[arg(long)]
    pub no_default_features: bool,
    /// The cargo profile to build with [default: bench]
    #[arg(long, value_name = "NAME", requires = "criterion")]
    pub profile: Option<String>,
    /// Without --criterion: the binary that holds your suite [default: the one named like this
    /// program]
    #[arg(long, conflicts_with = "criterion")]
    pub bin: Option<String>,
}

impl BuildOptions {
    pub(super) fn builds_benches(&self) -> bool {
        self.targets == Targets::CriterionBenches
    }

    /// The features that the user named, sorted and each once. They may be separated by spaces as
    /// well as by commas.
    fn feature_names(&self) -> Vec<&str> {
        let names: BTreeSet<&str> = self
            .features
            .iter()
            .flat_map(|list| list.split_whitespace())
            .collect();
        names.into_iter().collect()
    }

    /// cargo's arguments that choose the features.
    pub fn feature_arguments(&self) -> Vec<String> {
        let mut words = Vec::new();
        let features = self.feature_names();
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

    /// The arguments that choose the features and the profile. cargo and patternbench both take
    /// them.
    pub fn cargo_arguments(&self) -> Vec<String> {
        let mut words = self.feature_arguments();
        if let Some(profile) = &self.profile
            && profile != "bench"
        {
            words.extend(["--profile".into(), profile.clone()]);
        }
        words
    }
}
