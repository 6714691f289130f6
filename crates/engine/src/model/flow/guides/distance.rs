//! The exact distance from each node to the nearest solid one, after Felzenszwalb and Huttenlocher (2012).

use rayon::prelude::*;

use super::Raster;

/// A distance, in cells, that is greater than the length of any grid.
const FAR: f32 = 20_000.0;

/// Replaces each value by the distance, in cells, to the nearest node whose value is above 0.
pub fn cells_to_solid(raster: &mut Raster) {
    let width = raster.nodes.size.width;
    let values = &mut raster.values;
    for value in &mut *values {
        *value = if *value > 0.0 { 0.0 } else { FAR };
    }
    let starts = (width..values.len()).step_by(width);
    for start in starts.clone() {
        let (above, rest) = values[start - width..].split_at_mut(width);
        step_from(above, rest);
    }
    for start in starts.rev() {
        let (row, below) = values[start - width..].split_at_mut(width);
        step_from(below, row);
    }
    values.par_chunks_mut(width).with_min_len(32).for_each_init(Vec::new, |envelope, row| transform_row(row, envelope));
}

/// Lowers each distance in `row` to at most one more than that of its neighbor in the adjacent row.
fn step_from(neighbors: &[f32], row: &mut [f32]) {
    for (distance, neighbor) in row.iter_mut().zip(neighbors) {
        *distance = distance.min(neighbor + 1.0);
    }
}

/// The squared distance to the nearest solid node of one column, as a function of the position in the row.
struct Parabola {
    column: f64,
    lowest: f64,
    /// The position from which this parabola lies beneath those of all earlier columns.
    start: f64,
}

/// Turns a row's distances within each column into distances in the plane. `envelope` is scratch space for the lower
/// envelope of the parabolas.
fn transform_row(row: &mut [f32], envelope: &mut Vec<Parabola>) {
    envelope.clear();
    for (column, &height) in row.iter().enumerate().filter(|(_, height)| **height < FAR) {
        let column = column as f64;
        let lowest = f64::from(height).powi(2);
        let crossing = |other: &Parabola| {
            (lowest + column * column - other.lowest - other.column * other.column) / (2.0 * (column - other.column))
        };
        while envelope.last().is_some_and(|last| crossing(last) <= last.start) {
            envelope.pop();
        }
        let start = envelope.last().map_or(f64::MIN, crossing);
        envelope.push(Parabola { column, lowest, start });
    }
    let mut parabolas = &envelope[..];
    for (column, distance) in row.iter_mut().enumerate() {
        while parabolas.get(1).is_some_and(|next| next.start < column as f64) {
            parabolas = &parabolas[1..];
        }
        if let Some(nearest) = parabolas.first() {
            *distance = (((column as f64 - nearest.column).powi(2) + nearest.lowest) as f32).sqrt();
        }
    }
}
