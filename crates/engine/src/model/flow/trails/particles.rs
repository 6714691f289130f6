//! Moves the particles, and passes their strokes to the ink layer.

use glam::{DVec2, Vec2, dvec2};
use rayon::prelude::*;

use super::trail_brush::{self, Lives};
use crate::{
    base::{
        hash::{self, MULTIPLIERS},
        progress::Abort,
        simd::{
            Floats, LANES, Lanes, Portable, Select, Simd, SimdBase, SimdMask, Words, floats_from, length, math, mix,
            splat, vectorized,
        },
    },
    model::flow::{Bins, Field, InkLayer, Shading, Stroke, TrailsPlan, brush, guides::Raster},
};

/// Sixteen particles, one in each lane.
#[derive(Clone, Copy, Default)]
struct Batch {
    position: [Lanes; 2],
    /// The direction of the last stroke. Zero before the first.
    heading: [Lanes; 2],
    lives: Lives,
}

/// The minimum number of batches in a task, so that its work outweighs the cost of scheduling it.
const MIN_TASK_BATCHES: usize = 64;
/// The fraction of the set speed below which a steered particle counts as halted.
const HALT_FRACTION: f32 = 0.03;

/// The particles of a flow, with the field that moves them.
pub struct Particles {
    field: Field,
    plan: TrailsPlan,
    batches: Vec<Batch>,
    /// The step that comes next.
    step: i64,
}

impl Particles {
    /// Places every particle as if it were born at `step`.
    pub fn new(field: Field, plan: TrailsPlan, step: i64) -> Self {
        let mut particles = Self::unborn(field, plan, step);
        particles.spawn(&|| false);
        particles
    }

    /// Returns particles that need [`Self::spawn`] before their first step. That can be slow, and can be aborted.
    pub fn unborn(field: Field, plan: TrailsPlan, step: i64) -> Self {
        Self { field, plan, batches: Vec::new(), step }
    }

    /// Reads the field and places the particles, unless that has been done already.
    pub fn spawn(&mut self, abort: Abort) {
        self.field.go_to_unless_aborted(self.step, abort);
        if self.batches.is_empty() && !abort() {
            self.populate(0, abort);
            if abort() {
                self.batches.clear();
            }
        }
    }

    /// Lets the running particles continue in another field or under another plan. Each particle joins the new schedule
    /// at its next birth.
    pub fn bend(&mut self, field: Option<Field>, plan: TrailsPlan) {
        let kept_count = self.plan.population;
        self.steer(field, plan);
        if !self.batches.is_empty() {
            self.populate(kept_count, &|| false);
        }
    }

    /// Replaces the plan, and the field if one is given. The plan must have the same population and schedule.
    pub fn steer(&mut self, field: Option<Field>, plan: TrailsPlan) {
        if let Some(field) = field {
            self.field = field;
        }
        self.plan = plan;
    }

    /// Spawns the plan's population. The first `kept_count` particles keep their positions, unless they are due to be
    /// reborn at this step.
    fn populate(&mut self, kept_count: usize, abort: Abort) {
        self.batches.resize(self.plan.population.div_ceil(LANES), Batch::default());
        let spawn_area = SpawnArea::new(&self.field);
        let tasks = self.batches.par_chunks_mut(MIN_TASK_BATCHES).enumerate().filter(|_| !abort());
        tasks.for_each(|(task, batches)| {
            for (number, batch) in (task * MIN_TASK_BATCHES..).zip(batches) {
                for lane in 0..LANES {
                    let life = self.plan.schedule.life((number * LANES + lane) as u32, self.step);
                    batch.lives.remaining[lane] = life.remaining;
                    if life.starts_now || number * LANES + lane >= kept_count {
                        spawn_area.spawn(batch, lane, life.key);
                    }
                }
            }
        });
    }

    pub fn field(&self) -> &Field {
        &self.field
    }

    pub fn into_field(self) -> Field {
        self.field
    }

    pub fn plan(&self) -> &TrailsPlan {
        &self.plan
    }

    pub fn next_step(&self) -> i64 {
        self.step
    }

    /// Returns the particles' positions, in canvas units.
    pub fn places(&self) -> impl ExactSizeIterator<Item = DVec2> {
        (0..self.plan.population).map(|index| {
            let [x, y] = &self.batches[index / LANES].position;
            dvec2(x.0[index % LANES].into(), y.0[index % LANES].into())
        })
    }

