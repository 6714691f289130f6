//! A small app that shows only a picture and its sliders, inside another web page. It stores nothing.

use egui::{Align2, Area, CentralPanel, Context, Frame, Id, Panel, ScrollArea, Ui};
use noisefield_engine::{
    base::error::Result,
    deck::Slide,
    values::param::{Key, Value},
    work::jobs::{Jobs, Workers},
};

use super::player::Player;
use crate::app::{
    actions::action::Action,
    canvas::{live_view::LiveView, notices::Notices, viewer::Viewer},
    widgets::{
        form::Form,
        touch::{self, Swipe},
    },
    window::{screen, theme},
};

const ROW_HEIGHT: f32 = 36.0;

/// The app that runs in place of the studio when the address is that of an embed.
pub struct Embed {
    /// The player of the link's slide, or the error that is shown in its place.
    pub player: Result<Player>,
    jobs: Jobs,
    notices: Notices,
}

/// Shows the control for `keys[index]`, in a row that is tall enough for a finger.
fn large_control(form: &mut Form, keys: &[String], index: usize) {
    let Some(key) = Key::find(form.scene, &keys[index]) else { return };
    form.ui.spacing_mut().interact_size.y = ROW_HEIGHT - form.ui.spacing().item_spacing.y;
    match form.scene.param(&key).1 {
        Value::Number(_) => form.main_slider(&key, true),
        _ => _ = form.control(&key),
    }
}

impl Embed {
    pub fn new(ctx: &Context, slide: Result<Slide>) -> Self {
        theme::install(ctx);
        let ctx_to_wake = ctx.clone();
        Self {
            player: slide.map(|slide| Player::new(&slide, Viewer::new(LiveView::start(ctx), false))),
            jobs: Jobs::new(Workers::new(&std::sync::Arc::default(), move || ctx_to_wake.request_repaint())),
            notices: Notices::default(),
        }
    }
}

impl eframe::App for Embed {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        // A vertical swipe scrolls the page around the embed, and must not drag anything in it.
        if touch::swipe(ui.ctx()) == Some(Swipe::Vertical) && ui.input(egui::InputState::any_touches) {
            ui.ctx().stop_dragging();
        }
        let visuals = ui.visuals().clone();
        let player = match &mut self.player {
            Ok(player) => player,
            Err(error) => {
                CentralPanel::default().show(ui, |ui| ui.centered_and_justified(|ui| ui.label(error.sentence())));
                return;
            }
        };
        let count = player.slide.controls.len();
        if count > 0 {
            let panel = if screen::is_narrow(ui.ctx()) {
                Panel::bottom("below").exact_size((ROW_HEIGHT * count as f32 + 20.0).min(0.5 * ui.available_height()))
            } else {
                Panel::right("beside").exact_size(310.0)
            };
            let controls = |ui: &mut Ui| ScrollArea::vertical().show(ui, |ui| player.form(ui, large_control)).inner;
            for action in panel.resizable(false).frame(theme::panel(&visuals, 14, 10)).show(ui, controls).inner {
                if let Action::ShowError(error) = action {
                    self.notices.add_error(&error);
                }
            }
        }
        let corner = ui.available_rect_before_wrap().shrink(8.0).right_top();
        player.figure(ui, Frame::new().fill(theme::surround_fill(&visuals)), false, &self.jobs);
        if player.document.moves() {
            Area::new(Id::unique("play")).pivot(Align2::RIGHT_TOP).fixed_pos(corner).show(ui.ctx(), |ui| {
                theme::panel(&visuals, 2, 3).corner_radius(theme::RADIUS).show(ui, |ui| player.play_button(ui));
            });
        }
        if let Some(error) = player.viewer.take_failure().or_else(|| self.jobs.take_failure()) {
            self.notices.add_error(&error);
        }
        self.notices.show(ui.ctx(), ui.ctx().content_rect());
        self.jobs.end_frame();
    }
}
