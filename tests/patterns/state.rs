use patternbench::patterns::Vec2;
use patternbench::patterns::state::machines::guard::{self, Guard};
use patternbench::patterns::state::machines::player::Player;
use patternbench::patterns::state::machines::slime::{self, Slime};
use patternbench::patterns::state::*;
use proptest::prelude::*;

/// The guard after each frame, and whether its state changed.
type History = Vec<(Guard, bool)>;

fn history<M: Machine<Guard>>(distances: &[f32]) -> History {
    let mut guard = Guard::default();
    let mut machine = M::start(&mut guard);
    let frame = |&distance: &f32| {
        guard.to_player = Vec2::new(distance, 0.0);
        let changed = machine.frame(&mut guard);
        (guard.clone(), changed)
    };
    distances.iter().map(frame).collect()
}

fn of_every_variant(distances: &[f32]) -> Vec<History> {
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
    let (mut guard, mut chasing, mut waypoint, mut frames) = (Guard::default(), false, 0, 0);
    let frame = |&distance: &f32| {
        guard.to_player = Vec2::new(distance, 0.0);
        let changed = chasing
            != (distance.abs()
                < if chasing {
                    guard::GIVE_UP
                } else {
                    guard::SIGHT
                });
        if changed {
            *(if chasing {
                &mut guard.frames_chased
            } else {
                &mut guard.frames_patrolled
            }) += frames;
            (chasing, waypoint, frames) = (!chasing, 0, 0);
            guard.alarms += u32::from(chasing);
        }
        if chasing {
            guard.position += guard.to_player.capped(guard::RUN);
        } else {
            guard.position += (guard::WAYPOINTS[waypoint] - guard.position).capped(guard::WALK);
            waypoint = (waypoint + usize::from(guard.position == guard::WAYPOINTS[waypoint])) % 4;
        }
        frames += 1;
        (guard.clone(), changed)
    };
    distances.iter().map(frame).collect()
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn every_machine_follows_the_model(spells in prop::collection::vec((-45..45_i8, 1..30_usize), 0..20)) {
        let distances: Vec<f32> = spells.iter().flat_map(|&(distance, frames)| vec![distance.into(); frames]).collect();
        for history in of_every_variant(&distances) {
            prop_assert_eq!(history, model(&distances));
        }
    }
}

const FAR: f32 = 50.0;
const NEAR: f32 = -5.0;

#[test]
fn exit_is_called_on_the_outgoing_state() {
    for history in of_every_variant(&[FAR, FAR, FAR, NEAR]) {
        assert_eq!(
            (history[3].0.frames_patrolled, history[3].0.frames_chased),
            (3, 0)
        );
    }
}

#[test]
fn a_change_to_the_current_state_does_nothing() {
    for history in of_every_variant(&[NEAR; 5]) {
        assert_eq!(history[4].0.alarms, 1);
    }
}

#[test]
fn the_old_state_does_not_act_once_more() {
    for history in of_every_variant(&[NEAR]) {
        assert_eq!(history[0].0.position, Vec2::new(-guard::RUN, 0.0));
    }
}

#[test]
fn a_patrol_starts_over_at_its_first_waypoint() {
    // Ten frames take the guard past the first corner and up the second side.
    for history in of_every_variant(&[[FAR; 10].as_slice(), &[NEAR, FAR]].concat()) {
        assert!(history[11].0.position.y < history[10].0.position.y);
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
    let changes: Vec<u32> = (0..30).filter(|_| machine.frame(&mut slime)).collect();
    assert_eq!(
        changes,
        [0, slime::RESPAWN_FRAMES, slime::RESPAWN_FRAMES + 1]
    );
    assert_eq!((slime.deaths, slime.damage, slime.position), (1, 0, 9.0));
}

#[test]
fn a_player_runs_and_jumps_at_once_and_lands() {
    let mut player = Player::<Enum<_>, Boxed<_>>::default();
    assert_eq!(player.frame(1.0, true), 2);
    assert!(player.stride.x > 0.0 && player.leap.height > 0.0);
    assert_eq!((0..40).map(|_| player.frame(1.0, false)).sum::<u32>(), 1);
    assert_eq!(player.leap.height, 0.0);
}
