//! Bullets kept in the reusable `ObjectPool<T>`, a stack that creates an object when it is empty.
//!
//! - **Cost:** constant per shot once warm. With the duplicate check on, each return also
//!   compares the object with every idle one.
//! - **Pitfall:** Unity's constructor turns that check on by default, and it is in force in the
//!   editor only. It costs little in a pool that grew on demand, and much in one that is filled far
//!   beyond its need.
//! - **Choose it** by default: it never drops a shot, and it reuses the object used last.

use super::flying::Flying;
use super::{Bullet, ObjectPool, Pool, Projectile};
use crate::patterns::Vec2;

/// Implements [`Pool`] with [`ObjectPool`], our version of Unity's `ObjectPool<T>`, so that the
/// suite can measure it. `CHECKED` turns on the duplicate check that it makes in the editor.
pub struct GenericPool<T = Bullet, const CHECKED: bool = false> {
    objects: ObjectPool<Box<T>>,
    flying: Flying<T>,
}

/// The same pool with the duplicate check on, as the Unity editor runs it.
pub type CheckedPool<T = Bullet> = GenericPool<T, true>;

impl<T: Projectile, const CHECKED: bool> Pool for GenericPool<T, CHECKED> {
    fn with_capacity(capacity: usize) -> Self {
        let mut objects = ObjectPool::new(Box::<T>::default)
            .with_capacity(capacity)
            .with_max_size(capacity.max(1))
            .expect("the maximum is at least 1");
        if CHECKED {
            // Owning a `Box` already rules out releasing it twice, so this check never fires.
            // It is here to cost what Unity's does.
            objects = objects.with_duplicate_check(|a, b| std::ptr::eq(&**a, &**b));
        }
        Self {
            objects,
            flying: Flying::with_capacity(capacity),
        }
    }

    #[inline]
    fn fire(&mut self, shot: Bullet) -> bool {
        self.flying.launch(self.objects.get(), shot);
        true
    }

    fn update(&mut self, is_hit: impl Fn(Vec2) -> bool + Sync, on_return: impl FnMut(&Bullet)) {
        self.flying.update(is_hit, on_return, |object| {
            release(&mut self.objects, object)
        });
    }

    fn recall(&mut self, on_return: impl FnMut(&Bullet)) {
        self.flying
            .recall(on_return, |object| release(&mut self.objects, object));
    }

    fn prewarm(&mut self, count: usize) {
        self.objects.prewarm(count);
    }

    fn idle(&self) -> Option<usize> {
        Some(self.objects.count_inactive())
    }
}

#[inline]
fn release<T>(objects: &mut ObjectPool<Box<T>>, object: Box<T>) {
    objects.release(object).expect("a box has one owner");
}
