//! Plays the shooter for a minute and logs each bullet's lifetime. It uses only `patterns`:
//!
//!     cargo run --no-default-features --example record_trace > examples/shooter-trace.csv

use patternbench::patterns::Vec2;
use patternbench::patterns::pool::{Bullet, BulletId};
use patternbench::patterns::shooter::{Game, Textbook};

/// A direction that turns by the golden angle with each step, and so covers the circle evenly.
fn heading(step: usize) -> Vec2 {
    let (y, x) = (step as f32 * 2.399_963).sin_cos();
    Vec2::new(x, y)
}

fn main() {
    let mut game = Game::<Textbook>::new(400, 400);
    let mut lives: Vec<(usize, Option<usize>)> = Vec::new();
    for frame in 0..3600 {
        // A larger wave every ten seconds. The player fires hard for the first three of them.
        while frame % 600 == 0 && game.enemies() < 100 + frame / 10 {
            game.spawn(heading(game.enemies()) * (30 + game.enemies() * 7 % 90) as f32);
        }
        let pause = if frame % 600 < 180 { 2 } else { 6 };
        for _ in 0..if frame % pause == 0 {
            1 + frame / 1500
        } else {
            0
        } {
            let (velocity, id) = (heading(lives.len()) * 2.0, BulletId(lives.len() as u32));
            assert!(game.fire(Bullet {
                velocity,
                frames_left: 120,
                id,
                ..Bullet::default()
            }));
            lives.push((frame, None));
        }
        // A bullet that ends in this frame was still live in it.
        game.update(Vec2::default(), |bullet| {
            lives[bullet.id.0 as usize].1 = Some(frame + 1)
        });
    }
    println!("spawn_frame,despawn_frame");
    for (spawn, despawn) in lives {
        println!(
            "{spawn},{}",
            despawn.map_or(String::new(), |frame| frame.to_string())
        );
    }
}
