//! Moves the particles, and hands their strokes to the ink.

use glam::{DVec2, dvec2};
use rayon::prelude::*;

use super::{Bins, Field, FieldPlan, InkLayer, Shading, Stroke, TrailsPlan};
use crate::{
    hash::{self, MULTIPLIERS},
    progress::Abort,
    simd::{
        Floats, LANES, Lanes, Select, Simd, SimdBase, SimdMask, Words, floats_from, length, math, mix, splat,
        vectorized,
    },
};

/// Sixteen particles, one in each lane.
#[derive(Clone, Copy, Default)]
struct Batch {
    place: [Lanes; 2],
    /// The direction of the last stroke. Zero before the first.
    heading: [Lanes; 2],
    key: [u32; LANES],
    remaining: [u32; LANES],
}

/// A task moves at least this many batches, so that it outweighs the cost of handing it out.
const LEAST_BATCHES: usize = 64;

pub struct Particles {
    field: Field,
    plan: TrailsPlan,
    batches: Vec<Batch>,
    /// The step that comes next.
    step: i64,
}

impl Particles {
    /// Places every particle as if it were born at `step`.
    pub fn new(mut field: Field, plan: TrailsPlan, step: i64) -> Self {
        field.go_to(step);
        let mut particles = Self { field, plan, batches: Vec::new(), step };
        particles.populate(0);
        particles
    }

    /// Lets the running particles go on in another field or by another plan. Each joins the new schedule
    /// at its next birth.
    pub fn bend(&mut self, field: Option<Field>, plan: TrailsPlan) {
        if let Some(field) = field {
            self.field = field;
        }
        let already = std::mem::replace(&mut self.plan, plan).population;
        self.populate(already);
    }

    /// The first `already` particles keep their places.
    fn populate(&mut self, already: usize) {
        self.batches.resize(self.plan.population.div_ceil(LANES), Batch::default());
        let spawn_area = SpawnArea::new(self.field.plan());
        self.batches.par_iter_mut().with_min_len(LEAST_BATCHES).enumerate().for_each(|(number, batch)| {
            for lane in 0..LANES {
                let life = self.plan.schedule.life((number * LANES + lane) as u32, self.step);
                batch.remaining[lane] = life.remaining;
                if life.starts_now || number * LANES + lane >= already {
                    spawn_area.spawn(batch, lane, life.key);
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

    /// In canvas units.
    pub fn places(&self) -> impl ExactSizeIterator<Item = DVec2> {
        (0..self.plan.population).map(|index| {
            let [x, y] = &self.batches[index / LANES].place;
            dvec2(x.0[index % LANES].into(), y.0[index % LANES].into())
        })
    }

    /// Takes one step, and lays its strokes on `ink`. Every pixel gets them in the order of the
    /// particles, so the number of threads changes nothing.
    pub fn step(&mut self, mut ink: Option<&mut InkLayer>, abort: Abort) {
        let stepper = Stepper {
            field: &self.field,
            plan: self.plan,
            spawn_area: SpawnArea::new(self.field.plan()),
            step: self.step,
        };
        // Waves keep the memory for waiting strokes small, however many or large they are.
        let wave_batches =
            ink.as_ref().map_or(usize::MAX, |ink| ink.strokes_per_wave().div_ceil(LANES)).min(self.batches.len());
        let task_batches = wave_batches.div_ceil(4 * rayon::current_num_threads()).max(LEAST_BATCHES);
        for (wave, batches) in self.batches.chunks_mut(wave_batches).enumerate() {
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
        self.field.go_to(self.step);
    }
}

/// The area in which particles are born and live.
struct SpawnArea {
    corner: f32,
    size: [f32; 2],
}

impl SpawnArea {
    fn new(field: &FieldPlan) -> Self {
        let size = field.viewport.canvas_extent() + 2.0 * field.margin;
        Self { corner: -field.margin as f32, size: size.as_vec2().into() }
    }

    #[inline]
    fn spawn(&self, batch: &mut Batch, lane: usize, key: u32) {
        batch.key[lane] = key;
        for axis in 0..2 {
            let fraction = hash::unit(hash::mix(key ^ MULTIPLIERS[axis])) as f32;
            batch.place[axis].0[lane] = self.corner + fraction * self.size[axis];
            batch.heading[axis].0[lane] = 0.0;
        }
    }
}

/// One step, for any fraction of the batches.
struct Stepper<'a> {
    field: &'a Field,
    plan: TrailsPlan,
    spawn_area: SpawnArea,
    step: i64,
}

fn set_lanes(mut mask: u64) -> impl Iterator<Item = usize> {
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

    #[inline(always)]
    fn move_batch<S: Simd>(&self, simd: S, first: usize, batch: &mut Batch, bins: Option<&mut Bins>) {
        let from = [batch.place[0].load(simd), batch.place[1].load(simd)];
        let moves = self.field.moves(from);
        let mut to = [from[0] + moves[0], from[1] + moves[1]];
        let distance = length(moves);
        let inverse = distance.simd_gt(1e-6).select(splat(simd, 1.0) / distance, splat(simd, 0.0));
        let heading = [moves[0] * inverse, moves[1] * inverse];

        if let Some(bins) = bins {
            let before = [batch.heading[0].load(simd), batch.heading[1].load(simd)];
            let shade = self.shades(batch, from, heading);
            bins.add_lanes(Stroke { from, to, before, heading, shade }, (self.plan.population - first).min(LANES));
        }

        let mut gone = 0;
        if self.field.plan().wraps {
            to = self.field.wrapped(to);
        } else {
            for axis in 0..2 {
                let inside = to[axis] - self.spawn_area.corner;
                gone |= (inside.simd_lt(0.0) | inside.simd_ge(self.spawn_area.size[axis])).to_bitmask();
            }
        }
        for axis in 0..2 {
            batch.place[axis].store(to[axis]);
            batch.heading[axis].store(heading[axis]);
        }
        let remaining = Words::load_array(simd, batch.remaining) - 1;
        batch.remaining = remaining.to_array();

        for lane in set_lanes(gone) {
            self.spawn_area.spawn(batch, lane, hash::hash([batch.key[lane]]));
        }
        for lane in set_lanes(remaining.simd_eq(0).to_bitmask()) {
            let life = self.plan.schedule.life((first + lane) as u32, self.step + 1);
            batch.remaining[lane] = life.remaining;
            self.spawn_area.spawn(batch, lane, life.key);
        }
    }

    /// Each stroke's place in the ink's palette.
    #[inline(always)]
    fn shades<S: Simd>(&self, batch: &Batch, from: [Floats<S>; 2], heading: [Floats<S>; 2]) -> Floats<S> {
        match self.plan.shading {
            Shading::Random => {
                floats_from(mix(Words::load_array(from[0].simd, batch.key)) >> 8) * (1.0 / (1 << 24) as f32)
            }
            Shading::Heading => math::angle(heading) + 0.5,
            Shading::Value([low, high]) => (self.field.values(from) - low as f32) * (1.0 / (high - low)) as f32,
        }
    }
}
