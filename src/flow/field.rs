//! What moves particles and lines: the noise's own velocities, and those that steering makes of them.

use std::{f64::consts::TAU, sync::Arc};

use glam::DVec2;

use super::{
    FieldKind, FieldPlan, Guides,
    nodes::Nodes,
    steering::Steering,
    velocities::{Quantity, Velocities},
};
use crate::{
    hash::even_point,
    noise::Distribution,
    simd::{Floats, LANES, Portable, Select, Simd, SimdBase, SimdFloat, length, load, math, splat, store, vectorized},
    source::Source,
    view::Moment,
};

/// The places at which the curl's speed is measured.
const PROBES: usize = 2048;

pub struct Field {
    source: Arc<dyn Source>,
    plan: FieldPlan,
    moment: Moment,
    /// The source's value at each of the noise's nodes.
    values: Vec<f32>,
    noise: Velocities,
    equalizer: Option<Distribution>,
    probes: Vec<[[f32; LANES]; 2]>,
    guides: Guides,
    steering: Option<Steering>,
}

impl Field {
    /// The field at `step`.
    pub fn new(source: Arc<dyn Source>, plan: FieldPlan, step: i64) -> Self {
        Self::with_guides(source, plan, step, Guides::default())
    }

    /// Takes over whatever still holds of an earlier field's guides.
    pub fn with_guides(source: Arc<dyn Source>, plan: FieldPlan, step: i64, guides: Guides) -> Self {
        let canvas = plan.viewport.canvas_extent();
        let nodes = Nodes::new(plan.viewport, plan.cell, plan.margin, plan.tiles);
        let quantity = if plan.kind == FieldKind::Angle { Quantity::Heading } else { Quantity::Stream };
        let probe = |vector: usize| {
            [0, 1]
                .map(|axis| std::array::from_fn(|lane| (even_point(vector * LANES + lane)[axis] * canvas[axis]) as f32))
        };
        let mut field = Self {
            moment: plan.timeline.at(step as f64),
            values: vec![0.0; nodes.count()],
            noise: Velocities::new(nodes, quantity, plan.speed),
            equalizer: plan.is_equalized.then(|| Distribution::of(&source.sample_evenly(Distribution::SAMPLES))),
            probes: (0..PROBES / LANES).map(probe).collect(),
            guides,
            steering: None,
            source,
            plan,
        };
        field.read();
        field
    }

    pub fn plan(&self) -> &FieldPlan {
        &self.plan
    }

    pub fn guides(&self) -> &Guides {
        &self.guides
    }

    /// Where the source is read, and what multiplies the velocities that it gives.
    pub fn nodes_and_gain(&self) -> (Nodes, f64) {
        (self.noise.nodes, self.noise.gain)
    }

    pub fn equalizer(&self) -> Option<&Distribution> {
        self.equalizer.as_ref()
    }

    /// As it is now, and the z to read it at.
    pub fn source(&self) -> (Arc<dyn Source>, f64) {
        (self.source.clone().after(self.moment.seconds), self.moment.z)
    }

    pub fn is_made_from(&self, source: &Arc<dyn Source>, plan: &FieldPlan) -> bool {
        Arc::ptr_eq(&self.source, source) && self.plan == *plan
    }

    /// Reads the source at this step, if it has changed.
    pub fn go_to(&mut self, step: i64) {
        let moment = self.plan.timeline.at(step as f64);
        if std::mem::replace(&mut self.moment, moment) != moment {
            self.read();
        }
    }

    fn read(&mut self) {
        let (source, z) = self.source();
        let nodes = self.noise.nodes;
        source.fill_grid(&nodes.grid(z), &mut self.values, nodes.size.width);
        vectorized!(simd => match self.plan.kind {
            FieldKind::Angle => self.find_headings(simd),
            FieldKind::Curl => self.find_stream(simd),
        });
        let have_moved = self.guides.update(&self.plan, self.moment);
        if self.plan.is_steered() {
            self.steering.take_if(|_| have_moved);
            self.steering.get_or_insert_with(|| Steering::new(&self.plan, &self.guides)).apply(&self.noise);
        }
    }

