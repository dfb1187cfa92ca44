//! The compiler and the cargo configuration that apply in the user's current folder. Every side of
//! a comparison is built with these.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_config2::Config;
use patternbench_results::Build;
use patternbench_text::UserError;

use super::configuration::profile_settings;
use super::options::BuildOptions;
use crate::process;

pub struct Toolchain {
    rustc: PathBuf,
    /// Everything that `rustc -vV` prints.
    pub version: String,
    /// The target triple that cargo's configuration names, if it names one.
    pub configured_platform: Option<String>,
    /// The target triple that programs are built for.
    pub platform: String,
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
        let version = verbose_version(&rustc)?;
        let host = version
            .lines()
            .find_map(|line| line.strip_prefix("host: "))
            .context("rustc does not name its platform")?;
        let configured_platform = configured_platform(&config)?;
        let platform = configured_platform.clone().unwrap_or(host.into());

        let mut runner = Vec::new();
        if let Some(program) = config.runner(&platform)? {
            runner.push(program.path.into());
            runner.extend(program.args);
        }
        let rustflags = config
            .rustflags(&platform)?
            .map(|list| list.flags)
            .unwrap_or_default();
        Ok(Self {
            rustc,
            version,
            configured_platform,
            platform,
            wrapper: config.build.rustc_wrapper.clone(),
            runner,
            rustflags,
        })
    }

    pub fn rustc(&self) -> Command {
        Command::new(&self.rustc)
    }

    /// The environment variable that names cargo's runner for the platform.
    pub fn runner_variable(&self) -> String {
        let platform = self.platform.to_uppercase().replace(['-', '.'], "_");
        format!("CARGO_TARGET_{platform}_RUNNER")
    }

    /// Everything that shapes a build and is not in the project's own sources.
    pub fn describe(&self, options: &BuildOptions) -> Build {
        let mut flags = self.rustflags.clone();
        flags.extend(profile_settings());
        // Results get published, so paths are left out.
        for flag in &mut flags {
            if flag.contains(['/', '\\']) {
                *flag = "<path>".into();
            }
        }
        Build {
            version: env!("CARGO_PKG_VERSION").into(),
            compiler: self.version.lines().next().unwrap_or_default().into(),
            target: self.platform.clone(),
            flags: flags.join(" "),
            cargo_options: options.cargo_arguments().join(" "),
            ..Build::default()
        }
    }
}

fn verbose_version(rustc: &Path) -> Result<String> {
    let output = process::output(Command::new(rustc).arg("-vV").stderr(Stdio::piped()))?;
    ensure!(output.is_success, "rustc says: {}", output.stderr.trim());
    Ok(output.stdout)
}

fn configured_platform(config: &Config) -> Result<Option<String>> {
    let from_command_line: [&str; 0] = [];
    let platforms = config.build_target_for_cli(from_command_line)?;
    ensure!(
        platforms.len() <= 1,
        UserError::new(
            "cargo builds for several targets here",
            "set CARGO_BUILD_TARGET"
        )
    );
    Ok(platforms.into_iter().next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_in_cargos_configuration_are_recorded() {
        // `RUSTFLAGS` would take the place of the flags in this repository's `.cargo/config.toml`.
        let flags = std::env::var("RUSTFLAGS").unwrap_or("-Cllvm-args=-align-loops=64".into());
        let build = Toolchain::here()
            .unwrap()
            .describe(&BuildOptions::default());
        assert!(build.flags.contains(&flags), "{}", build.flags);
    }
}
