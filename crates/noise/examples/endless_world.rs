//! An endless world, a billion units from the origin. It writes `far_away.png` into the current folder.
//!
//! An f32 could not tell one of these tiles from the next. The tiles are filled apart, and meet without a seam.

mod picture;

use std::error::Error;

use noisefield_noise::{Basis, Grid, Hashing, Noise};

const TILE: usize = 128;
const TILES: [usize; 2] = [4, 2];
/// The tile at the top left. A tile is one unit wide.
const FIRST: [f64; 2] = [1e9, -1e9];

fn main() -> Result<(), Box<dyn Error>> {
    let noise =
        Noise::builder().basis(Basis::Simplex).hashing(Hashing::Quick).seed(11).octaves(7.0).warp(0.4).build()?;
    let mut tiles = vec![vec![0.0; TILE * TILE]; TILES[0] * TILES[1]];
    for (number, heights) in tiles.iter_mut().enumerate() {
        let origin = [FIRST[0] + (number % TILES[0]) as f64, FIRST[1] + (number / TILES[0]) as f64];
        noise.fill_grid(&Grid::new(origin, [1.0 / TILE as f64; 2], [TILE; 2]), heights);
    }

    // One point gives what the grid does, such as for the ground beneath a player.
    let (height, [east, south]) = noise.get_with_gradient(FIRST);
    println!(
        "At {FIRST:?} the tile has {:.5} and the point {height:.5}. The slope is {:.3}.",
        tiles[0][0],
        east.hypot(south)
    );

    let width = TILES[0] * TILE;
    picture::write("far_away.png", [width, TILES[1] * TILE], |index| {
        let [x, y] = [index % width, index / width];
        match tiles[x / TILE + y / TILE * TILES[0]][x % TILE + y % TILE * TILE] {
            height @ ..0.0 => [0.2 + 0.4 * height, 0.5 + 0.8 * height, 0.7 + 0.7 * height],
            ..0.02 => [0.87, 0.81, 0.6],
            height => [0.25 + 1.2 * height, 0.5 + 0.6 * height, 0.22 + 0.9 * height],
        }
    })
}
