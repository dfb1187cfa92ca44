//! A pool for any kind of object, with the callbacks and limits of Unity's `ObjectPool<T>`.

mod error;
mod settings;

pub use error::PoolError;

type Callback<T> = Option<Box<dyn FnMut(&mut T)>>;
/// Says whether the object is among the idle ones.
type Search<T> = Box<dyn Fn(&[T], &T) -> bool>;

/// A pool for any kind of object, after Unity's `ObjectPool<T>`.
///
/// It is a plain stack: [`get`](Self::get) reuses the object released last, or creates one.
///
/// ```
/// use patternbench::patterns::pool::ObjectPool;
///
/// let mut buffers = ObjectPool::new(String::new).on_release(String::clear);
/// let mut text = buffers.get();
/// text.push_str("score: 10");
/// buffers.release(text)?;
///
/// let again = buffers.get();
/// assert!(again.is_empty() && again.capacity() > 0);
/// assert_eq!(buffers.count_all(), 1);
/// # Ok::<(), patternbench::patterns::pool::PoolError>(())
/// ```
pub struct ObjectPool<T> {
    /// Never longer than `max_size`.
    idle: Vec<T>,
    max_size: usize,
    /// Handed out and not yet released.
    active: usize,
    create: Box<dyn FnMut() -> T>,
    on_get: Callback<T>,
    on_release: Callback<T>,
    on_destroy: Option<Box<dyn FnMut(T)>>,
    duplicate_check: Option<Search<T>>,
}

impl<T> ObjectPool<T> {
    /// An empty pool with room for 10 idle objects, which keeps at most 10,000.
    pub fn new(create: impl FnMut() -> T + 'static) -> Self {
        Self {
            idle: Vec::with_capacity(10),
            max_size: 10_000,
            active: 0,
            create: Box::new(create),
            on_get: None,
            on_release: None,
            on_destroy: None,
            duplicate_check: None,
        }
    }

    /// Creates objects until `count` are idle, or the maximum size is reached.
    pub fn prewarm(&mut self, count: usize) {
        let missing = count.min(self.max_size).saturating_sub(self.idle.len());
        self.idle
            .extend(std::iter::repeat_with(&mut self.create).take(missing));
    }

    /// Hands out the object released last, or a new one.
    #[inline]
    pub fn get(&mut self) -> T {
        let mut object = self.idle.pop().unwrap_or_else(&mut self.create);
        self.active += 1;
        if let Some(on_get) = &mut self.on_get {
            on_get(&mut object);
        }
        object
    }

    /// Takes an object back, and keeps it unless the pool is at its maximum size.
    ///
    /// # Errors
    /// [`PoolError::AlreadyReleased`] if the duplicate check is on and finds the object idle.
    #[inline]
    pub fn release(&mut self, mut object: T) -> Result<(), PoolError> {
        if self
            .duplicate_check
            .as_ref()
            .is_some_and(|is_among| is_among(&self.idle, &object))
        {
            return Err(PoolError::AlreadyReleased);
        }
        self.active = self.active.saturating_sub(1);
        if let Some(on_release) = &mut self.on_release {
            on_release(&mut object);
        }
        if self.idle.len() < self.max_size {
            self.idle.push(object);
        } else if let Some(on_destroy) = &mut self.on_destroy {
            on_destroy(object);
        }
        Ok(())
    }

    /// Destroys every idle object. Active ones stay counted, and may still be released.
    pub fn clear(&mut self) {
        self.destroy_beyond(0);
    }

    /// Objects handed out, plus idle ones.
    pub fn count_all(&self) -> usize {
        self.active + self.idle.len()
    }

    /// Objects handed out and not yet released.
    pub fn count_active(&self) -> usize {
        self.active
    }

    /// Objects waiting in the pool.
    pub fn count_inactive(&self) -> usize {
        self.idle.len()
    }

    fn destroy_beyond(&mut self, kept: usize) {
        let surplus = self.idle.drain(kept.min(self.idle.len())..);
        if let Some(on_destroy) = &mut self.on_destroy {
            surplus.for_each(on_destroy);
        }
    }
}

impl<T> Drop for ObjectPool<T> {
    fn drop(&mut self) {
        self.clear();
    }
}
