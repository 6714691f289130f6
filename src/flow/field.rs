//! The grid of nodes that steers particles, and the velocity between them.

use std::f64::consts::TAU;

use super::{Edges, FieldKind, FlowSetup};
use crate::{
    geometry::{Axis, Size},
    hash::even_point,
    noise::{Distribution, GridScratch},
    simd::{
        Floats, LANES, Simd, SimdBase, SimdFloat, Words, gather, lerp, load, math, one_minus, splat, store, vectorized,
        words_from,
    },
};

/// The places at which the curl's speed is measured.
const PROBES: usize = 2048;

pub struct Field {
    setup: FlowSetup,
    /// The gap between nodes along x and y, in canvas units.
    cell: [f64; 2],
    /// How many nodes lie before the canvas's left and top edges.
    lead: [f64; 2],
    nodes: Size,
    z: Option<f64>,
    /// The noise at each node.
    values: Vec<f32>,
    /// The angle field's heading at each node, in turns.
    headings: Vec<f32>,
    equalizer: Option<Distribution>,
    /// Brings the curl to the set speed.
    gain: f32,
    probes: Vec<[[f32; LANES]; 2]>,
    scratch: GridScratch,
}

/// Sixteen places among the nodes.
struct GridCells<S: Simd> {
    first_node: Words<S>,
    fraction: [Floats<S>; 2],
}

impl Field {
    /// The field at `step`.
    pub fn new(setup: FlowSetup, step: i64) -> Self {
        let settings = &setup.settings;
        let canvas = setup.viewport.canvas_extent();
        // A tiling field needs a node on each edge, or it would not repeat between the nodes.
        let fit = |side: f64| side / (side / settings.cell).round().max(1.0);
        let cell = canvas.map(|side| if setup.noise.settings().tile { fit(side) } else { settings.cell });
        let lead = cell.map(|cell| (setup.margin() / cell).ceil().min(1000.0) + 2.0);
        let [width, height] = [0, 1].map(|axis| ((canvas[axis] / cell[axis]).ceil() + 2.0 * lead[axis]) as usize + 1);
        let probe = |vector: usize| {
            [0, 1]
                .map(|axis| std::array::from_fn(|lane| (even_point(vector * LANES + lane)[axis] * canvas[axis]) as f32))
        };
        let mut field = Self {
            cell,
            lead,
            nodes: Size::new(width, height),
            z: None,
            values: vec![0.0; width * height],
            headings: vec![0.0; width * height],
            equalizer: (settings.even && settings.field == FieldKind::Angle).then(|| Distribution::of(&setup.noise)),
            gain: 1.0,
            probes: (0..PROBES / LANES).map(probe).collect(),
            scratch: GridScratch::default(),
            setup,
        };
        field.go_to(step);
        field
    }

    pub fn setup(&self) -> &FlowSetup {
        &self.setup
    }

    /// Reads the noise at this step's z, if that has changed.
    pub fn go_to(&mut self, step: i64) {
        let z = self.setup.view.z_at(step);
        if self.z.replace(z) == Some(z) {
            return;
        }
        let viewport = self.setup.viewport;
        let canvas = self.setup.viewport.canvas_extent();
        let axes = [0, 1].map(|axis| {
            let steps = canvas[axis] / self.cell[axis];
            Axis {
                center: viewport.center[axis],
                extent: viewport.extent[axis],
                middle: self.lead[axis] + steps / 2.0,
                steps,
            }
        });
        self.setup.noise.fill_grid(&axes, z, self.nodes.whole(), &mut self.values, self.nodes.width, &mut self.scratch);
        vectorized!(simd => match self.setup.settings.field {
            FieldKind::Angle => self.find_headings(simd),
            FieldKind::Curl => self.find_gain(simd),
        });
    }

