//! Maps that are derived from the land's shape, with values from -1 to 1.
//!
//! `steepness` is the height of a value of 1, in widths of the land. It turns a gradient into a true slope.

use std::f64::consts::{FRAC_PI_4, PI};

use super::{Heightmap, Mesh, Routing, deposits, rivers::Rivers};
use crate::base::progress::Abort;

/// Returns the angle of the slope at each node, from -1 for level to 1 for vertical.
pub fn slope(land: &Heightmap, steepness: f64, is_sphere: bool) -> Heightmap {
    Heightmap::from_fn(land.nodes, |column, row| {
        let mut gradient = land.gradient(column as isize, row as isize);
        if is_sphere {
            gradient.x /= (PI * land.nodes.uv(column, row).y).sin().max(1e-3);
        }
        ((gradient.length() * steepness).atan() / FRAC_PI_4 - 1.0) as f32
    })
}

/// Returns how much sky each node sees, from -1 for none to 1 for all. The measure is the mean squared cosine of the
/// horizon's angle, over eight directions.
pub fn occlusion(land: &Heightmap, steepness: f64, abort: Abort) -> Heightmap {
    const DIRECTIONS: [[isize; 2]; 8] = [[2, 1], [1, 2], [-1, 2], [-2, 1], [-2, -1], [-1, -2], [1, -2], [2, -1]];
    /// The limit on the steps to the horizon, as a fraction of the cells across the land.
    const RADIUS: f64 = 0.06;
    let distances: Vec<isize> = std::iter::successors(Some(1), |distance| Some(distance * 2))
        .take_while(|&distance| distance == 1 || distance as f64 <= RADIUS * land.nodes.cells[0] as f64)
        .collect();
    let slopes_per_rise =
        DIRECTIONS.map(|[x, y]| (steepness / (land.nodes.cell() * glam::dvec2(x as f64, y as f64)).length()) as f32);
    Heightmap::from_rows(land.nodes, |row, sums| {
        if abort() {
            return;
        }
        let heights = land.row(row as isize);
        let [mut others, mut steepest] = [(); 2].map(|()| vec![0.0f32; heights.len()]);
        for ([x, y], slope_per_rise) in DIRECTIONS.into_iter().zip(slopes_per_rise) {
            steepest.fill(0.0);
            for &distance in &distances {
                land.neighbors_of_row(row, [x * distance, y * distance], &mut others);
                for ((steepest, other), height) in steepest.iter_mut().zip(&others).zip(heights) {
                    *steepest = steepest.max((other - height) / distance as f32);
                }
            }
            for (sum, steepest) in sums.iter_mut().zip(&steepest) {
                *sum += 1.0 / (1.0 + (steepest * slope_per_rise).powi(2));
            }
        }
        for sum in sums {
            *sum = 2.0 * *sum / DIRECTIONS.len() as f32 - 1.0;
        }
    })
}

/// Returns the share of the land that drains through each node: -1 is a millionth, 0 a thousandth, and 1 all of it.
///
/// A winding river's value also covers its width, which grows downstream.
pub fn drainage(mesh: &Mesh, land: &Heightmap, sea: f32, routing: Routing, abort: Abort) -> Heightmap {
    /// The half width of a river, as a share of the square root of the area that it drains.
    const RIVER_WIDTH: f32 = 0.012;
    let land = mesh.values_of(land.clone());
    let rivers = Rivers::of(mesh, &land, sea, routing, 0, abort);
    let mut catchments = rivers.catchments();
    if routing == Routing::Winding {
        catchments = rivers.sizes(&catchments, RIVER_WIDTH, mesh.cell_side()).iter().map(|size| size * size).collect();
    }
    let mut values = vec![-1.0; land.len()];
    for (reach, catchment) in rivers.reaches.iter().zip(catchments) {
        values[reach.node as usize] = (1.0 + (catchment / land.len() as f32).log10() / 3.0).max(-1.0);
    }
    mesh.map_of(values)
}

/// Returns the depth of the water in each hollow that is large enough for a lake.
pub fn lakes(mesh: &Mesh, land: &Heightmap, sea: f32, abort: Abort) -> Heightmap {
    mesh.map_of(deposits::lake_depths(mesh, &mesh.values_of(land.clone()), sea, abort))
}
