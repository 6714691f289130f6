//! Makes paths quick to plot: little travel with the pen up.

use glam::DVec2;

pub type Path = Vec<DVec2>;

/// How far a simplified path may stray, in canvas units: a hundredth of a millimeter on A4.
pub const TOLERANCE: f64 = 0.05;

#[derive(Debug, Default, PartialEq)]
pub struct Polyline {
    pub path: Path,
    pub width: f64,
}

/// From the origin, always goes on to the nearest end of a path that is still to be drawn.
pub fn ordered(mut strokes: Vec<Polyline>) -> Vec<Polyline> {
    let mut ends = PathEnds::new(&strokes);
    let mut route = Vec::with_capacity(strokes.len());
    let mut pen = DVec2::ZERO;
    for _ in 0..strokes.len() {
        let nearest = ends.nearest(pen);
        let Polyline { mut path, width } = std::mem::take(&mut strokes[nearest.path]);
        for place in [path[0], path[path.len() - 1]] {
            ends.cell_mut(place).retain(|end| end.path != nearest.path);
        }
        if path[0] != nearest.place {
            path.reverse();
        }
        pen = path[path.len() - 1];
        route.push(Polyline { path, width });
    }
    route
}

#[derive(Clone, Copy)]
struct End {
    place: DVec2,
    path: usize,
}

/// The ends of paths, in a grid with about one to a cell.
struct PathEnds {
    cells: Vec<Vec<End>>,
    counts: [usize; 2],
    side: f64,
}

impl PathEnds {
    fn new(strokes: &[Polyline]) -> Self {
        let ends = || {
            strokes.iter().enumerate().flat_map(|(path, Polyline { path: points, .. })| {
                [points[0], points[points.len() - 1]].map(|place| End { place, path })
            })
        };
        let extent = ends().map(|end| end.place).fold(DVec2::ONE, DVec2::max);
        let side = (extent.element_product() / strokes.len().max(1) as f64).sqrt();
        let counts = (extent / side).to_array().map(|cells| cells as usize + 1);
        let mut grid = Self { cells: vec![Vec::new(); counts[0] * counts[1]], counts, side };
        ends().for_each(|end| grid.cell_mut(end.place).push(end));
        grid
    }

    fn cell_mut(&mut self, DVec2 { x, y }: DVec2) -> &mut Vec<End> {
        &mut self.cells[(y / self.side) as usize * self.counts[0] + (x / self.side) as usize]
    }

    /// Looks in ever larger squares. There must be an end left.
    fn nearest(&self, pen: DVec2) -> End {
        let mut reach = self.side;
        loop {
            let cell =
                |axis: usize, offset: f64| (((pen[axis] + offset) / self.side) as usize).min(self.counts[axis] - 1);
            let rows = (cell(1, -reach)..=cell(1, reach))
                .map(|row| &self.cells[row * self.counts[0]..][cell(0, -reach)..=cell(0, reach)]);
            let within =
                rows.flatten().flatten().map(|end| (end, end.place.distance(pen))).filter(|(_, gap)| *gap <= reach);
            if let Some((end, _)) = within.min_by(|a, b| a.1.total_cmp(&b.1)) {
                return *end;
            }
            reach *= 2.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::simplified;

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
