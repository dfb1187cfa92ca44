//! Compiles the helpers that patternbench adds to a user's build: the compiler wrapper, the probe
//! that is linked into benchmarks, and the small libraries that go with the probe.
//!
//! They are compiled with the user's own compiler, and are kept until that compiler or their
//! sources change.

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

const SEEDED_RANDOM_LIBRARY: &str = "libpatternbench_seeded_random.so";

/// The compiled helpers.
pub struct Helpers {
    pub folder: PathBuf,
    /// A digest that changes whenever the helpers would build a project differently.
    pub version: String,
}

/// One call of the compiler.
struct Unit {
    /// The crate's main file, relative to the helpers' sources.
    source: &'static str,
    /// The file to make, relative to the helpers' folder.
    output: String,
    options: Vec<String>,
}

/// Units that are compiled in order, because each needs those before it.
type Chain = Vec<Unit>;

impl Helpers {
    /// Compiles what is missing. A suite needs only the compiler wrapper, and benchmarks need
    /// everything.
    pub fn build(scratch: &Path, toolchain: &Toolchain, for_benchmarks: bool) -> Result<Self> {
        let helpers = Self {
            folder: scratch.join("helpers"),
            version: version_for(toolchain)?,
        };
        let was_stale = tree::remove_if_stale(&helpers.folder, &helpers.version)?;
        if was_stale {
            helpers.write_sources()?;
        }

        let mut chains = vec![vec![Unit::wrapper()]];
        if for_benchmarks {
            chains.extend(helpers.benchmark_chains(toolchain));
        }
        chains
            .par_iter()
            .with_max_len(1)
            .try_for_each(|chain| helpers.compile_chain(chain, toolchain))?;
        Ok(helpers)
    }

    /// The compiler wrapper's executable.
    pub fn wrapper(&self) -> PathBuf {
        self.folder.join(wrapper_file_name())
    }

    /// The library that seeds a program's random bytes, on platforms that have one.
    pub fn seeded_random(&self) -> Option<PathBuf> {
        let library = self.folder.join(SEEDED_RANDOM_LIBRARY);
        library.exists().then_some(library)
    }

    fn sources_folder(&self) -> PathBuf {
        self.folder.join("sources")
    }

    fn write_sources(&self) -> Result<()> {
        for (name, text) in FILES {
            tree::write(&self.sources_folder().join(name), text.as_bytes())?;
        }
        tree::stamp(&self.folder, &self.version)
    }

    /// What benchmarks need beside the wrapper.
    fn benchmark_chains(&self, toolchain: &Toolchain) -> Vec<Chain> {
        let mut chains = vec![
            self.libraries(HOST_LIBRARIES, None),
            vec![Unit::attribute_macro()],
        ];
        if let Some(platform) = &toolchain.configured_platform {
            chains.push(self.libraries(TARGET_LIBRARIES, Some(platform)));
        }
        if cfg!(all(target_os = "linux", target_env = "gnu")) {
            chains.push(vec![Unit::seeded_random()]);
        }
        chains
    }

    /// The probe, and then the counting system allocator, which uses the probe. Without a
    /// `platform`, they are compiled for the compiler's own.
    fn libraries(&self, subfolder: &str, platform: Option<&str>) -> Chain {
        let library = |source, crate_name: &str, extra_option: &str| {
            let output = format!("{subfolder}/lib{crate_name}.rlib");
            let options = [
                "--crate-type=rlib",
                "-Copt-level=3",
                "-Ccodegen-units=1",
                extra_option,
            ];
            let mut unit = Unit::new(source, output, &options);
            unit.options.push(format!("--crate-name={crate_name}"));
            if let Some(platform) = platform {
                unit.options.push(format!("--target={platform}"));
            }
            unit
        };
        let probe = library("src/lib.rs", "patternbench_probe", "--cfg=in_benchmark");
        let probe_file = self
            .folder
            .join(subfolder)
            .join("libpatternbench_probe.rlib");
        let system_allocator = library(
            "helpers/system_allocator.rs",
            "patternbench_system_allocator",
            &format!("--extern=patternbench_probe={}", probe_file.display()),
        );
        vec![probe, system_allocator]
    }

    fn compile_chain(&self, chain: &[Unit], toolchain: &Toolchain) -> Result<()> {
        for unit in chain {
            self.compile(unit, toolchain)?;
        }
        Ok(())
    }

    /// Compiles `unit`, unless its output is already there.
    fn compile(&self, unit: &Unit, toolchain: &Toolchain) -> Result<()> {
        let output = self.folder.join(&unit.output);
        if output.exists() {
            return Ok(());
        }
        // The compiler writes elsewhere first. If it is stopped, it must not leave a file that
        // looks finished.
        let staging = tempfile::tempdir_in(&self.folder)?;
        let file_name = output.file_name().context("it has no name")?;
        let staged_output = staging.path().join(file_name);

        let sources = self.sources_folder();
        let mut rustc = toolchain.rustc();
        rustc
            .args(["--edition=2021", "--cap-lints=allow"])
            .args(&unit.options)
            .arg(format!(
                "--remap-path-prefix={}={PROBE_SOURCES}",
                sources.display()
            ))
            .arg(sources.join(unit.source))
            .arg("-o")
            .arg(&staged_output)
            .stderr(Stdio::piped());
        let finished = process::output(&mut rustc)?;
        ensure!(
            finished.is_success,
            "{} cannot compile patternbench's own {}, which needs Rust 1.75 or later: {}",
            toolchain.version.lines().next().unwrap_or("rustc"),
            unit.source,
            finished.stderr.trim()
        );

        fs::create_dir_all(output.parent().unwrap_or(&self.folder))?;
        fs::rename(staged_output, output)?;
        Ok(())
    }
}

impl Unit {
    fn new(source: &'static str, output: String, options: &[&str]) -> Self {
        let options = options.iter().map(|&option| option.into()).collect();
        Self {
            source,
            output,
            options,
        }
    }

    fn wrapper() -> Self {
        Self::new(
            "helpers/wrapper.rs",
            wrapper_file_name(),
            &["-Copt-level=1"],
        )
    }

    fn attribute_macro() -> Self {
        let output = format!("{HOST_LIBRARIES}/{DLL_PREFIX}patternbench_attribute{DLL_SUFFIX}");
        let options = [
            "--crate-type=proc-macro",
            "--crate-name=patternbench_attribute",
        ];
        Self::new("helpers/attribute.rs", output, &options)
    }

    fn seeded_random() -> Self {
        let options = ["--crate-type=cdylib", "-Copt-level=2", "-Cpanic=abort"];
        Self::new(
            "helpers/seeded_random.rs",
            SEEDED_RANDOM_LIBRARY.into(),
            &options,
        )
    }
}

fn wrapper_file_name() -> String {
    format!("{WRAPPER}{EXE_SUFFIX}")
}

/// A digest of everything that the compiled helpers depend on.
fn version_for(toolchain: &Toolchain) -> Result<String> {
    // This file is among the inputs, since it holds the compiler's options.
    let this_file = include_str!("helpers.rs");
    let inputs = (FILES, this_file, &toolchain.version, &toolchain.platform);
    Ok(Checksum::of_bytes(&serde_json::to_vec(&inputs)?).to_string())
}
