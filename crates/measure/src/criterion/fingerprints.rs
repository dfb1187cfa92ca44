//! Gives each criterion benchmark its [fingerprint](crate::fingerprint).
//!
//! A program has three kinds of part: `main` with the runtime, each function that `criterion_group!`
//! names, and each benchmark's closure. A benchmark depends on its closure, on the group function that
//! sets it up, and on `main`. It also depends on any other part that may leave data for one of those:
//!
//! - through a static variable that both can reach;
//! - through a local variable of its group function, which both closures may have captured;
//! - through a file, if both can open files;
//! - through a setting of the process, such as an environment variable.
//!
//! Benchmarks that may share data depend on each other, and so are measured together or not at all.
//! That way none is measured without the data that an earlier one would have left for it.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::{Context, Result};
use patternbench_probe::protocol::{Announcement, Entry};
use patternbench_results::CaseId;

use super::benchmarks::{Benchmark, Benchmarks, ProgramGroup};
use super::fault::Outcome;
use super::program::{Mode, Program};
use super::visitor::ONE_ITERATION;
use crate::fingerprint::{
    FileWatch, Fingerprint, Fingerprints, LinkedProgram, ObjectCache, Parts, ProjectFiles, Reach,
    Side, Variable,
};

/// The types whose values cannot be changed through a shared reference, and such types' paths.
const IMMUTABLE_TYPE_WORDS: [&str; 22] = [
    "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
    "u32", "u64", "u128", "usize", "alloc", "vec", "Vec", "string", "String",
];

/// A benchmark that fails to run gets none.
///
/// This also learns which group functions each benchmark needs, so that the others can be skipped.
pub fn take(benchmarks: &Benchmarks, ids: &[CaseId], side: &Side) -> Result<Fingerprints> {
    let ids: Vec<&CaseId> = ids.iter().collect();
    let groups = benchmarks.group_by_program(&ids);
    // The programs run one at a time, so that it is known which of them has opened a file.
    let watch = FileWatch::start(side)?;
    let mut runs = Vec::new();
    for group in &groups {
        let program = group.program.visitor.program.file();
        runs.push(watch.during(program, || run_each_once(group))?);
    }

    let files = ProjectFiles::read(side)?;
    let mut cache = ObjectCache::default();
    let mut fingerprints = Fingerprints::new();
    for (group, (working, opened_files)) in groups.iter().zip(runs) {
        let program = &group.program.visitor.program;
        let siblings = benchmarks.in_the_program_of(group.members[0].benchmark);
        let parts = LinkedProgram::read(program.file(), side, &mut cache)
            .and_then(|linked| linked.divide(&entries_by_level(&siblings)))
            .with_context(|| format!("in the bench program `{}`", program.built.name))?;
        let dependencies = Dependencies::new(&siblings, &parts, &files);
        let surroundings = (opened_files, fingerprint_of_start(program, side));
        for benchmark in &siblings {
            let nodes = dependencies.all_of(benchmark);
            benchmark
                .needed_functions
                .get_or_init(|| group_functions_among(&nodes));
            if working.contains(&benchmark.id) {
                let code = dependencies.fingerprint_of(&nodes);
                fingerprints.insert(benchmark.id.clone(), Fingerprint::of((code, surroundings)));
            }
        }
        let visitor = &group.program.visitor;
        visitor.start_skipping(skippable_functions(&siblings));
    }
    Ok(fingerprints)
}

/// Returns the benchmarks that work.
fn run_each_once<'a>(group: &ProgramGroup<'a>) -> Result<HashSet<&'a CaseId>> {
    let visitor = &group.program.visitor;
    let outcomes = visitor.visit(Mode::Watched, &group.names(), &mut |_, session| {
        session.run(ONE_ITERATION, Duration::ZERO)
    })?;
    let mut working = HashSet::new();
    for (member, outcome) in group.members.iter().zip(outcomes) {
        if matches!(outcome, Outcome::Done(_)) {
            working.insert(&member.benchmark.id);
        }
    }
    Ok(working)
}

/// Benchmarks that share an id are told apart by their order, so none of those may be skipped.
fn skippable_functions(benchmarks: &[&Benchmark]) -> HashSet<Entry> {
    let announcements = benchmarks.iter().map(|benchmark| &benchmark.announcement);
    let ids: HashSet<&str> = announcements
        .clone()
        .map(|announcement| &*announcement.id)
        .collect();
    if ids.len() < benchmarks.len() {
        return HashSet::new();
    }
    announcements
        .filter_map(|announcement| announcement.group_function)
        .collect()
}

fn entries_by_level(benchmarks: &[&Benchmark]) -> [Vec<Entry>; 2] {
    let announcements = benchmarks.iter().map(|benchmark| &benchmark.announcement);
    let group_functions = announcements
        .clone()
        .filter_map(|announcement| announcement.group_function);
    let closures = announcements.map(|announcement| announcement.entry);
    [group_functions.collect(), closures.collect()]
}

/// A digest of the folder and the variables that the program is started with.
fn fingerprint_of_start(program: &Program, side: &Side) -> Fingerprint {
    let mut words = vec![program.built.folder.as_os_str()];
    for (name, value) in &program.built.variables {
        words.extend([name.as_os_str(), value.as_os_str()]);
    }
    let neutral = |word: &&std::ffi::OsStr| Fingerprint::of(side.neutral(word.as_encoded_bytes()));
    Fingerprint::of(words.iter().map(neutral).collect::<Vec<_>>())
}

