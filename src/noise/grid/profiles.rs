//! What each lattice row looks like along x, once z and x are blended.

use super::{TILE_VECTORS, Tile, plan::RowPlan};
use crate::{
    noise::{
        Basis, Noise,
        wide::{self, Places, WideLattice},
    },
    simd::{
        Floats, LANES, Line, Simd, SimdBase, SimdFloat, Words, lerp, one_minus, pick, splat, spread_bytes, vectorized,
    },
};

/// For each column: the noise on the lattice row, and its slope across the row. One spare pair
/// keeps the stride off a power of two, which would crowd a few sets of the cache.
#[derive(Clone, Copy, Default)]
pub struct Profile(pub [[Line; 2]; TILE_VECTORS + 1]);

pub fn build(noise: &Noise, tile: &Tile, plan: &RowPlan, profiles: &mut Vec<Profile>) {
    let count = plan.lattice_rows.iter().map(Vec::len).sum();
    if profiles.len() < count {
        profiles.resize(count, Profile::default());
    }
    vectorized!(simd => build_all(simd, noise, tile, plan, profiles));
}

#[inline(always)]
fn build_all<S: Simd>(simd: S, noise: &Noise, tile: &Tile, plan: &RowPlan, mut profiles: &mut [Profile]) {
    let lattice = WideLattice::new(simd, &noise.lattice);
    let reach = tile.columns[0][0].abs().max(tile.columns[TILE_VECTORS - 1][LANES - 1].abs());
    for (octave, rows) in noise.octaves.iter().zip(&plan.lattice_rows) {
        let own;
        (own, profiles) = profiles.split_at_mut(rows.len());
        let slice = Slice::new(&lattice, wide::locate(simd, &[tile.z; LANES], &octave.scales[2]));
        let is_near = wide::is_near(&octave.scales[0], reach);
        for vector in 0..tile.region.width.div_ceil(LANES).min(TILE_VECTORS) {
            let x = if is_near {
                wide::locate_near(simd, &tile.columns[vector], &octave.scales[0])
            } else {
                wide::locate(simd, &tile.columns[vector], &octave.scales[0])
            };
            let column = Columns { x, faded: wide::fade(x.fraction), hashes: lattice.hash_columns(x.cells) };
            for (&row, profile) in rows.iter().zip(&mut *own) {
                let row = Words::splat(simd, u32::from_le_bytes([row; 4]));
                let [level, slope] = match noise.settings.basis {
                    Basis::UnitGradient => slice.unit_gradients(&column, row),
                    Basis::Value => slice.values(&column, row),
                    _ => slice.gradients(&column, row),
                };
                profile.0[vector][0].store(level);
                profile.0[vector][1].store(slope);
            }
        }
    }
}

struct Columns<S: Simd> {
    x: Places<S>,
    faded: Floats<S>,
    hashes: Words<S>,
}

impl<S: Simd> Columns<S> {
    /// Blends the left and the right corner, each given as its x slope, its y slope and its height.
    #[inline(always)]
    fn blend(&self, [left, right]: [[Floats<S>; 3]; 2]) -> [Floats<S>; 2] {
        let levels = [left[0].mul_add(self.x.fraction, left[2]), right[0].mul_add(self.x.fraction - 1.0, right[2])];
        [lerp(levels[0], levels[1], self.faded), lerp(left[1], right[1], self.faded)]
    }
}

/// One octave's lattice, cut at one z.
struct Slice<'a, S: Simd> {
    lattice: &'a WideLattice<'a, S>,
    z: Places<S>,
    faded: Floats<S>,
    /// For the near and the far layer: what each of the sixteen gradients adds to a corner's x
    /// slope, y slope and height.
    parts: [[Floats<S>; 3]; 2],
}

impl<'a, S: Simd> Slice<'a, S> {
    #[inline(always)]
    fn new(lattice: &'a WideLattice<'a, S>, z: Places<S>) -> Self {
        let ([gx, gy, gz], far) = (lattice.gradients, wide::fade(z.fraction));
        let near = one_minus(far);
        let parts =
            [[gx * near, gy * near, gz * z.fraction * near], [gx * far, gy * far, gz * (z.fraction - 1.0) * far]];
        Self { lattice, z, faded: far, parts }
    }

    /// The hashes of a lattice row's corners: corner (i, k) is byte i + 2k.
    #[inline(always)]
    fn hashes(&self, columns: &Columns<S>, row: Words<S>) -> Words<S> {
        let hashes = self.lattice.hash_on(columns.hashes, 1, row);
        self.lattice.hash_on(hashes, 2, spread_bytes(self.z.cells, [0, 0, 1, 1]))
    }

    #[inline(always)]
    fn gradients(&self, columns: &Columns<S>, row: Words<S>) -> [Floats<S>; 2] {
        let hashes = self.hashes(columns, row);
        let mut corners = [[self.faded; 3]; 2];
        for side in 0..2 {
            let (near, far) = (hashes >> (8 * side as u32), hashes >> (8 * side as u32 + 16));
            for part in 0..3 {
                corners[side][part] = pick(self.parts[0][part], near) + pick(self.parts[1][part], far);
            }
        }
        columns.blend(corners)
    }

    #[inline(always)]
    fn values(&self, columns: &Columns<S>, row: Words<S>) -> [Floats<S>; 2] {
        let hashes = self.hashes(columns, row);
        let left = lerp(wide::corner_values(hashes), wide::corner_values(hashes >> 16), self.faded);
        let right = lerp(wide::corner_values(hashes >> 8), wide::corner_values(hashes >> 24), self.faded);
        [lerp(left, right, columns.faded), splat(row.simd, 0.0)]
    }

    #[inline(always)]
    fn unit_gradients(&self, columns: &Columns<S>, row: Words<S>) -> [Floats<S>; 2] {
        let zero = splat(row.simd, 0.0);
        let left = self.lattice.unit_gradients(columns.x.cells, row, self.z.fraction);
        let right = self.lattice.unit_gradients(columns.x.cells >> 8, row, self.z.fraction);
        columns.blend([[left[0], left[1], zero], [right[0], right[1], zero]])
    }
}
