//! Tests that every bullet pool fires and returns the same bullets as a plain list would.

use patternbench::patterns::Vec2;
use patternbench::patterns::pool::*;
use proptest::prelude::*;

#[derive(Clone, Debug)]
enum Step {
    Fire { count: u32, speed: i8, frames: u32 },
    Update,
    Recall,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let fire = (1..40_u32, -5..6_i8, 0..9_u32).prop_map(|(count, speed, frames)| Step::Fire {
        count,
        speed,
        frames,
    });
    prop::collection::vec(
        prop_oneof![6 => fire, 9 => Just(Step::Update), 1 => Just(Step::Recall)],
        0..60,
    )
}

#[derive(PartialEq)]
enum WhenOutOfRoom {
    Drops,
    Grows,
}

/// The model is a list of the bullets in flight.
fn follows_the_model<P: Pool>(when_out_of_room: WhenOutOfRoom, capacity: usize, steps: &[Step]) {
    let mut pool = P::with_capacity(capacity);
    let mut model = Vec::<Bullet>::new();
    let mut shots = 0;
    let name = std::any::type_name::<P>();
    for step in steps.iter().chain([&Step::Recall]) {
        let mut returned = Vec::new();
        let mut expected = Vec::new();
        match *step {
            Step::Fire {
                count,
                speed,
                frames,
            } => {
                for index in 0..count {
                    shots += 1;
                    let velocity = Vec2::new(f32::from(speed) + (index % 3) as f32, 0.5);
                    let shot = Bullet {
                        position: Vec2::default(),
                        velocity,
                        frames_left: frames + index % 4,
                        id: BulletId(shots),
                    };
                    let has_room =
                        when_out_of_room == WhenOutOfRoom::Grows || model.len() < capacity;
                    assert_eq!(pool.fire(shot), has_room, "{name}");
                    if has_room {
                        model.push(shot);
                    }
                }
            }
            Step::Update => {
                pool.update(|at| at.x > 12.0, |bullet| returned.push(*bullet));
                for bullet in &mut model {
                    bullet.position += bullet.velocity;
                    bullet.frames_left = bullet.frames_left.max(1) - 1;
                }
                (expected, model) = model
                    .iter()
                    .partition(|bullet| bullet.frames_left == 0 || bullet.position.x > 12.0);
            }
            Step::Recall => {
                pool.recall(|bullet| returned.push(*bullet));
                expected = std::mem::take(&mut model);
            }
        }
        returned.sort_by_key(|bullet| bullet.id);
        assert_eq!(returned, expected, "{name}");
    }
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn every_pool_follows_the_model(capacity in 0..120_usize, steps in steps()) {
        use WhenOutOfRoom::*;
        follows_the_model::<Allocate>(Grows, capacity, &steps);
        follows_the_model::<ArrayPool>(Drops, capacity, &steps);
        follows_the_model::<ListPool>(Drops, capacity, &steps);
        follows_the_model::<QueuePool>(Drops, capacity, &steps);
        follows_the_model::<QueuePool<Prefab>>(Drops, capacity, &steps);
        follows_the_model::<GrowingQueue>(Grows, capacity, &steps);
        follows_the_model::<VecPool>(Grows, capacity, &steps);
        follows_the_model::<SlabPool>(Grows, capacity, &steps);
        follows_the_model::<SlotMapPool>(Grows, capacity, &steps);
        follows_the_model::<ArenaPool>(Grows, capacity, &steps);
        follows_the_model::<HecsPool>(Grows, capacity, &steps);
        follows_the_model::<Packed>(Grows, capacity, &steps);
        follows_the_model::<PackedParallel>(Grows, capacity, &steps);
        follows_the_model::<GenericPool>(Grows, capacity, &steps);
        follows_the_model::<CheckedPool>(Grows, capacity, &steps);
    }
}

#[test]
fn a_growing_queue_adds_a_hundred_when_fewer_than_ten_are_idle() {
    let mut pool = GrowingQueue::<Bullet>::with_capacity(0);
    let mut idle = Vec::new();
    for _ in 0..92 {
        assert!(pool.fire(Bullet::default()));
        idle.push(pool.idle().unwrap());
    }
    assert_eq!(idle[89..], [10, 9, 108]);
}

