//! The window. Only this module knows egui.

mod action;
mod clock;
mod command;
mod comparison;
mod dialogs;
mod document;
mod editing;
mod file_jobs;
mod file_work;
mod focus;
mod forces;
mod fresh_name;
mod gestures;
mod history;
mod input;
mod inspect;
mod layer_edit;
mod layers;
mod learn;
mod live_view;
mod notices;
mod origin;
mod pixels;
mod saved_state;
mod screen;
mod sidebar;
mod status_bar;
mod store;
mod studio;
mod suggestions;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod top_bar;
mod track_edits;
mod viewer;
mod widgets;

use egui::ViewportBuilder;

use crate::{error::Result, platform::window};
use store::Store;
use studio::Studio;
pub use studio::{Opening, Start};

pub fn open_window(start: Start) -> Result<()> {
    let store = Store::open(window::folders());
    let last = &store.state.window;
    let mut viewport = ViewportBuilder::default().with_inner_size(last.size).with_maximized(last.is_maximized);
    viewport.position = last.position.map(Into::into);
    window::open(viewport, |ctx| Box::new(Studio::new(ctx, store, start)))
}

/// Opens the studio on the page, or the embed that its address holds. In a worker it does nothing.
#[cfg(feature = "site")]
pub fn run_in_browser() {
    use crate::link::Link;
    let Some(address) = window::address() else { return };
    _ = match Link::embed_in(&address) {
        Some(slide) => window::open(ViewportBuilder::default(), |ctx| Box::new(learn::Embed::new(ctx, slide))),
        None => open_window(Start::default()),
    };
}
