//! Reads an ELF object file as the linker sees it: sections that refer to each other.
//!
//! The compiler gives each function, constant and variable a section of its own. In an object file
//! the addresses are not yet filled in, so a section's bytes do not depend on where anything lies.

use std::hash::{DefaultHasher, Hash};

use anyhow::{Context, Result, bail, ensure};
use object::elf::{SHF_ALLOC, SHF_EXECINSTR, SHF_MERGE, SHF_STRINGS, SHF_WRITE, SectionFlags};
use object::read::elf::{ElfFile64, ElfSection64, ElfSymbol64, SectionHeader};
use object::{
    Endianness, Object, ObjectSection, ObjectSymbol, Relocation, RelocationTarget, SymbolKind,
};
use patternbench_probe::entry::REPORT_TEXT_NAME;

use super::files::Side;
use super::{Fingerprint, runtime};

/// How the names of the sections begin that take effect only if something refers to them. Any other
/// takes effect by being there, as a list of constructors does.
const USED_BY_REFERENCE: [&str; 11] = [
    ".text",
    ".ltext",
    ".rodata",
    ".lrodata",
    ".data",
    ".ldata",
    ".bss",
    ".lbss",
    ".tdata",
    ".tbss",
    ".gcc_except_table",
];
/// How the names of the sections begin that only describe the code.
const DESCRIPTIONS: [&str; 3] = [".eh_frame", ".sframe", ".note"];

/// A panic's `Location` is a pointer to the name of a file, that name's length, a line and a column.
const LOCATION_SIZE: usize = 24;
const LOCATION_LINE: usize = 16;
const LOCATION_COLUMN: usize = 20;

pub struct ObjectFile {
    /// By the section's index. Those that are no part of the running program are empty.
    pub sections: Vec<Section>,
    pub definitions: Vec<Definition>,
}

/// A function, a constant or a variable.
#[derive(Default)]
pub struct Section {
    /// A digest of its bytes, and of where in them each reference is.
    pub content: Fingerprint,
    pub references: Vec<Reference>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// Code, a constant, or a variable that carries nothing from one case to another.
    #[default]
    Plain,
    Variable,
    /// See [`runtime`].
    RuntimeFunction,
    /// A function of the runtime that leads to the global allocator.
    AllocatorFunction,
    /// It takes effect even if nothing refers to it.
    AlwaysUsed,
}

impl Kind {
    pub fn is_of_the_runtime(self) -> bool {
        matches!(self, Self::RuntimeFunction | Self::AllocatorFunction)
    }
}

#[derive(Clone, Copy)]
pub enum Reference {
    /// To the section with this index in the same file.
    Section(usize),
    /// To whatever the linker finds under this name.
    Symbol(SymbolName),
}

/// The digest of a symbol's name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SymbolName(Fingerprint);

impl SymbolName {
    pub fn of(name: &[u8]) -> Self {
        Self(Fingerprint::of(name))
    }
}

/// A symbol that the file defines.
pub struct Definition {
    pub name: SymbolName,
    pub section: usize,
    /// Where in its section it is.
    pub offset: u64,
    /// Whether other files can refer to it.
    pub is_global: bool,
}

impl ObjectFile {
    pub fn parse(bytes: &[u8], side: &Side) -> Result<Self> {
        let elf = ElfFile64::<Endianness>::parse(bytes)?;
        let mut sections = Vec::new();
        sections.resize_with(elf.elf_section_table().len(), Section::default);
        for section in elf.sections() {
            let name = section.name()?;
            let is_description = DESCRIPTIONS.iter().any(|start| name.starts_with(start));
            if has_flag(&section, SHF_ALLOC) && !is_description {
                sections[section.index().0] = read_section(&elf, &section, side)?;
            }
        }

        let mut definitions = Vec::new();
        for symbol in elf.symbols() {
            ensure!(!symbol.is_common(), "it has a common symbol");
            if let Some(index) = symbol.section_index()
                && (symbol.is_global() || names_code_or_data(&symbol))
            {
                definitions.push(Definition {
                    name: SymbolName::of(symbol.name_bytes()?),
                    section: index.0,
                    offset: symbol.address(),
                    is_global: symbol.is_global(),
                });
                if let Some(section) = sections.get_mut(index.0) {
                    section.note_name(symbol.name()?);
                }
            }
        }
        Ok(Self {
            sections,
            definitions,
        })
    }
}

impl Section {
    fn note_name(&mut self, mangled_name: &str) {
        if mangled_name.contains(REPORT_TEXT_NAME) {
            *self = Self::default();
        }
        if self.kind != Kind::Variable {
            return;
        }
        let name = format!("{:#}", rustc_demangle::demangle(mangled_name));
        if runtime::carries_no_state(&name) {
            self.kind = Kind::Plain;
        }
        // Two variables that start with the same value are still not the same.
        self.content = Fingerprint::of((self.content, name));
    }
}

/// Whether it is the symbol of a function, a constant or a variable, and not a mere label.
pub fn names_code_or_data<'data>(symbol: &impl ObjectSymbol<'data>) -> bool {
    matches!(
        symbol.kind(),
        SymbolKind::Text | SymbolKind::Data | SymbolKind::Tls
    )
}

