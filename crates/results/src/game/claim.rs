//! Claims and questions, as data: a sentence, and a rule over results.

use serde::{Deserialize, Serialize};

use crate::Size;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub text: String,
    pub rule: Rule,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// Something that courses teach. It holds where a test's ratio is above `by`. Asides are
    /// shown with it, and do not decide it. The other rules are questions of our own.
    Exceeds {
        by: f64,
        tests: Vec<Contrast>,
        asides: Vec<Contrast>,
    },
    /// How much more time does each variant take than its rival?
    Costs(Vec<Contrast>),
    /// Do the best and the worst variant differ by enough for a frame to notice?
    Matters { workload: String, size: Size },
    /// Is the variant's worst frame worse than its rival's?
    Spikes(Contrast),
}

/// A figure of `variant` over the same figure of `rival`, in a workload of the claim's family.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    pub workload: String,
    pub variant: String,
    pub figure: Compared,
    pub rival: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Compared {
    /// One of the workload's own figures, by name.
    Quantity(String),
    #[serde(untagged)]
    Metric(String),
}

impl Compared {
    pub fn metric(key: &str) -> Self {
        Self::Metric(key.into())
    }
}

impl Claim {
    pub fn new(text: &str, rule: Rule) -> Self {
        Self {
            text: text.into(),
            rule,
        }
    }

    /// The pairs that it compares.
    pub fn contrasts(&self) -> &[Contrast] {
        match &self.rule {
            Rule::Exceeds { tests, .. } | Rule::Costs(tests) => tests,
            Rule::Spikes(contrast) => std::slice::from_ref(contrast),
            Rule::Matters { .. } => &[],
        }
    }
}

impl Contrast {
    pub fn new(workload: &str, variant: &str, figure: Compared, rival: &str) -> Self {
        Self {
            workload: workload.into(),
            variant: variant.into(),
            figure,
            rival: rival.into(),
        }
    }

    pub fn time(workload: &str, variant: &str, rival: &str) -> Self {
        Self::new(workload, variant, Compared::metric("time"), rival)
    }

    pub fn is_of_time(&self) -> bool {
        self.figure == Compared::metric("time")
    }
}
