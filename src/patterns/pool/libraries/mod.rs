//! What a Rust game would really use, each as its own documentation recommends.
//!
//! All four give a stable handle: a key that goes on naming the same bullet while others come
//! and go. That has a price, which [`VecPool`](super::VecPool) and [`Packed`](super::Packed)
//! do not pay.

mod hecs;
mod slab;
mod slotmap;
mod thunderdome;

pub use self::hecs::HecsPool;
pub use self::slab::SlabPool;
pub use self::slotmap::SlotMapPool;
pub use self::thunderdome::ArenaPool;
