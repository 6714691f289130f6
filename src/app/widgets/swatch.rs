//! A color that opens a small picker: hue, saturation and brightness by hand, or hex digits typed.

use egui::{
    Button, Color32, Mesh, Popup, PopupCloseBehavior, Response, Role, Sense, Stroke, TextEdit, Ui, WidgetInfo,
    ecolor::{hsv_from_rgb, rgb_from_hsv},
    vec2,
};

use super::marks;
use crate::color::Rgb;

const WIDTH: f32 = 200.0;

/// What the color alone would forget: the hue of a gray, and digits that are half typed.
#[derive(Clone)]
struct Picker {
    color: Rgb,
    hsv: [f32; 3],
    typed: String,
}

pub fn color32(Rgb([r, g, b]): Rgb) -> Color32 {
    Color32::from_rgb(r, g, b)
}

fn from_hsv(hsv: [f32; 3]) -> Rgb {
    Rgb(rgb_from_hsv(hsv.into()).map(|level| (255.0 * level).round() as u8))
}

pub fn swatch(ui: &mut Ui, name: &str, color: &mut Rgb) -> Response {
    let button = Button::new("").fill(color32(*color)).stroke(Stroke::new(1.0, ui.visuals().weak_text_color()));
    let response = ui.add(button.min_size(vec2(36.0, ui.spacing().interact_size.y))).accessible_name(name);
    let popup = Popup::from_toggle_button_response(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.gap(4.0).show(|ui| {
        let kept = ui.data(|data| data.get_temp::<Picker>(response.id)).filter(|picker| picker.color == *color);
        let mut picker = kept.unwrap_or_else(|| Picker::at(*color));
        picker.show(ui);
        *color = picker.color;
        ui.data_mut(|data| data.insert_temp(response.id, picker));
    });
    response
}

impl Picker {
    fn at(color: Rgb) -> Self {
        Self { color, hsv: hsv_from_rgb(color.levels().map(|level| level / 255.0)).into(), typed: color.to_string() }
    }

    fn show(&mut self, ui: &mut Ui) {
        let [hue, saturation, brightness] = self.hsv;
        let shade = pad(ui, "Shade", 110.0, [saturation, 1.0 - brightness], |[x, y]| [hue, x, 1.0 - y]);
        let tint =
            pad(ui, "Hue", 16.0, [hue, 0.5], |[x, _]| [x, 1.0, 1.0]).map(|[hue, ..]| [hue, saturation, brightness]);
        if let Some(hsv) = shade.or(tint) {
            *self = Self { hsv, ..Self::at(from_hsv(hsv)) };
        }
        let field = TextEdit::singleline(&mut self.typed).font(egui::TextStyle::Monospace).margin(5);
        if ui.add_sized([WIDTH, ui.spacing().interact_size.y], field).accessible_name("Hex color").changed()
            && let Some(color) = Rgb::from_hex(self.typed.trim())
        {
            *self = Self { typed: self.typed.clone(), ..Self::at(color) };
        }
    }
}

/// A field of colors with a dot on it. Gives the hue, saturation and brightness under the hand.
fn pad(ui: &mut Ui, name: &str, height: f32, dot: [f32; 2], hsv_at: impl Fn([f32; 2]) -> [f32; 3]) -> Option<[f32; 3]> {
    // A multiple of 6, so that the corners of the hue circle fall on vertices.
    const CELLS: u32 = 12;
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, height), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
    let mut mesh = Mesh::default();
    for vertex in 0..(CELLS + 1).pow(2) {
        let column = vertex % (CELLS + 1);
        let row = vertex / (CELLS + 1);
        let uv = [column, row].map(|index| index as f32 / CELLS as f32);
        mesh.colored_vertex(rect.lerp_inside(uv), color32(from_hsv(hsv_at(uv))));
        if column > 0 && row > 0 {
            let above = vertex - (CELLS + 1);
            mesh.add_triangle(above - 1, above, vertex);
            mesh.add_triangle(above - 1, vertex - 1, vertex);
        }
    }
    ui.painter().add(mesh);
    marks::dot(ui.painter(), rect.lerp_inside(dot), 4.5);
    let pointer = rect.clamp(response.interact_pointer_pos()?);
    Some(hsv_at(((pointer - rect.min) / rect.size()).into()))
}
