//! The profile of each lattice row: the noise along that row, once its corners are blended along x and z.
//!
//! Corners are hashed once for each cell. Columns then pick their cell's results with a shuffle.

use super::{CHUNK_VECTORS, CHUNK_WIDTH, Chunk, full_index::Layers, row_plan::RowPlan};
use crate::{
    CornerRule, Fractal, Noise, Scale, full_index,
    simd::{
        Floats, LANES, Lanes, Portable, Simd, SimdBase, SimdMask, Words, lerp, one_minus, pick, running_count, splat,
        spread_bytes, vectorized,
    },
    wide::{self, Positions, WideLattice},
};

/// The level and the slope of one lattice row at each column: the noise on the row, and how fast its ramps rise
/// along y. One spare pair keeps the stride off a power of two, which would crowd a few sets of the cache.
#[derive(Clone, Copy, Default)]
pub struct Profile(pub [[Lanes; 2]; CHUNK_VECTORS + 1]);

/// A cell's left and right corner, each as its x slope, its y slope and its height.
type Corners<S> = [[Floats<S>; 3]; 2];

/// Builds a profile for each of the plan's lattice rows, in the same order.
pub fn build(noise: &Noise, chunk: &Chunk, plan: &RowPlan, profiles: &mut Vec<Profile>) {
    let count = plan.lattice_rows.iter().map(Vec::len).sum();
    if profiles.len() < count {
        profiles.resize(count, Profile::default());
    }
    if noise.has_full_indices {
        vectorized!(simd => build_all::<_, true>(simd, noise, chunk, plan, profiles));
    } else {
        vectorized!(simd => build_all::<_, false>(simd, noise, chunk, plan, profiles));
    }
}

#[inline(always)]
fn build_all<S: Simd, const FULL_INDICES: bool>(
    simd: S,
    noise: &Noise,
    chunk: &Chunk,
    plan: &RowPlan,
    profiles: &mut [Profile],
) {
    let lattice = WideLattice::new(simd, &noise.lattice);
    let rule = noise.settings.basis.corner_rule().expect("only a basis that blends corners has a grid kernel");
    let mut profiles = profiles.iter_mut();
    let vectors = chunk.region.width.div_ceil(LANES).min(CHUNK_VECTORS);
    let mut columns = Columns::new(simd);
    for (octave, rows) in noise.octaves.iter().zip(&plan.lattice_rows) {
        // An octave that is folded gets its amplitude after the fold.
        let amplitude = if noise.settings.fractal == Fractal::Fbm { octave.amplitude as f32 } else { 1.0 };
        let layers = FULL_INDICES.then(|| Layers::at(octave, chunk.z));
        let z = if let Some(layers) = &layers {
            layers.position(simd)
        } else {
            wide::locate(simd, &[chunk.z; LANES], &octave.scales[2])
        };
        let slice = Slice::new(&lattice, z, amplitude);
        columns.locate::<FULL_INDICES>(&chunk.columns[..vectors], &octave.scales[0]);
        for group in &mut columns.groups[..columns.group_count] {
            group.keys = if let Some(layers) = &layers {
                layers.column_keys(&lattice, group.cells)
            } else {
                [lattice.hash_columns(group.cells); 4]
            };
        }
        for (&row, profile) in rows.iter().zip(&mut profiles) {
            let row_bytes = Words::splat(simd, u32::from_le_bytes([row as u8; 4]));
            let row_keys =
                if let Some(layers) = &layers { layers.row_keys(&lattice, row) } else { [[row_bytes; 4]; 2] };
            for group in &columns.groups[..columns.group_count] {
                let corners = match rule {
                    CornerRule::UnitGradient => slice.unit_gradients(group.cells, row_bytes),
                    CornerRule::Gradient | CornerRule::Value => {
                        let hashes = if FULL_INDICES {
                            lattice.hash_four([group.keys, row_keys[0], row_keys[1]])
                        } else {
                            slice.hashes(group.keys[0], row_bytes)
                        };
                        if rule == CornerRule::Value { slice.values(hashes) } else { slice.gradients(hashes) }
                    }
                };
                for (column, [level, slope]) in
                    columns.vectors[group.first..group.end].iter().zip(&mut profile.0[group.first..])
                {
                    let [blended_level, blended_slope] = column.blend(&corners);
                    level.store(blended_level);
                    slope.store(blended_slope);
                }
            }
        }
    }
}

