//! What a seed puts at each corner of the lattice.

use std::array::from_fn;

use super::{Basis, NoiseSettings, numpy::NumpyRng};
use crate::hash::{MULTIPLIERS, hash, mix};

/// The permutation of Ken Perlin's improved noise (2002).
#[rustfmt::skip]
const CLASSIC_TABLE: [u8; 256] = [
    151, 160, 137, 91, 90, 15, 131, 13, 201, 95, 96, 53, 194, 233, 7, 225,
    140, 36, 103, 30, 69, 142, 8, 99, 37, 240, 21, 10, 23, 190, 6, 148,
    247, 120, 234, 75, 0, 26, 197, 62, 94, 252, 219, 203, 117, 35, 11, 32,
    57, 177, 33, 88, 237, 149, 56, 87, 174, 20, 125, 136, 171, 168, 68, 175,
    74, 165, 71, 134, 139, 48, 27, 166, 77, 146, 158, 231, 83, 111, 229, 122,
    60, 211, 133, 230, 220, 105, 92, 41, 55, 46, 245, 40, 244, 102, 143, 54,
    65, 25, 63, 161, 1, 216, 80, 73, 209, 76, 132, 187, 208, 89, 18, 169,
    200, 196, 135, 130, 116, 188, 159, 86, 164, 100, 109, 198, 173, 186, 3, 64,
    52, 217, 226, 250, 124, 123, 5, 202, 38, 147, 118, 126, 255, 82, 85, 212,
    207, 206, 59, 227, 47, 16, 58, 17, 182, 189, 28, 42, 223, 183, 170, 213,
    119, 248, 152, 2, 44, 154, 163, 70, 221, 153, 101, 155, 167, 43, 172, 9,
    129, 22, 39, 253, 19, 98, 108, 110, 79, 113, 224, 232, 178, 185, 112, 104,
    218, 246, 97, 228, 251, 34, 242, 193, 238, 210, 144, 12, 191, 179, 162, 241,
    81, 51, 145, 235, 249, 14, 239, 107, 49, 192, 214, 31, 181, 199, 106, 157,
    184, 84, 204, 176, 115, 121, 50, 45, 127, 4, 150, 254, 138, 236, 205, 93,
    222, 114, 67, 29, 24, 72, 243, 141, 128, 195, 78, 66, 215, 61, 156, 180,
];

/// The middles of a cube's twelve edges, and four of them again, so that four bits can choose.
#[rustfmt::skip]
const GRADIENTS: [[i8; 3]; 16] = [
    [1, 1, 0], [-1, 1, 0], [1, -1, 0], [-1, -1, 0],
    [1, 0, 1], [-1, 0, 1], [1, 0, -1], [-1, 0, -1],
    [0, 1, 1], [0, -1, 1], [0, 1, -1], [0, -1, -1],
    [1, 1, 0], [0, -1, 1], [-1, 1, 0], [0, -1, -1],
];

/// The Python package `noise` repeats these four.
const PNOISE_LAST_GRADIENTS: [[i8; 3]; 4] = [[1, 0, -1], [-1, 0, -1], [0, -1, 1], [0, 1, 1]];

/// The side of the lattice of unit gradients.
pub const ANGLES_SIDE: usize = 64;

/// A Worley point keeps to this middle fraction of its cell along each axis, so that a search of the
/// 27 cells around a sample all but never misses a nearer one.
pub const JITTER: f64 = 0.8;

#[derive(Debug, Clone)]
pub struct Lattice {
    pub table: [u8; 256],
    /// Added to a corner's indices before they are hashed.
    pub slide: [u8; 3],
    /// The x, y and z components of the sixteen gradients.
    pub gradients: [[f32; 16]; 3],
    /// For the point kernel: the numbers of the gradients that the table's entries pick, each with
    /// that of the next entry in its high four bits. Equal gradients share a number, and none has 0.
    pub gradient_pairs: [u8; 256],
    /// By those numbers, the top bytes of the f32 components, doubled. Their other bytes are 0.
    pub gradient_bytes: [[u8; 16]; 3],
    /// The unit gradients' angles, in turns, row by row. Empty for other bases.
    pub angles: Vec<f64>,
    /// The numbers of the sixteen gradients.
    pub gradient_numbers: [u8; 16],
    /// Keys the hash of Worley's points.
    pub salt: u32,
    /// With the integer hash, one for each axis.
    pub axis_salts: Option<[u32; 3]>,
}

