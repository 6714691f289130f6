//! Short messages that float over the picture.

use egui::{Align2, Area, Color32, Context, Frame, Id, Label, Order, Rect, RichText, Sense, TextStyle, vec2};

use crate::error::Error;

const MOST: usize = 3;

struct Notice {
    text: String,
    is_error: bool,
    /// Set when it is first shown.
    expires: Option<f64>,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn say(&mut self, text: impl Into<String>) {
        self.add(text.into(), false);
    }

    pub fn say_any(&mut self, text: Option<&str>) {
        if let Some(text) = text {
            self.say(text);
        }
    }

    pub fn complain(&mut self, error: &Error) {
        self.add(error.to_string(), true);
    }

    fn add(&mut self, text: String, is_error: bool) {
        // Only errors are worth keeping beside newer news.
        self.0.retain(|notice| notice.is_error && notice.text != text);
        self.0.push(Notice { text, is_error, expires: None });
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    /// Above a dialog they lie at the top, where they hide none of its buttons.
    pub fn show(&mut self, ctx: &Context, over: Rect) {
        let now = ctx.time();
        self.0.retain(|notice| notice.expires.is_none_or(|expires| now < expires));
        if self.0.is_empty() {
            return;
        }
        let (pivot, place) = if ctx.memory(|memory| memory.top_modal_layer().is_some()) {
            (Align2::CENTER_TOP, over.center_top() - vec2(0.0, 24.0))
        } else {
            (Align2::CENTER_BOTTOM, over.center_bottom() - vec2(0.0, 24.0))
        };
        Area::new(Id::unique("notices")).order(Order::Tooltip).pivot(pivot).fixed_pos(place).show(ctx, |ui| {
            let font = TextStyle::Body.resolve(ui.style());
            let width_of = |notice: &Notice| {
                ui.painter().layout_no_wrap(notice.text.clone(), font.clone(), Color32::PLACEHOLDER).size().x
            };
            let widest = self.0.iter().map(width_of).fold(0.0, f32::max) + 28.0;
            ui.set_width(widest.min((over.width() - 48.0).clamp(200.0, 620.0)));
            ui.vertical_centered(|ui| {
                for notice in &mut self.0 {
                    let expires = notice.expires.get_or_insert(
                        now + if notice.is_error { 15.0 } else { 3.0 + notice.text.len() as f64 / 40.0 },
                    );
                    let color =
                        if notice.is_error { ui.visuals().error_fg_color } else { ui.visuals().strong_text_color() };
                    let label = Label::new(RichText::new(&notice.text).color(color)).sense(Sense::click());
                    if Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| ui.add(label)).inner.clicked() {
                        *expires = now;
                    }
                    ctx.request_repaint_after_secs((*expires - now) as f32 + 0.05);
                }
            });
        });
    }
}
