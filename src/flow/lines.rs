//! Evenly spaced streamlines, after Jobard and Lefer (1997): each new line starts one spacing to the
//! side of an old one, and grows both ways until it comes too near another.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, dvec2};

use super::{Field, LinesPlan, Shading, Stroke};
use crate::hash::{hash, unit};

/// A line ends when it comes within this fraction of the spacing of another.
const CLOSEST: f64 = 0.55;

/// A line also ends where it turns by more than this cosine in one stride.
const SHARPEST_TURN: f64 = 0.8;

#[derive(Debug, Clone, PartialEq)]
pub struct Streamline {
    /// In canvas units. At least two.
    pub points: Vec<DVec2>,
    /// Its place in the ink's palette, from 0 to 1.
    pub shade: f64,
}

/// `normalize` multiplies by a reciprocal, which rounds differently.
fn direction(vector: DVec2) -> DVec2 {
    vector / vector.length()
}

impl Streamline {
    pub fn strokes(&self) -> impl Iterator<Item = Stroke> {
        self.points.windows(2).scan(Vec2::ZERO, move |before, ends| {
            let heading = direction(ends[1] - ends[0]).as_vec2();
            Some(Stroke {
                from: ends[0].as_vec2().into(),
                to: ends[1].as_vec2().into(),
                before: std::mem::replace(before, heading).into(),
                heading: heading.into(),
                shade: self.shade as f32,
            })
        })
    }
}

/// The points of all lines, in a list for each square of one spacing a side.
#[derive(Default)]
struct Marks {
    /// For each square its newest mark, and for each mark the one before it. Marks count from 1, and 0 is none.
    newest: Vec<u32>,
    earlier: Vec<u32>,
    /// Half the size of the lines' own points, which settle the few close calls.
    rough_places: Vec<Vec2>,
    /// For each line, its first mark and the place of that one among its points.
    starts: Vec<(u32, u32)>,
}

/// Traces all the lines of a field, with any number of pauses.
pub struct Tracer {
    field: Field,
    plan: LinesPlan,
    stride: f64,
    /// The top left and bottom right of the area that lines keep to.
    bounds: [DVec2; 2],
    marks: Marks,
    /// The line that is growing, in the order of its marks: its seed, backward, and then forward.
    growing: Vec<DVec2>,
    /// How many of them are behind the seed, once that is known.
    behind: usize,
    cells_per_unit: f64,
    columns: usize,
    rows: usize,
    lines: Vec<Streamline>,
    /// How many lines have had new ones tried beside them, and how many cells one in their middle.
    surrounded: usize,
    swept: usize,
}

impl Tracer {
    pub fn new(field: Field, plan: LinesPlan) -> Self {
        let canvas = field.plan().viewport.canvas_extent();
        let cells_per_unit = 1.0 / plan.spacing;
        let [columns, rows] = canvas.to_array().map(|side| (side * cells_per_unit) as usize + 1);
        let mut tracer = Self {
            field,
            plan,
            stride: (plan.spacing / 4.0).min(2.0),
            bounds: [DVec2::splat(plan.margin), canvas - plan.margin],
            marks: Marks { newest: vec![0; columns * rows], ..Marks::default() },
            growing: Vec::new(),
            behind: 0,
            cells_per_unit,
            columns,
            rows,
            lines: Vec::new(),
            surrounded: 0,
            swept: 0,
        };
        tracer.try_line(canvas / 2.0);
        tracer
    }

    pub fn field(&self) -> &Field {
        &self.field
    }

    pub fn into_field(self) -> Field {
        self.field
    }

    pub fn plan(&self) -> &LinesPlan {
        &self.plan
    }

    pub fn lines(&self) -> &[Streamline] {
        &self.lines
    }

    /// Says whether all are traced. It asks `pause` between lines.
    pub fn advance(&mut self, pause: &mut dyn FnMut() -> bool) -> bool {
        loop {
            if self.surrounded < self.lines.len() {
                self.surround(self.surrounded);
                self.surrounded += 1;
                if pause() {
                    return false;
                }
            } else if self.swept < self.marks.newest.len() {
                // Growing sideways may not have reached every place.
                let cell = dvec2((self.swept % self.columns) as f64, (self.swept / self.columns) as f64);
                self.try_line((cell + 0.5) * self.plan.spacing);
                self.swept += 1;
                if self.swept.is_multiple_of(256) && pause() {
                    return false;
                }
            } else {
                self.marks = Marks::default();
                return true;
            }
        }
    }

    fn surround(&mut self, line: usize) {
        for index in (1..self.lines[line].points.len()).step_by(2) {
            let place = self.lines[line].points[index];
            let aside = direction(place - self.lines[line].points[index - 1]).perp() * self.plan.spacing;
            self.try_line(place + aside);
            self.try_line(place - aside);
        }
    }

    fn cell_of(&self, place: DVec2) -> usize {
        let cell = place * self.cells_per_unit;
        cell.y as usize * self.columns + cell.x as usize
    }