    #[inline(always)]
    fn find_headings<S: Simd>(&mut self, simd: S) {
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

    /// One gain brings the whole field to the set speed: scaling point by point would make it diverge.
    #[inline(always)]
    fn find_stream<S: Simd>(&mut self, simd: S) {
        self.noise.numbers.copy_from_slice(&self.values);
        self.noise.gain = 1.0;
        let mut squares = splat(simd, 0.0);
        for [x, y] in &self.probes {
            let [u, v] = self.noise.at_wide([load(simd, x), load(simd, y)]);
            squares = u.fused(u, v.fused(v, squares));
        }
        let mean_square = squares.reduce_sum() / PROBES as f32;
        self.noise.gain = if mean_square > 1e-20 { (self.plan.speed as f32 / mean_square.sqrt()).into() } else { 0.0 };
    }

    #[inline(always)]
    fn velocities(&self) -> &Velocities {
        self.steering.as_ref().map_or(&self.noise, Steering::velocities)
    }

    /// The source's value, as the nodes give it.
    pub fn value(&self, place: DVec2) -> f64 {
        self.noise.nodes.bilinear(&self.values, place)
    }

    /// In canvas units a step.
    pub fn velocity(&self, place: DVec2) -> DVec2 {
        self.velocities().at(place)
    }

    /// Turns a velocity to the nearest direction that is allowed, or to the heading from `before` if that is nearly as near.
    pub fn snapped(&self, velocity: DVec2, before: DVec2) -> DVec2 {
        if self.plan.directions == 0 {
            return velocity;
        }
        let sector = TAU / f64::from(self.plan.directions);
        let keeps = velocity.dot(before) > self.loyalty() * velocity.length();
        velocity.length()
            * if keeps { before } else { DVec2::from_angle((velocity.to_angle() / sector).round() * sector) }
    }

    /// A snapped path keeps its heading while the field's is within this cosine of it. Else it would only
    /// tremble along the border between two directions.
    fn loyalty(&self) -> f64 {
        (TAU * (0.75 / f64::from(self.plan.directions)).min(0.24)).cos()
    }

    /// Where one step takes a particle. The curl is read at the step's midpoint: a plain step would
    /// spiral out of every eddy.
    pub fn moved(&self, place: DVec2) -> DVec2 {
        let mut velocity = self.velocity(place);
        if self.plan.kind == FieldKind::Curl {
            let middle = place + velocity / 2.0;
            let canvas = self.plan.viewport.canvas_extent();
            velocity = self.velocity(if self.plan.wraps { middle.rem_euclid(canvas) } else { middle });
        }
        place + self.snapped(velocity, DVec2::ZERO)
    }
}

/// The same, sixteen places at a time.
impl Field {
    #[inline(always)]
    pub fn values<S: Simd>(&self, place: [Floats<S>; 2]) -> Floats<S> {
        self.noise.nodes.bilinear_wide(&self.values, place)
    }

    /// How far one step moves a particle whose last heading was `before`.
    #[inline(always)]
    pub fn moves<S: Simd>(&self, place: [Floats<S>; 2], before: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let mut moves = self.velocities().at_wide(place);
        if self.plan.kind == FieldKind::Curl {
            let middle = [moves[0].fused(0.5, place[0]), moves[1].fused(0.5, place[1])];
            moves = self.velocities().at_wide(if self.plan.wraps { self.wrapped(middle) } else { middle });
        }
        if self.plan.directions == 0 {
            return moves;
        }
        let count = self.plan.directions as f32;
        let distance = length(moves);
        let nearest = math::direction((math::angle(moves) * count).round_ties_even() / count);
        let keeps = moves[0].fused(before[0], moves[1] * before[1]).simd_gt(distance * self.loyalty() as f32);
        [keeps.select(before[0], nearest[0]) * distance, keeps.select(before[1], nearest[1]) * distance]
    }

    #[inline(always)]
    pub fn wrapped<S: Simd>(&self, [x, y]: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let [width, height] = self.plan.viewport.canvas_extent().as_vec2().to_array();
        [(x / width).floor().fused(-width, x), (y / height).floor().fused(-height, y)]
    }
}
