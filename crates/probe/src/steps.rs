//! Runs a routine one [`Step`] at a time.
//!
//! Between steps patternbench reads callgrind's counts or this process's memory, and then chooses
//! the next. The routine keeps its state meanwhile, since all the steps are in one call of the
//! user's closure.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::allocator::{self, Role};
use crate::protocol::{Method, Step};
use crate::sampler::{self, Hook};
use crate::{callgrind, channel, clock, glibc};

/// The probe's dumps so far, over the whole process.
static DUMPS: AtomicU64 = AtomicU64::new(0);

#[derive(Default)]
pub(crate) struct Steps {
    /// Whether the current step is counted.
    is_counting: bool,
}

impl Steps {
    /// Ends the current step, if there is one, and returns the iterations of the next.
    pub(crate) fn next(&mut self, method: Method) -> Option<u64> {
        // criterion reads no clock for `iter_custom`, so nothing else marks its start and end.
        let has_own_loop = method == Method::Custom;
        if self.is_counting {
            if has_own_loop {
                sampler::end();
            }
            let number = DUMPS.fetch_add(1, Relaxed) + 1;
            callgrind::dump(number);
        }

        let step = glibc::with_registers_in_memory(|| channel::ask_for_a_step(DUMPS.load(Relaxed)));
        if step == Step::Stop {
            clock::resume();
        } else if glibc::IS_AVAILABLE {
            // Without the registers, equal memory would prove nothing. The clock then runs on, so
            // that it is never equal.
            clock::stop();
        }
        self.set_counting(matches!(step, Step::Count(_)));
        if self.is_counting && has_own_loop {
            sampler::start();
        }
        match step {
            Step::Run(iterations) | Step::Count(iterations) => Some(iterations),
            Step::Stop => None,
        }
    }

    /// Each switch makes valgrind translate the program's code again.
    fn set_counting(&mut self, is_counting: bool) {
        if is_counting == self.is_counting {
            return;
        }
        self.is_counting = is_counting;
        allocator::set_role(Role::Ignored);
        allocator::watch(is_counting);
        if is_counting {
            sampler::set_hook(Hook::Callgrind);
            callgrind::Request::StartInstrumentation.send();
        } else {
            sampler::set_hook(Hook::Nothing);
            callgrind::Request::StopInstrumentation.send();
        }
    }
}
