//! The list of pools that get measured.
//!
//! `src/patterns/pool/mod.rs` gives the steps for adding one. There are two lists:
//!
//! - The pools in [`pools_for_any_projectile`] can hold any [`Projectile`]. They run in every
//!   workload, with three exceptions:
//!   - `payload` has pools of its own.
//!   - `scene` runs only `allocate`, `queue` and `generic`.
//!   - `scale` leaves out [`TOO_SLOW_FOR_SCALE`].
//! - [`rust_style_pools`] run only in `steady` and `scale`, and in traces and scenarios of
//!   plain bullets.

use super::gun::Gun;
use super::object::{Object, Padded};
use crate::patterns::pool::{self, Bullet, Pool, Prefab, Projectile};
use crate::suite::Variant;
use crate::suite::variant::builtin_variant;

/// The pools that can hold any [`Projectile`], here a `T`.
///
/// Keep `allocate` first: the others are checked and timed against it.
///
/// `csharp:` attaches a C# version, and marks the pool as one that courses teach. A built-in pool
/// without it is measured and charted, but `--taught` leaves it out, and the report's advice mentions
/// it only if it is the fastest.
fn pools_for_any_projectile<T: Projectile>() -> Vec<Variant> {
    let allocate = builtin_variant!("allocate", "pool/allocate.rs", csharp: "Pools/NoPool.cs");
    let array = builtin_variant!("array", "pool/array.rs", csharp: "Pools/ArrayPool.cs");
    let list = builtin_variant!("list", "pool/list.rs", csharp: "Pools/ListPool.cs");
    let queue = builtin_variant!("queue", "pool/queue.rs", csharp: "Pools/QueuePool.cs");
    let generic = builtin_variant!("generic", "pool/generic.rs", csharp: "Pools/GenericPool.cs");
    let generic = generic.mechanism(
        "`ObjectPool<T>`, a stack that starts empty, and creates an object whenever it has none.",
    );
    let generic_checked = builtin_variant!("generic-checked", "pool/generic.rs").mechanism(
        "The generic pool with its duplicate check on: each return scans every idle object.",
    );
    let growing_queue = builtin_variant!(
        "growing-queue",
        "pool/growing_queue.rs",
        csharp: "Pools/GrowingQueuePool.cs"
    );
    vec![
        pool_variant::<pool::Allocate<T>>(allocate),
        pool_variant::<pool::ArrayPool<T>>(array),
        pool_variant::<pool::ListPool<T>>(list),
        pool_variant::<pool::QueuePool<T>>(queue),
        pool_variant::<pool::GenericPool<T>>(generic),
        pool_variant::<pool::CheckedPool<T>>(generic_checked),
        pool_variant::<pool::GrowingQueue<T>>(growing_queue),
    ]
}

/// The built-in pools that can hold only a `Bullet`. Reports call them "Rust-style". A pool that a
/// user adds with `Suite::pool` is not in this group.
fn rust_style_pools() -> Vec<Variant> {
    let variants = [
        pool_variant::<pool::VecPool>(builtin_variant!("vec", "pool/vec.rs")),
        #[cfg(feature = "libraries")]
        pool_variant::<pool::SlabPool>(builtin_variant!("slab", "pool/libraries/slab.rs")),
        #[cfg(feature = "libraries")]
        pool_variant::<pool::SlotMapPool>(builtin_variant!("slotmap", "pool/libraries/slotmap.rs")),
        #[cfg(feature = "libraries")]
        pool_variant::<pool::ArenaPool>(builtin_variant!(
            "thunderdome",
            "pool/libraries/thunderdome.rs"
        )),
        #[cfg(feature = "libraries")]
        pool_variant::<pool::HecsPool>(builtin_variant!("hecs", "pool/libraries/hecs.rs")),
        pool_variant::<pool::Packed>(builtin_variant!("packed", "pool/packed/mod.rs")),
        pool_variant::<pool::PackedParallel>(builtin_variant!(
            "packed-parallel",
            "pool/packed/parallel.rs"
        )),
    ];
    variants
        .map(|variant| variant.group(RUST_STYLE_GROUP))
        .into()
}

/// The pools in which taking or returning an object gets slower as the pool gets larger. `scale`
/// leaves them out, since they cannot keep up with a million bullets.
const TOO_SLOW_FOR_SCALE: &[&str] = &["array", "list", "generic-checked"];

/// The report charts the variants of this group apart from the rest.
pub const RUST_STYLE_GROUP: &str = "Rust-style";

/// The variant that fires its bullets from the pool `P`.
pub fn pool_variant<P: Pool + 'static>(variant: Variant) -> Variant {
    variant.simulated_by::<Gun<P>>()
}

/// The pools of one suite.
pub struct Pools {
    /// If false, `allocate` is the only built-in pool. It stays because the others are checked
    /// against it.
    has_builtin: bool,
    /// The user's pools. They run in every workload of plain bullets.
    added: Vec<Variant>,
}

impl Pools {
    pub fn builtin() -> Self {
        Self {
            has_builtin: true,
            added: Vec::new(),
        }
    }

    pub fn empty() -> Self {
        Self {
            has_builtin: false,
            added: Vec::new(),
        }
    }

    pub fn add<P: Pool + 'static>(&mut self, variant: Variant) {
        self.added.push(pool_variant::<P>(variant));
    }

    pub fn has_builtin(&self) -> bool {
        self.has_builtin
    }

    pub fn is_empty(&self) -> bool {
        !self.has_builtin && self.added.is_empty()
    }

    /// Every pool that can hold `object`.
    pub fn every(&self, object: Object) -> Vec<Variant> {
        let mut variants = self.builtin_pools_for(object);
        if object == Object::Plain {
            if self.has_builtin {
                variants.extend(rust_style_pools());
            }
            // The user's pools come last, so that the pools before them keep their colours.
            variants.extend_from_slice(&self.added);
        }
        variants
    }

    /// Every pool that can hold `object`, except the built-in Rust-style ones.
    pub fn without_rust_style(&self, object: Object) -> Vec<Variant> {
        let mut variants = self.builtin_pools_for(object);
        if object == Object::Plain {
            variants.extend_from_slice(&self.added);
        }
        variants
    }

    /// Every pool that can keep up with a million plain bullets.
    pub fn scalable(&self) -> Vec<Variant> {
        let is_too_slow = |variant: &Variant| {
            variant.info.builtin && TOO_SLOW_FOR_SCALE.contains(&variant.info.name.as_str())
        };
        let mut variants = self.every(Object::Plain);
        variants.retain(|variant| !is_too_slow(variant));
        variants
    }

    /// The pools of [`pools_for_any_projectile`], compiled for `object`.
    fn builtin_pools_for(&self, object: Object) -> Vec<Variant> {
        const BULLET: usize = size_of::<Bullet>();
        let mut variants = match object {
            Object::Plain => pools_for_any_projectile::<Bullet>(),
            Object::Prefab => pools_for_any_projectile::<Prefab>(),
            Object::Padded(32) => pools_for_any_projectile::<Padded<{ 32 - BULLET }>>(),
            Object::Padded(256) => pools_for_any_projectile::<Padded<{ 256 - BULLET }>>(),
            Object::Padded(2048) => pools_for_any_projectile::<Padded<{ 2048 - BULLET }>>(),
            Object::Padded(_) => pools_for_any_projectile::<Padded<{ 16_384 - BULLET }>>(),
        };
        if !self.has_builtin {
            variants.truncate(1);
        }
        variants
    }
}
