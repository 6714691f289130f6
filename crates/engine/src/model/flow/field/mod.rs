//! The velocity field that moves particles and lines: the noise's own velocities, and the steered ones.

pub mod force;
pub mod nodes;
pub mod steering;
pub mod velocities;

use std::{f64::consts::TAU, sync::Arc};

use glam::DVec2;

use super::{FieldKind, FieldPlan, Guides, guides::read_grid_into};
use crate::{
    base::{
        hash::even_point,
        progress::Abort,
        simd::{
            Floats, LANES, Portable, Select, Simd, SimdBase, SimdFloat, length, load, math, splat, store, vectorized,
        },
    },
    model::{noise::Distribution, source::Source, view::Moment},
};
use nodes::Nodes;
use steering::Steering;
use velocities::{Quantity, Velocities};

/// The number of points at which the curl's speed is measured.
const PROBES: usize = 2048;

/// A velocity field over the canvas, at one moment.
pub struct Field {
    source: Arc<dyn Source>,
    plan: FieldPlan,
    moment: Moment,
    /// Whether the values and the velocities are those of `moment`.
    is_read: bool,
    /// The source's value at each of the noise's nodes.
    values: Vec<f32>,
    /// The velocities that the noise gives before any steering.
    noise: Velocities,
    /// The distribution of the source's values, if all headings are to be equally common.
    equalizer: Option<Distribution>,
    /// The x and the y of the points at which the curl's speed is measured.
    probes: Vec<[[f32; LANES]; 2]>,
    guides: Guides,
    steering: Option<Steering>,
}

impl Field {
    /// Builds the field at `step`.
    pub fn new(source: Arc<dyn Source>, plan: FieldPlan, step: i64) -> Self {
        Self::with_guides(source, plan, step, Guides::default())
    }

    /// Builds the field at `step`, and reuses those of an earlier field's `guides` that are still valid.
    pub fn with_guides(source: Arc<dyn Source>, plan: FieldPlan, step: i64, guides: Guides) -> Self {
        let mut field = Self::unread(source, plan, guides);
        field.go_to(step);
        field
    }

    /// Returns a field that has not read its source, and so has no velocities until it goes to a step.
    pub fn unread(source: Arc<dyn Source>, plan: FieldPlan, guides: Guides) -> Self {
        let canvas = plan.viewport.canvas_extent();
        let nodes = Nodes::new(plan.viewport, plan.cell, plan.margin, plan.tiles);
        let quantity = if plan.kind == FieldKind::Angle { Quantity::Heading } else { Quantity::Stream };
        let probe = |vector: usize| {
            [0, 1]
                .map(|axis| std::array::from_fn(|lane| (even_point(vector * LANES + lane)[axis] * canvas[axis]) as f32))
        };
        Self {
            moment: plan.timeline.at(0.0),
            is_read: false,
            values: vec![0.0; nodes.count()],
            noise: Velocities::new(nodes, quantity, plan.speed),
            equalizer: plan.is_equalized.then(|| Distribution::of(&source.sample_evenly(Distribution::SAMPLES))),
            probes: (0..PROBES / LANES).map(probe).collect(),
            guides,
            steering: None,
            source,
            plan,
        }
    }

    pub fn plan(&self) -> &FieldPlan {
        &self.plan
    }

    pub fn guides(&self) -> &Guides {
        &self.guides
    }

    /// Returns the nodes at which the source is read, and the gain that multiplies its velocities.
    pub fn nodes_and_gain(&self) -> (Nodes, f64) {
        (self.noise.nodes, self.noise.gain)
    }

    pub fn equalizer(&self) -> Option<&Distribution> {
        self.equalizer.as_ref()
    }

    /// Returns the source at the field's current moment, and the z to read it at.
    pub fn source(&self) -> (Arc<dyn Source>, f64) {
        (self.source.clone().after(self.moment.seconds), self.moment.z)
    }

    pub fn is_made_from(&self, source: &Arc<dyn Source>, plan: &FieldPlan) -> bool {
        Arc::ptr_eq(&self.source, source) && self.plan == *plan
    }

    /// Moves the field to `step`, and reads the source again if the moment has changed.
    pub fn go_to(&mut self, step: i64) {
        self.go_to_unless_aborted(step, &|| false);
    }

    /// Does what [`Self::go_to`] does. After an `abort` the velocities are useless, until the next move reads them.
    pub fn go_to_unless_aborted(&mut self, step: i64, abort: Abort) {
        let moment = self.plan.timeline.at(step as f64);
        if self.is_read && self.moment == moment {
            return;
        }
        self.moment = moment;
        let (source, z) = self.source();
        read_grid_into(&*source, &self.noise.nodes.grid(z), &mut self.values, abort);
        self.is_read = !abort();
        if self.is_read {
            self.update_velocities();
        }
    }

    /// Brings the velocities, the guides and the steering up to date with the values.
    fn update_velocities(&mut self) {
        vectorized!(simd => match self.plan.kind {
            FieldKind::Angle => self.compute_headings(simd),
            FieldKind::Curl => self.compute_stream(simd),
        });
        let guides_changed = self.guides.update(&self.plan, self.moment);
        if self.plan.is_steered() {
            if guides_changed {
                self.steering = None;
            }
            let steering = self.steering.get_or_insert_with(|| Steering::new(&self.plan, &self.guides));
            steering.apply(&self.noise);
        }
    }

