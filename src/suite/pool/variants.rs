//! The list of pools that get measured.
//!
//! To add a pool, write it in `src/patterns/pool`, whose `mod.rs` gives the steps, and then add a
//! line to one of the two lists here:
//!
//! - [`taught_pools`], if it can hold any [`Projectile`]. It then runs in every workload but
//!   `payload` and `scene`, which choose their own variants.
//! - [`rust_style_pools`], if it holds plain bullets only. It then runs in `steady` and `scale`,
//!   and in traces and scenarios.
//!
//! If its cost per shot grows with the size of the pool, also name it in [`LINEAR_PER_SHOT`].

use super::gun::Gun;
use super::object::{Object, Padded};
use crate::patterns::pool::{self, Bullet, Pool, Prefab, Projectile};
use crate::suite::Variant;
use crate::suite::variant::described;

/// The pools of a Unity game, holding objects of type `T`. The first is the reference.
fn taught_pools<T: Projectile>() -> Vec<Variant> {
    let generic = described!("generic", "pool/generic.rs", "Pools/GenericPool.cs").mechanism(
        "`ObjectPool<T>`, a stack that starts empty, and creates an object whenever it has none.",
    );
    let generic_checked = described!("generic-checked", "pool/generic.rs").mechanism(
        "The generic pool with its duplicate check on: each return scans every idle object.",
    );
    vec![
        pool_variant::<pool::Allocate<T>>(described!(
            "allocate",
            "pool/allocate.rs",
            "Pools/NoPool.cs"
        )),
        pool_variant::<pool::ArrayPool<T>>(described!(
            "array",
            "pool/array.rs",
            "Pools/ArrayPool.cs"
        )),
        pool_variant::<pool::ListPool<T>>(described!("list", "pool/list.rs", "Pools/ListPool.cs")),
        pool_variant::<pool::QueuePool<T>>(described!(
            "queue",
            "pool/queue.rs",
            "Pools/QueuePool.cs"
        )),
        pool_variant::<pool::GenericPool<T>>(generic),
        pool_variant::<pool::CheckedPool<T>>(generic_checked),
        pool_variant::<pool::GrowingQueue<T>>(described!(
            "growing-queue",
            "pool/growing_queue.rs",
            "Pools/GrowingQueuePool.cs"
        )),
    ]
}

/// What a Rust game would use instead. They hold plain bullets only.
fn rust_style_pools() -> Vec<Variant> {
    let variants = [
        pool_variant::<pool::VecPool>(described!("vec", "pool/vec.rs")),
        #[cfg(feature = "libraries")]
        pool_variant::<pool::SlabPool>(described!("slab", "pool/libraries/slab.rs")),
        #[cfg(feature = "libraries")]
        pool_variant::<pool::SlotMapPool>(described!("slotmap", "pool/libraries/slotmap.rs")),
        #[cfg(feature = "libraries")]
        pool_variant::<pool::ArenaPool>(described!("thunderdome", "pool/libraries/thunderdome.rs")),
        #[cfg(feature = "libraries")]
        pool_variant::<pool::HecsPool>(described!("hecs", "pool/libraries/hecs.rs")),
        pool_variant::<pool::Packed>(described!("packed", "pool/packed/mod.rs")),
        pool_variant::<pool::PackedParallel>(described!(
            "packed-parallel",
            "pool/packed/parallel.rs"
        )),
    ];
    variants
        .map(|variant| variant.group(RUST_STYLE_GROUP))
        .into()
}

/// The pools that scan or shift their objects for each shot or return. `scale` leaves them out.
const LINEAR_PER_SHOT: [&str; 3] = ["array", "list", "generic-checked"];

/// The report charts the variants of this group apart from the taught ones.
pub const RUST_STYLE_GROUP: &str = "Rust-style";

/// The variant that fires its bullets from the pool `P`.
pub fn pool_variant<P: Pool + 'static>(variant: Variant) -> Variant {
    variant.played_by::<Gun<P>>()
}

/// The pools of one suite.
pub struct Pools {
    /// Without the built-in pools, only the reference stays.
    has_builtin: bool,
    /// The user's pools, which hold plain bullets only.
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
        let mut variants = self.taught(object);
        if object == Object::Plain {
            if self.has_builtin {
                variants.extend(rust_style_pools());
            }
            // The user's pools come last, so that adding one changes no other variant's colour.
            variants.extend_from_slice(&self.added);
        }
        variants
    }

    /// Every pool that can hold `object`, except the built-in Rust-style ones.
    pub fn taught_and_added(&self, object: Object) -> Vec<Variant> {
        let mut variants = self.taught(object);
        if object == Object::Plain {
            variants.extend_from_slice(&self.added);
        }
        variants
    }

    /// Every pool that can keep up with a million plain bullets.
    pub fn scalable(&self) -> Vec<Variant> {
        let is_linear = |variant: &Variant| {
            variant.info.builtin && LINEAR_PER_SHOT.contains(&variant.info.name.as_str())
        };
        let mut variants = self.every(Object::Plain);
        variants.retain(|variant| !is_linear(variant));
        variants
    }

    fn taught(&self, object: Object) -> Vec<Variant> {
        const BULLET: usize = size_of::<Bullet>();
        let mut variants = match object {
            Object::Plain => taught_pools::<Bullet>(),
            Object::Prefab => taught_pools::<Prefab>(),
            Object::Padded(32) => taught_pools::<Padded<{ 32 - BULLET }>>(),
            Object::Padded(256) => taught_pools::<Padded<{ 256 - BULLET }>>(),
            Object::Padded(2048) => taught_pools::<Padded<{ 2048 - BULLET }>>(),
            Object::Padded(_) => taught_pools::<Padded<{ 16_384 - BULLET }>>(),
        };
        if !self.has_builtin {
            variants.truncate(1);
        }
        variants
    }
}
