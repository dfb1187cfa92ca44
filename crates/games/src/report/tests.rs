//! Tests of the report's pages, charts and terminal summary, made from invented results.

use std::collections::BTreeMap;

use patternbench_report::Language;
use patternbench_results::analysis::TIME;
use patternbench_results::{Case, CaseId, Selection};
use patternbench_text as text;

use super::*;
use crate::testing::{case, paused, rename, results, small_run, timed};

/// Every file of the English report, as text, by its name.
fn files(results: &Results) -> BTreeMap<String, String> {
    let text = |patternbench_report::File { name, bytes }| {
        (name, String::from_utf8_lossy(&bytes).into_owned())
    };
    render(results, crate::words(Language::En))
        .unwrap()
        .files
        .into_iter()
        .map(text)
        .collect()
}

/// The English Markdown report. It draws no PNG, and so is quick.
fn markdown(results: &Results) -> String {
    let pages = pages(results, &mut Gallery::default(), crate::words(Language::En));
    pages.unwrap().markdown
}

/// The sentence that answers the first question.
fn answer(results: &Results) -> String {
    let page = markdown(results);
    let line = page.lines().find(|line| line.starts_with("**")).unwrap();
    line.trim_matches('*').into()
}

#[test]
fn the_terminal_summary() {
    insta::assert_snapshot!(terminal::summary(&small_run(), crate::words(Language::En)));
}

#[test]
fn the_summary_of_a_default_run_fits_a_screen() {
    let ids = Selection::default().resolve(&results([]).catalog).unwrap();
    let cost = |id: &CaseId| {
        if ["packed", "statig", "bus"].contains(&&*id.variant) {
            100.0
        } else {
            900.0
        }
    };
    let results = results(ids.iter().map(|id| case(&id.to_string(), cost(id), 1)));
    let summary = terminal::summary(&results, crate::words(Language::En));
    // The path of the report follows it.
    assert!(summary.lines().count() + 2 <= 40, "{summary}");
    for line in summary.lines() {
        assert!(line.chars().count() <= 100, "{summary}");
    }
    assert!(summary.find(" queue").unwrap() < summary.find("packed is 9").unwrap());
}

#[test]
fn a_busy_machine_is_named_in_the_terminal_on_every_page_and_on_each_chart_of_a_disturbed_case() {
    let mut results = small_run();
    for is_busy in [false, true] {
        for index in [1, 4] {
            for timing in &mut results.cases[index].rounds[..3] {
                timing.is_disturbed = is_busy;
            }
        }
        let mut pages = files(&results);
        pages.retain(|name, _| {
            [".html", ".md", ".svg"]
                .iter()
                .any(|end| name.ends_with(end))
        });
        pages.insert(
            "the terminal".into(),
            terminal::summary(&results, crate::words(Language::En)),
        );
        for (name, page) in pages {
            assert_eq!(page.contains("was busy"), is_busy, "{name}");
        }
    }
}

#[test]
fn csharp_is_advised_only_for_workloads_that_it_can_play() {
    let advises =
        |id| files(&results([case(id, 100.0, 0)]))["report.md"].contains("add `--runtime");
    assert!(advises("pool/steady/allocate/10"));
    let strategy = &results([]).catalog.family("strategy").unwrap().workloads[0].clone();
    assert!(!advises(&format!(
        "strategy/{}/{}/10",
        strategy.name,
        strategy.first_variant()
    )));
}

#[test]
fn the_chart_of_pauses_gives_the_time_that_the_ratio_is_made_from() {
    let results = results([
        paused("pool/scene/allocate/1000@mono", 1000.0, 4, 9e6),
        paused("pool/scene/queue/1000@mono", 1000.0, 0, 0.0),
    ]);
    assert!(terminal::summary(&results, crate::words(Language::En)).contains("2.00× as fast"));
    let chart = files(&results)["charts/pool-scene-mono-pauses-1000.svg"].replace('\u{a0}', " ");
    assert!(
        chart.contains("allocate: 2 µs a frame") && chart.contains("queue: 1 µs a frame"),
        "{chart}"
    );
}

