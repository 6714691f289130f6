//! A stack over a tile. Each layer's own values are the costly part, and are computed only if they are not held.

use glam::dvec2;

use super::{
    Content, Input, Stack,
    combine::{Combiner, Output},
    form::Form,
    layers::Body,
};
use crate::{
    noise::PointBlock,
    simd::vectorized,
    source::{LayerValues, PaintValues, Patch, Points, Sites},
};

/// How far each site is pushed.
#[derive(Clone, Copy)]
struct Pushes<'a> {
    /// The rows of a patch.
    strengths: &'a [f32],
    by: glam::DVec2,
}

impl Stack {
    /// Fills the rows of a patch with what an input stands for, and `paints` if there are any to fill.
    pub(super) fn fill(
        &self,
        sites: &Sites,
        input: Input,
        layers: &mut Vec<LayerValues>,
        paints: Option<&mut Vec<PaintValues>>,
        out: &mut [f32],
    ) {
        let order = if paints.is_some() { self.plan.order(self.plan.wanted()) } else { self.plan.order([input]) };
        layers.resize_with(layers.len().max(self.bodies.len()), LayerValues::default);
        for &place in &order {
            if !layers[place].own.holds(sites.region, sites.border) {
                self.fill_own(place, sites, layers);
            }
        }
        Combiner::new(self, &order, layers).run(sites, Output::Named(input), paints, out);
    }

    fn fill_own(&self, place: usize, sites: &Sites, layers: &mut [LayerValues]) {
        let layer = self.plan.layer(place);
        let mut strengths = Patch::default();
        let pushes = layer.push.map(|push| {
            let strengths = strengths.reset(sites.region, sites.border);
            Combiner::new(self, &self.plan.order([push.input]), layers).run(
                sites,
                Output::Push(push.input),
                None,
                strengths,
            );
            Pushes { strengths, by: push.by }
        });
        let load_pushed = |row: usize, block: &mut PointBlock| {
            let Some(Pushes { strengths, by }) = pushes else { return };
            let strengths = &strengths[row * Patch::STRIDE..][..sites.whole().width];
            let canvas = *self.canvas();
            sites.load_row(row, block);
            vectorized!(_simd => block.map(strengths.len(), |column, point| canvas.pulled_back(point, f64::from(strengths[column]) * by)));
        };
        let moved = if pushes.is_some() { Sites { points: Points::Rows(&load_pushed), ..*sites } } else { *sites };

        let values = &mut layers[place];
        match (&self.bodies[place], &layer.content) {
            (Body::Noise(noise), _) => noise.fill(&moved, values.own.reset(sites.region, sites.border)),
            (Body::Form(form), _) => self.fill_form(form, sites, pushes, values),
            (Body::Baked(land, derived), _) => {
                let own = values.own.reset(sites.region, sites.border);
                sites.for_each_row(|block, row| {
                    self.canvas().flatten(block, row.len());
                    let [xs, ys, _] = block.axes_mut();
                    own[row]
                        .iter_mut()
                        .zip(xs.iter().zip(&*ys))
                        .for_each(|(own, (&x, &y))| *own = land.at(*derived, dvec2(x, y)));
                });
            }
            (_, &Content::Sum(below)) if pushes.is_some() => {
                self.fill(
                    &moved,
                    Input::Sum(below),
                    &mut Vec::new(),
                    None,
                    values.own.reset(sites.region, sites.border),
                );
            }
            _ => {}
        }
    }

    fn fill_form(&self, form: &Form, sites: &Sites, pushes: Option<Pushes>, values: &mut LayerValues) {
        let LayerValues { own, alpha, colors } = values;
        let own = own.reset(sites.region, sites.border);
        let mut texels = form.image().map(|_| {
            let [red, green, blue] = colors;
            [red, green, blue, alpha].map(|patch| patch.reset(sites.region, sites.border))
        });
        sites.for_each_row(|block, row| {
            self.canvas().flatten(block, row.len());
            if let Some(Pushes { strengths, by }) = pushes {
                vectorized!(_simd => for axis in 0..2 {
                    block.push(axis, -by[axis], &strengths[row.clone()]);
                });
            }
            let [xs, ys, _] = block.axes_mut();
            let Some([red, green, blue, alpha]) = &mut texels else { return form.fill(xs, ys, &mut own[row]) };
            for (index, (&x, &y)) in row.zip(xs.iter().zip(&*ys)) {
                let texel = form.texel(dvec2(x, y));
                [red[index], green[index], blue[index]] = (255.0 * texel.color).into();
                alpha[index] = texel.alpha;
                own[index] = texel.value();
            }
        });
    }
}
