//! A color button that opens a small picker, where the user drags hue, saturation and brightness, or types hex digits.

use egui::{
    Button, Color32, Mesh, Popup, PopupCloseBehavior, Response, Role, Sense, Stroke, TextEdit, Ui, WidgetInfo,
    ecolor::{hsv_from_rgb, rgb_from_hsv},
    vec2,
};
use noisefield_engine::values::color::Rgb;

use super::marks;

const WIDTH: f32 = 200.0;

/// The state of an open picker. It holds what the color alone would lose: the hue of a gray, and half-typed digits.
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

/// Shows a button in the given color, which opens the picker. `name` is for screen readers.
pub fn swatch(ui: &mut Ui, name: &str, color: &mut Rgb) -> Response {
    let button = Button::new("").fill(color32(*color)).stroke(Stroke::new(1.0, ui.visuals().weak_text_color()));
    let response = ui.add(button.min_size(vec2(36.0, ui.spacing().interact_size.y))).accessible_name(name);
    let popup = Popup::from_toggle_button_response(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.gap(4.0).show(|ui| {
        let remembered = ui.data(|data| data.get_temp::<Picker>(response.id)).filter(|picker| picker.color == *color);
        let mut picker = remembered.unwrap_or_else(|| Picker::new(*color));
        picker.show(ui);
        *color = picker.color;
        ui.data_mut(|data| data.insert_temp(response.id, picker));
    });
    response
}

impl Picker {
    fn new(color: Rgb) -> Self {
        Self { color, hsv: hsv_from_rgb(color.levels().map(|level| level / 255.0)).into(), typed: color.to_string() }
    }

    fn show(&mut self, ui: &mut Ui) {
        let [hue, saturation, brightness] = self.hsv;
        let from_shade_pad = color_pad(ui, "Shade", 110.0, [saturation, 1.0 - brightness], |[x, y]| [hue, x, 1.0 - y]);
        let from_hue_pad = color_pad(ui, "Hue", 16.0, [hue, 0.5], |[x, _]| [x, 1.0, 1.0])
            .map(|[hue, ..]| [hue, saturation, brightness]);
        if let Some(hsv) = from_shade_pad.or(from_hue_pad) {
            *self = Self { hsv, ..Self::new(from_hsv(hsv)) };
        }
        let field = TextEdit::singleline(&mut self.typed).font(egui::TextStyle::Monospace).margin(5);
        if ui.add_sized([WIDTH, ui.spacing().interact_size.y], field).accessible_name("Hex color").changed()
            && let Some(color) = Rgb::from_hex(self.typed.trim())
        {
            *self = Self { typed: self.typed.clone(), ..Self::new(color) };
        }
    }
}

/// Shows a rectangle of colors with a dot at the `uv` given by `dot`. While the user presses it, returns the hue,
/// saturation and brightness under the pointer.
fn color_pad(
    ui: &mut Ui,
    name: &str,
    height: f32,
    dot: [f32; 2],
    hsv_at: impl Fn([f32; 2]) -> [f32; 3],
) -> Option<[f32; 3]> {
    // The count is a multiple of 6, so that the primary and secondary hues fall on vertices.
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
