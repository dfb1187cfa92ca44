//! Every unit, every frame: 16 bytes each.
//!
//! - **Cost:** the tape grows with units times frames, even while nothing happens.
//! - **Pitfall:** whatever is left out of the snapshot is missing from the replay.
//! - **Choose it** when you must seek or rewind, or the game is not deterministic.

use super::{Order, Replay, Unit, decode, encode};

const BYTES: usize = 16;

/// Records state.
pub struct Snapshots;

impl Replay for Snapshots {
    #[inline]
    fn record(tape: &mut Vec<u8>, _: u32, _: &[Order], units: &[Unit]) {
        let start = tape.len();
        tape.resize(start + units.len() * BYTES, 0);
        for (bytes, unit) in tape[start..].chunks_exact_mut(BYTES).zip(units) {
            bytes[..8].copy_from_slice(&encode(unit.position));
            bytes[8..].copy_from_slice(&encode(unit.velocity));
        }
    }

    #[inline]
    fn play(tape: &mut &[u8], _: u32, units: &mut [Unit]) {
        let frame = tape.split_off(..units.len() * BYTES).unwrap_or_default();
        for (bytes, unit) in frame.chunks_exact(BYTES).zip(units) {
            *unit = Unit {
                position: decode(&bytes[..8]),
                velocity: decode(&bytes[8..]),
            };
        }
    }
}
