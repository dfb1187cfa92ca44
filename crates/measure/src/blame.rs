//! Charges costs to lines of the user's own code.
//!
//! An instruction belongs to the innermost of the user's lines that it was inlined into. What a
//! library does by itself belongs to its callers, in proportion to their calls.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use addr2line::Loader;
use anyhow::{Result, anyhow};
use patternbench_results::{Cause, Site};
use patternbench_text::private;

use crate::callgrind::{Call, Cost, Dump};
use crate::project::{PROBE_SOURCES, is_vendored};

/// A library's share is followed through at most this many callers.
const DEEPEST: u32 = 24;

/// A file, a line in it, and the function there.
pub type Line = (PathBuf, u32, String);
pub type Charges = BTreeMap<Line, f64>;

/// A program's debug information.
pub struct Lines(Loader);

/// Whether a source file is the user's: not the toolchain's, a dependency's, or our allocator's.
pub fn is_users(file: &str) -> bool {
    let file = file.replace('\\', "/");
    let elsewhere = [
        "/rustc/",
        "/rust/deps/",
        "/rustlib/src/",
        "/registry/src/",
        "/git/checkouts/",
        "src/worker/hook.rs",
        PROBE_SOURCES,
    ];
    file.ends_with(".rs")
        && !file.starts_with("library/")
        && !elsewhere.iter().any(|part| file.contains(part))
        && !is_vendored(Path::new(&file))
}

/// Whether `#[global_allocator]` generated this function. It has the line of that attribute, and so
/// does what is inlined into it.
pub fn is_allocator_entry(function: &str) -> bool {
    let names = [
        "__rust_alloc",
        "__rust_realloc",
        "__rust_dealloc",
        "__rg_",
        "PatternbenchCounted",
    ];
    names.iter().any(|name| function.contains(name))
}

impl Lines {
    pub fn of(program: &Path) -> Result<Self> {
        Loader::new(program)
            .map(Self)
            .map_err(|error| anyhow!("cannot read the program's debug information: {error}"))
    }

    /// The user's source files that the program has code from.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        let all = self
            .0
            .find_location_range(0, u64::MAX)
            .into_iter()
            .flatten();
        let files: BTreeSet<&str> = all.filter_map(|(.., place)| place.file).collect();
        files
            .into_iter()
            .filter(|file| is_users(file))
            .map(PathBuf::from)
            .collect()
    }

    fn owner(&self, at: &Cost) -> Option<Line> {
        let mut frames = self
            .0
            .find_frames(at.address)
            .ok()
            .filter(|_| !at.object.contains(".so"))?;
        let mut innermost = None;
        while let Some(frame) = frames.next().ok()? {
            let name = frame
                .function
                .as_ref()
                .and_then(|it| it.demangle().ok())
                .unwrap_or_default();
            let place = frame.location.and_then(|it| it.file.zip(it.line));
            if is_allocator_entry(&name) {
                innermost = None;
            } else if let Some((file, line)) = place.filter(|(file, _)| is_users(file)) {
                innermost.get_or_insert_with(|| (file.into(), line, bare(&name).into()));
            }
        }
        innermost
    }

    /// Adds the instructions or the C allocations of `dump` to `charges`, each times `weight`.
    pub fn charge(&self, dump: &Dump, what: Cause, weight: f64, charges: &mut Charges) {
        let counts_calls = what == Cause::CAllocations;
        let mut callers = HashMap::<&str, Vec<(&Cost, f64)>>::new();
        for Call { from, to, count } in dump
            .calls
            .iter()
            .filter(|call| call.to != call.from.function)
        {
            callers.entry(to).or_default().push((
                from,
                if counts_calls {
                    *count
                } else {
                    from.instructions
                } as f64,
            ));
        }
        let mut waiting: Vec<(&Cost, f64)> = match counts_calls {
            true => dump
                .allocations()
                .map(|call| (&call.from, call.count as f64))
                .collect(),
            false => dump
                .costs
                .iter()
                .map(|cost| (cost, cost.instructions as f64))
                .collect(),
        };
        for _ in 0..DEEPEST {
            let mut unowned = HashMap::<&str, f64>::new();
            for (at, amount) in waiting.drain(..) {
                match self.owner(at) {
                    Some(line) => *charges.entry(line).or_default() += amount * weight,
                    None => *unowned.entry(&at.function).or_default() += amount,
                }
            }
            for (calls, amount) in unowned
                .into_iter()
                .filter_map(|(function, amount)| Some((callers.get(function)?, amount)))
            {
                let total = calls.iter().map(|(_, share)| share).sum::<f64>().max(1.0);
                waiting.extend(
                    calls
                        .iter()
                        .map(|&(from, share)| (from, amount * share / total)),
                );
            }
        }
    }
}

/// A function's name without its type arguments.
pub fn bare(function: &str) -> &str {
    function
        .split('<')
        .next()
        .filter(|name| !name.is_empty())
        .unwrap_or(function)
}

/// The charged lines, the costliest first, with their files as they lie below `root`.
pub fn sites(charges: Charges, root: &Path) -> Vec<Site> {
    let site = |((file, line, function), amount): (Line, f64)| {
        let source = std::fs::read_to_string(&file).unwrap_or_default();
        let text = source
            .lines()
            .nth((line as usize).wrapping_sub(1))
            .unwrap_or_default()
            .trim()
            .into();
        let below = dunce::canonicalize(&file)
            .unwrap_or(file.clone())
            .strip_prefix(root)
            .map(|it| it.to_string_lossy().replace('\\', "/"));
        Site {
            file: below.unwrap_or_else(|_| private::source(&file.to_string_lossy())),
            line,
            text,
            function,
            amount,
        }
    };
    let mut sites: Vec<Site> = charges
        .into_iter()
        .filter(|(_, amount)| *amount > 1e-9)
        .map(site)
        .collect();
    sites.sort_by(|a, b| b.amount.total_cmp(&a.amount));
    sites
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vendored_dependency_is_not_the_users_code() {
        let package = tempfile::tempdir().unwrap();
        let file = package.path().join("src/lib.rs").display().to_string();
        assert!(is_users(&file));
        std::fs::write(package.path().join(".cargo-checksum.json"), "{}").unwrap();
        assert!(!is_users(&file));
    }
}
