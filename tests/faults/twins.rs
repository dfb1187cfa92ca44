//! Tests of a user's own C# twins that go wrong. A twin is the C# version of a Rust variant.

use patternbench::patterns::pool::QueuePool;
use patternbench::{Suite, Variant};

use crate::support::has_mono;

const QUEUE_POOL: &str = include_str!("../../src/csharp/Pools/QueuePool.cs");

/// The method of `QUEUE_POOL` that each faulty twin replaces.
const SOUND_GET: &str = "public Bullet Get() => idle.Count > 0 ? idle.Dequeue() : null;";
const STALE_GET: &str = "public Bullet Get() { return idle.Peek(); }";
const THROWING_GET: &str =
    "public Bullet Get() { throw new InvalidOperationException(\"no ammo\"); }";
/// Stalls in the middle of play, as a busy machine would.
const STALLING_GET: &str = "int shots; public Bullet Get() { \
    if (++shots % 2000 == 0) System.Threading.Thread.Sleep(30); return idle.Dequeue(); }";

pub fn suite() -> Suite {
    Suite::empty()
        .pool::<QueuePool>(faulty_twin("Stale", STALE_GET))
        .pool::<QueuePool>(faulty_twin("Throws", THROWING_GET))
        .pool::<QueuePool>(faulty_twin("Stalls", STALLING_GET))
}

fn faulty_twin(class: &str, get_method: &str) -> Variant {
    let source = QUEUE_POOL
        .replace("QueuePool", class)
        .replace(SOUND_GET, get_method);
    Variant::new(&class.to_lowercase()).twin(&format!("{class}.cs"), &source)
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
    sandbox
        .measure("--scenario game.toml --runtime mono --metrics time")
        .exits(2)
        .says("stale/1@mono failed: Stale gives a different answer from its Rust twin")
        .says("throws/1@mono failed: it threw InvalidOperationException: no ammo");
    let rows = sandbox.rows();
    assert_eq!(rows.cell("pool/scenario/stale/1@mono", "ns_per_frame"), "");
    let stalls = "pool/scenario/stalls/1@mono";
    assert_eq!(rows.cell(stalls, "collections"), "0");
    assert_eq!(rows.cell(stalls, "longest_pause_ns"), "");
}
