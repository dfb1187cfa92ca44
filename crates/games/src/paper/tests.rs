//! Tests of the paper, written from invented results, and of the user's notes in it.

use super::*;
use crate::report::language_tests::english_in;
use crate::testing::{case, paused, results};

/// A run in which only `allocate` stops the game, for `pause` nanoseconds. Without a pause, the
/// run has no C#.
fn run(pause: Option<f64>) -> Results {
    let [pools, states, events] =
        Topic::ALL.map(|topic| Vec::from_iter(topic.variants().iter().map(|variant| variant.id())));
    let workloads = [
        ("pool/steady-prefab", &pools, 300),
        ("pool/steady-prefab", &pools, 3000),
        ("state/patrol", &states, 300),
        ("event/mixed", &events, 300),
        ("event/churn", &events, 300),
    ];
    let mut cases = Vec::new();
    for (workload, names, size) in workloads {
        for name in names {
            let id = format!("{workload}/{name}/{size}");
            let garbage = u64::from(["allocate", "boxed", "multicast"].contains(name));
            let nanos_per_object = if *name == "array" { 90.0 } else { 10.0 };
            let nanos = f64::from(size) * nanos_per_object;
            cases.push(case(&id, nanos, garbage));
            if pause.is_some() {
                cases.push(paused(
                    &format!("{id}@mono-boehm"),
                    2.0 * nanos,
                    garbage,
                    1e5,
                ));
            }
        }
    }
    if let Some(pause) = pause {
        for (name, collections) in [("allocate", 45), ("queue", 0), ("generic", 0)] {
            let id = format!("pool/scene/{name}/200000@mono-boehm");
            cases.push(paused(&id, 3000.0, collections, pause));
        }
    }
    results(cases)
}

struct Paper {
    html: String,
    markdown: String,
}

fn paper(results: &Results, notes: &str, language: Language) -> Paper {
    let notes = Notes::parse(notes, crate::words(language)).unwrap();
    let contents = render(results, Size(300), &notes, language).unwrap();
    let read = |name: &str| String::from_utf8(contents.get(name).unwrap().to_vec()).unwrap();
    Paper {
        html: read("paper.html"),
        markdown: read("paper.md"),
    }
}

fn conclusion(pause: Option<f64>) -> String {
    let page = paper(&run(pause), "", Language::En).markdown;
    page.split("Conclusion").last().unwrap().to_owned()
}

#[test]
fn long_pauses_lead_to_advice_to_use_a_pool() {
    let conclusion = conclusion(Some(1e7));
    for words in [
        "Keep bullets in a pool",
        "45 times in 10 minutes",
        "take `ObjectPool<T>`",
        "avoid “array pool”, which falls",
    ] {
        assert!(conclusion.contains(words), "{conclusion}");
    }
}

#[test]
fn short_pauses_are_called_small() {
    assert!(conclusion(Some(5e4)).contains("here they are small"));
}

#[test]
fn a_paper_without_csharp_draws_no_conclusion_and_says_how_to_get_it() {
    assert!(conclusion(None).contains("cannot say whether a Unity game needs one"));
    let page = paper(&run(None), "", Language::En).markdown;
    assert!(page.contains("apt-get install mono-runtime-boehm"));
}

#[test]
fn the_korean_paper_has_no_english_but_product_names() {
    for pause in [None, Some(1e7)] {
        let found = english_in(&paper(&run(pause), "", Language::Ko).markdown);
        assert_eq!(Vec::from_iter(found), ["fps", "patternbench", "rustc"]);
    }
}

#[test]
fn notes_go_under_their_headings_however_those_are_typed() {
    let notes = "# My notes\r\n\r\n## 5. CONCLUSION:\r\nmine last\r\n\
        ### More\r\n### Method\r\nstill mine\r\n\r\n실험 방법\r\n---\r\nmine first\r\n";
    let Paper { html, markdown } = paper(&run(None), notes, Language::En);
    for page in [html, markdown] {
        let places = [
            "2. Method",
            "mine first",
            "3. Results",
            "5. Conclusion",
            "mine last",
            "More",
            "still mine",
        ]
        .map(|words| page.find(words).unwrap());
        assert!(places.is_sorted(), "{places:?}");
    }
}

#[test]
fn a_heading_in_the_notes_keeps_its_angle_brackets() {
    let html = paper(&run(None), "## Pools\n### Stack<T> 풀\nmine", Language::Ko).html;
    assert!(
        html.contains("<strong>Stack&lt;T&gt; 풀</strong>"),
        "{html}"
    );
}

#[test]
fn a_note_with_no_place_is_refused_with_its_line() {
    for (notes, cause) in [
        (
            "\nloose\n## Method",
            "line 2: this text is under no heading",
        ),
        (
            "## Method\n## Conclusoin\nx",
            "line 2: the paper has no heading",
        ),
        ("# Title\nloose\n## Method", "line 1"),
    ] {
        let error = Notes::parse(notes, crate::words(Language::En))
            .err()
            .unwrap()
            .to_string();
        assert!(
            error.contains(cause) && error.contains("Conclusion"),
            "{error}"
        );
    }
}

#[test]
fn markup_in_notes_and_titles_stays_text() {
    let mut results = run(None);
    results.title = Some("<script>t</script>".into());
    results.author = Some("<img src=x onerror=a>".into());
    let notes = "## Limits\n<script>\nalert(1)\n</script>\n\n\
        List<Bullet> `Queue<T>` **bold** [a](javascript:b) [c][d] <JavaScript:e> \
        \\\\<img src=x onerror=f> [ok](https://example.com)\n\n[d]: javascript:g\n";
    let Paper { html, markdown } = paper(&results, notes, Language::En);
    let mut markdown_as_html = String::new();
    pulldown_cmark::html::push_html(
        &mut markdown_as_html,
        pulldown_cmark::Parser::new(&markdown),
    );
    for page in [html, markdown_as_html] {
        assert!(!page.contains("<script"), "{page}");
        assert!(!page.contains("<img src=x"), "{page}");
        assert!(!page.to_lowercase().contains("href=\"javascript"), "{page}");
        for kept in [
            "List&lt;Bullet&gt;",
            "<code>Queue&lt;T&gt;</code>",
            "<strong>bold</strong>",
            "href=\"https://example.com\"",
            "alert(1)",
        ] {
            assert!(page.contains(kept), "{kept}");
        }
    }
}
