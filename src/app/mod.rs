//! The graphical application. Only this module depends on egui.

mod actions;
mod bars;
mod canvas;
mod dialogs;
mod document;
mod inspect;
mod layers;
mod learn;
mod sidebar;
mod storage;
mod studio;
#[cfg(test)]
mod tests;
mod widgets;
mod window;

use egui::ViewportBuilder;
use noisefield_engine::base::error::Result;

use storage::store::Store;
use studio::Studio;
use window::system;

pub use studio::{Opening, Start};

/// Opens the studio's window, with the size and position that it had in the last run.
pub fn open_window(start: Start) -> Result<()> {
    let store = Store::open(system::folders());
    let last_window = &store.state.window;
    let mut viewport =
        ViewportBuilder::default().with_inner_size(last_window.size).with_maximized(last_window.is_maximized);
    viewport.position = last_window.position.map(Into::into);
    system::open(viewport, |ctx| Box::new(Studio::new(ctx, store, start)))
}

/// Opens the studio in the browser, or the embedded slide if the address holds one. Does nothing in a web worker.
#[cfg(feature = "site")]
pub fn run_in_browser() {
    use noisefield_engine::link::Link;
    let Some(address) = system::address() else { return };
    _ = match Link::embed_in(&address) {
        Some(slide) => system::open(ViewportBuilder::default(), |ctx| Box::new(learn::Embed::new(ctx, slide))),
        None => open_window(Start::default()),
    };
}
