//! One cell's values as a surface, which the hand can turn.

use egui::{Align2, Color32, Mesh, Pos2, Rect, Stroke, vec2};
use glam::{DVec2, DVec3, dvec2, dvec3};

use super::figure::Figure;
use crate::{
    app::widgets::{color32, marks},
    color::Palette,
    noise::plain::CELL_SIDES,
};

const QUADS: usize = 20;
/// How much the cell's depth is foreshortened.
const TILT: f64 = 0.5;
/// The width and the height that it needs, in cells.
const EXTENT: DVec2 = dvec2(1.55, 1.3);

/// `turn` is in radians, `height` in cells, and `shade` a place in the palette. The `probe` gets a dot, and the corners their `names`.
pub fn draw(
    figure: &Figure,
    room: Rect,
    turn: &mut f64,
    height: impl Fn(DVec2) -> f64,
    shade: impl Fn(DVec2) -> f64,
    probe: DVec2,
    names: [&str; 4],
) {
    *turn -= f64::from(figure.surface(room, "The surface").drag_delta().x) / 100.0;
    let heading = DVec2::from_angle(*turn);
    let scale = (dvec2(room.width().into(), room.height().into()) / EXTENT).min_element();
    let at = |place: DVec2, height: f64| -> Pos2 {
        let turned = heading.rotate(place - 0.5);
        room.center() + marks::on_screen(dvec2(turned.x, turned.y * TILT - height + 0.08) * scale)
    };
    let painter = figure.painter();
    let corners =
        [0, 1, 3, 2].map(|corner| (dvec2(CELL_SIDES[corner][0].into(), CELL_SIDES[corner][1].into()), names[corner]));
    let level = Stroke::new(1.0, figure.ui.visuals().weak_text_color());
    painter.add(egui::Shape::closed_line(corners.map(|(place, _)| at(place, 0.0)).into(), level));

    // From the back to the front, so that nearer quads hide farther ones.
    let palette = Palette::builtin("cividis");
    let side = 1.0 / QUADS as f64;
    let mut quads: Vec<_> =
        (0..QUADS * QUADS).map(|quad| dvec2((quad % QUADS) as f64, (quad / QUADS) as f64) * side).collect();
    quads.sort_by(|a, b| heading.rotate(*a).y.total_cmp(&heading.rotate(*b).y));
    for first in quads {
        let places = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| first + corner * side);
        let [a, b, c, d] = places.map(|place| place.extend(height(place)));
        let light = (c - a).cross(d - b).normalize().dot(dvec3(-0.5, 0.2, 1.0).normalize_or(DVec3::Z));
        let color = color32(palette.color_at(shade(first + side / 2.0)))
            .lerp_to_gamma(Color32::BLACK, (0.5 * (1.0 - light)) as f32);
        let outline = [a, b, c, d].map(|corner| at(corner.truncate(), corner.z));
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
    for (place, name) in corners {
        let top = at(place, height(place));
        painter.line_segment([at(place, 0.0), top], level);
        let outward = if place.x == 0.0 { -1.0 } else { 1.0 };
        figure.text(top + vec2(outward * 12.0 * figure.scale, 0.0), Align2::CENTER_CENTER, name);
    }
    marks::handle(painter, at(probe, height(probe)));
}
