//! cargo's `RUSTC_WRAPPER` for code that is to be measured.
//!
//! It adds patternbench's compiler settings to the user's. When benchmarks are built, it also
//! compiles criterion, and any dependency that declares a global allocator, from an edited copy.
//! The files that cargo downloaded are never changed, and nor is `Cargo.lock`.

#![allow(dead_code)]

#[path = "../src/build_settings.rs"]
mod build_settings;
#[path = "../src/edits.rs"]
mod edits;
#[path = "../src/protocol.rs"]
mod protocol;

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{exit, Command, ExitStatus, Stdio};
use std::{env, fs};

fn main() {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let outcome = match &arguments[..] {
        [first, program, ..] if first == build_settings::RECORD_ARGUMENT => record(program),
        _ => Compilation::new(arguments)
            .run()
            .map(|status| status.code().unwrap_or(1)),
    };
    exit(outcome.unwrap_or_else(|error| {
        eprintln!("error: patternbench's compiler wrapper failed: {error}");
        1
    }));
}

/// Prints the folder and the environment in which cargo would run `program`.
fn record(program: &OsStr) -> io::Result<i32> {
    let mut words = vec![program.to_owned(), env::current_dir()?.into()];
    for (name, value) in env::vars_os() {
        words.extend([name, value]);
    }
    let words: Vec<String> = words
        .iter()
        .map(|word| protocol::to_hex(word.as_encoded_bytes()))
        .collect();
    writeln!(
        io::stdout(),
        "{} {}",
        build_settings::RECORD_MARK,
        words.join(" ")
    )?;
    Ok(0)
}

/// One call of the compiler.
struct Compilation {
    /// The compiler, and then its arguments.
    words: Vec<OsString>,
}

/// A source file, and the text to compile in its place.
struct Edit {
    file: PathBuf,
    text: String,
}

/// Arguments that some programs cannot be built with.
struct Extra {
    arguments: Vec<OsString>,
    /// Part of what the compiler then says.
    complaint: &'static str,
}

impl Extra {
    /// Only the compiler knows whether a program or one of its dependencies declares an allocator.
    /// It finds a second one before it generates any code, so asking it costs little.
    fn system_allocator() -> Self {
        Self {
            arguments: vec!["--cfg".into(), "patternbench_system_allocator".into()],
            complaint: "conflicts with global allocator",
        }
    }
}

impl Compilation {
    fn new(words: Vec<OsString>) -> Self {
        Self { words }
    }

    fn run(mut self) -> io::Result<ExitStatus> {
        // cargo also asks the compiler about itself, and such a call compiles nothing.
        if !self.mentions("--emit") {
            return self.command().status();
        }
        self.add_settings();
        let Some(helpers) = env::var_os(build_settings::HELPERS) else {
            return if self.is_a_binary() {
                self.run_with_extras(&[self.listing_of_link_inputs()])
            } else {
                self.command().status()
            };
        };
        self.add_helpers(Path::new(&helpers));
        let Some(main_file) = self.main_file() else {
            return self.command().status();
        };
        let edits = edits_for(&main_file)?;
        if !edits.is_empty() {
            return self.run_on_a_copy(&main_file, edits);
        }
        let is_benchmark = self.words.iter().any(|word| word == "test")
            && fs::read(main_file)?.ends_with(edits::BENCHMARK_ENDING.as_bytes());
        if is_benchmark {
            return self
                .run_with_extras(&[Extra::system_allocator(), self.listing_of_link_inputs()]);
        }
        self.command().status()
    }

    fn command(&self) -> Command {
        let users = env::var_os(build_settings::USERS_WRAPPER).filter(|path| !path.is_empty());
        let mut words = users.iter().chain(&self.words);
        let mut command = Command::new(words.next().expect("cargo names the compiler"));
        command.args(words);
        command
    }

    fn add(&mut self, words: &[&str]) {
        self.words.extend(words.iter().map(OsString::from));
    }

    fn add_with_path(&mut self, start: &str, path: &Path) {
        let mut word = OsString::from(start);
        word.push(path);
        self.words.push(word);
    }

    /// Whether any argument contains `text`. Where the arguments would not fit a command line,
    /// cargo puts them in a file, and names that after an `@`.
    fn mentions(&self, text: &str) -> bool {
        self.words
            .iter()
            .map(|word| word.to_string_lossy())
            .any(|word| match word.strip_prefix('@') {
                Some(file) => fs::read_to_string(file).is_ok_and(|words| words.contains(text)),
                None => word.contains(text),
            })
    }

