//! A new heap object for each shot, which holds the bullet and its data.
//!
//! - **Cost:** one allocation and one free per shot, and a pointer to follow for each bullet.
//! - **Pitfall:** the objects scatter over the heap as the game goes on.
//! - **Choose it** when the data is large, and costly to move.

use super::PoolWith;
use crate::patterns::Vec2;
use crate::patterns::pool::Bullet;

/// [`Allocate`](crate::patterns::pool::Allocate), with data.
pub struct BoxesWith<D>(Vec<Box<(Bullet, D)>>);

impl<D> PoolWith<D> for BoxesWith<D> {
    fn with_room(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    #[inline]
    fn launch(&mut self, shot: Bullet, data: D) {
        self.0.push(Box::new((shot, data)));
    }

    fn fly(&mut self, is_hit: impl Fn(Vec2, &D) -> bool, mut on_return: impl FnMut(&Bullet, &D)) {
        let mut index = 0;
        while let Some((bullet, data)) = self.0.get_mut(index).map(|object| &mut **object) {
            if bullet.fly(|at| is_hit(at, data)) {
                on_return(bullet, data);
                self.0.swap_remove(index);
            } else {
                index += 1;
            }
        }
    }
}
