//! Charges costs, such as instructions, to lines of the user's own code.
//!
//! An instruction belongs to the innermost of the user's lines that it was inlined into. The cost
//! of a library function that was not inlined is divided among its callers, in proportion to their
//! calls.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use addr2line::Loader;
use anyhow::{Result, anyhow};
use patternbench_results::{Cause, Site};
use patternbench_text::private;

use crate::callgrind::{Cost, Dump};
use crate::project::{PROBE_SOURCES, is_vendored};

/// A library's cost is followed up through at most this many levels of callers.
const MOST_CALL_LEVELS: u32 = 24;
/// A charge below this is a rounding error, left where one profile was subtracted from another.
const NEGLIGIBLE_CHARGE: f64 = 1e-9;

/// Parts of the paths of source files that are not the user's.
const FOREIGN_PATHS: [&str; 7] = [
    "/rustc/",
    "/rust/deps/",
    "/rustlib/src/",
    "/registry/src/",
    "/git/checkouts/",
    "src/worker/hook.rs",
    PROBE_SOURCES,
];

/// Parts of the names of the functions that `#[global_allocator]` and the probe's wrapper generate.
const ALLOCATOR_ENTRIES: [&str; 5] = [
    "__rust_alloc",
    "__rust_realloc",
    "__rust_dealloc",
    "__rg_",
    "PatternbenchCounted",
];

/// A line of the user's code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub file: PathBuf,
    pub number: u32,
    pub function: String,
}

/// How much of one kind of cost each line causes.
pub type Charges = BTreeMap<Line, f64>;

/// A program's debug information, which says what line each instruction comes from.
pub struct Lines(Loader);

/// Some instructions or allocations, and where in the program they arise.
struct PlacedAmount<'a> {
    place: &'a Cost,
    amount: f64,
}

/// For each function, the places that call it, each with the amount that its calls lead to.
type Callers<'a> = HashMap<&'a str, Vec<PlacedAmount<'a>>>;

/// Whether a source file is the user's: not the toolchain's, a dependency's, or our allocator's.
pub fn is_users_file(file: &str) -> bool {
    let file = file.replace('\\', "/");
    file.ends_with(".rs")
        && !file.starts_with("library/")
        && !FOREIGN_PATHS.iter().any(|part| file.contains(part))
        && !is_vendored(Path::new(&file))
}

/// Whether `#[global_allocator]` generated this function. It has the line of that attribute, and so
/// does what is inlined into it. That line is the user's, but is not to blame for any allocation.
pub fn is_allocator_entry(function: &str) -> bool {
    ALLOCATOR_ENTRIES.iter().any(|name| function.contains(name))
}

impl Lines {
    pub fn of(program: &Path) -> Result<Self> {
        let loader = Loader::new(program)
            .map_err(|error| anyhow!("cannot read the program's debug information: {error}"))?;
        Ok(Self(loader))
    }

    /// The user's source files that the program has code from.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        let Ok(ranges) = self.0.find_location_range(0, u64::MAX) else {
            return BTreeSet::new();
        };
        let files: BTreeSet<&str> = ranges.filter_map(|(.., location)| location.file).collect();
        files
            .into_iter()
            .filter(|file| is_users_file(file))
            .map(PathBuf::from)
            .collect()
    }

    /// Adds the instructions or the C allocations of `dump` to `charges`, each times `weight`.
    pub fn charge(&self, dump: &Dump, cause: Cause, weight: f64, charges: &mut Charges) {
        let callers = callers_in(dump, cause);
        let mut uncharged = amounts_in(dump, cause);
        for _ in 0..MOST_CALL_LEVELS {
            let mut of_library_functions = HashMap::<&str, f64>::new();
            for PlacedAmount { place, amount } in uncharged {
                match self.innermost_users_line(place) {
                    Some(line) => *charges.entry(line).or_default() += amount * weight,
                    None => *of_library_functions.entry(&place.function).or_default() += amount,
                }
            }
            uncharged = divide_among_callers(of_library_functions, &callers);
        }
    }

    /// The innermost of the user's lines that the code at `place` was inlined into, if any.
    fn innermost_users_line(&self, place: &Cost) -> Option<Line> {
        // An address in a shared library means nothing in the program's debug information.
        if place.object.contains(".so") {
            return None;
        }
        let mut inlined_calls = self.0.find_frames(place.address).ok()?;
        let mut innermost = None;
        while let Some(call) = inlined_calls.next().ok()? {
            let demangled = call
                .function
                .as_ref()
                .and_then(|function| function.demangle().ok());
            let function = demangled.unwrap_or_default();
            if is_allocator_entry(&function) {
                // Every line so far was inside the allocator, which may be the user's own.
                innermost = None;
            } else if innermost.is_none()
                && let Some(location) = &call.location
                && let Some(file) = location.file
                && let Some(line) = location.line
                && is_users_file(file)
            {
                innermost = Some(Line {
                    file: file.into(),
                    number: line,
                    function: without_type_arguments(&function).into(),
                });
            }
        }
        innermost
    }
}

