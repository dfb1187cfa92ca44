//! Joins a program's object files as the linker did, and finds all that an entry can reach.
//!
//! Every reference counts, whether it is a call, a pointer to a function or a table of them. So what
//! an entry reaches includes whatever it may run, on any iteration and with any input.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::hash::{DefaultHasher, Hash};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use object::read::elf::{ElfFile64, Sym};
use object::{Endianness, Object, ObjectSection, ObjectSymbol, ReadCache, StringTable};
use patternbench_probe::entry::ORIGIN_NAME;
use patternbench_probe::protocol::Entry;
use rayon::prelude::*;

use super::files::Side;
use super::inputs::ObjectCache;
use super::object_file::{Kind, ObjectFile, Reference, Section, SymbolName, names_code_or_data};
use super::{Fingerprint, runtime};
use patternbench_project::link_inputs;

pub struct LinkedProgram {
    objects: Vec<Arc<ObjectFile>>,
    /// Where each symbol is defined. The linker has chosen one of these definitions, and we follow all.
    definitions: HashMap<SymbolName, Vec<DefinedAt>>,
    /// The symbols in the finished executable, by their addresses.
    symbols: Vec<(u64, SymbolName)>,
    /// The address that entries are measured from.
    origin: u64,
    /// A digest of the linker's other inputs, such as shared libraries and scripts.
    other_inputs: Fingerprint,
    /// The symbols of the shared libraries other than the C library, into which we cannot see.
    opaque_symbols: HashSet<SymbolName>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct SectionId {
    object: u32,
    section: u32,
}

struct DefinedAt {
    section: SectionId,
    offset: u64,
    is_global: bool,
}

/// A static or thread-local variable, through which one case could pass data to another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variable(SectionId);

/// What some code can reach.
#[derive(Default)]
pub struct Reach {
    /// A digest of all that code and data.
    pub code: Fingerprint,
    pub variables: Vec<Variable>,
    pub may_open_files: bool,
    pub may_ask_about_paths: bool,
    /// Whether it may start a thread or a process, which may go on after it has returned.
    pub may_start_helpers: bool,
    pub may_change_the_process: bool,
}

/// A program, divided at its entries.
pub struct Parts {
    /// What `main` and the runtime reach without passing through an entry.
    pub shared: Reach,
    pub by_entry: HashMap<Entry, Reach>,
}

/// A [`Reach`], and the sections in it.
struct Walk {
    reach: Reach,
    sections: Vec<SectionId>,
}

/// Whether a walk goes on into a section.
enum Boundary {
    None,
    /// Its code is in another part, and nothing about it goes into this one.
    Entry,
    /// Its code is in the shared part. This part notes only which function it calls.
    Runtime,
}

impl LinkedProgram {
    pub fn read(program: &Path, side: &Side, cache: &mut ObjectCache) -> Result<Self> {
        let inputs = link_inputs(program)?;
        cache.add(&inputs, side)?;
        let mut objects = Vec::new();
        let mut other_inputs = Vec::new();
        let mut opaque_symbols = HashSet::new();
        for path in &inputs {
            let input = cache.get(path);
            objects.extend_from_slice(&input.objects);
            opaque_symbols.extend(&input.opaque_symbols);
            if input.objects.is_empty() {
                other_inputs.push(side.fingerprint_of_input(path));
            }
        }

        let mut definitions = HashMap::<SymbolName, Vec<DefinedAt>>::new();
        for (object, file) in (0..).zip(&objects) {
            for definition in &file.definitions {
                let section = definition.section as u32;
                definitions
                    .entry(definition.name)
                    .or_default()
                    .push(DefinedAt {
                        section: SectionId { object, section },
                        offset: definition.offset,
                        is_global: definition.is_global,
                    });
            }
        }
        let ExecutableSymbols { symbols, origin } = ExecutableSymbols::read(program)?;
        Ok(Self {
            objects,
            definitions,
            symbols,
            origin,
            other_inputs: Fingerprint::of(other_inputs),
            opaque_symbols,
        })
    }

