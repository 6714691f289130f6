//! Computes a stack over a tile. Each layer's raw values are the costly part, so they are computed only if they are
//! not cached.

use arrayvec::ArrayVec;
use glam::dvec2;

use super::{
    Canvas, Content, Derived, Input, Land, LayerId, Stack,
    built::Body,
    combine::{Combiner, Output},
    form::Form,
    gullies::Gullies,
    scratch::Scratch,
};
use crate::{
    base::{
        geometry::{Axis, CANVAS_WIDTH},
        simd::vectorized,
    },
    model::{
        noise::PointBlock,
        source::{LayerValues, PaintValues, Patch, Points, Sites, TileValues},
    },
};

/// The push on each site of a patch, as a strength times one vector.
#[derive(Clone, Copy)]
struct Pushes<'a> {
    /// The strength at each site, laid out as the rows of a patch.
    strengths: &'a [f32],
    /// The push at a strength of 1, in canvas units.
    by: glam::DVec2,
}

impl Stack {
    /// Fills `out`, the rows of a patch, with the values of an input. Also fills the `paints`, if they are given.
    /// `layers` caches each layer's raw values.
    pub(super) fn fill(
        &self,
        sites: &Sites,
        input: Input,
        layers: &mut Vec<LayerValues>,
        paints: Option<&mut Vec<PaintValues>>,
        out: &mut [f32],
    ) {
        let order = if paints.is_some() { self.plan.order(self.plan.roots()) } else { self.plan.order([input]) };
        self.fill_layers(sites, &order, layers);
        Combiner::new(self, &order, layers).run(sites, Output::Named(input), paints, out);
    }

    /// Computes the raw values of the layers in `order` that `layers` does not hold already.
    pub(super) fn fill_layers(&self, sites: &Sites, order: &[LayerId], layers: &mut Vec<LayerValues>) {
        layers.resize_with(layers.len().max(self.bodies.len()), LayerValues::default);
        for &layer_id in order {
            if !layers[layer_id.slot()].own.holds(sites.region, sites.border) {
                self.fill_raw(layer_id, sites, layers);
            }
        }
    }

    /// Computes one layer's raw values. The raw values of the layers that push it must be in `layers` already.
    fn fill_raw(&self, layer_id: LayerId, sites: &Sites, layers: &mut [LayerValues]) {
        let layer = self.plan.layer(layer_id);
        let mut scratch = Scratch::borrow();
        let TileValues { heights: strengths, layers: pushed_layers, .. } = &mut *scratch;
        let pushes = if let Some(push) = layer.push {
            let strengths = strengths.reset(sites.region, sites.border);
            let combiner = Combiner::new(self, &self.plan.order([push.input]), layers);
            combiner.run(sites, Output::Push(push.input), None, strengths);
            Some(Pushes { strengths, by: push.by })
        } else {
            None
        };
        let load_pushed = |row: usize, block: &mut PointBlock| {
            let Some(Pushes { strengths, by }) = pushes else { return };
            let strengths = &strengths[row * Patch::STRIDE..][..sites.full_region().width];
            let canvas = *self.canvas();
            sites.load_row(row, block);
            vectorized!(_simd => block.map(strengths.len(), |column, point| {
                canvas.pulled_back(point, f64::from(strengths[column]) * by)
            }));
        };
        let pushed_sites =
            if pushes.is_some() { Sites { points: Points::Rows(&load_pushed), ..*sites } } else { *sites };

        let values = &mut layers[layer_id.slot()];
        match (&self.bodies[layer_id.slot()], &layer.content) {
            (Body::Noise(noise), _) => noise.fill(&pushed_sites, values.own.reset(sites.region, sites.border)),
            (Body::Form(form), _) => self.fill_form(form, sites, pushes, values),
            (Body::Gullies(gullies), _) => {
                self.fill_gullies(gullies, &pushed_sites, values.own.reset(sites.region, sites.border));
            }
            (Body::Baked(land, derived), _) => {
                self.fill_baked(land, *derived, sites, values.own.reset(sites.region, sites.border));
            }
            (_, &Content::Sum(below)) if pushes.is_some() => {
                // The layers below are read at other points, so their cached values are of no use.
                self.fill(
                    &pushed_sites,
                    Input::Sum(below),
                    pushed_layers,
                    None,
                    values.own.reset(sites.region, sites.border),
                );
            }
            _ => {}
        }
    }

