//! Helpers that every family uses to generate its random inputs and to check its answers.

use fastrand::Rng;
use patternbench_results::Seed;

use crate::patterns::Vec2;

pub fn seeded_rng(seed: Seed) -> Rng {
    Rng::with_seed(seed.0)
}

/// `N` random inputs, which start again when they run out.
///
/// `N` is a power of two, so that wrapping around costs one `and`. It is also large, so that a
/// branch predictor cannot learn the sequence.
pub struct Ring<T, const N: usize>(Box<[T; N]>);

impl<T: Copy, const N: usize> Ring<T, N> {
    pub fn generate(next: impl FnMut() -> T) -> Self {
        let items: Box<[T]> = std::iter::repeat_with(next).take(N).collect();
        Self(
            items
                .try_into()
                .unwrap_or_else(|_| unreachable!("exactly N were taken")),
        )
    }

    pub fn as_slice(&self) -> &[T] {
        &*self.0
    }

    #[inline]
    pub fn at(&self, position: u64) -> T {
        self.0[position as usize % N]
    }

    /// The input of one of many actors. Each reads from its own place, far from its
    /// neighbour's, so that no frame repeats the pattern of the one before.
    #[inline]
    pub fn for_actor(&self, actor: usize, frame: u64) -> T {
        const STRIDE: u64 = 40_503;
        self.at(frame + actor as u64 * STRIDE)
    }
}

/// A random point in the square that reaches `extent` from the origin.
pub fn random_point(rng: &mut Rng, extent: f32) -> Vec2 {
    Vec2::new(rng.f32() * 2.0 - 1.0, rng.f32() * 2.0 - 1.0) * extent
}

/// A vector's exact bits, for a checksum.
#[inline]
pub fn bits(vector: Vec2) -> u64 {
    u64::from(vector.x.to_bits()) | u64::from(vector.y.to_bits()) << 32
}
