//! Shows short messages that float over the picture.

use egui::{Align2, Area, Color32, Context, Frame, Id, Label, Order, Rect, RichText, Sense, TextStyle};
use noisefield_engine::base::error::Error;

const MAX_NOTICES: usize = 3;

struct Notice {
    text: String,
    is_error: bool,
    /// The time in seconds at which the notice disappears. It is `None` until the notice is first shown.
    expires: Option<f64>,
}

/// The messages that are on the screen, oldest first.
#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn add_info(&mut self, text: impl Into<String>) {
        self.add(text.into(), false);
    }

    pub fn add_optional_info(&mut self, text: Option<impl Into<String>>) {
        if let Some(text) = text {
            self.add_info(text);
        }
    }

    pub fn add_error(&mut self, error: &Error) {
        self.add(error.sentence(), true);
    }

    fn add(&mut self, text: String, is_error: bool) {
        // A new notice replaces the older ones. Only errors with a different text stay.
        self.0.retain(|notice| notice.is_error && notice.text != text);
        self.0.push(Notice { text, is_error, expires: None });
        self.0.drain(..self.0.len().saturating_sub(MAX_NOTICES));
    }

    /// Shows the notices at the bottom of the picture's `area`, where they cover no control. While a dialog is open,
    /// they lie at the top of the window.
    pub fn show(&mut self, ctx: &Context, area: Rect) {
        let now = ctx.time();
        self.0.retain(|notice| notice.expires.is_none_or(|expires| now < expires));
        if self.0.is_empty() {
            return;
        }
        let has_dialog = ctx.memory(|memory| memory.top_modal_layer().is_some());
        let area = if has_dialog { ctx.content_rect() } else { area };
        let pivot = if has_dialog { Align2::CENTER_TOP } else { Align2::CENTER_BOTTOM };
        let position = pivot.pos_in_rect(&area.shrink(if has_dialog { 4.0 } else { 20.0 }));
        Area::new(Id::unique("notices")).order(Order::Tooltip).pivot(pivot).fixed_pos(position).show(ctx, |ui| {
            let font = TextStyle::Body.resolve(ui.style());
            let width_of = |notice: &Notice| {
                ui.painter().layout_no_wrap(notice.text.clone(), font.clone(), Color32::PLACEHOLDER).size().x
            };
            let widest = self.0.iter().map(width_of).fold(0.0, f32::max) + 28.0;
            ui.set_width(widest.min((area.width() - 24.0).clamp(200.0, 620.0)));
            ui.vertical_centered(|ui| {
                for notice in &mut self.0 {
                    let lifetime = if notice.is_error { 15.0 } else { 3.0 + notice.text.len() as f64 / 40.0 };
                    let expires = notice.expires.get_or_insert(now + lifetime);
                    let color =
                        if notice.is_error { ui.visuals().error_fg_color } else { ui.visuals().strong_text_color() };
                    let label = Label::new(RichText::new(&notice.text).color(color)).sense(Sense::click());
                    let response = Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| ui.add(label)).inner;
                    if response.clicked() {
                        *expires = now;
                    }
                    ctx.request_repaint_after_secs((*expires - now) as f32 + 0.05);
                }
            });
        });
    }
}