    #[inline(always)]
    fn find_headings<S: Simd>(&mut self, simd: S) {
        let turns = self.setup.settings.turns as f32;
        let rotation = (self.setup.settings.rotation / 360.0) as f32;
        for (values, headings) in self.values.chunks(LANES).zip(self.headings.chunks_mut(LANES)) {
            let mut values = load(simd, values);
            if let Some(equalizer) = &self.equalizer {
                values = equalizer.ranks(values);
            }
            store(values.mul_add(turns, rotation).to_array(), headings);
        }
    }

    /// One constant for the whole field: scaling point by point would make it diverge.
    #[inline(always)]
    fn find_gain<S: Simd>(&mut self, simd: S) {
        self.gain = 1.0;
        let mut squares = splat(simd, 0.0);
        for [x, y] in &self.probes {
            let [u, v] = self.curl([load(simd, x), load(simd, y)]);
            squares = u.mul_add(u, v.mul_add(v, squares));
        }
        let mean_square = squares.reduce_sum() / PROBES as f32;
        self.gain = if mean_square > 1e-20 { self.setup.settings.speed as f32 / mean_square.sqrt() } else { 0.0 };
    }

    /// The first node of those around a place, and the place's fraction of a cell past it.
    /// `back` counts the cells by which the interpolation reaches behind the place.
    fn locate(&self, place: [f64; 2], back: f64) -> (usize, [f64; 2]) {
        let last = [self.nodes.width, self.nodes.height].map(|count| (count - 3) as f64);
        let [x, y] = [0, 1].map(|axis| (place[axis] / self.cell[axis] + self.lead[axis] - back).clamp(0.0, last[axis]));
        (y as usize * self.nodes.width + x as usize, [x - (x as usize) as f64, y - (y as usize) as f64])
    }

    fn bilinear(&self, nodes: &[f32], place: [f64; 2]) -> f64 {
        let (first, [u, v]) = self.locate(place, 0.0);
        let along = |first: usize| f64::from(nodes[first]) * (1.0 - u) + f64::from(nodes[first + 1]) * u;
        along(first) * (1.0 - v) + along(first + self.nodes.width) * v
    }

    /// Where the noise at a place lies in the ink's palette.
    pub fn shade(&self, place: [f64; 2]) -> f64 {
        let [low, high] = self.setup.value_range;
        (self.bilinear(&self.values, place) - low) / (high - low)
    }

    /// In canvas units a step.
    pub fn velocity(&self, place: [f64; 2]) -> [f64; 2] {
        if self.setup.settings.field == FieldKind::Angle {
            let (sin, cos) = (TAU * self.bilinear(&self.headings, place)).sin_cos();
            return [cos, sin].map(|part| part * self.setup.settings.speed);
        }
        // The exact curl of a quadratic B-spline through the nodes has no divergence anywhere.
        let (first, fraction) = self.locate(place, 0.5);
        let weights = fraction.map(|t| [0.5 * (1.0 - t) * (1.0 - t), 0.5 + t * (1.0 - t), 0.5 * t * t]);
        let slopes = fraction.map(|t| [t - 1.0, 1.0 - 2.0 * t, t]);
        let mut along_x = 0.0;
        let mut along_y = 0.0;
        for (i, j) in (0..9).map(|node| (node % 3, node / 3)) {
            let value = f64::from(self.values[first + j * self.nodes.width + i]);
            along_x += value * slopes[0][i] * weights[1][j] / self.cell[0];
            along_y += value * weights[0][i] * slopes[1][j] / self.cell[1];
        }
        [along_y, -along_x].map(|part| part * f64::from(self.gain))
    }

    /// Where one step takes a particle. The curl is read at the step's midpoint: a plain step would
    /// spiral out of every eddy.
    pub fn moved(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [mut u, mut v] = self.velocity([x, y]);
        if self.setup.settings.field == FieldKind::Curl {
            let mut middle = [x + u / 2.0, y + v / 2.0];
            if self.setup.settings.edges == Edges::Wrap {
                let canvas = self.setup.viewport.canvas_extent();
                middle = [0, 1].map(|axis| middle[axis].rem_euclid(canvas[axis]));
            }
            [u, v] = self.velocity(middle);
        }
        [x + u, y + v]
    }
}

