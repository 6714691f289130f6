//! A flow's sections. A control that would do nothing is left out.

use crate::{
    app::widgets::{
        color32,
        fields::{field, row},
        form::Form,
        segments,
    },
    flow::{FieldKind, InkBy, Style},
    param::WEIGHT,
};

/// More colors than this get their weights in the scene file.
const MOST_WEIGHTED: usize = 16;

pub fn sections(form: &mut Form) {
    form.section("Field", paths);
    if form.scene.flow.style == Style::Trails {
        form.section("Particles", particles);
    }
    form.section("Guides", guides);
    form.section("Strokes", strokes);
    form.section("Ink", ink);
}

fn paths(form: &mut Form) {
    let flow = &form.scene.flow;
    form.control("flow.style");
    if flow.follows_field() {
        form.control("flow.field");
        if flow.field == FieldKind::Angle {
            form.controls(&["flow.turns", "flow.rotation", "flow.even"]);
        }
        form.controls(&["flow.cell", "flow.directions"]);
    } else {
        form.fitted_range("color.range");
    }
    match flow.style {
        Style::Trails => return,
        Style::Lines => {
            form.controls(&["flow.packed", if flow.packed { "flow.gap" } else { "flow.spacing" }, "flow.length"]);
        }
        Style::Contours => form.controls(&["flow.levels", "flow.bold"]),
        Style::Ridges => form.controls(&["flow.spacing", "flow.rise"]),
    }
    form.control("flow.margin");
}

fn particles(form: &mut Form) {
    let flow = &form.scene.flow;
    form.controls(&["flow.particles", "flow.edges", "flow.lifetime", "flow.fade"]);
    form.control_if(flow.fade == 0, "flow.steps");
    form.control_if(form.scene.has_trail_length(), "flow.length");
}

fn guides(form: &mut Form) {
    let flow = &form.scene.flow;
    let names = form.scene.names_for_flow();
    form.name_list("flow.avoid", &names);
    if !flow.avoid.is_empty() {
        form.control("flow.clearance");
        form.control_if(flow.follows_field(), "flow.berth");
    }
    for (key, _) in &flow.layer_names()[1..] {
        if *key != "flow.follow" || flow.follows_field() {
            form.name_list(key, &names);
        }
    }
}

fn strokes(form: &mut Form) {
    let flow = &form.scene.flow;
    form.controls(&["flow.width", "flow.variety"]);
    form.control_if(flow.has_many_widths(), "flow.thinnest");
    form.control_if(flow.follows_field(), "flow.shortest");
    form.controls(&["flow.taper", "flow.ends", "flow.outline"]);
    form.control_if(flow.outline > 0.0, "flow.outline_color");
    form.control_if(flow.ink.stops().len() > 1 || flow.blocks > 0, "flow.blocks");
}

fn ink(form: &mut Form) {
    let flow = &form.scene.flow;
    let is_trails = flow.style == Style::Trails;
    let has_own_colors = form.scene.inking_image().is_some();
    let has_choice = flow.ink.stops().len() > 1 && !has_own_colors;
    form.control_if(is_trails, "flow.alpha");
    form.control("flow.ink");
    if has_choice && flow.ink_from.is_empty() {
        form.control("flow.ink_by");
        if flow.ink_by == InkBy::Value && flow.follows_field() {
            form.fitted_range("color.range");
        }
    }
    if has_choice && (flow.ink.stops().len() <= MOST_WEIGHTED || !flow.weights.is_empty()) {
        weights(form);
    }
    form.control_if(!is_trails && (has_own_colors || has_choice && !flow.is_weighted()), "flow.pens");
}

fn weights(form: &mut Form) {
    const KEY: &str = "flow.weights";
    let flow = &form.scene.flow;
    let stops = flow.ink.stops();
    let is_weighted = flow.is_weighted();
    let (label, chosen) = row(form.ui, "Colors", |ui| segments(ui, &["Blended", "Weighted"], Some(is_weighted.into())));
    label.on_hover_text(form.scene.param(KEY).0.help);
    if let Some(chosen) = chosen.filter(|&chosen| chosen != usize::from(is_weighted)) {
        form.set(KEY, vec![1.0; chosen * stops.len()]);
    }
    if !is_weighted {
        return;
    }
    let mut weights = flow.weights.clone();
    weights.resize(weights.len().max(stops.len().min(MOST_WEIGHTED)), 1.0);
    let before = weights.clone();
    form.ui.horizontal_wrapped(|ui| {
        for (number, (stop, weight)) in (1..=MOST_WEIGHTED).zip(stops.iter().zip(&mut weights)) {
            let rect = field(ui, weight, WEIGHT, false, &format!("Weight {number}"), 48.0).rect;
            ui.painter().rect_filled(rect.with_min_y(rect.bottom() - 4.0), 1, color32(stop.color.0));
        }
    });
    if weights != before {
        form.set(KEY, weights);
    }
}
