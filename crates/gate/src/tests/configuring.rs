//! Reading `gate.toml`, and edits that loosen it.

use super::*;

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let refusal = |text| format!("{:#}", Config::parse(text).unwrap_err());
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
        assert!(
            refusal(text).contains(words) && refusal(text).contains("line 2"),
            "{}",
            refusal(text)
        );
    }
    assert!(refusal("format = 2\nfuture = 1").contains("format 2"));
    let idle = Config::parse("\n[[override]]\ncases = 'pool/stedy'\ntime = '9%'").unwrap();
    let refusal = idle
        .ensure_filters_match(&[id("pool/steady/queue/10")], TERMS)
        .unwrap_err()
        .to_string();
    assert!(refusal.starts_with("line 2: no case matches `pool/stedy`"));
}

#[test]
fn loosened_limits_and_budgets_are_listed() {
    let old = Config::parse("[[budget]]\ncases = 'pool'\npeak_bytes = 9").unwrap();
    let new = Config::parse("[limits]\ntime = '50%'\nbytes = '1%'").unwrap();
    assert_eq!(
        loosened(&old, &new, &[id("pool/steady/queue/10")], TERMS),
        [
            "the budget of 9 peak heap is gone for `pool/steady/queue/10`",
            "the limit on time went from 25% to 50% for `pool/steady/queue/10`"
        ]
    );
}
