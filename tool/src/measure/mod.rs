//! The order of a measurement, for any target: answers, then counts, then rounds of timing.

mod answers;
mod clock_lock;
mod counts;
mod machine;
mod rounds;
mod side;

pub use answers::check;
pub use clock_lock::ClockLock;
pub use counts::{count, repeat};
pub use machine::this_machine;
pub use rounds::Schedule;
pub use side::Side;

#[cfg(test)]
mod tests;
