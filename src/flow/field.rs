//! The grid of nodes that steers particles, and the velocity between them.

use std::{f64::consts::TAU, sync::Arc};

use glam::{DVec2, dvec2};

use super::{FieldKind, FieldPlan};
use crate::{
    geometry::{Axis, Grid, Size},
    hash::even_point,
    noise::Distribution,
    simd::{
        Floats, LANES, Simd, SimdBase, SimdFloat, Words, gather, lerp, load, math, one_minus, splat, store, vectorized,
        words_from,
    },
    source::Source,
    view::Moment,
};

/// The places at which the curl's speed is measured.
const PROBES: usize = 2048;

pub struct Field {
    source: Arc<dyn Source>,
    plan: FieldPlan,
    /// The gap between nodes along x and y, in canvas units.
    cell: DVec2,
    /// How many nodes lie before the canvas's left and top edges.
    lead: DVec2,
    nodes: Size,
    moment: Option<Moment>,
    /// The noise at each node.
    values: Vec<f32>,
    /// The angle field's heading at each node, in turns.
    headings: Vec<f32>,
    equalizer: Option<Distribution>,
    /// Brings the curl to the set speed.
    gain: f32,
    probes: Vec<[[f32; LANES]; 2]>,
}

/// Sixteen places among the nodes.
struct GridCells<S: Simd> {
    first_node: Words<S>,
    fraction: [Floats<S>; 2],
}

impl Field {
    /// The field at `step`.
    pub fn new(source: Arc<dyn Source>, plan: FieldPlan, step: i64) -> Self {
        let canvas = plan.viewport.canvas_extent();
        // A tiling field needs a node on each edge, or it would not repeat between the nodes.
        let cell =
            if plan.tiles { canvas / (canvas / plan.cell).round().max(DVec2::ONE) } else { DVec2::splat(plan.cell) };
        let lead = (plan.margin / cell).ceil().min(DVec2::splat(1000.0)) + 2.0;
        let [width, height] = ((canvas / cell).ceil() + 2.0 * lead).to_array().map(|cells| cells as usize + 1);
        let probe = |vector: usize| {
            [0, 1]
                .map(|axis| std::array::from_fn(|lane| (even_point(vector * LANES + lane)[axis] * canvas[axis]) as f32))
        };
        let mut field = Self {
            cell,
            lead,
            nodes: Size::new(width, height),
            moment: None,
            values: vec![0.0; width * height],
            headings: vec![0.0; width * height],
            equalizer: plan.is_equalized.then(|| Distribution::of(&source.sample_evenly(Distribution::SAMPLES))),
            gain: 1.0,
            probes: (0..PROBES / LANES).map(probe).collect(),
            source,
            plan,
        };
        field.go_to(step);
        field
    }

    pub fn plan(&self) -> &FieldPlan {
        &self.plan
    }

    pub fn is_made_from(&self, source: &Arc<dyn Source>, plan: &FieldPlan) -> bool {
        Arc::ptr_eq(&self.source, source) && self.plan == *plan
    }

    /// Reads the source at this step, if it has changed.
    pub fn go_to(&mut self, step: i64) {
        let moment = self.plan.timeline.at(step as f64);
        if self.moment.replace(moment) == Some(moment) {
            return;
        }
        let viewport = self.plan.viewport;
        let canvas = self.plan.viewport.canvas_extent();
        let axes = [0, 1].map(|axis| {
            let steps = canvas[axis] / self.cell[axis];
            Axis {
                center: viewport.center[axis],
                extent: viewport.extent[axis],
                middle: self.lead[axis] + steps / 2.0,
                steps,
            }
        });
        let grid = Grid { axes, z: moment.z, region: self.nodes.whole() };
        self.source.clone().after(moment.seconds).fill_grid(&grid, &mut self.values, self.nodes.width);
        vectorized!(simd => match self.plan.kind {
            FieldKind::Angle => self.find_headings(simd),
            FieldKind::Curl => self.find_gain(simd),
        });
    }

