//! The `hecs` entity-component system: an array per component. Entities are stable handles.
//!
//! - **Cost:** a frame walks packed arrays; each spawn and despawn goes through the world's tables.
//! - **Pitfall:** a query borrows the world, so the spent must be noted and despawned afterwards.
//! - **Choose it** when bullets are one kind of entity among many that share components.

use hecs::{Entity, World};

use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, BulletId, Pool};

struct Position(Vec2);
struct Velocity(Vec2);
struct FramesLeft(u32);

/// Bullets as entities of a `World`.
pub struct HecsPool {
    world: World,
    /// Kept between frames for its memory.
    spent: Vec<Entity>,
}

impl HecsPool {
    #[inline]
    fn despawn_where(
        &mut self,
        ends: impl Fn(&mut Bullet) -> bool,
        mut on_return: impl FnMut(&Bullet),
    ) {
        let query = self
            .world
            .query_mut::<(Entity, &mut Position, &Velocity, &mut FramesLeft, &BulletId)>();
        query
            .into_iter()
            .for_each(|(entity, position, velocity, frames_left, &id)| {
                let mut bullet = Bullet {
                    position: position.0,
                    velocity: velocity.0,
                    frames_left: frames_left.0,
                    id,
                };
                let is_spent = ends(&mut bullet);
                position.0 = bullet.position;
                frames_left.0 = bullet.frames_left;
                if is_spent {
                    on_return(&bullet);
                    self.spent.push(entity);
                }
            });
        for entity in self.spent.drain(..) {
            self.world
                .despawn(entity)
                .expect("the query has just found it");
        }
    }
}

impl Pool for HecsPool {
    fn with_capacity(capacity: usize) -> Self {
        let mut world = World::new();
        world.reserve::<(Position, Velocity, FramesLeft, BulletId)>(
            capacity.try_into().unwrap_or(u32::MAX),
        );
        Self {
            world,
            spent: Vec::new(),
        }
    }

    #[inline]
    fn fire(&mut self, shot: Bullet) -> bool {
        self.world.spawn((
            Position(shot.position),
            Velocity(shot.velocity),
            FramesLeft(shot.frames_left),
            shot.id,
        ));
        true
    }

    fn update(&mut self, is_hit: impl Fn(Vec2) -> bool + Sync, on_return: impl FnMut(&Bullet)) {
        self.despawn_where(|bullet| bullet.fly(&is_hit), on_return);
    }

    fn recall(&mut self, on_return: impl FnMut(&Bullet)) {
        self.despawn_where(|_| true, on_return);
    }
}
