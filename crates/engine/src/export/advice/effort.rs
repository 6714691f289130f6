//! Roughly what each part of an export costs, so that its progress runs evenly in time. The unit is about
//! a nanosecond, and only the ratios matter.

use crate::{
    base::geometry::{CANVAS_WIDTH, Region, Size},
    model::{
        flow::{FlowPlan, Marks},
        stack::LayerSet,
    },
    plan::{Plan, Surface},
};

/// The cost of encoding a pixel.
const PIXEL: f64 = 4.0;
const PARTICLE_STEP: f64 = 6.0;
const STROKE: f64 = 20.0;
const INKED_PIXEL: f64 = 0.8;
const TRACED_POINT: f64 = 200.0;

/// Returns the cost of painting and encoding `rows`, which are full rows of a picture of `size`.
pub fn painting(plan: &Plan, size: Size, rows: Region) -> f64 {
    let sampled = match plan.values.surface {
        Surface::Plane { .. } => rows.size().area() as f64,
        Surface::Sphere { chart, .. } => {
            let [across, down] = chart.window.plane_from_pixels(size, false);
            let pixels_on_planet = |row: isize| {
                let y = down.at(row as f64);
                if y.abs() > 1.0 {
                    0.0
                } else {
                    (2.0 * chart.projection.row(y).1 / across.step()).min(size.width as f64)
                }
            };
            (rows.top..rows.top + rows.height as isize).map(pixels_on_planet).sum()
        }
    };
    rows.size().area() as f64 * PIXEL + sampled * plan.samples.pow(2) as f64 * plan.cost(LayerSet::default())
}

/// Returns the cost of bringing the ink of `rows` to the plan's step. The ink continues from `earlier_step` if it can,
/// and otherwise starts from nothing.
pub fn inking(plan: &Plan, size: Size, rows: Region, earlier_step: Option<i64>) -> f64 {
    let Some(FlowPlan { field, marks, ink, step }) = &plan.flow else { return 0.0 };
    let area = field.viewport.canvas_extent().element_product();
    let trails = match marks {
        Marks::Lines(lines) => return TRACED_POINT * area * lines.points_per_area(),
        Marks::Trails(trails) => trails,
    };
    let first = trails.first_step(*step);
    let steps = step - earlier_step.filter(|earlier| (first..*step).contains(earlier)).unwrap_or(first);
    let inked_steps = if trails.is_stream() { steps.min(trails.fade.into()) } else { steps };

    let pixels_per_unit = size.width as f64 / CANVAS_WIDTH;
    let stroke_side = (ink.brush.widths.widest + field.speed) * pixels_per_unit * 0.7 + 3.0;
    let stroke = STROKE + INKED_PIXEL * stroke_side.powi(2) * rows.height as f64 / size.height as f64;
    trails.population as f64 * (steps as f64 * PARTICLE_STEP + inked_steps as f64 * stroke)
}
