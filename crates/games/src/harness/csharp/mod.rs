//! The harness for the C# twins of a suite, under one runtime.
//!
//! It compiles the twins with the player, a C# program that plays a script and times it. A Rust
//! worker writes each script, and gives the answer that the twin must match.

mod affinity;
mod player;
mod round;
mod toolchain;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use patternbench_measure::{Description, Harness, variables};
use patternbench_results::{
    Bytes, Case, CaseId, Catalog, ComparisonId, Heap, Instrument, MissingKind, Round, Runtime,
    RuntimeInfo,
};
use player::{Player, Reply};
use round::Rival;
use tempfile::TempDir;
use toolchain::Toolchain;

use super::Worker;
use crate::Frames;

pub struct CSharp {
    runtime: Runtime,
    toolchain: Toolchain,
    rust: Worker,
    catalog: Catalog,
    /// Holds the compiled player.
    folder: TempDir,
    scripts: Mutex<HashMap<ComparisonId, Arc<[u8]>>>,
    checked: Mutex<HashMap<CaseId, Case>>,
}

impl CSharp {
    pub fn open(runtime: &Runtime, rust: &Worker, catalog: &Catalog) -> Result<Self> {
        let toolchain = Toolchain::find(runtime)?;
        let folder = tempfile::Builder::new().prefix("patternbench-").tempdir()?;
        toolchain
            .compile(&rust.csharp_sources()?, folder.path())
            .with_context(|| format!("cannot use {}", runtime.0))?;
        Ok(Self {
            runtime: runtime.clone(),
            toolchain,
            rust: rust.clone(),
            catalog: catalog.clone(),
            folder,
            scripts: Mutex::default(),
            checked: Mutex::default(),
        })
    }

    pub fn ensure_installed(runtime: &Runtime) -> Result<()> {
        Toolchain::find(runtime).map(drop)
    }

    /// The installed runtime that is nearest to Unity's, or how to install the nearest of all.
    pub fn nearest_to_unity() -> Result<Runtime> {
        let [nearest, others @ ..] = Runtime::CSHARP.map(|name| Runtime(name.into()));
        let Err(error) = Self::ensure_installed(&nearest) else {
            return Ok(nearest);
        };
        others
            .into_iter()
            .find(|runtime| Self::ensure_installed(runtime).is_ok())
            .ok_or(error)
    }

    pub fn info(&self) -> RuntimeInfo {
        RuntimeInfo {
            runtime: self.runtime.clone(),
            about: self.toolchain.about.clone(),
        }
    }

    /// The name of the C# class that stands for this case's variant.
    fn twin(&self, id: &CaseId) -> Result<&str> {
        let twin = self
            .catalog
            .variant(id)
            .and_then(|variant| variant.game.twin.as_ref());
        Ok(twin.with_context(|| format!("{id} has no twin"))?.stem())
    }

    fn script(&self, id: &CaseId) -> Result<Arc<[u8]>> {
        let mut scripts = self.scripts.lock().expect("no thread panics");
        if let Some(script) = scripts.get(&id.comparison()) {
            return Ok(script.clone());
        }
        let file = self.folder.path().join("script");
        self.rust.save_script(id, &file)?;
        let script: Arc<[u8]> = std::fs::read(file)?.into();
        scripts.insert(id.comparison(), script.clone());
        Ok(script)
    }

    /// Starts the player on one `task` for a case, with these environment `variables` added.
    fn start(&self, id: &CaseId, task: &str, variables: &[(&str, &str)]) -> Result<Player> {
        let setup = &self.rust.setup;
        let mut command = self.toolchain.player(self.folder.path());
        variables::restrict(&mut command, &setup.variables, None);
        // Without this, .NET starts a thread and a socket for debuggers.
        command.env("DOTNET_EnableDiagnostics", "0");
        // Without this, Boehm's collector marks on every core, and a pause depends on how many of
        // them are idle.
        command.env("GC_MARKERS", "1");
        command.envs(variables.iter().copied());
        command
            .args([self.twin(id)?, task])
            .current_dir(self.folder.path());
        Player::start(command, self.script(id)?, setup.timeout)
    }