    fn value_of(&self, option: &str) -> Option<&OsString> {
        self.words.iter().skip_while(|word| *word != option).nth(1)
    }

    fn main_file(&self) -> Option<PathBuf> {
        let is_source = |word: &&OsString| word.to_string_lossy().ends_with(".rs");
        self.words.iter().find(is_source).map(PathBuf::from)
    }

    fn add_settings(&mut self) {
        // With functions aligned to 64 bytes, an edit moves the code after it by whole cache lines,
        // which leaves the time of that code as it was.
        if !self.mentions("align-all-functions") {
            self.add(&["-Cllvm-args=-align-all-functions=6"]);
        }
        // cargo caps the lints of what comes from a registry or from git.
        let is_users_code = is_in_the_copy() || !self.mentions("--cap-lints");
        if is_users_code && !is_unmeasured_part_of_patternbench() {
            // Blame needs symbols and lines. With several units, an unrelated edit regroups the
            // code and changes what is inlined.
            self.add(&[
                "-Cstrip=none",
                "-Cdebuginfo=line-tables-only",
                "-Ccodegen-units=1",
            ]);
            if cfg!(target_os = "linux") {
                self.add(&["-Csplit-debuginfo=off"]);
            }
        }
    }

    fn add_helpers(&mut self, helpers: &Path) {
        let host = helpers.join(build_settings::HOST_LIBRARIES);
        let libraries = match self.value_of("--target") {
            Some(_) => helpers.join(build_settings::TARGET_LIBRARIES),
            None => host.clone(),
        };
        self.add_with_path("-Lall=", &libraries);
        self.add(&["--extern=patternbench_probe"]);
        let attribute = format!(
            "{}patternbench_attribute{}",
            env::consts::DLL_PREFIX,
            env::consts::DLL_SUFFIX
        );
        self.add_with_path("--extern=patternbench_attribute=", &host.join(attribute));
        self.add_with_path("-Ldependency=", &host);
        // A project may forbid what the edits add, such as `unsafe` or an unused crate.
        if !self.mentions("--cap-lints") {
            self.add(&["--cap-lints=allow"]);
        }
    }

    fn is_a_binary(&self) -> bool {
        let is_bin = self
            .value_of("--crate-type")
            .is_some_and(|kind| kind == "bin");
        is_bin && !self.outputs_name().starts_with("build_script_")
    }

    /// Has the linker list the files that it reads, and has the compiler keep them. patternbench finds
    /// in them what each benchmark can reach. GNU ld has had this option since version 2.35.
    fn listing_of_link_inputs(&self) -> Extra {
        const OPTION: &str = "--dependency-file=";
        let mut arguments = Vec::new();
        if let Some(folder) = self
            .value_of("--out-dir")
            .filter(|_| cfg!(target_os = "linux"))
        {
            let name = format!(
                "{}.{}",
                self.outputs_name(),
                build_settings::LINK_INPUTS_EXTENSION
            );
            let list = Path::new(folder).join(name);
            // If this linker writes none, an earlier one's must not be taken for it.
            let _ = fs::remove_file(&list);
            let mut option = OsString::from(format!("-Clink-arg={OPTION}"));
            option.push(list);
            arguments = vec!["-Csave-temps".into(), "-Clink-arg=-Xlinker".into(), option];
        }
        Extra {
            arguments,
            complaint: OPTION,
        }
    }

    /// Compiles with `extras`, and then again without any that the compiler has complained of.
    fn run_with_extras(&self, extras: &[Extra]) -> io::Result<ExitStatus> {
        let mut extras: Vec<&Extra> = extras.iter().collect();
        loop {
            let mut command = self.command();
            command.args(extras.iter().flat_map(|extra| &extra.arguments));
            let output = command.stdout(Stdio::inherit()).output()?;
            let errors = String::from_utf8_lossy(&output.stderr);
            let refused = extras
                .iter()
                .position(|extra| errors.contains(extra.complaint));
            match refused {
                Some(index) if !output.status.success() => extras.remove(index),
                _ => {
                    io::stderr().write_all(&output.stderr)?;
                    return Ok(output.status);
                }
            };
        }
    }

