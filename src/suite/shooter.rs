//! The `shooter` family: a whole game, built in three ways from the other families' patterns.

use patternbench_games::protocol::SpareCapacity;
use patternbench_results::game::{Claim, Contrast, Factor, Rule};
use patternbench_results::{Checksum, Quantity, Seed, Size, SizeRule};

use super::script::{Ring, bits, random_point, seeded_rng};
use super::variant::builtin_variant;
use super::{Family, HEAP_LAYOUT_CAVEAT, Simulation, Workload};
use crate::patterns::Vec2;
use crate::patterns::pool::{Bullet, BulletId};
use crate::patterns::shooter::{Game, HALF_WIDTH, Kit, Naive, Textbook, Tuned};

const ABOUT: &str = "A headless shooting game, built three ways from the other families' code. \
                     All end with the same score.";
const WAVE_FRAMES: u32 = 120;
const BULLET_LIFE: u32 = 90;
/// One shot a frame for this many enemies keeps about as many bullets as enemies in play.
const ENEMIES_PER_SHOT: u32 = 32;

pub fn family() -> Family {
    let cost = Rule::Costs(vec![
        Contrast::time("waves", "naive", "tuned"),
        Contrast::time("waves", "textbook", "tuned"),
    ]);
    Family::new("shooter", ABOUT)
        .workload(waves())
        .claim(Claim::new(
            "How much of all this shows in a whole game frame?",
            cost,
        ))
}

fn waves() -> Workload<Script> {
    let question = "Does any of this show in a whole frame of a game?";
    Workload::with_spare_capacity("waves", question, Script::new)
        .units("enemies per wave", "shot")
        .sizes([50, 500, 5000])
        // The field has 65,536 cells.
        .allowed_sizes(SizeRule::UpTo(Size(50_000)))
        .parameter("enemies per shot per frame", ENEMIES_PER_SHOT)
        .parameter("frames between waves", WAVE_FRAMES)
        .parameter("bullet life in frames", BULLET_LIFE)
        .depends_on(
            Factor::HeapLayout,
            &["naive", "textbook"],
            HEAP_LAYOUT_CAVEAT,
        )
        .cycle(WAVE_FRAMES.into())
        .warm_up((2 * WAVE_FRAMES).into())
        .profiled((3 * WAVE_FRAMES).into())
        .variant::<Match<Naive>>(builtin_variant!("naive", "shooter/naive.rs").taught())
        .variant::<Match<Textbook>>(builtin_variant!("textbook", "shooter/textbook.rs").taught())
        .variant::<Match<Tuned>>(builtin_variant!("tuned", "shooter/tuned.rs"))
        .why(
            "Every two seconds a wave replaces the fallen enemies. Most of a frame goes on moving \
             enemies and bullets, which every kit must do; allocations and searches come only with \
             shots, spawns and kills.",
        )
}

struct Script {
    enemies: usize,
    shots_per_frame: u64,
    spare_capacity: SpareCapacity,
    /// Where the player is in each frame.
    player_path: Ring<Vec2, 4096>,
    /// Where each new enemy stands guard.
    enemy_posts: Ring<Vec2, 16_384>,
    shot_velocities: Ring<Vec2, 16_384>,
}

impl Script {
    fn new(size: Size, seed: Seed, spare_capacity: SpareCapacity) -> Self {
        let mut rng = seeded_rng(seed);
        let extent = HALF_WIDTH - 8.0;
        // The player walks from one random goal to the next.
        let mut player = Vec2::default();
        let mut goal = Vec2::default();
        let player_path = Ring::generate(|| {
            if (goal - player).is_within(1.0) {
                goal = random_point(&mut rng, extent);
            }
            player += (goal - player).capped(1.5);
            player
        });
        let enemy_posts = Ring::generate(|| random_point(&mut rng, extent));
        let shot_velocities = Ring::generate(|| random_point(&mut rng, 3.0));
        Self {
            enemies: size.get(),
            shots_per_frame: size.0.div_ceil(ENEMIES_PER_SHOT.into()),
            spare_capacity,
            player_path,
            enemy_posts,
            shot_velocities,
        }
    }
}

/// Plays the game that is built from the kit `K`.
struct Match<K: Kit> {
    game: Game<K>,
    frame: u64,
    spawns: u64,
    shots: u64,
    /// A digest of where each bullet ended.
    spent: Checksum,
}

impl<K: Kit> Simulation for Match<K> {
    type Script = Script;

    fn set_up(script: &Script) -> Self {
        let most_bullets = script.shots_per_frame as usize * BULLET_LIFE as usize;
        let bullet_capacity = script.spare_capacity.capacity(most_bullets, 1.0);
        let game = Game::new(script.enemies, bullet_capacity);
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
            self.game.spawn(script.enemy_posts.at(self.spawns));
            self.spawns += 1;
        }
        let position = script.player_path.at(self.frame);
        for _ in 0..script.shots_per_frame {
            let velocity = script.shot_velocities.at(self.shots);
            let id = BulletId(self.shots as u32);
            self.game.fire(Bullet {
                position,
                velocity,
                frames_left: BULLET_LIFE,
                id,
            });
            self.shots += 1;
        }
        self.game.update(position, |bullet| {
            self.spent = self.spent.and(Checksum::of([bits(bullet.position)]));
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
