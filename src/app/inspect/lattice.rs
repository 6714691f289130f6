//! One octave's lattice, drawn over the picture.

use std::sync::Arc;

use egui::{Color32, Painter, Rect, Stroke};
use glam::{DVec2, DVec3, dvec2};

use crate::{
    app::widgets::marks::{self, Tone, on_screen, screen_from_uv},
    memo::Memo,
    noise::{Basis, NoiseTrace, Parts},
    plan::{self, Plan, Surface},
    scene::Scene,
    source::Source,
    stack::{Layer, NoisePlan, SourcePlan},
};

/// Below this many points a cell has no room for its arrows.
const SMALLEST_CELL: f32 = 22.0;

#[derive(Default)]
pub struct LatticeOverlay {
    /// The octave alone, and before any warp.
    octave: Memo<SourcePlan, Arc<dyn Source>>,
}

impl LatticeOverlay {
    /// Gives a caption that says what is drawn. A planet gets neither.
    pub fn paint(
        &mut self,
        painter: &Painter,
        rect: Rect,
        scene: &Scene,
        place: usize,
        number: usize,
    ) -> Option<String> {
        let values = Plan::on_screen(scene).values;
        let Surface::Plane { viewport, z } = values.surface else { return None };
        let noise = plan::source::noise(scene, place);
        let mut alone = NoisePlan { solo: Some(number), ..noise.clone() };
        alone.settings.warp = 0.0;
        let octave = self.octave.get(&SourcePlan::of_noise(alone), SourcePlan::build).clone().after(values.seconds);
        let trace_at = |point: DVec2| octave.trace(point.extend(z).into()).layers.swap_remove(0).noise;

        let [x, y, _] = noise.placed(trace_at(viewport.center)?.octaves[0].octave).scales;
        let frequency = dvec2(x.frequency, y.frequency);
        let cell = rect.size() / on_screen(viewport.extent * frequency);
        if cell.min_elem() < SMALLEST_CELL {
            return Some(format!("Octave {}'s cells are too small to draw. Zoom in.", number + 1));
        }
        let top_left = viewport.plane_from_uv(DVec2::ZERO);
        let first_cell = dvec2(x.locate(top_left.x).cell, y.locate(top_left.y).cell);
        let noise_from_cells = |cells: DVec2| (first_cell + cells - dvec2(x.offset, y.offset)) / frequency;
        let screen_from_noise = |noise_pos: DVec2| screen_from_uv(rect, viewport.uv_from_plane(noise_pos));
        let [columns, rows] = [0, 1].map(|axis| (rect.size()[axis] / cell[axis]) as i32 + 2);

        let corner = |index: i32| screen_from_noise(noise_from_cells(DVec2::splat(index.into())));
        for stroke in
            [Stroke::new(2.5, Color32::from_black_alpha(70)), Stroke::new(1.0, Color32::from_white_alpha(170))]
        {
            (0..columns).for_each(|column| _ = painter.vline(corner(column).x, rect.y_range(), stroke));
            (0..rows).for_each(|row| _ = painter.hline(rect.x_range(), corner(row).y, stroke));
        }

        let length = (cell.min_elem() * 0.28).min(48.0);
        for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
            let sample = noise_from_cells(dvec2(column.into(), row.into()) + 0.25);
            for Mark { offset, gradient, size } in marks_of_cell(&trace_at(sample)?) {
                let place = screen_from_noise(sample - offset / frequency);
                if gradient != DVec2::ZERO {
                    Tone::ON_PICTURE.arrow(painter, place, on_screen(gradient) * length, 1.5);
                }
                marks::dot(painter, place, size);
            }
        }

        let meaning = match noise.settings.basis {
            Basis::Value => "larger dots are higher values",
            Basis::Worley => "dots are the cells' random points",
            Basis::Simplex => "arrows are the gradients of its two interleaved lattices",
            Basis::UnitGradient => "arrows are its gradients",
            _ => "arrows are the gradients of the layer nearest in z",
        };
        let is_moved = noise.settings.warp > 0.0 || scene.layer(place).is_some_and(Layer::is_pushed);
        let warp = if is_moved { ". This is before the warp or the push, which moves it all" } else { "" };
        Some(format!("Octave {}: {meaning}{warp}.", number + 1))
    }
}

struct Mark {
    /// From the mark to the sample, in cells.
    offset: DVec2,
    gradient: DVec2,
    size: f32,
}

/// What belongs to the cell around the sample, in the layer that is nearest in z.
fn marks_of_cell(trace: &NoiseTrace) -> Vec<Mark> {
    let flat = |vector: [f64; 3]| DVec3::from(vector).truncate();
    match &trace.octaves[0].parts {
        Parts::Points(points) => {
            points.map(|near| Mark { offset: flat(near.offset), gradient: DVec2::ZERO, size: 3.5 }).into()
        }
        Parts::Corners(corners) => {
            let size = |height: f64| if trace.basis == Basis::Value { 5.5 + 4.0 * height as f32 } else { 2.5 };
            corners
                .iter()
                .filter(|corner| corner.side[..2] == [0, 0] && (-0.5..0.5).contains(&corner.offset[2]))
                .map(|corner| Mark {
                    offset: flat(corner.offset),
                    gradient: flat(corner.gradient),
                    size: size(corner.height),
                })
                .collect()
        }
    }
}
