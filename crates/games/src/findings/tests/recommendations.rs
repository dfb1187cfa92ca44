//! Checks the sentence of a recommendation against the rounds of the cases that it is about.

use std::collections::BTreeSet;

use patternbench_results::analysis::{Comparison, Estimate, Sweep, Verdict, ratio};

use super::subject::{stated_size, value};
use crate::analysis::garbage;
use crate::findings::recommendation::Recommendation;
use crate::findings::{Finding, Value};

pub fn check(recommendation: &Recommendation, messages_seen: &mut BTreeSet<&'static str>) {
    let Some(sentence) = &recommendation.sentence else {
        return;
    };
    println!("{sentence:?}");
    messages_seen.extend(
        with_its_clauses(sentence)
            .iter()
            .map(|clause| clause.message),
    );
    if sentence.message.starts_with("pair-") {
        check_pair(recommendation, sentence);
    } else if sentence.message != "choose-any" {
        check_choice(recommendation, sentence);
    }
}

fn with_its_clauses(finding: &Finding) -> Vec<&Finding> {
    let mut all = vec![finding];
    for (_, value) in &finding.values {
        if let Value::Clauses(clauses) = value {
            all.extend(clauses.iter().flat_map(with_its_clauses));
        }
    }
    all
}

fn clause<'a>(finding: &'a Finding, prefix: &str) -> Option<&'a Finding> {
    let mut clauses = with_its_clauses(finding).into_iter();
    clauses.find(|clause| clause.message.starts_with(prefix))
}

fn names<'a>(finding: &'a Finding, key: &str) -> &'a [String] {
    match value(finding, key) {
        Some(Value::Names(names) | Value::Either(names)) => names,
        other => panic!("{key} is {other:?}"),
    }
}

fn ratio_at(comparison: &Comparison, variant: &str, rival: &str) -> Option<Estimate> {
    ratio(comparison.case(variant)?, comparison.case(rival)?)
}

fn check_pair(recommendation: &Recommendation, sentence: &Finding) {
    let who = &names(sentence, "who")[0];
    let rival = &names(sentence, "rival")[0];
    let sweeps: Vec<&Sweep> = recommendation
        .situations
        .iter()
        .map(|situation| &situation.sweep)
        .collect();
    let comparisons = sweeps.iter().flat_map(|sweep| &sweep.comparisons);
    let ratios: Vec<Estimate> = comparisons
        .filter_map(|comparison| ratio_at(comparison, who, rival))
        .collect();
    let occurs = |verdict| ratios.iter().any(|ratio| Verdict::of(*ratio) == verdict);

    assert_eq!(
        clause(sentence, "speed-faster").is_some(),
        occurs(Verdict::Faster)
    );
    assert_eq!(
        clause(sentence, "speed-slower").is_some(),
        occurs(Verdict::Slower)
    );
    assert_eq!(sentence.message == "pair-depends", occurs(Verdict::Slower));
    if sentence.message == "pair-either" {
        assert!(
            ratios
                .iter()
                .all(|ratio| ratio.low > 0.85 && ratio.high < 1.15)
        );
    }
    if value(sentence, "garbage") == Some(&Value::Wording("less")) {
        let mut cases = sweeps.iter().flat_map(|sweep| sweep.cases());
        assert!(cases.all(|case| case.id.variant != *who || garbage::is_absent(case)));
    }
}

fn check_choice(recommendation: &Recommendation, sentence: &Finding) {
    let sweep = &recommendation.situations[0].sweep;
    let chosen = names(clause(sentence, "use-for").unwrap(), "who");
    let largest = sweep.largest();
    let mut pools = largest.ranking();
    pools.retain(|case| case.id.variant != sweep.workload.first_variant());
    for name in chosen {
        if let Some(&fastest) = pools.first() {
            assert!(!largest.is_slower(largest.case(name).unwrap(), fastest));
        }
    }

    let Some(Value::Clauses(laggards)) = value(sentence, "laggards") else {
        return;
    };
    let from = stated_size(&laggards[0], "sizes");
    for laggard in names(clause(&laggards[0], "far-behind").unwrap(), "who") {
        for comparison in sweep
            .comparisons
            .iter()
            .filter(|comparison| Some(comparison.size) >= from.as_ref())
        {
            let is_far_behind = |rival: &String| {
                ratio_at(comparison, laggard, rival).is_some_and(|ratio| ratio.low > 1.5)
            };
            assert!(chosen.iter().any(is_far_behind));
        }
    }
}