#[test]
fn the_packed_pools_follow_the_model_across_batches_and_threads() {
    let fire = Step::Fire {
        count: 510_007,
        speed: 3,
        frames: 1,
    };
    let steps = [
        fire,
        Step::Update,
        Step::Fire {
            count: 9,
            speed: 0,
            frames: 3,
        },
        Step::Update,
        Step::Update,
    ];
    follows_the_model::<Packed>(WhenOutOfRoom::Grows, 10, &steps);
    follows_the_model::<PackedParallel>(WhenOutOfRoom::Grows, 10, &steps);
}

/// Several batches, with more shots than returns in some frames and fewer in others.
#[test]
fn packed_follows_the_model_as_it_swells_and_shrinks() {
    let mut rng = fastrand::Rng::with_seed(1);
    let frame = |_| {
        let count = [0, 7, 90, 3000][rng.usize(..4)];
        [
            Step::Fire {
                count,
                speed: rng.i8(-2..3),
                frames: rng.u32(..20),
            },
            Step::Update,
        ]
    };
    let steps: Vec<Step> = (0..150).flat_map(frame).collect();
    for capacity in [0, 20_000] {
        follows_the_model::<Packed>(WhenOutOfRoom::Grows, capacity, &steps);
    }
}

#[test]
fn packed_asks_only_about_bullets_that_are_there() {
    let mut pool = Packed::default();
    for index in 0..21 {
        pool.fire(Bullet {
            position: Vec2::new(1.0, 0.0),
            frames_left: 1 + index % 2,
            ..Bullet::default()
        });
    }
    let asked = std::sync::Mutex::new(Vec::new());
    for _ in 0..3 {
        let never_hits = |at: Vec2| {
            asked.lock().unwrap().push(at.x);
            false
        };
        pool.update(never_hits, |_| {});
    }
    assert_eq!(asked.into_inner().unwrap(), [1.0; 21 + 10]);
}

#[test]
fn packed_keeps_each_bullets_data_through_steering_and_retain() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pool = PackedWith::default();
    let mut model = Vec::new();
    let hits = |at: Vec2, owner: &u64| at.x > 9.0 && !owner.is_multiple_of(3);
    let steer = |bullet: &mut Bullet, owner: &mut u64| {
        bullet.velocity.x += (*owner % 2) as f32;
        bullet.frames_left += u32::from(owner.is_multiple_of(7));
        *owner += 1;
    };
    for frame in 0..120 {
        for shot in 0..[0, 3, 40, 900][rng.usize(..4)] {
            let bullet = Bullet {
                frames_left: rng.u32(..15),
                id: BulletId(frame * 1000 + shot),
                ..Bullet::default()
            };
            let owner = rng.u64(..100);
            model.push((bullet, owner));
            pool.launch(bullet, owner);
        }
        for mut bullet in pool.iter_mut() {
            let mut owner = *bullet.data;
            steer(&mut bullet, &mut owner);
            *bullet.data = owner;
        }
        for (bullet, owner) in &mut model {
            steer(bullet, owner);
        }
        pool.retain(|bullet, owner| (u64::from(bullet.id.0) + owner) % 11 > 0);
        model.retain(|(bullet, owner)| (u64::from(bullet.id.0) + owner) % 11 > 0);

        let mut returned = Vec::new();
        pool.fly(hits, |bullet, owner| returned.push((*bullet, *owner)));
        let expected: Vec<_> = model
            .extract_if(.., |(bullet, owner)| bullet.fly(|at| hits(at, owner)))
            .collect();
        let mut left: Vec<_> = pool
            .iter_with_data()
            .map(|(bullet, owner)| (bullet, *owner))
            .collect();
        for list in [&mut returned, &mut left] {
            list.sort_by_key(|(bullet, _)| bullet.id);
        }
        assert_eq!(returned, expected);
        assert_eq!(left, model);
    }
}