    /// Takes one step, and lays its strokes on `ink`. Every pixel gets them in the order of the particles, so the
    /// number of threads changes nothing. After an `abort` the particles are of no further use.
    pub fn step(&mut self, mut ink: Option<&mut InkLayer>, abort: Abort) {
        let stepper =
            Stepper { field: &self.field, plan: self.plan, spawn_area: SpawnArea::new(&self.field), step: self.step };
        // Waves keep the memory for waiting strokes small, however many or large they are.
        let wave_batches =
            ink.as_ref().map_or(usize::MAX, |ink| ink.strokes_per_wave().div_ceil(LANES)).min(self.batches.len());
        let task_batches = wave_batches.div_ceil(4 * rayon::current_num_threads()).max(MIN_TASK_BATCHES);
        for (wave, batches) in self.batches.chunks_mut(wave_batches).enumerate().take_while(|_| !abort()) {
            let tasks = batches.par_chunks_mut(task_batches).enumerate();
            let first = |task: usize| wave * wave_batches + task * task_batches;
            if let Some(ink) = &mut ink {
                let bins = ink.empty_bins(tasks.len());
                tasks.zip(bins).for_each(|((task, batches), bins)| stepper.run(first(task), batches, Some(bins)));
                ink.draw_bins(abort);
            } else {
                tasks.for_each(|(task, batches)| stepper.run(first(task), batches, None));
            }
        }
        self.step += 1;
        self.field.go_to_unless_aborted(self.step, abort);
    }
}

/// The area in which particles are born and live.
struct SpawnArea<'a> {
    corner: f32,
    size: [f32; 2],
    room: Option<&'a Raster>,
}

impl<'a> SpawnArea<'a> {
    fn new(field: &'a Field) -> Self {
        let plan = field.plan();
        let size = plan.viewport.canvas_extent() + 2.0 * plan.margin;
        Self { corner: -plan.margin as f32, size: size.as_vec2().into(), room: field.guides().room() }
    }

    /// Returns the random position that `key` gives.
    #[inline]
    fn position(&self, key: u32) -> [f32; 2] {
        [0, 1].map(|axis| self.corner + hash::unit(hash::mix(key ^ MULTIPLIERS[axis])) as f32 * self.size[axis])
    }

    /// Starts a new life in one lane of a batch, clear of obstacles if possible.
    #[inline]
    fn spawn(&self, batch: &mut Batch, lane: usize, mut key: u32) {
        /// The number of positions to try. A particle that finds no room is lost at its first step, and tries again.
        const MAX_TRIES: usize = 16;
        if let Some(room) = self.room {
            for _ in 0..MAX_TRIES {
                if room.nearest(Vec2::from(self.position(key)).into()) > 0.0 {
                    break;
                }
                key = hash::hash([key]);
            }
        }
        batch.lives.key[lane] = key;
        batch.lives.age[lane] = 0;
        for (axis, coordinate) in self.position(key).into_iter().enumerate() {
            batch.position[axis].0[lane] = coordinate;
            batch.heading[axis].0[lane] = 0.0;
        }
    }
}

/// The inputs of one step, which all of its tasks share.
struct Stepper<'a> {
    field: &'a Field,
    plan: TrailsPlan,
    spawn_area: SpawnArea<'a>,
    step: i64,
}