/// The same, sixteen places at a time.
impl Field {
    #[inline(always)]
    fn locate_wide<S: Simd>(&self, place: [Floats<S>; 2], back: f64) -> GridCells<S> {
        let mut cells = place;
        let mut fraction = place;
        for (axis, count) in [self.nodes.width, self.nodes.height].into_iter().enumerate() {
            let on_grid = place[axis].mul_add((1.0 / self.cell[axis]) as f32, (self.lead[axis] - back) as f32);
            let on_grid = on_grid.max(0.0).min((count - 3) as f32);
            cells[axis] = on_grid.floor();
            fraction[axis] = on_grid - cells[axis];
        }
        GridCells { first_node: words_from(cells[1]) * self.nodes.width as u32 + words_from(cells[0]), fraction }
    }

    #[inline(always)]
    fn node<S: Simd>(&self, nodes: &[f32], cells: &GridCells<S>, [i, j]: [usize; 2]) -> Floats<S> {
        Floats::load_array(cells.first_node.simd, gather(&nodes[j * self.nodes.width + i..], cells.first_node))
    }

    #[inline(always)]
    fn bilinear_wide<S: Simd>(&self, nodes: &[f32], place: [Floats<S>; 2]) -> Floats<S> {
        let cells = self.locate_wide(place, 0.0);
        let top = lerp(self.node(nodes, &cells, [0, 0]), self.node(nodes, &cells, [1, 0]), cells.fraction[0]);
        let bottom = lerp(self.node(nodes, &cells, [0, 1]), self.node(nodes, &cells, [1, 1]), cells.fraction[0]);
        lerp(top, bottom, cells.fraction[1])
    }

    #[inline(always)]
    fn curl<S: Simd>(&self, place: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let cells = self.locate_wide(place, 0.5);
        let [u, v] = cells.fraction;
        let mut levels = [u; 3];
        let mut slopes = [u; 3];
        for j in 0..3 {
            let row = [
                self.node(&self.values, &cells, [0, j]),
                self.node(&self.values, &cells, [1, j]),
                self.node(&self.values, &cells, [2, j]),
            ];
            [levels[j], slopes[j]] = spline(row, u);
        }
        let gain = self.cell.map(|cell| self.gain / cell as f32);
        [spline(levels, v)[1] * gain[1], spline(slopes, v)[0] * -gain[0]]
    }

    #[inline(always)]
    pub fn shades<S: Simd>(&self, place: [Floats<S>; 2]) -> Floats<S> {
        let [low, high] = self.setup.value_range;
        (self.bilinear_wide(&self.values, place) - low as f32) * (1.0 / (high - low)) as f32
    }

    /// How far one step moves a particle.
    #[inline(always)]
    pub fn moves<S: Simd>(&self, place: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let settings = &self.setup.settings;
        if settings.field == FieldKind::Angle {
            let [cos, sin] = math::direction(self.bilinear_wide(&self.headings, place));
            return [cos * settings.speed as f32, sin * settings.speed as f32];
        }
        let [u, v] = self.curl(place);
        let middle = [u.mul_add(0.5, place[0]), v.mul_add(0.5, place[1])];
        self.curl(if settings.edges == Edges::Wrap { self.wrapped(middle) } else { middle })
    }

    #[inline(always)]
    pub fn wrapped<S: Simd>(&self, [x, y]: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let [width, height] = self.setup.viewport.canvas_extent().map(|side| side as f32);
        [(x / width).floor().mul_add(-width, x), (y / height).floor().mul_add(-height, y)]
    }
}

/// The value and the slope of the quadratic B-spline of three nodes.
#[inline(always)]
fn spline<S: Simd>([a, b, c]: [Floats<S>; 3], t: Floats<S>) -> [Floats<S>; 2] {
    let before = one_minus(t) * (b - a);
    let after = t * (c - b);
    [(after * t - before * one_minus(t)).mul_add(0.5, b), before + after]
}
