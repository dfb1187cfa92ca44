//! The list of pools.

use super::gun::Gun;
use super::script::Padded;
use crate::patterns::pool::{self, Bullet, Pool, Prefab, Projectile};
use crate::suite::Variant;
use crate::suite::variant::described;

pub fn played<P: Pool + 'static>(variant: Variant) -> Variant {
    variant.played_by::<Gun<P>>()
}

/// The pools of a Unity game, holding objects of type `T`. The first is the reference.
fn taught<T: Projectile>() -> Vec<Variant> {
    vec![
        played::<pool::Allocate<T>>(described!("allocate", "pool/allocate.rs", "Pools/NoPool.cs")),
        played::<pool::ArrayPool<T>>(described!("array", "pool/array.rs", "Pools/ArrayPool.cs")),
        played::<pool::ListPool<T>>(described!("list", "pool/list.rs", "Pools/ListPool.cs")),
        played::<pool::QueuePool<T>>(described!("queue", "pool/queue.rs", "Pools/QueuePool.cs")),
        played::<pool::GenericPool<T>>(described!("generic", "pool/generic.rs", "Pools/GenericPool.cs").mechanism(
            "`ObjectPool<T>`, a stack that starts empty, and creates an object whenever it has none.",
        )),
        played::<pool::CheckedPool<T>>(described!("generic-checked", "pool/generic.rs").mechanism(
            "The generic pool with its duplicate check on: each return scans every idle object.",
        )),
        played::<pool::GrowingQueue<T>>(described!("growing-queue", "pool/growing_queue.rs", "Pools/GrowingQueuePool.cs")),
    ]
}

/// What a Rust game would use instead. They hold plain bullets only.
fn rust_style() -> Vec<Variant> {
    let apart = |variant: Variant| variant.group("Rust-style");
    vec![
        played::<pool::VecPool>(apart(described!("vec", "pool/vec.rs"))),
        #[cfg(feature = "libraries")]
        played::<pool::SlabPool>(apart(described!("slab", "pool/libraries/slab.rs"))),
        #[cfg(feature = "libraries")]
        played::<pool::SlotMapPool>(apart(described!("slotmap", "pool/libraries/slotmap.rs"))),
        #[cfg(feature = "libraries")]
        played::<pool::ArenaPool>(apart(described!(
            "thunderdome",
            "pool/libraries/thunderdome.rs"
        ))),
        #[cfg(feature = "libraries")]
        played::<pool::HecsPool>(apart(described!("hecs", "pool/libraries/hecs.rs"))),
        played::<pool::Packed>(apart(described!("packed", "pool/packed/mod.rs"))),
        played::<pool::PackedParallel>(apart(described!(
            "packed-parallel",
            "pool/packed/parallel.rs"
        ))),
    ]
}

/// The variants whose every shot or return goes through the pool, and which cannot scale.
const LINEAR_PER_SHOT: [&str; 3] = ["array", "list", "generic-checked"];

/// What a pool holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Object {
    Plain,
    Prefab,
    /// A bullet padded to this many bytes, which must be one of [`Object::PADDED`].
    Padded(usize),
}

impl Object {
    pub const PADDED: [Self; 4] = [
        Self::Padded(32),
        Self::Padded(256),
        Self::Padded(2048),
        Self::Padded(16_384),
    ];

    /// Its size, with the parts that it owns.
    pub fn bytes(self) -> usize {
        match self {
            Self::Plain => size_of::<Bullet>(),
            Self::Prefab => {
                let prefab = Prefab::default();
                let points = prefab.collider.capacity() + prefab.trail.capacity();
                size_of::<Prefab>()
                    + prefab.name.len()
                    + size_of_val(&*prefab.transform)
                    + points * 8
            }
            Self::Padded(bytes) => bytes,
        }
    }
}

/// The pools of one suite.
pub struct Pools {
    /// Without the built-in pools, only the reference stays.
    pub has_builtin: bool,
    pub own: Vec<Variant>,
}

impl Pools {
    /// Every pool that can hold `object`, the Rust-style ones included.
    pub fn every(&self, object: Object) -> Vec<Variant> {
        let mut variants = self.holding(object);
        if self.has_builtin && object == Object::Plain {
            // The user's own stay last, so that adding one changes no other variant's colour.
            let own = variants.split_off(variants.len() - self.own.len());
            variants.extend(rust_style().into_iter().chain(own));
        }
        variants
    }

    pub fn scalable(&self) -> Vec<Variant> {
        let mut variants = self.every(Object::Plain);
        variants.retain(|it| !(it.info.builtin && LINEAR_PER_SHOT.contains(&&*it.info.name)));
        variants
    }

    /// The taught pools and the user's own, as far as they can hold `object`.
    pub fn holding(&self, object: Object) -> Vec<Variant> {
        const BULLET: usize = size_of::<Bullet>();
        let mut variants = match object {
            Object::Plain => taught::<Bullet>(),
            Object::Prefab => taught::<Prefab>(),
            Object::Padded(32) => taught::<Padded<{ 32 - BULLET }>>(),
            Object::Padded(256) => taught::<Padded<{ 256 - BULLET }>>(),
            Object::Padded(2048) => taught::<Padded<{ 2048 - BULLET }>>(),
            Object::Padded(_) => taught::<Padded<{ 16_384 - BULLET }>>(),
        };
        variants.truncate(if self.has_builtin { usize::MAX } else { 1 });
        variants.extend(self.own.iter().filter(|_| object == Object::Plain).cloned());
        variants
    }
}
