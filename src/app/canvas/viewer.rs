//! Shows a document's picture with the inspector's tools, and the pinned picture if there is a comparison.
//!
//! Both the studio and the slides use it.

use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Role, Sense, Stroke, Ui, UiBuilder, WidgetInfo, pos2, vec2};
use noisefield_engine::{base::error::Error, model::page::Fit, work::jobs::Jobs};

use super::live_view::{LiveView, Placement, ViewOptions};
use crate::app::{
    actions::action::{Action, ComparisonEdit},
    document::Document,
    inspect::Inspector,
    widgets::marks,
};

/// The gap between the two pictures of a comparison, in points.
const GAP: f32 = 10.0;

/// The live pictures of a document, with their inspector.
pub struct Viewer {
    /// The picture of the edited scene.
    pub live: LiveView,
    /// The picture of the pinned scene, which exists only during a comparison.
    pub pinned: Option<LiveView>,
    pub inspector: Inspector,
    /// Whether a single picture may cover its area, and lose a little at two of its edges.
    pub is_bare: bool,
}

/// The positions of a viewer's pictures on the screen.
pub struct Placements {
    pub edited: Placement,
    pub pinned: Option<Placement>,
}

/// Splits an area between two pictures. They go side by side, unless stacking them makes them much larger.
fn split_area(area: Rect, height_over_width: f32) -> [Rect; 2] {
    let side_by_side_width = ((area.width() - GAP) / 2.0).min(area.height() / height_over_width);
    let stacked_width = area.width().min((area.height() - GAP) / 2.0 / height_over_width);
    let (width, offset) = if stacked_width > 1.15 * side_by_side_width {
        (stacked_width, vec2(0.0, stacked_width * height_over_width + GAP))
    } else {
        (side_by_side_width, vec2(side_by_side_width + GAP, 0.0))
    };
    [-0.5, 0.5]
        .map(|side| Rect::from_center_size(area.center() + side * offset, vec2(width, width * height_over_width)))
}

/// Returns the rectangle that a picture takes on a bare stage. It is larger than `area` if the picture covers that.
fn filled_area(area: Rect, height_over_width: f64) -> Rect {
    if Fit::on_screen(height_over_width, f64::from(area.height() / area.width())) == Fit::Inside {
        return area;
    }
    let shape = vec2(1.0, height_over_width as f32);
    Rect::from_center_size(area.center(), (shape * (area.size() / shape).max_elem()).ceil())
}

impl Viewer {
    pub fn new(live: LiveView, shows_plots: bool) -> Self {
        Self { live, pinned: None, inspector: Inspector::new(shows_plots), is_bare: false }
    }

    pub fn take_failure(&mut self) -> Option<Error> {
        self.live.take_failure().or_else(|| self.pinned.as_mut()?.take_failure())
    }

    /// Returns the options for the pinned picture and for the edited picture.
    fn options(&self, document: &Document) -> [ViewOptions; 2] {
        let edited = self.inspector.view_options(&document.scene);
        [ViewOptions { solo: None, ..edited }, edited]
    }