/// The C allocations or the instructions of `dump`, at the places where they arise.
fn amounts_in(dump: &Dump, cause: Cause) -> Vec<PlacedAmount<'_>> {
    if cause == Cause::CAllocations {
        dump.allocations()
            .map(|call| PlacedAmount {
                place: &call.from,
                amount: call.count as f64,
            })
            .collect()
    } else {
        dump.costs
            .iter()
            .map(|cost| PlacedAmount {
                place: cost,
                amount: cost.instructions as f64,
            })
            .collect()
    }
}

/// Callers are weighed by the number of their calls for allocations, and otherwise by the
/// instructions that their calls lead to.
fn callers_in(dump: &Dump, cause: Cause) -> Callers<'_> {
    let mut callers = Callers::new();
    for call in &dump.calls {
        let is_recursive = call.to == call.from.function;
        if is_recursive {
            continue;
        }
        let amount = if cause == Cause::CAllocations {
            call.count
        } else {
            call.from.instructions
        };
        let caller = PlacedAmount {
            place: &call.from,
            amount: amount as f64,
        };
        callers.entry(&call.to).or_default().push(caller);
    }
    callers
}

/// Moves each function's amount to the places that call it. With no caller, the amount is dropped.
fn divide_among_callers<'a>(
    amounts_by_function: HashMap<&str, f64>,
    callers: &Callers<'a>,
) -> Vec<PlacedAmount<'a>> {
    let mut divided = Vec::new();
    for (function, amount) in amounts_by_function {
        let Some(its_callers) = callers.get(function) else {
            continue;
        };
        let total = its_callers
            .iter()
            .map(|caller| caller.amount)
            .sum::<f64>()
            .max(1.0);
        for caller in its_callers {
            let callers_part = amount * caller.amount / total;
            divided.push(PlacedAmount {
                place: caller.place,
                amount: callers_part,
            });
        }
    }
    divided
}

/// A function's name without its type arguments. One such as `<T as Trait>::f` is kept whole.
pub fn without_type_arguments(function: &str) -> &str {
    match function.split_once('<') {
        Some((name, _)) if !name.is_empty() => name,
        _ => function,
    }
}

/// The charged lines, the costliest first, with their files as they lie below `root`.
pub fn sites(charges: Charges, root: &Path) -> Vec<Site> {
    let mut sites = Vec::new();
    for (line, amount) in charges {
        if amount > NEGLIGIBLE_CHARGE {
            sites.push(Site {
                file: path_to_show(&line.file, root),
                line: line.number,
                text: text_of_line(&line.file, line.number).unwrap_or_default(),
                function: line.function,
                amount,
            });
        }
    }
    sites.sort_by(|a, b| b.amount.total_cmp(&a.amount));
    sites
}

fn path_to_show(file: &Path, root: &Path) -> String {
    let canonical = dunce::canonicalize(file).unwrap_or_else(|_| file.into());
    match canonical.strip_prefix(root) {
        Ok(below_root) => below_root.to_string_lossy().replace('\\', "/"),
        Err(_) => private::source(&file.to_string_lossy()),
    }
}

/// Lines are numbered from 1. Debug information gives 0 for code that has no line.
fn text_of_line(file: &Path, line: u32) -> Option<String> {
    let index = line.checked_sub(1)?;
    let source = fs::read_to_string(file).ok()?;
    let text = source.lines().nth(index as usize)?;
    Some(text.trim().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vendored_dependency_is_not_the_users_code() {
        let package = tempfile::tempdir().unwrap();
        let file = package.path().join("src/lib.rs").display().to_string();
        assert!(is_users_file(&file));
        fs::write(package.path().join(".cargo-checksum.json"), "{}").unwrap();
        assert!(!is_users_file(&file));
    }
}
