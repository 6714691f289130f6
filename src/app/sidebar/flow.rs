//! Draws the controls that only a flow has. A control that would have no effect is left out.

use noisefield_engine::{
    model::flow::{FieldKind, InkBy, Style},
    scene::keys,
    values::param::{Key, WEIGHT},
};

use super::{leading_palette, tabs::color};
use crate::app::widgets::{
    color32,
    fields::{field, row},
    form::Form,
    segments,
};

/// The maximum number of colors that get a field for their weight. Further weights can be set only in the scene file.
const MAX_WEIGHT_FIELDS: usize = 16;

/// Draws the Look tab.
pub fn look(form: &mut Form) {
    form.control(keys::flow::STYLE);
    arrangement(form);
    form.heading("Ink and paper");
    form.control_if(leading_palette(form.scene) != keys::flow::INK, keys::flow::INK);
    ink(form);
    paper(form);
    form.heading("Strokes");
    strokes(form);
    if form.scene.flow.backdrop > 0.0 && !form.scene.export.transparent {
        form.heading("Backdrop");
        if leading_palette(form.scene) == keys::flow::INK {
            form.control_labeled(keys::color::PALETTE, "Back palette");
        }
        color(form);
    }
}

/// Draws the controls of the Motion tab that decide which paths the strokes take.
pub fn motion(form: &mut Form) {
    let flow = &form.scene.flow;
    if flow.follows_field() {
        form.control(keys::flow::FIELD);
        if flow.field == FieldKind::Angle {
            form.controls(&[keys::flow::TURNS, keys::flow::ROTATION, keys::flow::EVEN]);
        }
        form.controls(&[keys::flow::CELL, keys::flow::DIRECTIONS]);
    }
    if flow.style == Style::Trails {
        form.heading("Particles");
        particles(form);
    }
    form.heading("Steered by layers");
    guides(form);
}

/// Draws the controls that say how many marks there are, and how close they lie.
fn arrangement(form: &mut Form) {
    let flow = &form.scene.flow;
    match flow.style {
        Style::Trails => _ = form.control(keys::flow::PARTICLES),
        Style::Lines => {
            let closeness = if flow.packed { keys::flow::GAP } else { keys::flow::SPACING };
            form.controls(&[keys::flow::PACKED, closeness, keys::flow::LENGTH]);
        }
        Style::Contours => form.controls(&[keys::flow::LEVELS, keys::flow::BOLD]),
        Style::Ridges => form.controls(&[keys::flow::SPACING, keys::flow::RISE]),
    }
    if !flow.follows_field() {
        form.fitted_range(keys::color::RANGE);
    }
    form.control_if(flow.style != Style::Trails, keys::flow::MARGIN);
}

fn paper(form: &mut Form) {
    if !form.scene.export.transparent {
        form.controls(&[keys::flow::PAPER, keys::flow::BACKDROP]);
    }
    form.control(keys::export::TRANSPARENT);
}

fn particles(form: &mut Form) {
    let flow = &form.scene.flow;
    form.controls(&[keys::flow::EDGES, keys::flow::LIFETIME, keys::flow::FADE]);
    form.control_if(flow.fade == 0, keys::flow::STEPS);
    form.control_if(form.scene.has_trail_length(), keys::flow::LENGTH);
}

fn guides(form: &mut Form) {
    let flow = &form.scene.flow;
    let names = form.scene.names_for_flow();
    form.name_checklist(keys::flow::AVOID, &names);
    if !flow.avoid.is_empty() {
        form.controls(&[keys::flow::CLEARANCE, keys::flow::ROUNDING]);
        form.control_if(flow.follows_field(), keys::flow::BERTH);
    }
    if flow.follows_field() {
        form.name_list(keys::flow::FOLLOW, &names);
    }
    for key in [keys::flow::DENSITY, keys::flow::THICKNESS, keys::flow::INK_FROM] {
        form.name_list(key, &names);
    }
}

fn strokes(form: &mut Form) {
    let flow = &form.scene.flow;
    form.controls(&[keys::flow::WIDTH, keys::flow::VARIETY]);
    form.control_if(flow.has_many_widths(), keys::flow::THINNEST);
    form.control_if(flow.follows_field(), keys::flow::SHORTEST);
    form.controls(&[keys::flow::TAPER, keys::flow::ENDS, keys::flow::OUTLINE]);
    form.control_if(flow.outline > 0.0, keys::flow::OUTLINE_COLOR);
    form.control_if(flow.ink.stops().len() > 1 || flow.blocks > 0, keys::flow::BLOCKS);
}

fn ink(form: &mut Form) {
    let flow = &form.scene.flow;
    let is_trails = flow.style == Style::Trails;
    let has_image_colors = form.scene.inking_image().is_some();
    let has_several_colors = flow.ink.stops().len() > 1 && !has_image_colors;
    form.control_if(is_trails, keys::flow::ALPHA);
    if has_several_colors && flow.ink_from.is_empty() {
        form.control(keys::flow::INK_BY);
        if flow.ink_by == InkBy::Value && flow.follows_field() {
            form.fitted_range(keys::color::RANGE);
        }
    }
    if has_several_colors && (flow.ink.stops().len() <= MAX_WEIGHT_FIELDS || !flow.weights.is_empty()) {
        weights(form);
    }
    form.control_if(!is_trails && (has_image_colors || has_several_colors && !flow.is_weighted()), keys::flow::PENS);
}

/// Draws the choice between blended and weighted colors, and a field for the weight of each color.
fn weights(form: &mut Form) {
    const KEY: &Key = keys::flow::WEIGHTS;
    let flow = &form.scene.flow;
    let stops = flow.ink.stops();
    let is_weighted = flow.is_weighted();
    let (label, chosen) = row(form.ui, "Colors", |ui| segments(ui, &["Blended", "Weighted"], Some(is_weighted.into())));
    form.explain(KEY, label, form.scene.param(KEY).0.help);
    if let Some(chosen) = chosen.filter(|&chosen| chosen != usize::from(is_weighted)) {
        // Blended is option 0 and clears the weights. Weighted is option 1 and gives each color a weight of 1.
        form.set(KEY, vec![1.0; chosen * stops.len()]);
    }
    if !is_weighted {
        return;
    }
    let mut weights = flow.weights.clone();
    weights.resize(weights.len().max(stops.len().min(MAX_WEIGHT_FIELDS)), 1.0);
    let old_weights = weights.clone();
    form.ui.horizontal_wrapped(|ui| {
        for (number, (stop, weight)) in (1..=MAX_WEIGHT_FIELDS).zip(stops.iter().zip(&mut weights)) {
            let rect = field(ui, weight, WEIGHT, false, &format!("Weight {number}"), 48.0).rect;
            ui.painter().rect_filled(rect.with_min_y(rect.bottom() - 4.0), 1, color32(stop.color.0));
        }
    });
    if weights != old_weights {
        form.set(KEY, weights);
    }
}
