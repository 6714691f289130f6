//! Orders paths so that they are quick to plot, with little travel while the pen is up.

use glam::DVec2;

/// A list of points joined by straight lines, in canvas units.
pub type Path = Vec<DVec2>;

/// How far a simplified path may stray, in canvas units: a hundredth of a millimeter on A4.
pub const TOLERANCE: f64 = 0.05;

/// A path that is stroked at one width.
#[derive(Debug, Default, PartialEq)]
pub struct Polyline {
    pub path: Path,
    pub width: f64,
}

/// Orders the strokes, and reverses some. From the origin, the pen always goes to the nearest end of an undrawn path.
pub fn ordered(mut strokes: Vec<Polyline>) -> Vec<Polyline> {
    let mut ends = PathEnds::new(&strokes);
    let mut route = Vec::with_capacity(strokes.len());
    let mut pen = DVec2::ZERO;
    for _ in 0..strokes.len() {
        let nearest = ends.nearest(pen);
        let Polyline { mut path, width } = std::mem::take(&mut strokes[nearest.path]);
        for position in [path[0], path[path.len() - 1]] {
            ends.cell_mut(position).retain(|end| end.path != nearest.path);
        }
        if path[0] != nearest.position {
            path.reverse();
        }
        pen = path[path.len() - 1];
        route.push(Polyline { path, width });
    }
    route
}

/// One end of a path, with the index of that path.
#[derive(Clone, Copy)]
struct End {
    position: DVec2,
    path: usize,
}

/// The ends of paths, in a grid with about one to a cell.
struct PathEnds {
    cells: Vec<Vec<End>>,
    /// The number of columns and of rows.
    counts: [usize; 2],
    cell_size: f64,
}

impl PathEnds {
    fn new(strokes: &[Polyline]) -> Self {
        let ends = || {
            strokes.iter().enumerate().flat_map(|(path, Polyline { path: points, .. })| {
                [points[0], points[points.len() - 1]].map(|position| End { position, path })
            })
        };
        let extent = ends().map(|end| end.position).fold(DVec2::ONE, DVec2::max);
        let cell_size = (extent.element_product() / strokes.len().max(1) as f64).sqrt();
        let counts = (extent / cell_size).to_array().map(|cells| cells as usize + 1);
        let mut grid = Self { cells: vec![Vec::new(); counts[0] * counts[1]], counts, cell_size };
        ends().for_each(|end| grid.cell_mut(end.position).push(end));
        grid
    }

    fn cell_mut(&mut self, DVec2 { x, y }: DVec2) -> &mut Vec<End> {
        &mut self.cells[(y / self.cell_size) as usize * self.counts[0] + (x / self.cell_size) as usize]
    }

    /// Returns the end that is nearest to `pen`, by searching ever larger squares. There must be an end left.
    fn nearest(&self, pen: DVec2) -> End {
        let mut radius = self.cell_size;
        loop {
            let cell = |axis: usize, offset: f64| {
                (((pen[axis] + offset) / self.cell_size) as usize).min(self.counts[axis] - 1)
            };
            let rows = (cell(1, -radius)..=cell(1, radius))
                .map(|row| &self.cells[row * self.counts[0]..][cell(0, -radius)..=cell(0, radius)]);
            let within = rows
                .flatten()
                .flatten()
                .map(|end| (end, end.position.distance(pen)))
                .filter(|(_, distance)| *distance <= radius);
            if let Some((end, _)) = within.min_by(|a, b| a.1.total_cmp(&b.1)) {
                return *end;
            }
            radius *= 2.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::simplified;

    #[test]
    fn simplifying_keeps_only_the_corners() {
        let points = [[0.0, 0.0], [1.0, 0.01], [2.0, 0.0], [2.0, 1.0], [2.0, 2.0]].map(DVec2::from);
        assert_eq!(simplified(&points, 0.05), [points[0], points[2], points[4]]);
    }

    #[test]
    fn parallel_lines_are_drawn_to_and_fro() {
        let between = |xs: [f64; 2], y| Polyline { path: xs.map(|x| DVec2::new(x, y)).into(), width: 1.0 };
        let line = |y| between([0.0, 100.0], y);
        let route = ordered(vec![line(3.0), line(1.0), line(2.0)]);
        assert_eq!(route, [line(1.0), between([100.0, 0.0], 2.0), line(3.0)]);
    }
}
