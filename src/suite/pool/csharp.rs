//! Writes a pool workload's script for the C# player, in the order that `Gun.cs` reads it.

use super::object::Object;
use super::script::{Script, Trigger};
use crate::patterns::pool::Bullet;
use crate::suite::csharp::ScriptWriter;

pub fn write_script(script: &Script, object: Object, writer: &mut ScriptWriter) {
    let padding = match object {
        Object::Padded(bytes) => bytes - size_of::<Bullet>(),
        Object::Plain | Object::Prefab => 0,
    };
    let most_live = script.needed_capacity.unwrap_or(script.capacity);
    writer.number(padding as u64);
    writer.number(u64::from(object == Object::Prefab));
    writer.number(script.capacity as u64);
    writer.number(most_live as u64);
    writer.float(script.target_radius);
    // The numbers are those of the `Trigger` enum in C#.
    match &script.trigger {
        Trigger::Refill(live) => write_trigger(0, &[*live as u32], writer),
        Trigger::Schedule(schedule) => write_trigger(1, schedule, writer),
        Trigger::Recall(count) => write_trigger(2, &[*count], writer),
    }
    writer.list(
        script
            .shots
            .iter()
            .flat_map(fields)
            .flat_map(u32::to_le_bytes),
    );
}

fn write_trigger(kind: u64, counts: &[u32], writer: &mut ScriptWriter) {
    writer.number(kind);
    writer.list(counts.iter().flat_map(|count| count.to_le_bytes()));
}

/// A bullet, laid out as C#'s `Shot` is.
fn fields(shot: &Bullet) -> [u32; 6] {
    [
        shot.position.x.to_bits(),
        shot.position.y.to_bits(),
        shot.velocity.x.to_bits(),
        shot.velocity.y.to_bits(),
        shot.frames_left,
        shot.id.0,
    ]
}
