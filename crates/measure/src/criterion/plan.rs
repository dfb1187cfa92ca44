//! Decides how many iterations of a benchmark each instrument takes, from the time of one.
//!
//! The numbers are multiples of 60 wherever time allows. A benchmark often runs one frame of a game
//! in each iteration, and work that the game does once a second is then equally often in every
//! sample.

use std::time::Duration;

use patternbench_probe::protocol::{Request, Task};
use patternbench_results::Nanos;

/// The iterations that make one second of a game.
const GAME_SECOND: u64 = 60;
/// What counting the heap is taken to add to each iteration.
const COUNTING_OVERHEAD: Nanos = Nanos(100.0);
/// The windows to choose from for a benchmark that is fast enough, the longest first.
const LONG_WINDOWS: [u64; 5] = [3600, 1200, 600, 240, 120];

#[derive(Clone, Copy)]
pub struct IterationPlan {
    /// The time of one iteration, with any setup that each iteration has.
    pub iteration_time: Nanos,
}

/// How a round of timing samples a routine.
#[derive(Clone, Copy)]
pub struct Sampling {
    sample_time: Duration,
    /// A routine gets more than the fewest samples only if they fit into this.
    round_time: Duration,
    fewest_samples: u64,
    most_samples: u64,
}

impl Sampling {
    /// Long enough to take in work that only some iterations do.
    pub const USUAL: Self = Self {
        sample_time: Duration::from_millis(1),
        round_time: Duration::from_millis(10),
        fewest_samples: 2,
        most_samples: 5,
    };
    /// Every iteration of a [stateless](super::stateless) routine does the same work, so a sample need
    /// only be long enough for the clock.
    pub const STATELESS: Self = Self {
        sample_time: Duration::from_micros(200),
        round_time: Duration::from_millis(1),
        fewest_samples: 1,
        most_samples: 3,
    };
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

    /// One round: a warm-up as long as one sample, and then the samples.
    pub fn timing_request(self, sampling: Sampling) -> Request {
        let mut iterations = self.iterations_in(sampling.sample_time);
        if iterations > GAME_SECOND {
            iterations -= iterations % GAME_SECOND;
        }
        // In a slow benchmark each sample is one iteration, and fewer samples fit.
        let samples_in_two_seconds = self.iterations_in(Duration::from_secs(2));
        let fewest_samples = samples_in_two_seconds.min(sampling.fewest_samples);
        let affordable_samples = self.iterations_in(sampling.round_time);
        let samples = affordable_samples.clamp(fewest_samples, sampling.most_samples);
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

    /// The first sample of a stateless routine's short count, which has tens of thousands of
    /// instructions. A very fast routine gets no short count.
    ///
    /// There are few lengths to choose from, so that the next command usually chooses the same one.
    pub fn iterations_of_a_short_sample(self) -> Option<u64> {
        match self.iterations_in(Duration::from_millis(20)) {
            100_000.. => None,
            10_000.. => Some(60),
            720.. => Some(12),
            _ => Some(1),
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
    fn a_stateless_routine_gets_fewer_and_shorter_samples() {
        let samples_and_iterations = |nanos, sampling| {
            let request = IterationPlan::new(Nanos(nanos)).timing_request(sampling);
            (request.samples, request.iterations)
        };
        assert_eq!(samples_and_iterations(1e3, Sampling::USUAL), (5, 960));
        assert_eq!(samples_and_iterations(1e3, Sampling::STATELESS), (3, 180));
        assert_eq!(samples_and_iterations(1e8, Sampling::USUAL), (2, 1));
        assert_eq!(samples_and_iterations(1e8, Sampling::STATELESS), (1, 1));
    }

    #[test]
    fn a_slow_benchmark_gets_few_iterations() {
        let plan = IterationPlan::new(Nanos(378e6));
        assert_eq!(plan.heap_plan().warm_up, 2);
        assert_eq!(plan.heap_plan().counted, 5);
        assert_eq!(plan.instruction_plan().iterations, 1);
        assert_eq!(plan.instruction_plan().samples, 1);
        assert_eq!(
            plan.duration_of(plan.timing_request(Sampling::USUAL)),
            Duration::from_millis(3 * 378)
        );
    }
}
