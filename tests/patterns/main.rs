//! Tests that check each family's variants against a simple model of what they must do.

mod event;
mod object_pool;
mod others;
mod pool;
mod state;

use proptest::test_runner::{Config, RngSeed};

/// The seed is fixed, so that a failure repeats.
fn config() -> Config {
    Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
