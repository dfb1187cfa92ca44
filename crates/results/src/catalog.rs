//! The catalog: a description, in plain data, of every case that a program can run.
//!
//! A catalog lists families. Each family lists its variants and its workloads, and each workload
//! lists its sizes and the variants that do it.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::analysis::{C_ALLOCATIONS, Metric};
use crate::{CaseId, ComparisonId, Import, Runtime, Size, SizeName, Terms, game};

/// Everything that a game suite, or a project's criterion benches, can run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    /// The families, in the order in which reports give them.
    pub families: Vec<FamilyInfo>,
    /// The project whose criterion benches these are, or the title of an imported file. A game suite
    /// has none.
    #[serde(default)]
    pub benches_of: Option<String>,
    /// The runtimes that were asked for, other than Rust.
    #[serde(default)]
    pub runtimes: Vec<RuntimeInfo>,
    /// Where the benchmarks come from, if they were read from another tool's file or a CSV.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub import: Option<Import>,
}

/// Describes a runtime other than Rust.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuntimeInfo {
    /// Its name in an id.
    pub runtime: Runtime,
    /// Its version and its garbage collector.
    pub about: String,
}

/// Describes a family: one problem, its solutions, and the tasks on which they are compared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FamilyInfo {
    /// Its name in an id.
    pub name: String,
    /// The problem that its variants solve.
    pub about: String,
    /// The first is the reference. A variant's place here gives it its colour and marker.
    pub variants: Vec<VariantInfo>,
    /// The tasks that its variants are given.
    pub workloads: Vec<WorkloadInfo>,
    /// What only a game suite has.
    #[serde(flatten)]
    pub game: game::FamilyFacts,
}

/// Describes a variant: one solution to a family's problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VariantInfo {
    /// Its name in an id.
    pub name: String,
    /// How it works, in a sentence.
    pub mechanism: String,
    /// Variants of one group share a chart.
    pub group: Option<String>,
    /// Its code, for a report to show.
    pub source: Option<Source>,
    /// It comes with patternbench.
    #[serde(default)]
    pub builtin: bool,
    /// What only a game suite has.
    #[serde(flatten)]
    pub game: game::VariantFacts,
}

/// A file of source code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// Its path, from the root of its package.
    pub path: String,
    /// Its contents.
    pub text: String,
}

/// Describes a workload: one task that a family's variants are given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkloadInfo {
    /// Its name in an id.
    pub name: String,
    /// The question that it answers.
    pub question: String,
    /// The mechanism behind the result. It never says who won.
    pub why: Option<String>,
    /// What its size counts, to follow a number: "live bullets".
    pub size_unit: String,
    /// What one operation is, in the singular: "shot".
    pub operation: String,
    /// The sizes that it runs at, unless `--sizes` gives others.
    pub sizes: Vec<SizeName>,
    /// The sizes that it can run at.
    pub allowed: SizeRule,
    /// The names of the variants that do it. The first is the reference.
    pub variants: Vec<String>,
    /// It is in the core: a run with no filter takes it.
    pub core: bool,
    /// The numbers that shape the script. Results compare only where these are equal.
    pub parameters: BTreeMap<String, f64>,
    /// True for a criterion group or imported results, whose variants may do different jobs. A
    /// report does not rank them. The `chart` command still draws their ratios if it is asked to.
    #[serde(default, rename = "has_no_rivals")]
    pub has_no_reference: bool,
    /// The pairs of a variant's name and a size for which there is no case.
    #[serde(default)]
    pub absent: Vec<(String, SizeName)>,
    /// What only a game suite has.
    #[serde(flatten)]
    pub game: game::WorkloadFacts,
}

/// The sizes that a workload can be made at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SizeRule {
    /// Any size from 1 to this one.
    UpTo(Size),
    /// Only these sizes.
    OneOf(Vec<Size>),
}

