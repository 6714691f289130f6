//! Evenly spaced streamlines, after Jobard and Lefer (1997): each new line starts one spacing to the
//! side of an old one, and grows both ways until it comes too near another.

use std::f64::consts::TAU;

use super::{Abort, Field, InkBy, Stroke};
use crate::hash::{hash, unit};

type Point = [f64; 2];

#[derive(Debug, Clone, PartialEq)]
pub struct Streamline {
    /// In canvas units. At least two.
    pub points: Vec<Point>,
    /// Its place in the ink's palette, from 0 to 1.
    pub shade: f64,
}

/// A line ends when it comes within this fraction of the spacing of another.
const CLOSEST: f64 = 0.55;
/// With the spacing at least this many widths, that leaves bare paper between any two.
const LEAST_SPACING: f64 = 2.5;
/// A line also ends where it turns by more than this cosine in one stride.
const SHARPEST_TURN: f64 = 0.8;

/// The place in the palette of the pen that draws a shade.
pub fn pen_position(shade: f64, pens: usize) -> f64 {
    // The ink layer knows 256 shades, and a plot must agree with it.
    let pen = ((shade * 255.0 + 0.5) as usize).min(255) * pens / 256;
    if pens == 1 { 0.5 } else { pen as f64 / (pens - 1) as f64 }
}

pub fn distance(a: Point, b: Point) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

fn direction(from: Point, to: Point) -> Point {
    let length = distance(from, to);
    [(to[0] - from[0]) / length, (to[1] - from[1]) / length]
}

fn ahead(place: Point, heading: Point, length: f64) -> Point {
    [place[0] + heading[0] * length, place[1] + heading[1] * length]
}

impl Streamline {
    pub fn strokes(&self) -> impl Iterator<Item = Stroke> {
        let narrow = |point: Point| point.map(|part| part as f32);
        self.points.windows(2).scan([0.0; 2], move |before, ends| {
            let heading = narrow(direction(ends[0], ends[1]));
            let before = std::mem::replace(before, heading);
            Some(Stroke { from: narrow(ends[0]), to: narrow(ends[1]), before, heading, shade: self.shade as f32 })
        })
    }
}

pub fn trace(field: &Field, abort: Abort) -> Vec<Streamline> {
    let mut tracer = Tracer::new(field);
    let spacing = tracer.spacing;
    let [width, height] = field.setup().viewport.canvas_extent();
    // The middle first, and then every place that growing sideways has not reached.
    let columns = tracer.columns;
    let sweep = (0..tracer.cells.len())
        .map(|cell| [cell % columns, cell / columns].map(|index| (index as f64 + 0.5) * spacing));
    let mut surrounded = 0;
    for seed in [[width / 2.0, height / 2.0]].into_iter().chain(sweep) {
        tracer.try_line(seed);
        while surrounded < tracer.lines.len() {
            if abort() {
                return tracer.lines;
            }
            for index in (1..tracer.lines[surrounded].points.len()).step_by(2) {
                let [before, place] = [index - 1, index].map(|index| tracer.lines[surrounded].points[index]);
                let [x, y] = direction(before, place);
                tracer.try_line(ahead(place, [-y, x], spacing));
                tracer.try_line(ahead(place, [y, -x], spacing));
            }
            surrounded += 1;
        }
    }
    tracer.lines
}

#[derive(Clone, Copy)]
struct Mark {
    place: Point,
    line: u32,
    /// Its signed count of strides from the line's seed.
    stride: i32,
}

struct Tracer<'a> {
    field: &'a Field,
    spacing: f64,
    stride: f64,
    /// The top left and bottom right of the area that lines keep to.
    bounds: [Point; 2],
    /// The points of all lines, by squares of side `spacing`.
    cells: Vec<Vec<Mark>>,
    cells_per_unit: f64,
    columns: usize,
    rows: usize,
    lines: Vec<Streamline>,
}

impl<'a> Tracer<'a> {
    fn new(field: &'a Field) -> Self {
        let settings = &field.setup().settings;
        let canvas = field.setup().viewport.canvas_extent();
        let spacing = settings.spacing.max(LEAST_SPACING * settings.width);
        let cells_per_unit = 1.0 / spacing;
        let [columns, rows] = canvas.map(|side| (side * cells_per_unit) as usize + 1);
        Self {
            field,
            spacing,
            stride: (spacing / 4.0).min(2.0),
            bounds: [[settings.margin; 2], canvas.map(|side| side - settings.margin)],
            cells: vec![Vec::new(); columns * rows],
            cells_per_unit,
            columns,
            rows,
            lines: Vec::new(),
        }
    }

