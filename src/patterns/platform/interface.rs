//! An object per platform behind a trait, chosen once at start-up.
//!
//! - **Cost:** an indirect call per poll, which cannot be inlined.
//! - **Pitfall:** the trait can offer only what every platform has.
//! - **Choose it** when platforms differ in many ways, or tests need a fake one.

use super::{Devices, Input};

trait Controls {
    fn is_firing(&self, devices: Devices) -> bool;
}

struct Desktop;
struct Touch;

impl Controls for Desktop {
    fn is_firing(&self, devices: Devices) -> bool {
        devices.button
    }
}

impl Controls for Touch {
    fn is_firing(&self, devices: Devices) -> bool {
        devices.touches > 0
    }
}

/// A field of type `IInput`.
pub struct TraitInput(Box<dyn Controls>);

impl Input for TraitInput {
    fn new(is_mobile: bool) -> Self {
        Self(if is_mobile {
            Box::new(Touch)
        } else {
            Box::new(Desktop)
        })
    }

    #[inline]
    fn is_firing(&self, devices: Devices) -> bool {
        self.0.is_firing(devices)
    }
}
