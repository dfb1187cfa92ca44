//! Logs with an id and a row per event.

use super::*;

#[test]
fn an_event_column_is_read_with_ids_that_are_used_again() {
    let rows = [
        "0,a,Spawn",
        "4,b,spawn",
        "9,a,despawn",
        "9,a,spawn",
        "12,a,Destroyed",
    ];
    for order in [
        [0, 1, 2, 3, 4],
        [4, 3, 2, 1, 0],
        [0, 3, 2, 4, 1],
        [0, 1, 3, 2, 4],
    ] {
        let text = format!(
            "frame,id,event\n{}\n",
            order.map(|row| rows[row]).join("\n")
        );
        assert_eq!(lives(&text, ""), [(0, 9), (4, 12), (9, 12)], "{text}");
    }
}

#[test]
fn a_row_at_the_spawn_and_one_at_the_despawn_are_one_object() {
    for rows in [
        "7,0,\n7,0,8\n7,8,\n3,9,\n7,8,15\n",
        "7,0,\n7,,8\n7,8,\n3,9,\n7,,15\n",
    ] {
        for id in ["id", "BulletId"] {
            let text = format!("{id},spawn,despawn\n{rows}");
            assert_eq!(lives(&text, ""), [(0, 8), (8, 15), (9, 15)], "{text}");
        }
    }
    let unnamed = "who,spawn,despawn\na,0,\na,0,8\nb,9,\nb,9,15\n";
    refuses(unnamed, "", &["--id COLUMN", "--id none"]);
    assert_eq!(lives(unnamed, "--id who"), [(0, 8), (9, 15)]);
    assert_eq!(lives(unnamed, "--id none").len(), 4);
    assert_eq!(lives("id,spawn,despawn\n1,0,5\n1,0,5\n1,7,\n", "").len(), 3);
}

#[test]
fn events_that_do_not_pair_up_are_named_by_line() {
    for (rows, words) in [
        (
            "0,1,spawn\n5,2,despawn\n",
            "line 3: this id despawns, but it is not live",
        ),
        (
            "0,1,spawn\n5,1,despawn\n6,1,despawn\n",
            "line 4: this id despawns",
        ),
        (
            "0,1,spawn\n5,1,spawn\n",
            "line 3: this id spawns while it is still live from line 2",
        ),
        (
            "0,1,spawn\n5,1,hit\n",
            "line 3, column 3 (event): \"hit\" is not known",
        ),
        ("0,,spawn\n", "line 2, column 2 (id): the cell is empty"),
    ] {
        refuses(format!("frame,id,event\n{rows}"), "", &[words]);
    }
    refuses("frame,event\n0,spawn\n", "", &["--id COLUMN"]);
}

#[test]
fn other_names_and_words_can_be_given() {
    let text = "when,who,what\n0,a,fire\n1,b,fire\n2,a,bounce\n5,a,hit\n7,b,expire\n";
    let options = |events| format!("--columns when,what --id who --events {events}");
    assert_eq!(lives(text, &options("fire,hit,expire")), [(0, 5), (1, 7)]);
    refuses(text, &options("fire,hti"), &["no row has the event hti"]);
}

#[test]
fn a_despawn_belongs_to_the_group_of_its_spawn() {
    let text = "frame,id,event,kind\n0,1,spawn,a\n1,2,spawn,b\n2,1,despawn,\n3,1,spawn,b\n";
    assert_eq!(peaks(text, "--by kind"), "kind=a: 1; kind=b: 2");
}

#[test]
fn spawns_that_are_written_a_frame_late_are_no_new_play() {
    let text = "frame,id,event\n4,1,spawn\n5,1,despawn\n4,2,spawn\n9,2,despawn\n8,3,spawn\n";
    assert_eq!(lives(text, ""), [(4, 5), (4, 9), (8, 9)]);
}

#[test]
fn several_plays_of_events_are_ambiguous() {
    let text = format!(
        "frame,id,event\n{}",
        "0,1,spawn\n5,2,spawn\n9,1,despawn\n14,3,spawn\n".repeat(2)
    );
    refuses(
        &text,
        "",
        &["As 2 plays its peak is 2: give --plays several"],
    );
    assert_eq!(peaks(&text, "--plays several"), "play=1: 2; play=2: 2");
}
