//! Finds a C# runtime that the user has installed, and compiles the player with its compiler.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::process;
use crate::results::{Runtime, Source};

const PLAYER: &str = "player.exe";

pub struct Toolchain {
    /// Its version and its collector.
    pub about: String,
    runner: &'static str,
    compiler: Vec<OsString>,
    /// What .NET reads beside the player.
    configuration: Option<String>,
}

impl Toolchain {
    /// Fails with how to install it.
    pub fn find(runtime: &Runtime) -> Result<Self> {
        let (found, remedy) = match runtime.0.as_str() {
            "mono-boehm" => (
                Self::mono("mono-boehm", "Boehm"),
                "On Debian or Ubuntu, and in WSL on Windows: sudo apt-get install mono-runtime-boehm mono-mcs. \
                 From Mono 6.14 on, that package no longer has the program: use --runtime mono, \
                 whose collector is not Unity's kind",
            ),
            "mono" => (
                Self::mono("mono-sgen", "SGen"),
                "On Debian or Ubuntu: sudo apt-get install mono-runtime-sgen mono-mcs. Elsewhere, install Mono from mono-project.com",
            ),
            _ => (
                Self::dotnet(),
                "Install the .NET SDK from dot.net, or conda-forge's dotnet-sdk, and put `dotnet` on the PATH",
            ),
        };
        crate::interrupt::check()?;
        found.map_err(|why| {
            anyhow::anyhow!("the runtime {} is missing ({why}). {remedy}", runtime.0)
        })
    }

    fn mono(runner: &'static str, collector: &str) -> Result<Self> {
        let compiler = if cfg!(windows) { "mcs.bat" } else { "mcs" };
        let banner = output(runner, "--version")?;
        output(compiler, "--version")?;
        let version = banner.split_whitespace().skip_while(|word| *word != "version").nth(1);
        Ok(Self {
            about: format!("Mono {}, {collector} GC", version.context("it gives no version")?),
            runner,
            compiler: [compiler]
                .into_iter()
                .chain(cfg!(unix).then_some("-define:LIBC"))
                .map(OsString::from)
                .collect(),
            configuration: None,
        })
    }

    fn dotnet() -> Result<Self> {
        // Each line ends `VERSION [FOLDER]`, and the newest comes last.
        let newest = |option, start: &str| -> Result<(String, PathBuf)> {
            let all = output("dotnet", option)?;
            let line = all
                .lines()
                .filter_map(|line| line.strip_prefix(start)?.trim().split_once(" ["))
                .next_back();
            let (version, folder) =
                line.with_context(|| format!("`dotnet {option}` lists none"))?;
            Ok((version.into(), Path::new(folder.trim_end_matches(']')).join(version)))
        };
        let ((_, sdk), (version, libraries)) =
            (newest("--list-sdks", "")?, newest("--list-runtimes", "Microsoft.NETCore.App ")?);
        let mut compiler = vec![
            "dotnet".into(),
            "exec".into(),
            sdk.join("Roslyn/bincore/csc.dll").into(),
            "-nologo".into(),
            "-nostdlib".into(),
        ];
        for name in ["Private.CoreLib", "Runtime", "Collections", "Console", "Linq"] {
            compiler.extend([format!(
                "-reference:{}",
                libraries.join(format!("System.{name}.dll")).display()
            )
            .into()]);
        }
        // With tiers, the JIT goes on changing the code for longer than a round lasts.
        let options = serde_json::json!({ "runtimeOptions": {
            "framework": { "name": "Microsoft.NETCore.App", "version": version },
            "configProperties": { "System.Runtime.TieredCompilation": false, "System.Globalization.Invariant": true },
        }});
        Ok(Self {
            about: format!(".NET {version}, workstation GC, no tiered JIT"),
            runner: "dotnet",
            compiler,
            configuration: Some(options.to_string()),
        })
    }

    pub fn compile(&self, sources: &[Source], folder: &Path) -> Result<()> {
        let mut command = Command::new(&self.compiler[0]);
        command.args(&self.compiler[1..]).args(["-optimize+", &format!("-out:{PLAYER}")]);
        // The player's calls for CPU times are written for 64-bit Linux.
        if cfg!(all(target_os = "linux", target_pointer_width = "64")) {
            command.arg("-define:LINUX");
        }
        // A newer compiler's warning must not stop a user, so only our own checks ask for this.
        command.args(std::env::var_os("PATTERNBENCH_DENY_WARNINGS").map(|_| "-warnaserror+"));
        for (index, source) in sources.iter().enumerate() {
            let name = format!("{index}-{}.cs", source.stem());
            fs::write(folder.join(&name), &source.text)?;
            command.arg(name);
        }
        command.current_dir(folder).env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
        let ended = process::output(command.stderr(Stdio::piped()))?;
        let said = ended.stderr + &ended.stdout;
        ensure!(ended.is_success, "the C# sources do not compile:\n{:.2000}", said.trim());
        Ok(self
            .configuration
            .iter()
            .try_for_each(|text| fs::write(folder.join("player.runtimeconfig.json"), text))?)
    }

    /// Starts the player that was compiled into `folder`.
    pub fn player(&self, folder: &Path) -> Command {
        let mut command = Command::new(self.runner);
        command.arg(folder.join(PLAYER));
        command
    }
}

fn output(program: &str, option: &str) -> Result<String> {
    let ended = Command::new(program).arg(option).output().ok().filter(|it| it.status.success());
    Ok(String::from_utf8_lossy(
        &ended.with_context(|| format!("`{program}` does not start"))?.stdout,
    )
    .into())
}
