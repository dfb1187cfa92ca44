//! Decides how many iterations each instrument takes, from the time of one.
//!
//! The numbers are multiples of 60 wherever time allows, so that work which a game does once a
//! second is in every sample, and equally often.

use std::time::Duration;

use patternbench_probe::protocol::{Request, Task};
use patternbench_results::Nanos;

const FRAMES_A_SECOND: u64 = 60;

/// Holds the time of one iteration, with any setup that each iteration has.
#[derive(Clone, Copy)]
pub struct Plan(pub Nanos);

/// The iterations of a heap count.
#[derive(Clone, Copy)]
pub struct HeapPlan {
    pub warm_up: u64,
    pub counted: u64,
    /// The figures are those of the cheapest run of this many iterations in a row.
    pub window: u64,
}

impl Plan {
    /// How many iterations fit into `time`, and at least one.
    fn fitting(self, time: Duration) -> u64 {
        ((time.as_nanos() as f64 / self.0.0) as u64).max(1)
    }

    /// What `request` should take, natively.
    pub fn duration_of(self, request: Request) -> Duration {
        let iterations = request.warm_up + request.iterations * request.samples;
        Duration::from_nanos((iterations as f64 * self.0.0) as u64)
    }

    /// One round: a warm-up and five samples of a millisecond, or fewer of a slow benchmark.
    pub fn timing(self) -> Request {
        let mut iterations = self.fitting(Duration::from_millis(1));
        if iterations > FRAMES_A_SECOND {
            iterations -= iterations % FRAMES_A_SECOND;
        }
        let fewest = self.fitting(Duration::from_secs(2)).min(2);
        let samples = self.fitting(Duration::from_millis(10)).clamp(fewest, 5);
        Request {
            task: Task::Time,
            warm_up: iterations,
            iterations,
            samples,
        }
    }

    /// A buffer that doubles does so at most once while the count of iterations doubles. So there
    /// is always a window without that growth, and with time for a long warm-up, without several.
    pub fn heap(self) -> HeapPlan {
        const COST_OF_COUNTING: f64 = 100.0;
        let affordable =
            Self(Nanos(self.0.0 + COST_OF_COUNTING)).fitting(Duration::from_millis(100));
        if let Some(window) = [3600, 1200, 600, 240, 120]
            .into_iter()
            .find(|it| 8 * it <= affordable)
        {
            return HeapPlan {
                warm_up: 4 * window,
                counted: 4 * window,
                window,
            };
        }
        let window = match self.fitting(Duration::from_secs(1)) {
            500.. => 2 * FRAMES_A_SECOND,
            30.. => FRAMES_A_SECOND,
            in_a_second => in_a_second,
        };
        HeapPlan {
            warm_up: window,
            counted: 2 * window + 1,
            window,
        }
    }

    /// Samples for callgrind, which runs them about 50 times slower. The cheapest one is the count.
    pub fn instructions(self) -> Request {
        let (iterations, samples) = match self.fitting(Duration::from_millis(20)) {
            10_000.. => (600, 3),
            720.. => (120, 3),
            180.. => (60, 3),
            20.. => (60, 1),
            affordable => (affordable, 1),
        };
        Request {
            task: Task::CountInstructions,
            warm_up: iterations,
            iterations,
            samples,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_of_frames_is_counted_down_to_30_frames_a_second() {
        for nanos in [0.3, 20.0, 5e3, 1e6, 16.7e6, 33e6] {
            assert_eq!(Plan(Nanos(nanos)).heap().window % 60, 0, "{nanos}");
        }
    }

    #[test]
    fn a_slow_benchmark_gets_few_iterations() {
        let plan = Plan(Nanos(378e6));
        assert_eq!((plan.heap().warm_up, plan.heap().counted), (2, 5));
        assert_eq!(
            plan.duration_of(plan.instructions()),
            Duration::from_millis(2 * 378)
        );
        assert_eq!(
            plan.duration_of(plan.timing()),
            Duration::from_millis(3 * 378)
        );
    }
}
