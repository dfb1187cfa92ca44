//! Finds a C# runtime that the user has installed, and compiles the player with its compiler.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use patternbench_measure::process;
use patternbench_results::{Runtime, Source};
use patternbench_text::UserError;

const PLAYER: &str = "player.exe";

const INSTALL_MONO_BOEHM: &str = "on Debian or Ubuntu, and in WSL on Windows: \
    sudo apt-get install mono-runtime-boehm mono-mcs. \
    From Mono 6.14 on, that package no longer has the program: use --runtime mono, \
    whose collector is not Unity's kind";
const INSTALL_MONO: &str = "on Debian or Ubuntu: sudo apt-get install mono-runtime-sgen mono-mcs. \
    Elsewhere, install Mono from mono-project.com";
const INSTALL_DOTNET: &str = "install the .NET SDK from dot.net, or conda-forge's dotnet-sdk, \
    and put `dotnet` on the PATH";

pub struct Toolchain {
    /// Its version and its collector.
    pub about: String,
    /// The program that runs the player.
    runner: &'static str,
    /// The compiler, and its first arguments.
    compiler: Vec<OsString>,
    /// What .NET reads beside the player.
    configuration: Option<String>,
}

impl Toolchain {
    /// Fails with how to install it.
    pub fn find(runtime: &Runtime) -> Result<Self> {
        let (found, remedy) = match runtime.0.as_str() {
            "mono-boehm" => (Self::mono("mono-boehm", "Boehm"), INSTALL_MONO_BOEHM),
            "mono" => (Self::mono("mono-sgen", "SGen"), INSTALL_MONO),
            _ => (Self::dotnet(), INSTALL_DOTNET),
        };
        patternbench_measure::interrupt::check()?;
        found.map_err(|error| {
            UserError::new(
                format!("the runtime {} is missing ({error})", runtime.0),
                remedy,
            )
            .into()
        })
    }

    fn mono(runner: &'static str, collector: &str) -> Result<Self> {
        let compiler = if cfg!(windows) { "mcs.bat" } else { "mcs" };
        let banner = output(runner, "--version")?;
        output(compiler, "--version")?;
        let version = banner
            .split_whitespace()
            .skip_while(|word| *word != "version")
            .nth(1);
        let mut compiler = vec![OsString::from(compiler)];
        if cfg!(unix) {
            compiler.push("-define:LIBC".into());
        }
        Ok(Self {
            about: format!(
                "Mono {}, {collector} GC",
                version.context("it gives no version")?
            ),
            runner,
            compiler,
            configuration: None,
        })
    }

    fn dotnet() -> Result<Self> {
        let sdk = newest_installed("--list-sdks", "")?.folder;
        let Installed {
            version,
            folder: libraries,
        } = newest_installed("--list-runtimes", "Microsoft.NETCore.App ")?;
        let mut compiler = vec![
            "dotnet".into(),
            "exec".into(),
            sdk.join("Roslyn/bincore/csc.dll").into(),
            "-nologo".into(),
            "-nostdlib".into(),
        ];
        for name in [
            "Private.CoreLib",
            "Runtime",
            "Collections",
            "Console",
            "Linq",
        ] {
            let library = libraries.join(format!("System.{name}.dll"));
            compiler.push(format!("-reference:{}", library.display()).into());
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
        command
            .args(&self.compiler[1..])
            .args(["-optimize+", &format!("-out:{PLAYER}")]);
        // The player's calls for CPU times are written for 64-bit Linux.
        if cfg!(all(target_os = "linux", target_pointer_width = "64")) {
            command.arg("-define:LINUX");
        }
        // A newer compiler's warning must not stop a user, so only our own checks ask for this.
        if std::env::var_os("PATTERNBENCH_DENY_WARNINGS").is_some() {
            command.arg("-warnaserror+");
        }
        for (index, source) in sources.iter().enumerate() {
            let name = format!("{index}-{}.cs", source.stem());
            fs::write(folder.join(&name), &source.text)?;
            command.arg(name);
        }
        command
            .current_dir(folder)
            .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
        let ended = process::output(command.stderr(Stdio::piped()))?;
        let messages = ended.stderr + &ended.stdout;
        ensure!(
            ended.is_success,
            "the C# sources do not compile:\n{:.2000}",
            messages.trim()
        );
        if let Some(configuration) = &self.configuration {
            fs::write(folder.join("player.runtimeconfig.json"), configuration)?;
        }
        Ok(())
    }

    /// Starts the player that was compiled into `folder`.
    pub fn player(&self, folder: &Path) -> Command {
        let mut command = Command::new(self.runner);
        command.arg(folder.join(PLAYER));
        command
    }
}

/// One version of .NET's SDK or runtime.
struct Installed {
    version: String,
    folder: PathBuf,
}

/// The last that `dotnet OPTION` lists, which is the newest. Each line is `PREFIX VERSION [PARENT FOLDER]`.
fn newest_installed(option: &str, prefix: &str) -> Result<Installed> {
    let listing = output("dotnet", option)?;
    let mut entries = listing
        .lines()
        .filter_map(|line| line.strip_prefix(prefix)?.trim().split_once(" ["));
    let (version, parent) = entries
        .next_back()
        .with_context(|| format!("`dotnet {option}` lists none"))?;
    Ok(Installed {
        version: version.into(),
        folder: Path::new(parent.trim_end_matches(']')).join(version),
    })
}

/// What `program` prints when it is given this one option.
fn output(program: &str, option: &str) -> Result<String> {
    let output = Command::new(program).arg(option).output().ok();
    let output = output.filter(|output| output.status.success());
    let output = output.with_context(|| format!("`{program}` does not start"))?;
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
