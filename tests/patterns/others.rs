//! The smaller families, and the whole game.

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

fn travelled<S: strategy::Strategy>(gaits: &[Gait]) -> Vec2 {
    let mut position = Vec2::default();
    gaits
        .iter()
        .for_each(|&gait| S::of(gait).step(&mut position));
    position
}

/// `None` undoes, and then redoes every second time. The model keeps every past hero.
fn commands_follow_the_model<C: Command>(steps: &[Option<Action>]) {
    let (mut history, mut hero, mut past) =
        (History::default(), Hero::default(), vec![Hero::default()]);
    for (index, step) in steps.iter().enumerate() {
        let mut next = past[past.len() - 1].clone();
        match step {
            Some(action) => {
                history.queue(C::of(*action));
                history.run_turn(&mut hero);
                match action {
                    Action::Attack => next.damage_dealt += 10 + next.power,
                    Action::Jump => next.height += 2,
                    Action::Skill => next.power += 5 + next.height,
                }
                past.push(next);
                assert!(!history.redo(&mut hero));
            }
            None if past.len() == 1 => assert!(!history.undo(&mut hero)),
            None if index % 2 == 0 => assert!(history.undo(&mut hero) && history.redo(&mut hero)),
            None => assert!(history.undo(&mut hero) && past.pop().is_some()),
        }
        assert_eq!(Some(&hero), past.last());
    }
}

/// Records a battle, checks that each frame plays back as it was, and returns the tape's length.
fn tape_length<R: Replay>(units: usize, frames: &[Vec<Order>]) -> usize {
    let (mut live, mut tape, mut states) = (vec![Unit::default(); units], Vec::new(), Vec::new());
    for (orders, frame) in frames.iter().zip(0..) {
        simulate(&mut live, orders.iter().copied());
        R::record(&mut tape, frame, orders, &live);
        states.push(live.clone());
    }
    let (mut replayed, mut rest) = (vec![Unit::default(); units], &tape[..]);
    for (state, frame) in states.iter().zip(0..) {
        R::play(&mut rest, frame, &mut replayed);
        assert_eq!(&replayed, state);
    }
    assert!(rest.is_empty());
    tape.len()
}

fn scored<A: ScoreAccess>(scene: usize, points: &[i32]) -> Score {
    let mut access = A::new_game(scene);
    points
        .iter()
        .for_each(|&points| access.with_score(|score| score.add(points)));
    access.with_score(|score| score.clone())
}

/// The score and the enemies left, after spawning at each place and firing at the one before.
fn played<K: Kit>(places: &[Vec2]) -> (u32, usize) {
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
    (game.hud().best, game.enemies())
}

fn point(reach: i8) -> impl Strategy<Value = Vec2> {
    (-reach..reach, -reach..reach).prop_map(|(x, y)| Vec2::new(x.into(), y.into()))
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn every_strategy_follows_the_model(gaits in vec(select(&[Gait::Walk, Gait::Run, Gait::Fly][..]), 0..50)) {
        let model = gaits.iter().fold(Vec2::default(), |at, gait| match gait {
            Gait::Walk => Vec2::new(at.x + 1.0, 0.0),
            Gait::Run => Vec2::new(at.x + 3.0, (at.y - 1.0).max(0.0)),
            Gait::Fly => Vec2::new(at.x + 2.0, at.y + 0.5),
        });
        let found = [travelled::<BoxedStrategy>, travelled::<SharedStrategy>, travelled::<Gait>, travelled::<FnStrategy>];
        prop_assert_eq!(found.map(|variant| variant(&gaits)), [model; 4]);
    }

    #[test]
    fn every_input_follows_the_model(button: bool, touches in 0..3_u8, is_mobile: bool) {
        let (devices, model) = (Devices { button, touches }, |is_mobile| if is_mobile { touches > 0 } else { button });
        prop_assert_eq!(RuntimeInput::new(is_mobile).is_firing(devices), model(is_mobile));
        prop_assert_eq!(TraitInput::new(is_mobile).is_firing(devices), model(is_mobile));
        prop_assert_eq!(CompiledInput::new(is_mobile).is_firing(devices), model(IS_MOBILE));
    }

    #[test]
    fn every_command_follows_the_model(steps in vec(prop::option::of(select(&[Action::Attack, Action::Jump, Action::Skill][..])), 0..60)) {
        commands_follow_the_model::<BoxedCommand>(&steps);
        commands_follow_the_model::<SharedCommand>(&steps);
        commands_follow_the_model::<Action>(&steps);
    }

    #[test]
    fn every_replay_plays_back_each_frame(frames in vec(vec((0..5_u16, point(9)).prop_map(|(unit, velocity)| Order { unit, velocity }), 0..4), 0..40)) {
        prop_assert_eq!(tape_length::<Snapshots>(5, &frames), frames.len() * 5 * 16);
        prop_assert_eq!(tape_length::<CommandLog>(5, &frames), frames.concat().len() * 14);
    }

    #[test]
    fn every_singleton_follows_the_model(scene in 0..30_usize, points in vec(-20..20_i32, 0..40)) {
        let model = points.iter().fold(Score::default(), |score, points| {
            let current = (score.current as i32 + points).max(0) as u32;
            Score { current, best: score.best.max(current) }
        });
        for variant in [scored::<Lookup>, scored::<LazySingleton>, scored::<GenericSingleton>, scored::<Passed>] {
            prop_assert_eq!(&variant(scene, &points), &model);
        }
    }

    #[test]
    fn every_kit_scores_ten_for_each_fallen_enemy(places in vec(point(25), 1..120)) {
        let (score, left) = played::<Naive>(&places);
        prop_assert_eq!(score as usize, 10 * (places.len() - 1 - left));
        prop_assert_eq!([played::<Textbook>(&places), played::<Tuned>(&places)], [(score, left); 2]);
    }
}

#[test]
fn the_tapes_break_even_near_34_orders_per_unit_per_second() {
    let second = |orders| {
        let mut frames = vec![Vec::new(); 30];
        frames[0] = vec![
            Order {
                unit: 0,
                velocity: Vec2::default()
            };
            orders
        ];
        tape_length::<CommandLog>(1, &frames) < tape_length::<Snapshots>(1, &frames)
    };
    assert_eq!([second(34), second(35)], [true, false]);
}

#[test]
fn one_generic_singleton_may_use_another() {
    with_instance(|outer: &mut u8| {
        *outer = with_instance(|inner: &mut String| inner.len() as u8 + 7)
    });
    assert_eq!(with_instance(|outer: &mut u8| *outer), 7);
}