/// One vector of sixteen columns, located in an octave's lattice.
#[derive(Clone, Copy)]
struct ColumnVector<S: Simd> {
    /// The cell that each column lies in, as a lane of its [`Group`].
    cell: Words<S>,
    fraction: Floats<S>,
    faded: Floats<S>,
}

impl<S: Simd> ColumnVector<S> {
    /// Returns the level and the slope at each column, blended between the left and the right corner of its cell.
    #[inline(always)]
    fn blend(&self, [left, right]: &Corners<S>) -> [Floats<S>; 2] {
        let left_level = pick(left[0], self.cell).fused(self.fraction, pick(left[2], self.cell));
        let right_level = pick(right[0], self.cell).fused(self.fraction - 1.0, pick(right[2], self.cell));
        [
            lerp(left_level, right_level, self.faded),
            lerp(pick(left[1], self.cell), pick(right[1], self.cell), self.faded),
        ]
    }
}

/// A run of vectors whose columns lie in at most sixteen cells, which are hashed together.
#[derive(Clone, Copy)]
struct Group<S: Simd> {
    cells: Words<S>,
    /// The x keys of each cell's four corners on a lattice row. With table indices, the first entry instead holds the
    /// first round of the hash for all four.
    keys: [Words<S>; 4],
    /// The group has the vectors `first..end`.
    first: usize,
    end: usize,
}

/// The columns of a chunk, located in one octave's lattice and divided into groups.
struct Columns<S: Simd> {
    vectors: [ColumnVector<S>; CHUNK_VECTORS],
    groups: [Group<S>; CHUNK_VECTORS],
    group_count: usize,
}

impl<S: Simd> Columns<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let none = Words::splat(simd, 0);
        let zero = splat(simd, 0.0);
        Self {
            vectors: [ColumnVector { cell: none, fraction: zero, faded: zero }; CHUNK_VECTORS],
            groups: [Group { cells: none, keys: [none; 4], first: 0, end: 0 }; CHUNK_VECTORS],
            group_count: 0,
        }
    }

    /// Finds the cell and the fraction of each column, and divides the vectors into groups.
    #[inline(always)]
    fn locate<const FULL_INDICES: bool>(&mut self, xs: &[[f64; LANES]], scale: &Scale) {
        let simd = self.vectors[0].cell.simd;
        let max_coordinate = xs[0][0].abs().max(xs[xs.len() - 1][LANES - 1].abs());
        let is_near = if FULL_INDICES {
            full_index::is_near(scale, max_coordinate)
        } else {
            wide::is_near(scale, max_coordinate)
        };
        let mut cells = [0; CHUNK_WIDTH + LANES];
        let mut cell_count = 0;
        let mut group_starts = [0; CHUNK_VECTORS];
        self.group_count = 0;
        for (vector, xs) in xs.iter().enumerate() {
            let x = if FULL_INDICES {
                full_index::locate_untwisted(simd, xs, scale, is_near)
            } else if is_near {
                wide::locate_near(simd, xs, scale)
            } else {
                wide::locate(simd, xs, scale)
            };
            // A column opens a cell if its neighbor to the left lies in a different one.
            let last = if vector == 0 { !x.cells[0] } else { cells[cell_count - 1] };
            let opens = x.cells.simd_ne(x.cells.shift_elements_right::<1>(last));
            let opened = opens.to_bitmask().count_ones() as usize;
            let first_opens = opens.to_bitmask() as usize & 1;
            if vector == 0 || cell_count + opened - group_starts[self.group_count - 1] > LANES {
                group_starts[self.group_count] = cell_count + first_opens - 1;
                self.groups[self.group_count].first = vector;
                self.group_count += 1;
            }
            self.groups[self.group_count - 1].end = vector + 1;
            let earlier = cell_count.wrapping_sub(group_starts[self.group_count - 1] + 1) as u32;
            let cell = running_count(simd, opens.to_bitmask()) + earlier;
            self.vectors[vector] = ColumnVector { cell, fraction: x.fraction, faded: wide::fade(x.fraction) };
            x.cells.compress(opens).store_slice(&mut cells[cell_count..][..LANES]);
            cell_count += opened;
        }
        for (group, start) in self.groups[..self.group_count].iter_mut().zip(group_starts) {
            group.cells = Words::from_slice(simd, &cells[start..][..LANES]);
        }
    }
}

