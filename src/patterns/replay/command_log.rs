//! Each order with its time: 14 bytes each. Playing back runs the battle again.
//!
//! - **Cost:** the tape grows with orders only. It is the smaller one up to about 34 orders per
//!   unit per second.
//! - **Pitfall:** the game must be deterministic. One different rounding, or a patch to the rules,
//!   and the replay drifts away. To seek, it has to play from the start.
//! - **Choose it** for long matches with many units.

use super::{Order, Replay, Unit, decode, encode, simulate};

/// The frame in 4 bytes, the unit in 2 and the velocity in 8.
const BYTES: usize = 14;

/// Records input.
pub struct CommandLog;

impl Replay for CommandLog {
    #[inline]
    fn record(tape: &mut Vec<u8>, frame: u32, orders: &[Order], _: &[Unit]) {
        for order in orders {
            let mut bytes = [0; BYTES];
            bytes[..4].copy_from_slice(&frame.to_le_bytes());
            bytes[4..6].copy_from_slice(&order.unit.to_le_bytes());
            bytes[6..].copy_from_slice(&encode(order.velocity));
            tape.extend_from_slice(&bytes);
        }
    }

    #[inline]
    fn play(tape: &mut &[u8], frame: u32, units: &mut [Unit]) {
        let orders = std::iter::from_fn(|| {
            let (bytes, rest) = tape.split_first_chunk::<BYTES>()?;
            bytes.starts_with(&frame.to_le_bytes()).then(|| {
                *tape = rest;
                Order {
                    unit: u16::from_le_bytes([bytes[4], bytes[5]]),
                    velocity: decode(&bytes[6..]),
                }
            })
        });
        simulate(units, orders);
    }
}
