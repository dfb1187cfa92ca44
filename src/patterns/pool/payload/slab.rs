//! The `slab` crate, with each bullet beside its data. Handles are stable.
//!
//! - **Cost:** a frame visits vacant slots too.
//! - **Pitfall:** a stale handle is not detected, and may name a later bullet.
//! - **Choose it** when other objects must point at a bullet.

use super::PoolWith;
use crate::patterns::Vec2;
use crate::patterns::pool::Bullet;

/// [`SlabPool`](crate::patterns::pool::SlabPool), with data.
pub struct SlabWith<D>(slab::Slab<(Bullet, D)>);

impl<D> PoolWith<D> for SlabWith<D> {
    fn with_room(capacity: usize) -> Self {
        Self(slab::Slab::with_capacity(capacity))
    }

    #[inline]
    fn launch(&mut self, shot: Bullet, data: D) {
        self.0.insert((shot, data));
    }

    fn fly(&mut self, is_hit: impl Fn(Vec2, &D) -> bool, mut on_return: impl FnMut(&Bullet, &D)) {
        self.0.retain(|_, (bullet, data)| {
            let has_ended = bullet.fly(|at| is_hit(at, data));
            if has_ended {
                on_return(bullet, data);
            }
            !has_ended
        });
    }
}
