//! Plays the shooter for a minute and logs each bullet's lifetime. It uses only `patterns`:
//!
//!     cargo run --no-default-features --example record_trace > examples/shooter-trace.csv

use patternbench::patterns::Vec2;
use patternbench::patterns::pool::{Bullet, BulletId};
use patternbench::patterns::shooter::{Game, Textbook};

/// A wave of enemies comes every ten seconds.
const WAVE_FRAMES: usize = 600;

/// One row of the trace.
struct Life {
    spawn_frame: usize,
    /// It is `None` while the bullet is in flight.
    despawn_frame: Option<usize>,
}

fn main() {
    let mut game = Game::<Textbook>::new(400, 400);
    // A bullet's id is its index here.
    let mut lives: Vec<Life> = Vec::new();
    for frame in 0..3600 {
        if frame % WAVE_FRAMES == 0 {
            // Each wave is larger than the last.
            spawn_wave(&mut game, 100 + frame / 10);
        }
        for _ in 0..shots_in(frame) {
            let fired = game.fire(Bullet {
                velocity: heading(lives.len()) * 2.0,
                frames_left: 120,
                id: BulletId(lives.len() as u32),
                ..Bullet::default()
            });
            assert!(fired);
            lives.push(Life {
                spawn_frame: frame,
                despawn_frame: None,
            });
        }
        game.update(Vec2::default(), |bullet| {
            // A bullet that ends in this frame was still live in it.
            lives[bullet.id.0 as usize].despawn_frame = Some(frame + 1);
        });
    }

    println!("spawn_frame,despawn_frame");
    for Life {
        spawn_frame,
        despawn_frame,
    } in lives
    {
        match despawn_frame {
            Some(despawn_frame) => println!("{spawn_frame},{despawn_frame}"),
            None => println!("{spawn_frame},"),
        }
    }
}

/// Adds enemies around the player until there are this many.
fn spawn_wave(game: &mut Game<Textbook>, enemies: usize) {
    for index in game.enemies()..enemies {
        let distance = (30 + index * 7 % 90) as f32;
        game.spawn(heading(index) * distance);
    }
}

/// The player fires hard for the first three seconds of a wave, and gains more guns over time.
fn shots_in(frame: usize) -> usize {
    let frames_between_shots = if frame % WAVE_FRAMES < 180 { 2 } else { 6 };
    let guns = 1 + frame / 1500;
    if frame.is_multiple_of(frames_between_shots) {
        guns
    } else {
        0
    }
}

/// A direction that turns by the golden angle with each step, and so covers the circle evenly.
fn heading(step: usize) -> Vec2 {
    const GOLDEN_ANGLE_IN_RADIANS: f32 = 2.399_963;
    let angle = step as f32 * GOLDEN_ANGLE_IN_RADIANS;
    Vec2::new(angle.cos(), angle.sin())
}
