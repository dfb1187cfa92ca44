//! A flag, tested on every poll.
//!
//! - **Cost:** one branch that always goes the same way, which the CPU predicts.
//! - **Pitfall:** the test spreads to every place that differs, and every platform's code ships.
//! - **Choose it** for a difference or two, or when one build must serve both.

use super::{Devices, Input};

/// `if (Application.isMobilePlatform)`.
pub struct RuntimeInput {
    is_mobile: bool,
}

impl Input for RuntimeInput {
    fn new(is_mobile: bool) -> Self {
        Self { is_mobile }
    }

    #[inline]
    fn is_firing(&self, devices: Devices) -> bool {
        if self.is_mobile {
            devices.touches > 0
        } else {
            devices.button
        }
    }
}
