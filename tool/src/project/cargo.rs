//! Builds what is to be measured.
//!
//! Our own settings reach the compiler through a helper, as cargo's `RUSTC_WRAPPER`. So
//! they add to the user's flags, in whichever of cargo's many ways those are given.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::options::BuildOptions;
use super::workspace::{
    CargoTarget, NOT_CRITERION, NothingToBuild, Package, Workspace, cargo, skipped_bench,
};
use crate::results::Build;

pub enum Programs {
    Suite(PathBuf),
    Benches(Box<Benches>),
}

pub struct Benches {
    pub build: Build,
    pub programs: Vec<BenchProgram>,
    /// Where helpers are kept.
    pub scratch: PathBuf,
}

pub struct BenchProgram {
    pub name: String,
    pub package: String,
    pub file: PathBuf,
    /// Its package's folder, in which cargo would run it.
    pub folder: PathBuf,
}

#[derive(Deserialize)]
struct Artifact {
    executable: Option<PathBuf>,
    package_id: String,
    manifest_path: PathBuf,
    target: CargoTarget,
    profile: Profile,
}

#[derive(Deserialize)]
struct Profile {
    opt_level: String,
    debug_assertions: bool,
}

/// Compiles one of our small helpers into `folder` as `name`, unless it is there from the same source.
pub fn helper(folder: &Path, name: &str, source: &str, options: &[&str]) -> Result<PathBuf> {
    let (program, file) = (folder.join(name), folder.join(name).with_extension("rs"));
    let source = format!("{source}\n// {}", env::consts::ARCH);
    if !program.exists() || fs::read_to_string(&file).ok().as_ref() != Some(&source) {
        super::tree::remove(&program)?;
        fs::write(&file, source)?;
        let output = rustc()
            .args(["--edition=2021", "-o"])
            .args([&program, &file])
            .args(options)
            .output()
            .context("cannot start rustc")?;
        ensure!(
            output.status.success(),
            "cannot build {name}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    Ok(program)
}

/// Builds the workspace whose manifest is in `folder`. `notes` gets what was skipped.
pub fn build(
    folder: &Path,
    scratch: &Path,
    target_folder: &Path,
    options: &BuildOptions,
    notes: &mut Vec<String>,
    is_barred: &dyn Fn(&Path) -> bool,
) -> Result<Programs> {
    let manifest = folder.join("Cargo.toml");
    let workspace = Workspace::read(Some(&manifest))?;
    let wrapper = helper(
        scratch,
        &format!("wrapper{}", env::consts::EXE_SUFFIX),
        include_str!("wrapper.rs.in"),
        &[],
    )?;
    let compile = |start: &[&str], chosen: &[(&Package, &CargoTarget)]| -> Result<Vec<Artifact>> {
        let mut build = cargo(start);
        for (package, target) in chosen {
            build.args(["--package", &package.id, &format!("--{}", target.kind[0]), &target.name]);
        }
        build.args(options.features.iter().flat_map(|it| ["--features", it]));
        build.arg("--message-format=json-render-diagnostics").arg("--manifest-path").arg(&manifest);
        build.envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, target_folder)));
        build
            .env("PATTERNBENCH_USERS_WRAPPER", env::var_os("RUSTC_WRAPPER").unwrap_or_default())
            .env("RUSTC_WRAPPER", &wrapper);
        let output = build.stderr(Stdio::inherit()).output().context("cannot start cargo")?;
        crate::interrupt::check()?;
        ensure!(output.status.success(), "cargo failed, with the errors printed above");
        let mut artifacts: Vec<Artifact> = output
            .stdout
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect();
        if let Some(it) = artifacts
            .iter()
            .find(|it| it.package_id.starts_with("path+") && is_barred(&it.manifest_path))
        {
            anyhow::bail!(
                "both sides would get `{}` from the working tree. If a cargo configuration patches it in, move that `[patch]` to Cargo.toml",
                it.target.name
            );
        }
        artifacts.retain(|it| it.executable.is_some());
        Ok(artifacts)
    };
    if !options.criterion {
        let built = compile(&["build", "--release"], &[workspace.suite(options)?])?.pop();
        return Ok(Programs::Suite(
            built.and_then(|it| it.executable).context("cargo built no program")?,
        ));
    }
    let (chosen, mut skipped) = workspace.benches(options)?;
    let artifacts =
        if chosen.is_empty() { Vec::new() } else { compile(&["bench", "--no-run"], &chosen)? };
    let (mut programs, mut build) = (Vec::new(), describe_compiler(workspace.name(options))?);
    for (package, target) in chosen {
        let is_it = |it: &&Artifact| {
            it.manifest_path == package.manifest_path
                && (&it.target.name, &it.target.kind) == (&target.name, &target.kind)
        };
        let Artifact { executable, profile, .. } =
            artifacts.iter().find(is_it).context("cargo built no such bench")?;
        let executable = executable.as_ref().context("cargo built no such bench")?;
        // Told without running it, since another harness might measure for an hour.
        if !fs::read(executable)?.windows(14).any(|bytes| bytes == b"CRITERION_HOME") {
            skipped.push(skipped_bench(&target.name, NOT_CRITERION));
            continue;
        }
        (build.opt_level, build.debug_assertions) =
            (profile.opt_level.clone(), profile.debug_assertions);
        let folder = package.manifest_path.parent().unwrap_or(folder).to_owned();
        programs.push(BenchProgram {
            name: target.name.clone(),
            package: package.name.clone(),
            file: executable.clone(),
            folder,
        });
    }
    let none = format!(
        "this project has no criterion bench: a `[[bench]]` with `harness = false`. {}",
        skipped.join(" ")
    );
    ensure!(!programs.is_empty(), NothingToBuild(none.trim().into()));
    notes.extend(skipped);
    Ok(Programs::Benches(Box::new(Benches { build, programs, scratch: scratch.into() })))
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
}

pub fn describe_compiler(program: String) -> Result<Build> {
    let said =
        String::from_utf8(rustc().arg("-vV").output().context("cannot start rustc")?.stdout)?;
    let flags =
        env::var("CARGO_ENCODED_RUSTFLAGS").or_else(|_| env::var("RUSTFLAGS")).unwrap_or_default();
    let flags = flags
        .split([' ', '\x1f'])
        .map(|flag| if flag.contains(['/', '\\']) { "<path>" } else { flag });
    Ok(Build {
        program,
        version: env!("CARGO_PKG_VERSION").into(),
        compiler: said.lines().next().unwrap_or_default().into(),
        target: said
            .lines()
            .find_map(|line| line.strip_prefix("host: "))
            .unwrap_or_default()
            .into(),
        flags: flags.collect::<Vec<_>>().join(" "),
        ..Build::default()
    })
}
