//! Every case as an ordinary criterion benchmark: `cargo bench --bench time -- pool/steady`.
//!
//! criterion's time is per cycle, and its interval covers one process only. To compare variants,
//! use `patternbench run`.

use std::time::Duration;

use criterion::Criterion;
use patternbench::{Suite, bench_support};

fn main() {
    // These are shorter than criterion's defaults, since there are hundreds of cases. Its flags
    // override them.
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .sample_size(20)
        .nresamples(10_000)
        .configure_from_args();
    bench_support::register(Suite::builtin(), &mut criterion);
    criterion.final_summary();
}
