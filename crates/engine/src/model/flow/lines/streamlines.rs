//! Streamlines, after Jobard and Lefer (1997): each new line starts one spacing to the side of an old one, and grows in
//! both directions until it comes too near another. A layer's density, or packing, makes that spacing vary.

use glam::{DVec2, dvec2};

use super::{
    line::{Line, Tracing, direction},
    occupancy::{Near, Occupancy},
};
use crate::{
    base::hash::{hash, unit},
    model::flow::{Field, LinesPlan, StreamlinesPlan, brush},
};

/// The cosine of the sharpest turn in one stride. A line ends where it would turn more.
const MIN_TURN_COSINE: f64 = 0.8;
/// The number of strides within which a line can't curl back on itself, given that limit on its turns.
const SAFE_STRIDES: usize = 4;
/// The lowest density at which lines run.
const MIN_DENSITY: f64 = 1.0 / 12.0;

/// The distances that keep lines apart, as fractions of the spacing.
#[derive(Clone, Copy, PartialEq)]
struct Distances {
    /// The distance to the side of an old line at which a new line starts.
    offset: f64,
    /// The least distance from other lines at which a line may start.
    start: f64,
    /// The distance from other lines at which a line ends.
    end: f64,
}

/// The usual distances.
const LOOSE: Distances = Distances { offset: 1.0, start: 0.98, end: 0.55 };
/// The distances with a density or a thickness layer. Tones show only if the lines are nearly evenly spaced.
const EVEN: Distances = Distances { end: 0.7, ..LOOSE };
/// The distances for lines that are packed by their widths.
const PACKED: Distances = Distances { offset: 1.1, start: 1.0, end: 1.0 };

/// The state of tracing streamlines.
pub struct Streamlines {
    plan: LinesPlan,
    course: StreamlinesPlan,
    distances: Distances,
    /// Whether all lines claim the same room.
    is_uniform: bool,
    /// The top left and bottom right of the area that lines keep to.
    bounds: [DVec2; 2],
    marks: Occupancy,
    /// The index of each line's first mark, which is its seed, and the index of the seed among the line's points.
    starts: Vec<(u32, u32)>,
    growing: Growing,
    /// The positions and keys of the seeds that are tried before all others. The next is at the end.
    first_seeds: Vec<(DVec2, Option<u32>)>,
    /// The number of lines that have had new lines tried beside them.
    surrounded: usize,
    /// The number of squares that have had a new line tried at their center.
    swept: usize,
}

/// The line that is being traced.
#[derive(Default)]
struct Growing {
    /// The points, in the order of their marks: the seed, then backward, and then forward.
    points: Vec<DVec2>,
    /// The number of points behind the seed. It is `usize::MAX` while the line still grows backward.
    behind: usize,
    girth: f64,
    stride: f64,
}

impl Growing {
    /// Returns the signed number of strides from the seed to a point.
    fn strides_to(&self, number: usize) -> i32 {
        if number <= self.behind { -(number as i32) } else { (number - self.behind) as i32 }
    }
}

impl Tracing for Streamlines {
    fn advance(&mut self, field: &Field, lines: &mut Vec<Line>) -> bool {
        if let Some((seed, key)) = self.first_seeds.pop() {
            self.try_line(field, lines, seed, key);
        } else if self.surrounded < lines.len() {
            self.surround(field, lines, self.surrounded);
            self.surrounded += 1;
        } else {
            return self.sweep(field, lines);
        }
        true
    }
}

impl Streamlines {
    pub fn new(field: &Field, plan: LinesPlan, course: StreamlinesPlan, bounds: [DVec2; 2]) -> Self {
        let canvas = field.plan().viewport.canvas_extent();
        let guides = field.guides();
        let has_tones = guides.density().is_some() || guides.thickness().is_some();
        let (distances, side) = match course.gap {
            Some(_) => (PACKED, 2.0 * course.spacing),
            None => (if has_tones { EVEN } else { LOOSE }, course.spacing),
        };
        let mut first_seeds = vec![(canvas / 2.0, None)];
        first_seeds.extend(fat_seeds(&plan, &course, bounds));
        Self {
            plan,
            course,
            distances,
            is_uniform: course.gap.is_none() && guides.density().is_none(),
            bounds,
            marks: Occupancy::new(canvas, side),
            starts: Vec::new(),
            growing: Growing::default(),
            first_seeds,
            surrounded: 0,
            swept: 0,
        }
    }

    /// Tries seeds on a regular grid, because growing sideways may not have reached every part of the canvas. Returns
    /// whether there is more to do.
    fn sweep(&mut self, field: &Field, lines: &mut Vec<Line>) -> bool {
        let spacing = self.course.spacing;
        let canvas = field.plan().viewport.canvas_extent();
        let [columns, rows] = canvas.to_array().map(|side| (side * (1.0 / spacing)) as usize + 1);
        for number in (self.swept..columns * rows).take(256) {
            self.swept += 1;
            let square = dvec2((number % columns) as f64, (number / columns) as f64);
            let added_line = self.try_line(field, lines, (square + 0.5) * spacing, None);
            if added_line {
                return true;
            }
        }
        self.swept < columns * rows
    }

