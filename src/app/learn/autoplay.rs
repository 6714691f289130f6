//! Lets a deck go on to its next slide by itself.

use egui::Context;

/// The timer of the slide in view.
#[derive(Default)]
pub struct Autoplay {
    /// Whether the user has paused the deck.
    pub is_paused: bool,
    /// The index of the slide that is being timed, and the second at which its stay began.
    timed: Option<(usize, f64)>,
}

impl Autoplay {
    /// Returns whether the slide at `index` has stayed for `seconds`. With `None`, or while the user is busy with a
    /// control or a dialog, the stay starts again.
    pub fn is_due(&mut self, ctx: &Context, index: usize, seconds: Option<f64>) -> bool {
        let is_busy = ctx.input(|input| input.pointer.any_down())
            || ctx.text_edit_focused()
            || ctx.memory(|memory| memory.top_modal_layer().is_some());
        let timed = self.timed.take().filter(|(timed_index, _)| *timed_index == index);
        let Some(seconds) = seconds.filter(|_| !self.is_paused && !is_busy) else { return false };
        let start = timed.map_or(ctx.time(), |(_, start)| start);
        let seconds_left = start + seconds - ctx.time();
        ctx.request_repaint_after_secs(seconds_left.max(0.0) as f32);
        if seconds_left > 0.0 {
            self.timed = Some((index, start));
        }
        seconds_left <= 0.0
    }
}
