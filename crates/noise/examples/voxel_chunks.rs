//! Voxel chunks on rayon. It writes `voxels.png` into the current folder, which shows the world from the side.

mod picture;

use std::error::Error;

use noisefield_noise::{Grid, Hashing, Noise};
use rayon::prelude::*;

const SIDE: usize = 32;
/// The world's size in chunks. The y axis points down.
const CHUNKS: [usize; 3] = [16, 8, 4];
/// The size of a voxel, in the noise's units.
const VOXEL: f64 = 1.0 / 64.0;

/// Returns which voxels of a chunk are solid. Deeper voxels need less from the noise, so it carves caves and overhangs.
fn chunk(noise: &Noise, position: [usize; 3]) -> Vec<bool> {
    let grid = Grid::new(position.map(|index| (index * SIDE) as f64 * VOXEL), [VOXEL; 3], [SIDE; 3]);
    let mut densities = vec![0.0; grid.len()];
    noise.fill_grid(&grid, &mut densities);
    let depth = |voxel: usize| (position[1] * SIDE + voxel / SIDE % SIDE) as f32 / (CHUNKS[1] * SIDE) as f32;
    densities.iter().enumerate().map(|(voxel, density)| density + (1.5 * depth(voxel) - 0.6).min(0.1) > 0.0).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let noise = Noise::builder().hashing(Hashing::Quick).seed(3).octaves(4.0).stagger(true).build()?;
    let [columns, rows, layers] = CHUNKS;
    let chunks: Vec<_> = (0..columns * rows * layers)
        .into_par_iter()
        .map(|number| chunk(&noise, [number % columns, number / columns % rows, number / (columns * rows)]))
        .collect();

    let is_solid = |[x, y, z]: [usize; 3]| {
        chunks[x / SIDE + columns * (y / SIDE + rows * (z / SIDE))][x % SIDE + SIDE * (y % SIDE + SIDE * (z % SIDE))]
    };
    let [width, height, depth] = CHUNKS.map(|count| count * SIDE);
    picture::write("voxels.png", [width, height], |index| {
        let [x, y] = [index % width, index / width];
        let sky = [0.7, 0.83, 0.95];
        let Some(z) = (0..depth).find(|&z| is_solid([x, y, z])) else { return sky };
        let is_grassy = !(0..y.saturating_sub(3)).any(|above| is_solid([x, above, z]));
        let color = if is_grassy {
            [0.3, 0.6, 0.2]
        } else if z == 0 {
            [0.55, 0.42, 0.3]
        } else {
            [0.24, 0.19, 0.17]
        };
        let haze = z as f32 / depth as f32;
        [0, 1, 2].map(|channel| color[channel] + (sky[channel] - color[channel]) * haze)
    })
}
