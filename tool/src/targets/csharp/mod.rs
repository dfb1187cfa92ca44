//! The C# player under one runtime. A Rust worker writes its scripts, and gives the right answers.

mod toolchain;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::process::Launch;
use super::{Target, Worker, variables};
use crate::results::{
    Build, Bytes, Case, CaseId, Catalog, Checksum, ComparisonId, Frames, Heap, Instrument, Pause,
    Round, Runtime, RuntimeInfo, Timing,
};
use crate::text::private;
use toolchain::Toolchain;

pub struct CSharp {
    runtime: Runtime,
    toolchain: Toolchain,
    rust: Worker,
    catalog: Catalog,
    /// Holds the player and the scripts.
    folder: TempDir,
    scripts: Mutex<HashMap<ComparisonId, PathBuf>>,
    checked: Mutex<HashMap<CaseId, Case>>,
}

#[derive(Deserialize)]
struct Checked {
    checksum: Checksum,
    operations: u64,
    bytes: Option<Bytes>,
}

#[derive(Deserialize)]
struct Timed {
    played: (Frames, u64),
    /// A frame and its nanoseconds, in turn.
    pauses: Vec<u64>,
    frames: Vec<u64>,
}

impl CSharp {
    pub fn open(runtime: &Runtime, rust: &Worker, catalog: &Catalog) -> Result<Self> {
        let toolchain = Toolchain::find(runtime)?;
        let folder = tempfile::Builder::new().prefix("patternbench-").tempdir()?;
        toolchain
            .compile(&rust.csharp()?, folder.path())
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
        Toolchain::find(&nearest)
            .map(|_| nearest)
            .or_else(|why| others.into_iter().find(|it| Toolchain::find(it).is_ok()).ok_or(why))
    }

    pub fn info(&self) -> RuntimeInfo {
        RuntimeInfo { runtime: self.runtime.clone(), about: self.toolchain.about.clone() }
    }

    fn twin(&self, id: &CaseId) -> Result<&str> {
        let twin = self.catalog.variant(id).and_then(|it| it.twin.as_ref());
        Ok(twin.with_context(|| format!("{id} has no twin"))?.stem())
    }

    fn script(&self, id: &CaseId) -> Result<PathBuf> {
        let mut scripts = self.scripts.lock().expect("no thread panics");
        if let Some(file) = scripts.get(&id.comparison()) {
            return Ok(file.clone());
        }
        let file = self.folder.path().join(format!("{}.script", scripts.len()));
        self.rust.save_script(id, &file)?;
        scripts.insert(id.comparison(), file.clone());
        Ok(file)
    }

    /// The player's reply, or why the case failed.
    fn play<T: DeserializeOwned>(&self, id: &CaseId, is_timed: bool) -> Result<Result<T, String>> {
        let (script, twin, setup) = (self.script(id)?, self.twin(id)?, &self.rust.setup);
        let command = &|folder: &Path| {
            let mut command = self.toolchain.player(self.folder.path());
            variables::restrict(&mut command, &setup.variables, None);
            command
                .arg(&script)
                .args([twin, if is_timed { "time" } else { "check" }])
                .arg(folder.join("reply"));
            // Or .NET starts a thread and a socket for debuggers.
            command.env("DOTNET_EnableDiagnostics", "0").current_dir(folder);
            Ok(command)
        };
        let ended =
            Launch { command, timeout: setup.timeout, sign_of_life: "reply", is_timed }.run()?;
        Ok(match (ended.read("reply"), ended.trouble) {
            (reply, None) => serde_json::from_str(&reply)
                .map_err(|_| "its process ended without an answer".into()),
            (reply, Some(trouble)) if reply.is_empty() => Err(trouble),
            (reply, _) => Err(format!("it threw {}", private::text(&reply, &[]))),
        })
    }

    fn check_against_rust(&self, id: &CaseId) -> Result<Case> {
        let (mut case, twin) = (Case::new(id.clone()), self.twin(id)?);
        let original =
            self.rust.check(&CaseId { runtime: Runtime::default(), ..id.clone() }, false)?;
        let Some(mut work) = original.work else {
            case.fail(format!(
                "its Rust twin gives no answer to compare with: {}",
                original.failure.unwrap_or_default()
            ));
            return Ok(case);
        };
        match self.play::<Checked>(id, false)? {
            Ok(Checked { checksum, operations, bytes }) if (Some(checksum), operations) == (work.checksum, work.operations) => {
                case.heap = bytes.map(|_| Heap { frames: work.frames, bytes, ..Heap::default() });
                work.threaded = false;
                work.quantities.clear();
                case.work = Some(work);
            }
            Ok(Checked { checksum, .. }) => case.fail(format!(
                "{twin} gives a different answer from its Rust twin: checksum {checksum}, where Rust has {}",
                work.checksum.unwrap_or_default()
            )),
            Err(reason) => case.fail(reason),
        }
        Ok(case)
    }
}

impl Target for CSharp {
    fn describe(&self) -> Result<(Build, Catalog)> {
        self.rust.describe()
    }

    fn has(&self, instrument: Instrument) -> Result<()> {
        if instrument == Instrument::Instructions {
            bail!("they are counted in Rust alone");
        }
        Ok(())
    }

    /// One play gives both the answer and the bytes.
    fn check(&self, id: &CaseId, heap: bool) -> Result<Case> {
        let cache = || self.checked.lock().expect("no thread panics");
        let known = cache().get(id).cloned();
        let case = known.map_or_else(|| self.check_against_rust(id), Ok)?;
        cache().insert(id.clone(), case.clone());
        Ok(Case { heap: case.heap.clone().filter(|_| heap), ..case })
    }

    /// A process for each, since one rival's garbage would be collected in another's time.
    fn time(&self, rivals: &mut [&mut Case], round: Round) -> Result<()> {
        fastrand::shuffle(rivals);
        for case in rivals {
            match self.play::<Timed>(&case.id, true)? {
                Ok(Timed { played: (frames, nanos), pauses, frames: one_by_one }) => {
                    let pauses =
                        pauses.as_chunks().0.iter().map(|&[frame, nanos]| Pause { frame, nanos });
                    case.rounds.push(Timing {
                        round,
                        frames,
                        nanos: vec![nanos],
                        pauses: Some(pauses.collect()),
                    });
                    case.frame_times.extend(Some(one_by_one).filter(|times| !times.is_empty()));
                }
                Err(reason) => case.fail(reason),
            }
        }
        Ok(())
    }
}
