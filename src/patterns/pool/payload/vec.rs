//! A plain `Vec` of bullets, each beside its data.
//!
//! - **Cost:** a push per shot and one copy per return. A frame walks every byte of the data.
//! - **Pitfall:** a return moves another bullet, so an index is good for one frame only.
//! - **Choose it** when the data is not `Copy`, or the hit test has branches.

use super::PoolWith;
use crate::patterns::Vec2;
use crate::patterns::pool::Bullet;

/// [`VecPool`](crate::patterns::pool::VecPool), with data.
pub struct VecWith<D>(Vec<(Bullet, D)>);

impl<D> PoolWith<D> for VecWith<D> {
    fn with_room(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    #[inline]
    fn launch(&mut self, shot: Bullet, data: D) {
        self.0.push((shot, data));
    }

    fn fly(&mut self, is_hit: impl Fn(Vec2, &D) -> bool, mut on_return: impl FnMut(&Bullet, &D)) {
        let mut index = 0;
        while let Some((bullet, data)) = self.0.get_mut(index) {
            if bullet.fly(|at| is_hit(at, data)) {
                on_return(bullet, data);
                self.0.swap_remove(index);
            } else {
                index += 1;
            }
        }
    }
}
