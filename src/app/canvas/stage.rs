//! The area that shows the picture, in the studio and in the Learn view.

use egui::{CentralPanel, Color32, Frame, Rect, Ui, UiBuilder, layers::ShapeIdx};

use super::second_window::SecondWindow;
use crate::app::widgets::preview::fitted;

/// The picture's area, during one frame.
pub struct Stage {
    /// Whether the picture has the area to itself, out to the edges and on black.
    pub is_bare: bool,
    rect: Rect,
    /// The index of the first shape that is painted on the stage.
    first_shape: ShapeIdx,
}

impl Stage {
    /// Shows `contents` in all the room that is left, within `frame` unless the stage `is_bare`.
    ///
    /// While the second window is open, the stage is bare and has that window's shape.
    pub fn show<R>(ui: &mut Ui, frame: Frame, is_bare: bool, contents: impl FnOnce(&mut Ui, &Self) -> R) -> R {
        let second_size = SecondWindow::of(ui.ctx()).size();
        let frame = if is_bare && second_size.is_none() { Frame::NONE } else { frame };
        let is_bare = is_bare || second_size.is_some();
        let panel = CentralPanel::default().frame(frame).show(ui, |ui| {
            let room = ui.available_rect_before_wrap();
            let rect = second_size.map_or(room, |size| fitted(ui, size, room));
            SecondWindow::of(ui.ctx()).set_stage(ui, rect);
            let mut ui = ui.new_child(UiBuilder::new().id_salt("stage").max_rect(rect));
            if is_bare {
                ui.shrink_clip_rect(rect);
                ui.painter().rect_filled(rect, 0, Color32::BLACK);
            }
            let first_shape = ui.ctx().graphics_mut(|graphics| graphics.entry(ui.layer_id()).next_idx());
            contents(&mut ui, &Self { is_bare, rect, first_shape })
        });
        panel.inner
    }

    /// Hands all that has been painted on the stage to the second window. Whatever is painted later, such as a shape's
    /// handles, shows only in the main window.
    pub fn mirror(&self, ui: &Ui) {
        let window = SecondWindow::of(ui.ctx());
        if window.is_open() {
            let shapes = ui.ctx().graphics_mut(|graphics| {
                graphics.entry(ui.layer_id()).all_entries().skip(self.first_shape.0).cloned().collect()
            });
            window.set_shapes(self.rect, shapes);
        }
    }
}
