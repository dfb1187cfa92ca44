//! The words that messages use for what was measured.

/// What the reader calls a case, and one run of its code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    pub case: &'static str,
    /// Figures are given per one of these.
    pub iteration: &'static str,
}

impl Terms {
    /// criterion's own words.
    pub const OF_BENCHMARKS: Self = Self {
        case: "benchmark",
        iteration: "iteration",
    };

    /// "1 benchmark", or "3 benchmarks".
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