/// A part of a program, or a place through which parts may pass data.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node<'a> {
    Main,
    GroupFunction(Entry),
    Benchmark(&'a CaseId),
    Static(Variable),
    /// The local variables of a group function, or else of `main`.
    Locals(Option<Entry>),
    Files,
    /// The settings of the process, such as its environment variables.
    Process,
}

/// What depends on what, in one program.
#[derive(Default)]
struct Dependencies<'a> {
    direct: HashMap<Node<'a>, Vec<Node<'a>>>,
    /// Each part's place in the order in which they first run, and its own fingerprint.
    parts: HashMap<Node<'a>, (usize, Fingerprint)>,
}

impl<'a> Dependencies<'a> {
    /// `benchmarks` are all those of the program, in its order.
    fn new(benchmarks: &[&'a Benchmark], parts: &Parts, files: &ProjectFiles) -> Self {
        let reach_of = |benchmark: &Benchmark| &parts.by_entry[&benchmark.announcement.entry];
        let places_of_benchmarks: HashSet<Node> = benchmarks
            .iter()
            .flat_map(|benchmark| places_of(reach_of(benchmark)))
            .collect();
        let one_may_change_the_process = benchmarks
            .iter()
            .any(|benchmark| reach_of(benchmark).may_change_the_process);
        let mut graph = Self::default();
        let mut places_of_main = places_of(&parts.shared);
        let has_own_main = |benchmark: &&Benchmark| benchmark.announcement.group_function.is_none();
        let main = if benchmarks.iter().any(has_own_main) {
            files.with_setup(&parts.shared)
        } else {
            // criterion's own `main` can open files too, but hands nothing to a group function.
            places_of_main.retain(|&place| place != Node::Files);
            files.with_watched_code(&parts.shared)
        };
        graph.add_part(Node::Main, main, &places_of_main);

        for benchmark in benchmarks {
            let announcement = &benchmark.announcement;
            let node = Node::Benchmark(&benchmark.id);
            graph.depend(node, Node::Main);
            let mut setup = &parts.shared;
            if let Some(entry) = announcement.group_function {
                setup = &parts.by_entry[&entry];
                let function = Node::GroupFunction(entry);
                graph.add_part(function, files.with_setup(setup), &places_of(setup));
                graph.depend(node, function);
                if setup.may_change_the_process {
                    graph.depend(Node::Main, function);
                }
            }

            // Its setup may hand it what another benchmark has left in one of these.
            let mut places = [&places_of_main[..], &places_of(setup)].concat();
            places.retain(|place| places_of_benchmarks.contains(place));
            let reach = reach_of(benchmark);
            places.extend(places_of(reach));
            let locals = Node::Locals(announcement.group_function);
            let an_earlier_one_may_change_locals = graph.direct.contains_key(&locals);
            if may_change_locals(announcement) {
                places.push(locals);
                // Its setup may then pass on what it has changed.
                places.extend(setup.variables.iter().copied().map(Node::Static));
            } else if an_earlier_one_may_change_locals && has_input(announcement) {
                places.push(locals);
            }
            if one_may_change_the_process {
                places.push(Node::Process);
            }
            let code = files.with_repeated_code(reach);
            graph.add_part(node, Fingerprint::of((&benchmark.id, code)), &places);
        }
        graph
    }

    /// `part` may both read and write each of `places`.
    fn add_part(&mut self, part: Node<'a>, fingerprint: Fingerprint, places: &[Node<'a>]) {
        if self.parts.contains_key(&part) {
            return;
        }
        self.parts.insert(part, (self.parts.len(), fingerprint));
        for &place in places {
            self.depend(part, place);
            self.depend(place, part);
        }
    }

    fn depend(&mut self, node: Node<'a>, on: Node<'a>) {
        self.direct.entry(node).or_default().push(on);
    }

    /// A digest of the parts among `nodes`.
    fn fingerprint_of(&self, nodes: &HashSet<Node<'a>>) -> Fingerprint {
        let mut parts = Vec::from_iter(nodes.iter().filter_map(|node| self.parts.get(node)));
        parts.sort();
        let in_order: Vec<Fingerprint> = parts.iter().map(|&&(_, part)| part).collect();
        Fingerprint::of(in_order)
    }

    /// `benchmark`, and all that it depends on, directly or not.
    fn all_of(&self, benchmark: &'a Benchmark) -> HashSet<Node<'a>> {
        let start = Node::Benchmark(&benchmark.id);
        let mut seen = HashSet::from([start]);
        let mut to_visit = vec![start];
        while let Some(node) = to_visit.pop() {
            for &next in self.direct.get(&node).into_iter().flatten() {
                if seen.insert(next) {
                    to_visit.push(next);
                }
            }
        }
        seen
    }
}

fn group_functions_among(nodes: &HashSet<Node>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for &node in nodes {
        if let Node::GroupFunction(entry) = node {
            entries.push(entry);
        }
    }
    entries
}

fn places_of<'a>(reach: &Reach) -> Vec<Node<'a>> {
    let mut places: Vec<Node> = reach.variables.iter().copied().map(Node::Static).collect();
    if reach.may_open_files {
        places.push(Node::Files);
    }
    places
}

/// Whether a benchmark could change a local variable of the function that sets it up.
fn may_change_locals(announcement: &Announcement) -> bool {
    let is_immutable = announcement
        .input_type
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '*')
        .all(|word| {
            let is_a_length = word.chars().all(|letter| letter.is_ascii_digit());
            is_a_length || IMMUTABLE_TYPE_WORDS.contains(&word)
        });
    announcement.has_captures || !is_immutable
}

fn has_input(announcement: &Announcement) -> bool {
    announcement.input_type != "()"
}