#[test]
fn the_chart_against_size_keeps_a_size_at_which_the_reference_failed() {
    let mut cases = Vec::new();
    for size in [10, 100, 1000] {
        cases.push(case(&format!("pool/steady/allocate/{size}"), 900.0, 1));
        cases.push(case(&format!("pool/steady/queue/{size}"), 100.0, 0));
    }
    let shows_ratios = |cases: &[Case]| {
        let files = files(&results(cases.to_vec()));
        files["charts/pool-steady-by-size.svg"].contains('×')
    };
    assert!(shows_ratios(&cases));
    cases[4].fail("it crashed".into());
    assert!(!shows_ratios(&cases));
}

#[test]
fn the_csv_leaves_unmeasured_cells_empty() {
    let mut results = small_run();
    results.cases[1].instructions = None;
    results.cases[4].fail("it panicked".into());
    insta::assert_snapshot!(patternbench_report::csv::render(&results).unwrap());
}

#[test]
fn a_chart_that_draws_no_disturbed_case_does_not_say_that_the_machine_was_busy() {
    let mut results = small_run();
    for timing in &mut results.cases[4].rounds {
        timing.is_disturbed = true;
    }
    let files = files(&results);
    assert!(files["charts/pool-steady-costs.svg"].contains("at 10 live bullets"));
    assert!(!files["charts/pool-steady-costs.svg"].contains("was busy"));
    assert!(files["charts/pool-steady-by-size.svg"].contains("was busy"));
}

#[test]
fn the_answer_follows_the_numbers() {
    let mut results = small_run();
    assert_eq!(
        answer(&results),
        "Use the queue pool; the array pool falls far behind from about 1,000 live bullets."
    );
    for case in &mut results.cases {
        match case.id.variant.as_str() {
            "queue" => case.id.variant = "array".into(),
            "array" => case.id.variant = "queue".into(),
            _ => {}
        }
    }
    assert!(answer(&results).starts_with("Use the array pool; the queue pool falls"));
}

/// A run of both state workloads, in which `reused` takes these times against 1,000 ns for `boxed`.
fn states(calm_nanos: f64, twitchy_nanos: f64) -> Results {
    let mut cases = Vec::new();
    for (workload, nanos) in [("patrol", calm_nanos), ("patrol-twitchy", twitchy_nanos)] {
        for size in [10, 100, 1000] {
            cases.push(case(&format!("state/{workload}/boxed/{size}"), 1000.0, 1));
            cases.push(case(&format!("state/{workload}/reused/{size}"), nanos, 0));
            cases.push(case(&format!("state/{workload}/enum/{size}"), 100.0, 0));
        }
    }
    results(cases)
}

#[test]
fn the_pair_of_a_question_is_answered_before_a_faster_third_way_is_named() {
    let results = states(1000.0, 700.0);
    let sentence = "Use reused states: they make no garbage, and are about as fast when states \
                    seldom change, and faster when states change often.";
    assert_eq!(answer(&results), sentence);
    let page = markdown(&results);
    assert!(page.find(sentence).unwrap() < page.find("on an enum is faster still").unwrap());
}

#[test]
fn an_answer_that_depends_says_on_what() {
    assert_eq!(
        answer(&states(1300.0, 700.0)),
        "It depends: reused states make no garbage, and are slower when states seldom change, \
         and faster when states change often."
    );
}

#[test]
fn a_caveat_is_given_once_however_many_workloads_it_applies_to() {
    let page = markdown(&states(1000.0, 1000.0));
    assert_eq!(page.matches("A fragmented heap").count(), 1);
    assert!(page.contains("Applies to: state/patrol, state/patrol-twitchy"));
}

#[test]
fn a_failed_case_is_named_and_never_recommended() {
    let mut results = small_run();
    results.cases[5].fail("it gives a different answer".into());
    assert!(markdown(&results).contains("`pool/steady/queue/1000` failed and is not ranked"));
    assert!(!answer(&results).contains("queue"));
}

/// A text that could be taken for markup, and how each format must write it.
struct HostileText {
    text: &'static str,
    html: &'static str,
    markdown: &'static str,
    csv: &'static str,
}

