//! Tests of the smaller families, and of the whole game, against simple models.

use patternbench::patterns::Vec2;
use patternbench::patterns::command::*;
use patternbench::patterns::platform::*;
use patternbench::patterns::pool::Bullet;
use patternbench::patterns::replay::*;
use patternbench::patterns::shooter::*;
use patternbench::patterns::singleton::*;
use patternbench::patterns::strategy::{self, BoxedStrategy, FnStrategy, Gait, SharedStrategy};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

fn gaits() -> impl Strategy<Value = Vec<Gait>> {
    vec(select(&[Gait::Walk, Gait::Run, Gait::Fly][..]), 0..50)
}

fn travelled<S: strategy::Strategy>(gaits: &[Gait]) -> Vec2 {
    let mut position = Vec2::default();
    for &gait in gaits {
        S::of(gait).step(&mut position);
    }
    position
}

fn model_position(gaits: &[Gait]) -> Vec2 {
    gaits.iter().fold(Vec2::default(), |at, gait| match gait {
        Gait::Walk => Vec2::new(at.x + 1.0, 0.0),
        Gait::Run => Vec2::new(at.x + 3.0, (at.y - 1.0).max(0.0)),
        Gait::Fly => Vec2::new(at.x + 2.0, at.y + 0.5),
    })
}

fn model_is_firing(devices: Devices, is_mobile: bool) -> bool {
    if is_mobile {
        devices.touches > 0
    } else {
        devices.button
    }
}

fn command_steps() -> impl Strategy<Value = Vec<Option<Action>>> {
    let action = select(&[Action::Attack, Action::Jump, Action::Skill][..]);
    vec(prop::option::of(action), 0..60)
}

/// The model keeps every past hero. A step of `None` undoes, and at an even index also redoes.
fn commands_follow_the_model<C: Command>(steps: &[Option<Action>]) {
    let mut history = History::default();
    let mut hero = Hero::default();
    let mut past = vec![Hero::default()];
    for (index, step) in steps.iter().enumerate() {
        match step {
            Some(action) => {
                history.queue(C::of(*action));
                history.run_turn(&mut hero);
                let mut next = past.last().unwrap().clone();
                match action {
                    Action::Attack => next.damage_dealt += 10 + next.power,
                    Action::Jump => next.height += 2,
                    Action::Skill => next.power += 5 + next.height,
                }
                past.push(next);
                assert!(!history.redo(&mut hero));
            }
            None if past.len() == 1 => assert!(!history.undo(&mut hero)),
            None if index % 2 == 0 => {
                assert!(history.undo(&mut hero));
                assert!(history.redo(&mut hero));
            }
            None => {
                assert!(history.undo(&mut hero));
                past.pop().unwrap();
            }
        }
        assert_eq!(Some(&hero), past.last());
    }
}

/// The orders given in each frame of a battle of five units.
fn battle() -> impl Strategy<Value = Vec<Vec<Order>>> {
    let order = (0..5_u16, point(9)).prop_map(|(unit, velocity)| Order { unit, velocity });
    vec(vec(order, 0..4), 0..40)
}

/// Records a battle, checks that each frame plays back as it was, and returns the tape's length.
fn tape_length<R: Replay>(units: usize, frames: &[Vec<Order>]) -> usize {
    let mut live = vec![Unit::default(); units];
    let mut tape = Vec::new();
    let mut states = Vec::new();
    for (orders, frame) in frames.iter().zip(0..) {
        simulate(&mut live, orders.iter().copied());
        R::record(&mut tape, frame, orders, &live);
        states.push(live.clone());
    }

    let mut replayed = vec![Unit::default(); units];
    let mut unplayed = &tape[..];
    for (state, frame) in states.iter().zip(0..) {
        R::play(&mut unplayed, frame, &mut replayed);
        assert_eq!(&replayed, state);
    }
    assert!(unplayed.is_empty());
    tape.len()
}

fn scored<A: ScoreAccess>(scene: usize, awards: &[i32]) -> Score {
    let mut access = A::new_game(scene);
    for &points in awards {
        access.with_score(|score| score.add(points));
    }
    access.with_score(|score| score.clone())
}

fn model_score(awards: &[i32]) -> Score {
    let mut score = Score::default();
    for points in awards {
        score.current = (score.current as i32 + points).max(0) as u32;
        score.best = score.best.max(score.current);
    }
    score
}

