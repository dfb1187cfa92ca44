//! One instance per type, made on first use.
//!
//! - **Cost:** C# gives each `Singleton<T>` a static of its own. Rust has no generic statics, so
//!   this searches a short list by type.
//! - **Pitfall:** making a singleton becomes so easy that everything turns into one.
//! - **Choose it** when many managers would otherwise repeat the same few lines.

use std::any::Any;
use std::cell::RefCell;

use super::{Score, ScoreAccess};

thread_local! {
    static INSTANCES: RefCell<Vec<&'static dyn Any>> = const { RefCell::new(Vec::new()) };
}

/// Lends this thread's one `T` to `action`, which may use singletons of other types.
///
/// # Panics
/// If `action` asks for the same `T` again.
#[inline]
pub fn with_instance<T: Default + 'static, R>(action: impl FnOnce(&mut T) -> R) -> R {
    let existing = INSTANCES.with_borrow(|instances| {
        instances
            .iter()
            .find_map(|&instance| instance.downcast_ref())
    });
    let instance = existing.unwrap_or_else(|| {
        // Like any static, it is never freed.
        let made: &'static RefCell<T> = Box::leak(Box::default());
        INSTANCES.with_borrow_mut(|instances| instances.push(made));
        made
    });
    action(&mut instance.borrow_mut())
}

/// `Singleton<ScoreManager>.Instance`.
pub struct GenericSingleton;

impl ScoreAccess for GenericSingleton {
    fn new_game(_: usize) -> Self {
        with_instance(|score| *score = Score::default());
        Self
    }

    #[inline]
    fn with_score<R>(&mut self, action: impl FnOnce(&mut Score) -> R) -> R {
        with_instance(action)
    }
}