    /// Boehm's collector counts no bytes. With it switched off, they are what the heap grows by.
    fn measure_heap_growth(&self, case: &mut Case) -> Result<()> {
        let settings = [("GC_DONT_GC", "1"), ("GC_MAXIMUM_HEAP_SIZE", "1000000000")];
        let cause = match self.start(&case.id, "heap", &settings)?.reply()? {
            Reply::Numbers(numbers) => {
                if let [frames, bytes] = numbers[..] {
                    let bytes = Some(Bytes(bytes));
                    case.heap = Some(Heap {
                        iterations: Frames(frames),
                        bytes,
                        ..Heap::default()
                    });
                    return Ok(());
                }
                "it gave no count".into()
            }
            Reply::Failed(reason) => reason,
        };
        let reason = format!("with the collector switched off and 1 GB of heap, {cause}");
        case.set_why_missing(Instrument::Allocations, MissingKind::OutOfReach, reason);
        Ok(())
    }

    fn check_against_rust(&self, id: &CaseId) -> Result<Case> {
        let mut case = Case::new(id.clone());
        let twin = self.twin(id)?;
        let original = self.rust.check(
            &CaseId {
                runtime: Runtime::default(),
                ..id.clone()
            },
            false,
        )?;
        let Some(mut work) = original.work else {
            case.fail(format!(
                "its Rust twin gives no answer to compare with: {}",
                original.failure.unwrap_or_default()
            ));
            return Ok(case);
        };
        let numbers = match self.start(id, "check", &[])?.reply()? {
            Reply::Numbers(numbers) => numbers,
            Reply::Failed(reason) => {
                case.fail(reason);
                return Ok(case);
            }
        };
        match numbers[..] {
            [checksum, operations, ref bytes @ ..]
                if work.checksum == Some(checksum.into()) && work.operations == operations =>
            {
                case.heap = bytes.first().map(|&bytes| Heap {
                    iterations: work.iterations,
                    bytes: Some(Bytes(bytes)),
                    ..Heap::default()
                });
                work.threaded = false;
                work.quantities.clear();
                case.work = Some(work);
            }
            _ => case.fail(format!(
                "{twin} gives a different answer from its Rust twin"
            )),
        }
        Ok(case)
    }
}

impl Harness for CSharp {
    fn describe(&self) -> Result<Description> {
        self.rust.describe()
    }

    fn supports(&self, instrument: Instrument) -> Result<()> {
        if instrument == Instrument::Instructions {
            bail!("they are counted in Rust alone");
        }
        Ok(())
    }

    /// One play gives the answer, and the bytes too if the runtime counts them.
    fn check(&self, id: &CaseId, count_heap: bool) -> Result<Case> {
        let cache = || self.checked.lock().expect("no thread panics");
        let known = cache().get(id).cloned();
        let mut case = known.map_or_else(|| self.check_against_rust(id), Ok)?;
        cache().insert(id.clone(), case.clone());
        if !count_heap {
            case.heap = None;
        } else if case.failure.is_none() && self.runtime.has_boehms_collector() {
            self.measure_heap_growth(&mut case)?;
        }
        Ok(case)
    }

    /// The rivals' processes start together, and none is timed before all have warmed up.
    fn time(&self, rivals: &mut [&mut Case], round: Round) -> Result<()> {
        let workload = self.catalog.workload(&rivals[0].id);
        let times_each_frame =
            workload.is_some_and(|workload| workload.game.profiled_frames.is_some());
        let players: Vec<Player> = rivals
            .iter()
            .map(|case| self.start(&case.id, "time", &[]))
            .collect::<Result<_>>()?;
        let mut ready_rivals = Vec::new();
        for (case, player) in rivals.iter_mut().zip(players) {
            ready_rivals.push(Rival::when_ready(case, player)?);
        }
        round::time(&mut ready_rivals, round, times_each_frame)
    }
}
