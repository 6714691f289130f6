//! Lets a deck go on to its next slide by itself.

use egui::Context;

/// The timer of the slide in view.
#[derive(Default)]
pub struct Autoplay {
    /// Whether the user has paused the deck.
    pub is_paused: bool,
    /// The index of the slide that is being timed, and the second at which its stay began.
    timed: Option<(usize, f64)>,
    /// The frame in which the timer was last asked. If frames have passed without that, the deck was out of view.
    last_frame: u64,
}

impl Autoplay {
    /// Returns whether the slide at `index` has stayed for `seconds`. With `None`, or while the user is busy with a
    /// control or a dialog, the stay starts again.
    pub fn is_due(&mut self, ctx: &Context, index: usize, seconds: Option<f64>) -> bool {
        let is_busy = ctx.input(|input| input.pointer.any_down())
            || ctx.text_edit_focused()
            || ctx.memory(|memory| memory.top_modal_layer().is_some());
        let was_in_view = ctx.cumulative_frame_nr() <= self.last_frame + 1;
        self.last_frame = ctx.cumulative_frame_nr();
        let start = match self.timed.take() {
            Some((timed_index, start)) if timed_index == index && was_in_view => start,
            _ => ctx.time(),
        };
        let Some(seconds) = seconds else { return false };
        if self.is_paused || is_busy {
            return false;
        }
        let seconds_left = start + seconds - ctx.time();
        ctx.request_repaint_after_secs(seconds_left.max(0.0) as f32);
        if seconds_left > 0.0 {
            self.timed = Some((index, start));
        }
        seconds_left <= 0.0
    }
}
