//! The compiler and the cargo configuration that apply in the user's folder. Every side is built
//! with these.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_config2::Config;
use patternbench_results::Build;

use super::configuration::profile_settings;
use super::options::BuildOptions;
use crate::process;

pub struct Toolchain {
    rustc: PathBuf,
    /// All that `rustc -vV` prints.
    pub version: String,
    /// The platform that the configuration names, if it names one.
    pub chosen_target: Option<String>,
    /// The platform that programs are built for.
    pub target: String,
    /// The user's own compiler wrapper, such as sccache.
    pub wrapper: Option<PathBuf>,
    /// The program and arguments through which cargo starts what it has built, if any.
    pub runner: Vec<OsString>,
    rustflags: Vec<String>,
}

impl Toolchain {
    pub fn here() -> Result<Self> {
        let config = Config::load().context("cannot read the cargo configuration")?;
        let rustc = config.build.rustc.clone().unwrap_or("rustc".into());
        let answer = process::output(Command::new(&rustc).arg("-vV").stderr(Stdio::piped()))?;
        ensure!(answer.is_success, "rustc says: {}", answer.stderr.trim());
        let host = answer
            .stdout
            .lines()
            .find_map(|line| line.strip_prefix("host: "));
        let host = host.context("rustc does not name its platform")?;
        let targets = config.build_target_for_cli::<_, &str>([])?;
        ensure!(
            targets.len() <= 1,
            "cargo builds for several targets here; set CARGO_BUILD_TARGET"
        );
        let chosen_target = targets.into_iter().next();
        let target = chosen_target.clone().unwrap_or(host.into());
        let mut runner = Vec::new();
        if let Some(program) = config.runner(&target)? {
            runner.push(program.path.into());
            runner.extend(program.args);
        }
        Ok(Self {
            rustflags: config
                .rustflags(&target)?
                .map(|it| it.flags)
                .unwrap_or_default(),
            wrapper: config.build.rustc_wrapper.clone(),
            version: answer.stdout,
            rustc,
            chosen_target,
            target,
            runner,
        })
    }

    pub fn rustc(&self) -> Command {
        Command::new(&self.rustc)
    }

    /// The variable that names cargo's runner for the target.
    pub fn runner_variable(&self) -> String {
        format!(
            "CARGO_TARGET_{}_RUNNER",
            self.target.to_uppercase().replace(['-', '.'], "_")
        )
    }

    /// All that shapes a build and is not in the project's own sources.
    pub fn describe(&self, options: &BuildOptions) -> Build {
        // Results get published, so paths are left out.
        let without_path = |flag: String| {
            if flag.contains(['/', '\\']) {
                "<path>".into()
            } else {
                flag
            }
        };
        let flags = self.rustflags.iter().cloned().chain(profile_settings());
        Build {
            version: env!("CARGO_PKG_VERSION").into(),
            compiler: self.version.lines().next().unwrap_or_default().into(),
            target: self.target.clone(),
            flags: flags.map(without_path).collect::<Vec<_>>().join(" "),
            cargo_options: options.cargo_words().join(" "),
            ..Build::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_in_cargos_configuration_are_recorded() {
        // The variable would take the place of those in this repository's `.cargo/config.toml`.
        let flags = std::env::var("RUSTFLAGS").unwrap_or("-Cllvm-args=-align-loops=64".into());
        let build = Toolchain::here()
            .unwrap()
            .describe(&BuildOptions::default());
        assert!(build.flags.contains(&flags), "{}", build.flags);
    }
}
