//! Tests of reading `gate.toml`, and of edits that loosen it.

use patternbench_results::testing::id;

use super::terms;
use crate::Config;
use crate::config::loosened;

fn refusal(text: &str) -> String {
    format!("{:#}", Config::parse(text).unwrap_err())
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    for (text, words) in [
        ("[limits]\ninstrucions = '2%'", "instrucions"),
        ("[limits]\ntime = 0.25", "percentage"),
        ("[limits]\ntime = '-1%'", "percentage"),
        ("[limits]\ntime = 'NaN%'", "percentage"),
        ("[[budget]]\npeak_bytes = nan\ncases = 'pool'", "0 or more"),
        ("\n[[budget]]\ncases = 'pool'", "amount"),
        (
            "\n[[accept]]\nchange = 'removal'\nreason = 'x'",
            "which `cases`",
        ),
    ] {
        let refusal = refusal(text);
        assert!(refusal.contains(words), "{refusal}");
        assert!(refusal.contains("line 2"), "{refusal}");
    }
}

#[test]
fn a_later_format_is_refused_before_its_unknown_keys() {
    assert!(refusal("format = 2\nfuture = 1").contains("format 2"));
}

#[test]
fn an_override_that_matches_no_case_is_refused() {
    let config = Config::parse("\n[[override]]\ncases = 'pool/stedy'\ntime = '9%'").unwrap();
    let error = config
        .ensure_filters_match(&[id("pool/steady/queue/10")], terms())
        .unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("line 2: no case matches `pool/stedy`")
    );
}

#[test]
fn loosened_limits_and_budgets_are_listed() {
    let old = Config::parse("[[budget]]\ncases = 'pool'\npeak_bytes = 9").unwrap();
    let new = Config::parse("[limits]\ntime = '50%'\nbytes = '1%'").unwrap();
    assert_eq!(
        loosened(&old, &new, &[id("pool/steady/queue/10")], terms()),
        [
            "the budget of 9 peak heap is gone for `pool/steady/queue/10`",
            "the limit on time went from 25% to 50% for `pool/steady/queue/10`"
        ]
    );
}
