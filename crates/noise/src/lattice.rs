//! The random numbers at the corners of the lattice.
//!
//! A corner has an integer index along each axis. Each index becomes a *key*, the three keys are hashed into one
//! byte, and that byte chooses the corner's gradient. The same seed and corner always give the same byte, so nothing
//! needs to be stored for a corner.

use alloc::vec::Vec;
use core::array::from_fn;

use crate::{
    Hashing, NoiseSettings, Seeding,
    hash::{MULTIPLIERS, QUICK_STEPS, hash, mix, quick_salt},
    numpy::NumpyRng,
    plain::{CELL_SIDES, dot},
};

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

/// The gradients of improved Perlin noise. They point from the center of a cube to the middles of its twelve edges.
/// Four are repeated to make sixteen, so that four bits of a hash can choose one.
#[rustfmt::skip]
const GRADIENTS: [[i8; 3]; 16] = [
    [1, 1, 0], [-1, 1, 0], [1, -1, 0], [-1, -1, 0],
    [1, 0, 1], [-1, 0, 1], [1, 0, -1], [-1, 0, -1],
    [0, 1, 1], [0, -1, 1], [0, 1, -1], [0, -1, -1],
    [1, 1, 0], [0, -1, 1], [-1, 1, 0], [0, -1, -1],
];

/// The four gradients that the Python package `noise` repeats, instead of the last four of [`GRADIENTS`].
const PNOISE_LAST_GRADIENTS: [[i8; 3]; 4] = [[1, 0, -1], [-1, 0, -1], [0, -1, 1], [0, 1, 1]];

/// The number of cells along each side of the square lattice of unit gradients.
pub const ANGLES_SIDE: usize = 64;

/// The fraction of a cell's width, around its center, in which its Worley point can lie. It is less than 1, so that
/// a search of the 27 cells around a sample almost never misses a nearer point.
pub const JITTER: f64 = 0.8;

/// The tables and salts that one seed gives to a lattice. A salt is a random number that is mixed into a hash.
#[derive(Debug, Clone)]
pub struct Lattice {
    /// The permutation table: the numbers 0 to 255, shuffled.
    pub table: [u8; 256],
    /// An offset for each axis, added to a corner's index before it is hashed. Python's `noise` is seeded this way.
    pub slide: [u8; 3],
    /// The sixteen gradients.
    pub gradients: [[f64; 3]; 16],
    /// The ramp of each gradient at each of a cell's corners: the gradient, and then the height at the cell's center.
    pub ramps: [[[f64; 4]; 16]; 8],
    /// A table for the point kernel. An entry's low four bits hold the number of the gradient that the same entry of
    /// `table` chooses, and its high four bits hold that number for the next entry.
    pub gradient_pairs: [u8; 256],
    /// The top byte of twice each gradient's component as an f32, by axis and by gradient number. The other three
    /// bytes of that f32 are 0.
    pub gradient_bytes: [[u8; 16]; 3],
    /// The same bytes as `gradient_bytes`, by axis and by the low four bits of a hash.
    pub hashed_gradient_bytes: [[u8; 16]; 3],
    /// The unit gradients' angles, in turns, row by row. Empty for other bases.
    pub angles: Vec<f64>,
    /// The number, from 1 to 12, of each of the sixteen gradients. Equal gradients share a number.
    pub gradient_numbers: [u8; 16],
    /// Whether pictures are slices at one z, as they are on a plane.
    pub is_sliced: bool,
    /// The salt for the hash of Worley points.
    pub salt: u32,
    pub hashing: Hashing,
    /// The salt for each axis. The table needs none.
    pub axis_salts: [u32; 3],
    /// The quick hash's salt for the central stretch of each axis.
    pub central_salts: [u32; 3],
}

