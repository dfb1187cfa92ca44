//! The workload `pool/payload`, in which each bullet carries an owner and a damage.
//!
//! Its pools implement [`PoolWith`] and not `Pool`, so it has its own variants and its own frame.

use std::hint::black_box;

use patternbench_results::Checksum;
use patternbench_results::game::Factor;

use super::script::{Script, Trigger};
use super::variants::RUST_STYLE_GROUP;
use super::workloads::at_a_constant_count;
use crate::patterns::pool::payload::{self, PoolWith};
use crate::patterns::pool::{Bullet, PackedWith};
use crate::suite::script::bits;
use crate::suite::variant::builtin_variant;
use crate::suite::{HEAP_LAYOUT_CAVEAT, Simulation, Variant, Workload};

const OWNERS: u32 = 4;

#[derive(Clone, Copy)]
struct Payload {
    owner: u32,
    damage: u32,
}

pub fn workload() -> Workload<Script> {
    let question = "And when each bullet has an owner and a damage, and never hits its owner?";
    at_a_constant_count("payload", question, Script::steady)
        .not_run_by_default()
        .sizes([100, 1000, 10_000, 100_000])
        .parameter("object bytes", size_of::<(Bullet, Payload)>() as f64)
        .parameter("owners", OWNERS)
        .depends_on(Factor::HeapLayout, &["boxes-with"], HEAP_LAYOUT_CAVEAT)
        .variants(variants())
        .why("The hit test reads each bullet's owner, so a frame touches more bytes.")
}

fn variants() -> Vec<Variant> {
    let variants = [
        builtin_variant!("vec-with", "pool/payload/vec.rs")
            .simulated_by::<Battle<payload::VecWith<_>>>(),
        builtin_variant!("boxes-with", "pool/payload/boxed.rs")
            .simulated_by::<Battle<payload::BoxesWith<_>>>(),
        #[cfg(feature = "libraries")]
        builtin_variant!("slab-with", "pool/payload/slab.rs")
            .simulated_by::<Battle<payload::SlabWith<_>>>(),
        builtin_variant!("packed", "pool/packed/mod.rs").simulated_by::<Battle<PackedWith<_>>>(),
    ];
    variants
        .map(|variant| variant.group(RUST_STYLE_GROUP))
        .into()
}

/// Keeps the same number of bullets in flight, from the pool `P`.
struct Battle<P> {
    pool: P,
    /// The index of the next bullet in the script's shots.
    next_shot: usize,
    live: usize,
    shots: u64,
    /// A digest of every bullet that came back.
    returned: Checksum,
}

fn digest(bullet: &Bullet, payload: &Payload) -> Checksum {
    Checksum::of([
        bits(bullet.position),
        u64::from(payload.damage) << 32 | u64::from(bullet.frames_left),
    ])
}

impl<P: PoolWith<Payload> + 'static> Simulation for Battle<P> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        Self {
            pool: P::with_room(script.capacity),
            next_shot: 0,
            live: 0,
            shots: 0,
            returned: Checksum::default(),
        }
    }

    fn frame(&mut self, script: &Script) {
        let Trigger::Refill(wanted) = script.trigger else {
            return;
        };
        let mut next = self.next_shot;
        for _ in self.live..wanted {
            let shot = script.shots[next];
            // The id is a random number, so it can supply the payload too.
            let payload = Payload {
                owner: shot.id.0 % OWNERS,
                damage: shot.id.0 >> 24,
            };
            self.pool.launch(shot, payload);
            next = if next + 1 == script.shots.len() {
                0
            } else {
                next + 1
            };
        }
        self.shots += (wanted - self.live) as u64;
        self.live = wanted;
        self.next_shot = next;

        let radius = script.target_radius;
        // The target is one of the owners, and the compiler must not know which.
        let target = black_box(0);
        black_box(&mut self.pool).fly(
            move |position, payload| position.is_within(radius) & (payload.owner != target),
            |bullet, payload| {
                self.returned = self.returned.and(digest(bullet, payload));
                self.live -= 1;
            },
        );
    }

    fn operations(&self) -> u64 {
        self.shots
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        // Every bullet hits, which brings back those still in flight.
        self.pool.fly(
            |_, _| true,
            |bullet, payload| self.returned = self.returned.and(digest(bullet, payload)),
        );
        self.returned
    }
}