    /// Reads the stack beneath some gullies around each site, and carves it.
    fn fill_gullies(&self, gullies: &Gullies, sites: &Sites, raw: &mut [f32]) {
        let read_at = |offset: glam::DVec3| {
            let load = |row: usize, block: &mut PointBlock| {
                sites.load_row(row, block);
                vectorized!(_simd => block.map(sites.full_region().width, |_, point| point + offset));
            };
            let points = match sites.points {
                Points::Grid { axes, z } => {
                    let moved = |axis: usize| Axis { center: axes[axis].center + offset[axis], ..axes[axis] };
                    Points::Grid { axes: [0, 1].map(moved), z: z + offset.z }
                }
                Points::Rows(_) => Points::Rows(&load),
            };
            let mut scratch = Scratch::borrow();
            let TileValues { heights, layers, .. } = &mut *scratch;
            // A draft's small errors would be large ones in the slope.
            let exact_sites = Sites { points, draft: None, ..*sites };
            self.fill(
                &exact_sites,
                Input::Sum(gullies.plan.below),
                layers,
                None,
                heights.reset(sites.region, sites.border),
            );
            scratch
        };
        let readings: ArrayVec<Scratch, 5> = gullies.plan.offsets().map(read_at).collect();
        sites.for_each_row(|block, row| {
            let heights: ArrayVec<_, 5> = readings.iter().map(|reading| &reading.heights.rows()[row.start..]).collect();
            gullies.fill(block, &heights, &mut raw[row]);
        });
    }

    /// Interpolates one of a land's maps.
    fn fill_baked(&self, land: &Land, derived: Derived, sites: &Sites, raw: &mut [f32]) {
        let is_grid = matches!((sites.points, self.canvas()), (Points::Grid { .. }, Canvas::Plane { .. }));
        let [mut grid_xs, mut grid_ys] = [Vec::new(), Vec::new()];
        sites.for_each_row(|block, row| {
            self.canvas().flatten(block, row.len());
            let [xs, ys, _] = block.axes_mut();
            if is_grid {
                grid_xs.extend(&xs[grid_xs.len()..row.len()]);
                grid_ys.push(ys[0]);
                return;
            }
            for (value, (&x, &y)) in raw[row].iter_mut().zip(xs.iter().zip(&*ys)) {
                *value = land.at(derived, dvec2(x, y));
            }
        });
        if is_grid {
            land.fill_grid(derived, &grid_xs, &grid_ys, raw);
        }
    }

    /// Computes a form's raw values and, for an image, its colors and its alpha.
    fn fill_form(&self, form: &Form, sites: &Sites, pushes: Option<Pushes>, values: &mut LayerValues) {
        let LayerValues { own: raw, alpha, colors } = values;
        let raw = raw.reset(sites.region, sites.border);
        let mut texels = if form.image().is_some() {
            let [red, green, blue] = colors;
            Some([red, green, blue, alpha].map(|patch| patch.reset(sites.region, sites.border)))
        } else {
            None
        };
        let spacing = match (sites.points, self.canvas()) {
            (Points::Grid { axes: [across, _], .. }, Canvas::Plane { viewport, .. }) => {
                across.step().abs() * CANVAS_WIDTH / viewport.extent.x
            }
            _ => 0.0,
        };
        sites.for_each_row(|block, row| {
            self.canvas().flatten(block, row.len());
            if let Some(Pushes { strengths, by }) = pushes {
                vectorized!(_simd => for axis in 0..2 {
                    block.push(axis, -by[axis], &strengths[row.clone()]);
                });
            }
            let [xs, ys, _] = block.axes_mut();
            let Some([red, green, blue, alpha]) = &mut texels else { return form.fill(xs, ys, &mut raw[row]) };
            for (index, (&x, &y)) in row.zip(xs.iter().zip(&*ys)) {
                let texel = form.texel(dvec2(x, y), spacing);
                [red[index], green[index], blue[index]] = (255.0 * texel.color).into();
                alpha[index] = texel.alpha;
                raw[index] = texel.value();
            }
        });
    }
}
