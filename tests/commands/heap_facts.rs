//! Tests that the measured heap figures of the built-in variants are those worked out by hand.

use crate::support::{Rows, Sandbox};

/// Counts the allocations of these cases at size 100.
fn counted(filters: &str) -> Rows {
    let sandbox = Sandbox::new();
    sandbox
        .measure(&format!("{filters} --sizes 100 --metrics allocations"))
        .exits(0);
    sandbox.rows()
}

#[test]
fn allocate_makes_one_allocation_per_shot_and_warm_pools_none() {
    let rows = counted("pool/steady");
    let shots = rows.number("pool/steady/allocate/100", "operations_per_frame");
    assert!(shots > 1.0);
    assert_eq!(
        rows.number("pool/steady/allocate/100", "allocations_per_frame"),
        shots
    );
    assert!(
        (rows.number("pool/steady/allocate/100", "bytes_per_frame") - 24.0 * shots).abs() < 1e-4
    );
    for pool in ["array", "list", "queue", "generic", "generic-checked"] {
        assert_eq!(
            rows.number(&format!("pool/steady/{pool}/100"), "allocations_per_frame"),
            0.0,
            "{pool}"
        );
    }
}

#[test]
fn peak_bytes_are_what_the_pool_holds_and_not_the_script() {
    let rows = counted("pool/steady");
    // 200 slots of a flag and a bullet; or 200 bullets and two lists of pointers to them.
    assert_eq!(
        rows.number("pool/steady/array/100", "peak_bytes"),
        200.0 * 28.0
    );
    assert_eq!(
        rows.number("pool/steady/queue/100", "peak_bytes"),
        200.0 * (24.0 + 2.0 * 8.0)
    );
    assert_eq!(
        rows.number("pool/steady/array/100", "setup_allocations"),
        1.0
    );
    assert_eq!(
        rows.number("pool/steady/queue/100", "setup_allocations"),
        202.0
    );
}

#[test]
fn the_generic_pools_grow_on_demand() {
    let rows = counted("pool/steady/generic*");
    for pool in ["generic", "generic-checked"] {
        assert!(rows.number(&format!("pool/steady/{pool}/100"), "idle_objects") < 10.0);
    }
}

#[test]
fn closures_and_observers_differ_in_the_call_alone() {
    let rows = counted("event/mixed");
    let held = |variant| {
        ["setup_allocations", "peak_bytes"]
            .map(|column| rows.number(&format!("event/mixed/{variant}/100"), column))
    };
    assert_eq!(held("closure"), held("trait"));
    assert_ne!(held("bus"), held("trait"));
}

#[test]
fn boxed_makes_one_allocation_per_transition_and_the_others_none() {
    let rows = counted("state/patrol-twitchy");
    let number =
        |variant, column| rows.number(&format!("state/patrol-twitchy/{variant}/100"), column);
    let transitions = number("boxed", "operations_per_frame");
    assert!((45.0..55.0).contains(&transitions));
    assert_eq!(number("boxed", "allocations_per_frame"), transitions);
    assert_eq!(number("reused", "allocations_per_frame"), 0.0);
    assert_eq!(number("enum", "allocations_per_frame"), 0.0);
}

#[test]
fn dispatching_allocates_nothing() {
    let rows = counted("event/broadcast event/mixed");
    assert_eq!(rows.0.len(), 10);
    for id in rows.0.keys() {
        assert_eq!(rows.number(id, "allocations_per_frame"), 0.0, "{id}");
    }
}

#[test]
fn a_profile_names_the_line_that_allocates() {
    let sandbox = Sandbox::new();
    sandbox
        .run("heap pool/steady/allocate/10 --allow-debug --profile heap.json")
        .exits(0)
        .says("peak bytes");
    let profile = sandbox.read("heap.json");
    assert!(profile.contains("dhatFileVersion") && profile.contains("allocate.rs"));
}

#[test]
fn twelve_units_write_5760_bytes_of_snapshots_a_second_or_168_of_orders() {
    let sandbox = Sandbox::new();
    sandbox
        .measure("replay/*/*/12 --metrics allocations")
        .exits(0)
        .says("smaller than snapshots.  holds in record at 12 units");
    let rows = sandbox.rows();
    for workload in ["record", "playback"] {
        let [snapshot, log] =
            ["snapshot", "command-log"].map(|variant| format!("replay/{workload}/{variant}/12"));
        assert_eq!(
            [&snapshot, &log].map(|id| rows.number(id, "bytes_per_second")),
            [5760.0, 168.0]
        );
        assert_eq!(
            rows.cell(&snapshot, "checksum"),
            rows.cell(&log, "checksum")
        );
    }
}

#[test]
fn packed_allocates_nothing_and_holds_no_more_than_slab() {
    let rows = counted("pool/scale/packed pool/scale/slab");
    assert_eq!(
        rows.number("pool/scale/packed/100", "allocations_per_frame"),
        0.0
    );
    assert!(
        rows.number("pool/scale/packed/100", "peak_bytes")
            <= rows.number("pool/scale/slab/100", "peak_bytes")
    );
}
