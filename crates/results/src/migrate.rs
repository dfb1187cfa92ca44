//! Brings a `results.json` of format 1 up to date.
//!
//! Its notes on Unity are left behind: they stated as fact what was never measured.

use anyhow::Result;

use crate::{Checksum, FORMAT, Results, RunId, Settings};

pub(super) fn from_format_1(json: &str) -> Result<Results> {
    let mut results = Results {
        format: FORMAT,
        ..serde_json::from_str(json)?
    };
    let identity = format!("{} {:?}", results.started, results.build.revision);
    results.run = RunId::from(Checksum::of_bytes(identity.as_bytes()));
    if let Some(text) = &mut results.settings.scenario {
        *text = Settings::without_comments(text)?;
        results.notes.extend(text.contains("capacity").then(|| {
            "These results saw only a few seconds of play, which may miss dropped shots. Run the scenario again.".into()
        }));
    }
    // A filtered report kept the settings of the whole run.
    results.missing = results.lacking().unwrap_or_default();
    if let [first, ..] = &results.missing[..] {
        let count = results.missing.len();
        results.notes.push(format!(
            "These results lack {count} of their run's cases, such as {first}."
        ));
    }
    results.keep(|_| true);
    Ok(results)
}
