//! The words that messages use for what was measured. A game suite and a project's criterion
//! benches each have their own.

/// What the reader calls a case, and one run of its code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    /// The word for one thing measured, in the singular.
    pub case: &'static str,
    /// The word for one run of its code, in the singular. Figures are given per one of these.
    pub iteration: &'static str,
}

impl Terms {
    /// criterion's own words.
    pub const OF_BENCHMARKS: Self = Self {
        case: "benchmark",
        iteration: "iteration",
    };

    /// A number of cases in words: "1 benchmark", or "3 benchmarks".
    pub fn count_cases(self, count: usize) -> String {
        let ending = if count == 1 { "" } else { "s" };
        format!("{count} {}{ending}", self.case)
    }
}

impl Default for Terms {
    fn default() -> Self {
        Self::OF_BENCHMARKS
    }
}
