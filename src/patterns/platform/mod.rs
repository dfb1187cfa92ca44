//! Platforms: the game fires on a button at a desktop, and on a touch on a phone.

mod compiled;
mod interface;
mod runtime;

pub use compiled::CompiledInput;
pub use interface::TraitInput;
pub use runtime::RuntimeInput;

/// Whether this build is for a phone.
pub const IS_MOBILE: bool = cfg!(any(target_os = "android", target_os = "ios"));

/// What the hardware says at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Devices {
    /// The fire button is down.
    pub button: bool,
    /// Fingers on the screen.
    pub touches: u8,
}

/// Reads the fire control of the platform that the game is on.
///
/// ```
/// use patternbench::patterns::platform::{Devices, Input, RuntimeInput};
///
/// assert!(RuntimeInput::new(true).is_firing(Devices { button: false, touches: 1 }));
/// ```
pub trait Input {
    /// The input for the platform found at start-up.
    fn new(is_mobile: bool) -> Self;
    /// Whether the player is firing.
    fn is_firing(&self, devices: Devices) -> bool;
}