    /// Divides the program at the entries in `levels`, of which the outermost come first.
    ///
    /// Code refers to the entries that it calls, and would so reach all that they do. A part
    /// therefore ends at the entries of deeper levels. The shared part ends at all of them.
    pub fn divide(&self, levels: &[Vec<Entry>]) -> Result<Parts> {
        let mut by_entry = HashMap::new();
        let mut reached = HashSet::new();
        let mut deeper_entries = HashSet::new();
        for level in levels.iter().rev() {
            let distinct: HashSet<Entry> = level.iter().copied().collect();
            let walk_from = |entry: Entry| {
                let roots = self.sections_at(entry)?;
                let walk = self.walk(&roots, |id| self.boundary(id, &deeper_entries));
                Ok((entry, roots, walk))
            };
            let walks: Vec<_> = distinct
                .into_par_iter()
                .map(walk_from)
                .collect::<Result<_>>()?;
            for (entry, roots, walk) in walks {
                deeper_entries.extend(roots);
                reached.extend(walk.sections);
                let earlier = by_entry.insert(entry, walk.reach);
                ensure!(earlier.is_none(), "two of its entries are the same code");
            }
        }
        let shared = self.shared_part(&deeper_entries, reached);
        Ok(Parts { shared, by_entry })
    }

    /// `reached` has the sections that the entries reach.
    fn shared_part(&self, entries: &HashSet<SectionId>, mut reached: HashSet<SectionId>) -> Reach {
        let mut roots: Vec<SectionId> = self.sections_named(SymbolName::of(b"main")).collect();
        let every_section = self.every_section();
        roots.extend(every_section.filter(|&id| self.section(id).kind == Kind::AlwaysUsed));
        let start_up = self.walk(&roots, |id| self.boundary(id, entries));
        reached.extend(start_up.sections);

        let mut linked: Vec<SectionId> = self
            .symbols
            .iter()
            .flat_map(|&(_, name)| self.sections_named(name))
            .collect();
        linked.sort();
        linked.dedup();
        let only_at_entries = |id| match entries.contains(&id) {
            true => Boundary::Entry,
            false => Boundary::None,
        };
        let mut runtime_functions = linked.clone();
        runtime_functions.retain(|&id| self.section(id).kind.is_of_the_runtime());
        let runtime = self.walk(&runtime_functions, only_at_entries);
        reached.extend(runtime.sections);

        // Code that changes the allocator's variables, such as its options, affects every case.
        let mut allocator_functions = runtime_functions;
        allocator_functions.retain(|&id| self.section(id).kind == Kind::AllocatorFunction);
        let allocator = self.walk(&allocator_functions, |id| self.boundary(id, entries));

        // The linker has kept these for a reason that we cannot see: they may be exported, or stand
        // in for another symbol. So any case may run them.
        let mut unexplained = linked;
        unexplained.retain(|id| !reached.contains(id));
        let rest = self.walk(&unexplained, only_at_entries);

        let code = [start_up.reach.code, runtime.reach.code, rest.reach.code];
        Reach {
            code: Fingerprint::of((code, self.other_inputs)),
            variables: [start_up.reach.variables, allocator.reach.variables].concat(),
            ..start_up.reach
        }
    }

    fn boundary(&self, id: SectionId, entries: &HashSet<SectionId>) -> Boundary {
        if entries.contains(&id) {
            Boundary::Entry
        } else if self.section(id).kind.is_of_the_runtime() {
            Boundary::Runtime
        } else {
            Boundary::None
        }
    }

    /// Follows every reference from `roots`.
    ///
    /// Sections are numbered in the order in which they are found, and a reference is digested as
    /// that number. So the digest holds the shape of the code, and none of its names or addresses.
    fn walk(&self, roots: &[SectionId], boundary: impl Fn(SectionId) -> Boundary) -> Walk {
        let mut hasher = DefaultHasher::new();
        let mut found = FoundSections::default();
        let mut reach = Reach::default();
        let mut names = HashSet::new();
        for &root in roots {
            found.number_of(root);
        }
        while let Some(id) = found.next_to_read() {
            let section = self.section(id);
            section.content.hash(&mut hasher);
            if section.kind == Kind::Variable {
                reach.variables.push(Variable(id));
            }
            let mut follow = |target: SectionId, offset: u64| match boundary(target) {
                Boundary::None => (offset, found.number_of(target)).hash(&mut hasher),
                Boundary::Entry => "an entry".hash(&mut hasher),
                Boundary::Runtime => self.section(target).content.hash(&mut hasher),
            };
            let mut from_shared_libraries = Vec::new();
            for (position, &reference) in section.references.iter().enumerate() {
                match reference {
                    Reference::Section(index) => {
                        let section = index as u32;
                        follow(SectionId { section, ..id }, 0);
                    }
                    Reference::Symbol(name) => {
                        names.insert(name);
                        let mut definitions = self.global_definitions(name).peekable();
                        if definitions.peek().is_none() {
                            from_shared_libraries.push((position, name));
                        }
                        for definition in definitions {
                            follow(definition.section, definition.offset);
                        }
                    }
                }
            }
            // What no object file defines comes from a shared library.
            from_shared_libraries.hash(&mut hasher);
        }

        let calls = |name: &&str| names.contains(&SymbolName::of(name.as_bytes()));
        let calls_any = |functions: &[&str]| functions.iter().any(calls);
        let starts_a_program = calls_any(runtime::STARTS_A_PROGRAM);
        let is_opaque = !names.is_disjoint(&self.opaque_symbols);
        reach.may_open_files = is_opaque || starts_a_program || calls_any(runtime::OPENS_A_FILE);
        reach.may_ask_about_paths = calls_any(runtime::ASKS_ABOUT_A_PATH);
        reach.may_start_helpers =
            is_opaque || starts_a_program || calls_any(runtime::STARTS_A_THREAD);
        // Starting a program calls `chdir` too, but in the child.
        let changes_folder = calls(&"chdir") && !starts_a_program;
        reach.may_change_the_process = changes_folder || calls_any(runtime::CHANGES_THE_PROCESS);
        reach.code = hasher.into();
        Walk {
            reach,
            sections: found.in_order,
        }
    }