const HOSTILE_TEXTS: [HostileText; 6] = [
    HostileText {
        text: "Pool<T> | 50% & #1",
        html: "Pool&lt;T&gt; | 50% &amp; #1",
        markdown: r"Pool\<T\> \| 50% \& \#",
        csv: "Pool<T> | 50% & #1",
    },
    HostileText {
        text: "=1+1",
        html: "=1+1",
        markdown: "=1+1",
        csv: ",'=1+1,",
    },
    HostileText {
        text: "../x",
        html: "..&#x2f;x",
        markdown: "../x",
        csv: ",../x,",
    },
    HostileText {
        text: "a\u{1b}[2J\nb",
        html: r"a\u{1b}[2J\nb",
        markdown: r"a\\u{1b}\[2J\\nb",
        csv: r",a\u{1b}[2J\nb,",
    },
    HostileText {
        text: "`<b>`",
        html: "`&lt;b&gt;`",
        markdown: r"\`\<b\>\`",
        csv: ",`<b>`,",
    },
    HostileText {
        text: "총알 풀",
        html: "총알 풀",
        markdown: "총알 풀",
        csv: ",총알 풀,",
    },
];

/// A run with this text as its title, its author, its workload's name and one variant's name.
fn run_named(text: &str) -> Results {
    let mut results = small_run();
    results.cases.truncate(3);
    rename(&mut results, "queue", text);
    results.title = Some(text.into());
    results.author = Some(text.into());
    results.catalog.families[0].workloads[0].name = text.into();
    for case in &mut results.cases {
        case.id.workload = text.into();
    }
    results
}

fn svg_shows(svg: &str, wanted: &str) -> bool {
    let document = roxmltree::Document::parse(svg).unwrap();
    let mut texts = document.descendants().filter_map(|node| node.text());
    texts.any(|text| text.trim() == wanted)
}

