//! Files whose peak depends on how they are read.

use super::*;

const HEADER: &str = "spawn,despawn\n";

/// One play of 200 objects with uneven lives, in spawn order.
fn play() -> Vec<(i64, i64)> {
    (0..200)
        .map(|index| (10 + index * 3, 15 + index * 3 + index * 37 % 60))
        .collect()
}

fn rows(prefix: &str, lives: &[(i64, i64)]) -> String {
    lives
        .iter()
        .map(|(spawn, despawn)| format!("{prefix}{spawn},{despawn}\n"))
        .collect()
}

fn peak_of_play() -> usize {
    let live = |at| {
        play()
            .iter()
            .filter(|&&(from, to)| (from..to).contains(&at))
            .count()
    };
    (0..700).map(live).max().unwrap()
}

fn shuffled(rows: &str, seed: u64) -> String {
    let mut lines: Vec<&str> = rows.split_inclusive('\n').collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut lines);
    lines.concat()
}

#[test]
fn same_frame_rows_that_decide_the_peak_need_a_choice() {
    let text = format!("{HEADER}{}8,20\n15,40\n", "2,2\n".repeat(6));
    refuses(
        &text,
        "",
        &[
            "is 2: give --same-frame skip",
            "is 6: give --same-frame count",
        ],
    );
    assert_eq!(lives(&text, "--same-frame skip"), [(8, 20), (15, 40)]);
    assert_eq!(peaks(&text, "--same-frame count"), "6");
    refuses(
        "spawn_s,despawn_s\n0.001,0.002\n0.001,0.003\n1,2\n",
        "--fps 60",
        &["--same-frame"],
    );
    refuses("spawn,despawn\n1,1\n", "--same-frame skip", &["no objects"]);
    assert_eq!(lives("spawn,despawn\n1,1\n5,9\n", ""), [(1, 2), (5, 9)]);
}

#[test]
fn frames_that_start_again_are_ambiguous_in_spawn_and_in_despawn_order() {
    let (mut by_despawn, peak) = (play(), peak_of_play());
    by_despawn.sort_by_key(|life| life.1);
    for lives in [play(), by_despawn] {
        let once = rows("", &lives);
        assert_eq!(peaks(&format!("{HEADER}{once}"), ""), peak.to_string());
        let text = format!("{HEADER}{}", once.repeat(3));
        let apart = format!("after 200 rows. As 3 plays its peak is {peak}: give --plays several");
        refuses(
            &text,
            "",
            &[&apart, &format!("is {}: give --plays one", 3 * peak)],
        );
        assert_eq!(peaks(&text, "--plays one"), (3 * peak).to_string());
        let each = format!("play=1: {peak}; play=2: {peak}; play=3: {peak}");
        assert_eq!(peaks(&text, "--plays several"), each);
    }
    refuses(
        format!("{HEADER}{}", "5,9\n20,30\n".repeat(3)),
        "",
        &["As 3 plays its peak is 1"],
    );
}

#[test]
fn a_column_of_plays_is_noticed_in_any_order() {
    let (both, peak) = (rows("a,", &play()) + &rows("b,", &play()), peak_of_play());
    for rows in [shuffled(&both, 1), both] {
        let text = format!("Scene,{HEADER}{rows}");
        refuses(
            &text,
            "",
            &[&format!("its peak is {peak}: give --by Scene")],
        );
        assert_eq!(peaks(&text, "--by scene=b"), format!("Scene=b: {peak}"));
    }
    assert_eq!(
        peaks("scene,spawn,despawn\n1,0,50\n1,5,9\n2,20,30\n2,21,30\n", ""),
        "3"
    );
}

#[test]
fn rows_that_are_shuffled_or_sorted_by_kind_are_one_play() {
    let both = rows("bolt,", &play()) + &rows("rocket,", &play());
    let twice = (2 * peak_of_play()).to_string();
    assert_eq!(peaks(&format!("kind,{HEADER}{both}"), ""), twice);
    let mut as_text: Vec<&str> = both.split_inclusive('\n').collect();
    as_text.sort_unstable();
    assert_eq!(
        peaks(&format!("kind,{HEADER}{}", as_text.concat()), ""),
        twice
    );
    for seed in 0..50 {
        assert_eq!(
            peaks(&format!("x,{HEADER}{}", shuffled(&both, seed)), ""),
            twice
        );
    }
    refuses(
        format!("x,{HEADER}{}", shuffled(&both, 0)),
        "--plays several",
        &["--by COLUMN"],
    );
}

#[test]
fn a_kind_column_does_not_hide_a_second_play() {
    let once = "a,0,9\nb,5,20\na,10,30\nb,40,50\n";
    let text = format!("kind,{HEADER}{once}{once}");
    refuses(&text, "", &["--plays several"]);
    refuses(&text, "--by kind", &["where kind=a", "--plays several"]);
    assert_eq!(
        peaks(&text, "--by kind=a --plays several"),
        "kind=a, play=1: 1; kind=a, play=2: 1"
    );
    refuses(
        "name,spawn,despawn\na,0,9\nb,20,30\nc,0,9\nd,20,30\n",
        "",
        &["--plays several"],
    );
}

#[test]
fn groups_are_text_and_limited() {
    let text = "kind,spawn,despawn\n1,0,9\n01,0,9\n 1 ,2,9\n,3,9\n";
    assert_eq!(peaks(text, "--by kind"), "kind=1: 2; kind=01: 1; kind=: 1");
    refuses(text, "--by kind=2", &["Its values are 1, 01"]);
    refuses(text, "--by sort", &["the columns are kind, spawn, despawn"]);
    let many = |count| {
        (0..count).fold(format!("n,{HEADER}"), |text, n| {
            text + &format!("{n},0,1\n")
        })
    };
    assert_eq!(
        read(many(1000).as_bytes(), &reading("--by n"))
            .unwrap()
            .len(),
        1000
    );
    refuses(many(1001), "--by n", &["line 1002", "at most 1,000 values"]);
}
