//! Tells a swipe that scrolls from a drag that edits, on a touch screen.

use egui::{Context, Id, Response, ScrollArea, Ui, scroll_area::ScrollSource, style::ScrollAnimation, vec2};

/// The distance in points that a finger moves before its direction counts.
const DECIDING_DISTANCE: f32 = 5.0;

/// The direction in which a finger set off. It stays the same until the next press.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Swipe {
    Undecided,
    Sideways,
    Vertical,
}

/// Returns the direction of the current or the last press, or `None` if that was made with a mouse.
pub fn swipe(ctx: &Context) -> Option<Swipe> {
    let id = Id::unique("swipe");
    let earlier = ctx.data(|data| data.get_temp::<Option<Swipe>>(id)).flatten();
    let swipe = ctx.input(|input| {
        let swipe = if input.pointer.any_pressed() { input.any_touches().then_some(Swipe::Undecided) } else { earlier };
        match (swipe, input.pointer.total_drag_delta()) {
            (Some(Swipe::Undecided), Some(offset)) if offset.length() >= DECIDING_DISTANCE => {
                Some(if offset.x.abs() > offset.y.abs() { Swipe::Sideways } else { Swipe::Vertical })
            }
            _ => swipe,
        }
    });
    ctx.data_mut(|data| data.insert_temp(id, swipe));
    swipe
}

/// Returns whether a control that is dragged sideways may take this frame's input. A finger has to tap or go sideways.
pub fn may_edit(ctx: &Context) -> bool {
    let (is_down, is_released) = ctx.input(|input| (input.pointer.any_down(), input.pointer.any_released()));
    match swipe(ctx) {
        Some(Swipe::Undecided) => !is_down,
        Some(Swipe::Vertical) => !is_down && !is_released,
        Some(Swipe::Sideways) | None => true,
    }
}

/// Scrolls the area around a control, if a vertical swipe began on that control.
pub fn scroll_with(ui: &Ui, control: &Response) {
    if control.dragged() && swipe(ui.ctx()) == Some(Swipe::Vertical) {
        ui.scroll_with_delta_animation(vec2(0.0, control.drag_delta().y), ScrollAnimation::none());
    }
}

/// Returns a vertical scroll area that follows a drag. By default egui waits until it has seen a touch screen, and so
/// loses the first swipe.
pub fn scroll_area() -> ScrollArea {
    ScrollArea::vertical().scroll_source(ScrollSource::ALL)
}