impl Catalog {
    /// The catalog as JSON, on one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a catalog holds only plain data")
    }

    /// Otherwise it lists a user's own benchmarks, which were measured here or imported.
    pub fn is_game_suite(&self) -> bool {
        self.benches_of.is_none()
    }

    /// The words that messages use for its cases and their iterations.
    pub fn terms(&self) -> Terms {
        if self.is_game_suite() {
            game::TERMS
        } else {
            Terms::OF_BENCHMARKS
        }
    }

    /// Why none of its cases can have `metric`, if that is so.
    pub fn why_it_lacks(&self, metric: &Metric) -> Option<&'static str> {
        if self.import.is_some() {
            None
        } else if !self.is_game_suite() && metric.needs_setup {
            Some("a criterion bench's setup is not measured")
        } else if self.is_game_suite() && metric == C_ALLOCATIONS {
            Some("a suite's C allocations are not counted")
        } else {
            None
        }
    }

    /// The family with this name.
    pub fn family(&self, name: &str) -> Option<&FamilyInfo> {
        self.families.iter().find(|family| family.name == name)
    }

    /// Every workload, each with its family.
    pub fn workloads(&self) -> impl Iterator<Item = (&FamilyInfo, &WorkloadInfo)> {
        self.families.iter().flat_map(|family| {
            family
                .workloads
                .iter()
                .map(move |workload| (family, workload))
        })
    }

    /// The workload of this case.
    pub fn workload(&self, id: &CaseId) -> Option<&WorkloadInfo> {
        self.family(&id.family)?.workload(&id.workload)
    }

    /// The variant of this case.
    pub fn variant(&self, id: &CaseId) -> Option<&VariantInfo> {
        self.family(&id.family)?.variant(&id.variant)
    }

    /// Whether the suite has this case, at one of its workload's own sizes.
    pub fn lists(&self, id: &CaseId) -> bool {
        if let Some(import) = &self.import {
            return import.ids.contains(id);
        }
        let Some(workload) = self.workload(id) else {
            return false;
        };
        workload.variants.contains(&id.variant) && workload.sizes.contains(&id.size) && self.has(id)
    }

    /// Whether a variant of a workload exists at this size and in this runtime. Unlike
    /// [`lists`](Self::lists), it does not check that the catalog knows the names in `id`.
    pub fn has(&self, id: &CaseId) -> bool {
        let is_absent = self
            .workload(id)
            .is_some_and(|workload| workload.is_absent(id));
        let is_in_its_language = if id.runtime.is_rust() {
            !self.is_own(id)
        } else {
            self.has_twin(id)
        };
        !is_absent && is_in_its_language
    }

    /// Every case of a comparison, the reference first. A workload with no rivals gives none.
    pub fn rivals(&self, comparison: &ComparisonId) -> Vec<CaseId> {
        // The workload is the same whichever variant is named.
        let Some(workload) = self.workload(&comparison.case("")) else {
            return Vec::new();
        };
        if workload.has_no_reference {
            return Vec::new();
        }
        let ids = workload
            .variants
            .iter()
            .map(|variant| comparison.case(variant));
        ids.filter(|id| self.has(id)).collect()
    }

    /// `chosen` and the reference of each of their comparisons, in the order of `among`.
    pub fn with_references(&self, among: &[CaseId], chosen: &[CaseId]) -> Vec<CaseId> {
        let mut wanted: HashSet<CaseId> = chosen.iter().cloned().collect();
        for comparison in ComparisonId::all_of(chosen) {
            if let Some(reference) = self.rivals(&comparison).first() {
                wanted.insert(reference.clone());
            }
        }
        among
            .iter()
            .filter(|id| wanted.contains(id))
            .cloned()
            .collect()
    }
}

impl FamilyInfo {
    /// Its workload with this name.
    pub fn workload(&self, name: &str) -> Option<&WorkloadInfo> {
        self.workloads.iter().find(|workload| workload.name == name)
    }

    /// Its variant with this name.
    pub fn variant(&self, name: &str) -> Option<&VariantInfo> {
        self.variants.iter().find(|variant| variant.name == name)
    }

    /// The group that this variant is in, if any.
    pub fn group_of(&self, variant: &str) -> Option<&str> {
        self.variant(variant)?.group.as_deref()
    }
}

impl Source {
    /// The file's name without its extension, which in C# is the name of its class.
    pub fn stem(&self) -> &str {
        let name = self.path.rsplit(['/', '\\']).next().unwrap_or_default();
        name.split('.').next().unwrap_or_default()
    }
}

impl WorkloadInfo {
    /// A workload with no variant and no size yet.
    pub fn new(name: &str, question: &str) -> Self {
        Self {
            name: name.into(),
            question: question.into(),
            size_unit: "items".into(),
            operation: "operation".into(),
            core: true,
            ..Self::default()
        }
    }

    /// The name of its first variant. That is its reference, unless it `has_no_reference`.
    pub fn first_variant(&self) -> &str {
        self.variants.first().map_or("", String::as_str)
    }

    fn is_absent(&self, id: &CaseId) -> bool {
        self.absent
            .iter()
            .any(|(variant, size)| *variant == id.variant && *size == id.size)
    }
}

impl SizeRule {
    /// No workload of a game suite goes past this.
    pub const LARGEST: Size = Size(2_000_000);

    /// Whether the workload can be made at this size. A label is always allowed.
    pub fn allows(&self, size: &SizeName) -> bool {
        let Some(size) = size.count() else {
            return true;
        };
        match self {
            Self::UpTo(largest) => (Size(1)..=*largest).contains(&size),
            Self::OneOf(sizes) => sizes.contains(&size),
        }
    }
}

impl Default for SizeRule {
    fn default() -> Self {
        Self::UpTo(Self::LARGEST)
    }
}

impl fmt::Display for SizeRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UpTo(largest) => write!(f, "from 1 to {largest}"),
            Self::OneOf(sizes) => {
                let sizes: Vec<String> = sizes.iter().map(Size::to_string).collect();
                write!(f, "one of {}", sizes.join(", "))
            }
        }
    }
}