/// One octave's lattice, cut at one z.
struct Slice<'a, S: Simd> {
    lattice: &'a WideLattice<'a, S>,
    z: Positions<S>,
    amplitude: f32,
    /// The weights of the near and the far layer.
    weights: [Floats<S>; 2],
    /// What each of the sixteen gradients adds to a corner's x slope, y slope and height, in each layer.
    parts: [[Floats<S>; 3]; 2],
}

impl<'a, S: Simd> Slice<'a, S> {
    #[inline(always)]
    fn new(lattice: &'a WideLattice<'a, S>, z: Positions<S>, amplitude: f32) -> Self {
        let [gx, gy, gz] = lattice.gradients;
        let faded = wide::fade(z.fraction);
        let near = one_minus(faded) * amplitude;
        let far = faded * amplitude;
        let parts =
            [[gx * near, gy * near, gz * z.fraction * near], [gx * far, gy * far, gz * (z.fraction - 1.0) * far]];
        Self { lattice, z, amplitude, weights: [near, far], parts }
    }

    /// Returns the hashes of the corners on a lattice row. Corner (i, k) is byte i + 2k.
    #[inline(always)]
    fn hashes(&self, column_hashes: Words<S>, row: Words<S>) -> Words<S> {
        let hashes = self.lattice.hash_round(column_hashes, 1, row);
        self.lattice.hash_round(hashes, 2, spread_bytes(self.z.cells, [0, 0, 1, 1]))
    }

    /// Returns the corners of Perlin noise, blended along z.
    #[inline(always)]
    fn gradients(&self, hashes: Words<S>) -> Corners<S> {
        let mut corners = self.parts;
        for side in 0..2 {
            let near = hashes >> (8 * side as u32);
            let far = hashes >> (8 * side as u32 + 16);
            for part in 0..3 {
                corners[side][part] = pick(self.parts[0][part], near) + pick(self.parts[1][part], far);
            }
        }
        corners
    }

    /// Returns the corners of value noise, blended along z. They have heights but no slopes.
    #[inline(always)]
    fn values(&self, hashes: Words<S>) -> Corners<S> {
        let mut corners = [[splat(hashes.simd, 0.0); 3]; 2];
        for side in 0..2 {
            let near = hashes >> (8 * side as u32);
            let far = hashes >> (8 * side as u32 + 16);
            corners[side][2] =
                wide::corner_values(near).fused(self.weights[0], wide::corner_values(far) * self.weights[1]);
        }
        corners
    }

    /// Returns the corners of unit-gradient noise. They have slopes but no heights.
    #[inline(always)]
    fn unit_gradients(&self, cells: Words<S>, row: Words<S>) -> Corners<S> {
        let mut corners = [[splat(row.simd, 0.0); 3]; 2];
        for side in 0..2 {
            let [x, y] = self.lattice.unit_gradients(cells >> (8 * side as u32), row, self.z.fraction);
            corners[side][0] = x * self.amplitude;
            corners[side][1] = y * self.amplitude;
        }
        corners
    }
}
