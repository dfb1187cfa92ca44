//! Tests that every kind of state machine moves a guard as code with no states would.

use patternbench::patterns::Vec2;
use patternbench::patterns::state::machines::guard::{self, Guard};
use patternbench::patterns::state::machines::player::Player;
use patternbench::patterns::state::machines::slime::{self, Slime};
use patternbench::patterns::state::*;
use proptest::prelude::*;

/// The guard after one frame.
#[derive(Debug, PartialEq)]
struct Frame {
    guard: Guard,
    changed_state: bool,
}

type History = Vec<Frame>;

fn history<M: Machine<Guard>>(distances: &[f32]) -> History {
    let mut guard = Guard::default();
    let mut machine = M::start(&mut guard);
    let frame = |&distance: &f32| {
        guard.to_player = Vec2::new(distance, 0.0);
        let changed_state = machine.frame(&mut guard);
        Frame {
            guard: guard.clone(),
            changed_state,
        }
    };
    distances.iter().map(frame).collect()
}

fn every_history(distances: &[f32]) -> Vec<History> {
    vec![
        history::<Boxed<_>>(distances),
        history::<Reused<_>>(distances),
        history::<Enum<_>>(distances),
        history::<Delegate<_>>(distances),
        history::<BehaviorTree>(distances),
        history::<Statig>(distances),
    ]
}

/// The guard written with a flag and no states at all.
fn model(distances: &[f32]) -> History {
    let mut guard = Guard::default();
    let mut is_chasing = false;
    let mut waypoint = 0;
    let mut frames_in_state = 0;
    let mut history = Vec::new();
    for &distance in distances {
        guard.to_player = Vec2::new(distance, 0.0);
        let range = if is_chasing {
            guard::GIVE_UP
        } else {
            guard::SIGHT
        };
        let should_chase = distance.abs() < range;
        let changed_state = should_chase != is_chasing;
        if changed_state {
            if is_chasing {
                guard.frames_chased += frames_in_state;
            } else {
                guard.frames_patrolled += frames_in_state;
                guard.alarms += 1;
            }
            is_chasing = should_chase;
            waypoint = 0;
            frames_in_state = 0;
        }
        if is_chasing {
            guard.position += guard.to_player.capped(guard::RUN);
        } else {
            guard.position += (guard::WAYPOINTS[waypoint] - guard.position).capped(guard::WALK);
            if guard.position == guard::WAYPOINTS[waypoint] {
                waypoint = (waypoint + 1) % 4;
            }
        }
        frames_in_state += 1;
        history.push(Frame {
            guard: guard.clone(),
            changed_state,
        });
    }
    history
}

/// The player's distance in each frame. The player stays at each distance for a while.
fn distances() -> impl Strategy<Value = Vec<f32>> {
    let stays = prop::collection::vec((-45..45_i8, 1..30_usize), 0..20);
    stays.prop_map(|stays| {
        stays
            .into_iter()
            .flat_map(|(distance, frames)| vec![f32::from(distance); frames])
            .collect()
    })
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn every_machine_follows_the_model(distances in distances()) {
        for history in every_history(&distances) {
            prop_assert_eq!(history, model(&distances));
        }
    }
}

const FAR: f32 = 50.0;
const NEAR: f32 = -5.0;

#[test]
fn exit_is_called_on_the_outgoing_state() {
    for history in every_history(&[FAR, FAR, FAR, NEAR]) {
        assert_eq!(history[3].guard.frames_patrolled, 3);
        assert_eq!(history[3].guard.frames_chased, 0);
    }
}

#[test]
fn a_change_to_the_current_state_does_nothing() {
    for history in every_history(&[NEAR; 5]) {
        assert_eq!(history[4].guard.alarms, 1);
    }
}

#[test]
fn the_old_state_does_not_act_once_more() {
    for history in every_history(&[NEAR]) {
        assert_eq!(history[0].guard.position, Vec2::new(-guard::RUN, 0.0));
    }
}

#[test]
fn a_patrol_starts_over_at_its_first_waypoint() {
    // Ten frames take the guard past the first corner and up the second side.
    for history in every_history(&[[FAR; 10].as_slice(), &[NEAR, FAR]].concat()) {
        assert!(history[11].guard.position.y < history[10].guard.position.y);
    }
}

#[test]
fn a_dead_slime_ignores_the_player_and_respawns_whole() {
    let mut slime = Slime {
        to_player: 1.0,
        damage: slime::HEALTH,
        ..Slime::default()
    };
    let mut machine = Reused::start(&mut slime);
    let mut changes = Vec::new();
    for frame in 0..30 {
        if machine.frame(&mut slime) {
            changes.push(frame);
        }
    }
    assert_eq!(
        changes,
        [0, slime::RESPAWN_FRAMES, slime::RESPAWN_FRAMES + 1]
    );
    assert_eq!(slime.deaths, 1);
    assert_eq!(slime.damage, 0);
    assert_eq!(slime.position, 9.0);
}

#[test]
fn a_player_runs_and_jumps_at_once_and_lands() {
    let mut player = Player::<Enum<_>, Boxed<_>>::default();
    assert_eq!(player.frame(1.0, true), 2);
    assert!(player.stride.x > 0.0 && player.leap.height > 0.0);
    assert_eq!((0..40).map(|_| player.frame(1.0, false)).sum::<u32>(), 1);
    assert_eq!(player.leap.height, 0.0);
}
