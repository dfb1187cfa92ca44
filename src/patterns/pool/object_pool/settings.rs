//! What Unity's constructor takes as optional arguments.

use super::{ObjectPool, PoolError};

impl<T> ObjectPool<T> {
    /// Reserves room for `capacity` idle objects. It creates none: see [`prewarm`](Self::prewarm).
    pub fn with_capacity(mut self, capacity: usize) -> Self {
        self.idle
            .reserve_exact(capacity.saturating_sub(self.idle.len()));
        self
    }

    /// Limits the idle objects. Active ones have no limit, so [`get`](Self::get) never fails.
    ///
    /// # Errors
    /// [`PoolError::ZeroMaxSize`] for 0.
    pub fn with_max_size(mut self, max_size: usize) -> Result<Self, PoolError> {
        if max_size == 0 {
            return Err(PoolError::ZeroMaxSize);
        }
        self.max_size = max_size;
        self.destroy_beyond(max_size);
        Ok(self)
    }

    /// Makes [`release`](Self::release) compare its object with every idle one, using `same`.
    ///
    /// Ownership already stops a `Box` or a plain value from being released twice. The check
    /// earns its cost when `T` is a handle or a shared pointer:
    ///
    /// ```
    /// use patternbench::patterns::pool::{ObjectPool, PoolError};
    /// use std::rc::Rc;
    ///
    /// let mut pool = ObjectPool::new(|| Rc::new(0)).with_duplicate_check(Rc::ptr_eq);
    /// let object = pool.get();
    /// assert_eq!(pool.release(Rc::clone(&object)), Ok(()));
    /// assert_eq!(pool.release(object), Err(PoolError::AlreadyReleased));
    /// ```
    pub fn with_duplicate_check(mut self, same: impl Fn(&T, &T) -> bool + 'static) -> Self {
        let search = move |idle: &[T], object: &T| idle.iter().any(|other| same(other, object));
        self.duplicate_check = Some(Box::new(search));
        self
    }

    /// Calls `callback` on each object as it is handed out, new or reused.
    pub fn on_get(mut self, callback: impl FnMut(&mut T) + 'static) -> Self {
        self.on_get = Some(Box::new(callback));
        self
    }

    /// Calls `callback` on each object as it comes back, whether it is then kept or not.
    pub fn on_release(mut self, callback: impl FnMut(&mut T) + 'static) -> Self {
        self.on_release = Some(Box::new(callback));
        self
    }

    /// Gives `callback` each object that the pool lets go: at the maximum size, on
    /// [`clear`](Self::clear), and when the pool is dropped.
    pub fn on_destroy(mut self, callback: impl FnMut(T) + 'static) -> Self {
        self.on_destroy = Some(Box::new(callback));
        self
    }
}
