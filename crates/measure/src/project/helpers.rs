//! Compiles the probe and its helpers with the user's compiler, once for each version of either.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use patternbench_probe::build_settings::{HOST_LIBRARIES, TARGET_LIBRARIES};
use patternbench_probe::sources::FILES;
use patternbench_results::Checksum;
use rayon::prelude::*;

use super::toolchain::Toolchain;
use super::tree;
use crate::process;

/// The compiler wrapper's name, by which cargo also finds it as a runner.
pub const WRAPPER: &str = "patternbench-wrapper";
/// Where debug information says that the probe's sources are.
pub const PROBE_SOURCES: &str = "/patternbench-probe";

pub struct Helpers {
    pub folder: PathBuf,
    /// Changes whenever these helpers would build a project differently.
    pub version: String,
}

/// One call of the compiler.
struct Unit {
    source: &'static str,
    /// From the helpers' folder.
    output: String,
    options: Vec<String>,
}

impl Helpers {
    /// A suite needs only the compiler wrapper, and benchmarks need everything.
    pub fn build(scratch: &Path, toolchain: &Toolchain, for_benchmarks: bool) -> Result<Self> {
        // This file is among the inputs, since it holds the compiler's options.
        let inputs = (
            FILES,
            include_str!("helpers.rs"),
            &toolchain.version,
            &toolchain.target,
        );
        let version = Checksum::of_bytes(&serde_json::to_vec(&inputs)?).to_string();
        let helpers = Self {
            folder: scratch.join("helpers"),
            version,
        };
        if tree::renew(&helpers.folder, &helpers.version)? {
            for (name, text) in FILES {
                tree::write(&helpers.folder.join("sources").join(name), text.as_bytes())?;
            }
            tree::stamp(&helpers.folder, &helpers.version)?;
        }
        let wrapper = format!("{WRAPPER}{EXE_SUFFIX}");
        let mut chains = vec![vec![Unit::new(
            "helpers/wrapper.rs",
            wrapper,
            &["-Copt-level=1"],
        )]];
        if for_benchmarks {
            chains.extend(helpers.for_benchmarks(toolchain));
        }
        chains.par_iter().with_max_len(1).try_for_each(|chain| {
            chain
                .iter()
                .try_for_each(|unit| helpers.compile(unit, toolchain))
        })?;
        Ok(helpers)
    }

    pub fn wrapper(&self) -> PathBuf {
        self.folder.join(format!("{WRAPPER}{EXE_SUFFIX}"))
    }

    /// The library that seeds a program's random bytes, where there is one.
    pub fn seeded_random(&self) -> Option<PathBuf> {
        Some(self.folder.join(SEEDED_RANDOM)).filter(|file| file.exists())
    }

    /// Lists of units, each of which needs those before it in its list.
    fn for_benchmarks(&self, toolchain: &Toolchain) -> Vec<Vec<Unit>> {
        let attribute = format!("{HOST_LIBRARIES}/{DLL_PREFIX}patternbench_attribute{DLL_SUFFIX}");
        let options = [
            "--crate-type=proc-macro",
            "--crate-name=patternbench_attribute",
        ];
        let mut chains = vec![
            self.libraries(HOST_LIBRARIES, None),
            vec![Unit::new("helpers/attribute.rs", attribute, &options)],
        ];
        if let Some(target) = &toolchain.chosen_target {
            chains.push(self.libraries(TARGET_LIBRARIES, Some(target)));
        }
        if cfg!(all(target_os = "linux", target_env = "gnu")) {
            let options = ["--crate-type=cdylib", "-Copt-level=2", "-Cpanic=abort"];
            chains.push(vec![Unit::new(
                "helpers/seeded_random.rs",
                SEEDED_RANDOM.into(),
                &options,
            )]);
        }
        chains
    }

    fn libraries(&self, folder: &str, target: Option<&str>) -> Vec<Unit> {
        let library = |source, name: &str, own_option: &str| {
            let options = [
                "--crate-type=rlib",
                "-Copt-level=3",
                "-Ccodegen-units=1",
                own_option,
            ];
            let mut unit = Unit::new(source, format!("{folder}/lib{name}.rlib"), &options);
            unit.options.push(format!("--crate-name={name}"));
            unit.options
                .extend(target.map(|target| format!("--target={target}")));
            unit
        };
        let probe = self.folder.join(folder).join("libpatternbench_probe.rlib");
        vec![
            library("src/lib.rs", "patternbench_probe", "--cfg=in_benchmark"),
            library(
                "helpers/system_allocator.rs",
                "patternbench_system_allocator",
                &format!("--extern=patternbench_probe={}", probe.display()),
            ),
        ]
    }

    /// It writes aside first, so that a compiler that is stopped leaves nothing that looks finished.
    fn compile(&self, unit: &Unit, toolchain: &Toolchain) -> Result<()> {
        let output = self.folder.join(&unit.output);
        if output.exists() {
            return Ok(());
        }
        let aside = tempfile::tempdir_in(&self.folder)?;
        let unfinished = aside
            .path()
            .join(output.file_name().context("it has no name")?);
        let sources = self.folder.join("sources");
        let mut rustc = toolchain.rustc();
        rustc
            .args(["--edition=2021", "--cap-lints=allow"])
            .args(&unit.options);
        rustc.arg(format!(
            "--remap-path-prefix={}={PROBE_SOURCES}",
            sources.display()
        ));
        rustc
            .arg(sources.join(unit.source))
            .arg("-o")
            .arg(&unfinished);
        let ended = process::output(rustc.stderr(Stdio::piped()))?;
        ensure!(
            ended.is_success,
            "{} cannot compile patternbench's own {}, which needs Rust 1.75 or later: {}",
            toolchain.version.lines().next().unwrap_or("rustc"),
            unit.source,
            ended.stderr.trim()
        );
        fs::create_dir_all(output.parent().unwrap_or(&self.folder))?;
        Ok(fs::rename(unfinished, output)?)
    }
}

const SEEDED_RANDOM: &str = "libpatternbench_seeded_random.so";

impl Unit {
    fn new(source: &'static str, output: String, options: &[&str]) -> Self {
        Self {
            source,
            output,
            options: options.iter().map(|&option| option.into()).collect(),
        }
    }
}
