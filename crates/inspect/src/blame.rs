//! Finds the call stacks that costs, such as instructions, arise in.
//!
//! callgrind knows who calls a function, and not the whole stack. So a function's cost is divided among
//! its callers in proportion to their calls, and so on upwards.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use addr2line::Loader;
use anyhow::{Result, anyhow};
use patternbench_results::{Cause, Site, SourceLine, StackFrame};
use patternbench_text::private;

use crate::callgrind::{Cost, Dump};
use patternbench_project::{PROBE_SOURCES, is_vendored};

/// A cost is followed up through at most this many levels of callers.
const MOST_CALL_LEVELS: u32 = 48;
/// A smaller share of the whole goes to one caller alone, which limits the number of stacks.
const SMALLEST_DIVIDED_SHARE: f64 = 1e-4;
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

/// One function of a call stack.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    pub function: String,
    /// A library's function has none.
    pub line: Option<Line>,
}

/// A line of the user's code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub file: PathBuf,
    pub number: u32,
}

/// How much of one kind of cost each call stack causes. A stack has its innermost frame first.
pub type Charges = BTreeMap<Vec<Frame>, f64>;

/// The inner part of a call stack, whose callers are still to be found.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct PartialStack<'a> {
    frames: Vec<Frame>,
    /// The functions that were not inlined, by callgrind's names.
    functions: Vec<&'a str>,
}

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
    pub fn charge<'a>(&self, dump: &'a Dump, cause: Cause, weight: f64, charges: &mut Charges) {
        let callers = callers_in(dump, cause);
        let amounts = amounts_in(dump, cause);
        let total: f64 = amounts.iter().map(|placed| placed.amount).sum();
        let mut frames_by_address = HashMap::new();
        let mut add_caller = |stack: &PartialStack<'a>, place: &'a Cost| {
            let frames = frames_by_address
                .entry((place.address, &*place.function))
                .or_insert_with(|| self.frames_at(place));
            PartialStack {
                frames: [&stack.frames[..], frames].concat(),
                functions: [&stack.functions[..], &[&*place.function]].concat(),
            }
        };

        let mut unfinished = BTreeMap::<PartialStack, f64>::new();
        for PlacedAmount { place, amount } in amounts {
            let stack = add_caller(&PartialStack::default(), place);
            *unfinished.entry(stack).or_default() += amount;
        }
        for level in 0..=MOST_CALL_LEVELS {
            for (stack, amount) in std::mem::take(&mut unfinished) {
                let is_small = amount < total * SMALLEST_DIVIDED_SHARE;
                let parts = divide_among_callers(&stack, amount, is_small, &callers);
                if parts.is_empty() || level == MOST_CALL_LEVELS {
                    *charges.entry(stack.frames).or_default() += amount * weight;
                    continue;
                }
                for PlacedAmount { place, amount } in parts {
                    *unfinished.entry(add_caller(&stack, place)).or_default() += amount;
                }
            }
        }
    }

    /// The user's lines that the code at `place` was inlined into, the innermost first. If the function
    /// that holds them all is a library's, that comes last.
    fn frames_at(&self, place: &Cost) -> Vec<Frame> {
        let mut frames = self.inlined_frames(place).unwrap_or_default();
        let is_in_a_library = frames.last().is_none_or(|frame| frame.line.is_none());
        frames.retain(|frame| frame.line.is_some());
        if is_in_a_library {
            frames.push(Frame {
                function: without_type_arguments(&place.function),
                line: None,
            });
        }
        frames
    }

    fn inlined_frames(&self, place: &Cost) -> Option<Vec<Frame>> {
        // An address in a shared library means nothing in the program's debug information.
        if place.object.contains(".so") {
            return None;
        }
        let mut inlined_calls = self.0.find_frames(place.address).ok()?;
        let mut frames = Vec::new();
        while let Some(call) = inlined_calls.next().ok()? {
            let demangled = call
                .function
                .as_ref()
                .and_then(|function| function.demangle().ok());
            let function = demangled.unwrap_or_default();
            if is_allocator_entry(&function) {
                // Every line so far was inside the allocator, which may be the user's own.
                frames.clear();
                continue;
            }
            let line = call.location.and_then(|location| {
                let file = location.file.filter(|file| is_users_file(file))?;
                Some(Line {
                    file: file.into(),
                    number: location.line?,
                })
            });
            frames.push(Frame {
                function: without_type_arguments(&function),
                line,
            });
        }
        Some(frames)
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

/// Moves `amount` to the places that call the outermost function of `stack`. A small amount all goes to
/// the main one. A recursive call is passed over.
fn divide_among_callers<'a>(
    stack: &PartialStack,
    amount: f64,
    is_small: bool,
    callers: &Callers<'a>,
) -> Vec<PlacedAmount<'a>> {
    let outermost = stack.functions.last().copied().unwrap_or_default();
    let mut its_callers = Vec::from_iter(callers.get(outermost).into_iter().flatten());
    its_callers.retain(|caller| {
        caller.amount > 0.0 && !stack.functions.contains(&&*caller.place.function)
    });
    if is_small {
        its_callers.sort_by(|a, b| b.amount.total_cmp(&a.amount));
        its_callers.truncate(1);
    }
    let total: f64 = its_callers.iter().map(|caller| caller.amount).sum();
    let part = |caller: &PlacedAmount<'a>| PlacedAmount {
        place: caller.place,
        amount: amount * caller.amount / total,
    };
    its_callers.into_iter().map(part).collect()
}

/// A function's name without its type arguments. One such as `<T as Trait>::f` is kept whole.
pub fn without_type_arguments(function: &str) -> String {
    if function.starts_with('<') {
        return function.into();
    }
    let mut name = String::new();
    let mut depth = 0;
    // The arrow of a function's type closes no bracket.
    for letter in function.replace("->", "").chars() {
        match letter {
            '<' => depth += 1,
            '>' => depth -= 1,
            _ if depth == 0 => name.push(letter),
            _ => {}
        }
    }
    name.replace("::::", "::").trim_end_matches("::").into()
}

/// The charged stacks, the costliest first, with their files as they lie below `root`.
pub fn sites(charges: Charges, root: &Path) -> Vec<Site> {
    let mut source_lines = BTreeMap::<Line, SourceLine>::new();
    let mut sites = Vec::new();
    for (frames, amount) in charges {
        if amount <= NEGLIGIBLE_CHARGE {
            continue;
        }
        let mut stack = Vec::new();
        for Frame { function, line } in frames {
            let line = line.map(|line| {
                let source_line = source_lines
                    .entry(line)
                    .or_insert_with_key(|line| SourceLine {
                        file: path_to_show(&line.file, root),
                        number: line.number,
                        text: text_of_line(&line.file, line.number).unwrap_or_default(),
                    });
                source_line.clone()
            });
            stack.push(StackFrame { function, line });
        }
        sites.push(Site { stack, amount });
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
    fn a_method_keeps_its_name_without_its_types() {
        let name = "game::Pool<fn() -> Vec<u8>>::fire::<u8>";
        assert_eq!(without_type_arguments(name), "game::Pool::fire");
    }

    #[test]
    fn a_vendored_dependency_is_not_the_users_code() {
        let package = tempfile::tempdir().unwrap();
        let file = package.path().join("src/lib.rs").display().to_string();
        assert!(is_users_file(&file));
        fs::write(package.path().join(".cargo-checksum.json"), "{}").unwrap();
        assert!(!is_users_file(&file));
    }
}
