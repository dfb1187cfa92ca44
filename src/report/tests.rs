use std::collections::BTreeMap;

use super::*;
use crate::invented::{rename, small_run};

fn files(results: &Results) -> BTreeMap<String, String> {
    let text =
        |(name, bytes): (String, Vec<u8>)| (name, String::from_utf8_lossy(&bytes).into_owned());
    render(results).unwrap().0.into_iter().map(text).collect()
}

#[test]
fn the_terminal_summary() {
    insta::assert_snapshot!(terminal::summary(&small_run()));
}

#[test]
fn the_csv_leaves_unmeasured_cells_empty() {
    let mut results = small_run();
    results.cases[1].instructions = None;
    results.cases[4].fail("it panicked".into());
    insta::assert_snapshot!(csv::render(&results).unwrap());
}

#[test]
fn findings_follow_the_numbers() {
    let mut results = small_run();
    let headline = |results: &Results| findings::headline(&sweeps(results)[0]);
    assert!(
        headline(&results)
            .contains("`queue` is fastest, at 40.4\u{a0}µs a frame; `array` takes 22.5×")
    );
    results.cases[4].id.variant = "queue".into();
    results.cases[5].id.variant = "array".into();
    assert!(headline(&results).contains("`array` is fastest"));
}

#[test]
fn a_failed_case_is_named_and_never_ranked() {
    let mut results = small_run();
    results.cases[5].fail("it gives a different answer".into());
    let page = &files(&results)["report.md"];
    assert!(page.contains("`pool/steady/queue/1000` failed and is not ranked"));
    assert!(page.contains("`allocate` is fastest"));
    results.cases[3].heap.as_mut().unwrap().allocations = 0;
    assert!(findings::headline(&sweeps(&results)[0]).contains("No counted variant allocates"));
}

#[test]
fn hostile_text_stays_text() {
    let cases = [
        (
            "Pool<T> | 50% & #1",
            "Pool&lt;T&gt; | 50% &amp; #1",
            r"Pool\<T\> \| 50% \& \#",
            "Pool<T> | 50% & #1",
        ),
        ("=1+1", "=1+1", "=1+1", ",'=1+1,"),
        ("../x", "..&#x2f;x", "../x", ",../x,"),
        ("a\u{1b}[2J\nb", r"a\u{1b}[2J\nb", r"a\\u{1b}\[2J\\nb", r",a\u{1b}[2J\nb,"),
        ("`<b>`", "`&lt;b&gt;`", r"\`\<b\>\`", ",`<b>`,"),
        ("총알 풀", "총알 풀", "총알 풀", ",총알 풀,"),
    ];
    for (text, html, markdown, cell) in cases {
        let mut results = small_run();
        results.cases.truncate(3);
        rename(&mut results, "queue", text);
        (results.title, results.author) = (Some(text.into()), Some(text.into()));
        results.catalog.families[0].workloads[0].name = text.into();
        results.cases.iter_mut().for_each(|case| case.id.workload = text.into());
        let files = files(&results);

        assert!(files["index.html"].contains(&format!("<h1>{html}</h1>")), "{text}");
        assert!(files["index.html"].contains(&format!("<code>{html}</code>")), "{text}");
        assert!(files["report.md"].starts_with(&format!("# {markdown}")), "{text}");
        assert!(files["results.csv"].contains(cell), "{text}");
        assert!(!terminal::summary(&results).contains('\u{1b}'));
        for (name, content) in files.iter().filter(|(name, _)| !name.ends_with(".png")) {
            assert!(!name.contains("..") && name.matches('/').count() <= 1, "{name}");
            assert!(!content.contains('\u{1b}'), "{name}");
            if name.ends_with(".svg") {
                let document = roxmltree::Document::parse(content).unwrap();
                let wanted = text::plain(text);
                assert!(
                    document
                        .descendants()
                        .any(|node| node.text().is_some_and(|t| t.trim() == wanted)),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn results_survive_their_file() {
    let results = small_run();
    assert_eq!(Results::parse(&results.to_json()).unwrap(), results);
}

#[test]
fn a_damaged_or_newer_file_is_refused_with_the_cause() {
    let json = small_run().to_json();
    let refusal = |json: &str| format!("{:#}", Results::parse(json).unwrap_err());
    assert!(
        refusal(&json.replacen("\"format\":1", "\"format\":99", 1)).contains("newer patternbench")
    );
    assert!(refusal(&json[..json.len() / 2]).contains("cut off"));
    assert!(refusal(&json.replacen("\"frames\":100,", "\"frames\":0,", 1)).contains("0 frames"));
    assert!(refusal(&json.replacen("\"allocations\":100", "\"allocations\":-1", 1)).contains("-1"));
    assert!(
        refusal(&json.replacen("\"allocations\":100", "\"allocations\":NaN", 1)).contains("line 1")
    );
}

#[test]
fn a_sorted_chart_starts_with_the_fastest_and_keeps_one_unit() {
    use single_chart::{Charted, Kind, Request};
    let results = small_run();
    let cases: Vec<_> = results.cases[..3].iter().map(|case| case.id.clone()).collect();
    let request = Request {
        cases: &cases,
        metric: Charted::Time,
        kind: Some(Kind::Bars),
        reference: None,
        sort: true,
    };
    let svg = request.chart(&results).unwrap().svg().unwrap();
    assert!(svg.find("queue") < svg.find("array"));
    assert_eq!(svg.matches("\u{a0}µs").count(), 3);
}

#[test]
fn nouns_agree_with_their_number() {
    assert_eq!(["shot", "delivery", "play"].map(text::plural), ["shots", "deliveries", "plays"]);
    assert_eq!(
        ["live bullets", "enemies per wave", "percent full"].map(text::singular),
        ["live bullet", "enemy per wave", "percent full"]
    );
}
