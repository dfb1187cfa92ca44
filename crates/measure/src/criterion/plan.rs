//! Decides how many iterations of a benchmark each instrument takes, from the time of one.
//!
//! The numbers are multiples of 60 wherever time allows. A benchmark often runs one frame of a game
//! in each iteration, and work that the game does once a second is then equally often in every
//! sample.

use std::time::Duration;

use patternbench_probe::protocol::{Request, Task};
use patternbench_results::Nanos;

use super::stateless::WarmUp;

/// The iterations that make one second of a game.
const GAME_SECOND: u64 = 60;
const MOST_TIMED_SAMPLES: u64 = 5;
/// Further samples are for work that only some iterations do, and a stateless routine has none.
const MOST_TIMED_SAMPLES_IF_STATELESS: u64 = 3;
/// What counting the heap is taken to add to each iteration.
const COUNTING_OVERHEAD: Nanos = Nanos(100.0);
/// The windows to choose from for a benchmark that is fast enough, the longest first.
const LONG_WINDOWS: [u64; 5] = [3600, 1200, 600, 240, 120];

#[derive(Clone, Copy)]
pub struct IterationPlan {
    /// The time of one iteration, with any setup that each iteration has.
    pub iteration_time: Nanos,
}

/// The iterations of a heap count.
#[derive(Clone, Copy)]
pub struct HeapPlan {
    pub warm_up: u64,
    pub counted: u64,
    /// The figures are those of the cheapest run of this many iterations in a row.
    pub window: u64,
}

/// The iterations of an instruction count. The warm-up is as long as one sample.
#[derive(Clone, Copy)]
pub struct InstructionPlan {
    /// The iterations of each sample.
    pub iterations: u64,
    pub samples: u64,
}

impl IterationPlan {
    pub fn new(iteration_time: Nanos) -> Self {
        Self { iteration_time }
    }

    /// How many iterations fit into `time`, and at least one.
    pub fn iterations_in(self, time: Duration) -> u64 {
        let iterations = time.as_nanos() as f64 / self.iteration_time.0;
        (iterations as u64).max(1)
    }

    /// How long `request` should take without valgrind.
    pub fn duration_of(self, request: Request) -> Duration {
        self.time_of(request.warm_up + request.iterations * request.samples)
    }

    /// How long so many iterations should take without valgrind.
    pub fn time_of(self, iterations: u64) -> Duration {
        Duration::from_nanos((iterations as f64 * self.iteration_time.0) as u64)
    }

    /// One round: a warm-up and five samples of a millisecond, or fewer of a slow or stateless benchmark.
    pub fn timing_request(self, warm_up_if_stateless: Option<WarmUp>) -> Request {
        let mut iterations = self.iterations_in(Duration::from_millis(1));
        if iterations > GAME_SECOND {
            iterations -= iterations % GAME_SECOND;
        }
        // In a slow benchmark each sample is one iteration, and fewer samples fit.
        let fewest_samples = self.iterations_in(Duration::from_secs(2)).min(2);
        let affordable_samples = self.iterations_in(Duration::from_millis(10));
        let most_samples = match warm_up_if_stateless {
            Some(_) => MOST_TIMED_SAMPLES_IF_STATELESS,
            None => MOST_TIMED_SAMPLES,
        };
        let samples = affordable_samples.clamp(fewest_samples, most_samples);
        Request {
            task: Task::Time,
            warm_up: iterations,
            iterations,
            samples,
        }
    }

    /// Plans a heap count so that some window is free of one-off growth.
    ///
    /// A buffer that doubles does so at most once while the number of iterations doubles. So there
    /// is always a window in which it does not grow. If there is time for a long warm-up, there is
    /// also one in which none of several such buffers grows.
    pub fn heap_plan(self) -> HeapPlan {
        let while_counting = Self::new(Nanos(self.iteration_time.0 + COUNTING_OVERHEAD.0));
        let affordable = while_counting.iterations_in(Duration::from_millis(100));
        for window in LONG_WINDOWS {
            let plan = HeapPlan {
                warm_up: 4 * window,
                counted: 4 * window,
                window,
            };
            if plan.warm_up + plan.counted <= affordable {
                return plan;
            }
        }
        let window = match self.iterations_in(Duration::from_secs(1)) {
            500.. => 2 * GAME_SECOND,
            30.. => GAME_SECOND,
            in_a_second => in_a_second,
        };
        HeapPlan {
            warm_up: window,
            counted: 2 * window + 1,
            window,
        }
    }

    /// Samples for callgrind, which runs them about 50 times slower.
    pub fn instruction_plan(self) -> InstructionPlan {
        let plan = |iterations, samples| InstructionPlan {
            iterations,
            samples,
        };
        match self.iterations_in(Duration::from_millis(20)) {
            10_000.. => plan(10 * GAME_SECOND, 3),
            720.. => plan(2 * GAME_SECOND, 3),
            180.. => plan(GAME_SECOND, 3),
            20.. => plan(GAME_SECOND, 1),
            affordable => plan(affordable, 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_game_seconds_are_counted_down_to_30_iterations_a_second() {
        for nanos in [0.3, 20.0, 5e3, 1e6, 16.7e6, 33e6] {
            let window = IterationPlan::new(Nanos(nanos)).heap_plan().window;
            assert_eq!(window % 60, 0, "{nanos}");
        }
    }

    #[test]
    fn a_slow_benchmark_gets_few_iterations() {
        let plan = IterationPlan::new(Nanos(378e6));
        assert_eq!(plan.heap_plan().warm_up, 2);
        assert_eq!(plan.heap_plan().counted, 5);
        assert_eq!(plan.instruction_plan().iterations, 1);
        assert_eq!(plan.instruction_plan().samples, 1);
        assert_eq!(
            plan.duration_of(plan.timing_request(None)),
            Duration::from_millis(3 * 378)
        );
    }
}
