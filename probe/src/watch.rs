//! Watches one timed sample for disturbance by other programs.

use std::time::{Duration, Instant};

use crate::cpu;
use crate::protocol::{Contention, Disturbance};

/// Start it just before a sample, and finish it just after.
#[derive(Clone, Copy)]
pub struct Watch {
    contention: Contention,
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

    /// `nanos` is the sample's time. It may be less than all that has passed, if setup was left out.
    pub fn finish(self, nanos: u64) -> Disturbance {
        let lost_nanos = (nanos as f64 * self.lost_share()) as u64;
        Disturbance { lost_nanos, contention: self.contention.max(Contention::read()) }
    }

    fn lost_share(self) -> f64 {
        let wall = self.wall.elapsed();
        let cpu = cpu::of_thread().saturating_sub(self.cpu);
        if self.waits.is_none() || cpu::waits() != self.waits || wall <= cpu {
            return 0.0;
        }
        1.0 - cpu.as_secs_f64() / wall.as_secs_f64()
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn time_off_the_cpu_is_lost_unless_the_thread_chose_to_wait() {
        let mut watch = Watch::start();
        // As if the system had kept the thread waiting for half a minute.
        watch.wall = watch.wall.checked_sub(Duration::from_secs(30)).unwrap();
        assert!(watch.finish(1000).lost_nanos > 900);
        std::thread::sleep(Duration::from_millis(20));
        assert_eq!(watch.finish(1000).lost_nanos, 0);
    }
}