    /// Tries new lines on both sides of a finished line, at every other point.
    fn surround(&mut self, field: &Field, lines: &mut Vec<Line>, line: usize) {
        let girth = self.girth(lines[line].key);
        for index in (1..lines[line].points.len()).step_by(2) {
            let position = lines[line].points[index];
            let offset = direction(position - lines[line].points[index - 1]).perp() * self.course.spacing;
            for (side, offset) in [(0, offset), (1, -offset)] {
                if self.is_uniform {
                    self.try_line(field, lines, position + offset, None);
                    continue;
                }
                let key = hash([lines[line].key, index as u32, side]);
                let own_scale = self.scale(field, girth, position).unwrap_or(1.0);
                if let Some(other_scale) = self.scale(field, self.girth(key), position + offset * f64::from(own_scale))
                {
                    let scale = f64::from(own_scale.midpoint(other_scale)) * self.distances.offset;
                    self.try_line(field, lines, position + offset * scale, Some(key));
                }
            }
        }
    }

    fn girth(&self, key: u32) -> f64 {
        self.plan.widths.map_or(1.0, |widths| widths.girth(key))
    }

    fn width(&self, field: &Field, girth: f64, position: DVec2) -> f64 {
        self.plan.widths.map_or(0.0, |widths| widths.body(girth, field.guides().thickness_at(position)))
    }

    /// Returns the spacing between lines of this width, at the full density.
    fn spacing(&self, width: f64) -> f64 {
        self.course.gap.map_or(0.0, |gap| width + gap).max(self.course.spacing)
    }

    /// Returns the room that a line claims at a position, as a multiple of the least spacing, or `None` if the line may
    /// not run there.
    fn scale(&self, field: &Field, girth: f64, position: DVec2) -> Option<f32> {
        let width = self.width(field, girth, position);
        let density = field.guides().density_at(position);
        // Evenly spaced lines keep only their middles within the margin.
        let is_in_bounds = self.is_in_bounds(position, self.course.gap.map_or(0.0, |_| width / 2.0));
        let is_allowed = is_in_bounds && density >= MIN_DENSITY && field.guides().has_room(position, width / 2.0);
        is_allowed.then(|| (self.spacing(width) / (self.course.spacing * density)) as f32)
    }

    fn is_in_bounds(&self, position: DVec2, reach: f64) -> bool {
        (position.cmpge(self.bounds[0] + reach) & position.cmple(self.bounds[1] - reach)).all()
    }

    /// Returns the exact position of a mark of a finished line.
    fn position_of(&self, lines: &[Line], mark: usize) -> DVec2 {
        let line = self.starts.partition_point(|&(first, _)| first as usize <= mark) - 1;
        let (first, behind) = self.starts[line];
        let number = mark - first as usize;
        lines[line].points[(behind as usize).checked_sub(number).unwrap_or(number)]
    }

    fn is_too_near(&self, lines: &[Line], position: DVec2, Near { mark, radius, is_certain }: Near) -> bool {
        is_certain || self.position_of(lines, mark).distance_squared(position) < radius * radius
    }

    /// Grows a line from `seed` if there is room, and returns whether one was added. Without a `key`, the line gets one
    /// from its position: with keys by index, one more line would change all the later ones.
    fn try_line(&mut self, field: &Field, lines: &mut Vec<Line>, seed: DVec2, key: Option<u32>) -> bool {
        let radius = self.distances.start * self.course.spacing;
        let is_blocked = |scale| {
            self.marks.any_near(seed, scale, radius, self.marks.len(), |near| self.is_too_near(lines, seed, near))
        };
        if !self.is_in_bounds(seed, 0.0) || is_blocked(1.0) {
            return false;
        }
        let key = key.unwrap_or_else(|| {
            let from_center = seed - field.plan().viewport.canvas_extent() / 2.0;
            let square = (from_center * (1.0 / self.course.spacing)).round().as_ivec2().as_uvec2();
            hash([self.plan.seed, square.x, square.y])
        });
        let girth = self.girth(key);
        let Some(scale) = self.scale(field, girth, seed) else { return false };
        // The scale 1 has been checked above.
        if scale != 1.0 && is_blocked(scale) {
            return false;
        }

        let spacing = self.spacing(self.width(field, girth, seed));
        let stride = self.course.stride(spacing);
        let max_strides = (self.course.length * brush::length_fraction(key, self.course.shortest) / stride) as usize;
        self.growing = Growing { points: std::mem::take(&mut self.growing.points), behind: usize::MAX, girth, stride };
        self.marks.push(seed, scale);
        self.growing.points.push(seed);
        self.grow(field, lines, -1, max_strides / 2);
        self.growing.behind = self.growing.points.len() - 1;
        self.grow(field, lines, 1, max_strides - self.growing.behind);

        // Stubs would only be specks, and fat ones confetti.
        let stub_length = if self.course.gap.is_some() { 3.0 * spacing + 24.0 } else { 2.0 * spacing };
        let stub_points = ((stub_length / stride) as usize).min(max_strides / 2).max(1);
        if self.growing.points.len() <= stub_points {
            self.growing.points.drain(..).rev().for_each(|point| self.marks.pop(point));
            return false;
        }
        let mut points: Vec<_> = self.growing.points.drain(..).collect();
        points[..=self.growing.behind].reverse();
        self.starts.push(((self.marks.len() - points.len()) as u32, self.growing.behind as u32));
        // A ring that stopped short of itself would leave a crack across the tones.
        if self.distances == EVEN && self.can_close(field, &points, spacing) {
            points.push(points[0]);
        }
        lines.push(Line::new(points, key, self.plan.shading, |middle| field.value(middle)));
        true
    }