    /// Turns the value at each node into a heading, in turns.
    #[inline(always)]
    fn compute_headings<S: Simd>(&mut self, simd: S) {
        let turns = self.plan.turns as f32;
        let rotation = (self.plan.rotation / 360.0) as f32;
        for (values, headings) in self.values.chunks(LANES).zip(self.noise.numbers.chunks_mut(LANES)) {
            let mut values = load(simd, values);
            if let Some(equalizer) = &self.equalizer {
                values = equalizer.ranks(values);
            }
            store(values.fused(turns, rotation).to_array(), headings);
        }
    }

    /// Takes the values as the stream function, and computes the gain that brings its root mean square speed to the set
    /// speed. One gain serves the entire field: scaling point by point would make it diverge.
    #[inline(always)]
    fn compute_stream<S: Simd>(&mut self, simd: S) {
        self.noise.numbers.copy_from_slice(&self.values);
        self.noise.gain = 1.0;
        let mut sum_of_squares = splat(simd, 0.0);
        for [x, y] in &self.probes {
            let [u, v] = self.noise.at_wide([load(simd, x), load(simd, y)]);
            sum_of_squares = u.fused(u, v.fused(v, sum_of_squares));
        }
        let mean_square = sum_of_squares.reduce_sum() / PROBES as f32;
        self.noise.gain = if mean_square > 1e-20 { (self.plan.speed as f32 / mean_square.sqrt()).into() } else { 0.0 };
    }

    #[inline(always)]
    fn velocities(&self) -> &Velocities {
        self.steering.as_ref().map_or(&self.noise, Steering::velocities)
    }

    /// Returns the source's value, interpolated between the nodes.
    pub fn value(&self, position: DVec2) -> f64 {
        self.noise.nodes.bilinear(&self.values, position)
    }

    /// Returns the velocity, in canvas units per step.
    pub fn velocity(&self, position: DVec2) -> DVec2 {
        self.velocities().at(position)
    }

    /// Turns a velocity to the nearest allowed direction, or to `previous_heading` if that is almost as near.
    pub fn snapped(&self, velocity: DVec2, previous_heading: DVec2) -> DVec2 {
        if self.plan.directions == 0 {
            return velocity;
        }
        let sector = TAU / f64::from(self.plan.directions);
        let keeps_heading = velocity.dot(previous_heading) > self.keep_heading_cosine() * velocity.length();
        velocity.length()
            * if keeps_heading {
                previous_heading
            } else {
                DVec2::from_angle((velocity.to_angle() / sector).round() * sector)
            }
    }

    /// Returns the cosine of the angle by which the field may differ from a snapped path's heading before the path
    /// turns. Without this slack, a path would tremble along the border between two directions.
    fn keep_heading_cosine(&self) -> f64 {
        (TAU * (0.75 / f64::from(self.plan.directions)).min(0.24)).cos()
    }

    /// Returns a particle's position after one step. The curl is read at the step's midpoint, because a plain Euler
    /// step would spiral out of every eddy.
    pub fn moved(&self, position: DVec2) -> DVec2 {
        let mut velocity = self.velocity(position);
        if self.plan.kind == FieldKind::Curl {
            let middle = position + velocity / 2.0;
            let canvas = self.plan.viewport.canvas_extent();
            velocity = self.velocity(if self.plan.wraps { middle.rem_euclid(canvas) } else { middle });
        }
        position + self.snapped(velocity, DVec2::ZERO)
    }
}

/// The SIMD versions, which take sixteen positions at a time.
impl Field {
    #[inline(always)]
    pub fn values<S: Simd>(&self, position: [Floats<S>; 2]) -> Floats<S> {
        self.noise.nodes.bilinear_wide(&self.values, position)
    }

    /// Returns the displacement of each particle in one step.
    #[inline(always)]
    pub fn moves<S: Simd>(&self, position: [Floats<S>; 2], previous_heading: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let mut moves = self.velocities().at_wide(position);
        if self.plan.kind == FieldKind::Curl {
            let middle = [moves[0].fused(0.5, position[0]), moves[1].fused(0.5, position[1])];
            moves = self.velocities().at_wide(if self.plan.wraps { self.wrapped(middle) } else { middle });
        }
        if self.plan.directions == 0 {
            return moves;
        }
        let count = self.plan.directions as f32;
        let distance = length(moves);
        let nearest = math::direction((math::angle(moves) * count).round_ties_even() / count);
        let keeps_heading = moves[0]
            .fused(previous_heading[0], moves[1] * previous_heading[1])
            .simd_gt(distance * self.keep_heading_cosine() as f32);
        [
            keeps_heading.select(previous_heading[0], nearest[0]) * distance,
            keeps_heading.select(previous_heading[1], nearest[1]) * distance,
        ]
    }

    /// Wraps positions that lie beyond an edge of the canvas round to the far side.
    #[inline(always)]
    pub fn wrapped<S: Simd>(&self, [x, y]: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let [width, height] = self.plan.viewport.canvas_extent().as_vec2().to_array();
        [(x / width).floor().fused(-width, x), (y / height).floor().fused(-height, y)]
    }
}
