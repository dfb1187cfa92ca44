//! GitHub Actions' workflow commands.

use patternbench_text::{plain, unmarked};

use super::Summary;

/// GitHub shows no more than this many errors for a step.
const MOST_SHOWN: usize = 10;

/// An error annotation on the line to blame for each regression, or else on its variant's file, and one for each problem.
pub fn annotations(summary: &Summary) -> Vec<String> {
    let mut regressions: Vec<_> = summary.regressions.iter().collect();
    // Every file gets its first annotation before any gets a second.
    let earlier = |index: usize| {
        summary.regressions[..index]
            .iter()
            .filter(|r| {
                (&r.file, &r.place)
                    == (
                        &summary.regressions[index].file,
                        &summary.regressions[index].place,
                    )
            })
            .count()
    };
    let mut index = 0..;
    regressions.sort_by_cached_key(|_| index.next().map(earlier));
    let regressions = regressions.into_iter().map(|regression| {
        let line = regression
            .place
            .as_ref()
            .map(|(file, line)| format!("file={},line={line},", property(file)));
        let file = line
            .or(regression
                .file
                .as_ref()
                .map(|file| format!("file={},", property(file))))
            .unwrap_or_default();
        let title = property(&format!("Regression in {}", regression.case));
        format!(
            "::error {file}title={title}::{}",
            message(&regression.details())
        )
    });
    let problems = (summary.problems.iter()).map(|problem| {
        format!(
            "::error title=The gate could not check this::{}",
            message(&unmarked(problem))
        )
    });
    regressions.chain(problems).take(MOST_SHOWN).collect()
}

fn message(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(&plain(text))
        .replace(':', "%3A")
        .replace(',', "%2C")
}
