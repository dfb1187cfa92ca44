//! Runs a routine one [`Step`] at a time.
//!
//! Between steps patternbench reads callgrind's counts or this process's memory, and then chooses
//! the next. The routine keeps its state meanwhile, since all the steps are in one call of the
//! user's closure.
//!
//! Each time that instrumentation is switched on, callgrind makes new records for all the code that
//! then runs. It never frees them, and goes through them all for every dump. So a step counts all its
//! samples before it talks to patternbench again, and that code is never instrumented.
//!
//! Leaving instrumentation on between benchmarks would be faster still. But callgrind then counts calls
//! even while it collects nothing, so the setup's calls to `malloc` would be charged to the routine.

use std::collections::VecDeque;

use crate::allocator::{self, Role};
use crate::protocol::{Method, Step};
use crate::sampler::{self, Hook};
use crate::{callgrind, channel, clock, glibc};

#[derive(Default)]
pub(crate) struct Steps {
    /// The iterations of each sample that is still to be counted. The first is running.
    samples: VecDeque<u64>,
}

impl Steps {
    /// Ends the current run of the routine, if there is one, and returns the iterations of the next.
    pub(crate) fn next(&mut self, method: Method) -> Option<u64> {
        // criterion reads no clock for `iter_custom`, so nothing else marks its start and end.
        let has_own_loop = method == Method::Custom;
        if self.samples.pop_front().is_some() {
            if has_own_loop {
                sampler::end();
            }
            callgrind::dump();
            if self.samples.is_empty() {
                stop_counting();
            }
        }

        if self.samples.is_empty() {
            match pause() {
                Step::Stop => return None,
                Step::Run(iterations) => return Some(iterations),
                Step::Count(samples) => self.samples = samples.into(),
            }
            start_counting();
        }
        let iterations = self.samples[0];
        if has_own_loop {
            sampler::start();
        }
        Some(iterations)
    }
}

fn pause() -> Step {
    let step = glibc::with_registers_in_memory(channel::ask_for_a_step);
    if step == Step::Stop {
        clock::resume();
    } else if glibc::IS_AVAILABLE {
        // Without the registers, equal memory would prove nothing. The clock then runs on, so
        // that it is never equal.
        clock::stop();
    }
    step
}

fn start_counting() {
    allocator::set_role(Role::Ignored);
    allocator::watch(true);
    sampler::set_hook(Hook::Callgrind);
    callgrind::Request::StartInstrumentation.send();
}

fn stop_counting() {
    callgrind::Request::StopInstrumentation.send();
    sampler::set_hook(Hook::Nothing);
    allocator::watch(false);
}
