use std::fmt;
use std::str::FromStr;

use anyhow::bail;
use serde::{Deserialize, Serialize};

use crate::Size;

/// One thing measured, written `family/workload/variant/size`, and then `@runtime` unless that is
/// Rust. A part that a case does not have is empty, and is left out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CaseId {
    pub family: String,
    pub workload: String,
    pub variant: String,
    pub size: SizeName,
    #[serde(default, skip_serializing_if = "Runtime::is_rust")]
    pub runtime: Runtime,
}

/// The variants of one workload at one size, in one runtime.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComparisonId(CaseId);

/// A size as an id gives it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum SizeName {
    Count(Size),
    Label(String),
}

/// What runs a case's code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Runtime(pub String);

impl CaseId {
    pub fn comparison(&self) -> ComparisonId {
        ComparisonId(self.with_variant(""))
    }

    pub fn with_variant(&self, variant: &str) -> Self {
        Self {
            variant: variant.into(),
            ..self.clone()
        }
    }

    pub fn is_in(&self, ComparisonId(other): &ComparisonId) -> bool {
        (&self.size, &self.workload, &self.family, &self.runtime)
            == (&other.size, &other.workload, &other.family, &other.runtime)
    }

    pub fn segments(&self) -> Vec<String> {
        let all = [
            self.family.clone(),
            self.workload.clone(),
            self.variant.clone(),
            self.size.to_string(),
        ];
        all.into_iter().filter(|part| !part.is_empty()).collect()
    }

    /// The id without its runtime.
    pub fn name(&self) -> String {
        self.segments().join("/")
    }
}

impl ComparisonId {
    pub fn case(&self, variant: &str) -> CaseId {
        self.0.with_variant(variant)
    }

    /// The comparisons that `ids` belong to, each once, in order of first appearance.
    pub fn all_of<'a>(ids: impl IntoIterator<Item = &'a CaseId>) -> Vec<Self> {
        let mut seen = std::collections::HashSet::new();
        ids.into_iter()
            .map(CaseId::comparison)
            .filter(|id| seen.insert(id.clone()))
            .collect()
    }
}

impl SizeName {
    pub fn count(&self) -> Option<Size> {
        if let Self::Count(size) = self {
            Some(*size)
        } else {
            None
        }
    }

    /// Its place on an axis. A label has none.
    pub fn place(&self) -> Option<f64> {
        self.count().map(|size| size.0 as f64)
    }
}

impl From<Size> for SizeName {
    fn from(size: Size) -> Self {
        Self::Count(size)
    }
}

impl From<&str> for SizeName {
    fn from(text: &str) -> Self {
        let count = text
            .parse()
            .ok()
            .filter(|count: &u64| *count > 0 && count.to_string() == text);
        count.map_or_else(|| Self::Label(text.into()), |count| Size(count).into())
    }
}

impl Runtime {
    pub const RUST: &str = "rust";
    /// Those of C#, in the order in which they are listed.
    pub const CSHARP: [&str; 3] = ["mono-boehm", "mono", "dotnet"];

    pub fn has_boehms_collector(&self) -> bool {
        self.0 == Self::CSHARP[0]
    }

    pub fn is_rust(&self) -> bool {
        self.0 == Self::RUST
    }
}

impl Default for Runtime {
    fn default() -> Self {
        Self(Self::RUST.into())
    }
}

impl FromStr for CaseId {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (name, runtime) = text.split_once('@').unwrap_or((text, Runtime::RUST));
        let [family, workload, variant, size] = name.split('/').collect::<Vec<_>>()[..] else {
            bail!("{text} is not a case id");
        };
        let runtime = Runtime(runtime.into());
        Ok(Self {
            family: family.into(),
            workload: workload.into(),
            variant: variant.into(),
            size: size.into(),
            runtime,
        })
    }
}

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&if self.runtime.is_rust() {
            self.name()
        } else {
            format!("{}@{}", self.name(), self.runtime.0)
        })
    }
}

impl fmt::Display for SizeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(size) => size.fmt(f),
            Self::Label(label) => label.fmt(f),
        }
    }
}