    fn run_on_a_copy(mut self, main_file: &Path, edits: Vec<Edit>) -> io::Result<ExitStatus> {
        let package = package_folder();
        let output_folder =
            PathBuf::from(self.value_of("--out-dir").ok_or(io::ErrorKind::NotFound)?);
        let outputs_name = self.outputs_name();
        let copy = output_folder.join(format!("{outputs_name}-edited"));
        let in_copy = |file: &Path| -> io::Result<PathBuf> {
            let whole = env::current_dir()?.join(file);
            Ok(copy.join(whole.strip_prefix(&package).map_err(io::Error::other)?))
        };
        copy_folder(&package, &copy)?;
        for edit in edits {
            fs::write(in_copy(&edit.file)?, edit.text)?;
        }
        for word in self
            .words
            .iter_mut()
            .filter(|word| *word == main_file.as_os_str())
        {
            *word = in_copy(main_file)?.into();
        }
        self.add(&[&format!(
            "--remap-path-prefix={}={}",
            copy.display(),
            package.display()
        )]);
        let status = self.command().status()?;
        fs::remove_dir_all(&copy)?;

        // cargo learns from this list when to build again, so it must name the originals.
        let list = output_folder.join(format!("{outputs_name}.d"));
        if let Ok(text) = fs::read_to_string(&list) {
            let escaped = |folder: &Path| folder.to_string_lossy().replace(' ', "\\ ");
            fs::write(list, text.replace(&escaped(&copy), &escaped(&package)))?;
        }
        Ok(status)
    }

    /// The name of the files that the compiler writes, without their endings.
    fn outputs_name(&self) -> String {
        let name = self.value_of("--crate-name").cloned().unwrap_or_default();
        let suffix = self
            .words
            .iter()
            .find_map(|word| word.to_str()?.strip_prefix("extra-filename="));
        format!("{}{}", name.to_string_lossy(), suffix.unwrap_or_default())
    }
}

fn package_name() -> String {
    env::var("CARGO_PKG_NAME").unwrap_or_default()
}

/// A suite depends on these crates for its command line, and none of their code is measured.
/// In version 0.2 they were one, `tool`.
fn is_unmeasured_part_of_patternbench() -> bool {
    let parts = [
        "cli", "games", "gate", "measure", "report", "results", "text", "tool",
    ];
    package_name()
        .strip_prefix("patternbench-")
        .is_some_and(|part| parts.contains(&part))
}

fn package_folder() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

/// Whether the package is in the copy of the project that patternbench builds from.
fn is_in_the_copy() -> bool {
    env::var_os(build_settings::SOURCES).is_some_and(|copy| package_folder().starts_with(copy))
}

/// What must change in the crate whose main file this is.
fn edits_for(main_file: &Path) -> io::Result<Vec<Edit>> {
    if !main_file.ends_with("lib.rs") {
        return Ok(Vec::new());
    }
    let Some(folder) = main_file.parent() else {
        return Ok(Vec::new());
    };
    if edits::CRITERIA.contains(&package_name().as_str()) {
        return Ok(criterion_edits(folder).unwrap_or_default());
    }
    // patternbench has already edited its copy of the project.
    if is_in_the_copy() {
        return Ok(Vec::new());
    }
    allocator_edits(folder)
}

/// Wraps each global allocator that a source file below `folder` declares.
fn allocator_edits(folder: &Path) -> io::Result<Vec<Edit>> {
    let mut edits = Vec::new();
    for file in files_below(folder)? {
        if file.extension().is_some_and(|ending| ending == "rs") {
            let source = fs::read_to_string(&file).unwrap_or_default();
            if let Some(text) = edits::count_allocators(&source) {
                edits.push(Edit { file, text });
            }
        }
    }
    Ok(edits)
}

/// `None` for a version that lacks the expected text. patternbench then finds no probe in the
/// program, and says so.
fn criterion_edits(folder: &Path) -> Option<Vec<Edit>> {
    let edit = |name: &str, change: fn(&str) -> Option<String>| {
        let file = folder.join(name);
        let text = change(&fs::read_to_string(&file).ok()?)?;
        Some(Edit { file, text })
    };
    Some(vec![
        edit("benchmark_group.rs", edits::serve_benchmarks)?,
        edit("bencher.rs", edits::sample_in_bencher)?,
        edit("measurement.rs", |text| {
            Some(edits::use_the_probes_clock(text))
        })?,
        edit("macros.rs", |text| Some(edits::call_group_functions(text)))?,
    ])
}

/// The files below `folder`, but for build output and version control.
fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if path.is_file() {
            files.push(path);
        } else if entry.file_type()?.is_dir()
            && !path.ends_with(".git")
            && !path.join("CACHEDIR.TAG").exists()
        {
            files.extend(files_below(&path)?);
        }
    }
    Ok(files)
}

/// The copies can be written to, even where the originals cannot.
fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    for file in files_below(from)? {
        let copy = to.join(file.strip_prefix(from).map_err(io::Error::other)?);
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        fs::write(copy, fs::read(file)?)?;
    }
    Ok(())
}