    #[inline(always)]
    fn find_headings<S: Simd>(&mut self, simd: S) {
        let turns = self.plan.turns as f32;
        let rotation = (self.plan.rotation / 360.0) as f32;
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
        self.gain = if mean_square > 1e-20 { self.plan.speed as f32 / mean_square.sqrt() } else { 0.0 };
    }

    /// The first node of those around a place, and the place's fraction of a cell past it.
    /// `back` counts the cells by which the interpolation reaches behind the place.
    fn locate(&self, place: DVec2, back: f64) -> (usize, DVec2) {
        let on_grid = (place / self.cell + self.lead - back).clamp(DVec2::ZERO, self.nodes.as_vector() - 3.0);
        // A conversion is quicker than `floor` on the processors that every build must run on.
        let node = on_grid.as_uvec2();
        (node.y as usize * self.nodes.width + node.x as usize, on_grid - node.as_dvec2())
    }

    fn bilinear(&self, nodes: &[f32], place: DVec2) -> f64 {
        let (first, DVec2 { x: u, y: v }) = self.locate(place, 0.0);
        let along = |first: usize| f64::from(nodes[first]) * (1.0 - u) + f64::from(nodes[first + 1]) * u;
        along(first) * (1.0 - v) + along(first + self.nodes.width) * v
    }

    /// The source's value, as the nodes give it.
    pub fn value(&self, place: DVec2) -> f64 {
        self.bilinear(&self.values, place)
    }

    /// In canvas units a step.
    pub fn velocity(&self, place: DVec2) -> DVec2 {
        if self.plan.kind == FieldKind::Angle {
            return DVec2::from_angle(TAU * self.bilinear(&self.headings, place)) * self.plan.speed;
        }
        // The exact curl of a quadratic B-spline through the nodes has no divergence anywhere.
        let (first, t) = self.locate(place, 0.5);
        let weights = [0.5 * (1.0 - t) * (1.0 - t), 0.5 + t * (1.0 - t), 0.5 * t * t];
        let slopes = [t - 1.0, 1.0 - 2.0 * t, t];
        let mut gradient = DVec2::ZERO;
        for (i, j) in (0..9).map(|node| (node % 3, node / 3)) {
            let value = f64::from(self.values[first + j * self.nodes.width + i]);
            gradient += dvec2(value * slopes[i].x * weights[j].y, value * weights[i].x * slopes[j].y) / self.cell;
        }
        -gradient.perp() * f64::from(self.gain)
    }

    /// Where one step takes a particle. The curl is read at the step's midpoint: a plain step would
    /// spiral out of every eddy.
    pub fn moved(&self, place: DVec2) -> DVec2 {
        let velocity = self.velocity(place);
        if self.plan.kind == FieldKind::Angle {
            return place + velocity;
        }
        let middle = place + velocity / 2.0;
        let canvas = self.plan.viewport.canvas_extent();
        place + self.velocity(if self.plan.wraps { middle.rem_euclid(canvas) } else { middle })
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
        let gain = self.cell.to_array().map(|cell| self.gain / cell as f32);
        [spline(levels, v)[1] * gain[1], spline(slopes, v)[0] * -gain[0]]
    }

    #[inline(always)]
    pub fn values<S: Simd>(&self, place: [Floats<S>; 2]) -> Floats<S> {
        self.bilinear_wide(&self.values, place)
    }

    /// How far one step moves a particle.
    #[inline(always)]
    pub fn moves<S: Simd>(&self, place: [Floats<S>; 2]) -> [Floats<S>; 2] {
        if self.plan.kind == FieldKind::Angle {
            let [cos, sin] = math::direction(self.bilinear_wide(&self.headings, place));
            let speed = self.plan.speed as f32;
            return [cos * speed, sin * speed];
        }
        let [u, v] = self.curl(place);
        let middle = [u.mul_add(0.5, place[0]), v.mul_add(0.5, place[1])];
        self.curl(if self.plan.wraps { self.wrapped(middle) } else { middle })
    }

    #[inline(always)]
    pub fn wrapped<S: Simd>(&self, [x, y]: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let [width, height] = self.plan.viewport.canvas_extent().as_vec2().to_array();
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
