//! Icons, drawn as shapes so that they are sharp at any scale.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Mesh, Pos2, Rect, Response, Role, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    Step,
    Restart,
    Undo,
    Redo,
    Die,
    Grid,
    Close,
    Up,
    Down,
    Copy,
    Bin,
    Eye,
    ShutEye,
    Wave,
    Star,
    FullStar,
    Enlarge,
    More,
    Search,
    Diamond,
}

impl Icon {
    pub const BUTTON_WIDTH: f32 = 28.0;

    /// Shows the icon as a button. `name` is for screen readers.
    pub fn button(self, ui: &mut Ui, name: &str) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(Self::BUTTON_WIDTH, ui.spacing().interact_size.y), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
        let style = ui.style().interact(&response);
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, style.corner_radius, style.weak_bg_fill);
        }
        self.paint(ui.painter(), rect.center(), Stroke::new(1.5, style.fg_stroke.color));
        response
    }

    pub fn paint(self, painter: &egui::Painter, center: Pos2, stroke: Stroke) {
        // Redo is the mirror image of Undo.
        let at = |x: f32, y: f32| center + vec2(if matches!(self, Self::Redo) { -x } else { x }, y);
        let solid = |points: Vec<Pos2>| _ = painter.add(Shape::convex_polygon(points, stroke.color, Stroke::NONE));
        let bar = |x: f32, width: f32| {
            _ = painter.rect_filled(Rect::from_center_size(at(x, 0.0), vec2(width, 12.0)), 1, stroke.color);
        };
        let arc = |arc_center: Vec2, radius: f32, from: f32, to: f32| -> Vec<Pos2> {
            (0..=24)
                .map(|index| arc_center + radius * Vec2::angled(from + (to - from) * index as f32 / 24.0))
                .map(|point| at(point.x, point.y))
                .collect()
        };
        match self {
            Self::Play => solid(vec![at(-4.0, -6.5), at(7.0, 0.0), at(-4.0, 6.5)]),
            Self::Pause => {
                bar(-3.0, 3.5);
                bar(3.0, 3.5);
            }
            Self::Step => {
                solid(vec![at(-6.0, -6.0), at(3.0, 0.0), at(-6.0, 6.0)]);
                bar(4.5, 2.5);
            }
            Self::Restart => {
                solid(vec![at(6.0, -6.0), at(6.0, 6.0), at(-3.0, 0.0)]);
                bar(-4.5, 2.5);
            }
            Self::Undo | Self::Redo => {
                painter.line(
                    [vec![at(-6.0, -3.0)], arc(vec2(2.0, 1.5), 4.5, -PI / 2.0, PI / 2.0), vec![at(-2.0, 6.0)]].concat(),
                    stroke,
                );
                painter.line(vec![at(-3.0, -6.5), at(-6.5, -3.0), at(-3.0, 0.5)], stroke);
            }
            Self::Die => {
                painter.rect_stroke(Rect::from_center_size(center, Vec2::splat(15.0)), 3, stroke, StrokeKind::Middle);
                for [x, y] in [[-3.5, -3.5], [3.5, -3.5], [0.0, 0.0], [-3.5, 3.5], [3.5, 3.5]] {
                    painter.circle_filled(at(x, y), 1.3, stroke.color);
                }
            }
            Self::More => {
                for x in [-5.0, 0.0, 5.0] {
                    painter.circle_filled(at(x, 0.0), 1.5, stroke.color);
                }
            }
            Self::Grid => {
                for [x, y] in [[-4.2, -4.2], [4.2, -4.2], [-4.2, 4.2], [4.2, 4.2]] {
                    painter.rect_stroke(
                        Rect::from_center_size(at(x, y), Vec2::splat(7.0)),
                        1,
                        stroke,
                        StrokeKind::Inside,
                    );
                }
            }
            Self::Search => {
                painter.circle_stroke(at(-1.5, -1.5), 5.0, stroke);
                painter.line_segment([at(2.0, 2.0), at(6.5, 6.5)], stroke);
            }
            Self::Diamond => {
                painter.add(Shape::closed_line(vec![at(0.0, -5.5), at(5.5, 0.0), at(0.0, 5.5), at(-5.5, 0.0)], stroke));
            }
            Self::Up | Self::Down => {
                let sign = if matches!(self, Self::Up) { 1.0 } else { -1.0 };
                painter.line(vec![at(-5.0, 2.5 * sign), at(0.0, -2.5 * sign), at(5.0, 2.5 * sign)], stroke);
            }
            Self::Copy => {
                painter.rect_stroke(Rect::from_min_max(at(-3.0, -3.0), at(6.0, 6.0)), 2, stroke, StrokeKind::Middle);
                painter.line(vec![at(-6.0, 3.0), at(-6.0, -6.0), at(3.0, -6.0)], stroke);
            }
            Self::Bin => {
                painter.line(vec![at(-4.5, -4.0), at(-3.5, 6.5), at(3.5, 6.5), at(4.5, -4.0)], stroke);
                painter.line_segment([at(-6.5, -4.0), at(6.5, -4.0)], stroke);
                painter.line_segment([at(-2.0, -6.5), at(2.0, -6.5)], stroke);
            }
            Self::Eye => {
                painter.line(
                    [arc(vec2(0.0, -4.0), 8.5, 0.5, PI - 0.5), arc(vec2(0.0, 4.0), 8.5, PI + 0.5, TAU - 0.5)].concat(),
                    stroke,
                );
                painter.circle_filled(center, 2.0, stroke.color);
            }
            Self::ShutEye => _ = painter.line(arc(vec2(0.0, -5.0), 8.5, 0.5, PI - 0.5), stroke),
            Self::Wave => {
                let point = |index: i8| at(f32::from(index) / 2.0, 3.5 * (f32::from(index) / 10.0 * PI).sin());
                painter.line((-10..=10).map(point).collect(), stroke);
            }
            Self::Star | Self::FullStar => paint_star(painter, center, stroke.color, matches!(self, Self::FullStar)),
            Self::Enlarge => {
                for sign in [-1.0, 1.0] {
                    painter
                        .line(vec![at(6.0 * sign, -sign), at(6.0 * sign, -6.0 * sign), at(sign, -6.0 * sign)], stroke);
                }
            }
            Self::Close => {
                for y in [-5.0, 5.0] {
                    painter.line_segment([at(-5.0, y), at(5.0, -y)], stroke);
                }
            }
        }
    }
}

fn paint_star(painter: &egui::Painter, center: Pos2, color: Color32, is_filled: bool) {
    let corner = |index: u8| {
        let radius = if index.is_multiple_of(2) { 7.5 } else { 3.4 };
        center + Vec2::angled(f32::from(index) / 10.0 * TAU - PI / 2.0) * radius
    };
    if is_filled {
        let mut fan = Mesh::default();
        for index in 0..10 {
            fan.colored_vertex(corner(index), color);
        }
        fan.colored_vertex(center, color);
        for index in 0..10 {
            fan.add_triangle(10, index, (index + 1) % 10);
        }
        painter.add(fan);
    }
    painter.add(Shape::closed_line((0..10).map(corner).collect(), Stroke::new(1.2, color)));
}
