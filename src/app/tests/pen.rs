//! Tests of the pen, and of the recipes that direct the land.

use glam::dvec2;
use noisefield_engine::{
    model::{land::Routing, stack::Kind},
    sampling::Sampler,
    testing::assert_close,
};

use super::*;
use crate::app::layers::pen;

impl Window {
    /// Clicks at a `uv` of the picture, long enough after the last click to be no double click.
    fn click_picture(&mut self, [u, v]: [f32; 2]) {
        self.harness.run_steps(4);
        let picture = self.harness.get_by_label("The picture").rect();
        self.click_at(picture.lerp_inside(egui::vec2(u, v)));
    }

    fn add(&mut self, recipe: &str) {
        for label in ["Layers", "Add", recipe] {
            self.click(label);
        }
    }

    fn value_at(&self, layer: &str, [u, v]: [f64; 2]) -> f64 {
        let scene = self.scene();
        let point = scene.viewport().plane_from_uv(dvec2(u, v));
        Sampler::of_layer(&scene, layer).unwrap().at(point.x, point.y, 0.0)
    }
}

#[test]
fn the_pen_draws_a_line_closes_it_to_a_shape_and_moves_a_point() {
    let mut window = Window::showing("", "noise.octaves=1");
    window.add("Pen");
    for uv in [[0.3, 0.3], [0.7, 0.3], [0.5, 0.75]] {
        window.click_picture(uv);
    }
    assert!(window.value_at("curve", [0.7, 0.3]) > 0.99 && window.value_at("curve", [0.5, 0.45]) < 0.01);
    window.click_picture([0.3, 0.3]);
    assert!(window.value_at("curve", [0.5, 0.45]) > 0.99);

    let from = window.harness.get_by_label("Point 2").rect().center();
    window.drag(from, from + egui::vec2(60.0, 0.0));
    let curve = pen::curve_of(&window.scene().layers[0]).unwrap();
    assert!(curve.is_closed && curve.points.len() == 3 && curve.points[1].x > 730.0, "{curve:?}");

    window.click_picture([0.05, 0.9]);
    assert!(window.harness.query_by_label("Point 2").is_none());
    window.click_picture([0.3, 0.3]);
    assert!(window.harness.query_by_label("Point 2").is_some());
}

#[test]
fn a_point_lands_where_it_is_clicked_in_every_view() {
    for view in ["mode=terrain", "mode=terrain terrain.overhead=true", "mode=planet", "mode=flow flow.particles=50"] {
        let mut window = Window::showing("", &format!("noise.octaves=1 {view}"));
        window.add("Pen");
        window.click_picture([0.55, 0.6]);
        let clicked = window.harness.get_by_label("The picture").rect().lerp_inside(egui::vec2(0.55, 0.6));
        assert!(window.harness.get_by_label("Point 1").rect().center().distance(clicked) < 2.0, "{view}");
    }
}

#[test]
fn a_ridge_raises_the_land_and_a_river_lowers_it() {
    for (recipe, sign) in [("Ridge", 1.0), ("River", -1.0)] {
        let mut window = Window::showing("", "mode=terrain terrain.overhead=true noise.octaves=1");
        let before = [[0.5, 0.5], [0.5, 0.1]].map(|uv| window.value_at("height", uv));
        window.add(recipe);
        window.click_picture([0.3, 0.5]);
        window.click_picture([0.7, 0.5]);
        assert!(sign * (window.value_at("height", [0.5, 0.5]) - before[0]) > 0.05);
        assert_close(window.value_at("height", [0.5, 0.1]), before[1], 1e-9);
    }
}

#[test]
fn gullies_go_beneath_the_paint_and_a_first_erosion_winds() {
    let mut window = Window::showing("", "mode=terrain erosion.grid=33 layers.snow.kind=below layers.snow.blend=paint");
    window.drag_slider("Erosion", 0.5);
    assert_eq!(window.scene().erosion.routing, Routing::Winding);
    window.add("Gullies");
    assert_eq!(window.scene().layers[0].kind, Kind::Gullies);
    let before = window.picture();
    window.drag_slider("Gully depth", 0.9);
    assert!(window.picture() != before);
}
