//! Lays traced lines on the ink layer.

use rayon::prelude::*;

use crate::{
    base::progress::Abort,
    model::flow::{
        Course, FlowPlan, InkLayer, Inks, Polygon,
        lines::{Line, Ribbon, Tracer, outline},
    },
};

/// The number of lines that one thread turns into strokes at a time.
const LINES_PER_TASK: usize = 32;

/// Draws all of the tracer's lines on `layer`. It works in batches, and can be aborted between them.
pub fn draw(tracer: &Tracer, plan: &FlowPlan, layer: &mut InkLayer, abort: Abort) {
    let guides = tracer.field().guides();
    let inks = plan.ink.inks(guides.own_inks());
    layer.set_inks(&inks);
    // Smooth lines of one width and color are drawn as trails are, which is quicker.
    let is_smooth = matches!(tracer.plan().course, Course::Streamlines(_)) && plan.field.directions == 0;
    let is_plain = is_smooth && plan.ink.brush.is_plain() && plan.field.guides.ink_from.is_none();

    for batch in tracer.lines().chunks(16 * LINES_PER_TASK).take_while(|_| !abort()) {
        if is_plain {
            stroke(batch, layer, abort);
            continue;
        }
        let overlap = layer.pixel_size();
        let polygons = batch.par_iter().flat_map_iter(|line| {
            let bands = Ribbon::new(line, plan.ink.brush, guides).bands(&inks, guides, overlap).into_iter();
            bands.map(|(stations, color)| Polygon::new(&outline(&stations), color.unwrap_or(inks.0[Inks::OUTLINE])))
        });
        layer.fill(&polygons.collect::<Vec<_>>(), abort);
    }
}

/// Draws lines of one width and color as short strokes.
fn stroke(lines: &[Line], layer: &mut InkLayer, abort: Abort) {
    let tasks = lines.par_chunks(LINES_PER_TASK);
    let bins = layer.empty_bins(tasks.len());
    tasks.zip(bins).for_each(|(lines, bins)| {
        let strokes: Vec<_> = lines.iter().flat_map(Line::strokes).collect();
        bins.add(&strokes);
    });
    layer.draw_bins(abort);
    layer.free_bins();
}
