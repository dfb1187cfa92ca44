//! The claims and questions about game patterns that a report answers.
//!
//! Each is plain data: a sentence, and a rule that says which results decide it.

use serde::{Deserialize, Serialize};

use crate::Size;

/// The name of the metric that most claims are about.
const TIME: &str = "time";

/// A statement or a question about the variants of one family.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// The sentence that a report shows.
    pub text: String,
    /// How the results decide it.
    pub rule: Rule,
}

/// How results decide a claim. `Exceeds` tests what courses teach; the others are our questions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// The claim holds where a test's ratio is above `by`.
    Exceeds {
        /// The ratio to exceed, such as 1.5 for "much faster".
        by: f64,
        /// The ratios that decide the claim.
        tests: Vec<Contrast>,
        /// Ratios that are shown with the claim, and do not decide it.
        asides: Vec<Contrast>,
    },
    /// How much more time does each variant take than its rival?
    Costs(Vec<Contrast>),
    /// Do the best and the worst variant differ by enough to notice in a frame?
    Matters {
        /// The workload in which they are compared.
        workload: String,
        /// The size at which they are compared.
        size: Size,
    },
    /// Is the variant's worst frame worse than its rival's?
    Spikes(Contrast),
}

/// A ratio: a figure of `variant` over the same figure of `rival`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    /// The workload that both do, in the claim's family.
    pub workload: String,
    /// The variant whose figure is the numerator.
    pub variant: String,
    /// The figure that is compared.
    pub figure: Compared,
    /// The variant whose figure is the denominator.
    pub rival: String,
}

/// The figure that a [`Contrast`] compares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Compared {
    /// One of the workload's own figures, by name.
    Quantity(String),
    /// A metric that any case may have, by its key or its name.
    #[serde(untagged)]
    Metric(String),
}

impl Compared {
    /// The metric with this key or name.
    pub fn metric(key: &str) -> Self {
        Self::Metric(key.into())
    }
}

impl Claim {
    /// A sentence, and the rule that decides it.
    pub fn new(text: &str, rule: Rule) -> Self {
        Self {
            text: text.into(),
            rule,
        }
    }

    /// The ratios that decide it.
    pub fn contrasts(&self) -> &[Contrast] {
        match &self.rule {
            Rule::Exceeds { tests, .. } => tests,
            Rule::Costs(contrasts) => contrasts,
            Rule::Spikes(contrast) => std::slice::from_ref(contrast),
            Rule::Matters { .. } => &[],
        }
    }
}

impl Contrast {
    /// The `figure` of `variant` over that of `rival`, in `workload`.
    pub fn new(workload: &str, variant: &str, figure: Compared, rival: &str) -> Self {
        Self {
            workload: workload.into(),
            variant: variant.into(),
            figure,
            rival: rival.into(),
        }
    }

    /// The time of `variant` over that of `rival`, in `workload`.
    pub fn time(workload: &str, variant: &str, rival: &str) -> Self {
        Self::new(workload, variant, Compared::metric(TIME), rival)
    }

    /// Whether it compares times.
    pub fn is_of_time(&self) -> bool {
        self.figure == Compared::metric(TIME)
    }
}