    /// Returns whether a line's ends are near enough to join into a ring, and the gap between them may be inked.
    fn can_close(&self, field: &Field, points: &[DVec2], spacing: f64) -> bool {
        let Growing { girth, stride, .. } = self.growing;
        let [first, last] = [points[0], points[points.len() - 1]];
        let strides = (first.distance(last) / stride).ceil();
        let is_ring = first.distance(last) < spacing + stride && 4.0 * strides < points.len() as f64;
        is_ring
            && (0..strides as u32)
                .all(|count| self.scale(field, girth, last.lerp(first, f64::from(count) / strides)).is_some())
    }

    /// Follows the field from the seed: forward if `sign` is 1, or backward if it is -1.
    fn grow(&mut self, field: &Field, lines: &[Line], sign: i32, max_strides: usize) {
        let heading_at = |position: DVec2, previous_heading: DVec2| {
            let velocity = field.snapped(field.velocity(position), previous_heading);
            let speed = velocity.length();
            (speed > 1e-9).then(|| velocity / speed)
        };
        let Growing { girth, stride, .. } = self.growing;
        let length = stride * f64::from(sign);
        let mut position = self.growing.points[0];
        let mut previous_heading = heading_at(position, DVec2::ZERO).unwrap_or_default();
        let min_turn_cosine = self.min_turn_cosine(field, self.width(field, girth, position));
        for count in 1..=max_strides {
            // The last stride's heading finds this one's midpoint well enough, and saves reading the field twice.
            let heading = heading_at(position + previous_heading * (length / 2.0), previous_heading);
            let Some(heading) = heading.filter(|heading| heading.dot(previous_heading) >= min_turn_cosine) else {
                break;
            };
            let next = position + heading * length;
            let Some(scale) = self.scale(field, girth, next) else { break };

            let first_own = self.marks.len() - self.growing.points.len();
            let blocks = |near: Near| {
                let Some(own) = near.mark.checked_sub(first_own) else { return self.is_too_near(lines, next, near) };
                // The line's own points count only once it has curled back toward them.
                let distance_squared = self.growing.points[own].distance_squared(next);
                let strides_apart = (self.growing.strides_to(own) - sign * count as i32).abs();
                distance_squared < near.radius * near.radius
                    && distance_squared.sqrt() < 0.7 * stride * f64::from(strides_apart)
            };
            let earlier_marks = self.marks.len() - SAFE_STRIDES.min(count - 1);
            if self.marks.any_near(next, scale, self.distances.end * self.course.spacing, earlier_marks, blocks) {
                break;
            }
            self.marks.push(next, scale);
            self.growing.points.push(next);
            position = next;
            previous_heading = heading;
        }
    }

    /// Returns the cosine of the sharpest turn that is allowed in one stride. A fat line that turned too sharply would
    /// fold over on its inner side.
    fn min_turn_cosine(&self, field: &Field, width: f64) -> f64 {
        match self.course.gap {
            _ if field.plan().directions > 0 => -0.1,
            Some(_) => (1.0 - (self.growing.stride / (0.7 * width)).powi(2) / 2.0).max(MIN_TURN_COSINE),
            None => MIN_TURN_COSINE,
        }
    }
}

/// Returns seeds for the fat lines of a packed flow, from the thinnest to the fattest. Fat lines would find no room
/// among thin ones, and so are laid first.
fn fat_seeds(plan: &LinesPlan, course: &StreamlinesPlan, [first, last]: [DVec2; 2]) -> Vec<(DVec2, Option<u32>)> {
    const MAX_CANDIDATES: f64 = 4000.0;
    const MIN_GIRTH: f64 = 0.3;
    let Some(widths) = plan.widths.filter(|widths| widths.variety > 0.0 && course.gap.is_some()) else {
        return Vec::new();
    };
    let count = (0.5 * (last - first).element_product() / widths.widest.powi(2)).min(MAX_CANDIDATES);
    let keys = (0..count as u32).map(|number| hash([plan.seed, number]));
    let mut keys: Vec<_> = keys.filter(|&key| widths.girth(key) > MIN_GIRTH).collect();
    keys.sort_by(|&a, &b| widths.girth(a).total_cmp(&widths.girth(b)));
    let position = |key| first + (last - first) * DVec2::from([8, 9].map(|axis| unit(hash([key, axis]))));
    keys.into_iter().map(|key| (position(key), Some(key))).collect()
}
