//! Brings a `results.json` of format 1 up to date.

use anyhow::Result;
use serde_json::Value;

use super::{FORMAT, Results};

pub(super) fn from_format_1(json: &str) -> Result<Results> {
    let mut file: Value = serde_json::from_str(json)?;
    let started = file["started"].as_str().unwrap_or_default();
    let digits: String = started.chars().filter(char::is_ascii_digit).collect();
    file["run"] = digits.parse::<u64>().unwrap_or(0).into();
    file["format"] = FORMAT.into();
    for family in items(file.pointer_mut("/catalog/families")) {
        for list in ["workloads", "claims"] {
            for item in items(family.get_mut(list)) {
                // It was `{"partly": TEXT}`, or the same with `yes` or `no`.
                let text = item["carry"].as_object().and_then(|it| it.values().next().cloned());
                text.into_iter().for_each(|text| item["in_unity"] = text);
            }
        }
    }
    let mut results: Results = serde_json::from_value(file)?;
    // A filtered report kept the settings of the whole run.
    results.missing = results.lacking().unwrap_or_default();
    if let [first, ..] = &results.missing[..] {
        let count = results.missing.len();
        results
            .notes
            .push(format!("These results lack {count} of their run's cases, such as {first}."));
    }
    results.keep(|_| true);
    Ok(results)
}

fn items(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}
