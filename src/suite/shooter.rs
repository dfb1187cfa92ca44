//! The `shooter` family: a whole game.

use patternbench_results::game::{Claim, Contrast, Factor, Rule};
use patternbench_results::{Checksum, Quantity, Seed, Size, SizeRule};

use super::script::{Ring, bits, point, rng};
use super::variant::described;
use super::{Family, IN_A_ROW, Simulation, SpareCapacity, Workload};
use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, BulletId};
use crate::patterns::shooter::{Game, HALF_WIDTH, Kit, Naive, Textbook, Tuned};

const WAVE_FRAMES: u32 = 120;
const BULLET_LIFE: u32 = 90;
/// One shot a frame for this many enemies keeps about as many bullets as enemies in play.
const ENEMIES_PER_SHOT: u32 = 32;

pub fn family() -> Family {
    let waves = Workload::with_room(
        "waves",
        "Does any of this show in a whole frame of a game?",
        Script::new,
    )
    .units("enemies per wave", "shot")
    .sizes([50, 500, 5000])
    // The field has 65,536 cells.
    .allowed(SizeRule::UpTo(Size(50_000)))
    .parameter("enemies per shot per frame", ENEMIES_PER_SHOT)
    .parameter("frames between waves", WAVE_FRAMES)
    .parameter("bullet life in frames", BULLET_LIFE)
    .depends_on(Factor::Tenants, &["naive", "textbook"], IN_A_ROW)
    .cycle(WAVE_FRAMES.into())
    .warm_up((2 * WAVE_FRAMES).into())
    .profiled((3 * WAVE_FRAMES).into())
    .variant::<Match<Naive>>(described!("naive", "shooter/naive.rs").taught())
    .variant::<Match<Textbook>>(described!("textbook", "shooter/textbook.rs").taught())
    .variant::<Match<Tuned>>(described!("tuned", "shooter/tuned.rs"))
    .why(
        "Every two seconds a wave replaces the fallen enemies. Most of a frame goes on moving \
             enemies and bullets, which every kit must do; allocations and searches come only with \
             shots, spawns and kills.",
    );
    let cost = Rule::Costs(
        ["naive", "textbook"]
            .map(|variant| Contrast::time("waves", variant, "tuned"))
            .into(),
    );
    Family::new("shooter", "A headless shooting game, built three ways from the other families' code. All end with the same score.")
        .workload(waves)
        .claim(Claim::new("How much of all this shows in a whole game frame?", cost))
}

struct Script {
    enemies: usize,
    shots_per_frame: u64,
    room: SpareCapacity,
    path: Ring<Vec2, 4096>,
    posts: Ring<Vec2, 16_384>,
    aims: Ring<Vec2, 16_384>,
}

impl Script {
    fn new(size: Size, seed: Seed, room: SpareCapacity) -> Self {
        let (mut rng, reach) = (rng(seed), HALF_WIDTH - 8.0);
        let (mut player, mut goal) = (Vec2::default(), Vec2::default());
        let path = Ring::generate(|| {
            if (goal - player).is_within(1.0) {
                goal = point(&mut rng, reach);
            }
            player += (goal - player).capped(1.5);
            player
        });
        let posts = Ring::generate(|| point(&mut rng, reach));
        let aims = Ring::generate(|| point(&mut rng, 3.0));
        Self {
            enemies: size.get(),
            shots_per_frame: size.0.div_ceil(ENEMIES_PER_SHOT.into()),
            room,
            path,
            posts,
            aims,
        }
    }
}

struct Match<K: Kit> {
    game: Game<K>,
    frame: u64,
    spawns: u64,
    shots: u64,
    spent: Checksum,
}

impl<K: Kit> Simulation for Match<K> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        let most_bullets = script.shots_per_frame as usize * BULLET_LIFE as usize;
        let game = Game::new(script.enemies, script.room.capacity(most_bullets, 1.0));
        Self {
            game,
            frame: 0,
            spawns: 0,
            shots: 0,
            spent: Checksum::default(),
        }
    }

    fn frame(&mut self, script: &Script) {
        while self.frame.is_multiple_of(WAVE_FRAMES.into()) && self.game.enemies() < script.enemies
        {
            self.game.spawn(script.posts.at(self.spawns));
            self.spawns += 1;
        }
        let position = script.path.at(self.frame);
        for _ in 0..script.shots_per_frame {
            let (velocity, id) = (script.aims.at(self.shots), BulletId(self.shots as u32));
            self.game.fire(Bullet {
                position,
                velocity,
                frames_left: BULLET_LIFE,
                id,
            });
            self.shots += 1;
        }
        self.game.update(position, |bullet| {
            self.spent = self.spent.and(Checksum::of([bits(bullet.position)]))
        });
        self.frame += 1;
    }

    fn operations(&self) -> u64 {
        self.shots
    }

    fn quantities(&self, _: &Script) -> Vec<Quantity> {
        vec![Quantity::new("final score", self.game.hud().shown.into())]
    }

    fn checksum(&mut self, _: &Script) -> Checksum {
        let hud = self.game.hud();
        Checksum::of([hud.screen, hud.shown.into(), hud.best.into(), self.spawns]).and(self.spent)
    }
}
