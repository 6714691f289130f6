//! Draws one octave's lattice and its gradients over the picture.

use std::sync::Arc;

use egui::{Color32, Painter, Rect, Stroke};
use glam::{DVec2, DVec3, dvec2};
use noisefield_engine::{
    base::memo::Memo,
    model::{
        noise::{CornerRule, NoiseTrace, Parts},
        source::Source,
        stack::{Layer, LayerId, NoisePlan, SourcePlan},
    },
    plan::{self, Plan, Surface},
    scene::Scene,
};

use crate::app::widgets::marks::{self, Tone, on_screen, screen_from_uv};

/// The smallest cell that has room for its arrows, in points.
const MIN_CELL_SIZE: f32 = 22.0;

#[derive(Default)]
pub struct LatticeOverlay {
    /// The cached source for the octave by itself, without any warp.
    octave: Memo<SourcePlan, Arc<dyn Source>>,
}

impl LatticeOverlay {
    /// Paints the lattice of one octave of a layer's noise, and returns a caption that says what is drawn. On a planet
    /// it paints nothing and returns `None`.
    pub fn paint(
        &mut self,
        painter: &Painter,
        rect: Rect,
        scene: &Scene,
        layer_id: LayerId,
        octave_index: usize,
    ) -> Option<String> {
        let values = Plan::on_screen(scene).values;
        let Surface::Plane { viewport, z } = values.surface else { return None };
        let noise = plan::source::noise(scene, layer_id);
        let mut solo_plan = NoisePlan { solo: Some(octave_index), ..noise.clone() };
        solo_plan.settings.warp = 0.0;
        let octave = self.octave.get(&SourcePlan::of_noise(solo_plan), SourcePlan::build).clone().after(values.seconds);
        let trace_at = |point: DVec2| octave.trace(point.extend(z).into()).layers.swap_remove(0).noise;

        let [x, y, _] = noise.placed(trace_at(viewport.center)?.octaves[0].octave).scales;
        let frequency = dvec2(x.frequency, y.frequency);
        let cell_size = rect.size() / on_screen(viewport.extent * frequency);
        if cell_size.min_elem() < MIN_CELL_SIZE {
            return Some(format!("Octave {}'s cells are too small to draw. Zoom in.", octave_index + 1));
        }
        let top_left = viewport.plane_from_uv(DVec2::ZERO);
        let first_cell = dvec2(x.locate(top_left.x).cell, y.locate(top_left.y).cell);
        let noise_from_cells = |cells: DVec2| (first_cell + cells - dvec2(x.offset, y.offset)) / frequency;
        let screen_from_noise = |noise_pos: DVec2| screen_from_uv(rect, viewport.uv_from_plane(noise_pos));
        let [columns, rows] = [0, 1].map(|axis| (rect.size()[axis] / cell_size[axis]) as i32 + 2);

        let corner = |index: i32| screen_from_noise(noise_from_cells(DVec2::splat(index.into())));
        for stroke in
            [Stroke::new(2.5, Color32::from_black_alpha(70)), Stroke::new(1.0, Color32::from_white_alpha(170))]
        {
            for column in 0..columns {
                painter.vline(corner(column).x, rect.y_range(), stroke);
            }
            for row in 0..rows {
                painter.hline(rect.x_range(), corner(row).y, stroke);
            }
        }

        let arrow_length = (cell_size.min_elem() * 0.28).min(48.0);
        for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
            let sample = noise_from_cells(dvec2(column.into(), row.into()) + 0.25);
            for Mark { offset, gradient, radius } in marks_of_cell(&trace_at(sample)?) {
                let screen_pos = screen_from_noise(sample - offset / frequency);
                if gradient != DVec2::ZERO {
                    Tone::ON_PICTURE.arrow(painter, screen_pos, on_screen(gradient) * arrow_length, 1.5);
                }
                marks::dot(painter, screen_pos, radius);
            }
        }

        let legend = noise.settings.basis.traits().legend;
        let is_moved = noise.settings.warp > 0.0 || scene.layer(layer_id).is_some_and(Layer::is_pushed);
        let warp = if is_moved { ". This is before the warp or the push, which moves it all" } else { "" };
        Some(format!("Octave {}: {legend}{warp}.", octave_index + 1))
    }
}

/// A dot for a lattice corner or a Worley point, with an arrow unless its gradient is zero.
struct Mark {
    /// The vector from the mark to the sample, in cells.
    offset: DVec2,
    gradient: DVec2,
    radius: f32,
}

/// Returns the marks for the cell around a sample: its two nearest Worley points, or else its first corner in the
/// lattice plane that is nearest in z.
fn marks_of_cell(trace: &NoiseTrace) -> Vec<Mark> {
    let drop_z = |vector: [f64; 3]| DVec3::from(vector).truncate();
    match &trace.octaves[0].parts {
        Parts::Points(points) => {
            points.map(|point| Mark { offset: drop_z(point.offset), gradient: DVec2::ZERO, radius: 3.5 }).into()
        }
        Parts::Corners(corners) => {
            let has_values = trace.basis.corner_rule() == Some(CornerRule::Value);
            let radius = |height: f64| if has_values { 5.5 + 4.0 * height as f32 } else { 2.5 };
            corners
                .iter()
                .filter(|corner| corner.side[..2] == [0, 0] && (-0.5..0.5).contains(&corner.offset[2]))
                .map(|corner| Mark {
                    offset: drop_z(corner.offset),
                    gradient: drop_z(corner.gradient),
                    radius: radius(corner.height),
                })
                .collect()
        }
    }
}
