//! The instruments, the worker process that they run in, and the session that directs workers.
//!
//! ```text
//! Session --request--> Worker (a fresh process) --> check, heap, time or callgrind
//!         <--replies--
//! ```

mod call_sites;
mod callgrind;
mod check;
mod clock_lock;
mod environment;
mod hook;
pub mod interrupt;
mod program;
mod protocol;
mod repeat;
mod serve;
mod session;
mod threads;
mod time;
mod variables;
mod variation;
mod worker;

pub use call_sites::CallSite;
pub use callgrind::{
    COUNTING_ENVIRONMENT, count_alone, ensure_instructions_are_countable, valgrind_version,
};
pub use clock_lock::ClockLock;
pub use environment::{this_build, this_machine};
pub use hook::{Counting, ensure_heap_is_countable};
pub use program::Program;
pub use protocol::WORKER_ARGUMENT;
pub use repeat::{Repeats, repeat};
pub use serve::serve;
pub use session::{Session, Step};
pub use variables::environment_digest;
pub use variation::Variation;
pub use worker::Worker;