    fn section(&self, id: SectionId) -> &Section {
        &self.objects[id.object as usize].sections[id.section as usize]
    }

    fn every_section(&self) -> impl Iterator<Item = SectionId> {
        (0..).zip(&self.objects).flat_map(|(object, file)| {
            (0..file.sections.len() as u32).map(move |section| SectionId { object, section })
        })
    }

    fn definitions_of(&self, name: SymbolName) -> impl Iterator<Item = &DefinedAt> {
        self.definitions.get(&name).into_iter().flatten()
    }

    fn global_definitions(&self, name: SymbolName) -> impl Iterator<Item = &DefinedAt> {
        self.definitions_of(name)
            .filter(|definition| definition.is_global)
    }

    fn sections_named(&self, name: SymbolName) -> impl Iterator<Item = SectionId> {
        self.definitions_of(name)
            .map(|definition| definition.section)
    }

    /// The section that holds the function at `entry`. The function may have several names.
    fn sections_at(&self, entry: Entry) -> Result<Vec<SectionId>> {
        let address = self.origin.wrapping_add_signed(entry.0);
        let first = self.symbols.partition_point(|&(start, _)| start < address);
        let mut sections: Vec<SectionId> = self.symbols[first..]
            .iter()
            .take_while(|&&(start, _)| start == address)
            .flat_map(|&(_, name)| self.sections_named(name))
            .collect();
        sections.sort();
        sections.dedup();
        ensure!(!sections.is_empty(), "a part of its code has no symbol");
        Ok(sections)
    }
}

/// The sections that a walk has come upon.
#[derive(Default)]
struct FoundSections {
    in_order: Vec<SectionId>,
    numbers: HashMap<SectionId, usize>,
    read: usize,
}

impl FoundSections {
    /// Adds the section if it is new.
    fn number_of(&mut self, id: SectionId) -> usize {
        *self.numbers.entry(id).or_insert_with(|| {
            self.in_order.push(id);
            self.in_order.len() - 1
        })
    }

    fn next_to_read(&mut self) -> Option<SectionId> {
        let id = *self.in_order.get(self.read)?;
        self.read += 1;
        Some(id)
    }
}

struct ExecutableSymbols {
    symbols: Vec<(u64, SymbolName)>,
    origin: u64,
}

impl ExecutableSymbols {
    fn read(program: &Path) -> Result<Self> {
        let file = ReadCache::new(File::open(program)?);
        let elf = ElfFile64::<Endianness, _>::parse(&file)?;
        // The cache refuses a single name of over 4,096 bytes, so all the names are read at once.
        let names = match elf.section_by_name(".strtab") {
            Some(section) => section.data()?,
            None => &[],
        };
        let names = StringTable::new(names, 0, names.len() as u64);
        let mut symbols = Vec::new();
        let mut origins = Vec::new();
        for symbol in elf.symbols() {
            if symbol.is_undefined() || !names_code_or_data(&symbol) {
                continue;
            }
            let name = symbol.elf_symbol().name(elf.endian(), names)?;
            symbols.push((symbol.address(), SymbolName::of(name)));
            if String::from_utf8_lossy(name).contains(ORIGIN_NAME) {
                origins.push(symbol.address());
            }
        }
        ensure!(origins.len() == 1, "its symbols have been stripped");
        symbols.sort_by_key(|&(address, _)| address);
        Ok(Self {
            symbols,
            origin: origins[0],
        })
    }
}
