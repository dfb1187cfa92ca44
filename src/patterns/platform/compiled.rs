//! The platform is chosen when the game is built, as `#if` does.
//!
//! - **Cost:** none: the other platform's code is not in the program.
//! - **Pitfall:** the code that is left out is not even compiled, and breaks unnoticed.
//! - **Choose it** when the other platform's code could not compile here anyway.

use super::{Devices, Input};

/// `#if UNITY_ANDROID || UNITY_IOS`. It takes no notice of what is found at start-up.
pub struct CompiledInput;

impl Input for CompiledInput {
    fn new(_: bool) -> Self {
        Self
    }

    #[cfg(any(target_os = "android", target_os = "ios"))]
    #[inline]
    fn is_firing(&self, devices: Devices) -> bool {
        devices.touches > 0
    }

    #[cfg(not(any(target_os = "android", target_os = "ios")))]
    #[inline]
    fn is_firing(&self, devices: Devices) -> bool {
        devices.button
    }
}
