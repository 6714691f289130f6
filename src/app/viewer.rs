//! A document's picture with its tools, beside or beneath the one that is pinned. The studio has one, and so do slides.

use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Role, Sense, Stroke, Ui, UiBuilder, WidgetInfo, pos2, vec2};

use super::{
    action::{Action, ComparisonEdit},
    document::Document,
    inspect::Inspector,
    live_view::{LiveView, Placement, ViewOptions},
    widgets::marks,
};
use crate::{error::Error, jobs::Jobs};

const GAP: f32 = 10.0;

pub struct Viewer {
    pub live: LiveView,
    pub pinned: Option<LiveView>,
    pub inspector: Inspector,
}

pub struct Placements {
    pub own: Placement,
    pub pinned: Option<Placement>,
}

/// Side by side, unless one above the other is much larger.
fn halves(room: Rect, tallness: f32) -> [Rect; 2] {
    let beside = ((room.width() - GAP) / 2.0).min(room.height() / tallness);
    let stacked = room.width().min((room.height() - GAP) / 2.0 / tallness);
    let (width, away) = if stacked > 1.15 * beside {
        (stacked, vec2(0.0, stacked * tallness + GAP))
    } else {
        (beside, vec2(beside + GAP, 0.0))
    };
    [-0.5, 0.5].map(|side| Rect::from_center_size(room.center() + side * away, vec2(width, width * tallness)))
}

impl Viewer {
    pub fn new(live: LiveView, shows_plots: bool) -> Self {
        Self { live, pinned: None, inspector: Inspector::new(shows_plots) }
    }

    pub fn take_failure(&mut self) -> Option<Error> {
        self.live.take_failure().or_else(|| self.pinned.as_mut()?.take_failure())
    }

    fn options(&self, document: &Document) -> [ViewOptions; 2] {
        let own = self.inspector.view_options(&document.scene);
        [ViewOptions { solo: None, ..own }, own]
    }

    /// Finds the pictures' places, and what the clock and the hand do to the document.
    pub fn interact(&mut self, ui: &mut Ui, document: &Document, is_playing: bool) -> (Placements, Vec<Action>) {
        let [pinned_options, options] = self.options(document);
        let scene = document.scene.at_playhead();
        let pinned_scene = document.pinned_now();
        let room = ui.available_rect_before_wrap();
        let [left, right] = match &pinned_scene {
            Some(pinned) if document.wipe.is_none() => {
                halves(room, scene.canvas.size().tallness().max(pinned.canvas.size().tallness()) as f32)
            }
            _ => [room; 2],
        };
        self.pinned.take_if(|_| pinned_scene.is_none());
        let mut due = Vec::new();
        let pinned = pinned_scene.map(|pinned| {
            let view = self.pinned.get_or_insert_with(|| LiveView::start(ui.ctx()));
            due.extend(view.play(ui, &pinned, is_playing));
            view.interact(ui, left, &pinned, pinned_options, "The pinned picture").0
        });
        let (own, mut actions) = self.live.interact(ui, right, &scene, options, "The picture");
        due.extend(self.live.play(ui, &document.scene, is_playing));
        // The slower of the two sets the pace.
        actions.extend(due.into_iter().reduce(f64::min).map(Action::Seek));
        actions
            .extend(document.wipe.filter(|_| pinned.is_some()).and_then(|wipe| drag_wipe(ui, own.response.rect, wipe)));
        (Placements { own, pinned }, actions)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        placements: &Placements,
        document: &Document,
        is_playing: bool,
        labels: [&str; 2],
        jobs: &Jobs,
    ) {
        let [pinned_options, options] = self.options(document);
        let whole = placements.own.response.rect;
        let cut =
            document.wipe.filter(|_| placements.pinned.is_some()).map(|wipe| egui::lerp(whole.x_range(), wipe as f32));
        let mut part = |shown: Rect| {
            let mut part = ui.new_child(UiBuilder::new());
            part.shrink_clip_rect(shown);
            part
        };
        let right = part(Rect::everything_right_of(cut.unwrap_or(f32::MIN)));
        let left = part(Rect::everything_left_of(cut.unwrap_or(f32::MAX)));
        self.live.show(&right, &placements.own, &document.scene, document.replays, is_playing, options);
        if let Some(((view, placement), pinned)) =
            self.pinned.as_mut().zip(placements.pinned.as_ref()).zip(document.pinned_now())
        {
            view.show(&left, placement, &pinned, document.replays, is_playing, pinned_options);
            if cut.is_none() {
                self.inspector.mark_pinned(ui, placement.rect, &pinned.at_playhead(), view.info());
            }
        }
        self.inspector.overlays(ui, &placements.own, &document.scene.at_playhead(), self.live.info(), jobs);
        if let Some(pinned) = &placements.pinned {
            name(ui, pinned.response.rect, Align2::LEFT_BOTTOM, labels[0]);
            name(ui, whole, if cut.is_some() { Align2::RIGHT_BOTTOM } else { Align2::LEFT_BOTTOM }, labels[1]);
        }
        if let Some(x) = cut {
            marks::line(ui.painter(), vec![pos2(x, whole.top()), pos2(x, whole.bottom())], 2.0);
            paint_grip(ui, pos2(x, egui::lerp(whole.y_range(), 0.8)));
        }
    }
}

fn name(ui: &Ui, picture: Rect, corner: Align2, text: &str) {
    marks::label(&ui.painter_at(picture), corner.pos_in_rect(&picture.shrink(8.0)), corner, text, 14.0);
}

fn paint_grip(ui: &Ui, center: Pos2) {
    marks::dot(ui.painter(), center, 12.0);
    for way in [-1.0, 1.0] {
        let chevron = [vec2(3.0 * way, -4.0), vec2(7.0 * way, 0.0), vec2(3.0 * way, 4.0)].map(|corner| center + corner);
        ui.painter().line(chevron.into(), Stroke::new(1.8, Color32::BLACK));
    }
}

fn drag_wipe(ui: &Ui, picture: Rect, wipe: f64) -> Option<Action> {
    let x = egui::lerp(picture.x_range(), wipe as f32);
    let grip = ui.interact(
        Rect::from_x_y_ranges(x - 10.0..=x + 10.0, picture.y_range()),
        ui.make_persistent_id("wipe"),
        Sense::DRAG,
    );
    grip.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The wipe"));
    let pointer = grip.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos()?;
    let wipe = (marks::uv_from_screen(picture, picture.clamp(pointer)).x * 1000.0).round() / 1000.0;
    Some(Action::EditComparison(ComparisonEdit::Wipe(Some(wipe))))
}
