//! What a land's shape says of each place, from -1 to 1. `steepness` turns a rise for each width of the land into a true slope.

use std::{
    f64::consts::FRAC_PI_4,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use super::{Heightmap, rivers::Rivers};
use crate::progress::Abort;

/// From level to upright.
pub fn slope(land: &Heightmap, steepness: f64) -> Heightmap {
    Heightmap::from_fn(land.nodes, |column, row| {
        ((land.gradient(column as isize, row as isize).length() * steepness).atan() / FRAC_PI_4 - 1.0) as f32
    })
}

/// From a sky that is all hidden to one that is all open: the mean of the squared cosines of the horizon's angles.
pub fn occlusion(land: &Heightmap, steepness: f64, abort: Abort) -> Heightmap {
    const WAYS: [[isize; 2]; 8] = [[2, 1], [1, 2], [-1, 2], [-2, 1], [-2, -1], [-1, -2], [1, -2], [2, -1]];
    /// As a fraction of the land's width.
    const REACH: f64 = 0.06;
    let distances: Vec<isize> = std::iter::successors(Some(1), |distance| Some(distance * 2))
        .take_while(|&it| it == 1 || it as f64 <= REACH * land.nodes.cells[0] as f64)
        .collect();
    let slopes_per_rise =
        WAYS.map(|[x, y]| (steepness / (land.nodes.cell() * glam::dvec2(x as f64, y as f64)).length()) as f32);
    let is_aborted = AtomicBool::new(false);
    Heightmap::from_fn(land.nodes, |column, row| {
        if column == 0 && abort() {
            is_aborted.store(true, Relaxed);
        }
        if is_aborted.load(Relaxed) {
            return 0.0;
        }
        let [column, row] = [column as isize, row as isize];
        let own = land.get(column, row);
        let openness = |([x, y], slope_per_rise): ([isize; 2], f32)| {
            let rise =
                |&distance: &isize| (land.get(column + x * distance, row + y * distance) - own) / distance as f32;
            1.0 / (1.0 + (distances.iter().map(rise).fold(0.0, f32::max) * slope_per_rise).powi(2))
        };
        2.0 * WAYS.into_iter().zip(slopes_per_rise).map(openness).sum::<f32>() / WAYS.len() as f32 - 1.0
    })
}

/// The share of the land that drains through each node: a millionth at -1, a thousandth at 0, and all of it at 1.
pub fn drainage(land: &Heightmap, sea: f32, abort: Abort) -> Heightmap {
    let rivers = Rivers::of(land, sea, 0, abort);
    let mut values = vec![-1.0; land.values.len()];
    for (reach, catchment) in rivers.reaches.iter().zip(rivers.catchments()) {
        values[reach.node as usize] = (1.0 + (catchment / land.values.len() as f32).log10() / 3.0).max(-1.0);
    }
    Heightmap { nodes: land.nodes, values }
}
