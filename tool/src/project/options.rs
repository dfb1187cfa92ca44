use anyhow::{Result, ensure};

use crate::results::Instrument;

/// Which program of a cargo project is built.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct BuildOptions {
    /// Take the criterion benches of the cargo project here, as they are
    #[arg(long)]
    pub criterion: bool,
    /// The workspace member to build
    #[arg(long, short)]
    pub package: Option<String>,
    /// With --criterion: only this bench target
    #[arg(long, value_name = "NAME", requires = "criterion")]
    pub bench: Vec<String>,
    /// The binary that holds your suite [default: the one named like this program]
    #[arg(long, conflicts_with = "criterion")]
    pub bin: Option<String>,
    /// Cargo features to build with
    #[arg(long, value_delimiter = ',')]
    pub features: Vec<String>,
}

impl BuildOptions {
    /// We cannot replace a criterion bench's allocator, so valgrind counts its allocations too.
    pub fn needs_valgrind(&self, instrument: Instrument) -> bool {
        instrument == Instrument::Instructions || self.criterion && instrument != Instrument::Time
    }

    pub fn words(&self) -> Vec<String> {
        let features = (!self.features.is_empty()).then(|| self.features.join(","));
        let single = [
            ("--package", self.package.clone()),
            ("--bin", self.bin.clone()),
            ("--features", features),
        ];
        let all =
            single.into_iter().chain(self.bench.iter().map(|name| ("--bench", Some(name.clone()))));
        let valued = all.filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten();
        self.criterion.then(|| "--criterion".into()).into_iter().chain(valued).collect()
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
