mod ambiguity;
mod events;
mod forms;

use clap::Parser;
use proptest::prelude::*;

use super::*;

const CLEAN: &str = "spawn,despawn,kind\n0,3,a\n1,,b\n3,3,c\n2000,2500,d\n";

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    reading: Reading,
}

fn reading(options: &str) -> Reading {
    Options::parse_from(["trace"].into_iter().chain(options.split_whitespace())).reading
}

#[track_caller]
fn parsed_with(text: impl AsRef<[u8]>, options: &str) -> Trace {
    let [group] = read(text.as_ref(), &reading(options))
        .unwrap()
        .try_into()
        .unwrap();
    group.trace
}

#[track_caller]
fn parsed(text: impl AsRef<[u8]>) -> Trace {
    parsed_with(text, "")
}

#[track_caller]
fn lives(text: &str, options: &str) -> Vec<(i64, i64)> {
    parsed_with(text, options)
        .lives
        .iter()
        .map(|life| (life.spawn, life.despawn))
        .collect()
}

/// Each group's peak, after its name if it has one.
#[track_caller]
fn peaks(text: &str, options: &str) -> String {
    let peak = |Group { name, trace }| {
        format!(
            "{}{}",
            name.map_or(String::new(), |name| name + ": "),
            trace.facts("").peak_live
        )
    };
    let groups = read(text.as_bytes(), &reading(options)).unwrap();
    groups.into_iter().map(peak).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn refuses(text: impl AsRef<[u8]>, options: &str, words: &[&str]) {
    let message = format!("{:#}", read(text.as_ref(), &reading(options)).unwrap_err());
    assert!(
        words.iter().all(|words| message.contains(words)),
        "{message}"
    );
    assert!(!text::is_garbled(&message), "{message}");
}

#[test]
fn an_object_is_live_until_its_despawn_and_for_at_least_a_frame() {
    let trace = parsed(CLEAN);
    let lives: Vec<_> = trace
        .lives
        .iter()
        .map(|life| (life.spawn, life.despawn))
        .collect();
    assert_eq!(lives, [(0, 3), (1, 2500), (3, 4), (2000, 2500)]);
    let facts = trace.facts("");
    assert_eq!(
        (
            facts.spawns,
            facts.peak_live,
            facts.peak_at,
            facts.live_at_end
        ),
        (4, 2, 1, 1)
    );
}

#[test]
fn files_as_people_save_them_read_the_same() {
    let utf16: Vec<u8> = format!("\u{feff}{}", CLEAN.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(parsed(utf16), parsed(CLEAN));
    for text in [
        CLEAN.replace(',', ";"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', " , ").to_uppercase(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n\r\n,,\r\n")),
        format!("sep=;\nSpawn log; level 1\n\n{}", CLEAN.replace(',', ";")),
        CLEAN
            .replace("2000,2500", "\"2,000\",2 500.0")
            .trim()
            .into(),
        "spawn_x,DestroyTick,Spawn (tick)\n9,2500,2000\n9,3,3\n9,,1\n9,3,0".into(),
    ] {
        assert_eq!(parsed(&text), parsed(CLEAN), "{text}");
    }
}

#[test]
fn seconds_need_a_frame_rate_and_other_names_need_naming() {
    let text = "born;died\n0;0,0499\n0,0166;\n0,05;0,05\n33,333;41.667";
    assert_eq!(
        parsed_with(text, "--columns Born,died --fps 60"),
        parsed(CLEAN)
    );
    refuses(text, "", &["--columns"]);
    refuses("spawn_seconds,despawn_seconds\n1,2", "", &["--fps"]);
}

#[test]
fn a_bad_cell_is_named_by_line_and_column() {
    for (text, words) in [
        (
            "Log\r\n\r\nspawn,despawn\r\n1,2\r\n\r\n5,4\r\n",
            "line 6, column 2 (despawn): the despawn, 4, is before",
        ),
        (
            "id,spawn,despawn\n\"a\nb\",1,2\nc,x,2",
            "line 4, column 2 (spawn): \"x\" is not a number",
        ),
        (
            "spawn,despawn\n,2\n",
            "line 2, column 1 (spawn): the cell is empty",
        ),
        ("spawn,despawn\n1,NaN\n", "is not a number"),
        ("spawn,despawn\n1,1e300\n", "limit"),
        ("spawn,despawn\n1.5,2\n", "--fps"),
        ("spawn;despawn\n1.000;2.000\n", "ambiguous"),
        ("spawn,despawn\n1,5,2,5\n", "more cells than the header"),
        (
            "spawn,despawn,kind\n1,2,\"a\n3,4,b\n",
            "line 2, column 3: a quote is never closed",
        ),
        ("spawn_frame,spawn_time,despawn\n", "could each be meant"),
        (
            "spawn,despawn,kind\n0,5,\"a\n1,5,b\n2,5,\"c\n",
            "line 2, a stray quote",
        ),
        ("born,died,spawn_x,despawn_x\n0,9,1,2", "--columns"),
        ("spawn_timestamp_ms,despawn_timestamp_ms\n0,9", "--fps"),
        (
            "kind,spawn,despawn\na,1,2\nb,3,4\nTotal,4,6\n",
            "line 4, column 1: this is a row of totals",
        ),
        ("spawn,despawn\n", "no rows"),
        ("", "empty"),
    ] {
        refuses(text, "", &[words]);
    }
}

#[test]
fn rows_a_trillion_frames_apart_are_summed_up_but_not_replayed() {
    let trace = parsed("spawn,despawn\n0,1\n1000000000000,\n");
    assert_eq!(trace.facts("").peak_live, 1);
    assert!(
        trace
            .ensure_replayable()
            .unwrap_err()
            .to_string()
            .contains("at most 2,000,000")
    );
}

#[test]
fn a_dropped_shot_takes_no_slot() {
    assert_eq!(parsed("spawn,despawn\n0,2\n1,9\n2,3\n4,5").dropped_at(1), 1);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

    #[test]
    fn the_peak_is_the_least_capacity_that_drops_nothing(rows in prop::collection::vec((-50..900_i64, 1..300_i64), 1..60)) {
        let trace = Trace::new(rows.iter().map(|&(spawn, life)| Life { spawn, despawn: spawn + life }).collect());
        let facts = trace.facts("");
        let live_in = |frame| rows.iter().filter(|&&(spawn, life)| (spawn..spawn + life).contains(&frame)).count() as u64;
        let each_frame: Vec<u64> = (facts.first_frame..trace.end).map(live_in).collect();
        let by_step: Vec<u64> = each_frame.chunks(facts.step.0 as usize).map(|step| *step.iter().max().unwrap()).collect();
        prop_assert_eq!(each_frame.iter().max(), Some(&facts.peak_live));
        prop_assert_eq!(by_step, facts.most_live);
        prop_assert!(trace.dropped_at(facts.peak_live) == 0 && trace.dropped_at(facts.peak_live - 1) > 0);
    }
}