fn read_section(elf: &ElfFile64, section: &ElfSection64, side: &Side) -> Result<Section> {
    let mut hasher = DefaultHasher::new();
    let mut references = Vec::new();
    for (offset, relocation) in section.relocations() {
        ensure!(!relocation.has_implicit_addend(), "it has no addends");
        (offset, relocation.flags()).hash(&mut hasher);
        match Target::of(elf, &relocation)? {
            Target::Pooled { bytes, addend } => (side.neutral(bytes), addend).hash(&mut hasher),
            Target::InThisFile { section, offset } => {
                offset.hash(&mut hasher);
                references.push(Reference::Section(section.index().0));
            }
            Target::Named { name, addend } => {
                addend.hash(&mut hasher);
                references.push(Reference::Symbol(name));
            }
            Target::Number(number) => number.hash(&mut hasher),
        }
    }

    let mut bytes = section.data()?;
    if is_a_location(elf, section)? {
        bytes = &bytes[..LOCATION_LINE];
    }
    (section.size(), section.align(), side.neutral(bytes)).hash(&mut hasher);
    Ok(Section {
        content: hasher.into(),
        references,
        kind: kind_of(section)?,
    })
}

fn kind_of(section: &ElfSection64) -> Result<Kind> {
    let name = section.name()?;
    // Only the loader writes to these, to fill in addresses.
    let is_constant = name.starts_with(".data.rel.ro");
    let is_used_by_reference = USED_BY_REFERENCE
        .iter()
        .any(|start| name.starts_with(start));
    Ok(if !is_used_by_reference {
        Kind::AlwaysUsed
    } else if has_flag(section, SHF_WRITE) && !is_constant {
        Kind::Variable
    } else if has_flag(section, SHF_EXECINSTR) && runtime::is_runtime_function(name) {
        Kind::RuntimeFunction
    } else if has_flag(section, SHF_EXECINSTR) && runtime::is_allocator_function(name) {
        Kind::AllocatorFunction
    } else {
        Kind::Plain
    })
}

/// Whether this is the place in the source that a panic's message names. It changes with every edit
/// further up in its file, and has no effect until the program panics.
fn is_a_location(elf: &ElfFile64, section: &ElfSection64) -> Result<bool> {
    let bytes = section.data()?;
    if bytes.len() != LOCATION_SIZE || !section.name()?.starts_with(".data.rel.ro..L") {
        return Ok(false);
    }
    let relocations: Vec<(u64, Relocation)> = section.relocations().collect();
    let [(0, pointer)] = &relocations[..] else {
        return Ok(false);
    };
    let text = match Target::of(elf, pointer)? {
        Target::Pooled { bytes, .. } => bytes,
        Target::InThisFile { section, .. } => section.data()?,
        Target::Named { .. } | Target::Number(_) => return Ok(false),
    };
    let names_a_source_file = text.strip_suffix(b"\0").unwrap_or(text).ends_with(b".rs");
    // Columns count from 1. A zero would be the upper half of some 64-bit number.
    let has_a_column = bytes[LOCATION_COLUMN..] != [0; 4];
    Ok(names_a_source_file && has_a_column)
}

/// What a relocation refers to.
enum Target<'data, 'file> {
    /// A small constant or a string. The compiler pools those of a whole file in one section.
    Pooled {
        bytes: &'data [u8],
        addend: i64,
    },
    InThisFile {
        section: ElfSection64<'data, 'file>,
        offset: i64,
    },
    Named {
        name: SymbolName,
        addend: i64,
    },
    Number(i64),
}

impl<'data, 'file> Target<'data, 'file> {
    fn of(elf: &'file ElfFile64<'data>, relocation: &Relocation) -> Result<Self> {
        let addend = relocation.addend();
        let symbol = match relocation.target() {
            RelocationTarget::Symbol(index) => elf.symbol_by_index(index)?,
            RelocationTarget::Absolute => return Ok(Self::Number(addend)),
            _ => bail!("it has an unknown kind of relocation"),
        };
        let offset = (symbol.address() as i64).wrapping_add(addend);
        // The linker may prefer another file's definition to a weak one.
        if symbol.is_undefined() || symbol.is_weak() {
            let name = SymbolName::of(symbol.name_bytes()?);
            return Ok(Self::Named { name, addend });
        }
        let Some(index) = symbol.section_index() else {
            return Ok(Self::Number(offset));
        };
        let section = elf.section_by_index(index)?;
        if has_flag(&section, SHF_MERGE) {
            Self::in_a_pool(&section, &symbol, addend)
        } else {
            Ok(Self::InThisFile { section, offset })
        }
    }

    /// As for the linker, the symbol alone chooses the constant, unless it stands for the section.
    fn in_a_pool(
        pool: &ElfSection64<'data, '_>,
        symbol: &ElfSymbol64,
        addend: i64,
    ) -> Result<Self> {
        let (start, addend) = match symbol.kind() {
            SymbolKind::Section => (addend as usize, 0),
            _ => (symbol.address() as usize, addend),
        };
        let rest = pool.data()?.get(start..).context("it is damaged")?;
        let header = pool.elf_section_header();
        let unit = header.sh_entsize(pool.elf_file().endian()).max(1) as usize;
        let mut length = unit;
        if has_flag(pool, SHF_STRINGS) {
            let is_a_letter = |letter: &&[u8]| letter.iter().any(|&byte| byte != 0);
            length += unit * rest.chunks(unit).take_while(is_a_letter).count();
        }
        let bytes = rest.get(..length).unwrap_or(rest);
        Ok(Self::Pooled { bytes, addend })
    }
}

fn has_flag(section: &ElfSection64, flag: SectionFlags) -> bool {
    let endian = section.elf_file().endian();
    section.elf_section_header().sh_flags(endian).contains(flag)
}
