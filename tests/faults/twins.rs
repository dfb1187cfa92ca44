//! A user's own twins in C#, which go wrong.

use patternbench::patterns::pool::QueuePool;
use patternbench::{Suite, Variant};

use crate::support::has_mono;

pub fn suite() -> Suite {
    let twins = [
        ("Stale", "public Bullet Get() { return idle.Peek(); }"),
        (
            "Throws",
            "public Bullet Get() { throw new InvalidOperationException(\"no ammo\"); }",
        ),
        // As a busy machine would, in the middle of play.
        (
            "Stalls",
            "int shots; public Bullet Get() { if (++shots % 2000 == 0) System.Threading.Thread.Sleep(30); return idle.Dequeue(); }",
        ),
    ];
    twins
        .into_iter()
        .fold(Suite::empty(), |suite, (name, get)| {
            let queue =
                include_str!("../../src/csharp/Pools/QueuePool.cs").replace("QueuePool", name);
            let text = queue.replace(
                "public Bullet Get() => idle.Count > 0 ? idle.Dequeue() : null;",
                get,
            );
            suite.pool::<QueuePool>(
                Variant::new(&name.to_lowercase()).twin(&format!("{name}.cs"), &text),
            )
        })
}

pub fn a_wrong_twin_is_refused_by_name_and_a_stall_is_no_pause() {
    if !has_mono() {
        return;
    }
    let sandbox = crate::sandbox("twins");
    sandbox.write(
        "game.toml",
        "[pool]\nshots_per_second = 10\nlifetime_seconds = 1",
    );
    (sandbox
        .measure("--scenario game.toml --runtime mono --metrics time")
        .exits(2))
    .says("stale/1@mono failed: Stale gives a different answer from its Rust twin")
    .says("throws/1@mono failed: it threw InvalidOperationException: no ammo");
    let rows = sandbox.rows();
    assert_eq!(rows.cell("pool/scenario/stale/1@mono", "ns_per_frame"), "");
    assert_eq!(
        ["collections", "longest_pause_ns"].map(|it| rows.cell("pool/scenario/stalls/1@mono", it)),
        ["0", ""]
    );
}