/// Yields the index of each bit that is set in `mask`, from the lowest.
fn lanes_in_mask(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

impl Stepper<'_> {
    fn run(&self, first_batch: usize, batches: &mut [Batch], mut bins: Option<&mut Bins>) {
        vectorized!(simd => for (number, batch) in batches.iter_mut().enumerate() {
            self.move_batch(simd, (first_batch + number) * LANES, batch, bins.as_deref_mut());
        });
    }

    /// Moves sixteen particles, adds their strokes to `bins`, and respawns those that are lost or whose life is over.
    /// `first` is the index of the batch's first particle.
    #[inline(always)]
    fn move_batch<S: Simd>(&self, simd: S, first: usize, batch: &mut Batch, bins: Option<&mut Bins>) {
        let from = [batch.position[0].load(simd), batch.position[1].load(simd)];
        let before = [batch.heading[0].load(simd), batch.heading[1].load(simd)];
        let moves = self.field.moves(from, before);
        let mut to = [from[0] + moves[0], from[1] + moves[1]];
        let distance = length(moves);
        let inverse = distance.simd_gt(1e-6).select(splat(simd, 1.0) / distance, splat(simd, 0.0));
        let heading = [moves[0] * inverse, moves[1] * inverse];

        let strokes = Stroke { from, to, before, heading, shade: distance, widths: [splat(simd, 1.0); 2] };
        let mut gone = if self.field.plan().is_steered() { self.lost(&batch.lives, &strokes, distance) } else { 0 };
        if let Some(bins) = bins {
            let alive = (1 << (self.plan.population - first).min(LANES)) - 1;
            let shown = alive & !gone & self.dense_enough(batch, from);
            let strokes = Stroke { shade: self.shades(batch, from, heading), ..strokes };
            if self.plan.brush.is_plain() && self.plan.shortest == 1.0 {
                bins.add_lanes(strokes, shown, 0);
            } else {
                trail_brush::lay(strokes, shown, &batch.lives, (self.field, &self.plan), bins);
            }
        }

        if self.field.plan().wraps {
            to = self.field.wrapped(to);
        } else {
            for axis in 0..2 {
                let inside = to[axis] - self.spawn_area.corner;
                gone |= (inside.simd_lt(0.0) | inside.simd_ge(self.spawn_area.size[axis])).to_bitmask();
            }
        }
        for axis in 0..2 {
            batch.position[axis].store(to[axis]);
            batch.heading[axis].store(heading[axis]);
        }
        let remaining = Words::load_array(simd, batch.lives.remaining) - 1;
        batch.lives.remaining = remaining.to_array();
        batch.lives.age = (Words::load_array(simd, batch.lives.age) + 1).to_array();

        for lane in lanes_in_mask(gone) {
            self.spawn_area.spawn(batch, lane, hash::hash([batch.lives.key[lane]]));
        }
        for lane in lanes_in_mask(remaining.simd_eq(0).to_bitmask()) {
            let life = self.plan.schedule.life((first + lane) as u32, self.step + 1);
            batch.lives.remaining[lane] = life.remaining;
            self.spawn_area.spawn(batch, lane, life.key);
        }
    }

    /// Returns a mask of the particles that have halted, turn back, or would ink an obstacle. They start again
    /// elsewhere.
    #[inline(always)]
    fn lost<S: Simd>(
        &self,
        lives: &Lives,
        &Stroke { from, to, before, heading, .. }: &Stroke<Floats<S>>,
        distance: Floats<S>,
    ) -> u64 {
        let is_halted = distance.simd_lt(HALT_FRACTION * self.field.plan().speed as f32);
        let turns_back = before[0].fused(heading[0], before[1] * heading[1]).simd_lt(-0.1);
        let Some(room) = self.spawn_area.room else { return (is_halted | turns_back).to_bitmask() };
        let middle = [(from[0] + to[0]) * 0.5, (from[1] + to[1]) * 0.5];
        // No corner of a stroke is farther from its middle than half its diagonal.
        let widths = self.plan.brush.widths;
        let longest_diagonal = room.nodes.nearest_wide(&room.values, middle) * 2.0 - room.nodes.cell.length() as f32;
        let may_touch = longest_diagonal.simd_lt(length([distance, splat(distance.simd, widths.widest as f32)]));
        let mut lost = (is_halted | turns_back).to_bitmask();
        for lane in lanes_in_mask(may_touch.to_bitmask()) {
            let width = widths.body(widths.girth(lives.key[lane]), 1.0) as f32;
            lost |= u64::from(longest_diagonal[lane] < Vec2::new(width, distance[lane]).length()) << lane;
        }
        lost
    }

    /// Returns a mask of the particles for which the density layer is high enough to lay ink.
    #[inline(always)]
    fn dense_enough<S: Simd>(&self, batch: &Batch, position: [Floats<S>; 2]) -> u64 {
        let Some(density) = self.field.guides().density() else { return u64::MAX };
        let threshold =
            Floats::from_fn(position[0].simd, |lane| brush::density_threshold(batch.lives.key[lane]) as f32);
        density.nodes.nearest_wide(&density.values, position).simd_gt(threshold).to_bitmask()
    }

    /// Returns each stroke's position in the ink's palette.
    #[inline(always)]
    fn shades<S: Simd>(&self, batch: &Batch, from: [Floats<S>; 2], heading: [Floats<S>; 2]) -> Floats<S> {
        if let Some(shades) = self.field.guides().shades() {
            return shades.nodes.nearest_wide(&shades.values, from);
        }
        match self.plan.shading {
            Shading::Random => {
                floats_from(mix(Words::load_array(from[0].simd, batch.lives.key)) >> 8) * (1.0 / (1 << 24) as f32)
            }
            Shading::Heading => math::angle(heading) + 0.5,
            Shading::Value([low, high]) => (self.field.values(from) - low as f32) * (1.0 / (high - low)) as f32,
        }
    }
}
