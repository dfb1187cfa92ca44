//! Replays: record a battle as bytes, and play it back to the same state.

mod command_log;
mod snapshot;

pub use command_log::CommandLog;
pub use snapshot::Snapshots;

use super::Vec2;

/// The battle's frame rate.
pub const FRAMES_PER_SECOND: u32 = 30;

/// One soldier.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Unit {
    /// Where it is.
    pub position: Vec2,
    /// How far it moves in one frame.
    pub velocity: Vec2,
}

/// Tells a unit which way to march.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    /// The unit's place in the army.
    pub unit: u16,
    /// Its new velocity.
    pub velocity: Vec2,
}

/// Plays one frame of the battle.
///
/// # Panics
/// If an order names a unit that is not there.
#[inline]
pub fn simulate(units: &mut [Unit], orders: impl IntoIterator<Item = Order>) {
    for order in orders {
        units[usize::from(order.unit)].velocity = order.velocity;
    }
    for unit in units {
        unit.position += unit.velocity;
    }
}

/// A way to write frames to a tape and read them back.
///
/// ```
/// use patternbench::patterns::Vec2;
/// use patternbench::patterns::replay::{CommandLog, Order, Replay, Unit, simulate};
///
/// let (mut live, mut tape) = ([Unit::default()], Vec::new());
/// let orders = [Order { unit: 0, velocity: Vec2::new(1.0, 2.0) }];
/// simulate(&mut live, orders);
/// CommandLog::record(&mut tape, 0, &orders, &live);
///
/// let mut replayed = [Unit::default()];
/// CommandLog::play(&mut &tape[..], 0, &mut replayed);
/// assert_eq!((replayed, tape.len()), (live, 14));
/// ```
pub trait Replay {
    /// Appends a frame, given its orders and the units as it left them.
    fn record(tape: &mut Vec<u8>, frame: u32, orders: &[Order], units: &[Unit]);

    /// Takes the next frame off the front of `tape`, and brings `units` to the end of it.
    fn play(tape: &mut &[u8], frame: u32, units: &mut [Unit]);
}

#[inline]
fn encode(vector: Vec2) -> [u8; 8] {
    (u64::from(vector.x.to_bits()) | u64::from(vector.y.to_bits()) << 32).to_le_bytes()
}

#[inline]
fn decode(bytes: &[u8]) -> Vec2 {
    let bits = u64::from_le_bytes(bytes.try_into().expect("a vector is eight bytes"));
    Vec2::new(
        f32::from_bits(bits as u32),
        f32::from_bits((bits >> 32) as u32),
    )
}
