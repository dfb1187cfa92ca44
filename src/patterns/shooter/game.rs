//! The rules of the game, written once for any [`Kit`] of variants.

use super::Kit;
use super::field::{Cells, is_on_field};
use crate::patterns::Vec2;
use crate::patterns::event::{Display, Hud, Listener, Publisher, Record, ScoreChanged};
use crate::patterns::pool::{Bullet, ObjectPool, Pool};
use crate::patterns::singleton::ScoreAccess;
use crate::patterns::state::Machine;
use crate::patterns::state::machines::guard::Guard;

const POINTS_PER_KILL: i32 = 10;

/// The whole game. Every kit plays it to the same score.
///
/// ```
/// use patternbench::patterns::Vec2;
/// use patternbench::patterns::pool::Bullet;
/// use patternbench::patterns::shooter::{Game, Textbook};
///
/// let mut game = Game::<Textbook>::new(1, 1);
/// game.spawn(Vec2::new(50.0, 0.0));
/// game.fire(Bullet { velocity: Vec2::new(50.5, 0.0), frames_left: 9, ..Bullet::default() });
/// game.update(Vec2::default(), |_| {});
/// assert_eq!((game.enemies(), game.hud().best), (0, 10));
/// ```
pub struct Game<K: Kit> {
    bullets: K::Bullets,
    enemies: Vec<Box<Enemy<K>>>,
    enemy_pool: ObjectPool<Box<Enemy<K>>>,
    score: K::Score,
    events: K::Events,
    hud: Hud,
    /// The cells that hold an enemy in this frame.
    occupied: Cells,
    /// The cells in which a bullet ended in this frame.
    struck: Cells,
}

struct Enemy<K: Kit> {
    guard: Guard,
    brain: K::Brain,
}

impl<K: Kit> Enemy<K> {
    fn new(mut guard: Guard) -> Box<Self> {
        Box::new(Self {
            brain: K::Brain::start(&mut guard),
            guard,
        })
    }
}

impl<K: Kit> Game<K> {
    /// An empty field, with room for this many enemies and bullets at once.
    pub fn new(most_enemies: usize, most_bullets: usize) -> Self {
        let mut enemy_pool = ObjectPool::new(|| Enemy::new(Guard::default()))
            .with_max_size(most_enemies.max(1))
            .expect("the maximum is at least 1");
        enemy_pool.prewarm(if K::POOLS_ENEMIES { most_enemies } else { 0 });
        let mut bullets = K::Bullets::with_capacity(most_bullets);
        bullets.prewarm(most_bullets);
        let mut events = K::Events::default();
        events.subscribe(Listener::Display(Display { slot: 0 }));
        events.subscribe(Listener::Record(Record::default()));
        Self {
            bullets,
            enemies: Vec::with_capacity(most_enemies),
            enemy_pool,
            score: K::Score::new_game(most_enemies),
            events,
            hud: Hud::default(),
            occupied: Cells::new(),
            struck: Cells::new(),
        }
    }

    /// Puts an enemy on patrol at `post`.
    pub fn spawn(&mut self, post: Vec2) {
        let guard = Guard {
            position: post,
            post,
            ..Guard::default()
        };
        self.enemies.push(if K::POOLS_ENEMIES {
            let mut enemy = self.enemy_pool.get();
            enemy.guard = guard;
            enemy.brain.restart(&mut enemy.guard);
            enemy
        } else {
            Enemy::new(guard)
        });
    }

    /// Fires a shot. Returns `false` if there was no room for it.
    #[inline]
    pub fn fire(&mut self, shot: Bullet) -> bool {
        self.bullets.fire(shot)
    }

    /// Plays one frame with the player at `player`, showing each spent bullet to `spent`.
    pub fn update(&mut self, player: Vec2, mut spent: impl FnMut(&Bullet)) {
        self.occupied.clear();
        self.struck.clear();
        for enemy in &mut self.enemies {
            enemy.guard.to_player = player - enemy.guard.position;
            enemy.brain.frame(&mut enemy.guard);
            self.occupied.mark(enemy.guard.position);
        }

        // Every bullet meets the enemies as they stand now, so the order of bullets cannot matter.
        let occupied = &self.occupied;
        self.bullets.update(
            |at| !is_on_field(at) | occupied.has(at),
            |bullet| {
                if is_on_field(bullet.position) {
                    self.struck.mark(bullet.position);
                }
                spent(bullet);
            },
        );

        for enemy in self
            .enemies
            .extract_if(.., |enemy| self.struck.has(enemy.guard.position))
        {
            if K::POOLS_ENEMIES {
                self.enemy_pool.release(enemy).expect("a box has one owner");
            }
            let score = self.score.with_score(|score| {
                score.add(POINTS_PER_KILL);
                score.current
            });
            self.events.publish(ScoreChanged(score), &mut self.hud);
        }
    }

    /// How many enemies are alive.
    pub fn enemies(&self) -> usize {
        self.enemies.len()
    }

    /// What the listeners have shown.
    pub fn hud(&self) -> &Hud {
        &self.hud
    }
}
