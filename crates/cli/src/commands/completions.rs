//! `completions`: prints a script for a shell.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use patternbench_measure::project::freshness::own_name;

use crate::terminal::print;
use crate::{Cli, Exit};

/// Print a completion script for your shell
#[derive(Args)]
#[command(after_help = "Example, for ~/.bashrc:\n  source <(patternbench completions bash)")]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), own_name(), &mut script);
        print(String::from_utf8(script)?.trim_end())?;
        Ok(Exit::Done)
    }
}