#[derive(Debug, PartialEq)]
struct Outcome {
    score: u32,
    enemies_left: usize,
}

/// Spawns an enemy at each place but the first, and fires a bullet from the place before it.
fn played<K: Kit>(places: &[Vec2]) -> Outcome {
    let mut game = Game::<K>::new(places.len(), places.len());
    for pair in places.windows(2) {
        game.spawn(pair[1]);
        assert!(game.fire(Bullet {
            position: pair[0],
            velocity: Vec2::new(0.5, 0.0),
            frames_left: 40,
            ..Bullet::default()
        }));
        game.update(Vec2::default(), |_| {});
    }
    Outcome {
        score: game.hud().best,
        enemies_left: game.enemies(),
    }
}

fn point(reach: i8) -> impl Strategy<Value = Vec2> {
    (-reach..reach, -reach..reach).prop_map(|(x, y)| Vec2::new(x.into(), y.into()))
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn every_strategy_follows_the_model(gaits in gaits()) {
        let expected = model_position(&gaits);
        prop_assert_eq!(travelled::<BoxedStrategy>(&gaits), expected);
        prop_assert_eq!(travelled::<SharedStrategy>(&gaits), expected);
        prop_assert_eq!(travelled::<Gait>(&gaits), expected);
        prop_assert_eq!(travelled::<FnStrategy>(&gaits), expected);
    }

    #[test]
    fn every_input_follows_the_model(button: bool, touches in 0..3_u8, is_mobile: bool) {
        let devices = Devices { button, touches };
        let expected = model_is_firing(devices, is_mobile);
        prop_assert_eq!(RuntimeInput::new(is_mobile).is_firing(devices), expected);
        prop_assert_eq!(TraitInput::new(is_mobile).is_firing(devices), expected);

        let on_this_platform = model_is_firing(devices, IS_MOBILE);
        prop_assert_eq!(CompiledInput::new(is_mobile).is_firing(devices), on_this_platform);
    }

    #[test]
    fn every_command_follows_the_model(steps in command_steps()) {
        commands_follow_the_model::<BoxedCommand>(&steps);
        commands_follow_the_model::<SharedCommand>(&steps);
        commands_follow_the_model::<Action>(&steps);
    }

    #[test]
    fn every_replay_plays_back_each_frame(frames in battle()) {
        prop_assert_eq!(tape_length::<Snapshots>(5, &frames), frames.len() * 5 * 16);
        prop_assert_eq!(tape_length::<CommandLog>(5, &frames), frames.concat().len() * 14);
    }

    #[test]
    fn every_singleton_follows_the_model(scene in 0..30_usize, awards in vec(-20..20_i32, 0..40)) {
        let expected = model_score(&awards);
        prop_assert_eq!(&scored::<Lookup>(scene, &awards), &expected);
        prop_assert_eq!(&scored::<LazySingleton>(scene, &awards), &expected);
        prop_assert_eq!(&scored::<GenericSingleton>(scene, &awards), &expected);
        prop_assert_eq!(&scored::<Passed>(scene, &awards), &expected);
    }

    #[test]
    fn every_kit_scores_ten_for_each_fallen_enemy(places in vec(point(25), 1..120)) {
        let naive = played::<Naive>(&places);
        let fallen = places.len() - 1 - naive.enemies_left;
        prop_assert_eq!(naive.score as usize, 10 * fallen);
        prop_assert_eq!(&played::<Textbook>(&places), &naive);
        prop_assert_eq!(&played::<Tuned>(&places), &naive);
    }
}

#[test]
fn the_tapes_break_even_near_34_orders_per_unit_per_second() {
    let log_is_shorter = |orders_per_second| {
        let order = Order {
            unit: 0,
            velocity: Vec2::default(),
        };
        let mut frames = vec![Vec::new(); 30];
        frames[0] = vec![order; orders_per_second];
        tape_length::<CommandLog>(1, &frames) < tape_length::<Snapshots>(1, &frames)
    };
    assert!(log_is_shorter(34));
    assert!(!log_is_shorter(35));
}

#[test]
fn one_generic_singleton_may_use_another() {
    with_instance(|outer: &mut u8| {
        *outer = with_instance(|inner: &mut String| inner.len() as u8 + 7)
    });
    assert_eq!(with_instance(|outer: &mut u8| *outer), 7);
}
