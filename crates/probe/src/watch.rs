//! Watches one timed sample for disturbance by other programs.

use std::time::{Duration, Instant};

use crate::cpu;
use crate::protocol::{Contention, Disturbance};

/// Start it just before a sample, and finish it just after.
#[derive(Clone, Copy)]
pub struct Watch {
    contention: Contention,
    /// How often the thread had given up the CPU by choice, if the system says.
    waits: Option<u64>,
    cpu: Duration,
    wall: Instant,
}

impl Watch {
    pub fn start() -> Self {
        Self {
            contention: Contention::read(),
            waits: cpu::waits(),
            cpu: cpu::of_thread(),
            wall: Instant::now(),
        }
    }

    /// `nanos` is the sample's time. It may be less than all that has passed, if setup was left
    /// out.
    pub fn finish(self, nanos: u64) -> Disturbance {
        let lost_nanos = self.lost_from(Duration::from_nanos(nanos)).as_nanos() as u64;
        Disturbance {
            lost_nanos,
            contention: self.contention.max(Contention::read()),
        }
    }

    /// The time off the CPU that must have fallen in the `timed` part of the sample. Any that could
    /// have fallen in the setup is left out.
    fn lost_from(self, timed: Duration) -> Duration {
        let wall = self.wall.elapsed();
        let cpu = cpu::of_thread();
        // In some sandboxes that clock moves only every 10 ms, which is too coarse for a sample.
        let is_clock_fine = cpu::of_thread() > cpu;
        let has_waited = self.waits.is_none() || cpu::waits() != self.waits;
        if has_waited || !is_clock_fine {
            return Duration::ZERO;
        }
        timed.min(wall).saturating_sub(cpu.saturating_sub(self.cpu))
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    const SECOND: u64 = 1_000_000_000;

    /// As if the system had kept the thread waiting for half a minute.
    fn after_a_long_interruption() -> Watch {
        let mut watch = Watch::start();
        watch.wall = watch.wall.checked_sub(Duration::from_secs(30)).unwrap();
        watch
    }

    #[test]
    fn time_off_the_cpu_is_lost_unless_the_thread_chose_to_wait() {
        let watch = after_a_long_interruption();
        // A kernel whose clock is too coarse must report nothing.
        let is_clock_fine = cpu::of_thread() != cpu::of_thread();
        assert_eq!(
            watch.finish(30 * SECOND).lost_nanos > 29 * SECOND,
            is_clock_fine
        );
        std::thread::sleep(Duration::from_millis(20));
        assert_eq!(watch.finish(30 * SECOND).lost_nanos, 0);
    }

    #[test]
    fn an_interruption_of_the_setup_takes_nothing_from_the_routine() {
        assert_eq!(after_a_long_interruption().finish(1).lost_nanos, 0);
    }
}
