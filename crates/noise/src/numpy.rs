//! The random numbers of NumPy's `default_rng(seed)`, so that a notebook and the app agree.

use rand_pcg::{Pcg64, rand_core::Rng as _};

/// NumPy's default generator: PCG64, seeded through its `SeedSequence`.
pub struct NumpyRng {
    generator: Pcg64,
    /// The unused high half of the last output. One 64-bit output serves two 32-bit draws.
    spare_half: Option<u32>,
}

impl NumpyRng {
    pub fn new(seed: u32) -> Self {
        let mut scrambler = Scrambler { constant: 0x43b0_d7e5, multiplier: 0x931e_8875 };
        let mut pool = [seed, 0, 0, 0].map(|word| scrambler.scramble(word));
        for source in 0..4 {
            for target in (0..4).filter(|&target| target != source) {
                let kept = pool[target].wrapping_mul(0xca01_f9dd);
                let added = scrambler.scramble(pool[source]).wrapping_mul(0x4973_f715);
                pool[target] = xor_shift(kept.wrapping_sub(added));
            }
        }

        let mut scrambler = Scrambler { constant: 0x8b51_f9dd, multiplier: 0x58f3_8ded };
        let words: [u128; 8] = core::array::from_fn(|index| scrambler.scramble(pool[index % 4]).into());
        let join = |words: &[u128]| words[1] << 96 | words[0] << 64 | words[3] << 32 | words[2];
        Self { generator: Pcg64::new(join(&words[..4]), join(&words[4..])), spare_half: None }
    }

    /// Draws a number in [0, 1).
    pub fn uniform(&mut self) -> f64 {
        (self.generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Shuffles `items` by the Fisher-Yates method.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.at_most(last as u32) as usize);
        }
    }

    /// Draws an integer from 0 to `limit`, by masking random bits and rejecting results that are too large.
    fn at_most(&mut self, limit: u32) -> u32 {
        loop {
            let draw = self.next_u32() & (u32::MAX >> limit.leading_zeros());
            if draw <= limit {
                return draw;
            }
        }
    }

    fn next_u32(&mut self) -> u32 {
        if let Some(spare_half) = self.spare_half.take() {
            return spare_half;
        }
        let output = self.generator.next_u64();
        self.spare_half = Some((output >> 32) as u32);
        output as u32
    }
}

/// The hash of NumPy's `SeedSequence`. Its constant changes with every word that it scrambles.
struct Scrambler {
    constant: u32,
    multiplier: u32,
}

impl Scrambler {
    fn scramble(&mut self, word: u32) -> u32 {
        let word = word ^ self.constant;
        self.constant = self.constant.wrapping_mul(self.multiplier);
        xor_shift(word.wrapping_mul(self.constant))
    }
}

fn xor_shift(word: u32) -> u32 {
    word ^ (word >> 16)
}
