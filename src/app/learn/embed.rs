//! A picture and its sliders alone, within another's page. It remembers nothing.

use egui::{Align2, Area, CentralPanel, Context, Frame, Id, Panel, ScrollArea, Ui};

use super::player::Player;
use crate::{
    app::{action::Action, live_view::LiveView, notices::Notices, screen, theme, viewer::Viewer, widgets::form::Form},
    deck::Slide,
    error::Result,
    jobs::{Helpers, Jobs},
    param::Value,
};

const SLIDER_HEIGHT: f32 = 56.0;

pub struct Embed {
    pub player: Result<Player>,
    jobs: Jobs,
    notices: Notices,
}

/// Wide enough for a finger.
fn large_control(form: &mut Form, keys: &[String], place: usize) {
    match form.scene.param(&keys[place]).1 {
        Value::Number(_) => form.large_slider(&keys[place], true, |_| {}),
        _ => _ = form.control(&keys[place]),
    }
}

impl Embed {
    pub fn new(ctx: &Context, slide: Result<Slide>) -> Self {
        theme::install(ctx);
        let woken = ctx.clone();
        Self {
            player: slide.map(|slide| Player::new(&slide, Viewer::new(LiveView::start(ctx), false))),
            jobs: Jobs::new(Helpers::new(&std::sync::Arc::default(), move || woken.request_repaint())),
            notices: Notices::default(),
        }
    }
}

impl eframe::App for Embed {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let visuals = ui.visuals().clone();
        let player = match &mut self.player {
            Ok(player) => player,
            Err(error) => {
                CentralPanel::default().show(ui, |ui| ui.centered_and_justified(|ui| ui.label(error.to_string())));
                return;
            }
        };
        let count = player.slide.controls.len();
        if count > 0 {
            let panel = if screen::is_narrow(ui.ctx()) {
                Panel::bottom("below")
                    .exact_size((SLIDER_HEIGHT * count as f32 + 20.0).min(0.5 * ui.available_height()))
            } else {
                Panel::right("beside").exact_size(260.0)
            };
            let controls = |ui: &mut Ui| ScrollArea::vertical().show(ui, |ui| player.form(ui, large_control)).inner;
            for action in panel.resizable(false).frame(theme::panel(&visuals, 14, 10)).show(ui, controls).inner {
                if let Action::Complain(error) = action {
                    self.notices.complain(&error);
                }
            }
        }
        let corner = ui.available_rect_before_wrap().shrink(8.0).right_top();
        player.figure(ui, Frame::new().fill(theme::surround_fill(&visuals)), &self.jobs);
        if player.document.moves() {
            Area::new(Id::unique("play")).pivot(Align2::RIGHT_TOP).fixed_pos(corner).show(ui.ctx(), |ui| {
                theme::panel(&visuals, 2, 3).corner_radius(theme::RADIUS).show(ui, |ui| player.play_button(ui));
            });
        }
        player.viewer.take_failure().or_else(|| self.jobs.take_failure()).inspect(|error| self.notices.complain(error));
        self.notices.show(ui.ctx(), ui.ctx().content_rect());
        self.jobs.end_frame();
    }
}
