//! Stacked profiles. They are drawn from the front, and each shows only where it rises above all before it.

use glam::{DVec2, dvec2};

use super::line::{Line, Tracing, grid_between};
use crate::{
    base::{geometry::Size, hash::hash},
    model::flow::{Field, LinesPlan, Shading, guides::read_grid},
};

const ROWS_AT_ONCE: usize = 64;

/// The state of tracing ridges, a few rows at a time.
pub struct Ridges {
    plan: LinesPlan,
    bounds: [DVec2; 2],
    range: [f64; 2],
    spacing: f64,
    rise: f64,
    rows: usize,
    next_row: usize,
    /// The least y of all rows so far, sampled about once per canvas unit from the left.
    horizon: Vec<f64>,
}

impl Tracing for Ridges {
    fn advance(&mut self, field: &Field, lines: &mut Vec<Line>) -> bool {
        let rows = self.next_row..self.rows.min(self.next_row + ROWS_AT_ONCE);
        let corners =
            [dvec2(self.bounds[0].x, self.baseline(rows.end - 1)), dvec2(self.bounds[1].x, self.baseline(rows.start))];
        let (source, z) = field.source();
        let values = read_grid(&*source, &grid_between(field, corners, Size::new(self.horizon.len(), rows.len()), z));
        self.next_row = rows.end;
        for (row, values) in rows.zip(values.chunks(self.horizon.len()).rev()) {
            for points in self.visible_parts(row, values) {
                lines.extend(self.line(row, points).allowed_parts(field, &self.plan));
            }
        }
        self.next_row < self.rows
    }
}

impl Ridges {
    pub fn new(plan: LinesPlan, bounds: [DVec2; 2], range: [f64; 2], spacing: f64, rise: f64) -> Self {
        let extent = bounds[1] - bounds[0];
        // Peaks need room above the last row, but may take only half the height.
        let rows = ((extent.y - rise.min(extent.y / 2.0)) / spacing) as usize + 1;
        Self { plan, bounds, range, spacing, rise, rows, next_row: 0, horizon: vec![f64::MAX; extent.x as usize + 2] }
    }

    /// Returns the y of a row where it is flat. Rows count from the front.
    fn baseline(&self, row: usize) -> f64 {
        self.bounds[1].y - row as f64 * self.spacing
    }

    /// Returns the parts of a row's profile that rise above the horizon, and raises the horizon to them.
    fn visible_parts(&mut self, row: usize, values: &[f32]) -> Vec<Vec<DVec2>> {
        let [low, high] = self.range;
        let step = (self.bounds[1].x - self.bounds[0].x) / (values.len() - 1) as f64;
        let baseline = self.baseline(row);
        let mut parts: Vec<Vec<DVec2>> = vec![Vec::new()];
        let mut last: Option<(DVec2, f64)> = None;
        for (column, (&value, horizon)) in values.iter().zip(&mut self.horizon).enumerate() {
            let altitude = self.rise * ((f64::from(value) - low) / (high - low)).max(0.0);
            let point = dvec2(self.bounds[0].x + column as f64 * step, baseline - altitude);
            let clearance = *horizon - point.y;
            *horizon = horizon.min(point.y);
            let is_visible = clearance > 0.0;
            if let Some((previous_point, previous_clearance)) = last
                && (previous_clearance > 0.0) != is_visible
            {
                if is_visible {
                    parts.push(Vec::new());
                }
                let fraction = (previous_clearance / (previous_clearance - clearance)).clamp(0.01, 0.99);
                let crossing = previous_point.lerp(point, fraction);
                parts.last_mut().expect("there is one from the start").push(crossing);
            }
            if is_visible {
                parts.last_mut().expect("there is one from the start").push(point);
            }
            last = Some((point, clearance));
        }
        parts.retain(|part| part.len() > 1);
        parts
    }

    /// Makes a line from a part of a row. When shaded by value, its color changes with its height.
    fn line(&self, row: usize, points: Vec<DVec2>) -> Line {
        let mut line = Line::new(points, hash([self.plan.seed, row as u32]), self.plan.shading, |_| 0.0);
        if matches!(self.plan.shading, Shading::Value(_)) {
            let shade = |point: &DVec2| ((self.baseline(row) - point.y) / self.rise.max(1e-9)).min(1.0) as f32;
            line.shades = line.points.iter().map(shade).collect();
        }
        line
    }
}
