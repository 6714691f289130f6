//! A height map with normals. It writes `heights.png`, `normals.png` and `shaded.png` into the current folder.

mod picture;

use std::error::Error;

use noisefield_noise::{Fractal, Grid, Hashing, Noise};

const SIDE: usize = 512;
/// The height of a value of 1, in the units of x and y.
const RELIEF: f32 = 0.35;

fn main() -> Result<(), Box<dyn Error>> {
    let noise = Noise::builder()
        .hashing(Hashing::Quick)
        .seed(7)
        .stagger(true)
        .fractal(Fractal::Ridged)
        .persistence(0.42)
        .build()?;
    let grid = Grid::new([0.0, 0.0], [3.0 / SIDE as f64; 2], [SIDE; 2]);
    let [mut heights, mut along_x, mut along_y] = [(); 3].map(|()| vec![0.0; grid.len()]);
    noise.fill_grid_with_gradients(&grid, &mut heights, [&mut along_x, &mut along_y]);

    // A surface's normal leans against its gradient.
    let normal = |index: usize| {
        let leaning = [-RELIEF * along_x[index], -RELIEF * along_y[index], 1.0];
        let length = leaning.iter().map(|part| part * part).sum::<f32>().sqrt();
        leaning.map(|part| part / length)
    };
    picture::write("heights.png", [SIDE; 2], |index| [0.5 + 0.5 * heights[index]; 3])?;
    picture::write("normals.png", [SIDE; 2], |index| normal(index).map(|part| 0.5 + 0.5 * part))?;
    picture::write("shaded.png", [SIDE; 2], |index| {
        let [x, y, z] = normal(index);
        let light = 0.25 + 0.85 * (-0.5 * x - 0.5 * y + 0.7 * z).max(0.0);
        let height = 0.5 + 0.5 * heights[index];
        [0.15 + 0.85 * height, 0.35 + 0.55 * height, 0.2 + 0.7 * height * height].map(|channel| channel * light)
    })
}
