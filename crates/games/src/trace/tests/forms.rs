//! Units, numbers, encodings and files that were cut off.

use super::*;

#[test]
fn a_unit_in_the_name_is_honoured() {
    for (text, options) in [
        ("spawn_min,despawn_min\n0.25,2", ""),
        ("spawn_game_ms,despawn_game_ms\n15000,120000", ""),
        ("bornMs,diedMs\n15000,120000", "--columns bornms,diedms"),
        ("spawn_time,despawn_time\n15,120", ""),
        ("spawn_time,despawn_time\n15000,120000", "--unit ms"),
    ] {
        assert_eq!(
            lives(text, &format!("--fps 60 {options}")),
            [(900, 7200)],
            "{text}"
        );
    }
}

#[test]
fn a_time_in_no_known_unit_is_not_taken_for_frames() {
    for suffix in ["_time", "Timestamp", "_game_time", "ed_at", "_beats"] {
        let text = format!("spawn{suffix},despawn{suffix}\n1,3\n");
        refuses(&text, "", &["--unit", "frames"]);
        assert_eq!(lives(&text, "--unit frames"), [(1, 3)]);
    }
    refuses("time,id,event\n1,1,spawn\n", "", &["--unit frames"]);
    refuses(
        "born_time,died_time\n1,3\n",
        "--columns born_time,died_time",
        &["--unit frames"],
    );
    refuses("spawn_beats,despawn_beats\n1,3\n", "--fps 60", &["--unit"]);
    refuses(
        "spawn_ms,despawn_ms\n1,3\n",
        "--unit frames",
        &["another unit"],
    );
}

#[test]
fn milliseconds_may_have_three_decimals() {
    assert_eq!(
        lives("spawn_ms,despawn_ms\n33.333,516.667\n", "--fps 60"),
        [(2, 31)]
    );
    let shown = "spawn_ms\tdespawn_ms\n33.333\t516.667\n50.000\t1016.667\n";
    assert_eq!(lives(shown, "--fps 60"), [(2, 31), (3, 61)]);
    for text in [
        "spawn_ms;despawn_ms\n33,333;516,667\n",
        "spawn_ms,despawn_ms\n\"33,333\",\"516,667\"",
    ] {
        refuses(text, "--fps 60", &["line 2", "--decimal"]);
        assert_eq!(lives(text, "--fps 60 --decimal comma"), [(2, 31)]);
        assert_eq!(lives(text, "--fps 60 --decimal point"), [(2000, 31000)]);
    }
}

#[test]
fn a_row_that_was_cut_off_is_refused_by_line() {
    for text in [
        "spawn,despawn\n10,90\n20,120\n3",
        "spawn,despawn\n10,90\n20,120\n3\n40,50\n",
        "spawn,despawn\n10,90\n20,120\n5,13",
        "spawn,despawn,kind\n10,90,a\n20,120,a\n30,99",
        "id,event,frame\n1,spawn,5\n2,spawn,120\n1,despawn,13",
    ] {
        refuses(text, "", &["line 4", "cut off"]);
    }
    assert_eq!(
        peaks("spawn,despawn\n10,90\n20,120\n5,13\n", "--plays one"),
        "2"
    );
    assert_eq!(peaks("spawn,despawn\n10,90\n20,120\n30,130", ""), "3");
}

#[test]
fn another_encoding_is_named_as_the_cause() {
    for (bytes, options) in [
        (&b"\xbd\xc3\xc0\xdb,\xb3\xa1\r\n1,5\r\n"[..], ""),
        (b"\xbd\xc3\xc0\xdb,\xb3\xa1\r\n1,5\r\n", "--columns 시작,끝"),
        (b"spawn_\xb5s,despawn_\xb5s\n1,5\n", "--fps 60"),
        (b"s\0p\0a\0w\0n\0,\0", ""),
        (b"spawn,despawn\n1,5\xa0000\n", ""),
        (b"spawn,despawn,kind\n1,5,\xb3\xa1\n", "--by kind"),
    ] {
        refuses(bytes, options, &["encoding is not UTF-8", "CSV UTF-8"]);
    }
    assert_eq!(parsed(b"spawn,despawn,kind\n1,5,\xb3\xa1\n").end, 5);
}

#[test]
fn a_hundred_rows_may_stand_above_the_header() {
    assert_eq!(parsed("note\n".repeat(100) + CLEAN), parsed(CLEAN));
    refuses("note\n".repeat(101) + CLEAN, "", &["Up to 100 rows"]);
}

#[test]
fn an_object_that_is_still_live_may_be_marked_in_the_usual_ways() {
    for mark in [
        "-1",
        "-1.0",
        "inf",
        "Infinity",
        "∞",
        "2147483647",
        "3.402823E+38",
    ] {
        assert_eq!(
            parsed(CLEAN.replace("1,,b", &format!("1,{mark},b"))),
            parsed(CLEAN),
            "{mark}"
        );
    }
    assert_eq!(lives("spawn,despawn\n-5,-1\n0,4\n", "").len(), 2);
    assert_eq!(peaks("spawn,despawn\n-5,-1\n0,4\n", ""), "1");
    refuses(
        "spawn,despawn\n5,0\n",
        "",
        &["before the spawn", "leave it empty or write -1"],
    );
}
