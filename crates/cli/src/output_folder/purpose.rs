//! What each command writes to its folder.

use patternbench_report::chart_stem;
use patternbench_results::CaseId;

/// What a folder is reserved for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// A report on these cases.
    Report(&'a [CaseId]),
    Gate,
    History,
    Profile,
    Paper,
}

impl Purpose<'_> {
    /// What the folder was last used for, judged by the files that `was_written` there.
    pub(super) fn of_earlier_files(was_written: impl Fn(&str) -> bool) -> Self {
        let known = [Self::Gate, Self::History, Self::Profile, Self::Paper];
        let is_it = |purpose: &Self| {
            purpose
                .telltale_files()
                .iter()
                .any(|name| was_written(name))
        };
        known.into_iter().find(is_it).unwrap_or(Self::Report(&[]))
    }

    /// Files that only this command writes. It always writes the first.
    pub(super) fn telltale_files(self) -> &'static [&'static str] {
        match self {
            Self::Report(_) => &["index.html"],
            Self::Gate => &["summary.md", "junit.xml"],
            Self::History => &["history.csv"],
            Self::Profile => &["profile.txt", "callgrind.out"],
            Self::Paper => &["paper.html"],
        }
    }

    /// What a folder of this kind holds, for a message to a command that would replace it.
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Report(_) => "a report, which only another replaces",
            Self::Gate => "a gate's output, which a report never replaces",
            Self::History => "a history, which only another replaces",
            Self::Profile => "a profile, which only another replaces",
            Self::Paper => "a paper, which only another replaces",
        }
    }

    /// Whether users commit what it writes. If not, its default folder tells git to ignore it.
    pub(super) fn is_worth_committing(self) -> bool {
        matches!(self, Self::Report(_) | Self::Paper)
    }

    /// How the names of the files that it may write begin.
    pub(super) fn name_prefixes(self) -> Vec<String> {
        let fixed: &[&str] = match self {
            Self::Report(_) => &[
                "index.html",
                "report.md",
                "results.json",
                "results.csv",
                "charts/answer-",
                "charts/live-objects.",
            ],
            Self::Gate => &[
                "summary.md",
                "junit.xml",
                "before-after.",
                "results.json",
                "old-results.json",
            ],
            Self::History => &["history.", "charts/history-"],
            Self::Profile => &["profile.txt", "callgrind.out"],
            Self::Paper => &["paper.html", "paper.md", "results.json", "charts/paper-"],
        };
        let mut prefixes: Vec<String> = fixed.iter().map(ToString::to_string).collect();
        if let Self::Report(ids) = self {
            prefixes.extend(
                ids.iter()
                    .map(|id| format!("charts/{}-", chart_stem(&id.family, &id.workload))),
            );
            prefixes.dedup();
        }
        prefixes
    }
}
