//! The time that a game has for one frame, at 60 frames a second.

use patternbench_text::format::number;

pub const FRAME_NANOS: f64 = 1e9 / 60.0;

/// `nanos` as a fraction of that time.
pub fn share(nanos: f64) -> f64 {
    nanos / FRAME_NANOS
}

/// The same for a reader: `0.12%`.
pub fn write_share(nanos: f64) -> String {
    match share(nanos) * 100.0 {
        percent if percent < 0.001 => "<0.001%".into(),
        percent if percent < 1.0 => format!("{percent:.3}%"),
        percent => format!("{}%", number(percent)),
    }
}
