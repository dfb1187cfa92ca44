//! The few lines of each taught variant that set it apart from its rivals.

use patternbench_results::Source;

/// Each entry is the end of a source file's path, and the code to quote from that file. Each
/// quotation must appear there exactly.
const KEY_LINES: &[(&str, &[&str])] = &[
    ("Pools/NoPool.cs", &["public Bullet Get() => create();"]),
    (
        "Pools/ArrayPool.cs",
        &[
            "foreach (Bullet bullet in bullets)",
            "if (!bullet.Active) return bullet;",
        ],
    ),
    (
        "Pools/ListPool.cs",
        &["Bullet bullet = idle[0];", "idle.RemoveAt(0);"],
    ),
    (
        "Pools/QueuePool.cs",
        &["idle.Count > 0 ? idle.Dequeue() : null;"],
    ),
    (
        "Pools/GenericPool.cs",
        &["idle.Count > 0 ? idle.Pop() : create();"],
    ),
    (
        "Pools/GrowingQueuePool.cs",
        &["if (idle.Count < Low) Grow();", "return idle.Dequeue();"],
    ),
    (
        "States/NewStateMachine.cs",
        &["current = agent.Create(next);"],
    ),
    (
        "States/ReusedStateMachine.cs",
        &["current = states[place];"],
    ),
    (
        "States/SwitchStateMachine.cs",
        &["switch (state)", "state = StateId.Chase;"],
    ),
    (
        "States/DelegateStateMachine.cs",
        &["state = agent.Create(next);", "action = state.Update;"],
    ),
    (
        "Events/CallbackList.cs",
        &["callbacks.Add(listener.OnScore);", "callbacks[i](score);"],
    ),
    (
        "Events/ObserverList.cs",
        &["observers.Add(listener);", "observers[i].OnScore(score);"],
    ),
    (
        "Events/ScoreEvent.cs",
        &[
            "ScoreChanged += listener.OnScore;",
            "ScoreChanged?.Invoke(score);",
        ],
    ),
    (
        "pool/allocate.rs",
        &["self.flying.launch(Box::default(), shot);"],
    ),
    (
        "pool/array.rs",
        &["self.slots.iter_mut().find(|slot| !slot.active)"],
    ),
    ("pool/list.rs", &["self.idle.remove(0)"]),
    ("pool/queue.rs", &["self.idle.pop_front()"]),
    ("pool/generic.rs", &["self.objects.get()"]),
    (
        "pool/growing_queue.rs",
        &["self.idle.len() < LOW", "self.grow();"],
    ),
    (
        "state/boxed.rs",
        &["(self.id, self.current) = (next, A::create(next));"],
    ),
    (
        "state/reused.rs",
        &["std::mem::swap(&mut self.current, next);"],
    ),
    (
        "state/enumerated/mod.rs",
        &["Self::Patrol(patrol) => patrol.decide(guard),"],
    ),
    (
        "state/delegate.rs",
        &["state: A::create(id),", "self.action = Self::update;"],
    ),
    ("event/closure.rs", &["callback(event, hud);"]),
    ("event/observer.rs", &["observer.on_score(event, hud);"]),
    (
        "event/multicast.rs",
        &["old.iter().cloned().chain([handler]).collect()"],
    ),
    ("strategy/boxed.rs", &["Gait::Walk => Box::new(WALK),"]),
    ("strategy/shared.rs", &["Gait::Walk => &WALK,"]),
    ("platform/runtime.rs", &["if self.is_mobile"]),
    (
        "platform/interface.rs",
        &[
            "pub struct TraitInput(Box<dyn Controls>);",
            "self.0.is_firing(devices)",
        ],
    ),
    (
        "platform/compiled.rs",
        &["#[cfg(any(target_os = \"android\", target_os = \"ios\"))]"],
    ),
    ("command/boxed.rs", &["Action::Attack => Box::new(ATTACK),"]),
    ("command/shared.rs", &["Action::Attack => &ATTACK,"]),
    (
        "replay/snapshot.rs",
        &["tape.resize(start + units.len() * BYTES, 0);"],
    ),
    (
        "replay/command_log.rs",
        &["for order in orders", "tape.extend_from_slice(&bytes);"],
    ),
    (
        "singleton/lookup.rs",
        &["find(|object| object.name == NAME);"],
    ),
    ("singleton/lazy.rs", &["INSTANCE.with_borrow_mut(action)"]),
    (
        "singleton/generic.rs",
        &["find_map(|&instance| instance.downcast_ref())"],
    ),
    ("singleton/passed.rs", &["action(&mut self.0)"]),
    (
        "shooter/naive.rs",
        &[
            "type Bullets = pool::Allocate;",
            "type Brain = state::Boxed<Guard>;",
        ],
    ),
    (
        "shooter/textbook.rs",
        &[
            "type Bullets = pool::QueuePool;",
            "type Brain = state::Reused<Guard>;",
        ],
    ),
];

/// Only lines that `source` has are given, since stored results may be of an older version of it.
pub fn key_lines(source: &Source) -> Vec<&'static str> {
    let mut lines = listed_for(source).to_vec();
    lines.retain(|line| source.text.contains(line));
    lines
}

fn listed_for(source: &Source) -> &'static [&'static str] {
    let entry = KEY_LINES
        .iter()
        .find(|(path, _)| source.path.ends_with(path));
    entry.map_or(&[], |(_, lines)| lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_taught_variant_has_key_lines_and_they_are_in_its_file() {
        let catalog = crate::testing::results([]).catalog;
        for family in &catalog.families {
            for variant in family.variants.iter().filter(|variant| variant.game.taught) {
                for source in variant.source.iter().chain(&variant.game.twin) {
                    assert!(!listed_for(source).is_empty(), "{}", source.path);
                    assert_eq!(key_lines(source), listed_for(source), "{}", source.path);
                }
            }
        }
    }
}
