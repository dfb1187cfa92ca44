//! Runs the samples of one request inside criterion's `Bencher`.
//!
//! The body of each `Bencher` method becomes a loop over [`Sampler::next`]. So one call of the
//! user's closure gives a warm-up and many samples, and its setup runs once. [`start`] and [`end`]
//! are called where criterion starts and stops its clock.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::allocator::{self, Role};
use crate::protocol::{Message, Method, Request, Sample, Task};
use crate::steps::Steps;
use crate::watch::Watch;
use crate::{callgrind, cpu, heap, sites, trial};

// These two are not thread-local, since a closure may hand its `Bencher` to another thread, as with
// rayon's `install`.

/// The request that is being served.
static REQUEST: Mutex<Option<Request>> = Mutex::new(None);
/// The reply to it. As in criterion, the last `Bencher` call of a closure is the one that counts.
static REPLY: Mutex<Vec<Message>> = Mutex::new(Vec::new());

thread_local! {
    static HOOK: Cell<Hook> = const { Cell::new(Hook::Nothing) };
    /// What the clocks read when the routine last started.
    static STARTED: Cell<Option<Clocks>> = const { Cell::new(None) };
    /// The times that [`Hook::Clocks`] has added up in this sample.
    static CLOCKED: Cell<Sample> = Cell::new(Sample::default());
}

/// What happens when the routine starts and ends.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hook {
    Nothing,
    /// Reads the probe's own clocks. CPU times take system calls, so timed samples go without.
    Clocks {
        with_cpu: bool,
    },
    /// Other threads are counted between iterations too, unless there is setup there.
    Heap {
        has_setup: bool,
    },
    Callgrind,
}

#[derive(Clone, Copy)]
struct Clocks {
    wall: Instant,
    thread: Duration,
    process: Duration,
    children: Duration,
}

/// Serves `request` with one call of the user's closure.
pub(crate) fn run(request: Request, call_benchmark: &mut dyn FnMut()) -> Vec<Message> {
    *lock(&REPLY) = vec![Message::NotSampled];
    *lock(&REQUEST) = Some(request);
    call_benchmark();
    *lock(&REQUEST) = None;
    std::mem::take(&mut *lock(&REPLY))
}

pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn set_hook(hook: Hook) {
    HOOK.set(hook);
}

/// The routine is about to run.
#[inline(always)]
pub fn start() {
    if HOOK.get() != Hook::Nothing {
        start_hook();
    }
}

/// The routine has just run.
#[inline(always)]
pub fn end() {
    if HOOK.get() != Hook::Nothing {
        end_hook();
    }
}

#[cold]
#[inline(never)]
fn start_hook() {
    match HOOK.get() {
        Hook::Nothing => {}
        Hook::Clocks { with_cpu } => {
            let read = |clock: fn() -> Duration| if with_cpu { clock() } else { Duration::ZERO };
            let children = read(cpu::of_ended_children);
            // The thread's clock is read before the process's here, and after it at the end. So a
            // lone thread never seems to have had help from others.
            let thread = read(cpu::of_thread);
            let process = read(cpu::of_process);
            STARTED.set(Some(Clocks {
                wall: Instant::now(),
                thread,
                process,
                children,
            }));
        }
        Hook::Heap { .. } => {
            allocator::count_other_threads(true);
            allocator::set_role(Role::Counted);
        }
        Hook::Callgrind => {
            allocator::set_role(Role::Collected);
            callgrind::Request::ToggleCollection.send();
        }
    }
}

#[cold]
#[inline(never)]
fn end_hook() {
    match HOOK.get() {
        Hook::Nothing => {}
        Hook::Clocks { with_cpu } => {
            let Some(started) = STARTED.take() else {
                return;
            };
            let mut clocked = CLOCKED.get();
            clocked.nanos += nanos(started.wall.elapsed());
            if with_cpu {
                let process = cpu::of_process().saturating_sub(started.process);
                let thread = cpu::of_thread().saturating_sub(started.thread);
                let children = cpu::of_ended_children().saturating_sub(started.children);
                clocked.child_cpu_nanos += nanos(children);
                clocked.own_cpu_nanos += nanos(thread);
                clocked.other_cpu_nanos += nanos(process.saturating_sub(thread));
            }
            CLOCKED.set(clocked);
        }
        Hook::Heap { has_setup } => {
            allocator::set_role(Role::Ignored);
            allocator::count_other_threads(!has_setup);
        }
        Hook::Callgrind => {
            callgrind::Request::ToggleCollection.send();
            allocator::set_role(Role::Ignored);
        }
    }
}

fn nanos(time: Duration) -> u64 {
    time.as_nanos() as u64
}

/// Decides how often the body of a `Bencher` method runs, and records each run.
pub struct Sampler {
    /// `None` if patternbench did not start this program.
    request: Option<Request>,
    method: Method,
    has_wall_time: bool,
    /// What criterion itself asked for.
    criterions_iterations: u64,
    stage: Stage,
    samples: Vec<Sample>,
    /// A count of instructions takes these in place of stages and samples.
    steps: Steps,
}