impl Lattice {
    pub fn new(settings: &NoiseSettings) -> Self {
        let NoiseSettings { basis, seed, .. } = *settings;
        let mut table = CLASSIC_TABLE;
        let mut gradients = GRADIENTS;
        let mut slide = [0; 3];
        let mut angles = Vec::new();
        match basis.traits().seeding {
            Seeding::Shuffle => NumpyRng::new(seed).shuffle(&mut table),
            Seeding::Slide { along_z } => {
                gradients[12..].copy_from_slice(&PNOISE_LAST_GRADIENTS);
                let base = seed as u8;
                slide = [base, base, if along_z { base } else { 0 }];
            }
            Seeding::Angles => angles = textbook_angles(seed),
            Seeding::None | Seeding::Salt => {}
        }
        // A gradient's number is the position at which it first appears in `GRADIENTS`, counted from 1.
        let numbers =
            gradients.map(|gradient| GRADIENTS.iter().take_while(|&&other| other != gradient).count() as u8 + 1);
        let number_at = |entry: usize| numbers[usize::from(table[entry % 256] % 16)];
        let top_byte = |component: i8| (2.0 * f32::from(component)).to_be_bytes()[0];
        let ramp = |side: [i8; 3], gradient: [i8; 3]| {
            let [x, y, z] = gradient.map(f64::from);
            [x, y, z, dot([x, y, z], side.map(|step| 0.5 - f64::from(step)))]
        };
        let axis_salts = [0, 1, 2].map(|axis| hash([seed, axis, 1]));
        Self {
            table,
            slide,
            gradients: gradients.map(|gradient| gradient.map(f64::from)),
            ramps: CELL_SIDES.map(|side| gradients.map(|gradient| ramp(side, gradient))),
            gradient_pairs: from_fn(|entry| number_at(entry) | number_at(entry + 1) << 4),
            gradient_bytes: [0, 1, 2].map(|axis| {
                from_fn(|number| number.checked_sub(1).map_or(0, |index| top_byte(GRADIENTS[index][axis])))
            }),
            hashed_gradient_bytes: [0, 1, 2].map(|axis| gradients.map(|gradient| top_byte(gradient[axis]))),
            angles,
            gradient_numbers: numbers,
            is_sliced: true,
            salt: hash([seed]),
            hashing: settings.hashing(),
            axis_salts,
            central_salts: axis_salts.map(|salt| quick_salt(salt, 0)),
        }
    }

    /// Returns the key that a corner's index along one axis adds to its hash.
    #[inline]
    pub fn key(&self, axis: usize, index: u32) -> u32 {
        let salt = self.axis_salts[axis];
        match self.hashing {
            // The table needs only the index mod 256, which goes in the key's top byte.
            Hashing::Table => index << 24,
            Hashing::Integer => mix(index.wrapping_add(salt)),
            Hashing::Quick => index.wrapping_mul(QUICK_STEPS[axis]).wrapping_add(quick_salt(salt, index)),
        }
    }

    #[inline]
    pub fn keys(&self, corner: [u32; 3]) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.key(axis, corner[axis]))
    }

    /// Hashes a corner's three keys into one byte.
    ///
    /// With the table `p`, this is Perlin's `p[p[p[i] + j] + k]`, with every index taken mod 256.
    #[inline]
    pub fn hash(&self, keys: [u32; 3]) -> u8 {
        if self.hashing != Hashing::Table {
            return (joined(keys) >> 24) as u8;
        }
        let mut hash: u8 = 0;
        for axis in 0..3 {
            let index = ((keys[axis] >> 24) as u8).wrapping_add(self.slide[axis]);
            hash = self.table[usize::from(hash.wrapping_add(index))];
        }
        hash
    }

    /// Returns the gradient that the low four bits of a hash choose.
    #[inline]
    pub fn gradient(&self, hash: u8) -> [f64; 3] {
        self.gradients[usize::from(hash % 16)]
    }

    /// Returns the angle, in turns, of the unit gradient in column `i` and row `j`.
    pub fn angle(&self, i: u32, j: u32) -> f64 {
        self.angles[j as usize % ANGLES_SIDE * ANGLES_SIDE + i as usize % ANGLES_SIDE]
    }

    /// Returns the random bits that position a cell's Worley point: ten for each axis.
    pub fn point_bits(&self, corner: [u32; 3]) -> u32 {
        let [i, j, k] = corner.map(|index| index as u8);
        let key = match self.hashing {
            Hashing::Table => u32::from_le_bytes([i, j, k, 0]).wrapping_mul(self.salt | 1),
            Hashing::Integer => self.keys(corner).into_iter().fold(0, u32::wrapping_add),
            Hashing::Quick => return quick_point_bits(self.keys(corner)),
        };
        mix(key.wrapping_add(self.salt))
    }
}

/// Joins three keys into a word whose high bits depend on all of theirs.
#[inline(always)]
pub fn joined(keys: [u32; 3]) -> u32 {
    (keys[0] ^ keys[1] ^ keys[2]).wrapping_mul(MULTIPLIERS[0])
}

/// Returns [`Lattice::point_bits`] for the quick hash. A product's low bits are weak, so its high bits are mixed in.
#[inline(always)]
pub fn quick_point_bits(keys: [u32; 3]) -> u32 {
    let word = joined(keys);
    word ^ (word >> 16)
}

/// Draws the unit gradients' angles with the same random calls as the textbook flow field. The textbook has an extra
/// row and column, which are dropped here because they would leave a seam every 64 units.
fn textbook_angles(seed: u32) -> Vec<f64> {
    let mut rng = NumpyRng::new(seed);
    // The result of this shuffle is not needed, but it uses up the same random numbers as the textbook's.
    rng.shuffle(&mut [(); ANGLES_SIDE]);
    let drawn: Vec<f64> = (0..ANGLES_SIDE * (ANGLES_SIDE + 1)).map(|_| rng.uniform()).collect();
    drawn.chunks(ANGLES_SIDE + 1).flat_map(|row| &row[..ANGLES_SIDE]).copied().collect()
}