    /// Lays out the pictures. Returns their placements, with the actions from playback and from the user's gestures.
    pub fn interact(&mut self, ui: &mut Ui, document: &Document, is_playing: bool) -> (Placements, Vec<Action>) {
        let [pinned_options, options] = self.options(document);
        let scene = document.scene.at_playhead();
        let pinned_scene = document.pinned_at_current_step();
        let area = ui.available_rect_before_wrap();
        let [left, right] = match &pinned_scene {
            Some(pinned) if document.wipe.is_none() => {
                let aspect = scene.canvas.size().height_over_width().max(pinned.canvas.size().height_over_width());
                split_area(area, aspect as f32)
            }
            _ if self.is_bare => [filled_area(area, scene.canvas.size().height_over_width()); 2],
            _ => [area; 2],
        };
        let mut due_steps = Vec::new();
        let pinned = if let Some(pinned_scene) = &pinned_scene {
            let view = self.pinned.get_or_insert_with(|| LiveView::start(ui.ctx()));
            due_steps.extend(view.advance_playhead(ui, pinned_scene, is_playing));
            let (placement, _) = view.interact(ui, left, pinned_scene, pinned_options, "The pinned picture");
            Some(placement)
        } else {
            self.pinned = None;
            None
        };
        let (edited, mut actions) = self.live.interact(ui, right, &scene, options, "The picture");
        due_steps.extend(self.live.advance_playhead(ui, &document.scene, is_playing));
        // The two pictures share one playhead, so the slower picture sets the pace.
        actions.extend(due_steps.into_iter().reduce(f64::min).map(Action::Seek));
        if pinned.is_some()
            && let Some(wipe) = document.wipe
        {
            actions.extend(drag_wipe(ui, edited.response.rect, wipe));
        }
        (Placements { edited, pinned }, actions)
    }

    /// Paints the pictures and their overlays. In a comparison, `labels` names the pinned and the edited picture.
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
        let picture_rect = placements.edited.response.rect;
        let wipe_x = match document.wipe {
            Some(wipe) if placements.pinned.is_some() => Some(egui::lerp(picture_rect.x_range(), wipe as f32)),
            _ => None,
        };
        let mut clipped_ui = |visible: Rect| {
            let mut child = ui.new_child(UiBuilder::new());
            child.shrink_clip_rect(visible);
            child
        };
        let right = clipped_ui(Rect::everything_right_of(wipe_x.unwrap_or(f32::MIN)));
        let left = clipped_ui(Rect::everything_left_of(wipe_x.unwrap_or(f32::MAX)));
        self.live.show(&right, &placements.edited, &document.scene, document.replay_count, is_playing, options);
        if let Some(view) = &mut self.pinned
            && let Some(placement) = &placements.pinned
            && let Some(pinned) = document.pinned_at_current_step()
        {
            view.show(&left, placement, &pinned, document.replay_count, is_playing, pinned_options);
            if wipe_x.is_none() {
                self.inspector.mark_pinned(ui, placement.rect, &pinned.at_playhead(), view.info());
            }
        }
        self.inspector.overlays(ui, &placements.edited, &document.scene.at_playhead(), self.live.info(), jobs);
        if let Some(pinned) = &placements.pinned {
            paint_label(ui, pinned.response.rect, Align2::LEFT_BOTTOM, labels[0]);
            let corner = if wipe_x.is_some() { Align2::RIGHT_BOTTOM } else { Align2::LEFT_BOTTOM };
            paint_label(ui, picture_rect, corner, labels[1]);
        }
        if let Some(x) = wipe_x {
            marks::line(ui.painter(), vec![pos2(x, picture_rect.top()), pos2(x, picture_rect.bottom())], 2.0);
            paint_grip(ui, pos2(x, egui::lerp(picture_rect.y_range(), 0.8)));
        }
    }
}

fn paint_label(ui: &Ui, picture: Rect, corner: Align2, text: &str) {
    let picture = picture.intersect(ui.clip_rect());
    if !text.is_empty() {
        marks::label(&ui.painter_at(picture), corner.pos_in_rect(&picture.shrink(8.0)), corner, text, 14.0);
    }
}

/// Paints the wipe's grip, which is a dot with a chevron on each side.
fn paint_grip(ui: &Ui, center: Pos2) {
    marks::dot(ui.painter(), center, 12.0);
    for direction in [-1.0, 1.0] {
        let chevron = [vec2(3.0 * direction, -4.0), vec2(7.0 * direction, 0.0), vec2(3.0 * direction, 4.0)]
            .map(|corner| center + corner);
        ui.painter().line(chevron.into(), Stroke::new(1.8, Color32::BLACK));
    }
}

/// Lets the user drag the wipe, and returns the action that moves it.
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
