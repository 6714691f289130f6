//! Draws the values of one lattice cell as a 3D surface, which the user can rotate by dragging.

use egui::{Align2, Color32, Mesh, Pos2, Rect, Stroke, vec2};
use glam::{DVec2, DVec3, dvec2, dvec3};
use noisefield_engine::{model::noise::plain::CELL_SIDES, values::color::Palette};

use super::figure::Figure;
use crate::app::widgets::{color32, marks};

const QUADS_PER_SIDE: usize = 20;
/// The factor by which the cell's depth is foreshortened.
const TILT: f64 = 0.5;
/// The width and height that the drawing needs, in cells.
const EXTENT: DVec2 = dvec2(1.55, 1.3);

/// Draws the surface in `rect`, and updates its `rotation`, in radians, when it is dragged.
///
/// For a position in the cell, `height` gives the height in cells, and `shade` gives a position in the palette.
/// The `probe` is marked with a dot, and the corners are labeled with their `names`.
pub fn draw(
    figure: &Figure,
    rect: Rect,
    rotation: &mut f64,
    height: impl Fn(DVec2) -> f64,
    shade: impl Fn(DVec2) -> f64,
    probe: DVec2,
    names: [&str; 4],
) {
    *rotation -= f64::from(figure.drag_area(rect, "The surface").drag_delta().x) / 100.0;
    let heading = DVec2::from_angle(*rotation);
    let scale = (dvec2(rect.width().into(), rect.height().into()) / EXTENT).min_element();
    let project = |position: DVec2, height: f64| -> Pos2 {
        let turned = heading.rotate(position - 0.5);
        rect.center() + marks::on_screen(dvec2(turned.x, turned.y * TILT - height + 0.08) * scale)
    };
    let painter = figure.painter();
    let corners =
        [0, 1, 3, 2].map(|corner| (dvec2(CELL_SIDES[corner][0].into(), CELL_SIDES[corner][1].into()), names[corner]));
    let base_stroke = Stroke::new(1.0, figure.ui.visuals().weak_text_color());
    painter.add(egui::Shape::closed_line(corners.map(|(position, _)| project(position, 0.0)).into(), base_stroke));

    // The quads are drawn from back to front, so that nearer ones hide farther ones.
    let palette = Palette::builtin("cividis");
    let side = 1.0 / QUADS_PER_SIDE as f64;
    let mut quads: Vec<_> = (0..QUADS_PER_SIDE * QUADS_PER_SIDE)
        .map(|quad| dvec2((quad % QUADS_PER_SIDE) as f64, (quad / QUADS_PER_SIDE) as f64) * side)
        .collect();
    quads.sort_by(|a, b| heading.rotate(*a).y.total_cmp(&heading.rotate(*b).y));
    for origin in quads {
        let positions = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| origin + corner * side);
        let [a, b, c, d] = positions.map(|position| position.extend(height(position)));
        let light = (c - a).cross(d - b).normalize().dot(dvec3(-0.5, 0.2, 1.0).normalize_or(DVec3::Z));
        let color = color32(palette.color_at(shade(origin + side / 2.0)))
            .lerp_to_gamma(Color32::BLACK, (0.5 * (1.0 - light)) as f32);
        let outline = [a, b, c, d].map(|corner| project(corner.truncate(), corner.z));
        let mut quad = Mesh::default();
        for corner in outline {
            quad.colored_vertex(corner, color);
        }
        quad.add_triangle(0, 1, 2);
        quad.add_triangle(0, 2, 3);
        painter.add(quad);
        for edge in [[0, 1], [1, 2], [2, 3], [3, 0]] {
            painter.line_segment(
                edge.map(|corner| outline[corner]),
                Stroke::new(0.7, color.lerp_to_gamma(Color32::WHITE, 0.3)),
            );
        }
    }
    for (position, name) in corners {
        let top = project(position, height(position));
        painter.line_segment([project(position, 0.0), top], base_stroke);
        let outward = if position.x == 0.0 { -1.0 } else { 1.0 };
        figure.text(top + vec2(outward * 12.0 * figure.scale, 0.0), Align2::CENTER_CENTER, name);
    }
    marks::handle(painter, project(probe, height(probe)));
}