impl Lattice {
    pub fn new(settings: &NoiseSettings) -> Self {
        let NoiseSettings { basis, seed, .. } = *settings;
        let mut table = CLASSIC_TABLE;
        let mut gradients = GRADIENTS;
        let mut slide = [0; 3];
        let mut angles = Vec::new();
        match basis {
            Basis::Perlin | Basis::Value | Basis::Simplex => NumpyRng::new(seed).shuffle(&mut table),
            Basis::Pnoise2 | Basis::Pnoise3 => {
                gradients[12..].copy_from_slice(&PNOISE_LAST_GRADIENTS);
                let base = seed as u8;
                slide = [base, base, if basis == Basis::Pnoise3 { base } else { 0 }];
            }
            Basis::UnitGradient => angles = textbook_angles(seed),
            Basis::PerlinClassic | Basis::Worley => {}
        }
        let numbers =
            gradients.map(|gradient| GRADIENTS.iter().take_while(|&&other| other != gradient).count() as u8 + 1);
        let number_at = |entry: usize| numbers[usize::from(table[entry % 256] % 16)];
        let top_byte = |component: i8| (2.0 * f32::from(component)).to_be_bytes()[0];
        Self {
            table,
            slide,
            gradients: [0, 1, 2].map(|axis| gradients.map(|gradient| f32::from(gradient[axis]))),
            gradient_pairs: from_fn(|entry| number_at(entry) | number_at(entry + 1) << 4),
            gradient_bytes: [0, 1, 2].map(|axis| {
                from_fn(|number| number.checked_sub(1).map_or(0, |index| top_byte(GRADIENTS[index][axis])))
            }),
            angles,
            gradient_numbers: numbers,
            salt: hash([seed]),
            axis_salts: settings.is_endless().then(|| [0, 1, 2].map(|axis| hash([seed, axis, 1]))),
        }
    }

    /// What an index gives to a hash. The table reads only the top byte of it.
    pub fn key(&self, axis: usize, index: u32) -> u32 {
        self.axis_salts.map_or(index << 24, |salts| mix(index.wrapping_add(salts[axis])))
    }

    pub fn keys(&self, corner: [u32; 3]) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.key(axis, corner[axis]))
    }

    /// By the table, `p[p[p[i] + j] + k]` with every index taken mod 256.
    pub fn hash(&self, keys: [u32; 3]) -> u8 {
        if self.axis_salts.is_some() {
            return ((keys[0] ^ keys[1] ^ keys[2]).wrapping_mul(MULTIPLIERS[0]) >> 24) as u8;
        }
        (0..3).fold(0, |hash: u8, axis| {
            self.table[usize::from(hash.wrapping_add((keys[axis] >> 24) as u8).wrapping_add(self.slide[axis]))]
        })
    }

    pub fn gradient(&self, hash: u8) -> [f64; 3] {
        [0, 1, 2].map(|axis| f64::from(self.gradients[axis][usize::from(hash % 16)]))
    }

    pub fn angle(&self, i: u32, j: u32) -> f64 {
        self.angles[j as usize % ANGLES_SIDE * ANGLES_SIDE + i as usize % ANGLES_SIDE]
    }

    /// The bits that place a cell's Worley point: ten for each axis.
    pub fn point_bits(&self, corner: [u32; 3]) -> u32 {
        let [i, j, k] = corner.map(|index| index as u8);
        let key = match self.axis_salts {
            Some(_) => self.keys(corner).into_iter().fold(0, u32::wrapping_add),
            None => u32::from_le_bytes([i, j, k, 0]).wrapping_mul(self.salt | 1),
        };
        mix(key.wrapping_add(self.salt))
    }
}

/// Draws as the textbook flow field does. Its extra row and column are dropped: they would leave a
/// seam every 64 units.
fn textbook_angles(seed: u32) -> Vec<f64> {
    let mut rng = NumpyRng::new(seed);
    rng.shuffle(&mut [(); ANGLES_SIDE]);
    let drawn: Vec<f64> = (0..ANGLES_SIDE * (ANGLES_SIDE + 1)).map(|_| rng.uniform()).collect();
    drawn.chunks(ANGLES_SIDE + 1).flat_map(|row| &row[..ANGLES_SIDE]).copied().collect()
}
