//! `pool/payload`: bullets with an owner and a damage.

use std::hint::black_box;

use patternbench_results::Checksum;
use patternbench_results::game::Factor;

use super::script::{Script, Trigger};
use crate::patterns::pool::payload::{self, PoolWith};
use crate::patterns::pool::{Bullet, BulletId, PackedWith};
use crate::suite::script::bits;
use crate::suite::variant::described;
use crate::suite::{IN_A_ROW, Simulation, Variant, Workload};

const OWNERS: u32 = 4;

#[derive(Clone, Copy)]
struct Payload {
    owner: u32,
    damage: u32,
}

pub fn workload() -> Workload<Script> {
    let question = "And when each bullet has an owner and a damage, and never hits its owner?";
    let apart = |variant: Variant| variant.group("Rust-style");
    let mut workload = super::refilled("payload", question, super::half_full)
        .sizes([100, 1000, 10_000, 100_000])
        .parameter("object bytes", size_of::<(Bullet, Payload)>() as f64)
        .parameter("owners", OWNERS)
        .depends_on(Factor::Tenants, &["boxes-with"], IN_A_ROW)
        .variant::<Battle<payload::VecWith<_>>>(apart(described!(
            "vec-with",
            "pool/payload/vec.rs"
        )))
        .variant::<Battle<payload::BoxesWith<_>>>(apart(described!(
            "boxes-with",
            "pool/payload/boxed.rs"
        )))
        .variants([
            #[cfg(feature = "libraries")]
            apart(described!("slab-with", "pool/payload/slab.rs"))
                .played_by::<Battle<payload::SlabWith<_>>>(),
        ])
        .variant::<Battle<PackedWith<_>>>(apart(described!("packed", "pool/packed/mod.rs")))
        .why("The hit test reads each bullet's owner, so a frame touches more bytes.");
    workload.info.core = false;
    workload
}

struct Battle<P> {
    pool: P,
    next_shot: usize,
    live: usize,
    shots: u64,
    seen: Checksum,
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
            seen: Checksum::default(),
        }
    }

    fn frame(&mut self, script: &Script) {
        let Trigger::Refill(wanted) = script.trigger else {
            return;
        };
        let mut next = self.next_shot;
        for _ in self.live..wanted {
            let shot @ Bullet {
                id: BulletId(number),
                ..
            } = script.shots[next];
            self.pool.launch(
                shot,
                Payload {
                    owner: number % OWNERS,
                    damage: number >> 24,
                },
            );
            next = if next + 1 == script.shots.len() {
                0
            } else {
                next + 1
            };
        }
        (self.shots, self.live, self.next_shot) =
            (self.shots + (wanted - self.live) as u64, wanted, next);
        // The target is one of the owners, and the compiler must not know which.
        let (radius, target) = (script.target_radius, black_box(0));
        black_box(&mut self.pool).fly(
            move |at, payload| at.is_within(radius) & (payload.owner != target),
            |bullet, payload| {
                (self.seen, self.live) = (self.seen.and(digest(bullet, payload)), self.live - 1)
            },
        );
    }

    fn operations(&self) -> u64 {
        self.shots
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        self.pool.fly(
            |_, _| true,
            |bullet, payload| self.seen = self.seen.and(digest(bullet, payload)),
        );
        self.seen
    }
}
