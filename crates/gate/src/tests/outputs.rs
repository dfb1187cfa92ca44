//! What the gate writes for people and for services.

use super::*;

#[test]
fn a_failure_gives_its_figures_its_cause_and_its_command() {
    expect(
        gate("", "", &COUNTS, more_instructions(2)),
        Decision::Passed,
        "passed",
    );
    insta::assert_snapshot!(
        gate("", "", &COUNTS, more_instructions(3))
            .1
            .markdown()
            .unwrap()
    );
}

#[test]
fn thousands_of_failures_fit_a_comment_with_the_verdict_first() {
    let run = |allocations| {
        results(
            (1..=5000).map(|size| case(&format!("pool/steady/queue/{size}"), 99.0, allocations)),
        )
    };
    let (_, summary) = judge(&run(0), &run(1), ["", ""], &COUNTS);
    let text = summary.markdown().unwrap();
    assert!(
        text.starts_with("## Gate failed: 5000 cases regressed") && text.chars().count() < 65_536
    );
    assert_eq!(github::annotations(&summary).len(), 10);
}

#[test]
fn a_hostile_name_stays_text_in_every_output() {
    let (mut old, mut new) = (small_run(), small_run());
    one_allocation(&mut new);
    [&mut old, &mut new]
        .into_iter()
        .for_each(|side| rename(side, "queue", "<T> 50%, a:b\n::x"));
    let (outcome, summary) = judge(&old, &new, ["", ""], &COUNTS);
    let annotation = &github::annotations(&summary)[0];
    let start = r"::error file=src/patterns/pool/queue.rs,title=Regression in pool/steady/<T> 50%25%2C a%3Ab\n%3A%3Ax/1000::";
    assert!(
        annotation.starts_with(start) && !annotation.contains('\n'),
        "{annotation}"
    );
    assert!(
        summary
            .terminal()
            .lines()
            .all(|line| !line.trim().starts_with("::"))
    );

    let files = output::render(&outcome, &summary, None, Some(&new))
        .unwrap()
        .files;
    let xml = String::from_utf8_lossy(&files[1].1);
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let failure = xml
        .descendants()
        .find(|node| node.has_tag_name("failure"))
        .unwrap();
    assert_eq!(
        failure.parent().unwrap().attribute("name"),
        Some(r"pool/steady/<T> 50%, a:b\n::x/1000")
    );
    assert!(failure.text().unwrap().contains("allocations per frame"));
    assert_eq!(
        xml.descendants()
            .filter(|node| node.has_tag_name("testcase"))
            .count(),
        6
    );
}

#[test]
fn the_chart_never_shows_noise_in_a_time_as_a_change() {
    let chart = |nanos: [f64; 2]| {
        let side = |nanos: [f64; 2]| results([timed("pool/steady/queue/10", nanos.repeat(5))]);
        let (outcome, summary) = judge(
            &side([100.0; 2]),
            &side(nanos),
            ["", ""],
            &[Instrument::Time],
        );
        let files = output::render(&outcome, &summary, None, Some(&side(nanos)))
            .unwrap()
            .files;
        files
            .iter()
            .map(|(_, bytes)| String::from_utf8_lossy(bytes))
            .collect::<String>()
    };
    assert!(chart([85.0, 89.0]).contains("no clear change"));
    assert!(chart([50.0, 55.0]).contains("the largest changes"));
}

#[test]
fn exports_follow_their_services_formats() {
    let results = results([case("pool/steady/queue/10", 88.0, 0)]);
    let render = |format: Format| format.render(&results).unwrap();
    insta::assert_snapshot!(format!(
        "{}\n{}",
        render(Format::Bencher),
        render(Format::GithubBenchmark)
    ));
}
