//! Finds the measuring program in a cargo workspace, and builds it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::freshness::own_name;

/// Starts every function on a cache line. An edit then moves the code after it by whole lines,
/// which keeps the time of untouched functions from changing with it.
const ALIGN_FUNCTIONS: &str = "-Cllvm-args=-align-all-functions=6";

#[derive(clap::Args)]
pub struct BuildOptions {
    /// With --against: the workspace member that holds the measuring program
    #[arg(long, short, requires = "against")]
    package: Option<String>,
    /// With --against: its binary [default: the one named like this program]
    #[arg(long, requires = "against")]
    bin: Option<String>,
    /// With --against: cargo features to build it with
    #[arg(long, value_delimiter = ',', requires = "against")]
    features: Vec<String>,
}

pub struct Workspace {
    pub root: PathBuf,
    pub target_folder: PathBuf,
    packages: Vec<Package>,
    /// cargo's arguments that pick the program.
    choice: Vec<String>,
}

#[derive(Deserialize)]
struct Metadata {
    workspace_root: PathBuf,
    target_directory: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
    path: Option<PathBuf>,
}

/// cargo always runs in the user's folder, so both sides get its toolchain and its configuration.
fn cargo(arguments: &[&str]) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(arguments).stdin(Stdio::null());
    cargo
}

impl BuildOptions {
    pub fn words(&self) -> Vec<String> {
        let features = (!self.features.is_empty()).then(|| self.features.join(","));
        let options = [
            ("--package", self.package.clone()),
            ("--bin", self.bin.clone()),
            ("--features", features),
        ];
        options
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten()
            .collect()
    }

    /// The program that the options name, or else the one that is running, or else the only one.
    fn choose(&self, packages: &[Package]) -> Result<Vec<String>> {
        let packages = packages.iter().filter(|package| match &self.package {
            Some(name) => package.name == *name,
            None => {
                package.name == "patternbench"
                    || package.dependencies.iter().any(|d| d.name == "patternbench")
            }
        });
        let programs: Vec<(&Package, &Target)> = packages
            .flat_map(|package| package.targets.iter().map(move |target| (package, target)))
            .filter(|(_, target)| target.kind == ["bin"] || target.kind == ["example"])
            .collect();
        let wanted = self.bin.clone().unwrap_or_else(own_name);
        let mut found: Vec<_> =
            programs.iter().filter(|(_, target)| target.name == wanted).collect();
        if found.is_empty() && self.bin.is_none() {
            found = programs.iter().filter(|(_, target)| target.kind == ["bin"]).collect();
        }
        let [(package, target)] = found[..] else {
            let known: Vec<String> =
                programs.iter().map(|(p, t)| format!("{} in {}", t.name, p.name)).collect();
            bail!(
                "cannot tell which program to build; name it with --package and --bin. Candidates: [{}]",
                known.join(", ")
            );
        };
        let mut choice = vec![
            "--package".into(),
            package.name.clone(),
            format!("--{}", target.kind[0]),
            target.name.clone(),
        ];
        choice.extend(
            self.features.iter().flat_map(|feature| ["--features".into(), feature.clone()]),
        );
        Ok(choice)
    }
}

impl Workspace {
    pub fn here(options: &BuildOptions) -> Result<Self> {
        let output = cargo(&["metadata", "--no-deps", "--format-version=1"])
            .output()
            .context("--against needs cargo")?;
        ensure!(
            output.status.success(),
            "cargo says: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        let Metadata { workspace_root, target_directory, packages } =
            serde_json::from_slice(&output.stdout)?;
        let (root, choice) = (dunce::canonicalize(workspace_root)?, options.choose(&packages)?);
        Ok(Self { root, target_folder: target_directory, packages, choice })
    }

    pub fn run_command(&self) -> Vec<String> {
        let is_obvious = self.choice[1..] == ["patternbench", "--bin", "patternbench"];
        let choice = self.choice.iter().filter(|_| !is_obvious).map(String::as_str);
        ["cargo", "run", "--release"]
            .into_iter()
            .chain(choice)
            .chain(["--"])
            .map(String::from)
            .collect()
    }

    /// Dependencies outside `repository` that a manifest reaches by a relative path.
    pub fn neighbours(&self, repository: &Path) -> Vec<PathBuf> {
        let manifests = self
            .packages
            .iter()
            .map(|package| package.manifest_path.clone())
            .chain([self.root.join("Cargo.toml")]);
        let text: String =
            manifests.filter_map(|manifest| fs::read_to_string(manifest).ok()).collect();
        let paths = self
            .packages
            .iter()
            .flat_map(|package| &package.dependencies)
            .filter_map(|d| d.path.clone());
        paths.filter(|path| !path.starts_with(repository) && text.contains("..")).collect()
    }

    /// The path dependencies outside `repository`, by name. patternbench itself only measures.
    pub fn dependencies_outside(&self, repository: &Path) -> Vec<String> {
        let is_outside =
            |path: &PathBuf| dunce::canonicalize(path).is_ok_and(|it| !it.starts_with(repository));
        let mut names: Vec<String> =
            (self.packages.iter().flat_map(|package| &package.dependencies))
                .filter(|it| {
                    it.name != "patternbench"
                        && it.kind.as_deref() != Some("dev")
                        && it.path.as_ref().is_some_and(is_outside)
                })
                .map(|it| it.name.clone())
                .collect();
        names.sort();
        names.dedup();
        names
    }

    /// Builds the program of the workspace copied to `copy`, and returns its file.
    pub fn build(&self, copy: &Path, target_folder: &Path) -> Result<PathBuf> {
        #[derive(Deserialize)]
        struct Message {
            executable: Option<PathBuf>,
        }
        let mut build = cargo(&["build", "--release", "--message-format=json-render-diagnostics"]);
        build.args(&self.choice).arg("--manifest-path").arg(copy.join("Cargo.toml"));
        build.envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, target_folder)));
        // Counting and blaming need symbols and lines, whatever the profile says.
        build
            .env("CARGO_PROFILE_RELEASE_STRIP", "false")
            .env("CARGO_PROFILE_RELEASE_DEBUG", "line-tables-only");
        // With several units, an unrelated edit regroups the code and changes what is inlined.
        build.env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1");
        match env::var("RUSTFLAGS") {
            Ok(flags) => build.env("RUSTFLAGS", format!("{flags} {ALIGN_FUNCTIONS}")),
            Err(_) => build.arg("--config").arg(format!("build.rustflags=['{ALIGN_FUNCTIONS}']")),
        };
        let output = build.stderr(Stdio::inherit()).output().context("cannot start cargo")?;
        crate::interrupt::check()?;
        ensure!(output.status.success(), "cargo failed, with the errors printed above");
        let messages = output
            .stdout
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<Message>(line).ok());
        messages
            .filter_map(|message| message.executable)
            .next_back()
            .context("cargo built no program")
    }
}
