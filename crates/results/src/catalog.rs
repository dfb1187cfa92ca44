//! What a suite holds, as plain data.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::analysis::{C_ALLOCATIONS, Metric};
use crate::{CaseId, ComparisonId, Runtime, Size, SizeName, Terms, game};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    pub families: Vec<FamilyInfo>,
    /// The project whose criterion benches these are. A game suite has none.
    #[serde(default)]
    pub benches_of: Option<String>,
    /// The runtimes that were asked for, other than Rust.
    #[serde(default)]
    pub runtimes: Vec<RuntimeInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuntimeInfo {
    pub runtime: Runtime,
    /// Its version and its collector.
    pub about: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FamilyInfo {
    pub name: String,
    /// The problem that its variants solve.
    pub about: String,
    /// The first is the reference. A variant's place here gives it its colour and marker.
    pub variants: Vec<VariantInfo>,
    pub workloads: Vec<WorkloadInfo>,
    #[serde(flatten)]
    pub game: game::FamilyFacts,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VariantInfo {
    pub name: String,
    /// How it works, in a sentence.
    pub mechanism: String,
    /// Variants of one group share a chart.
    pub group: Option<String>,
    pub source: Option<Source>,
    /// It comes with patternbench.
    #[serde(default)]
    pub builtin: bool,
    #[serde(flatten)]
    pub game: game::VariantFacts,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// From the root of its package.
    pub path: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkloadInfo {
    pub name: String,
    pub question: String,
    /// The mechanism behind the result. It never says who won.
    pub why: Option<String>,
    /// What size counts, to follow a number: "live bullets".
    pub size_unit: String,
    /// What the workload counts, in the singular: "shot".
    pub operation: String,
    pub sizes: Vec<SizeName>,
    pub allowed: SizeRule,
    pub variants: Vec<String>,
    /// Whether a run with no filter takes it.
    pub core: bool,
    /// The numbers that shape the script. Results compare only where these are equal.
    pub parameters: BTreeMap<String, f64>,
    /// Its variants need not do the same job, so they are ranked only on request.
    #[serde(default)]
    pub has_no_rivals: bool,
    /// The sizes at which a variant does not exist.
    #[serde(default)]
    pub absent: Vec<(String, SizeName)>,
    #[serde(flatten)]
    pub game: game::WorkloadFacts,
}

impl Source {
    /// The file's name without its ending, which in C# is the name of its class.
    pub fn stem(&self) -> &str {
        let name = self.path.rsplit(['/', '\\']).next().unwrap_or_default();
        name.split('.').next().unwrap_or_default()
    }
}

/// The sizes that a workload can be made at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SizeRule {
    UpTo(Size),
    OneOf(Vec<Size>),
}

impl Default for SizeRule {
    fn default() -> Self {
        Self::UpTo(Self::LARGEST)
    }
}

impl SizeRule {
    /// No workload goes past this.
    pub const LARGEST: Size = Size(2_000_000);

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

impl Catalog {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a catalog holds only plain data")
    }

    /// Whether it lists a project's own benchmarks, and not a game suite.
    pub fn is_of_benchmarks(&self) -> bool {
        self.benches_of.is_some()
    }

    pub fn terms(&self) -> Terms {
        if self.is_of_benchmarks() {
            Terms::OF_BENCHMARKS
        } else {
            game::TERMS
        }
    }

    /// Why none of its cases can have `metric`, if that is so.
    pub fn why_it_lacks(&self, metric: &Metric) -> Option<&'static str> {
        if self.is_of_benchmarks() {
            metric
                .needs_setup
                .then_some("a criterion bench's setup is not measured")
        } else {
            (metric == C_ALLOCATIONS).then_some("a suite's C allocations are not counted")
        }
    }

    pub fn family(&self, name: &str) -> Option<&FamilyInfo> {
        self.families.iter().find(|family| family.name == name)
    }

    pub fn workloads(&self) -> impl Iterator<Item = (&FamilyInfo, &WorkloadInfo)> {
        self.families
            .iter()
            .flat_map(|family| family.workloads.iter().map(move |w| (family, w)))
    }

    pub fn workload(&self, id: &CaseId) -> Option<&WorkloadInfo> {
        self.family(&id.family)?.workload(&id.workload)
    }

    pub fn variant(&self, id: &CaseId) -> Option<&VariantInfo> {
        self.family(&id.family)?.variant(&id.variant)
    }

    /// Whether the suite has this case, at one of its workload's own sizes.
    pub fn lists(&self, id: &CaseId) -> bool {
        self.workload(id)
            .is_some_and(|w| w.variants.contains(&id.variant) && w.sizes.contains(&id.size))
            && self.has(id)
    }

    /// Whether a variant of a workload exists at this size and in this runtime.
    pub fn has(&self, id: &CaseId) -> bool {
        let is_absent = |w: &WorkloadInfo| {
            w.absent
                .iter()
                .any(|(variant, size)| (variant, size) == (&id.variant, &id.size))
        };
        !self.workload(id).is_some_and(is_absent) && (id.runtime.is_rust() || self.has_twin(id))
    }

    /// Every case of a comparison, the reference first.
    pub fn rivals(&self, comparison: &ComparisonId) -> Vec<CaseId> {
        let workload = self
            .workload(&comparison.case(""))
            .filter(|it| !it.has_no_rivals);
        let all = workload
            .iter()
            .flat_map(|w| &w.variants)
            .map(|name| comparison.case(name));
        all.filter(|id| self.has(id)).collect()
    }

    /// `chosen` and the reference of each of their comparisons, in the order of `among`.
    pub fn with_references(&self, among: &[CaseId], chosen: &[CaseId]) -> Vec<CaseId> {
        let references = ComparisonId::all_of(chosen);
        let references = references
            .iter()
            .filter_map(|id| self.rivals(id).into_iter().next());
        let wanted: HashSet<CaseId> = references.chain(chosen.iter().cloned()).collect();
        among
            .iter()
            .filter(|id| wanted.contains(id))
            .cloned()
            .collect()
    }
}

impl FamilyInfo {
    pub fn workload(&self, name: &str) -> Option<&WorkloadInfo> {
        self.workloads.iter().find(|workload| workload.name == name)
    }

    pub fn variant(&self, name: &str) -> Option<&VariantInfo> {
        self.variants.iter().find(|variant| variant.name == name)
    }

    pub fn group_of(&self, variant: &str) -> Option<&str> {
        self.variant(variant)?.group.as_deref()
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

    /// The variant that the others are measured against.
    pub fn reference(&self) -> &str {
        self.variants.first().map_or("", String::as_str)
    }
}
