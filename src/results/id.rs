use std::fmt;

use serde::{Deserialize, Serialize};

use super::Size;

/// One thing measured, written `family/workload/variant/size`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CaseId {
    pub family: String,
    pub workload: String,
    pub variant: String,
    pub size: Size,
}

/// The variants of one workload at one size, written `family/workload/*/size`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComparisonId {
    pub family: String,
    pub workload: String,
    pub size: Size,
}

impl CaseId {
    pub fn comparison(&self) -> ComparisonId {
        ComparisonId {
            family: self.family.clone(),
            workload: self.workload.clone(),
            size: self.size,
        }
    }

    pub fn is_in(&self, comparison: &ComparisonId) -> bool {
        (self.size, &self.workload, &self.family)
            == (comparison.size, &comparison.workload, &comparison.family)
    }

    pub fn segments(&self) -> [String; 4] {
        [self.family.clone(), self.workload.clone(), self.variant.clone(), self.size.to_string()]
    }
}

impl ComparisonId {
    pub fn case(&self, variant: &str) -> CaseId {
        CaseId {
            family: self.family.clone(),
            workload: self.workload.clone(),
            variant: variant.to_owned(),
            size: self.size,
        }
    }

    /// The comparisons that `ids` belong to, each once, in order of first appearance.
    pub fn all_of<'a>(ids: impl IntoIterator<Item = &'a CaseId>) -> Vec<Self> {
        let mut seen = std::collections::HashSet::new();
        ids.into_iter().map(CaseId::comparison).filter(|id| seen.insert(id.clone())).collect()
    }
}

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.segments().join("/"))
    }
}
