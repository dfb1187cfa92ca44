//! A pool's script, for `Gun.cs`.

use super::script::{Script, Trigger};
use super::variants::Object;
use crate::patterns::pool::Bullet;
use crate::suite::csharp::Tape;

pub fn write(script: &Script, object: Object, tape: &mut Tape) {
    let padding = if let Object::Padded(bytes) = object {
        bytes - size_of::<Bullet>()
    } else {
        0
    };
    let (trigger, counts) = match &script.trigger {
        Trigger::Refill(live) => (0, &vec![*live as u32]),
        Trigger::Schedule(schedule) => (1, schedule),
        Trigger::Recall(count) => (2, &vec![*count]),
    };
    tape.numbers([
        padding as u64,
        (object == Object::Prefab).into(),
        script.capacity as u64,
        script.short_of.unwrap_or(script.capacity) as u64,
        script.target_radius.to_bits().into(),
        trigger,
    ]);
    tape.list(counts.iter().flat_map(|count| count.to_le_bytes()));
    let words = script.shots.iter().flat_map(
        |&Bullet {
             position,
             velocity,
             frames_left,
             id,
         }| {
            [position.x, position.y, velocity.x, velocity.y]
                .map(f32::to_bits)
                .into_iter()
                .chain([frames_left, id.0])
        },
    );
    tape.list(words.flat_map(u32::to_le_bytes));
}
