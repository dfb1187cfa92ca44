//! Two machines side by side. One machine would need a state for every pair: idle on the ground,
//! running in the air, and so on.

use super::leap::Leap;
use super::stride::Stride;
use crate::patterns::state::Machine;

/// A player whose running is held by the machine `S`, and whose jumping by `L`.
pub struct Player<S, L> {
    /// Along the ground.
    pub stride: Stride,
    /// Up and down.
    pub leap: Leap,
    machines: (S, L),
}

impl<S: Machine<Stride>, L: Machine<Leap>> Default for Player<S, L> {
    fn default() -> Self {
        let mut stride = Stride::default();
        let mut leap = Leap::default();
        let machines = (S::start(&mut stride), L::start(&mut leap));
        Self {
            stride,
            leap,
            machines,
        }
    }
}

impl<S: Machine<Stride>, L: Machine<Leap>> Player<S, L> {
    /// Runs both machines for one frame, and returns how many of them changed state.
    #[inline]
    pub fn frame(&mut self, stick: f32, jump_button: bool) -> u32 {
        self.stride.stick = stick;
        self.leap.button = jump_button;
        u32::from(self.machines.0.frame(&mut self.stride))
            + u32::from(self.machines.1.frame(&mut self.leap))
    }
}