#[test]
fn hostile_text_stays_text() {
    for HostileText {
        text,
        html,
        markdown,
        csv,
    } in HOSTILE_TEXTS
    {
        let results = run_named(text);
        let files = files(&results);

        assert!(
            files["index.html"].contains(&format!("<h1>{html}</h1>")),
            "{text}"
        );
        assert!(
            files["index.html"].contains(&format!("<code>{html}</code>")),
            "{text}"
        );
        assert!(
            files["report.md"].starts_with(&format!("# {markdown}")),
            "{text}"
        );
        assert!(files["results.csv"].contains(csv), "{text}");
        assert!(!terminal::summary(&results, crate::words(Language::En)).contains('\u{1b}'));
        for (name, content) in files.iter().filter(|(name, _)| !name.ends_with(".png")) {
            assert!(
                !name.contains("..") && name.matches('/').count() <= 1,
                "{name}"
            );
            assert!(!content.contains('\u{1b}'), "{name}");
            if name.ends_with(".svg") {
                assert!(svg_shows(content, &text::plain(text)), "{name}");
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
        refusal(&json.replacen("\"format\":2", "\"format\":99", 1)).contains("newer patternbench")
    );
    assert!(refusal(&json[..json.len() / 2]).contains("cut off"));
    assert!(
        refusal(&json.replacen("\"frames\":100,", "\"frames\":0,", 1)).contains("0 iterations")
    );
    assert!(refusal(&json.replacen("\"allocations\":100", "\"allocations\":-1", 1)).contains("-1"));
    assert!(
        refusal(&json.replacen("\"allocations\":100", "\"allocations\":NaN", 1)).contains("line 1")
    );
}

#[test]
fn a_file_that_contradicts_itself_is_refused() {
    let refusal = |edit: fn(&mut Results)| {
        let mut results = small_run();
        edit(&mut results);
        format!("{:#}", Results::parse(&results.to_json()).unwrap_err())
    };
    assert!(refusal(|results| drop(results.cases.pop())).contains("lacks pool/steady/queue/1000"));
    let other_answer = refusal(|results| {
        results.cases[1].work.as_mut().unwrap().checksum = Some(Default::default())
    });
    assert!(other_answer.contains("pool/steady/array/10 is damaged: it gives a different answer"));
    assert!(
        refusal(|results| results.cases[1].work.as_mut().unwrap().dropped_share = 2.0)
            .contains("dropped share")
    );
}

#[test]
fn an_undecided_rival_is_never_worded_as_a_tie() {
    let results = results([
        timed("pool/steady/allocate/10", [100.0; 10]),
        timed("pool/steady/queue/10", [104.1, 107.2].repeat(5)),
    ]);
    assert_eq!(
        answer(&results),
        "At 10 live bullets, none of these is shown to be faster than another."
    );
    let page = markdown(&results);
    assert!(page.contains("| queue ? |"));
}

/// The Markdown report, without the variants' descriptions and source
/// code. Those may name another variant, to say what this one is made of.
fn page_without_descriptions(mut results: Results) -> String {
    for family in &mut results.catalog.families {
        for variant in &mut family.variants {
            variant.source = None;
            variant.game.twin = None;
            variant.mechanism = String::new();
        }
    }
    markdown(&results)
}

#[test]
fn only_what_was_run_is_discussed() {
    let catalog = results([]).catalog;
    for (family, workload) in catalog.workloads() {
        let ran = [&workload.variants[0], &workload.variants[1]];
        let id = |variant| {
            format!(
                "{}/{}/{variant}/{}",
                family.name, workload.name, workload.sizes[0]
            )
        };
        let results = results(ran.map(|variant| case(&id(variant), 100.0, 0)));
        let page = page_without_descriptions(results);
        let variants = family.variants.iter().map(|variant| &variant.name);
        let workloads = family.workloads.iter().map(|workload| &workload.name);
        let others = variants.chain(workloads);
        for name in others.filter(|name| !ran.contains(name) && **name != workload.name) {
            assert!(
                !page.contains(&format!("`{name}`")),
                "{name} in {}",
                id(ran[0])
            );
        }
        assert!(!page.contains("Not measured in this run"));
        assert!(!page.contains("carries over"));
        assert!(page.contains("C\\# and Unity were not measured"));
        assert_eq!(
            page.contains("**Parameters:**"),
            !workload.parameters.is_empty()
        );
    }
}

#[test]
fn a_frame_below_the_clocks_step_is_said_to_be_so() {
    let mut results =
        results(["allocate", "queue"].map(|name| case(&format!("pool/burst/{name}/10"), 13.0, 0)));
    for (case, volley) in results.cases.iter_mut().zip([900, 1]) {
        case.iteration_times = [vec![vec![1, volley, 1]; 9], vec![vec![100, 100, 1]]].concat();
    }
    let files = files(&results);
    assert!(files["charts/pool-burst-frames.svg"].contains("under the clock"));
    assert!(!files["charts/pool-burst-frames.svg"].contains(" 1\u{a0}ns"));
}

#[test]
fn a_sorted_chart_starts_with_the_fastest_and_keeps_one_unit() {
    use patternbench_report::single_chart::{Kind, Request};
    let results = small_run();
    let cases: Vec<_> = results.cases[..3]
        .iter()
        .map(|case| case.id.clone())
        .collect();
    let request = Request {
        cases: &cases,
        metrics: &[TIME],
        axis: None,
        words: crate::words(Language::En),
        kind: Some(Kind::Bars),
        reference: None,
        sort: true,
    };
    let run = patternbench_report::chosen::Run {
        name: "run".into(),
        results,
    };
    let svg = request.chart(&[run]).unwrap().svg().unwrap();
    assert!(svg.find("queue").unwrap() < svg.find("array").unwrap());
    let is_drawn_time = |text: &&str| text.trim_end().ends_with("\u{a0}µs");
    assert_eq!(svg.split("</text>").filter(is_drawn_time).count(), 3);
}

#[test]
fn nouns_agree_with_their_number() {
    assert_eq!(
        ["shot", "delivery", "play"].map(text::plural),
        ["shots", "deliveries", "plays"]
    );
    assert_eq!(
        ["live bullets", "enemies per wave", "percent full"].map(text::singular),
        ["live bullet", "enemy per wave", "percent full"]
    );
}
