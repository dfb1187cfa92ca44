//! Parses the standard output of a cargo build.
//!
//! Two kinds of line matter. cargo prints a JSON message for each artifact that it builds. Under
//! `cargo bench`, our runner also prints a line for each program that cargo asks it to start.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cargo_metadata::{Artifact, Message};
use patternbench_probe::build_settings::RECORD_MARK;
use patternbench_probe::protocol::from_hex;

use super::workspace::PackageTarget;

#[derive(Default)]
pub struct CargoOutput {
    /// Everything that cargo built, dependencies included.
    pub artifacts: Vec<Artifact>,
    launches: Vec<RecordedLaunch>,
}

/// How cargo would have started one program.
pub struct RecordedLaunch {
    program: PathBuf,
    pub folder: PathBuf,
    pub variables: BTreeMap<OsString, OsString>,
}

impl CargoOutput {
    pub fn parse(stdout: &str) -> Self {
        let mut output = Self::default();
        for line in stdout.lines() {
            if let Ok(Message::CompilerArtifact(artifact)) = serde_json::from_str(line) {
                output.artifacts.push(artifact);
            } else if let Some(launch) = RecordedLaunch::parse(line) {
                output.launches.push(launch);
            }
        }
        output
    }

    /// The program that cargo built last.
    pub fn last_executable(&self) -> Option<PathBuf> {
        self.artifacts.iter().rev().find_map(executable)
    }

    /// The artifact that holds the executable of this target.
    pub fn program_artifact(&self, wanted: PackageTarget) -> Option<&Artifact> {
        self.artifacts.iter().find(|artifact| {
            artifact.executable.is_some()
                && artifact.manifest_path == wanted.package.manifest_path
                && artifact.target.name == wanted.target.name
                && artifact.target.kind == wanted.target.kind
        })
    }

    pub fn launch_of(&self, executable: &Path) -> Option<&RecordedLaunch> {
        self.launches
            .iter()
            .find(|launch| launch.program.file_name() == executable.file_name())
    }
}

/// An artifact's executable. A library has none.
pub fn executable(artifact: &Artifact) -> Option<PathBuf> {
    artifact.executable.clone().map(PathBuf::from)
}

impl RecordedLaunch {
    /// Parses a line in the form that [`RECORD_MARK`] describes.
    fn parse(line: &str) -> Option<Self> {
        let hex_words = line.strip_prefix(RECORD_MARK)?.strip_prefix(' ')?;
        let mut words = Vec::new();
        for hex_word in hex_words.split(' ') {
            words.push(os_string(from_hex(hex_word)?));
        }
        let [program, folder, names_and_values @ ..] = &words[..] else {
            return None;
        };
        let (pairs, _) = names_and_values.as_chunks();
        let variables = pairs
            .iter()
            .map(|[name, value]| (name.clone(), value.clone()))
            .collect();
        Some(Self {
            program: program.into(),
            folder: folder.into(),
            variables,
        })
    }
}

#[cfg(unix)]
fn os_string(bytes: Vec<u8>) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes)
}

#[cfg(windows)]
fn os_string(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_messages_of_cargo_1_75_are_read() {
        let output = CargoOutput::parse(include_str!("samples/cargo-1.75-messages.jsonl"));
        let kinds: Vec<String> = output
            .artifacts
            .iter()
            .map(|artifact| artifact.target.kind[0].to_string())
            .collect();
        assert_eq!(kinds, ["custom-build", "lib", "bench"]);
        assert_eq!(output.artifacts[2].profile.opt_level, "3");
        let executable = output.last_executable().unwrap();
        assert!(executable.to_string_lossy().contains("release/deps/frame-"));
    }

    #[test]
    fn a_recorded_launch_gives_the_folder_and_the_variables() {
        // The words are `/p`, `/f`, `A` and `b`.
        let output = CargoOutput::parse(&format!("other text\n{RECORD_MARK} 2f70 2f66 41 62\n"));
        let launch = output.launch_of(Path::new("/elsewhere/p")).unwrap();
        assert_eq!(launch.folder, Path::new("/f"));
        assert_eq!(launch.variables, BTreeMap::from([("A".into(), "b".into())]));
    }
}