    fn cell_of(&self, [x, y]: Point) -> usize {
        (y * self.cells_per_unit) as usize * self.columns + (x * self.cells_per_unit) as usize
    }

    /// Whether a place is in bounds, with no mark within `radius` that `blocks` it.
    fn is_free(&self, place: Point, radius: f64, blocks: impl Fn(&Mark, f64) -> bool) -> bool {
        if !(0..2).all(|axis| (self.bounds[0][axis]..=self.bounds[1][axis]).contains(&place[axis])) {
            return false;
        }
        let counts = [self.columns, self.rows];
        let [columns, rows] = [0, 1].map(|axis| {
            let cell = |offset: f64| ((place[axis] + offset) * self.cells_per_unit) as usize;
            cell(-radius)..(cell(radius) + 1).min(counts[axis])
        });
        for row in rows {
            for marks in &self.cells[row * self.columns..][columns.clone()] {
                for mark in marks {
                    let squared = (mark.place[0] - place[0]).powi(2) + (mark.place[1] - place[1]).powi(2);
                    if squared < radius * radius && blocks(mark, squared.sqrt()) {
                        return false;
                    }
                }
            }
        }
        true
    }

    fn heading(&self, place: Point) -> Option<Point> {
        let velocity = self.field.velocity(place);
        (distance([0.0; 2], velocity) > 1e-9).then(|| direction([0.0; 2], velocity))
    }

    fn mark(&mut self, place: Point, stride: i32) {
        let cell = self.cell_of(place);
        self.cells[cell].push(Mark { place, line: self.lines.len() as u32, stride });
    }

    fn try_line(&mut self, seed: Point) {
        if !self.is_free(seed, 0.98 * self.spacing, |_, _| true) {
            return;
        }
        let most_strides = (self.field.setup().settings.length / self.stride) as usize;
        self.mark(seed, 0);
        let mut points = self.grow(seed, -1, most_strides / 2);
        points.reverse();
        let left_over = most_strides - points.len();
        points.push(seed);
        points.extend(self.grow(seed, 1, left_over));

        // Stubs would only be specks.
        if points.len() > ((2.0 * self.spacing / self.stride) as usize).min(most_strides / 2).max(1) {
            let shade = self.shade(seed, &points);
            self.lines.push(Streamline { points, shade });
        } else {
            for point in points {
                let cell = self.cell_of(point);
                self.cells[cell].pop();
            }
        }
    }

    /// Follows the field forward or, with `sign` -1, backward.
    fn grow(&mut self, seed: Point, sign: i32, most_strides: usize) -> Vec<Point> {
        let mut points = Vec::new();
        let mut place = seed;
        let mut before = self.heading(seed).unwrap_or_default();
        let length = self.stride * f64::from(sign);
        while points.len() < most_strides {
            // The last stride's heading finds this one's midpoint well enough, and saves reading the field twice.
            let Some(heading) = self.heading(ahead(place, before, length / 2.0)) else { break };
            let next = ahead(place, heading, length);
            let stride = sign * (points.len() as i32 + 1);
            // The line's own points count only once it has curled back toward them.
            let blocks = |mark: &Mark, gap: f64| {
                mark.line != self.lines.len() as u32
                    || gap < 0.7 * self.stride * f64::from((mark.stride - stride).abs())
            };
            if heading[0] * before[0] + heading[1] * before[1] < SHARPEST_TURN
                || !self.is_free(next, CLOSEST * self.spacing, blocks)
            {
                break;
            }
            self.mark(next, stride);
            points.push(next);
            place = next;
            before = heading;
        }
        points
    }

    fn shade(&self, seed: Point, points: &[Point]) -> f64 {
        let setup = self.field.setup();
        let middle = points.len() / 2;
        match setup.settings.ink_by {
            // By place and not by number, or one line more would give all later ones another pen.
            InkBy::Particle => {
                let canvas = setup.viewport.canvas_extent();
                let [x, y] =
                    [0, 1].map(|axis| ((seed[axis] - canvas[axis] / 2.0) * self.cells_per_unit).round() as i32 as u32);
                unit(hash([setup.noise.settings().seed, x, y]))
            }
            InkBy::Value => self.field.shade(points[middle]).clamp(0.0, 1.0),
            InkBy::Heading => {
                let [x, y] = direction(points[middle - 1], points[middle]);
                y.atan2(x) / TAU + 0.5
            }
        }
    }
}
