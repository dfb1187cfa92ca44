//! Tests of what the gate writes for people and for services.

use patternbench_report::export::Format;
use patternbench_results::testing::{case, rename, results, small_run, timed};
use patternbench_results::{Instrument, Results};

use super::{Judged, gate, more_instructions, one_allocation};
use crate::output::{self, github};

/// The text of one file of the gate's folder.
fn written_file(judged: &Judged, new: &Results, name: &str) -> String {
    let contents = output::render(&judged.outcome, &judged.summary, None, Some(new)).unwrap();
    String::from_utf8(contents.get(name).unwrap().to_vec()).unwrap()
}

#[test]
fn a_failure_gives_its_figures_its_cause_and_its_command() {
    let markdown = gate()
        .judge_edit(more_instructions(3))
        .summary
        .markdown()
        .unwrap();
    insta::assert_snapshot!(markdown);
}

fn thousands_of_failures() -> Judged {
    let run = |allocations| {
        let queue = |size| case(&format!("pool/steady/queue/{size}"), 99.0, allocations);
        results((1..=5000).map(queue))
    };
    gate().judge(&run(0), &run(1))
}

#[test]
fn thousands_of_failures_fit_a_comment_with_the_verdict_first() {
    let markdown = thousands_of_failures().summary.markdown().unwrap();
    assert!(markdown.starts_with("## Gate failed: 5000 cases regressed"));
    assert!(markdown.chars().count() < 65_536);
}

#[test]
fn no_more_annotations_are_written_than_github_shows() {
    assert_eq!(
        github::annotations(&thousands_of_failures().summary).len(),
        10
    );
}

/// A small run with a variant whose name means something to XML and to GitHub Actions.
fn run_with_a_hostile_name() -> Results {
    let mut run = small_run();
    rename(&mut run, "queue", "<T> 50%, a:b\n::x");
    run
}

fn failure_with_a_hostile_name() -> Judged {
    let old = run_with_a_hostile_name();
    let mut new = old.clone();
    one_allocation(&mut new);
    gate().judge(&old, &new)
}

#[test]
fn a_hostile_name_stays_text_in_an_annotation() {
    let annotation = &github::annotations(&failure_with_a_hostile_name().summary)[0];
    let start = concat!(
        "::error file=src/patterns/pool/queue.rs,",
        r"title=Regression in pool/steady/<T> 50%25%2C a%3Ab\n%3A%3Ax/1000::"
    );
    assert!(annotation.starts_with(start), "{annotation}");
    assert!(!annotation.contains('\n'), "{annotation}");
}

#[test]
fn a_hostile_name_starts_no_workflow_command_in_the_terminal() {
    let text = failure_with_a_hostile_name().summary.terminal();
    assert!(text.lines().all(|line| !line.trim().starts_with("::")));
}

#[test]
fn a_hostile_name_stays_text_in_junit() {
    let xml = written_file(
        &failure_with_a_hostile_name(),
        &run_with_a_hostile_name(),
        "junit.xml",
    );
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failure = document
        .descendants()
        .find(|node| node.has_tag_name("failure"))
        .unwrap();
    let test = failure.parent().unwrap();
    assert_eq!(
        test.attribute("name"),
        Some(r"pool/steady/<T> 50%, a:b\n::x/1000")
    );
    assert!(failure.text().unwrap().contains("allocations per frame"));
    assert_eq!(
        document
            .descendants()
            .filter(|node| node.has_tag_name("testcase"))
            .count(),
        6
    );
}

/// The chart of a case that took 100 ns, and whose new rounds alternate between these two times.
fn chart_of_times(new_nanos: [f64; 2]) -> String {
    let old = results([timed("pool/steady/queue/10", [100.0; 10])]);
    let new = results([timed("pool/steady/queue/10", new_nanos.repeat(5))]);
    let judged = gate().instruments(&[Instrument::Time]).judge(&old, &new);
    written_file(&judged, &new, "before-after.svg")
}

#[test]
fn the_chart_never_shows_noise_in_a_time_as_a_change() {
    assert!(chart_of_times([85.0, 89.0]).contains("no clear change"));
}

#[test]
fn the_chart_shows_a_clear_fall_in_a_time() {
    assert!(chart_of_times([50.0, 55.0]).contains("the largest changes"));
}

#[test]
fn exports_follow_their_services_formats() {
    let results = results([case("pool/steady/queue/10", 88.0, 0)]);
    let bencher = Format::Bencher.render(&results).unwrap();
    let github_benchmark = Format::GithubBenchmark.render(&results).unwrap();
    let exports = format!("{bencher}\n{github_benchmark}");
    insta::assert_snapshot!(exports);
}
