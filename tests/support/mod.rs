//! Runs a measuring program in an empty folder, as a user would.

#![allow(dead_code, reason = "each test program uses its own part")]

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub struct Sandbox {
    program: PathBuf,
    folder: TempDir,
    /// Its own temporary folder, so that tests do not wait for each other's turn at the clock.
    pub temporary: TempDir,
    pub environment: Vec<(&'static str, String)>,
}

pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// `results.csv`, by case id and column.
pub struct Rows(pub BTreeMap<String, BTreeMap<String, String>>);

impl Sandbox {
    pub fn new() -> Self {
        Self::of(env!("CARGO_BIN_EXE_patternbench").into())
    }

    pub fn of(program: PathBuf) -> Self {
        let [folder, temporary] = [(); 2].map(|()| TempDir::new().unwrap());
        Self {
            program,
            folder,
            temporary,
            environment: Vec::new(),
        }
    }

    pub fn with_program(self, program: PathBuf) -> Self {
        Self { program, ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Puts a shell script with this body first on the PATH, under `name`.
    #[cfg(unix)]
    pub fn fake_program(&mut self, name: &str, body: &str) {
        use std::os::unix::fs::PermissionsExt;
        let folder = self.temporary.path().join("fakes");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(name), format!("#!/bin/sh\n{body}\n")).unwrap();
        fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755)).unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        self.environment.push(("PATH", path));
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(arguments.split_whitespace())
            .current_dir(self.folder.path());
        command.envs(["TMPDIR", "TMP"].map(|name| (name, self.temporary.path())));
        command
            .env("PATTERNBENCH_DENY_WARNINGS", "1")
            .env_remove("GITHUB_ACTIONS")
            .env_remove("GITHUB_STEP_SUMMARY")
            .env_remove("CARGO_MANIFEST_DIR");
        command.envs(self.environment.iter().cloned());
        command
    }

    pub fn run(&self, arguments: &str) -> Ended {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ended {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Runs `run` into the folder `out`.
    pub fn measure(&self, arguments: &str) -> Ended {
        self.run(&format!("run --allow-debug --out out --force {arguments}"))
    }

    pub fn git(&self, arguments: &str) -> String {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=",
            "-c",
            "commit.gpgsign=false",
            "-c",
            "protocol.file.allow=always",
        ]);
        let output = git
            .args(arguments.split(' '))
            .current_dir(self.path("."))
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn commit(&self, subject: &str) {
        self.git("add .");
        self.git(&format!("commit --quiet -m {subject}"));
    }

    pub fn rows(&self) -> Rows {
        let mut reader = csv::Reader::from_path(self.path("out/results.csv")).unwrap();
        let keyed = |row: BTreeMap<String, String>| {
            let parts =
                ["family", "workload", "variant", "size"].map(|column| row[column].as_str());
            let runtime = row
                .get("runtime")
                .filter(|it| *it != "rust")
                .map(|it| format!("@{it}"));
            (
                row.get("name").cloned().unwrap_or(parts.join("/")) + &runtime.unwrap_or_default(),
                row,
            )
        };
        Rows(
            reader
                .deserialize()
                .map(|row| keyed(row.unwrap()))
                .collect(),
        )
    }

    /// Every file below `name`, by its path from there.
    pub fn files(&self, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        fn below(folder: &Path) -> Vec<PathBuf> {
            let paths = fs::read_dir(folder)
                .unwrap()
                .map(|entry| entry.unwrap().path());
            paths
                .flat_map(|path| {
                    if path.is_dir() {
                        below(&path)
                    } else {
                        vec![path]
                    }
                })
                .collect()
        }
        let root = self.path(name);
        below(&root)
            .iter()
            .map(|path| {
                (
                    path.strip_prefix(&root).unwrap().into(),
                    fs::read(path).unwrap(),
                )
            })
            .collect()
    }
}

impl Ended {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let said = format!("{}\n{}", self.stdout, self.stderr);
        assert!(said.contains(text), "`{text}` is not in:\n{said}");
        self
    }
}

impl Rows {
    #[track_caller]
    pub fn cell(&self, id: &str, column: &str) -> &str {
        &self.0[id][column]
    }

    #[track_caller]
    pub fn number(&self, id: &str, column: &str) -> f64 {
        self.cell(id, column)
            .parse()
            .unwrap_or_else(|_| panic!("{id} has no {column}"))
    }
}

/// Tests of instruction counts need valgrind.
pub fn has_valgrind() -> bool {
    has("valgrind")
}

/// Tests of C# need both of Mono's runtimes, and its compiler.
pub fn has_mono() -> bool {
    ["mono-boehm", "mono-sgen", "mcs"].into_iter().all(has)
}

/// In CI on Linux, a program's absence is a failure.
fn has(program: &str) -> bool {
    let found =
        cfg!(target_os = "linux") && Command::new(program).arg("--version").output().is_ok();
    assert!(
        found || !cfg!(target_os = "linux") || std::env::var_os("CI").is_none(),
        "install {program}"
    );
    if !found {
        // Not `eprintln!`, whose output a passing test hides.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let line = format!("SKIPPED, for want of {program}: some of {test}\n");
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    found
}
