//! A second window for a projector, which repeats the stage at its own resolution.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use egui::{
    Color32, Context, CursorIcon, Event, Id, Key, Rect, Ui, ViewportBuilder, ViewportCommand, ViewportId,
    emath::TSTransform, epaint::ClippedShape,
};
use noisefield_engine::base::geometry::Size;

use crate::app::widgets::preview::pixels_in;

const INITIAL_SIZE: Size = Size::new(960, 540);

/// A handle to the second window, which the studio and the stage share.
#[derive(Clone, Default)]
pub struct SecondWindow(Arc<Mutex<Option<State>>>);

/// The state of the second window while it is open.
struct State {
    /// The window's size in pixels.
    size: Size,
    /// The window's pixels for each pixel of the stage.
    magnification: f64,
    /// The stage's rectangle, and the shapes that were painted in it.
    stage: (Rect, Vec<ClippedShape>),
    /// The key events that the main window has yet to handle.
    keys: Vec<Event>,
}

impl SecondWindow {
    pub fn of(ctx: &Context) -> Self {
        ctx.data_mut(|data| data.get_temp_mut_or_default::<Self>(Id::unique("second window")).clone())
    }

    fn state(&self) -> MutexGuard<'_, Option<State>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_open(&self) -> bool {
        self.state().is_some()
    }

    pub fn toggle(&self) {
        let new = State { size: INITIAL_SIZE, magnification: 1.0, stage: (Rect::ZERO, Vec::new()), keys: Vec::new() };
        let mut state = self.state();
        *state = state.is_none().then_some(new);
    }

    /// Returns the window's size in pixels, if it is open.
    pub fn size(&self) -> Option<Size> {
        self.state().as_ref().map(|state| state.size)
    }

    /// Returns the size at which a picture in `rect` of the stage is computed, so that it is sharp in both windows.
    pub fn pixels_for(&self, ui: &Ui, rect: Rect) -> Size {
        let max_side = ui.input(|input| input.max_texture_side);
        let size = pixels_in(ui, rect).scaled(self.state().as_ref().map_or(1.0, |state| state.magnification.max(1.0)));
        Size::new(size.width.min(max_side), size.height.min(max_side))
    }

    /// Notes where the stage lies in this frame.
    pub fn set_stage(&self, ui: &Ui, stage: Rect) {
        let stage_width = pixels_in(ui, stage).width;
        if let Some(state) = &mut *self.state() {
            state.magnification = state.size.width as f64 / stage_width as f64;
        }
    }

    pub fn set_shapes(&self, stage: Rect, shapes: Vec<ClippedShape>) {
        if let Some(state) = &mut *self.state() {
            state.stage = (stage, shapes);
        }
    }

    /// Takes the keys that were pressed in this window. They act as if they were pressed in the main one.
    pub fn take_keys(&self) -> Vec<Event> {
        self.state().as_mut().map(|state| std::mem::take(&mut state.keys)).unwrap_or_default()
    }

    /// Shows the window, if it is open. Call it once in each frame, after the stage.
    pub fn show(&self, ctx: &Context) {
        let Some((stage, shapes)) = self.state().as_ref().map(|state| state.stage.clone()) else { return };
        let builder = ViewportBuilder::default()
            .with_title("The picture – noisefield")
            .with_app_id("noisefield")
            .with_inner_size([INITIAL_SIZE.width as f32, INITIAL_SIZE.height as f32]);
        ctx.show_viewport_immediate(ViewportId::from_hash_of("picture"), builder, |ui, _| {
            paint_enlarged(ui, stage, &shapes);
            let size = pixels_in(ui, ui.max_rect());
            // Without real windows, egui shows this one inside the main window, whose input it then shares.
            let keys = if ui.ctx().embed_viewports() { Vec::new() } else { handle_input(ui) };
            let is_closed = ui.input(|input| input.viewport().close_requested());
            let mut guard = self.state();
            let Some(state) = &mut *guard else { return };
            if is_closed || state.size != size || !keys.is_empty() {
                ui.ctx().request_repaint_of(ViewportId::ROOT);
            }
            state.size = size;
            state.keys.extend(keys);
            if is_closed {
                *guard = None;
            }
        });
    }
}

/// Paints the shapes of `stage` so that they fill `ui`.
fn paint_enlarged(ui: &Ui, stage: Rect, shapes: &[ClippedShape]) {
    let room = ui.max_rect();
    ui.painter().rect_filled(room, 0, Color32::BLACK);
    let scaling = (room.size() / stage.size()).max_elem();
    let room_from_stage = TSTransform::new(room.center().to_vec2() - scaling * stage.center().to_vec2(), scaling);
    // The terrain's callback is among the shapes, because a hidden main window does not run it.
    for clipped in shapes {
        let mut clipped = clipped.clone();
        clipped.transform(room_from_stage);
        ui.painter_at(clipped.clip_rect).add(clipped.shape);
    }
}

/// Lets F or a double click fill the window's screen, and Escape leave it. Returns the other key events.
fn handle_input(ui: &Ui) -> Vec<Event> {
    let input = ui.input(Clone::clone);
    let is_full = input.viewport().fullscreen == Some(true);
    let toggles = input.key_pressed(Key::F) || input.pointer.button_double_clicked(egui::PointerButton::Primary);
    if toggles || is_full && input.key_pressed(Key::Escape) {
        ui.ctx().send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
    }
    if is_full {
        ui.ctx().set_cursor_icon(CursorIcon::None);
    }
    let is_passed_on = |event: &&Event| matches!(event, Event::Key { key, .. } if ![Key::F, Key::Escape].contains(key));
    input.raw.events.iter().filter(is_passed_on).cloned().collect()
}
