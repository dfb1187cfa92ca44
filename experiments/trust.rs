//! The suite that `experiments/trust` measures: one pool registered twice, a copy of its machine code, the
//! pool doing 10% more work, and a real rival.

use patternbench::patterns::Vec2;
use patternbench::patterns::pool::{Bullet, Pool, QueuePool, VecPool};
use patternbench::{Checksum, Counting, Family, Simulation, Suite, Workload};

#[global_allocator]
static ALLOCATOR: Counting = Counting::new(std::alloc::System);

/// Plays `PASSES` identical small games in each frame. Every variant of one pool runs the very
/// same code, so eleven passes are 10% more work than ten by construction.
struct Games<P, const PASSES: usize, const COPY: u8 = 0>(Vec<Game<P, COPY>>);

struct Game<P, const COPY: u8> {
    pool: P,
    live: usize,
    shots: u64,
    seen: Checksum,
}

const LIVE: usize = 100;

impl<P: Pool, const COPY: u8> Game<P, COPY> {
    #[inline(never)]
    fn frame(&mut self, shots: &[Bullet]) {
        while self.live < LIVE && self.pool.fire(shots[self.shots as usize % shots.len()]) {
            (self.live, self.shots) = (self.live + 1, self.shots + 1);
        }
        self.pool.update(
            |at| at.x > 100.0,
            |bullet| {
                self.live -= 1;
                self.seen = self.seen.and(Checksum::of([bullet.id.0.into()]));
                // Keeps the compiler from merging two copies into one.
                std::hint::black_box(COPY);
            },
        );
    }
}

impl<P: Pool + 'static, const PASSES: usize, const COPY: u8> Simulation for Games<P, PASSES, COPY> {
    /// A list of shots for each game, so that no game teaches the CPU the next one's branches.
    type Script = Vec<Vec<Bullet>>;

    fn set_up(_: &Self::Script) -> Self {
        let game = |_| Game {
            pool: P::with_capacity(2 * LIVE),
            live: 0,
            shots: 0,
            seen: Checksum::default(),
        };
        Self((0..PASSES).map(game).collect())
    }

    fn frame(&mut self, script: &Self::Script) {
        self.0
            .iter_mut()
            .zip(script)
            .for_each(|(game, shots)| game.frame(shots));
    }

    fn operations(&self) -> u64 {
        self.0[0].shots
    }

    fn checksum(&mut self, _: &Self::Script) -> Checksum {
        self.0[0].seen
    }
}

fn main() -> std::process::ExitCode {
    let script = |_, seed: patternbench::Seed| {
        let mut rng = fastrand::Rng::with_seed(seed.0);
        let mut shot = |_| Bullet {
            velocity: Vec2::new(rng.f32() * 2.0, rng.f32()),
            frames_left: rng.u32(30..=90),
            ..Bullet::default()
        };
        (0..11)
            .map(|_| (0..4096).map(&mut shot).collect())
            .collect()
    };
    let workload = Workload::new("games", "Can the verdicts be trusted?", script)
        .sizes([LIVE as u64])
        .warm_up(120)
        .variant::<Games<QueuePool, 10>>("once")
        .variant::<Games<QueuePool, 10>>("twice")
        .variant::<Games<QueuePool, 10, 1>>("copy")
        .variant::<Games<QueuePool, 11>>("more")
        .variant::<Games<VecPool, 10>>("rival");
    Suite::empty()
        .family(Family::new("trust", "Known differences.").workload(workload))
        .main()
}