#[derive(Clone, Copy)]
enum Stage {
    New,
    WarmingUp,
    Sampling(Start),
}

/// How a sample began.
#[derive(Clone, Copy)]
struct Start {
    iterations: u64,
    at: Instant,
    child_cpu: Duration,
    /// Only for a timed sample.
    watch: Option<Watch>,
}

impl Sampler {
    /// `measurement` is the name of the type that criterion measures with.
    #[inline(never)]
    pub fn new(method: Method, measurement: &str, criterions_iterations: u64) -> Self {
        Self {
            request: *lock(&REQUEST),
            method,
            has_wall_time: measurement.ends_with("::measurement::WallTime"),
            criterions_iterations,
            stage: Stage::New,
            samples: Vec::new(),
            steps: Steps::default(),
        }
    }

    /// The iterations to run next, if any. `measured` is criterion's figure for the last run.
    #[inline(never)]
    pub fn next(&mut self, measured: f64) -> Option<u64> {
        let Some(request) = self.request else {
            let stage = std::mem::replace(&mut self.stage, Stage::WarmingUp);
            return matches!(stage, Stage::New).then_some(self.criterions_iterations);
        };
        if request.task == Task::TakeSteps {
            let iterations = self.steps.next(self.method);
            if iterations.is_none() {
                self.finish(request.task);
            }
            return iterations;
        }
        match self.stage {
            Stage::New if request.warm_up > 0 => {
                self.stage = Stage::WarmingUp;
                return Some(request.warm_up);
            }
            Stage::New | Stage::WarmingUp => self.switch_on(request.task),
            Stage::Sampling(start) => {
                if self.method == Method::Custom {
                    end();
                }
                let sample = self.read(request.task, measured, start);
                self.samples.push(Sample {
                    iterations: start.iterations,
                    ..sample
                });
            }
        }
        let Some(iterations) = self.next_iterations(request) else {
            self.finish(request.task);
            return None;
        };
        let is_trial = request.task == Task::Trial;
        let child_cpu = if is_trial {
            cpu::of_running_children()
        } else {
            Duration::ZERO
        };
        let watch = (request.task == Task::Time).then(Watch::start);
        self.stage = Stage::Sampling(Start {
            iterations,
            at: Instant::now(),
            child_cpu,
            watch,
        });
        if self.method == Method::Custom {
            start();
        }
        Some(iterations)
    }

    fn next_iterations(&self, request: Request) -> Option<u64> {
        if request.task == Task::Trial {
            return trial::next_iterations(self.method, &self.samples);
        }
        ((self.samples.len() as u64) < request.samples).then_some(request.iterations)
    }

    fn switch_on(&self, task: Task) {
        allocator::set_role(Role::Ignored);
        HOOK.set(match task {
            Task::Time if self.has_wall_time => Hook::Nothing,
            Task::Time => Hook::Clocks { with_cpu: false },
            Task::Trial => Hook::Clocks { with_cpu: true },
            Task::CountHeap | Task::FindSites => {
                heap::take_totals();
                if task == Task::FindSites {
                    sites::start();
                }
                allocator::watch(true);
                Hook::Heap {
                    has_setup: self.method == Method::Batched,
                }
            }
            Task::TakeSteps => unreachable!("it takes steps"),
        });
    }

    /// The figures of the sample that has just ended.
    fn read(&self, task: Task, measured: f64, start: Start) -> Sample {
        match task {
            Task::Trial | Task::Time => {
                let mut sample = Sample {
                    elapsed_nanos: nanos(start.at.elapsed()),
                    ..CLOCKED.take()
                };
                if self.has_wall_time {
                    sample.nanos = measured as u64;
                }
                if let Some(watch) = start.watch {
                    sample.disturbance = watch.finish(sample.nanos);
                }
                if task == Task::Trial {
                    sample.child_cpu_nanos +=
                        nanos(cpu::of_running_children().saturating_sub(start.child_cpu));
                }
                sample
            }
            Task::CountHeap | Task::FindSites => heap::take_totals(),
            Task::TakeSteps => unreachable!("it takes steps"),
        }
    }

    fn finish(&self, task: Task) {
        HOOK.set(Hook::Nothing);
        allocator::count_other_threads(false);
        allocator::watch(false);
        let mut reply = Vec::new();
        for &sample in &self.samples {
            match reply.last_mut() {
                Some(Message::Samples(count, last)) if *last == sample => *count += 1,
                _ => reply.push(Message::Samples(1, sample)),
            }
        }
        if task == Task::FindSites {
            reply.extend(sites::finish().into_iter().map(Message::Site));
        }
        reply.push(Message::Done {
            method: self.method,
            has_wall_time: self.has_wall_time,
        });
        allocator::set_role(Role::Other);
        *lock(&REPLY) = reply;
    }
}
