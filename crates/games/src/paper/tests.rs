use super::*;
use crate::report::language_tests::english_in;
use crate::testing::{case, paused, results};

/// A run in which only `allocate` stops the game, for `pause` nanoseconds. With none, it has no C#.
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
    for (workload, name, size) in workloads
        .iter()
        .flat_map(|(workload, names, size)| names.iter().map(move |name| (workload, name, size)))
    {
        let (id, garbage) = (
            format!("{workload}/{name}/{size}"),
            u64::from(["allocate", "boxed", "multicast"].contains(name)),
        );
        let nanos = f64::from(*size) * if *name == "array" { 90.0 } else { 10.0 };
        cases.push(case(&id, nanos, garbage));
        cases.extend(pause.map(|_| paused(&format!("{id}@mono-boehm"), 2.0 * nanos, garbage, 1e5)));
    }
    for (name, count) in [("allocate", 45), ("queue", 0), ("generic", 0)] {
        cases.extend(pause.map(|pause| {
            paused(
                &format!("pool/scene/{name}/200000@mono-boehm"),
                3000.0,
                count,
                pause,
            )
        }));
    }
    results(cases)
}

fn pages(results: &Results, notes: &str, language: Language) -> [String; 2] {
    let files = render(
        results,
        Size(300),
        &Notes::parse(notes, crate::words(language)).unwrap(),
        language,
    )
    .unwrap()
    .files;
    ["paper.html", "paper.md"].map(|name| {
        String::from_utf8(files.iter().find(|it| it.0 == name).unwrap().1.clone()).unwrap()
    })
}

#[test]
fn the_conclusion_follows_the_pauses() {
    let conclusion = |pause| {
        pages(&run(pause), "", Language::En)[1]
            .split("Conclusion")
            .last()
            .unwrap()
            .to_owned()
    };
    let long = conclusion(Some(1e7));
    assert!(
        long.contains("Keep bullets in a pool")
            && long.contains("45 times in 10 minutes")
            && long.contains("take `ObjectPool<T>`"),
        "{long}"
    );
    assert!(long.contains("avoid “array pool”, which falls"), "{long}");
    assert!(conclusion(Some(5e4)).contains("here they are small"));
    assert!(conclusion(None).contains("cannot say whether a Unity game needs one"));
    assert!(pages(&run(None), "", Language::En)[1].contains("apt-get install mono-runtime-boehm"));
}

#[test]
fn the_korean_paper_has_no_english_but_product_names() {
    for pause in [None, Some(1e7)] {
        let found = english_in(&pages(&run(pause), "", Language::Ko)[1]);
        assert_eq!(Vec::from_iter(found), ["fps", "patternbench", "rustc"]);
    }
}

#[test]
fn notes_go_under_their_headings_however_those_are_typed() {
    let notes = "# My notes\r\n\r\n## 5. CONCLUSION:\r\nmine last\r\n### More\r\n### Method\r\nstill mine\r\n\r\n실험 방법\r\n---\r\nmine first\r\n";
    for page in pages(&run(None), notes, Language::En) {
        let places = [
            "2. Method",
            "mine first",
            "3. Results",
            "5. Conclusion",
            "mine last",
            "More",
            "still mine",
        ]
        .map(|it| page.find(it).unwrap());
        assert!(places.is_sorted(), "{places:?}");
    }
}

#[test]
fn a_heading_in_the_notes_keeps_its_angle_brackets() {
    let [html, _] = pages(&run(None), "## Pools\n### Stack<T> 풀\nmine", Language::Ko);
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
    (results.title, results.author) = (
        Some("<script>t</script>".into()),
        Some("<img src=x onerror=a>".into()),
    );
    let notes = "## Limits\n<script>\nalert(1)\n</script>\n\nList<Bullet> `Queue<T>` **bold** [a](javascript:b) [c][d] <JavaScript:e> \\\\<img src=x onerror=f> [ok](https://example.com)\n\n[d]: javascript:g\n";
    let [html, markdown] = pages(&results, notes, Language::En);
    let mut again = String::new();
    pulldown_cmark::html::push_html(&mut again, pulldown_cmark::Parser::new(&markdown));
    for page in [html, again] {
        assert!(
            !page.contains("<script")
                && !page.contains("<img src=x")
                && !page.to_lowercase().contains("href=\"javascript"),
            "{page}"
        );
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