    /// Whether a place is in bounds, with no mark within `radius` that `blocks` it. That is asked
    /// only of the growing line, by the number of its point.
    fn is_free(&self, place: DVec2, radius: f64, blocks: impl Fn(usize, f64) -> bool) -> bool {
        if !(place.cmpge(self.bounds[0]) & place.cmple(self.bounds[1])).all() {
            return false;
        }
        let first = (place - radius) * self.cells_per_unit;
        let last = (place + radius) * self.cells_per_unit;
        let columns = first.x as usize..(last.x as usize + 1).min(self.columns);
        let rough_place = place.as_vec2();
        // An f32 is within a thousandth of a unit, on the tallest canvas.
        let [surely_within, maybe_within] = [-0.004, 0.004].map(|doubt| (radius as f32 + doubt).powi(2));
        let first_growing = self.marks.earlier.len() - self.growing.len();
        for row in first.y as usize..(last.y as usize + 1).min(self.rows) {
            for &newest in &self.marks.newest[row * self.columns..][columns.clone()] {
                let mut next = newest as usize;
                while let Some(mark) = next.checked_sub(1) {
                    next = self.marks.earlier[mark] as usize;
                    let roughly = self.marks.rough_places[mark].distance_squared(rough_place);
                    if roughly < surely_within && mark < first_growing {
                        return false;
                    }
                    if roughly < maybe_within {
                        let own = mark.checked_sub(first_growing);
                        let squared =
                            own.map_or_else(|| self.place_of(mark), |own| self.growing[own]).distance_squared(place);
                        if squared < radius * radius && own.is_none_or(|own| blocks(own, squared.sqrt())) {
                            return false;
                        }
                    }
                }
            }
        }
        true
    }

    /// Of a mark of a finished line.
    fn place_of(&self, mark: usize) -> DVec2 {
        let line = self.marks.starts.partition_point(|&(first, _)| first as usize <= mark) - 1;
        let (first, behind) = self.marks.starts[line];
        let number = mark - first as usize;
        self.lines[line].points[(behind as usize).checked_sub(number).unwrap_or(number)]
    }

    fn heading(&self, place: DVec2) -> Option<DVec2> {
        let velocity = self.field.velocity(place);
        (velocity.length() > 1e-9).then(|| direction(velocity))
    }

    fn mark(&mut self, place: DVec2) {
        let cell = self.cell_of(place);
        let Marks { newest, earlier, rough_places, .. } = &mut self.marks;
        earlier.push(std::mem::replace(&mut newest[cell], earlier.len() as u32 + 1));
        rough_places.push(place.as_vec2());
        self.growing.push(place);
    }

    fn try_line(&mut self, seed: DVec2) {
        if !self.is_free(seed, 0.98 * self.plan.spacing, |_, _| true) {
            return;
        }
        let most_strides = (self.plan.length / self.stride) as usize;
        self.mark(seed);
        self.behind = usize::MAX;
        self.grow(seed, -1, most_strides / 2);
        self.behind = self.growing.len() - 1;
        self.grow(seed, 1, most_strides - self.behind);

        // Stubs would only be specks.
        let longest_stub = ((2.0 * self.plan.spacing / self.stride) as usize).min(most_strides / 2).max(1);
        if self.growing.len() > longest_stub {
            let mut points = self.growing.clone();
            points[..=self.behind].reverse();
            self.marks.starts.push(((self.marks.earlier.len() - points.len()) as u32, self.behind as u32));
            let shade = self.shade(seed, &points);
            self.lines.push(Streamline { points, shade });
            self.growing.clear();
        }
        while let Some(point) = self.growing.pop() {
            let cell = self.cell_of(point);
            self.marks.newest[cell] = self.marks.earlier.pop().expect("each point has a mark");
            self.marks.rough_places.pop();
        }
    }

    /// The signed count of strides from the seed to a point of the growing line.
    fn strides_to(&self, number: usize) -> i32 {
        if number <= self.behind { -(number as i32) } else { (number - self.behind) as i32 }
    }

    /// Follows the field forward or, with `sign` -1, backward.
    fn grow(&mut self, seed: DVec2, sign: i32, most_strides: usize) {
        let length = self.stride * f64::from(sign);
        let mut place = seed;
        let mut before = self.heading(seed).unwrap_or_default();
        for count in 1..=most_strides as i32 {
            // The last stride's heading finds this one's midpoint well enough, and saves reading the field twice.
            let Some(heading) = self.heading(place + before * (length / 2.0)) else { break };
            let next = place + heading * length;

            // The line's own points count only once it has curled back toward them.
            let blocks = |number: usize, gap: f64| {
                gap < 0.7 * self.stride * f64::from((self.strides_to(number) - sign * count).abs())
            };
            if heading.dot(before) < SHARPEST_TURN || !self.is_free(next, CLOSEST * self.plan.spacing, blocks) {
                break;
            }
            self.mark(next);
            place = next;
            before = heading;
        }
    }

    fn shade(&self, seed: DVec2, points: &[DVec2]) -> f64 {
        let middle = points.len() / 2;
        match self.plan.shading {
            // By place and not by number, or one line more would give all later ones another pen.
            Shading::Random => {
                let from_center = seed - self.field.plan().viewport.canvas_extent() / 2.0;
                let cell = (from_center * self.cells_per_unit).round().as_ivec2().as_uvec2();
                unit(hash([self.plan.seed, cell.x, cell.y]))
            }
            Shading::Value([low, high]) => ((self.field.value(points[middle]) - low) / (high - low)).clamp(0.0, 1.0),
            Shading::Heading => direction(points[middle] - points[middle - 1]).to_angle() / TAU + 0.5,
        }
    }
}
